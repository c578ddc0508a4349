"""Counts a table's legal and faulty rows, and finds its holes, for each target and dispatch key."""

from collections import Counter
from collections.abc import Collection, Hashable
from itertools import product
from operator import ge
from typing import Any, NamedTuple

from tileconf._base.first_match import uncovered_point
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.dispatch import entries_by_key, reach
from tileconf._compiler.check.judge import STAND_INS
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table
from tileconf._ops.op import Op
from tileconf._views.report.unread_rows import UnreadRow, unread_rows

_Cell = dict[str, Any]
_Column = dict[str, str]
_Lines = dict[str, dict[str, _Cell]]  # by target, then by the key's text


class Finding(NamedTuple):
    verdict: str  # that it leads to
    code: str
    message: str


def key_text(op: Op[Any], config: Any) -> str:
    """The whole dispatch key less the target, by which the page tells which cell a kernel belongs to."""
    return " ".join(map(str, op.key(config)))


def dispatch_fault(entry: Kernel) -> Finding | None:
    """An error that the entry has for its place among the other rows."""
    for code, message in entry._clashes:
        if code != "hole":
            return Finding(code.removesuffix("-row"), code, message)
    return None


def coverage(table: Table, title: str, targets: Collection[str] | None) -> dict[str, Any]:
    """`targets` are those of `--targets`."""
    op = table.op
    keys = list(entries_by_key(table.kernels).values())
    configs = {op.key(entries[0]._config): entries[0]._config for entries in keys}
    ordered = {key_text(op, configs[key]): configs[key] for key in sorted(configs)}
    columns = _columns(op, ordered)
    holes: dict[Hashable, str | None] = {}
    lines: _Lines = {}
    for entries in keys:
        cell = _cell(entries, holes, is_pool=table.is_pool)
        lines.setdefault(entries[0].target, {})[key_text(op, entries[0]._config)] = cell
    unread = list(unread_rows(table))
    _mark_unread(unread, columns, lines, targets)
    if op.space.rounded_up and not table.is_pool:
        for line in lines.values():
            _round_up(line, {text: op.key(each) for text, each in ordered.items()}, len(op.space.rounded_up))
    return {
        "name": title,
        "op": op.name,
        "usage": table.usage,
        "unread": [row.place for row in unread],
        "columns": columns,
        "targets": {
            target: [lines[target].get(column["key"]) for column in columns]
            for target in map(str, GpuTarget)
            if target in lines
        },
    }


def _columns(op: Op[Any], configs: dict[str, Any]) -> list[_Column]:
    described = Counter(map(op.describe_key, configs.values()))
    columns = []
    for key, config in configs.items():
        dtype, words = str(config.dtype), op.describe_key(config)
        label = (words if described[words] == 1 else key).removeprefix(dtype).strip()
        columns.append(
            {"key": key, "dtype": dtype, "shape": str(getattr(config, op.space.key_field)), "label": label}
        )
    return columns


def _cell(entries: list[Kernel], holes: dict[Hashable, str | None], *, is_pool: bool) -> _Cell:
    """`errors` counts the rows by their verdict."""
    errors: Counter[str] = Counter()
    hole = None
    for entry in entries:
        if not entry.legal:
            errors["refused"] += 1
        if entry._clashes:
            if entry.legal and (fault := dispatch_fault(entry)):
                errors[fault.verdict] += 1
            hole = dict(entry._clashes).get("hole", hole)
    # `check` looks for no hole beside a refused or unread row, which may be the one to fill it.
    is_unsearched = "refused" in errors or entries[0]._row.file.diagnostics
    if is_unsearched and not is_pool and (legal := [entry for entry in entries if entry.legal]):
        hole = _hole(legal, holes)
    return {"legal": len(entries) - errors.total(), "errors": errors, "hole": hole}


def _hole(legal: list[Kernel], known: dict[Hashable, str | None]) -> str | None:
    """`known` spares the search on targets with equal hardware."""
    op, config = legal[0]._op, legal[0]._config
    alike = (STAND_INS[config.target], op.key(config), *(id(entry._row) for entry in legal))
    if alike not in known:
        problem = uncovered_point(op.must_cover(config), *map(reach, legal))
        known[alike] = None if problem is None else f"no row takes {op.describe_hole(problem)}"
    return known[alike]


def _mark_unread(
    rows: list[UnreadRow], columns: list[_Column], lines: _Lines, wanted: Collection[str] | None
) -> None:
    """A row counts in its cells if its key can be told. If not, it may belong in any empty cell that fits."""
    doubtful = set()
    for row in rows:
        targets = row.targets and [each for each in row.targets if wanted is None or each in wanted]
        if targets is None or row.dtypes is None or row.shapes is None:
            doubtful.add(tuple(part if part is None else tuple(part) for part in (targets, *row[2:])))
            continue
        for target, dtype, shape in product(targets, row.dtypes, row.shapes):
            line = lines.setdefault(target, {})
            keys = [each["key"] for each in columns if (each["dtype"], each["shape"]) == (dtype, shape)]
            if not keys:
                keys = [f"{dtype} {shape}"]
                after = [place for place, each in enumerate(columns, 1) if each["dtype"] == dtype]
                column = {"key": keys[0], "dtype": dtype, "shape": shape, "label": shape}
                columns.insert(max(after, default=len(columns)), column)
            if len(keys) > 1:  # The key has further parts.
                doubtful.add(((target,), (dtype,), (shape,)))
            else:
                cell = line.setdefault(keys[0], {"legal": 0, "errors": Counter(), "hole": None})
                cell["errors"]["unreadable"] += 1
                cell.setdefault("unread", []).append(row.place)
    for parts, (target, line), column in product(doubtful, lines.items(), columns):
        own = (target, column["dtype"], column["shape"])
        if all(part is None or value in part for value, part in zip(own, parts, strict=True)):
            line.setdefault(column["key"], {"doubtful": True})


def _round_up(line: dict[str, _Cell], keys: dict[str, tuple[Any, ...]], sizes: int) -> None:
    """A key with no row is no hole if `select` takes its problems to a larger one."""
    written = {text: key for text, key in keys.items() if "legal" in line.get(text, ())}
    for text, key in keys.items():
        larger = (
            name
            for name, other in written.items()
            if other[:-sizes] == key[:-sizes] and all(map(ge, other[-sizes:], key[-sizes:]))
        )
        if text not in line and (name := next(larger, None)):
            line[text] = {"goesTo": name}

"""Works out, for each dispatch key of a table, whether its rows take every problem."""

from collections.abc import Hashable
from operator import ge
from typing import Any

from tileconf._base.first_match import uncovered_point
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.check.dispatch import entries_by_key, reach
from tileconf._compiler.check.judge import STAND_INS
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import Table


def coverage(table: Table, *, is_faultless: bool) -> dict[str, Any]:
    """`is_faultless` spares a second search for holes."""
    op, space = table.op, table.op.space
    keys = list(entries_by_key(table.kernels).values())
    configs = {op.key(entries[0]._config): entries[0]._config for entries in keys}
    columns = {key: number for number, key in enumerate(sorted(configs))}
    holes: dict[Hashable, str | None] = {}
    cells: dict[str, list[dict[str, Any] | None]] = {}
    for entries in keys:
        legal = [entry for entry in entries if entry.legal]
        hole = _hole(legal, holes) if legal and table.usage == "dispatch" and not is_faultless else None
        cell = {"legal": len(legal), "refused": len(entries) - len(legal), "hole": hole}
        line = cells.setdefault(entries[0].target, [None] * len(columns))
        line[columns[op.key(entries[0]._config)]] = cell
    if space.rounded_up and table.usage == "dispatch":
        for line in cells.values():
            _round_up(line, list(columns), len(space.rounded_up))
    return {
        "name": table.name,
        "op": op.name,
        "usage": table.usage,
        "columns": [
            {
                "dtype": (dtype := str(configs[key].dtype)),
                "shape": str(getattr(configs[key], space.key_field)),
                "label": op.describe_key(configs[key]).removeprefix(dtype).strip(),
            }
            for key in columns
        ],
        "targets": {target: cells[target] for target in map(str, GpuTarget) if target in cells},
    }


def _hole(legal: list[Kernel], known: dict[Hashable, str | None]) -> str | None:
    """`known` spares the search on targets with equal hardware."""
    op, config = legal[0]._op, legal[0]._config
    alike = (STAND_INS[config.target], op.key(config), *(id(entry._row) for entry in legal))
    if alike not in known:
        problem = uncovered_point(op.must_cover(config), *map(reach, legal))
        known[alike] = None if problem is None else f"no row takes {op.describe_hole(problem)}"
    return known[alike]


def _round_up(line: list[dict[str, Any] | None], keys: list[tuple[Any, ...]], sizes: int) -> None:
    """A key with no row is no hole if `select` takes its problems to a larger one."""
    written = [number for number, cell in enumerate(line) if cell]
    for number, key in enumerate(keys):
        larger = (
            other
            for other in written
            if keys[other][:-sizes] == key[:-sizes] and all(map(ge, keys[other][-sizes:], key[-sizes:]))
        )
        if not line[number] and (other := next(larger, None)) is not None:
            line[number] = {"goesTo": other}

"""Writes rows as YAML that a person would keep: what most rows share stands once, and no default does."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tileconf._base.diagnostics import listing
from tileconf._base.readers import ALTERNATIVES
from tileconf._base.spelling import flow, pair
from tileconf._ck.hardware import FAMILIES, GpuTarget
from tileconf._ck.revisions import DECLARED
from tileconf._compiler.load.header import FORMAT_VERSION
from tileconf._ops.importer import Options, Row
from tileconf._ops.registry import find_op

_WIDTH = 120
# What tells rows apart stays in them.
_OWN = ("tile", "hdim", "bm0", "bn0", "split_k", "when")

_Written = dict[str, Any]


def table_text(
    op: str, rows: Sequence[Row], sweeps: Sequence[Row], options: Options, *, usage: str, files: Iterable[str]
) -> str:
    order, unwritten = list(find_op(op).fields.readers()), find_op(op).importer.unwritten
    written = [{**unwritten, **_spelled(row.fields)} for row in (*rows, *sweeps)]
    defaults = _common(written, unwritten, ALTERNATIVES if sweeps else order)
    inherited = {**unwritten, **defaults}
    own = [
        {key: row[key] for key in order if key in row and row[key] != inherited.get(key)} for row in written
    ]
    top = {
        "tileconf": FORMAT_VERSION,
        "op": op,
        "name": options.name,
        "usage": usage,
        "ck": options.ck in DECLARED and f'"{options.ck}"',
        "targets": defaults.pop("targets", None),
    }
    names = listing(dict.fromkeys(ascii(os.path.basename(file))[1:-1] for file in files), "and")
    lines = textwrap.wrap(f"Imported from {names}.", _WIDTH, initial_indent="# ", subsequent_indent="# ")
    if options.ck and options.ck not in DECLARED:
        lines.append("# Checked against one CK tree. Give other commands that tree's --ck or --ck-facts too.")
    lines += [f"{key}: {flow(value)}" for key, value in top.items() if value]
    if defaults:
        one_line = f"defaults: {flow(defaults)}"
        lines += [one_line] if len(one_line) <= _WIDTH else ["defaults:", *_block(defaults, "  ")]
    for title, items, fields in (("rows", rows, own[: len(rows)]), ("sweeps", sweeps, own[len(rows) :])):
        if items:
            lines.append(f"{title}:")
        for item, each in zip(items, fields, strict=True):
            lines += [""] * (item.starts_group and item is not items[0])
            lines += _item(each, item.remark, as_block=title == "sweeps")
    return "\n".join(lines) + "\n"


def _spelled(fields: Mapping[str, Any]) -> _Written:
    lists = {key: fields[key] for key in ALTERNATIVES if key in fields}
    lists["targets"] = _families(lists["targets"])
    return {**fields, **{key: values if len(values) > 1 else values[0] for key, values in lists.items()}}


def _families(targets: Iterable[GpuTarget]) -> tuple[str, ...]:
    present = set(targets)
    whole = {
        target: name for name, members in FAMILIES.items() if present >= set(members) for target in members
    }
    return tuple(dict.fromkeys(whole.get(target, str(target)) for target in GpuTarget if target in present))


def _common(rows: Sequence[_Written], unwritten: Mapping[str, Any], keys: Sequence[str]) -> _Written:
    """A row that leaves a derived field out could not undo a default, so every row must have the field."""
    common = {}
    for key in keys:
        if key not in _OWN and all(key in row for row in rows):
            ((text, count),) = Counter(flow(row[key]) for row in rows).most_common(1)
            # It is confusing to change what a row's silence means, unless nearly all rows want that.
            others = (len(rows) - count) * (3 if key in unwritten else 1)
            if count > others and (count > 1 or key in ALTERNATIVES) and text != flow(unwritten.get(key)):
                common[key] = next(row[key] for row in rows if flow(row[key]) == text)
    return common


def _item(fields: _Written, remark: str, *, as_block: bool) -> list[str]:
    comment = f" # {remark}" if remark else ""
    line = f"  - {flow(fields)}"
    # Rows read best as a column, even if it is wide.
    if not as_block and ("features" not in fields or len(line) <= _WIDTH):
        return [line + comment]
    first, *others = _block(fields, "    ")
    return [f"  - {first.lstrip()}{comment}", *others]


def _block(fields: _Written, indent: str) -> Iterator[str]:
    for key, value in fields.items():
        line = indent + pair(key, value)
        if len(line) > _WIDTH and isinstance(value, dict):
            yield from (f"{indent}{key}:", *_block(value, f"{indent}  "))
        elif len(line) > _WIDTH and isinstance(value, list):
            yield from (f"{indent}{key}:", *(f"{indent}  - {flow(item)}" for item in value))
        else:
            yield line

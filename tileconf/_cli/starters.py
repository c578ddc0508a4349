"""Finds the shipped tables that `init` writes, and cuts each down to the targets that were asked for."""

import re
from collections.abc import Collection
from pathlib import Path

from tileconf._base.package import shipped
from tileconf._base.spelling import flow
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.fix.syntax import Syntax, parse_syntax
from tileconf._ops.fields import TARGETS
from tileconf._ops.registry import OP_NAMES, find_op


def presets() -> dict[str, dict[str, Path]]:
    """For each preset, the file of each op that has one."""
    found: dict[str, dict[str, Path]] = {}
    for op in OP_NAMES:
        for path in sorted(find_op(op).folder.glob("presets/*.yaml")):
            found.setdefault(path.stem, {})[op] = path
    return found


def starters(preset: str | None, ops: Collection[str], targets: Collection[GpuTarget]) -> dict[str, str]:
    """Each file's name and text. No ops or no targets means all."""
    if preset:
        paths = {f"{op}.yaml": path for op, path in presets()[preset].items()}
    else:
        paths = {path.name: path for path in sorted(shipped("configs").glob("*.yaml"))}
    texts = {name: path.read_text(encoding="utf-8") for name, path in paths.items()}
    if ops:
        texts = {name: text for name, text in texts.items() if _op_of(text) in ops}
    if targets:
        texts = {name: rest for name, text in texts.items() if (rest := _narrowed(text, targets))}
    return texts


def _op_of(text: str) -> str:
    op = _value(parse_syntax(text), "op")
    return op.word if op else ""


def _value(mapping: Syntax | None, key: str) -> Syntax | None:
    """Through merges."""
    if mapping is None:
        return None
    values = {name.word: value for name, value in (mapping.anchored or mapping).pairs()}
    return values.get(key) or _value(values.get("<<"), key)


def _narrowed(text: str, asked: Collection[GpuTarget]) -> str:
    """Empty if no row is left. It edits the text, so that the comments stay."""
    table = parse_syntax(text)
    inherited = _value(_value(table, "defaults"), "targets") or _value(table, "targets")
    rows = [row for key in ("rows", "sweeps") if (items := _value(table, key)) for row in items.children]
    edits: dict[tuple[int, int], str] = {}
    rows_left = 0
    for row in rows:
        written = _value(row, "targets") or inherited
        assert written is not None
        own = TARGETS.read(",".join(each.word for each in written.children or [written]))
        if not (kept := [target for target in own if target in asked]):
            edits[text.rfind("\n", 0, row.start) + 1, text.index("\n", row.end) + 1] = ""
            continue
        rows_left += 1
        if len(kept) < len(own):
            edits[written.start, written.end] = flow(kept if len(kept) > 1 else kept[0])
    for (start, end), replacement in sorted(edits.items(), reverse=True):
        text = text[:start] + replacement + text[end:]
    # What stood above a group of rows that is gone.
    text = re.sub(r"(?m)(?:^ +#.*\n)+(?=\n|\Z)", "", text)
    return re.sub(r"(?<=:\n)\n+|(?<=\n\n)\n+", "", text).rstrip() + "\n" if rows_left else ""

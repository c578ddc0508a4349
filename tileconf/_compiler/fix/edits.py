"""Sets fields of rows in a table's text, in the style of what is there, and keeps every other character."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tileconf._base.spelling import flow
from tileconf._compiler.fix.syntax import LINE_BREAK, Syntax, parse_syntax

Fix = Mapping[str, object]  # values as in JSON, by field

_COMMENT = re.compile(r"(?<=\s)#[^\r\n]*")
_PART_NAMES = ("mnk", "abc")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class TableText:
    """A layout that this does not foresee gives a wrong text, so the caller reads each result again."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._root = parse_syntax(text)
        rows = next((value for key, value in self._root.pairs() if key.word == "rows"), None)
        self._rows = [] if rows is None else rows.children if rows.kind == "list" else [rows]

    def with_fixes(self, fixes: Mapping[int, Fix]) -> str:
        """`fixes` is by row number."""
        fixed = {row: fixes[number] for number, row in enumerate(self._rows) if number in fixes}
        readers = _Readers(self._root, fixed) if "*" in self._text else None
        edits: list[_Edit] = []
        for row, fix in fixed.items():
            if row.kind == "alias" or (readers and any(readers.would_see(row, name) for name in fix)):
                edits += self._override(row, fix)
            else:
                edits += self._set_fields(row, fix)
        pieces, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], text]
            position = end
        return "".join([*pieces, self._text[position:]])

    def _set_fields(self, row: Syntax, fix: Fix) -> Iterator[_Edit]:
        missing = dict(fix)
        for key, value in row.pairs():
            if key.word in missing:
                yield from self._replace(key, value, missing.pop(key.word))
        if missing:
            yield from self._append(row, self._spelt_pairs(row, missing))

    def _replace(self, key: Syntax, old: Syntax, new: object) -> Iterator[_Edit]:
        if old.word == flow(new):
            return
        if isinstance(new, list) and len(parts := _parts(old)) == len(new):
            for part, value in zip(parts, new, strict=True):
                yield from self._replace(key, part, value)
            return
        if (
            isinstance(new, dict)
            and old.kind == "mapping"
            and {name.word for name, _ in old.pairs()} == new.keys()
        ):
            yield from self._set_fields(old, new)
            return
        written = self._text[old.content : old.end]
        quote = written[:1] if written[:1] in ("'", '"') else ""
        if isinstance(new, list) and old.kind == "scalar" and _has_numbers_for(written, new):
            numbers = map(str, new)
            spelt = re.sub("[0-9]+", lambda _: next(numbers), written)
        elif quote and not isinstance(new, list | dict):
            spelt = f"{quote}{flow(new)}{quote}"
        else:
            spelt = json.dumps(new) if self._is_json(key) else flow(new, key.word)
        start = old.content
        if old.is_block:  # The new value goes on the key's line, after the colon or the anchor.
            start = key.end + len(_COMMENT.sub("", self._text[key.end : self._line_end(key.end)]).rstrip())
        # The comments among the items of a list stay, above the new value.
        comments = _COMMENT.findall(self._text[start : old.end])
        above = "".join(f"{comment}{self._next_line(key.start)}  " for comment in comments)
        yield _Edit(start, old.end, " " * old.is_block + above + spelt)

    def _append(self, row: Syntax, pairs: list[str]) -> Iterator[_Edit]:
        if not row.children:
            yield _Edit(row.content + 1, row.content + 1, ", ".join(pairs))
            return
        key, value = row.pairs()[-1]
        line_end = self._line_end(value.end)
        lines = [self._next_line(key.start) + pair for pair in pairs]
        if row.is_block:
            # After the last field that takes one line, so that it stays above a long `features` or `allow`.
            ends = (self._line_end(key.start) for key, value in row.pairs() if self._is_on_line(key, value))
            line_end = max(ends, default=line_end)
            yield _Edit(line_end, line_end, "".join(lines))
        elif row.end <= line_end or self._indent(key.start).strip():
            comma = "," if self._is_compact(row) else ", "
            yield _Edit(value.end, value.end, "".join(comma + pair for pair in pairs))
        elif "," in _COMMENT.sub("", self._text[value.end : line_end]):
            yield _Edit(line_end, line_end, "".join(f"{line}," for line in lines))
        else:
            yield _Edit(value.end, value.end, ",")
            yield _Edit(line_end, line_end, ",".join(lines))

    def _override(self, row: Syntax, fix: Fix) -> Iterator[_Edit]:
        """Other rows read what is written, so it stays: the row merges it in, and adds the fix."""
        pairs = self._spelt_pairs(row, fix)
        if not row.is_block:
            yield _Edit(row.start, row.start, "{<<: ")
            yield _Edit(row.end, row.end, f", {', '.join(pairs)}}}")
            return
        next_line, end = self._next_line(row.start), self._line_end(row.end)
        yield _Edit(row.start, row.start, "<<: " if row.start < row.content else f"<<:{next_line}  ")
        shift = " " * (len(self._indent(row.start)) + 2 - len(self._indent(row.content)))
        for found in LINE_BREAK.finditer(self._text, row.start, end):
            if self._line_end(found.end()) > found.end():
                yield _Edit(found.end(), found.end(), shift)
        yield _Edit(end, end, "".join(next_line + pair for pair in pairs))

    def _spelt_pairs(self, row: Syntax, fix: Fix) -> list[str]:
        model = row if row.children else self._root
        if not self._is_json(model.children[0]):
            return [f"{name}: {flow(value, name)}" for name, value in fix.items()]
        separators = (",", ":") if self._is_compact(model) else (", ", ": ")
        return [json.dumps({name: value}, separators=separators)[1:-1] for name, value in fix.items()]

    def _is_json(self, key: Syntax) -> bool:
        return self._text[key.content] == '"'

    def _is_compact(self, mapping: Syntax) -> bool:
        key, value = mapping.children[:2]
        return self._text[key.end : value.start] == ":"

    def _is_on_line(self, key: Syntax, value: Syntax) -> bool:
        return value.end <= self._line_end(key.start)

    def _line_end(self, offset: int) -> int:
        found = LINE_BREAK.search(self._text, offset)
        return found.start() if found else len(self._text)

    def _indent(self, offset: int) -> str:
        """What stands before `offset` on its line."""
        start = self._text.rfind("\n", 0, offset) + 1
        return self._text[self._text.rfind("\r", start, offset) + 1 or start : offset]

    def _next_line(self, offset: int) -> str:
        """A line end like the one before `offset`, and white space up to its column."""
        indent = self._indent(offset)
        start = offset - len(indent)
        found = re.search(r"(\r\n|\r|\n)\Z", self._text[max(start - 2, 0) : start])
        return (found[0] if found else "\n") + re.sub(r"\S", " ", indent)


def _parts(value: Syntax) -> list[Syntax]:
    """The items of a list, or the values of a mapping such as {m: true, n: true, k: false} in that order."""
    if value.kind != "mapping":
        return value.children
    by_name = {key.word: part for key, part in value.pairs()}
    orders = (names[: len(by_name)] for names in _PART_NAMES)
    return next(([by_name[name] for name in order] for order in orders if set(order) == by_name.keys()), [])


def _has_numbers_for(written: str, sizes: list[object]) -> bool:
    return all(type(size) is int for size in sizes) and len(re.findall("[0-9]+", written)) == len(sizes)


class _Readers:
    """Finds what the rest of the table will still read, through aliases and merges, once rows are fixed."""

    def __init__(self, root: Syntax, fixed: Mapping[Syntax, Fix]) -> None:
        self._fixed = fixed
        self._overridden: dict[Syntax, frozenset[str]] = {}  # by every reader of the node
        self._visit(root, frozenset(), in_place=True)

    def would_see(self, row: Syntax, name: str) -> bool:
        """Whether setting this field in the row's own text would change something else."""
        if row in self._overridden and name not in self._overridden[row]:
            return True
        values = (value for key, value in row.pairs() if key.word == name)
        return any(node in self._overridden for value in values for node in value.descendants())

    def _visit(self, node: Syntax, overridden: frozenset[str], *, in_place: bool) -> None:
        if in_place and node in self._fixed:
            overridden = frozenset(self._fixed[node])
        else:
            self._overridden[node] = self._overridden.get(node, overridden) & overridden
        if node.anchored:
            self._visit(node.anchored, overridden, in_place=False)
        elif node.kind == "mapping":
            own = overridden.union(key.word for key in node.children[::2])
            for key, value in node.pairs():
                if key.word == "<<":
                    self._visit(value, own, in_place=False)
                elif key.word not in overridden:
                    self._visit(value, frozenset(), in_place=in_place)
        else:
            for child in node.children:
                self._visit(child, overridden, in_place=in_place)

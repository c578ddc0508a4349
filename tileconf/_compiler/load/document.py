"""Parses YAML into nodes with source positions. This is the only module that runs yaml's parser.

Scalars stay text until a field says what it expects, so YAML 1.1 cannot turn `0x4x4` into a number, `010`
into eight or `2025.10` into a float.
"""

import re
from collections.abc import Iterator
from itertools import islice
from json import detect_encoding
from typing import Any

import yaml

from tileconf._base.diagnostics import Span, quoted
from tileconf._base.limits import (
    MAX_ALIAS_GROWTH,
    MAX_DEPTH,
    MAX_FAULTS,
    MAX_ITEMS,
    MAX_ROW_VALUES,
    MAX_VALUES,
)
from tileconf._base.nodes import LINE, REST_OF_LINE, Node, node_of

# Not compiled until needed: classes of wide characters are slow to compile.
_LINE_BREAK = "[\n\x85\u2028\u2029]"
_UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})(?= |$)", re.MULTILINE)
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_TOO_LONG = f"more than the limit of {MAX_ITEMS} items in one list or mapping"
_BATCH = 2000  # events between looks at the limits
_SCALAR = yaml.ScalarEvent
_COLLECTION_STARTS = (yaml.MappingStartEvent, yaml.SequenceStartEvent)
_COLLECTION_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
_NULLS = ("", "~", "null", "Null", "NULL")


class DocumentError(Exception):
    def __init__(self, code: str, message: str, span: Span) -> None:
        super().__init__(message)
        self.code = code
        self.span = span


def split_lines(text: str) -> list[str]:
    return re.split(_LINE_BREAK, text)


def decode(data: bytes, errors: str = "strict") -> str:
    encoding = detect_encoding(data)
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        before = decode(error.object[: error.start], "replace")
        name = encoding.upper().removesuffix("-SIG")
        message = f"byte 0x{error.object[error.start]:02x} is not valid {name}; save the file as UTF-8"
        raise DocumentError("encoding", message, _span_at(before, len(before), 1)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def events(text: str) -> Iterator[Any]:
    return iter(getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text).get_event, None)


def parse(text: str) -> tuple[Node, list[DocumentError]]:
    """The document, and the faults that did not stop the reading. Raises DocumentError for the others."""
    if found := _CONFLICT_MARKER.search(text):
        message = "merge-conflict marker; finish the merge first"
        raise DocumentError("merge-conflict", message, _span_at(text, found.start(), 7))
    if not text.replace("\n", "").isprintable() and (found := re.search(_UNPRINTABLE, text)):
        message = f"control character U+{ord(found[0]):04X} is not allowed in YAML"
        raise DocumentError("syntax", message, _span_at(text, found.start(), 1))
    if text.count("\n") > MAX_ITEMS:
        _refuse_long_block_list(text)
    try:
        builder = _Builder(events(text))
        return builder.document(), builder.faults
    except yaml.YAMLError as error:
        raise _syntax_error(error, split_lines(text)) from None
    except UnicodeError:
        raise DocumentError("syntax", "a tag or escape sequence is not valid Unicode", Span()) from None


def _refuse_long_block_list(text: str) -> None:
    """Counts the dashes of `rows`, which takes a hundredth of the time that parsing them would."""
    if first := re.search(r"^rows:[ ]*(?:#.*)?\n(?:[ ]*(?:#.*)?\n)*( *- )", text, re.MULTILINE):
        end = re.compile(r"\n[^-#\s]").search(text, first.end())
        dashes = re.compile(f"\n{first[1]}").finditer(text, first.end(), end.start() if end else len(text))
        if excess := next(islice(dashes, MAX_ITEMS - 1, None), None):
            raise DocumentError(
                "limit", _TOO_LONG, Span(text.count("\n", 0, excess.end()) + 1, len(first[1]) + 1)
            )


def _span_at(text: str, offset: int, width: int) -> Span:
    lines = split_lines(text[:offset])
    return Span(len(lines), len(lines[-1]) + 1, width)


def _syntax_error(error: yaml.YAMLError, lines: list[str]) -> DocumentError:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return DocumentError("syntax", f"not valid YAML: {error}", Span())
    mark = error.problem_mark
    row = min(mark.line, len(lines) - 1)
    line = lines[row]
    if (tab := re.match(r"[ -]*\t", line)) or line[mark.column : mark.column + 1] == "\t":
        column = tab.end() if tab else mark.column + 1
        return DocumentError(
            "tab", "YAML does not allow a tab here; indent with spaces", Span(row + 1, column)
        )
    if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may meet its own limit first.
        return DocumentError("limit", _TOO_DEEP, Span(row + 1, mark.column + 1))
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if any("\xa0" in nearby for nearby in lines[max(row - 1, 0) : row + 1]):
        message += "; a no-break space (U+00A0) stands where a plain space may be meant"
    return DocumentError("syntax", message, Span(row + 1, mark.column + 1))


class _Builder:
    """Builds nodes from parser events, which keeps positions and lets the limits act at once."""

    def __init__(self, events: Iterator[Any]) -> None:
        self.events = events
        self.anchors: dict[str, Node] = {}
        self.faults: list[DocumentError] = []
        self.words: dict[str, str] = {}  # so that equal scalars are one object
        # Each open collection's start event, with its parent's children. The outermost holds the documents.
        self.open: list[tuple[Any, list[Any], list[Node | int]]] = []
        self.items: list[Any] = []
        self.parts: list[Node | int] = []
        self.written = self.aliased = 0
        self.row: object = None
        self.before_row = 0

    def document(self) -> Node:
        while (last := self.read_batch()) is not None:
            self.written += _BATCH
            self.hold_to_limits(_node_at(last))
            self.only_document()
        if (found := self.only_document()) is None:
            raise DocumentError("empty-file", "the file is empty; a table starts with `tileconf: 1`", Span())
        return found

    def only_document(self) -> Node | None:
        items, parts = self.open[0][1:] if self.open else (self.items, self.parts)
        found = [node_of(item, part) for item, part in zip(items, parts, strict=True) if item is not None]
        if len(found) > 1:
            message = "a second YAML document; put each table in a file of its own"
            raise DocumentError("syntax", message, found[1].span)
        items[:], parts[:] = [node.plain for node in found], found
        return found[0] if found else None

    def read_batch(self) -> Any:
        """Returns the last event, or None at the end. Nearly all of the time of reading is spent here."""
        items, parts, known, stack = self.items, self.parts, self.words.get, self.open
        event = None
        for event in islice(self.events, _BATCH):
            kind = type(event)
            if kind is _SCALAR:
                word = known(event.value)
                if word is not None and event.anchor is event.tag:  # Both are None.
                    mark = event.start_mark
                    items.append(word)
                    parts.append(mark.line * LINE + 2 * mark.column + (1 if event.style else 0))
                    continue
                node = self.scalar(event)
            elif kind in _COLLECTION_STARTS:
                if len(stack) > MAX_DEPTH:
                    raise DocumentError("limit", _TOO_DEEP, _node_at(event).span)
                if event.tag is not None:
                    _refuse_foreign_tag(event)
                stack.append((event, items, parts))
                items, parts = self.items, self.parts = [], []
                continue
            elif kind in _COLLECTION_ENDS:
                node = self.collection(stack[-1][0], event, items, parts)
                _, items, parts = stack.pop()
                self.items, self.parts = items, parts
            elif kind is yaml.AliasEvent:
                node = self.alias(event)
            else:
                continue
            items.append(node.plain)
            parts.append(node)
        return event if type(event) is not yaml.StreamEndEvent else None

    def scalar(self, event: Any) -> Node:
        _refuse_foreign_tag(event)
        node = _node_at(event)
        if event.value not in _NULLS:
            node.plain = self.words.setdefault(event.value, event.value)
        elif event.style:
            node.plain = event.value
        if event.anchor is not None:
            self.anchors[event.anchor] = node
        return node

    def collection(self, start: Any, end: Any, items: list[Any], parts: list[Node | int]) -> Node:
        node = _node_at(start, end)
        if len(items) > MAX_ITEMS:  # The limits are looked at only between batches.
            raise DocumentError("limit", _TOO_LONG, node_of(items[MAX_ITEMS], parts[MAX_ITEMS]).span)
        node.plain, node.parts = items, parts
        if type(start) is yaml.MappingStartEvent:
            try:
                node.plain = plain = dict(zip(items[::2], items[1::2]))  # noqa: B905
            except TypeError:  # A key is a collection.
                plain = {}
            if 2 * len(plain) != len(items) or "<<" in plain or None in plain:
                node.extent()  # What is merged in counts in full.
                self.pair_up(node, list(map(node_of, items, parts)))
        if start.anchor is not None:
            self.anchors[start.anchor] = node
        return node

    def alias(self, event: Any) -> Node:
        where = _node_at(event)
        if event.anchor not in self.anchors:
            message = f"no finished anchor called {quoted(event.anchor)} comes before this alias"
            raise DocumentError("syntax", message, where.span)
        node = self.anchors[event.anchor]
        size, depth = node.extent()
        self.aliased += size
        if len(self.open) + depth > MAX_DEPTH:
            raise DocumentError("limit", _TOO_DEEP, where.span)
        self.hold_to_limits(where)
        if not isinstance(node.plain, dict):
            return node
        # A row that is an alias stands where the alias does; its values stay at the anchor.
        return node.seen_at(where)

    def hold_to_limits(self, where: Node) -> None:
        total = self.written + self.aliased
        if (row := self.open[2][0] if len(self.open) > 2 else None) is None or row is not self.row:
            self.row, self.before_row = row, total
        if self.aliased > (allowed := MAX_ROW_VALUES + MAX_ALIAS_GROWTH * self.written):
            excess = f"aliases add more than the limit of {allowed} values"
        elif total - self.before_row > MAX_ROW_VALUES:
            excess = f"more than the limit of {MAX_ROW_VALUES} values in one row, with every alias expanded"
        elif total > MAX_VALUES:
            excess = f"more than the limit of {MAX_VALUES} values, with every alias expanded"
        elif max(len(self.items), len(self.open[2][1]) if row else 0) > MAX_ITEMS:
            excess = _TOO_LONG
        elif len(self.faults) > MAX_FAULTS:
            excess = f"more than the limit of {MAX_FAULTS} duplicate keys"
        else:
            return
        raise DocumentError("limit", excess, where.span)

    def pair_up(self, node: Node, children: list[Node]) -> None:
        """For a mapping with merges or faulty keys."""
        pairs: dict[str, tuple[Node, Node]] = {}
        merged: list[Node] = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.plain, str):
                raise DocumentError("syntax", "a key must be a plain name", key.span)
            if key.plain == "<<":
                merged += value.value if isinstance(value.plain, list) else [value]
            elif key.plain in pairs:
                message = f"duplicate key {quoted(key.plain)}, first on line {pairs[key.plain][0].span.line}"
                self.faults.append(DocumentError("duplicate-key", message, key.span))
            else:
                pairs[key.plain] = key, value
        for source in merged:
            if source.keys is None:
                raise DocumentError("syntax", "`<<` merges a mapping or a list of mappings", source.span)
            for name, key in source.keys.items():
                pairs.setdefault(name, (key, source.value[name]))
        node.plain = {name: value.plain for name, (_, value) in pairs.items()}
        node.parts = [part for pair in pairs.values() for part in pair]


def _node_at(event: Any, last_event: Any = None) -> Node:
    start, end = event.start_mark, (last_event or event).end_mark
    width = end.column - start.column if end.line == start.line else REST_OF_LINE
    return Node(None, start.line * LINE + 2 * start.column, width)


def _refuse_foreign_tag(event: Any) -> None:
    if event.tag is not None and not event.tag.startswith("tag:yaml.org,2002:"):
        message = f"tables take no YAML tags, such as {quoted(event.tag)}"
        raise DocumentError("syntax", message, _node_at(event).span)

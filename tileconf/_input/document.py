"""YAML text to nodes that know where they were written. The only module that imports yaml.

Scalars stay text until a field says what it expects, so YAML 1.1 cannot turn `0x4x4` into a number, `010`
into eight or `2025.10` into a float.
"""

import re
from collections.abc import Iterator, Sequence
from json import detect_encoding
from typing import Any

import yaml

from tileconf._diagnostics import Span, quoted

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_DEPTH = 32
MAX_NODES = 160_000  # with aliases expanded; a list or mapping costs twice a scalar, and counts so

# Not compiled until needed: classes of wide characters are slow to compile.
_LINE_BREAK = "[\n\x85\u2028\u2029]"
_UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]"
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})(?= |$)", re.MULTILINE)
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_COLLECTION_ENDS = (yaml.MappingEndEvent, yaml.SequenceEndEvent)
_NULLS = ("", "~", "null", "Null", "NULL")


class DocumentError(Exception):
    def __init__(self, code: str, message: str, span: Span) -> None:
        super().__init__(message)
        self.code = code
        self.span = span


class Node:
    """`value` is text, None, a list of nodes or a dict of nodes; `keys` locates a dict's keys."""

    __slots__ = ("depth", "end", "keys", "size", "start", "value")

    def __init__(self, value: Any, start: Any, end: Any) -> None:
        self.value = value
        self.start = start
        self.end = end
        self.keys: dict[str, Node] | None = None
        self.size = 1
        self.depth = 0

    @property
    def span(self) -> Span:
        on_one_line = self.end.line == self.start.line
        width = self.end.column - self.start.column if on_one_line else MAX_FILE_BYTES
        return Span(self.start.line + 1, self.start.column + 1, max(width, 1))

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, list) else self.value

    def locate(self, path: Sequence[str | int], *, key: bool = False) -> Span:
        """Where the value at `path`, or its key, stands; or the nearest thing around it."""
        node = self
        for count, step in enumerate(path, 1):
            if node.keys is not None and isinstance(step, str) and step in node.keys:
                child = node.value[step]
                if count == len(path) and (key or child.value is None):
                    return node.keys[step].span
                node = child
            elif isinstance(node.value, list) and isinstance(step, int):
                node = node.value[step]
        return node.span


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


def parse(text: str) -> tuple[Node, list[DocumentError]]:
    """The document, and the faults that did not stop the reading. Raises DocumentError for the others."""
    if found := _CONFLICT_MARKER.search(text):
        message = "merge-conflict marker; finish the merge first"
        raise DocumentError("merge-conflict", message, _span_at(text, found.start(), 7))
    if not text.replace("\n", "").isprintable() and (found := re.search(_UNPRINTABLE, text)):
        message = f"control character U+{ord(found[0]):04X} is not allowed in YAML"
        raise DocumentError("syntax", message, _span_at(text, found.start(), 1))
    builder = _Builder(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    try:
        return builder.document(), builder.faults
    except yaml.YAMLError as error:
        raise _syntax_error(error, split_lines(text)) from None
    except UnicodeError:
        raise DocumentError("syntax", "a tag or escape sequence is not valid Unicode", Span()) from None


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
        self.nodes = 0
        self.faults: list[DocumentError] = []

    def document(self) -> Node:
        found = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node = self.node(event, 0)
                if node.value is None:
                    continue
                if found is not None:
                    message = "a second YAML document; put each table in a file of its own"
                    raise DocumentError("syntax", message, node.span)
                found = node
        if found is None:
            raise DocumentError("empty-file", "the file is empty; a table starts with `tileconf: 1`", Span())
        return found

    def node(self, event: Any, depth: int) -> Node:
        node = Node(None, event.start_mark, event.end_mark)
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event.anchor, node, depth)
        self.count(1, depth, node)
        if event.tag is not None and not event.tag.startswith("tag:yaml.org,2002:"):
            raise DocumentError("syntax", f"tables take no YAML tags, such as {quoted(event.tag)}", node.span)
        if kind is yaml.ScalarEvent:
            if event.style or event.value not in _NULLS:
                node.value = event.value
        else:
            self.collection(node, depth, kind is yaml.MappingStartEvent)
        if event.anchor is not None:
            self.anchors[event.anchor] = node
        return node

    def alias(self, name: str, where: Node, depth: int) -> Node:
        if name not in self.anchors:
            message = f"no finished anchor called {quoted(name)} comes before this alias"
            raise DocumentError("syntax", message, where.span)
        node = self.anchors[name]
        self.count(node.size, depth + node.depth, where)
        if node.keys is None:
            return node
        # A row that is an alias stands where the alias does; its values stay at the anchor.
        where.value, where.keys, where.size, where.depth = node.value, node.keys, node.size, node.depth
        return where

    def count(self, nodes: int, depth: int, where: Node) -> None:
        self.nodes += nodes
        if depth > MAX_DEPTH:
            raise DocumentError("limit", _TOO_DEEP, where.span)
        if self.nodes > MAX_NODES:
            message = f"more than the limit of {MAX_NODES} values, with every alias expanded"
            raise DocumentError("limit", message, where.span)

    def collection(self, node: Node, depth: int, is_mapping: bool) -> None:
        before = self.nodes
        self.nodes += 1
        children: list[Node] = []
        node.value = children
        deepest = 0
        for event in self.events:
            if type(event) in _COLLECTION_ENDS:
                node.end = event.end_mark
                break
            children.append(child := self.node(event, depth + 1))
            if child.depth > deepest:
                deepest = child.depth
        node.size += self.nodes - before
        node.depth = deepest + 1
        if is_mapping:
            node.value, node.keys = {}, {}
            if children:
                self.pair_up(node, node.keys, children)

    def pair_up(self, node: Node, keys: dict[str, Node], children: list[Node]) -> None:
        merged: list[Node] = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                raise DocumentError("syntax", "a key must be a plain name", key.span)
            if key.value == "<<":
                merged += value.value if isinstance(value.value, list) else [value]
            elif key.value in keys:
                message = f"duplicate key {quoted(key.value)}, first on line {keys[key.value].span.line}"
                self.faults.append(DocumentError("duplicate-key", message, key.span))
            else:
                node.value[key.value] = value
                keys[key.value] = key
        for source in merged:
            if source.keys is None:
                raise DocumentError("syntax", "`<<` merges a mapping or a list of mappings", source.span)
            for name, key in source.keys.items():
                node.value.setdefault(name, source.value[name])
                keys.setdefault(name, key)

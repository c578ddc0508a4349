"""The syntax tree of a YAML file as it was saved, with the offsets that an edit needs.

The loader's nodes are made for speed: they have aliases and merges resolved, and do not know where they end.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import yaml

from tileconf._compiler.load.document import events

LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s|#[^\r\n]*)*)+")  # an anchor and a tag

_Kind = Literal["scalar", "alias", "list", "mapping"]
_KINDS: dict[type, _Kind] = {
    yaml.ScalarEvent: "scalar",
    yaml.AliasEvent: "alias",
    yaml.SequenceStartEvent: "list",
    yaml.MappingStartEvent: "mapping",
}


@dataclass(eq=False, slots=True)
class Syntax:
    kind: _Kind
    start: int  # at its anchor or tag, if it has one
    content: int  # after those
    end: int
    word: str = ""  # a scalar's value
    is_block: bool = False
    children: "list[Syntax]" = field(default_factory=list)  # A mapping's keys and values take turns.
    anchored: "Syntax | None" = None  # what an alias stands for

    def pairs(self) -> "list[tuple[Syntax, Syntax]]":
        return list(zip(self.children[::2], self.children[1::2], strict=True))

    def descendants(self) -> "Iterator[Syntax]":
        """Itself too."""
        yield self
        for child in self.children:
            yield from child.descendants()


def parse_syntax(text: str) -> Syntax:
    """`text` is a document that the loader has read, with its byte order mark and line ends as saved."""
    first = int(text.startswith("\ufeff"))
    lines = [first, *(found.end() for found in LINE_BREAK.finditer(text)), len(text)]
    anchors: dict[str, Syntax] = {}
    open_nodes = [Syntax("list", 0, 0, 0)]
    for event in events(text[first:]):
        kind = _KINDS.get(type(event))
        start, end = (lines[mark.line] + mark.column for mark in (event.start_mark, event.end_mark))
        if type(event) in (yaml.SequenceEndEvent, yaml.MappingEndEvent):
            node = open_nodes.pop()
            # The parser ends a block at the next token, which may be some comments further on.
            node.end = node.children[-1].end if node.is_block else end
        if kind is None:
            continue
        node = Syntax(kind, start, start, end)
        open_nodes[-1].children.append(node)
        if kind == "alias":
            node.anchored = anchors[event.anchor]
            continue
        if event.anchor:
            anchors[event.anchor] = node
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(text, start)):
            node.content = min(properties.end(), end)
        if kind == "scalar":
            node.word = event.value
            node.end = start + len(text[start:end].rstrip())  # A block scalar takes in the lines after it.
        else:
            node.is_block = not event.flow_style
            open_nodes.append(node)
    return next(node for node in open_nodes[0].children if node.kind == "mapping")

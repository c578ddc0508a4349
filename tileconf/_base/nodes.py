"""The syntax tree of a YAML document: each value with the line and column where it was written."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from tileconf._base.diagnostics import Span

LINE = 1 << 28  # A place is line * LINE + column * 2, from 0, and odd for a quoted scalar.
REST_OF_LINE = LINE


class Node:
    """`plain` is text, None, or a list or dict of such values.

    `value` is the same with nodes for children, and `keys` locates a dict's keys. A large table has millions
    of scalars and few faults, so until those two are asked for, `parts` holds most scalars as just a place.
    """

    __slots__ = ("_extent", "_keys", "_value", "parts", "place", "plain", "width")

    def __init__(self, plain: Any, place: int, width: int, parts: "list[Node | int] | None" = None) -> None:
        self.plain = plain
        self.place = place
        self.width = width
        self.parts = parts  # a dict's keys and values take turns
        self._value: Any = None
        self._keys: dict[str, Node] | None = None
        self._extent: tuple[int, int] | None = None

    @property
    def span(self) -> Span:
        line, column = divmod(self.place, LINE)
        return Span(line + 1, column // 2 + 1, max(self.width, 1))

    @property
    def value(self) -> Any:
        if self.parts is None:
            return self.plain
        if self._value is None:
            if isinstance(self.plain, list):
                self._value = list(map(node_of, self.plain, self.parts))
            else:
                nodes = list(map(node_of, chain.from_iterable(self.plain.items()), self.parts))
                self._keys = dict(zip(self.plain, nodes[::2], strict=True))
                self._value = dict(zip(self.plain, nodes[1::2], strict=True))
        return self._value

    @property
    def keys(self) -> "dict[str, Node] | None":
        return self._keys if isinstance(self.value, dict) else None

    def extent(self) -> tuple[int, int]:
        """Its size, as the limits count it, and its depth."""
        if self.parts is None:
            return 1, 0
        if self._extent is None:
            inner = [part.extent() if isinstance(part, Node) else (1, 0) for part in self.parts]
            self._extent = (
                2 + sum(size for size, _ in inner),
                1 + max((depth for _, depth in inner), default=0),
            )
        return self._extent

    def seen_at(self, where: "Node") -> "Node":
        moved = Node(self.plain, where.place, where.width, self.parts)
        moved._extent = self.extent()
        return moved

    def locate(self, path: Sequence[str | int], *, key: bool = False) -> Span:
        """Where the value at `path`, or its key, stands; or the nearest thing around it."""
        node = self
        for count, step in enumerate(path, 1):
            if node.keys is not None and isinstance(step, str) and step in node.keys:
                child = node.value[step]
                if count == len(path) and (key or child.plain is None):
                    return node.keys[step].span
                node = child
            elif isinstance(node.plain, list) and isinstance(step, int):
                node = node.value[step]
        return node.span


def node_of(plain: Any, part: Node | int) -> Node:
    return part if isinstance(part, Node) else Node(plain, part, len(plain) + 2 * (part & 1))

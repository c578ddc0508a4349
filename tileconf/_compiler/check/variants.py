"""Checks shadowing and holes per feature variant, for ops whose rows have several kernels.

`select` goes by shape. `launch` takes the first row that also has a variant for the kind of launch at hand.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from tileconf._base.boxes import Box, Extent, intersection, maximal
from tileconf._base.first_match import BoxList, uncovered_point, winning_point
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.op import Op
from tileconf._ops.space import Case, LaunchKind

Offer = Mapping[LaunchKind, tuple[Box, ...]]  # what a row's variants serve, along the axes of `Op.space`


class Variants:
    """The kernels behind each entry of a table. Without variants, an entry is its only kernel."""

    def __init__(self, op: Op[Any], kernels: Iterable[Kernel]) -> None:
        self._op = op
        self._kernels: dict[Hashable, list[Kernel]] = {}
        self._offers: dict[Hashable, Offer] = {}
        self._shapes: dict[Hashable, tuple[Box, tuple[str, ...]]] = {}  # each with its axes' names
        for kernel in kernels if op.has_variants else ():
            self._kernels.setdefault(self._place(kernel), []).append(kernel)
        for variants in self._kernels.values():
            variants.sort(key=lambda kernel: op.variant_rank(kernel._config))

    def _place(self, kernel: Kernel) -> Hashable:
        return id(kernel._row), kernel._config.target, self._op.key(kernel._config)

    def of(self, entry: Kernel) -> list[Kernel]:
        """In the order in which `launch` tries them."""
        return self._kernels[self._place(entry)] if self._kernels else [entry]

    def features(self, entry: Kernel) -> tuple[Any, ...]:
        return tuple(kernel._config.features for kernel in self.of(entry)) if self._kernels else ()

    def identity(self, entry: Kernel, of_kernel: Callable[[Kernel], Hashable]) -> Hashable:
        """Equal for two rows only if they have the same variants."""
        return frozenset(map(of_kernel, self.of(entry))) if self._kernels else of_kernel(entry)

    def neighbours(self, entries: list[Kernel], keys: Iterable[list[Kernel]]) -> list[Kernel]:
        """The entries of the other keys that `launch` may try for this one's problems, if they matter."""
        if not self.differ(entries):
            return []

        def family(entry: Kernel) -> Hashable:
            key = self._op.key(entry._config)
            return entry._config.target, key[: len(key) - len(self._op.space.rounded_up)]

        own = family(entries[0])
        return [
            entry
            for key in keys
            if key is not entries and family(key[0]) == own
            for entry in key
            if entry.legal
        ]

    def differ(self, entries: Iterable[Kernel]) -> bool:
        """If they do not, shapes alone decide among these rows."""
        return bool(self._kernels) and len(set(map(self._basis, entries))) > 1

    def _basis(self, entry: Kernel) -> Hashable:
        return self.features(entry), self._op.space.launch_basis(entry._config)

    def offer(self, entry: Kernel) -> Offer:
        """Whatever the row's `when` is. Rows of one key whose variants serve alike get the same object."""
        alike = self._op.key(entry._config), self._basis(entry)
        if alike not in self._offers:
            space = self._op.space
            axes = space.axes(entry._config)
            boxes: dict[LaunchKind, dict[Box, None]] = {}
            for variant in self.of(entry):
                for kind, limits in space.launches(variant._config):
                    boxes.setdefault(kind, {})[tuple((axes | limits).values())] = None
            self._offers[alike] = {kind: maximal(each) for kind, each in boxes.items()}
        return self._offers[alike]

    def shape(self, entry: Kernel, case: Case) -> Box:
        """What the row matches and some variant of its tile could run, along the axes of `Op.space`.

        It has no axes if the kernel cannot run this case in one of its CK revisions.
        """
        space, question = self._op.space, (entry._config, entry._ck, *case.items())
        if question not in self._shapes:
            answers = [space.runs(config, case) for config in entry._revisions]
            boxes = [tuple(answer.values()) for answer in answers if answer]
            box = reduce(intersection, boxes) if all(answers) else ()
            self._shapes[question] = box, tuple(space.axes(entry._config))
        box, axes = self._shapes[question]
        return tuple(map(Extent.within, box, map(entry._when.get, axes)))

    def kinds(self, entries: Iterable[Kernel]) -> list[LaunchKind]:
        """Those that some row serves, the plainest first. Of kinds that all rows treat alike, only one."""
        offers = {id(offer): offer for offer in map(self.offer, entries)}.values()
        distinct: dict[Hashable, LaunchKind] = {}
        for kind in sorted(dict.fromkeys(kind for offer in offers for kind in offer), key=len):
            distinct.setdefault(tuple(offer.get(kind) for offer in offers), kind)
        return list(distinct.values())

    def never_launched(self, entries: Sequence[Kernel], suspects: Iterable[int]) -> set[int]:
        """Those of the suspects, by place among a key's entries, that win no launch of any kind."""
        idle = set(suspects)
        if not idle or not self.differ(entries):
            return idle
        rows = [(self.shape(entry, {}), self.offer(entry)) for entry in entries[: max(idle) + 1]]
        for kind in self.kinds(entries):
            if not any(kind in rows[place][1] for place in idle):
                continue
            boxes = list(taken(rows, kind))
            earlier = BoxList([box for _, box in boxes])
            for at, (place, box) in enumerate(boxes):
                if place in idle and winning_point(box, earlier.before(at)):
                    idle.remove(place)
        return idle

    def hole(self, entries: Sequence[Kernel], others: Sequence[Kernel]) -> str | None:
        """A launch that a variant of one of a key's entries would serve, and that no row takes.

        `others` are its `neighbours`.
        """
        if not self.differ(entries):
            return None
        space = self._op.space
        axes = space.axes(entries[0]._config)
        sizes: Iterable[Any] = reversed(self._op.key(entries[0]._config))
        own_sizes = {name: Extent(n, n) for name, n in zip(reversed(space.rounded_up), sizes, strict=False)}
        full_size = tuple((axes | own_sizes).values())
        offers = {id(offer): offer for offer in map(self.offer, entries)}.values()
        last = [(self.shape(entries[-1], {}), self.offer(entries[-1]))]
        rows: list[tuple[Box, Offer]] = []
        for kind in self.kinds([*entries, *others]):
            for wanted in dict.fromkeys(box for offer in offers for box in offer.get(kind, ())):
                if uncovered_point(wanted, *(box for _, box in taken(last, kind))) is None:
                    continue  # The usual case, and a quick one: the general row has the variant.
                rows = rows or [(self.shape(entry, {}), self.offer(entry)) for entry in (*entries, *others)]
                covers = [box for _, box in taken(rows, kind)]
                if point := uncovered_point(wanted, *covers):
                    point = uncovered_point(intersection(wanted, full_size), *covers) or point
                    values = zip(axes.items(), point, strict=True)
                    sizes = [(name, bool(at) if axis == (0, 1, 1) else at) for (name, axis), at in values]
                    return ", ".join(f"{name}={str(value).lower()}" for name, value in (*sizes, *kind))
        return None


def taken(rows: Iterable[tuple[Box, Offer]], kind: LaunchKind) -> Iterator[tuple[int, Box]]:
    """The launches of one kind that each row could take, with its place. A row is its shape and its offer."""
    for place, (shape, offer) in enumerate(rows):
        for limits in offer.get(kind, ()):
            yield place, intersection(shape, limits)

"""Writes a comparison as text. What holds alike for several targets and keys is said once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tileconf._base.boxes import Extent
from tileconf._base.diagnostics import counted, listing
from tileconf._base.grouping import grouped
from tileconf._base.spelling import flow
from tileconf._base.vocabulary import round_up
from tileconf._compiler.check.kernel import Kernel
from tileconf._views.diff.kernels import KernelChange
from tileconf._views.diff.moves import Axes, Move, Problems, is_switch
from tileconf._views.diff.tables import TableChange

_MOST_EXCEPTIONS = 3
_MOST_EDITS = 4
_MOST_NAMES = 12
_KINDS = ("added", "removed", "changed")


class Paragraph(NamedTuple):
    kind: str
    places: list[str]  # the row before and after, or the one that there is
    lines: list[str]  # The first says which targets and keys are meant.
    asides: list[str]  # those of the lines that a short account can do without


def text_lines(tables: Sequence[TableChange]) -> Iterator[str]:
    for table in tables:
        yield f"table {table.name}{'' if table.kind == 'changed' else f' ({table.kind})'}"
        for name, (old, new) in table.settings.items():
            yield f"  {name}: {old} -> {new}"
        for kind, places, lines, _ in (*kernel_paragraphs(table.kernels), *move_paragraphs(table.moves)):
            yield f"  {kind:<9}{' -> '.join(places)}"
            yield from (f"{'':<11}{line}" for line in lines)
        yield ""
    yield summary(tables)


def summary(tables: Sequence[TableChange]) -> str:
    if not tables:
        return "no difference"
    kinds = Counter(change.kind for table in tables for change in table.kernels)
    kernels = ", ".join(f"{counted(kinds[kind], 'kernel')} {kind}" for kind in _KINDS if kinds[kind])
    moved = {(table.name, move.target, move.key) for table in tables for move in table.moves}
    problems = f"problems move in {counted(len(moved), 'key')}" if moved else "no problem moves"
    return f"{kernels or 'the same kernels'}; {problems}"


def kernel_paragraphs(changes: Sequence[KernelChange]) -> Iterator[Paragraph]:
    groups: dict[tuple[str, tuple[str, ...], str], list[KernelChange]] = {}
    for change in changes:
        sides = [kernel for kernel in change if kernel]
        edits = _edits(change)
        if not all(kernel.legal for kernel in sides):
            edits.append(" -> ".join(dict.fromkeys("legal" if k.legal else "refused" for k in sides)))
        groups.setdefault((change.kind, tuple(map(_place, sides)), ", ".join(edits)), []).append(change)
    for (kind, places, edited), group in groups.items():
        kernels = [change.kernel for change in group]
        scope = _scope((kernel.target, kernel._op.describe_key(kernel._config)) for kernel in kernels)
        named = list(dict.fromkeys(map(_named_lds, group)))
        if len(named) > _MOST_NAMES:
            named[_MOST_NAMES:] = [f"and {len(named) - _MOST_NAMES} more, which --format json lists"]
        lines = [f"{counted(len(group), 'kernel')} for {scope}", edited, *named]
        yield Paragraph(kind, list(places), list(filter(None, lines)), named[1:])


def _named_lds(change: KernelChange) -> str:
    return f"LDS {' -> '.join(str(side.lds_bytes) for side in change if side)} bytes: {change.kernel.name}"


def move_paragraphs(moves: Sequence[Move]) -> Iterator[Paragraph]:
    groups: dict[tuple[str, str, Hashable, Hashable], list[Move]] = {}
    known: dict[Hashable, list[str]] = {}  # A long table has the same few edits many times.
    for move in moves:
        regions = tuple((*region.case.items(), *region.bounds.items()) for region in move.regions)
        exceptions = tuple(tuple(each.items()) for region in move.regions for each in region.exceptions)
        groups.setdefault((_place(move.old), _place(move.new), regions, exceptions), []).append(move)
    for (old, new, _, _), group in groups.items():
        move = group[0]
        kind = "gained" if move.old is None else "lost" if move.new is None else "moved"
        lines = [f"for {_scope((each.target, each.key) for each in group)}"]
        if (configs := (move.old and move.old._config, move.new and move.new._config)) not in known:
            known[configs] = _edits(KernelChange(move.old, move.new)) + _launch_edits(move)
        if edits := known[configs]:
            lines.append(", ".join(edits[:_MOST_EDITS] + ["..."] * (len(edits) > _MOST_EDITS)))
        lines += (f"the fallback {side.name}" for side in (move.old, move.new) if side and side._is_fallback)
        asides = lines[1:]
        for region in move.regions:
            if region.case == move.regions[0].case:
                lines += _region_lines(region, move.axes)
            else:
                lines.append(
                    f"and some with {' and '.join(_fixed(region))}, such as {_example(region, move.axes)}"
                )
                asides.append(lines[-1])
        yield Paragraph(kind, [old, new], lines, asides)


def _edits(change: KernelChange) -> list[str]:
    return [f"{name}: {flow(old, name)} -> {flow(new, name)}" for name, (old, new) in change.fields.items()]


def _launch_edits(move: Move) -> list[str]:
    if move.old is None or move.new is None:
        return []
    values = (
        (name, getattr(move.old._config, name), getattr(move.new._config, name))
        for name in move.old._op.launch_fields
    )
    return [f"{name}: {old} -> {new}" for name, old, new in values if old != new]


def _fixed(region: Problems) -> list[str]:
    return [f"{name} == {flow(value)}" for name, value in region.case.items()]


def _example(region: Problems, axes: Axes) -> str:
    # A size of 0 stands for one that is not known, which a call leaves out.
    return ", ".join(
        f"{name}={flow(bool(value)) if is_switch(axes.get(name)) or value is True else value}"
        for name, value in region.example.items()
        if value or is_switch(axes.get(name))
    )


def _region_lines(region: Problems, axes: Axes) -> Iterator[str]:
    conditions = [*_conditions(region.bounds, axes, axes), *_fixed(region)]
    yield f"where {' and '.join(conditions)}" if conditions else "everywhere"
    around = {**axes, **region.bounds}
    for each in region.exceptions[:_MOST_EXCEPTIONS]:
        yield f"  but not where {' and '.join(_conditions(each, around, axes))}"
    if (more := len(region.exceptions) - _MOST_EXCEPTIONS) > 0:
        yield f"  nor in {counted(more, 'smaller region')} of earlier rows"
    yield f"such as {_example(region, axes)}"


def _conditions(bounds: Axes, around: Axes, axes: Axes) -> Iterator[str]:
    for name, extent in bounds.items():
        if is_switch(axes[name]):
            yield f"{name} == {flow(bool(extent.low))}"
        else:
            yield from _size_conditions(name, extent, around[name])


def _size_conditions(name: str, extent: Extent, around: Extent) -> Iterator[str]:
    """Only what `around` does not imply."""
    low, high, step = extent
    if low == high:
        yield f"{name} == {low}"
        return
    has_low, has_high = low > round_up(around.low, step), high < around.high - around.high % step
    if has_low and has_high:
        yield f"{low} <= {name} <= {high}"
    elif has_low or has_high:
        yield f"{name} >= {low}" if has_low else f"{name} <= {high}"
    if step != around.step:
        yield f"{name} % {step} == 0"


def _place(kernel: Kernel | None) -> str:
    return kernel._row.place if kernel else "no row"


def _scope(pairs: Iterable[tuple[str, str]]) -> str:
    """Targets and keys."""
    keys: dict[str, dict[str, None]] = {}
    for target, key in pairs:
        keys.setdefault(target, {})[key] = None
    targets = grouped(keys, lambda target: tuple(keys[target]))
    return "; ".join(f"{', '.join(own)} on {listing(names, 'and')}" for own, names in targets.items())

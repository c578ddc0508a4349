"""Checks dispatch: finds duplicate rows, rows that earlier rows shadow, and problems that no row takes."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache, reduce
from itertools import islice
from typing import Any, NamedTuple

from tileconf._base.boxes import Bounds, Box, intersection
from tileconf._base.diagnostics import Diagnostic, Kind, listing
from tileconf._base.first_match import find_losers, uncovered_point
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check.judge import STAND_INS, revisions_of
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.variants import Variants
from tileconf._compiler.load.table_file import Row
from tileconf._ops.fields import When
from tileconf._ops.op import Op

_MOST_NAMED = 4
_UNBOUNDED = Bounds()
_SHADOWED = "never chosen: every problem that it can run goes to {}; move it up, or add `when`"
_NO_VARIANT = "no row has a variant for {}, though other sizes have one; give the general row those features"
_UNREACHABLE = "the kernel can run no problem that `when` admits; hold the bounds against its sizes and pads"


class _Clash(NamedTuple):
    code: str
    entry: int  # an index into the key's entries
    message: str


def entries_by_key(kernels: Iterable[Kernel]) -> dict[Hashable, list[Kernel]]:
    """One kernel per row and key, in the order tried: a row's variants are one entry, its fallbacks more."""
    keys: dict[Hashable, list[Kernel]] = {}
    for kernel in kernels:
        entries = keys.setdefault((kernel._config.target, kernel._op.key(kernel._config)), [])
        if not entries or entries[-1]._row is not kernel._row or kernel._is_fallback:
            entries.append(kernel)
        elif not kernel.legal:
            entries[-1] = kernel
    return keys


def identity(entry: Kernel) -> tuple[Any, Hashable]:
    return entry._op.canonical(entry._config), bounds_of(entry._when)


def bounds_of(when: When) -> Hashable:
    if _UNBOUNDED in when.values():
        return frozenset(pair for pair in when.items() if pair[1] != _UNBOUNDED)
    return frozenset(when.items())


def reach(entry: Kernel) -> Box:
    """The problems that the entry takes in each CK revision that it is held to."""
    return kernel_reach(entry._op, entry._config, entry._ck, entry._when)


def kernel_reach(op: Op[Any], config: Any, ck: CkRevision | None, when: When) -> Box:
    deciding = _deciding(op, config, ck)
    return reduce(intersection, [op.reach(each, when) for each in deciding.values()] if when else deciding)


@lru_cache(maxsize=4096)  # A tuner's table has one kernel in many rows.
def _deciding(op: Op[Any], config: Any, ck: CkRevision | None) -> dict[Box, Any]:
    """The config for each revision, by the problems that it runs: so only once for those that agree."""
    return {op.reach(each, {}): each for each in revisions_of(op, config, ck)}


def dispatch_diagnostics(op: Op[Any], kernels: list[Kernel], *, is_pool: bool) -> Iterator[Diagnostic]:
    known: dict[Hashable, list[_Clash]] = {}
    grouped: dict[tuple[str, int, int | None], list[tuple[Kernel, str]]] = {}
    lineups, variants = entries_by_key(kernels).values(), Variants(op, kernels)
    for entries in lineups:
        config = entries[0]._config
        others = variants.neighbours(entries, lineups)
        alike = (STAND_INS[config.target], op.key(config), *(id(entry._row) for entry in entries + others))
        if alike not in known:
            known[alike] = list(_clashes(op, entries, variants, others, is_pool=is_pool))
        for code, index, message in known[alike]:
            for entry in _culprits(code, entries, index):
                entry._clashes += ((code, message),)
            # A whole file that repeats another's keys is one mistake.
            # So are the survivors of one sweep, which share its number.
            row = entries[index]._row
            culprit = (code, id(row.file), None if code == "split-key" else row.number)
            grouped.setdefault(culprit, []).append((entries[index], message))
    for (code, _, _), cases in grouped.items():
        first, message = cases[0]
        if code != "hole" and any(sweep.number == first.row for sweep in first._row.file.sweeps):
            message = (
                f"{first.name} of this sweep: {message.partition('; ')[0]}; narrow the sweep, or make the "
                "table a pool with `usage: candidates`"
            )
        keys = list(dict.fromkeys(op.describe_key(kernel._config) for kernel, _ in cases))
        message = f"{message} (for {_some(keys, len(keys))})"
        span = first._row.locate(["when"]) if code == "unreachable-row" else None
        targets = dict.fromkeys(kernel.target for kernel, _ in cases)
        yield first._row.diagnostic(code, Kind.TABLE, message, span, targets=targets, warning=code == "hole")


def _culprits(code: str, entries: list[Kernel], index: int) -> list[Kernel]:
    """A split key is reported at its first row in another file, and concerns every such row."""
    if code == "split-key":
        return [entry for entry in entries if entry._row.file is not entries[0]._row.file]
    return [entries[index]]


def _clashes(
    op: Op[Any], entries: list[Kernel], variants: Variants, others: list[Kernel], *, is_pool: bool
) -> Iterator[_Clash]:
    """The faults among the entries of one key. `others` are those that `launch` may also try."""
    home = entries[0]._row
    seen: dict[Hashable, Row] = {}
    contenders: list[int] = []
    is_whole = True
    for index, entry in enumerate(entries):
        row = entry._row
        if not is_pool and row.file is not home.file:
            message = (
                f"the rows of one key must stand in one file, and this key has a row at {_place(home, row)}"
            )
            yield _Clash("split-key", index, message)
            is_whole = False
            break
        twin = seen.setdefault(variants.identity(entry, identity), row)
        if twin is not row:
            yield _Clash(
                "duplicate-row", index, f"repeats the row at {_place(twin, row)}; remove one of them"
            )
        elif not is_pool and entry.legal:
            contenders.append(index)
    boxes = [reach(entries[index]) for index in contenders]
    losers = find_losers(boxes)
    falling_back = {id(entry._row) for entry in entries if entry._is_fallback}
    idle = variants.never_launched([entries[index] for index in contenders], losers)
    for loser, rivals in losers.items():
        if loser not in idle:
            continue  # It has a variant that the rows before it lack.
        row = entries[index := contenders[loser]]._row
        if id(row) in falling_back:
            continue  # Its fallbacks win, or they would not have been made.
        if rivals:
            places = _some((_place(entries[contenders[rival]]._row, row) for rival in rivals), len(rivals))
            yield _Clash("shadowed-row", index, _SHADOWED.format(places))
        else:
            yield _Clash("unreachable-row", index, _UNREACHABLE)
    winners = [box for place, box in enumerate(boxes) if place not in losers]
    # A row that was refused, or could not be read, may be the one that fills a hole.
    if winners and is_whole and not home.file.diagnostics and all(entry.legal for entry in entries):
        problem = uncovered_point(op.must_cover(entries[0]._config), *winners)
        if problem is not None:
            yield _Clash("hole", len(entries) - 1, f"no row takes {op.describe_hole(problem)}")
        elif launch := variants.hole(entries, others):
            yield _Clash("hole", len(entries) - 1, _NO_VARIANT.format(launch))


def _place(row: Row, seen_from: Row) -> str:
    return f"line {row.span.line}" if row.file is seen_from.file else row.place


def _some(names: Iterable[str], count: int) -> str:
    if count > _MOST_NAMED:
        names = [*islice(names, _MOST_NAMED - 1), f"{count - _MOST_NAMED + 1} more"]
    return listing(names, "and")

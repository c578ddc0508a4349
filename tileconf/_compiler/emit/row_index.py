"""Builds the hash index by which `select` finds a row of a long GEMM table. gemm_common/select.hpp reads it.

It is a tuple space search. The rows of a key that fix the same axes to single values are one class, and a
lookup hashes the problem's values on those axes once for each class. That gives a list of rows in the order
tried, in which a binary search passes over those that end below the problem's M.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, groupby, pairwise
from operator import itemgetter, mul
from typing import Any, NamedTuple

from tileconf._base.boxes import Bounds, intersection, is_empty
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.gemm_op import GemmOp
from tileconf._ops.op import Op

_AXES = ("m", "n", "k", "cu_count")
# Odd, and without pattern. The last is for the class.
_FACTORS = (
    0x9E3779B97F4A7C15,
    0xC2B2AE3D27D4EB4F,
    0xD6E8FEB86659FD93,
    0xA0761D6478BD642F,
    0xE7037ED1A0B428DB,
)
_WORD = 2**64
_LAST_HASH = 2**32 - 1
_FEWEST_ROWS = 16  # of one key
_ANY = Bounds()

_Fixed = tuple[int, ...]  # a value for each axis, or 0 if the row admits several


class RowIndex(NamedTuple):
    arrays: list[tuple[str, str, list[str]]]  # type, name and values
    shift: int


def row_index(
    op: Op[Any], entries: list[Kernel], kinds: list[Kernel], key_sizes: list[int]
) -> RowIndex | None:
    """`kinds` has for each entry the first one with its kernel."""
    if not isinstance(op, GemmOp) or max(key_sizes) < _FEWEST_ROWS:
        return None
    ends = [min(entry._when.get("m", _ANY).max, LARGEST_EXTENT) for entry in entries]
    classes: list[tuple[int, ...]] = []
    hashed: list[tuple[int, int]] = []
    for start, end in pairwise(accumulate(key_sizes, initial=0)):
        seeds: dict[tuple[bool, ...], int] = {}
        for row, fixed in _fixed_values(entries, range(start, end), ends).items():
            if (axes := tuple(map(bool, fixed))) not in seeds:
                seeds[axes] = row * _FACTORS[-1] % _WORD
                classes.append((row, seeds[axes], *map(mul, axes, _FACTORS)))
            hashed.append(((seeds[axes] + sum(map(mul, fixed, _FACTORS))) % _WORD >> 32, row))

    fits: dict[str, int] = {}
    fit_of = {kind: fits.setdefault(_fit(op, kind), len(fits)) for kind in dict.fromkeys(kinds)}
    lists: list[tuple[int, int]] = []
    listed: list[tuple[int, int, int]] = []
    for hash_, pairs in groupby(sorted(hashed), itemgetter(0)):
        lists.append((hash_, len(listed)))
        rows = [row for _, row in pairs]
        farthest = accumulate(map(ends.__getitem__, rows), max)
        listed += zip(rows, (fit_of[kinds[row]] for row in rows), farthest, strict=True)
    shift = 32 - len(lists).bit_length()
    counts = [0] * (1 << 32 - shift)
    for hash_, _ in lists:
        counts[hash_ >> shift] += 1
    lists += [(_LAST_HASH, len(listed))] * 2
    arrays = [
        ("::tileconf::detail::RowClass", "classes", _braced(classes, "ull")),
        ("int", "directory", list(map(str, accumulate(counts[:-1], initial=0)))),
        ("::tileconf::detail::RowList", "lists", _braced(lists)),
        ("::tileconf::detail::ListedRow", "listed", _braced(listed)),
        ("::tileconf::detail::KernelFit", "fits", list(fits)),
    ]
    return RowIndex(arrays, shift)


def _fixed_values(entries: list[Kernel], rows: range, ends: list[int]) -> dict[int, _Fixed]:
    """An exact M among ascending ranges counts as one of them, which spares a class."""
    fixed = {}
    by_others: dict[_Fixed, list[int]] = {}
    for row in rows:
        bounds = (entries[row]._when.get(axis, _ANY) for axis in _AXES)
        fixed[row] = tuple(low if low == high else 0 for low, high in bounds)
        by_others.setdefault(fixed[row][1:], []).append(row)
    for others, alike in by_others.items():
        if not all(fixed[row][0] for row in alike) and all(ends[a] <= ends[b] for a, b in pairwise(alike)):
            fixed.update(dict.fromkeys(alike, (0, *others)))
    return fixed


def _fit(op: GemmOp[Any], entry: Kernel) -> str:
    m, n, k, *_ = box = reduce(intersection, (op.reach(config, {}) for config in entry._revisions))
    is_exact = op.sizes_decide(entry._config) and not is_empty(box)
    return f"{{{{{m.step}, {n.step}, {k.step}}}, {min(k.low, LARGEST_EXTENT)}, {str(is_exact).lower()}}}"


def _braced(records: Iterable[tuple[int, ...]], suffix: str = "") -> list[str]:
    return [f"{{{f'{suffix}, '.join(map(str, each))}{suffix}}}" for each in records]

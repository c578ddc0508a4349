"""Builds the hash index by which `select` finds a row of a long GEMM table. gemm_common/select.hpp reads it.

It is a tuple space search. The rows of a key that fix the same axes to single values are one class, and a
lookup hashes the problem's values on those axes once for each class. That gives a list of rows in the order
tried, in which a binary search passes over those that end below the problem's M.
"""

from collections.abc import Iterable
from itertools import accumulate, chain, compress, pairwise
from operator import mul
from typing import Any, NamedTuple

from tileconf._base.boxes import Bounds, is_empty
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._compiler.check.dispatch import kernel_reach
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
_FEWEST_ROWS = 16  # of one key
_ANY = Bounds()

_Fixed = tuple[int, ...]  # a value for each axis, or 0 if the row admits several


class RowIndex(NamedTuple):
    arrays: list[tuple[str, str, list[str]]]  # type, name and values
    shift: int
    described: set[int]  # the rows whose whole `when` it holds


def row_index(
    op: Op[Any], entries: list[Kernel], kinds: list[Kernel], key_sizes: list[int]
) -> RowIndex | None:
    """`kinds` has for each entry the first one with its kernel."""
    if not isinstance(op, GemmOp) or max(key_sizes) < _FEWEST_ROWS:
        return None
    ends = [min(entry._when.get("m", _ANY).max, LARGEST_EXTENT) for entry in entries]
    classes: list[tuple[int, ...]] = []
    lists: dict[tuple[int, _Fixed], list[int]] = {}  # by the seed of their class, and their fixed values
    for start, end in pairwise(accumulate(key_sizes, initial=0)):
        seeds: dict[tuple[bool, ...], int] = {}
        for row, fixed in _fixed_values(entries, range(start, end), ends).items():
            if (axes := tuple(map(bool, fixed))) not in seeds:
                seeds[axes] = row * _FACTORS[-1] % _WORD
                classes.append((row, seeds[axes], *map(mul, axes, _FACTORS)))
            lists.setdefault((seeds[axes], fixed), []).append(row)

    fits: dict[str, int] = {}
    fit_of = {kind: fits.setdefault(_fit(op, kind), len(fits)) for kind in dict.fromkeys(kinds)}
    bits = len(lists).bit_length() + 1  # Few buckets have two lists, at which the CPU would guess wrongly.
    buckets: list[list[tuple[int, ...]]] = [[] for _ in range(1 << bits)]
    described = set()
    for (seed, fixed), rows in lists.items():
        bucket = buckets[(seed + sum(map(mul, fixed, _FACTORS))) % _WORD >> 64 - bits]
        for place, (row, largest_m) in enumerate(
            zip(rows, accumulate(map(ends.__getitem__, rows), max), strict=True)
        ):
            least_m = _least_m(entries[row], fixed) if largest_m == ends[row] else 0
            if least_m:
                described.add(row)
            bucket.append((*fixed, len(rows) - place, largest_m, least_m, fit_of[kinds[row]], row))
    arrays = [
        ("::tileconf::detail::RowClass", "classes", _braced(classes, "ull")),
        ("int", "buckets", list(map(str, accumulate(map(len, buckets), initial=0)))),
        ("::tileconf::detail::ListedRow", "listed", _braced(chain.from_iterable(buckets))),
        ("::tileconf::detail::KernelFit", "fits", list(fits)),
    ]
    return RowIndex(arrays, 64 - bits, described)


def _least_m(entry: Kernel, fixed: _Fixed) -> int:
    """0 if `when` has bounds that the list does not fix, other than those of M."""
    known = {"m", *compress(_AXES, fixed)}
    if any(name not in known and bounds != _ANY for name, bounds in entry._when.items()):
        return 0
    least = max(entry._when.get("m", _ANY).min, 1)
    return least if least <= LARGEST_EXTENT else 0


def _fixed_values(entries: list[Kernel], rows: range, ends: list[int]) -> dict[int, _Fixed]:
    """An exact M among ascending ranges counts as one of them, which spares a class."""
    fixed = {}
    by_others: dict[_Fixed, list[int]] = {}
    for row in rows:
        bounds = (entries[row]._when.get(axis, _ANY) for axis in _AXES)
        fixed[row] = tuple(low if low == high <= LARGEST_EXTENT else 0 for low, high in bounds)
        by_others.setdefault(fixed[row][1:], []).append(row)
    for others, alike in by_others.items():
        if not all(fixed[row][0] for row in alike) and all(ends[a] <= ends[b] for a, b in pairwise(alike)):
            fixed.update(dict.fromkeys(alike, (0, *others)))
    return fixed


def _fit(op: GemmOp[Any], entry: Kernel) -> str:
    m, n, k, *_ = box = kernel_reach(op, entry._config, entry._ck, {})
    is_exact = op.may_skip_can_run(entry._config) and not is_empty(box)
    return f"{{{{{m.step}, {n.step}, {k.step}}}, {min(k.low, LARGEST_EXTENT)}, {str(is_exact).lower()}}}"


def _braced(records: Iterable[tuple[int, ...]], suffix: str = "") -> list[str]:
    return [f"{{{f'{suffix}, '.join(map(str, each))}{suffix}}}" for each in records]

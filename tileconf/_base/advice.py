"""Pieces of the rules' messages that say what to write instead. None of this reaches C++."""

from collections.abc import Iterable

from tileconf._base.diagnostics import listing


def one_of(values: Iterable[object]) -> str:
    return listing(list(values) or ["none"])


def nearest_multiples(value: int, step: int) -> str:
    below = value // step * step
    return one_of(size for size in (below, below + step) if size > 0)

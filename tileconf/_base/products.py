"""Writes a set of points as a few cross products that hold exactly those points."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

Product = tuple[tuple[Any, ...], ...]  # the values of each axis


def as_products(points: Iterable[Sequence[Hashable]], axes: Iterable[int]) -> list[Product]:
    """Joins products that differ along one axis alone, trying `axes` in turn. Keeps the order first seen."""
    products = list(dict.fromkeys(tuple((value,) for value in point) for point in points))
    for axis in axes:
        joined: dict[Product, list[Hashable]] = {}
        for product in products:
            joined.setdefault(product[:axis] + product[axis + 1 :], []).extend(product[axis])
        # One order for all, so that equal sets compare equal along the next axis.
        rank = {value: at for at, value in enumerate(dict.fromkeys(v for p in products for v in p[axis]))}
        products = [
            (*rest[:axis], tuple(sorted(values, key=rank.__getitem__)), *rest[axis:])
            for rest, values in joined.items()
        ]
    return products

"""Lets one row stand for all the targets, dtypes and layouts that share it."""

from collections.abc import Iterable, Sequence

from tileconf._base.products import as_products
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange.importing.entry import Row

_SHARED = ("targets", "dtype", "layout")


def merged(runs: Iterable[tuple[GpuTarget, Sequence[Row]]]) -> list[Row]:
    """A run's rows have one dtype and layout, and stay together in their order."""
    bodies: dict[str, list[Row]] = {}
    points = []
    for target, run in runs:
        body = [
            row._replace(fields={key: row.fields[key] for key in sorted(row.fields) if key not in _SHARED})
            for row in run
        ]
        bodies.setdefault(text := repr(body), body)
        points.append((target, run[0].fields["dtype"], run[0].fields.get("layout"), text))
    rows = []
    for *lists, (text,) in as_products(points, (1, 2, 0)):
        shared = {key: values for key, values in zip(_SHARED, lists, strict=True) if values != (None,)}
        rows += [row._replace(fields={**shared, **row.fields}) for row in bodies[text]]
    return rows

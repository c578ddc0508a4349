"""Finds the kernels in the JSON of Tile Engine's benchmarks and of the dispatcher."""

from collections.abc import Iterator, Mapping
from typing import Any

from tileconf._base.importing.json_text import Array, Object
from tileconf._exchange.records import Record, column_of

_PARTS = ("problem", "perf_result", "signature")
_LISTS = ("", "kernels", "kernel_results", "results", "benchmarks")
# A member that only repeats what the other one holds.
_SUMMARIES = {"best_kernels_by_problem": "kernel_results", "kernel_config": "benchmarks"}


def cells_of(item: Object) -> dict[str, str]:
    cells = {}
    for part in (item, *(item[key] for key in _PARTS if isinstance(item.get(key), Object))):
        for key, value in part.items():
            if (column := column_of(key)) and isinstance(value, str):
                cells[column] = value.strip()
    return cells


def records_in(value: Any, key: str = "", inherited: Mapping[str, str] = {}) -> Iterator[Record]:
    """A kernel inherits what the objects around it say, such as the target."""
    if isinstance(value, Array):
        for place, item in zip(value.places, value, strict=True):
            found = list(records_in(item, "item", inherited))
            yield from found
            if not found and key in _LISTS and not _holds_list(item):
                yield Record(place, {**inherited, "name": item if isinstance(item, str) else ""})
    elif isinstance(value, Object):
        own = cells_of(value)
        cells = {**inherited, **own}
        if (
            "name" in cells
            and own.keys() & {"name", "m"}
            and not _holds_list(value)
            and "metadata" not in key
        ):
            yield Record(value.place, cells)
            return
        for name, member in value.items():
            if "metadata" in name and isinstance(member, Object) and "target" in (about := cells_of(member)):
                cells["target"] = about["target"]
        for name, member in value.items():
            if not value.get(_SUMMARIES.get(name, "")):
                yield from records_in(member, name, cells)


def _holds_list(value: Any) -> bool:
    return isinstance(value, Object) and any(isinstance(value.get(key), Array) for key in _LISTS)

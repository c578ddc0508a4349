"""Finds the kernels in the JSON of Tile Engine's benchmarks and of the dispatcher."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tileconf._base.importing.json_text import Array, Object
from tileconf._ck.gpus import names_a_gpu
from tileconf._exchange import numerals
from tileconf._exchange.columns import Record, column_of

_PARTS = ("problem", "perf_result", "signature")  # whose members count as the object's own
_LISTS = ("", "kernels", "kernel_results", "results", "benchmarks")
# A member that only repeats what the other one holds.
_SUMMARIES = {"best_kernels_by_problem": "kernel_results", "kernel_config": "benchmarks"}
_OF_THE_NAME = re.compile("(kernel_)?config|algorithm")  # members that spell out the kernel's name
_OF_THE_FILE = re.compile("metadata|^(device|gpu|hardware|system|environment)")


def cells_of(item: Object, prefix: str = "") -> dict[str, str]:
    """An inner object's members get headings such as `verification.passed`."""
    cells = {
        prefix + key: (value or "").strip() for key, value in item.items() if isinstance(value, str | None)
    }
    for key, value in item.items():
        if isinstance(value, Array) and key not in _LISTS and all(isinstance(each, str) for each in value):
            cells[prefix + key] = ",".join(value)
        elif isinstance(value, Object) and not _OF_THE_NAME.fullmatch(key) and not _holds_kernels(key, value):
            cells |= cells_of(value, prefix if key in _PARTS else f"{prefix}{key}.")
    return cells


def records_in(value: Any, key: str = "", inherited: Mapping[str, str] = {}) -> Iterator[Record]:
    """A kernel inherits what the objects around it say, such as the target."""
    if isinstance(value, Array):
        for place, item in zip(value.places, value, strict=True):
            found = list(records_in(item, "item", inherited))
            yield from found
            if not found and key in _LISTS and not _holds_list(item):
                yield Record(place, {**inherited, "name": item if isinstance(item, str) else ""})
    elif isinstance(value, Object) and not _OF_THE_FILE.search(key):
        own = cells_of(value)
        columns = set(map(column_of, own))
        is_named = "name" in columns or ("m" in columns and "name" in map(column_of, inherited))
        if is_named and not _holds_list(value):
            yield Record(value.place, {**inherited, **own})
            return
        passed_on = {
            **inherited,
            **{heading: cell for heading, cell in own.items() if _is_shared(heading, cell)},
        }
        for name, member in value.items():
            if not value.get(_SUMMARIES.get(name, "")):
                yield from records_in(member, name, passed_on)


def _is_shared(heading: str, cell: str) -> bool:
    """Other numbers and inner objects sum the runs up, as a count of failures does."""
    if column_of(heading) or names_a_gpu(cell):
        return True
    return "." not in heading and numerals.any_number(cell) is None


def _holds_kernels(key: str, value: Object) -> bool:
    return (
        not _OF_THE_FILE.search(key)
        and key not in _PARTS
        and any(
            column_of(name) == "name" or isinstance(member, Object | Array) for name, member in value.items()
        )
    )


def _holds_list(value: Any) -> bool:
    return isinstance(value, Object) and any(isinstance(value.get(key), Array) for key in _LISTS)

"""Says what the columns of a CSV or JSON file mean, by their headings."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from tileconf._base.diagnostics import quoted
from tileconf._base.importing.ledger import Fate, LeftOut
from tileconf._base.importing.source import Place
from tileconf._base.readers import Invalid

# Columns that repeat a part of the kernel's name: each one's field in a row, and the part of that field.
NAME_PARTS = {
    **{name: (name, "") for name in ("pipeline", "scheduler", "epilogue", "persistent", "tile", "warp_tile")},
    **{f"{name}_{axis}": (name, axis) for name in ("tile", "warp_tile", "pad") for axis in "mnk"},
    "preshuffle": ("preshuffle", ""),
}
# Each column's headings, less case and punctuation.
_HEADINGS = {
    "name": "name kernel kernelname oraclebestkernel bestkernel",
    "ms": "latencyms timems avgtimems ms latency",
    "us": "us latencyus timeus",
    "tflops": "tflops tflopstflops oraclebesttflops besttflops measuredtflops",
    "split_k": "splitk splits kbatch ksplit ksplits splitkfactor numsplits",
    "blocks_per_cu": "kblockpercu kblockspercu blockpercu blockspercu",
    "batch": "batch batchcount b",
    "groups": "groups groupcount numgroups",
    "group_m": "groupm",
    "budget": "budgetpct",
    "cu_count": "cunum cucount numcu numcus cus",
    "sparsity": "structuredsparsity",
    "library": "libtype",
    "dtype": "dtype datatype prec precision indtype inputdtype",
    "dtype_a": "dtypea adtype datatypea adatatype",
    "dtype_b": "dtypeb bdtype datatypeb bdatatype qdtypew",
    "dtype_c": "dtypec cdtype datatypec cdatatype outdtype outputdtype",
    **{f"layout_{operand}": f"layout{operand} {operand}layout" for operand in "abc"},
    **{name: name.replace("_", "") for name in ("m", "n", "k", "layout", *NAME_PARTS)},
    "preshuffle": "preshuffle preshuffleb bpreshuffle",
    "aiter_id": "kernelid solidx kernelname1",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
TIMES = ("ms", "us", "tflops")
# A JSON file may give these at several depths, where the innermost holds.
_REPEATABLE = ("name", "aiter_id", "m", "n", "k", *TIMES)
_NO_VALUE = {"", "-", "n/a", "#n/a", "na", "nan", "-nan", "inf", "-inf", "infinity", "none", "null"}
# Spreadsheets save a boolean in their own language.
_BOOLEANS = dict.fromkeys(("true", "1", "yes", "y", "t", "wahr", "vrai", "verdadero", "vero"), True)
_BOOLEANS |= dict.fromkeys(("verdadeiro", "waar", "ja", "oui"), True)
_BOOLEANS |= dict.fromkeys(("false", "0", "no", "n", "f", "falsch", "faux", "falso", "onwaar"), False)
_BOOLEANS |= dict.fromkeys(("nein", "non"), False)


class Record(NamedTuple):
    """One row of a file."""

    place: Place
    cells: Mapping[str, str]  # by heading, as written


@lru_cache(maxsize=1024)
def plain(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", heading.lower().replace("\u03bc", "u"))


def column_of(heading: str) -> str | None:
    return _COLUMNS.get(plain(heading))


def is_blank(cell: str) -> bool:
    return cell.lower() in _NO_VALUE


def boolean(cell: str) -> bool | None:
    return _BOOLEANS.get(re.sub(r"[.,]0+$", "", cell.lower()))


def is_true(cell: str, what: str) -> bool:
    if (value := boolean(cell)) is None:
        raise Invalid(f"{what} is {quoted(cell)}; expected true or false")
    return value


def distinct_cells(records: Iterable[Record]) -> dict[str, dict[str, Place]]:
    """Each heading's cells, and where each first stands."""
    values: dict[str, dict[str, Place]] = {}
    for place, cells in records:
        for heading, cell in cells.items():
            values.setdefault(heading, {}).setdefault(cell, place)
    return values


def by_column(cells: Mapping[str, str], columns: Mapping[str, str]) -> dict[str, str]:
    """The cells that hold a value, of the headings in `columns`."""
    known: dict[str, str] = {}
    for heading, text in cells.items():
        if (column := columns.get(heading)) and not is_blank(text):
            if known.get(column, text) != text and column not in _REPEATABLE:
                message = f"two columns give the {column}, as {quoted(known[column])} and as {quoted(text)}"
                raise LeftOut(Fate.CONFLICT, message)
            known[column] = text
    return known

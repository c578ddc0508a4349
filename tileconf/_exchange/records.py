"""Reads one row of a CSV or JSON file: its kernel's name, and the columns that give its shape and timing."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from tileconf._base.diagnostics import listing, quoted
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.source import Place
from tileconf._base.readers import Invalid
from tileconf._ck import families
from tileconf._exchange import numerals
from tileconf._exchange.names import read_name
from tileconf._ops.fields import DTYPE, TARGETS
from tileconf._ops.importer import Entry, Timing
from tileconf._ops.registry import find_op
from tileconf._ops.tile_engine_names import spell_types

# Each column's headings, less case and punctuation.
_HEADINGS = {
    "name": "name kernel kernelname",
    "target": "devicename gfx arch gfxarch gputarget gputargets target architecture gpuarch",
    "ms": "latencyms timems avgtimems ms latency",
    "us": "us latencyus timeus",
    "tflops": "tflops tflopstflops",
    "split_k": "splitk kbatch",
    "batch": "batch batchcount b",
    "budget": "budgetpct",
    "cu_count": "cunum cucount",
    "sparsity": "structuredsparsity",
    "non_zero": "nonzero",
    "verified": "verified isvalid ok",
    "library": "libtype",
    **{name: name for name in ("m", "n", "k", "error", "status", "problem")},
    **{f"{kind}_{operand}": f"{kind}{operand}" for kind in ("dtype", "layout") for operand in "abc"},
    "perf_result": "perfresult",
    "aiter_id": "kernelid solidx kernelname1",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_TIMES = ("ms", "us", "tflops")
_NO_VALUE = ("", "-", "n/a", "#n/a", "na", "nan", "-nan", "inf", "-inf", "infinity", "none", "null")
# Spreadsheets save a boolean in their own language.
_TRUE = ("true", "1", "yes", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar")
_FALSE = ("false", "0", "no", "falsch", "faux", "falso", "onwaar")
_LIBRARIES = {"asm": "assembly", "hipblaslt": "hipBLASLt", "triton": "Triton", "rocblas": "rocBLAS"}


class Record(NamedTuple):
    place: Place
    cells: Mapping[str, str]  # by column


@lru_cache(maxsize=1024)
def column_of(heading: str) -> str | None:
    return _COLUMNS.get(re.sub("[^a-z0-9]", "", heading.lower().replace("\u03bc", "u")))


def entries_of(records: list[Record], ledger: Ledger) -> Iterator[Entry]:
    times = (record.cells[column] for record in records for column in _TIMES if column in record.cells)
    mark = numerals.decimal_mark(times)
    timed = any(column in record.cells for record in records for column in _TIMES)
    if not timed and (shaped := next((record for record in records if "m" in record.cells), None)):
        message = (
            "the rows have shapes but no column tflops, latency_ms or us, so only the names are imported"
        )
        ledger.warn(shaped.place, "no-timings", message)
    for record in records:
        try:
            yield _entry(record, mark, timed=timed)
        except Invalid as reason:
            ledger.refuse(record.place, reason)


def _entry(record: Record, mark: str, *, timed: bool) -> Entry:
    cells = {column: text for column, text in record.cells.items() if text.lower() not in _NO_VALUE}
    try:
        entry = Entry(record.place, *read_name(_required(cells, ["name"])[0]))
    except Invalid as reason:
        if isinstance(reason, LeftOut) or not cells.keys() & {"library", "aiter_id"}:
            raise
        library = cells.get("library", "tuned").lower()
        raise families.foreign(f"AITER's {_LIBRARIES.get(library, quoted(library)[1:-1])} kernels") from None
    if "gfx" in cells.get("target", "").lower():  # A product's name leaves the target to --targets.
        entry = entry._replace(targets=TARGETS.read(cells["target"]))
    if not find_op(entry.op).importer.ranks_timings:
        if timed:
            message = f"{entry.op}: only the timings of plain GEMM kernels can be ranked"
            raise LeftOut(Fate.OTHER_FAMILY, message)
        return entry
    if _is_true(cells.get("sparsity", "0"), "structured_sparsity"):
        raise families.foreign("structured-sparsity GEMM")
    if numerals.whole_number(cells.get("batch", "1"), "the batch") > 1:
        raise families.foreign(families.BATCHED)
    entry = _with_columns(entry, cells)
    return entry._replace(timing=_timing(cells, mark), kind="run") if timed else entry


def _required(cells: Mapping[str, str], columns: Iterable[str]) -> list[str]:
    if missing := [column for column in columns if column not in cells]:
        raise Invalid(f"the row has no {listing(missing)}")
    return [cells[column] for column in columns]


def _is_true(cell: str, what: str) -> bool:
    word = re.sub(r"[.,]0+$", "", cell.lower())
    if word not in (*_TRUE, *_FALSE):
        raise Invalid(f"{what} is {quoted(cell)}; expected true or false")
    return word in _TRUE


def _with_columns(entry: Entry, cells: Mapping[str, str]) -> Entry:
    """The name holds over the columns, but need not give the type of C."""
    dtype = entry.fields["dtype"]
    types = dtype if isinstance(dtype, dict) else {"a": dtype, "b": dtype}
    for operand, letter in zip("abc", entry.fields["layout"], strict=True):
        layout, written = cells.get(f"layout_{operand}"), cells.get(f"dtype_{operand}")
        if layout and layout[0].lower() != letter:
            message = f"layout_{operand} is {quoted(layout)}, but the name says {entry.fields['layout']}"
            raise LeftOut(Fate.CONFLICT, message)
        if written and operand in types and DTYPE.read(written) != types[operand]:
            message = f"dtype_{operand} is {quoted(written)}, but the name says {types[operand]}"
            raise LeftOut(Fate.CONFLICT, message)
    if "dtype_c" not in cells:
        return entry
    dtype = spell_types(types["a"], types["b"], cells["dtype_c"])
    return entry._replace(fields={**entry.fields, "dtype": dtype})


def _timing(cells: Mapping[str, str], mark: str) -> Timing:
    _required(cells, "mnk")
    shape = {
        key: numerals.whole_number(cells[key], key, mark)
        for key in ("m", "n", "k", "cu_count")
        if key in cells
    }
    values = {}
    for column in _TIMES:
        text = cells.get(column, "0").lower().replace("\u03bc", "u").removesuffix(column).strip()
        if (value := numerals.number(text, mark)) is None:
            raise Invalid(f"the timing {quoted(cells[column])} is no number with the decimal mark '{mark}'")
        values[column] = value
    milliseconds = values["ms"] or values["us"] / 1000
    # Either may have been rounded to zero.
    gigaflop = 2e-9 * shape["m"] * shape["n"] * shape["k"]
    tflops = values["tflops"] or (gigaflop / milliseconds if milliseconds else 0)
    is_timed = 0 < tflops < math.inf and 0 <= milliseconds < math.inf
    return Timing(
        tuple(shape.items()),
        tflops,
        milliseconds,
        # AITER's column counts from 0.
        1 if cells.get("split_k", "0") == "0" else numerals.whole_number(cells["split_k"], "split_k"),
        numerals.whole_number(cells.get("budget", "100"), "budget_pct"),
        _failure(cells) or ("" if is_timed else "the run has no positive, finite timing"),
    )


def _failure(cells: Mapping[str, str]) -> str:
    if not _is_true(cells.get("verified", "true"), "verified"):
        return "the benchmark marks the result as wrong"
    if numerals.number(cells.get("non_zero", "1"), ".") == 0:
        return "the kernel wrote only zeros"
    if re.match("fail|error|mismatch|zero|timeout|crash", cells.get("status", "").lower()):
        return f"the status is {quoted(cells['status'])}"
    if (
        "error" in cells
        and numerals.number(cells["error"], ".") is None
        and cells["error"].lower() != "false"
    ):
        return f"the run ended with the error {quoted(cells['error'])}"
    return ""

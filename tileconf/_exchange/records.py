"""Reads the rows of a CSV or JSON file: each one's kernel, and the columns that give its shape and timing."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from tileconf._base.diagnostics import listing, quoted
from tileconf._base.importing.ledger import Fate, Ledger, LeftOut
from tileconf._base.importing.source import BadSource, Place
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck import families
from tileconf._ck.gpus import mentions_a_gpu
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange import named_columns, numerals
from tileconf._exchange.columns import TIMES, Record, by_column, column_of, distinct_cells, is_true, plain
from tileconf._exchange.gpu_columns import GpuColumns, targets_in
from tileconf._exchange.names import holds_name, read_name, text_around_names
from tileconf._exchange.outcomes import Outcomes, failure_word
from tileconf._ops.importer import Entry, Options, Timing
from tileconf._ops.registry import find_op

_LIBRARIES = {"asm": "assembly", "hipblaslt": "hipBLASLt", "triton": "Triton", "rocblas": "rocBLAS"}
_LIBRARIES |= {"cktile": "CK Tile", "flydsl": "FlyDSL"}
_LARGEST_EXPONENT = 16


def entries_of(
    records: Sequence[Record], options: Options, ledger: Ledger, delimiter: str = ","
) -> Iterator[Entry]:
    table = _Table(records, options, ledger, delimiter)
    for record in records:
        try:
            yield table.entry(record)
        except Invalid as reason:
            ledger.refuse(record.place, reason)


class _Table:
    """What a cell means can depend on the other cells of its column."""

    def __init__(self, records: Sequence[Record], options: Options, ledger: Ledger, delimiter: str) -> None:
        ignored = set(map(plain, options.ignored_columns))
        values = {
            each: cells for each, cells in distinct_cells(records).items() if plain(each) not in ignored
        }
        self.columns = {heading: column for heading in values if (column := column_of(heading))}
        if "name" not in self.columns.values():
            named = [heading for heading in values if any(map(holds_name, values[heading]))]
            if len(named) > 1:  # AITER's mixture-of-experts files name a first stage, and often a second.
                named = [heading for heading in named if heading in self.columns] or named
            if len(named) > 1:
                message = (
                    f"{listing(map(quoted, named), 'and')} name kernels; call the one that was timed kernel"
                )
                raise BadSource(records[0].place, message)
            if not named and records and "aiter_id" not in self.columns.values():
                message = "no column names a kernel; `lookup --problems` reads a file that has only shapes"
                raise BadSource(records[0].place, message, "unknown-format")
            self.columns |= dict.fromkeys(named, "name")
        cells_of = {column: values[heading] for heading, column in self.columns.items()}
        self.lists_winners = "aiter_id" in cells_of
        times = {heading: values[heading] for heading, column in self.columns.items() if column in TIMES}
        # As `export` writes them: one kernel for each shape, with nothing to rank.
        self.has_bare_winners = self.lists_winners and "m" in cells_of and not any(map(any, times.values()))
        self.is_timed = bool(times) or self.has_bare_winners
        if not self.is_timed and "m" in cells_of:
            message = (
                "the rows have shapes but no column tflops, latency_ms or us, so only the names are imported"
            )
            ledger.warn(min(cells_of["m"].values()), "no-timings", message)
        self.mark = options.decimal_mark or _decimal_mark(times, delimiter)
        if not self.lists_winners and cells_of.get("split_k", {}).keys() >= {"0", "1"}:
            message = "split_k has both 0 and 1, so it may be a count or an exponent; write counts from 1"
            raise BadSource(cells_of["split_k"]["0"], message)
        others = {heading: cells for heading, cells in values.items() if heading not in self.columns}
        self.gpus = GpuColumns(others)
        others = {heading: cells for heading, cells in others.items() if heading not in self.gpus.headings}
        self.outcomes = Outcomes(others, is_timed=self.is_timed)
        for heading in self.outcomes.in_doubt:
            message = (
                f"the column {quoted(heading)} may say which runs passed, or which failed; if so, call it "
                "passed or failed, and if not, give it to --ignore-columns"
            )
            raise BadSource(min(others[heading].values()), message)
        if unused := [heading for heading in others if heading not in self.outcomes.headings]:
            ledger.note(records[0].place, "ignored-columns", f"ignored {listing(map(quoted, unused), 'and')}")
        self._kernels: dict[tuple[str | None, ...], Spelled] = {}

    def entry(self, record: Record) -> Entry:
        cells = by_column(record.cells, self.columns)
        entry = _named(record.place, cells)
        op = find_op(entry.op)
        targets, product = self.gpus.gpu(record.cells)
        named_targets, named_failure = _beside_name(cells["name"]) if self.is_timed else ((), "")
        entry = entry._replace(targets=entry.targets or named_targets)
        if entry.targets and targets and not {*entry.targets} >= {*targets}:
            raise LeftOut(
                Fate.CONFLICT, f"the GPU is {targets[0]}, but the name says {listing(entry.targets)}"
            )
        if self.is_timed and not op.importer.ranks_timings:
            raise LeftOut(Fate.OTHER_FAMILY, f"{entry.op}: only the timings of GEMM kernels can be ranked")
        if is_true(cells.get("sparsity", "0"), "structured_sparsity"):
            raise families.foreign("structured-sparsity GEMM")
        if op.importer.ranks_timings and numerals.whole_number(cells.get("batch", "1"), "the batch") > 1:
            raise families.foreign(families.BATCHED)
        if "split_k" in cells:
            cells["split_k"] = self._split(cells["split_k"])
        if (key := tuple(map(cells.get, ("name", *named_columns.COLUMNS)))) not in self._kernels:
            self._kernels[key] = named_columns.with_columns(op, entry.fields, cells)
        entry = entry._replace(fields=self._kernels[key], targets=targets or entry.targets)
        failure = self.outcomes.failure(record.cells) or named_failure
        if self.is_timed:
            sizes = self._sizes(cells)
            if sizes.get("groups", 1) > 1 and "groups" not in op.conditions:
                raise LeftOut(
                    Fate.CONFLICT, f"timed on {sizes['groups']} groups, but the kernel is a {entry.op}"
                )
            shape = {name: sizes[name] for name in op.conditions if name in sizes}
            return entry._replace(
                timing=self._timing(cells, shape, failure)._replace(product=product), kind="run"
            )
        if failure:
            raise LeftOut(Fate.FAILED, failure)
        return entry

    def _split(self, cell: str) -> str:
        if numerals.any_number(cell) == 0:
            return "1"
        if not self.lists_winners:
            return cell
        if (exponent := numerals.whole_number(cell, "splitK")) > _LARGEST_EXPONENT:
            raise Invalid(f"splitK is {exponent}, and AITER writes it as an exponent of 2")
        return str(2**exponent)

    def _sizes(self, cells: Mapping[str, str]) -> dict[str, int]:
        sizes = {}
        if "group_m" in cells:
            groups = re.split(r"[\s,;]+", cells["group_m"].strip("[]() "))
            ms = [0 if each == "0" else numerals.whole_number(each, "group_m") for each in groups]
            sizes = {"m": numerals.whole_number(str(sum(ms)), "the sum of group_m"), "groups": len(ms)}
        _required({**cells, **dict.fromkeys(sizes, "")}, "mnk")
        for key in filter(cells.__contains__, ("m", "n", "k", "groups", "cu_count")):
            if sizes.setdefault(key, size := numerals.whole_number(cells[key], key, self.mark)) != size:
                raise LeftOut(Fate.CONFLICT, f"{key} is {size}, but group_m gives {sizes[key]}")
        return sizes

    def _timing(self, cells: Mapping[str, str], shape: Mapping[str, int], failure: str) -> Timing:
        values = {}
        for column in TIMES:
            if (value := numerals.number(_less_unit(cells.get(column, "0"), column), self.mark)) is None:
                raise Invalid(
                    f"the timing {quoted(cells[column])} is no number with the decimal mark '{self.mark}'"
                )
            values[column] = value
        milliseconds = values["ms"] or values["us"] / 1000
        by_time = 2e-9 * shape["m"] * shape["n"] * shape["k"] / milliseconds if milliseconds else 0
        tflops = values["tflops"] or by_time  # Either may have been rounded to zero.
        slowness = -tflops, milliseconds  # Tile Engine's JSON rounds the latency to 0.01 ms.
        if self.lists_winners and milliseconds:  # Some of AITER's files state ten times the true rate.
            tflops, slowness = min(tflops, by_time), (-by_time, 0)
        is_timed = self.has_bare_winners or (0 < tflops < math.inf and 0 <= milliseconds < math.inf)
        budget = numerals.whole_number(cells.get("budget", "100"), "budget_pct")
        failure = failure or ("" if is_timed else "the run has no positive, finite timing")
        return Timing(tuple(shape.items()), tflops, slowness, budget, failure, is_winner=self.lists_winners)


def _less_unit(cell: str, column: str) -> str:
    return cell.lower().replace("\u03bc", "u").removesuffix(column).strip()


def _decimal_mark(times: Mapping[str, Mapping[str, Place]], delimiter: str) -> str:
    cells = {
        _less_unit(cell, column_of(heading) or ""): place
        for heading in times
        for cell, place in times[heading].items()
    }
    mark, doubtful = numerals.decimal_mark(cells, delimiter)
    if doubtful:
        readings = listing(f"{numerals.number(doubtful, each):g}" for each in ".,")
        message = f"the timing {quoted(doubtful)} is ambiguous: it may be {readings}"
        raise BadSource(cells[doubtful], f"{message}; give --decimal-mark point or comma")
    return mark


def _named(place: Place, cells: Mapping[str, str]) -> Entry:
    try:
        _required(cells, ["name"])
        return Entry(place, *read_name(cells["name"]))
    except Invalid as reason:
        library = cells.get("library", "").lower()
        is_mistyped = library == "ck" or (
            not library and ("name" not in cells or families.family_of(cells["name"]))
        )
        if isinstance(reason, LeftOut) or is_mistyped or not cells.keys() & {"library", "aiter_id"}:
            raise
        library = library or "tuned"
        raise families.foreign(f"AITER's {_LIBRARIES.get(library, quoted(library)[1:-1])} kernels") from None


@lru_cache(maxsize=4096)
def _beside_name(cell: str) -> tuple[tuple[GpuTarget, ...], str]:
    """The targets and the failure that a timed kernel's path or command line gives away."""
    text = text_around_names(cell)
    if setting := re.search(r"split|batch|blocks?_?per", text, re.IGNORECASE):
        raise Invalid(f"the kernel's cell also says {quoted(text[setting.start() :])}; give that a column")
    word = failure_word(text)
    return targets_in(text) if mentions_a_gpu(text) else (), word and f"the kernel's cell says '{word}'"


def _required(cells: Mapping[str, str], columns: Iterable[str]) -> None:
    if missing := [column for column in columns if column not in cells]:
        raise Invalid(f"the row has no {listing(missing)}")

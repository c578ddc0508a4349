"""Runs the whole import: files in, and the text of a table that passes `check` out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import BadSource, Place
from tileconf._ck.revisions import DECLARED, DEFAULT_REVISIONS
from tileconf._compiler.check.tables import Report, check_files
from tileconf._compiler.load.table_file import TableFile
from tileconf._exchange.judge import Judge
from tileconf._exchange.listed import asked_for, listed_rows
from tileconf._exchange.sources import decoded, read_source
from tileconf._exchange.table_text import table_text
from tileconf._exchange.untimed import ordered_rows, pool_rows
from tileconf._exchange.winners import dispatch_rows
from tileconf._ops.importer import Entry, Options, Row
from tileconf._ops.registry import OP_NAMES, find_op

_POOL, _TIMED, _ORDERED = "sweeps or kernel names", "benchmark results", "tile tables"
_KINDS = {"name": _POOL, "sweep": _POOL, "run": _TIMED, "tier": _ORDERED}


class Imported(NamedTuple):
    ledger: Ledger
    errors: list[BadSource]
    text: str = ""  # empty if there is an error, or nothing to keep
    report: Report | None = None


def import_files(files: Sequence[tuple[str, bytes]], options: Options, out: str) -> Imported:
    ledger = Ledger()
    entries: list[Entry] = []
    errors = []
    for path, data in files:
        try:
            entries += read_source(decoded(path, data), options, ledger)
        except BadSource as error:
            errors.append(error)
    if errors:
        return Imported(ledger, errors)
    if "sweep" in (kinds := {entry.kind for entry in entries}):
        ledger.noun = "item" if len(kinds) > 1 else "sweep"
    # A generator's list may name the kernels of other scripts too.
    deciding = [entry for entry in entries if entry.kind == "tier"] or entries
    op = options.op or max(OP_NAMES, key=Counter(entry.op for entry in deciding).__getitem__)
    is_listed = {entry.kind for entry in entries if entry.op == op} == {"tier", "name"}
    entries = list(_of_op(asked_for(entries, options, ledger) if is_listed else entries, op, options, ledger))
    if {entry.kind for entry in entries} in ({"tier"}, {"tier", "name"}):
        try:
            entries = find_op(op).importer.paired(entries, ledger)
        except BadSource as error:
            return Imported(ledger, [error])
        is_listed = is_listed or any(entry.kind == "name" for entry in entries)
    kind = _ORDERED if is_listed else _one_kind(entries)
    kernels = (entry for entry in entries if entry.kind != "sweep")
    if options.as_ranges and entries and kind != _TIMED:
        raise UsageError(f"--ranges is for {_TIMED}, and {entries[0].place.file} holds {kind}")
    judge = Judge(find_op(op), options.ck)
    if kind == _TIMED:
        rows = dispatch_rows(kernels, judge, ledger, as_ranges=options.as_ranges)
    elif is_listed:
        rows = listed_rows(entries, judge, ledger)
    else:
        rows = (pool_rows if kind == _POOL else ordered_rows)(kernels, judge, ledger)
    sweeps = list(_with_survivors((entry for entry in entries if entry.kind == "sweep"), options, ledger))
    if not rows and not sweeps:
        return Imported(ledger, [])
    usage = "candidates" if kind == _POOL else ""
    text = table_text(op, rows, sweeps, options, usage=usage, files=dict(files))
    report = _check(out, text, options)
    errors = [
        BadSource(Place(files[0][0]), f"the table would not pass `check`: {each.message}", each.code)
        for each in report.diagnostics
        if each.severity == "error"
    ]
    return Imported(ledger, errors, "" if errors else text, report)


def _of_op(entries: Iterable[Entry], op: str, options: Options, ledger: Ledger) -> Iterator[Entry]:
    """A table has one op. Its kernels get their targets here."""
    for entry in entries:
        if entry.op != op:
            message = f"{entry.op}, and this table is for {op}; `--op {entry.op}` imports these instead"
            ledger.record(entry.place, Fate.OTHER_FAMILY, message)
        elif entry.kind == "sweep":
            yield entry
        else:
            yield from find_op(op).importer.completed(entry, options, ledger)


def _one_kind(entries: Iterable[Entry]) -> str:
    kinds: dict[str, str] = {}
    for entry in entries:
        kinds.setdefault(_KINDS[entry.kind], entry.place.file)
    if len(kinds) > 1:
        found = ", and ".join(f"{path} holds {kind}" for kind, path in kinds.items())
        raise UsageError(f"{found}. They make different kinds of table; import them one kind at a time")
    return next(iter(kinds), _POOL)


def _with_survivors(sweeps: Iterable[Entry], options: Options, ledger: Ledger) -> Iterator[Row]:
    seen: dict[str, Place] = {}
    for sweep in sweeps:
        place = sweep.place
        if (first := seen.setdefault(repr(sweep.fields), place)) is not place:
            ledger.record(place, Fate.REPEAT, f"repeats {first.seen_from(place)}")
        elif fault := _sweep_fault(sweep, options):
            kinder = next(
                (ck for ck in DEFAULT_REVISIONS if not _sweep_fault(sweep, options._replace(ck=ck))), None
            )
            ledger.record(place, Fate.ILLEGAL, f"{fault} (--ck {kinder} keeps it)" if kinder else fault)
        else:
            ledger.record(place, Fate.KEPT)
            yield Row(sweep.fields)


def _sweep_fault(sweep: Entry, options: Options) -> str:
    alone = table_text(sweep.op, [], [Row(sweep.fields)], options, usage="candidates", files=["sweep"])
    faults = _check("sweep", alone, options).diagnostics
    return next((each.message for each in faults if each.severity == "error"), "")


def _check(path: str, text: str, options: Options) -> Report:
    """The text itself names a declared revision."""
    ck = None if options.ck in DECLARED else options.ck
    return check_files([TableFile(path, text.encode())], ck, None)

"""The whole import: files in, and the text of a table that passes `check` out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check.tables import Report, check_files
from tileconf._compiler.load.table_file import TableFile
from tileconf._exchange.importing.entry import Entry, Options, Row, Spelled
from tileconf._exchange.importing.judge import Judge
from tileconf._exchange.importing.ledger import Fate, Ledger
from tileconf._exchange.importing.pool import pool_rows
from tileconf._exchange.importing.recognise import Content, read_source
from tileconf._exchange.importing.source import BadSource, Place, Source
from tileconf._exchange.importing.sweep_json import Sweep
from tileconf._exchange.importing.table_text import table_text
from tileconf._exchange.importing.tiers import tier_rows
from tileconf._exchange.importing.winners import dispatch_rows
from tileconf._ops.registry import OP_NAMES, find_op

_POOL, _TIMED, _ORDERED = "sweeps or kernel names", "benchmark results", "tile tables"
_ROW_MAKERS = {_POOL: pool_rows, _TIMED: dispatch_rows, _ORDERED: tier_rows}


class Imported(NamedTuple):
    ledger: Ledger
    errors: list[BadSource]
    text: str = ""  # empty if there is an error, or nothing to keep
    report: Report | None = None


def import_files(files: Sequence[tuple[str, bytes]], options: Options, out: str) -> Imported:
    ledger = Ledger()
    contents: dict[str, Content] = {}
    errors = []
    for path, data in files:
        try:
            contents[path] = read_source(Source(path, data), options, ledger)
        except BadSource as error:
            errors.append(error)
    if errors:
        return Imported(ledger, errors)
    if any(content.sweeps for content in contents.values()):
        ledger.noun = "item" if any(content.entries for content in contents.values()) else "sweep"
    op = options.op or _most_common_op(contents.values())
    contents = {path: _of_op(content, op, options, ledger) for path, content in contents.items()}
    kind = _one_kind(contents)
    entries = [entry for content in contents.values() for entry in content.entries]
    rows = _ROW_MAKERS[kind](entries, Judge(find_op(op), options.ck), ledger)
    sweeps = list(
        _with_survivors((s for content in contents.values() for s in content.sweeps), options, ledger)
    )
    if not rows and not sweeps:
        return Imported(ledger, [])
    usage = "candidates" if kind == _POOL else ""
    text = table_text(op, rows, sweeps, options, usage=usage, files=contents)
    report = _check(out, text)
    errors = [
        BadSource(Place(files[0][0]), f"the table would not pass `check`: {each.message}", each.code)
        for each in report.diagnostics
        if each.severity == "error"
    ]
    return Imported(ledger, errors, "" if errors else text, report)


def _most_common_op(contents: Iterable[Content]) -> str:
    counts: Counter[str] = Counter()
    for content in contents:
        counts.update(entry.op for entry in content.entries)
        counts["gemm"] += len(content.sweeps)
    return max(OP_NAMES, key=counts.__getitem__)


def _of_op(content: Content, op: str, options: Options, ledger: Ledger) -> Content:
    """A table has one op. Its entries get their targets here."""

    def is_wanted(place: Place, its_op: str) -> bool:
        if its_op != op:
            message = f"{its_op}, and this table is for {op}; `--op {its_op}` imports these instead"
            ledger.record(place, Fate.OTHER_FAMILY, message)
        return its_op == op

    def completed(entry: Entry) -> Entry:
        said = {key: (entry.fields[key],) for key in ("dtype", "layout") if key in entry.fields}
        targets = options.complete(entry.place, ledger, targets=entry.targets, **said)["targets"]
        return entry._replace(targets=targets)

    return content._replace(
        entries=[completed(entry) for entry in content.entries if is_wanted(entry.place, entry.op)],
        sweeps=[sweep for sweep in content.sweeps if is_wanted(sweep.place, "gemm")],
    )


def _one_kind(contents: dict[str, Content]) -> str:
    kinds: dict[str, str] = {}
    for path, content in contents.items():
        if content.entries or content.sweeps:
            is_timed = any(entry.timing for entry in content.entries)
            kinds.setdefault(_ORDERED if content.is_ordered else _TIMED if is_timed else _POOL, path)
    if len(kinds) > 1:
        found = ", and ".join(f"{path} holds {kind}" for kind, path in kinds.items())
        raise UsageError(f"{found}. They make different kinds of table; import them one kind at a time")
    return next(iter(kinds), _POOL)


def _with_survivors(sweeps: Iterable[Sweep], options: Options, ledger: Ledger) -> Iterator[Row]:
    seen: dict[str, Place] = {}
    for place, fields in sweeps:
        if (first := seen.setdefault(repr(fields), place)) is not place:
            ledger.record(place, Fate.REPEAT, f"repeats {first.seen_from(place)}")
            continue
        if fault := _sweep_fault(fields, options):
            kinder = next(
                (ck for ck in CkRevision if not _sweep_fault(fields, options._replace(ck=ck))), None
            )
            ledger.record(place, Fate.ILLEGAL, f"{fault} (--ck {kinder} keeps it)" if kinder else fault)
        else:
            ledger.record(place, Fate.KEPT)
            yield Row(fields)


def _sweep_fault(fields: Spelled, options: Options) -> str | None:
    alone = table_text("gemm", [], [Row(fields)], options, usage="candidates", files=["sweep"])
    return next(
        (each.message for each in _check("sweep", alone).diagnostics if each.severity == "error"), None
    )


def _check(path: str, text: str) -> Report:
    return check_files([TableFile(path, text.encode())], None, None)

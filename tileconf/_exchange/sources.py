"""Opens a file to import, tells its format from its content, and reads it."""

import re
import sys
from bisect import bisect_left
from collections.abc import Container
from contextlib import suppress
from unicodedata import normalize

from tileconf._base.diagnostics import UsageError
from tileconf._base.importing import json_text
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._base.readers import Invalid
from tileconf._ck import families
from tileconf._ck.gpus import mentions_a_gpu
from tileconf._compiler.load.document import decode
from tileconf._exchange import csv_records, json_records, line_records
from tileconf._exchange.columns import Record, column_of
from tileconf._exchange.gpu_columns import targets_in
from tileconf._exchange.names import holds_name
from tileconf._exchange.records import entries_of
from tileconf._ops.importer import Entry, Options
from tileconf._ops.registry import OP_NAMES, find_op

MAX_SOURCE_BYTES = 256 * 1024 * 1024
# What joining, logging and pasting leave behind: byte-order marks, terminal colours and Markdown fences.
_DEBRIS = re.compile(r"[\ufeff\u200b\x1a]|\x1b\[[0-9;]*m|^```\w*$", re.MULTILINE)
_LOGGED = re.compile(r"^(For|Verification|The verification) ", re.MULTILINE)  # by Tile Engine, after a run
_KERNEL_NAME = re.compile(r"""\bf["'](fmha_\w{1,40}_d)\{""")  # up to the head dimension
_IMPORTERS = [find_op(name).importer for name in OP_NAMES]
SCRIPTS = ", ".join(importer.script for importer in _IMPORTERS if importer.script)
_KNOWN = f"a JSON sweep, a list of kernel names, {SCRIPTS}, or benchmark results as CSV or JSON"


def read_file(path: str) -> tuple[str, bytes]:
    """The name to show, and the content."""
    try:
        if path == "-":
            return "<stdin>", sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1)
        with open(path, "rb") as stream:
            return path, stream.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def decoded(path: str, data: bytes) -> Source:
    if len(data) > MAX_SOURCE_BYTES:
        message = f"the file is larger than the limit of {MAX_SOURCE_BYTES} bytes; split it"
        raise BadSource(Place(path), message, "limit")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise BadSource(Place(path), "a workbook or an archive; save the sheet as CSV, or unpack the file")
    # All that is read is ASCII, so a title or comment in a legacy encoding does no harm.
    return Source(path, _DEBRIS.sub("", normalize("NFKC", decode(data, "replace"))).replace("\x00", " "))


def read_source(source: Source, options: Options, ledger: Ledger) -> list[Entry]:
    text, start = source.text, Place(source.path)
    if not text.strip():
        raise BadSource(start, "the file is empty", "empty-file")
    if re.search(r"""^(?:\{|[ \t]*)["']?tileconf["']?[ \t]*:[ \t]*[0-9]""", text, re.MULTILINE):
        message = "this is a tileconf table already; `tileconf check` reads it"
        raise BadSource(start, message, "unknown-format")
    # CK's generators share the names of their classes, so only the names of their kernels tell them apart.
    spelt = {found.start(): families.family_of(f"{found[1]}0") for found in _KERNEL_NAME.finditer(text)}
    if spelt and all(spelt.values()):
        ledger.refuse(source.place(min(spelt)), families.foreign(f"the generator of {spelt[min(spelt)]}"))
        return []
    for importer in _IMPORTERS:
        if (tiles := importer.read_script(source, options, ledger)) is not None:
            return tiles
    if found := re.search(r"\bFmha(Fwd|Batch|Paged)\w{1,40}TileSize\b", text):
        reason = families.foreign("the generator of another kind of forward attention")
        ledger.refuse(source.place(found.start()), reason)
        return []
    header = csv_records.find_header(source)
    is_json = json_text.starts_as_json(source)
    if header and not is_json:
        records = list(csv_records.records_in(source, header, ledger))
    elif is_json or '"perf_result":' in text:
        is_log = not is_json or ('"perf_result":' in text and bool(_LOGGED.search(text)))
        documents = list(json_text.documents(source, among_other_text=is_log))
        sweeps = [_sweep(each, options, ledger) for each in documents]
        if sweeps and None not in sweeps:
            return [sweep for some in sweeps for sweep in some or ()]
        records = [record for each in documents for record in json_records.records_in(each)]
        records = _with_verdicts(records, source) if is_log else records
        if not any(
            cell for _, cells in records for heading, cell in cells.items() if column_of(heading) == "name"
        ):
            message = "this JSON has no `tile_config`, and names no kernel"
            raise BadSource(start, f"{message}; `import` reads {_KNOWN}", "unknown-format")
    else:
        records = _lines(source, options, ledger)
    if not records:
        ledger.warn(start, "empty-file", "the file has no row that names a kernel")
    is_csv = header and not is_json
    entries = list(entries_of(records, options, ledger, header.delimiter if header and is_csv else ","))
    if is_csv and any(entry.timing and not entry.targets for entry in entries):
        _warn_of_other_gpus(source, {record.place.line for record in records}, options, ledger)
    return entries


def _with_verdicts(records: list[Record], source: Source) -> list[Record]:
    """Tile Engine logs a run's timing first, and only then that its result was wrong."""
    places = [record.place for record in records]
    for found in re.finditer(r"^[^\"\n]*verification (failed|result is: ?fail)", source.text, re.I | re.M):
        if at := bisect_left(places, source.place(found.end())):
            records[at - 1] = Record(places[at - 1], {**records[at - 1].cells, "verification": "failed"})
    return records


def _warn_of_other_gpus(source: Source, rows: Container[int], options: Options, ledger: Ledger) -> None:
    """A title or comment is not read, but it may show that --targets is wrong for the rows."""
    for number, line in enumerate(source.text.split("\n"), 1):
        if number not in rows and mentions_a_gpu(line) and not holds_name(line):
            with suppress(Invalid):
                if others := [target for target in targets_in(line) if target not in options.targets]:
                    message = f"this line names {others[0]}, but --targets does not; give the GPU a column"
                    ledger.warn(Place(source.path, number), Fate.CONFLICT.code, message)


def _sweep(document: object, options: Options, ledger: Ledger) -> list[Entry] | None:
    readings = (importer.read_sweep(document, options, ledger) for importer in _IMPORTERS)
    return next((each for each in readings if each is not None), None)


def _lines(source: Source, options: Options, ledger: Ledger) -> list[Record]:
    """Any text could pass for a list of bad names, so one line must be known."""
    trial = Ledger()
    records = list(line_records.records_in(source, trial))
    if not next(entries_of(records, options, trial), None) and trial.counts().keys() <= {Fate.UNREADABLE}:
        place, message = trial.first_warning() or (Place(source.path), "it has only comments")
        raise BadSource(place, f"not {_KNOWN}. As a list: {message}", "unknown-format")
    return list(line_records.records_in(source, ledger))

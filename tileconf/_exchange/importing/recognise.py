"""Tells a file's format from its content, and reads it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tileconf._exchange.importing import (
    csv_records,
    families,
    fmha_script,
    json_records,
    json_text,
    line_records,
    sweep_json,
)
from tileconf._exchange.importing.entry import Entry, Options
from tileconf._exchange.importing.ledger import Fate, Ledger
from tileconf._exchange.importing.records import Record, entries_of
from tileconf._exchange.importing.source import BadSource, Place, Source
from tileconf._exchange.importing.sweep_json import Sweep

_KNOWN = "a JSON sweep, a list of kernel names, CK's fmha_bwd.py, or benchmark results as CSV or JSON"


class Content(NamedTuple):
    entries: Sequence[Entry] = ()
    sweeps: Sequence[Sweep] = ()
    is_ordered: bool = False  # the entries are tried in their order


def read_source(source: Source, options: Options, ledger: Ledger) -> Content:
    text, start = source.text, Place(source.path)
    if not text.strip():
        raise BadSource(start, "the file is empty", "empty-file")
    if re.search(r"""^(?:\{|[ \t]*)["']?tileconf["']?[ \t]*:[ \t]*[0-9]""", text, re.MULTILINE):
        raise BadSource(
            start, "this is a tileconf table already; `tileconf check` reads it", "unknown-format"
        )
    if f"{fmha_script.TILE_CLASS}(" in text or f"class {fmha_script.TILE_CLASS}" in text:
        return Content(fmha_script.entries_in(source, options, ledger), is_ordered=True)
    if found := re.search(r"\bFmha(Fwd|Batch|Paged)\w{0,40}TileSize\b", text):
        reason = families.foreign("the generator of forward attention (FMHA forward)")
        ledger.record(source.place(found.start()), reason.fate, str(reason))
        return Content()
    header = csv_records.find_header(source)
    is_json = json_text.starts_as_json(source)
    if header and not is_json:
        records = list(csv_records.records_in(source, header, ledger))
    elif is_json or '"perf_result":' in text:
        documents = list(
            json_text.documents(source, among_other_text='"perf_result":' in text and not is_json)
        )
        if all(map(sweep_json.is_sweep, documents)) and documents:
            return Content(
                sweeps=[each for one in documents for each in sweep_json.sweeps_in(one, options, ledger)]
            )
        records = [record for each in documents for record in json_records.records_in(each)]
        if not any(record.cells.get("name") for record in records):
            message = "this JSON has no `tile_config`, and names no kernel"
            raise BadSource(start, f"{message}; `import` reads {_KNOWN}", "unknown-format")
    else:
        records = _lines(source, ledger)
    if not records:
        ledger.warn(start, "empty-file", "the file has no row that names a kernel")
    return Content(list(entries_of(records, ledger)))


def _lines(source: Source, ledger: Ledger) -> list[Record]:
    """Any text could pass for a list of bad names, so one line must be known."""
    trial = Ledger()
    records = list(line_records.records_in(source, trial))
    if not next(entries_of(records, trial), None) and trial.counts().keys() <= {Fate.UNREADABLE}:
        place, message = trial.first_warning() or (Place(source.path), "it has only comments")
        raise BadSource(place, f"not {_KNOWN}. As a list: {message}", "unknown-format")
    return list(line_records.records_in(source, ledger))

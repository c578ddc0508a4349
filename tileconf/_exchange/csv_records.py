"""Finds the header and the rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from tileconf._base.diagnostics import quoted
from tileconf._base.importing import json_text
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._exchange.json_records import cells_of
from tileconf._exchange.records import Record, column_of

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100


class Header(NamedTuple):
    line: int  # from 0
    delimiter: str


def find_header(source: Source) -> Header | None:
    """The first line with a column of names and another known one; else the first with the names alone."""
    headers = []
    for number, line in enumerate(source.text.split("\n", _MOST_TITLE_LINES)[:_MOST_TITLE_LINES]):
        columns = {each: _columns(next(_reader(line[:10_000], each), [])) for each in _DELIMITERS}
        delimiter = max(columns, key=lambda each: len(set(columns[each]) - {None}))
        if _is_header(columns[delimiter]):
            headers.append((len(columns[delimiter]) == 1, Header(number, delimiter)))
    return min(headers)[1] if headers else None


def records_in(source: Source, header: Header, ledger: Ledger) -> Iterator[Record]:
    for number, title in enumerate(source.text.split("\n", header.line)[:-1], 1):
        if re.match(r"[^#]*[0-9]x[0-9]+_", title, re.IGNORECASE):
            ledger.record(Place(source.path, number), Fate.UNREADABLE, "a kernel stands above the header")
    columns: list[str | None] = []
    for place, cells in _rows(source, header):
        if not any(cells) or cells[0].startswith("#"):
            continue
        # Files that were joined have a header each.
        if any(column_of(cell) in ("name", "aiter_id") for cell in cells) and _is_header(_columns(cells)):
            columns = _columns(cells)
            _refuse_twins(place, cells, columns)
            width = max(at for at, cell in enumerate(cells, 1) if cell)
        elif not columns or any(cells[width:]) or any(columns[len(cells) :]):
            hint = "; with decimal commas, quote the numbers or use semicolons" * (len(cells) > len(columns))
            message = f"the row has {len(cells)} cells, and the header {len(columns)}{hint}"
            ledger.record(place, Fate.UNREADABLE, message)
        else:
            named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            try:
                yield Record(place, named | _nested(named, "problem") | _nested(named, "perf_result"))
            except BadSource as error:
                ledger.record(place, Fate.UNREADABLE, f"in a cell: {error}")


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _rows(source: Source, header: Header) -> Iterator[tuple[Place, list[str]]]:
    body = source.text.split("\n", header.line)[-1]
    reader = csv.reader(io.StringIO(body), delimiter=header.delimiter, skipinitialspace=True)
    line = header.line + 1
    try:
        for cells in reader:
            # A quote that is never closed would swallow the rows after it.
            if any("\n" in cell and cell.count(header.delimiter) >= max(len(cells), 4) for cell in cells):
                raise csv.Error("a quote is not closed")
            yield Place(source.path, line), [cell.strip() for cell in cells]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise BadSource(Place(source.path, line), f"not valid CSV: {error}", "syntax") from None


def _columns(cells: list[str]) -> list[str | None]:
    return [column_of(cell) for cell in cells]


def _is_header(columns: list[str | None]) -> bool:
    """`Name` among unknown words may be part of a title."""
    known = set(columns) - {None}
    return bool(known & {"name", "aiter_id"}) and (len(known) > 1 or len(columns) == 1)


def _refuse_twins(place: Place, cells: list[str], columns: list[str | None]) -> None:
    for at, column in enumerate(columns):
        if column in ("name", "m", "n", "k", "ms", "us", "tflops") and (first := columns.index(column)) < at:
            message = f"the columns {quoted(cells[first])} and {quoted(cells[at])} mean the same; remove one"
            raise BadSource(place, message)


def _nested(cells: dict[str, str], column: str) -> dict[str, str]:
    """Tile Engine's sweep driver writes a Python dict into one cell."""
    if not cells.get(column, "").startswith("{"):
        return {}
    return cells_of(next(json_text.documents(Source(column, cells[column]))))

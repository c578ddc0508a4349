"""Finds the header and the rows of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from tileconf._base.diagnostics import quoted
from tileconf._base.importing import json_text
from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import BadSource, Place, Source
from tileconf._exchange.columns import TIMES, Record, column_of, plain
from tileconf._exchange.json_records import cells_of

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 100
_RULE = re.compile(r"(:?-{3,}:?)?")  # under the header of a Markdown table
_COMMENT = re.compile(
    r"#(?![\u00a1\u00bf]?[A-Z/0]+[!?]$|N/?[ADV]$)"
)  # A spreadsheet's error, such as #REF!, is none.


Recogniser = Callable[[list[str]], bool]  # whether these cells are a header


class Header(NamedTuple):
    line: int  # from 0
    delimiter: str
    recognises: Recogniser


def heads_kernels(cells: list[str]) -> bool:
    """`Name` among other text may be part of a title."""
    known = _known(cells)
    is_plain = len(known) > 1 or all(re.fullmatch(r"[^\W\d]\w*", cell) for cell in cells)
    return known >= {"m", "n", "k"} or (is_plain and bool(known & {"name", "aiter_id"}))


def _known(cells: list[str]) -> set[str | None]:
    return set(map(column_of, cells)) - {None}


def find_header(source: Source, recognises: Recogniser = heads_kernels) -> Header | None:
    """The first such line with several known columns; else the first with several cells; else the first."""
    headers = []
    for number, line in enumerate(source.text.split("\n", _MOST_TITLE_LINES)[:_MOST_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            cells = [cell.strip() for cell in next(_reader(line[:10_000], delimiter), [])]
            if cells and recognises(cells):
                headers.append(((len(_known(cells)) < 2, len(cells) < 2, number, -len(cells)), delimiter))
    if not headers:
        return None
    (_, _, number, _), delimiter = min(headers)
    return Header(number, delimiter, recognises)


def records_in(source: Source, header: Header, ledger: Ledger) -> Iterator[Record]:
    for number, title in enumerate(source.text.split("\n", header.line)[:-1], 1):
        if re.match(r"[^#]*[0-9]x[0-9]+_", title, re.IGNORECASE):
            ledger.record(Place(source.path, number), Fate.UNREADABLE, "a kernel stands above the header")
    headings: list[str] = []
    for place, cells in _rows(source, header):
        if not any(cells) or (headings and _COMMENT.match(cells[0])) or all(map(_RULE.fullmatch, cells)):
            continue
        # Files that were joined have a header each, and a header has no number.
        if not headings or (not any(map(str.isdecimal, cells)) and header.recognises(cells)):
            _refuse_twins(place, cells)
            headings = [cell and cell + " " * cells[:at].count(cell) for at, cell in enumerate(cells)]
            width = max(at for at, cell in enumerate(cells, 1) if cell)
        elif any(cells[width:]) or any(map(column_of, headings[len(cells) :])):
            hint = "; with decimal commas, quote the numbers or use semicolons" * (len(cells) > len(headings))
            message = f"the row has {len(cells)} cells, and the header {width}{hint}"
            ledger.record(place, Fate.UNREADABLE, message)
        else:
            named = {
                heading or f"column {at}": cell
                for at, (heading, cell) in enumerate(zip_longest(headings, cells, fillvalue=""), 1)
                if heading or cell
            }
            try:
                yield Record(place, _with_nested(named))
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


def _refuse_twins(place: Place, cells: list[str]) -> None:
    columns = list(map(column_of, cells))
    for at, column in enumerate(columns):
        if column in ("name", "m", "n", "k", *TIMES) and (first := columns.index(column)) < at:
            message = f"the columns {quoted(cells[first])} and {quoted(cells[at])} mean the same; remove one"
            raise BadSource(place, message)


def _with_nested(cells: dict[str, str]) -> dict[str, str]:
    """Tile Engine's sweep driver writes a Python dict into one cell."""
    for heading in [
        each for each in cells if plain(each) in ("problem", "perfresult") and cells[each][:1] == "{"
    ]:
        cells |= cells_of(next(json_text.documents(Source(heading, cells.pop(heading)))))
    return cells

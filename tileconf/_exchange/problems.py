"""Reads a CSV file of problems for `lookup`, as `import` reads its own."""

from collections.abc import Collection
from typing import NamedTuple

from tileconf._base.diagnostics import listing, quoted
from tileconf._base.importing.ledger import Ledger
from tileconf._base.importing.source import BadSource, Place
from tileconf._base.readers import Invalid
from tileconf._ck.hardware import GpuTarget
from tileconf._exchange import csv_records, numerals
from tileconf._exchange.columns import by_column, column_of, distinct_cells, plain
from tileconf._exchange.gpu_columns import GpuColumns
from tileconf._exchange.named_columns import element
from tileconf._exchange.sources import decoded, read_file

_OPERANDS = [f"{kind}_{operand}" for kind in ("dtype", "layout") for operand in "abc"]


class Problem(NamedTuple):
    place: Place
    texts: dict[str, str]  # by the name of the flag that the column stands for
    targets: tuple[GpuTarget, ...]


def read_problems(path: str, flags: Collection[str], sizes: Collection[str], ledger: Ledger) -> list[Problem]:
    """`sizes` are the flags that take one whole number. What cannot be read goes in the ledger."""
    by_heading = {plain(name): name for name in flags}

    def flag_of(heading: str) -> str | None:
        column = column_of(heading)
        return by_heading.get(plain(heading)) or (column if column in (*flags, *_OPERANDS) else None)

    def is_header(cells: list[str]) -> bool:
        """A title may hold one such word, such as `Mode`, but hardly a size's name."""
        named = list(filter(None, map(flag_of, cells)))
        return len(named) > 1 or (bool(named) and named[0] in sizes and all(map(str.isidentifier, cells)))

    source = decoded(*read_file(path))
    if not (header := csv_records.find_header(source, is_header)):
        message = "found no header; it names each column as lookup names its flags, such as M, N and K"
        raise BadSource(Place(source.path), message, "unknown-format")
    records = list(csv_records.records_in(source, header, ledger))
    values = distinct_cells(records)
    # Beside a kernel's name, the split is the tuner's choice and no part of the problem.
    is_tuned = any(column_of(heading) in ("name", "aiter_id") for heading in values)
    columns = {
        heading: name
        for heading in values
        if (name := flag_of(heading)) and not (is_tuned and name == "split_k")
    }
    others = {heading: cells for heading, cells in values.items() if heading not in columns}
    gpus = GpuColumns(others)
    if ignored := [heading for heading in others if heading not in gpus.headings]:
        message = f"ignored {listing(map(quoted, ignored), 'and')}"
        ledger.note(Place(source.path, header.line + 1), "ignored-columns", message)
    problems = []
    for place, cells in records:
        try:
            problems.append(Problem(place, _texts(by_column(cells, columns), sizes), gpus.gpu(cells)[0]))
        except Invalid as reason:
            ledger.refuse(place, reason)
    return problems


def _texts(cells: dict[str, str], sizes: Collection[str]) -> dict[str, str]:
    """As each would be typed after its flag."""
    for name, cell in cells.items():
        if name in sizes and not cell.isdecimal():
            cells[name] = str(numerals.whole_number(cell, name))
        elif "dtype" in name:
            cells[name] = element(cell)
    a, b, c, *layouts = (cells.pop(column, "") for column in _OPERANDS)
    if a or b or c:
        a = a or cells.get("dtype", "")
        if not a:
            raise Invalid("the row gives the type of B or C, and not that of A")
        cells["dtype"] = ",".join(filter(None, (a, b or a, c)))
    if any(layouts):
        cells["layout"] = "".join(cell[:1] for cell in layouts)
    return cells

"""Parses numbers as spreadsheets write them: with a decimal comma, grouped thousands or an exponent."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid
from tileconf._base.vocabulary import LARGEST_EXTENT

_OTHER = {".": ",", ",": "."}
_NUMERALS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}'\u2019\s][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        r"(?:[eE][-+]?[0-9]+)?"
    )
    for mark, other in _OTHER.items()
}


def number(text: str, mark: str) -> float | None:
    if not _NUMERALS[mark].fullmatch(text):
        return None
    return float(re.sub(rf"[{_OTHER[mark]}'\u2019\s]", "", text).replace(mark, "."))


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that more of the cells need. `1,234` reads either way, and decides only if no cell does."""
    lead, has_comma = 0, False
    for cell in cells:
        lead += bool(_NUMERALS["."].fullmatch(cell)) - bool(_NUMERALS[","].fullmatch(cell))
        has_comma |= "," in cell
    return "," if lead < 0 or (lead == 0 and has_comma) else "."


@lru_cache(maxsize=4096)  # Results repeat each size for every kernel.
def whole_number(text: str, what: str, mark: str = ".") -> int:
    """`1,024` can only be 1024, whichever the decimal mark is. `1,000` is 1000 where `mark` is the point."""
    readings = {value for each in _OTHER if (value := number(text, each)) is not None and value.is_integer()}
    if len(readings) > 1 and number(text, mark) != max(readings):
        raise Invalid(
            f"{what} {quoted(text)} may be {min(readings):g} or {max(readings):g}; write plain digits"
        )
    if not readings or not 1 <= max(readings) <= LARGEST_EXTENT:
        raise Invalid(f"{what} is {quoted(text)}; expected a whole number from 1 to {LARGEST_EXTENT}")
    return int(max(readings))

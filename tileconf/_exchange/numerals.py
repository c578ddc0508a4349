"""Parses numbers as spreadsheets write them: with a decimal comma, grouped thousands or an exponent."""

import re
from collections.abc import Collection
from functools import lru_cache

from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid
from tileconf._base.vocabulary import LARGEST_EXTENT

_OTHER = {".": ",", ",": "."}
_NUMERALS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}'\u2019\s][0-9]{{3}})+(?![eE]))(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        r"(?:[eE][-+]?[0-9]+)?"
    )
    for mark, other in _OTHER.items()
}


def number(text: str, mark: str) -> float | None:
    if not _NUMERALS[mark].fullmatch(text):
        return None
    return float(re.sub(rf"[{_OTHER[mark]}'\u2019\s]", "", text).replace(mark, "."))


def any_number(text: str) -> float | None:
    """Where only the rough size matters. The mark is the point, unless only a comma can be."""
    return value if (value := number(text, ".")) is not None else number(text, ",")


def decimal_mark(cells: Collection[str], delimiter: str) -> tuple[str, str]:
    """The mark that more of the cells need; and a cell such as `1,204`, if the others leave it in doubt."""
    fits = {mark: {cell for cell in cells if _NUMERALS[mark].fullmatch(cell)} for mark in _OTHER}
    points, commas = len(fits["."] - fits[","]), len(fits[","] - fits["."])
    marked = [cell for cell in cells if cell in fits["."] and cell in fits[","] and re.search("[.,]", cell)]
    if points or commas:
        return "," if commas > points else ".", marked[0] if marked and points and commas else ""
    written = {mark for mark in _OTHER for cell in marked if mark in cell}
    # Three decimals in every cell are a program's format. Among whole numbers, they may as well be thousands.
    has_whole = len(marked) < len(fits["."] - {"0", "-1"})
    if written == {","} and delimiter == ";" and not has_whole:
        return ",", ""
    return ".", "" if not written or (written == {"."} and (delimiter == "," or not has_whole)) else marked[0]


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

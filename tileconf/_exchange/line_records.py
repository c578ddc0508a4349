"""Reads plain text: kernel names, logs, Tile Engine's gemm_kernel_list.txt, and its best_kernels.txt."""

import re
from collections.abc import Iterator

from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place, Source
from tileconf._base.readers import can_read
from tileconf._exchange import numerals
from tileconf._exchange.columns import Record
from tileconf._exchange.names import names_in, read_name, text_around_names
from tileconf._exchange.outcomes import failure_word

_BEST = re.compile(
    r"m(?P<m>\d+)_n(?P<n>\d+)_k(?P<k>\d+)(?:_splitk(?P<split_k>\d+))?: +(?P<name>\S+)"
    r" +\((?P<tflops>\S+) TFLOPS *, *\S+ GB/s *, *(?P<ms>\S+?) ?ms\)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*\u2022]|\d+[.):])?\s+")
_WORD = re.compile(r"[^\s,;\"'`\u201c\u201d\u2018\u2019]+")
_TRAIT_LINE = re.compile(r"([^|\s]+) *\| *(\w+) *\| *(\w+)")
_NO_HEADER = "more than kernel names; results need a header with the columns kernel, M, N, K and tflops"


def records_in(source: Source, ledger: Ledger) -> Iterator[Record]:
    is_log = False
    other_lines: list[tuple[Place, str]] = []  # a list's mistakes, or a log's other messages
    for number, whole_line in enumerate(source.text.split("\n"), 1):
        line = re.split(r"#(?![0-9])|(?<!\S)//", whole_line, maxsplit=1)[0]
        bullet = _BULLET.match(line)
        words = list(_WORD.finditer(line, bullet.end() if bullet else 0))
        place = Place(source.path, number)
        if best := _BEST.fullmatch(line.strip()):
            yield Record(place, {column: text for column, text in best.groupdict().items() if text})
        elif re.search(r"\bm\d+_n\d+_k\d+\w*:", line, re.IGNORECASE):
            ledger.record(place, Fate.UNREADABLE, "not a line as Tile Engine writes them in best_kernels.txt")
        elif listed := _TRAIT_LINE.fullmatch(line.strip()):
            name, tile, traits = (part.lower() for part in listed.groups())
            if {*tile.split("_"), *traits.split("_")} <= {*name.split("_")} and tile in name:
                yield Record(place, {"name": name})
            else:
                ledger.record(place, Fate.CONFLICT, "the tile or traits after the name are not the name's")
        elif all(word[0].count("_") > 1 for word in words):
            for word in words:
                yield Record(place._replace(column=word.start() + 1), {"name": word[0]})
        elif not (names := list(names_in(line))):
            other_lines.append((place, line.strip()))
        elif 2 * sum(numerals.any_number(word[0]) is not None for word in words) > len(words):
            ledger.record(place, Fate.UNREADABLE, _NO_HEADER)
        else:
            is_log = True
            yield from _logged(place, line, names, ledger)
    for place, line in other_lines if not is_log else ():
        if len(line.split()) == 1 or "<" in line:  # Legacy CK names its kernels like templates.
            yield Record(place, {"name": next(iter(_WORD.findall(line)), line) if "<" not in line else line})
        else:
            ledger.record(place, Fate.UNREADABLE, _NO_HEADER)


def _logged(place: Place, line: str, names: list[tuple[int, str]], ledger: Ledger) -> Iterator[Record]:
    """Beside a kernel that can be imported, other names are passed over, as those of FMHA's companions."""
    ledger.note(place, "ignored-text", "only the kernels' names are read from such lines, and no timings")
    readable = [each for each in names if can_read(read_name, each[1])]
    failure = failure_word(text_around_names(line))
    for offset, name in readable or names:
        if readable and failure:
            ledger.record(place._replace(column=offset + 1), Fate.FAILED, f"the line says '{failure}'")
        else:
            yield Record(place._replace(column=offset + 1), {"name": name})

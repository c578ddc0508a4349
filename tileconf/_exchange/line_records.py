"""Reads plain text: kernel names, Tile Engine's gemm_kernel_list.txt, and its best_kernels.txt."""

import re
from collections.abc import Iterator

from tileconf._base.importing.ledger import Fate, Ledger
from tileconf._base.importing.source import Place, Source
from tileconf._exchange.records import Record

_BEST = re.compile(
    r"m(?P<m>\d+)_n(?P<n>\d+)_k(?P<k>\d+)(?:_splitk(?P<split_k>\d+))?: +(?P<name>\S+)"
    r" +\((?P<tflops>\S+) TFLOPS *, *\S+ GB/s *, *(?P<ms>\S+?) ?ms\)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*\u2022]|\d+[.):])?\s+")
_WORD = re.compile(r"[^\s,;\"'`\u201c\u201d\u2018\u2019]+")
_TRAIT_LINE = re.compile(r"([^|]+)\|([^|]+)\|([^|]+)")


def records_in(source: Source, ledger: Ledger) -> Iterator[Record]:
    for number, whole_line in enumerate(source.text.split("\n"), 1):
        line = re.split(r"#|(?<!\S)//", whole_line, maxsplit=1)[0]
        bullet = _BULLET.match(line)
        words = list(_WORD.finditer(line, bullet.end() if bullet else 0))
        place = Place(source.path, number)
        if best := _BEST.fullmatch(line.strip()):
            yield Record(place, {column: text for column, text in best.groupdict().items() if text})
        elif listed := _TRAIT_LINE.fullmatch(line):
            name, tile, traits = (part.strip().lower() for part in listed.groups())
            if {*tile.split("_"), *traits.split("_")} <= {*name.split("_")} and tile in name:
                yield Record(place, {"name": name})
            else:
                ledger.record(place, Fate.CONFLICT, "the tile or traits after the name are not the name's")
        elif len(words) == 1 or all(word[0].count("_") > 1 for word in words):
            for word in words:
                yield Record(place._replace(column=word.start() + 1), {"name": word[0]})
        elif "<" in line:  # Legacy CK names its kernels like templates.
            yield Record(place, {"name": line.strip()})
        else:
            message = (
                "more than kernel names; results need a header with the columns kernel, M, N, K and tflops"
            )
            ledger.record(place, Fate.UNREADABLE, message)

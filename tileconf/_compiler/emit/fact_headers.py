"""Writes the C++ headers that declare CK's revisions and facts, and that detect them in a CK tree."""

from collections.abc import Iterator

from tileconf._ck.markers import MARKERS, Behaviour, Name
from tileconf._ck.revisions import (
    DECLARED,
    DEFAULT_REVISIONS,
    FACTS_IN_CPP,
    NEWEST,
    CkFacts,
    fact_bits,
    facts,
    meaning,
)
from tileconf._compiler.emit.render import render
from tileconf._rules.cpp import wide_integer

_FIELDS = CkFacts._fields[:FACTS_IN_CPP]
# The part of CK Tile that a bridge includes beside the epilogues, and the folders whose every name comes in.
_PARTS = {
    "ck_tile/ops/gemm": ("ck_tile/ops/gemm/", "ck_tile/ops/epilogue/"),
    "ck_tile/ops/fmha": ("ck_tile/ops/fmha/", "ck_tile/ops/gemm/warp/"),
}


def fact_headers() -> Iterator[tuple[str, str]]:
    names = {fact: marker for fact, marker in MARKERS.items() if isinstance(marker, Name)}
    yield (
        "include/tileconf/revisions.hpp",
        render(
            "revisions.hpp",
            meanings={fact: meaning(fact) for fact in _FIELDS},
            records={revision: wide_integer(fact_bits(facts(revision))) for revision in DECLARED},
            behaviours=wide_integer(fact_bits(isinstance(MARKERS[fact], Behaviour) for fact in _FIELDS)),
            defaults=DEFAULT_REVISIONS,
            newest=NEWEST,
        ),
    )
    yield "include/tileconf/bridge/watch_names.hpp", render("watch_names.hpp", names=names.values())
    for path, folders in _PARTS.items():
        part = path.rpartition("/")[2]
        seen = {fact: name for fact, name in names.items() if name.header.startswith(folders)}
        text = render("seen_names.hpp", part=part, headers=["epilogue", part], names=seen, fields=_FIELDS)
        yield f"include/tileconf/bridge/ck_tile_{part}.hpp", text

"""Lists a CK revision's facts for `explain --ck`, each with where it was found."""

from collections.abc import Iterator, Mapping

from tileconf._base.diagnostics import counted
from tileconf._ck.revisions import (
    DECLARED,
    CkFacts,
    CkRevision,
    known_facts,
    meaning,
    nearest_declared,
    unknown_facts,
)

ANSWERS = {True: "yes", False: "no", None: "unknown"}


def fact_lines(ck: CkRevision, sources: Mapping[str, str]) -> Iterator[str]:
    known, width = known_facts(ck), max(map(len, CkFacts._fields)) + 2
    for fact in CkFacts._fields:
        source = f" ({sources[fact]})" if fact in sources else ""
        yield f"{fact:<{width}}{ANSWERS[known.get(fact)]:<9}{meaning(fact)}{source}"
    if ck in DECLARED:
        yield f"These are the facts of CK {ck}."
    else:
        yield f"The nearest declared revision is {nearest_declared(ck)}."
    if unknown := unknown_facts(ck):
        yield f"{counted(len(unknown), 'fact')} can only be told by a compile or a run: `tileconf calibrate`."

"""Turns `--ck` and `--ck-facts` into the revision to judge for. Reads and writes the facts file."""

from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from tileconf._base.diagnostics import Span, UsageError, nearest, quoted
from tileconf._base.files import read_bytes
from tileconf._base.limits import MAX_FILE_BYTES
from tileconf._ck.revisions import DECLARED, CkFacts, CkRevision, known_facts, revision_with
from tileconf._ck.tree import digest_of_tree, inspect_tree
from tileconf._compiler.load.document import DocumentError, decode, parse

_VALUES = {"true": True, "false": False, "unknown": None}


class ChosenCk(NamedTuple):
    revision: CkRevision
    sources: dict[str, str]  # where each fact was found, or why it is unknown


def choose_ck(ck: str | None, facts_file: str | None, *, flag: str = "--ck") -> ChosenCk:
    """At least one is given. A file's facts come before those of the headers."""
    if ck in DECLARED:
        if facts_file is not None:
            raise UsageError(f"{flag}-facts goes alone or beside {flag} DIR, and {flag} {ck} is a revision")
        return ChosenCk(CkRevision(ck), {})
    tree = None if ck is None else inspect_tree(ck, flag)
    known, sources = (known_facts(tree.revision), tree.sources) if tree else ({}, {})
    if facts_file is not None:
        digest, calibrated = _read(facts_file)
        if tree and digest != digest_of_tree(tree.include):
            raise UsageError(
                f"{facts_file} was made for another CK tree than {ck}, whose headers differ; "
                f"run `tileconf calibrate --ck {ck} -o {facts_file}` again"
            )
        known, sources = known | calibrated, sources | dict.fromkeys(calibrated, facts_file)
    label = f"at {ck}" if tree else f"of {facts_file}"
    return ChosenCk(revision_with(known, label), sources)


def facts_file_lines(ck: CkRevision, digest: str) -> Iterator[str]:
    yield "# The facts of one Composable Kernel tree, for `--ck-facts`; `explain --ck-facts` explains them."
    yield "# Written by `tileconf calibrate`. Run it again when the pin moves."
    yield "ck_facts: 1"
    yield f'headers: "{digest}"'
    yield "facts:"
    known, spelt = known_facts(ck), {value: text for text, value in _VALUES.items()}
    yield from (f"  {fact}: {spelt[known.get(fact)]}" for fact in CkFacts._fields)


def _read(path: str) -> tuple[str, dict[str, bool]]:
    """The digest of the tree's headers, and the facts that are known. One that is left out is unknown."""

    def refuse(span: Span, message: str) -> NoReturn:
        raise UsageError(f"{path}:{span.line}:{span.column}: {message}")

    try:
        top, faults = parse(decode(read_bytes(path, MAX_FILE_BYTES)))
    except DocumentError as error:
        faults = [error]
    if faults:
        refuse(faults[0].span, str(faults[0]))
    if top.keys is None or top.keys.keys() != {"ck_facts", "headers", "facts"}:
        refuse(
            top.span, "a facts file has the keys ck_facts, headers and facts; `tileconf calibrate` writes one"
        )
    version, digest, listed = (top.value[key] for key in ("ck_facts", "headers", "facts"))
    if version.plain != "1":
        refuse(version.span, "this tileconf reads only `ck_facts: 1`")
    if listed.keys is None:
        refuse(listed.span, "`facts` takes one `name: true`, `false` or `unknown` for each fact")
    known = {}
    for fact, node in listed.value.items():
        if fact not in CkFacts._fields:
            guess = nearest(fact, CkFacts._fields, cutoff=0.85)
            hint = f"did you mean '{guess}'?" if guess else "run `tileconf calibrate` again"
            refuse(listed.keys[fact].span, f"this tileconf has no fact {quoted(fact)}; {hint}")
        if (value := str(node.plain).lower()) not in _VALUES:
            refuse(node.span, f"{fact} must be true, false or unknown")
        if (holds := _VALUES[value]) is not None:
            known[fact] = holds
    return str(digest.plain), known

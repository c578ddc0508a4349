"""Chooses the kernels to compile, and says why the others are skipped."""

from collections.abc import Iterable
from copy import copy

from tileconf._base.diagnostics import Kind
from tileconf._ck.revisions import CkRevision, knows_target, nearest_declared
from tileconf._compiler.check.judge import findings, is_legal, revisions_of
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.proof import StandIn
from tileconf._verify.comparison import kinds_of_refusal
from tileconf._verify.digest import digest_of_texts

_REFUSED = "refused by `check`; --refused compiles it"


def reason_to_skip(
    kernel: Kernel, revision: CkRevision, *, refused_too: bool, running: bool = False
) -> str | None:
    """The kernel has been judged for `revision`."""
    if stand_in_for(kernel):
        return None if refused_too or as_if_ck_had_it(kernel).legal else _REFUSED
    # A revision may also lack a kernel in that it builds a wrong one, which a run can show.
    is_shown_wrong = running and refused_too and kinds_of_refusal(kernel) == {Kind.WRONG_RESULT}
    if not kernel._op.revision_has(kernel._revisions[0]) and not is_shown_wrong:
        return what_ck_lacks(kernel)
    written_for = kernel._row.file.header.ck
    if written_for not in (None, nearest_declared(revision)):
        return f"the table is for CK {written_for}, not {revision}"
    if not kernel.legal and not refused_too:
        return _REFUSED
    return None


def what_ck_lacks(kernel: Kernel) -> str:
    revision = kernel._revisions[0].ck
    if not knows_target(revision, kernel._config.target):
        return f"CK {revision} does not know {kernel.target}"
    lacks = (each.fault.message for each in kernel._findings if _is_about_revision(each.rule.code))
    return next(lacks, f"CK {revision} has no such kernel")


def stand_in_for(kernel: Kernel) -> StandIn | None:
    """What can be compiled in the place of a kernel that this CK lacks."""
    config = kernel._revisions[0]
    if kernel._op.revision_has(config) or not knows_target(config.ck, config.target):
        return None
    return kernel._op.proof.stand_in(config)


def as_its_table_judges(kernel: Kernel) -> Kernel:
    """A kernel that the CK at hand lacks is refused for that alone, which says nothing of the row."""
    if kernel.legal:
        return kernel
    return _judged(kernel, kernel._row.file.header.ck, frozenset())


def as_if_ck_had_it(kernel: Kernel) -> Kernel:
    """A stand-in is made of the layers of the CK at hand, so that revision's other rules apply."""
    return _judged(kernel, kernel._ck, frozenset(filter(_is_about_revision, kernel._op.rules.rules)))


def _is_about_revision(code: str) -> bool:
    return code.endswith("-revision")


def _judged(kernel: Kernel, ck: CkRevision | None, ignored: frozenset[str]) -> Kernel:
    judged = copy(kernel)
    judged._ck = ck
    judged._revisions = revisions_of(kernel._op, kernel._config, ck)
    found = findings(kernel._op, judged._revisions, kernel._waived | ignored)
    judged._findings = [each for each in found if each.rule.code not in ignored]
    judged.legal = is_legal(judged._findings, kernel._waived)
    return judged


def sample(kernels: Iterable[Kernel], count: int, seed: int) -> list[Kernel]:
    """Distinct kernels, in their own order.

    Ranking by hash makes the draw the same on every machine, and part of any larger one with that seed.
    """
    by_id: dict[str, Kernel] = {}
    for kernel in kernels:
        by_id.setdefault(kernel.id, kernel)
    drawn = set(sorted(by_id, key=lambda id_: digest_of_texts([str(seed), id_]))[:count])
    return [kernel for id_, kernel in by_id.items() if id_ in drawn]

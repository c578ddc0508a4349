"""Which kernels to compile."""

from collections.abc import Iterable

from tileconf._check.kernel import Kernel
from tileconf._hardware import HARDWARE
from tileconf._verify.digest import digest_of_texts
from tileconf._vocabulary import CkRevision


def reason_to_skip(kernel: Kernel, revision: CkRevision, *, refused_too: bool) -> str | None:
    """The kernel has been judged for `revision`."""
    if not kernel._op.revision_has(kernel._revisions[0]):
        if not HARDWARE[kernel._config.target].in_ck_2025_11:
            return f"CK {revision} does not know {kernel.target}"
        lacks = (each.fault.message for each in kernel._findings if each.rule.code.endswith("-revision"))
        return next(lacks, f"CK {revision} has no such kernel")
    written_for = kernel._row.file.header.ck
    if written_for not in (None, revision):
        return f"the table is for CK {written_for}, not {revision}"
    if not kernel.legal and not refused_too:
        return "refused by `check`; --refused compiles it"
    return None


def sample(kernels: Iterable[Kernel], count: int, seed: int) -> list[Kernel]:
    """Distinct kernels, in their own order.

    Ranking by hash makes the draw the same on every machine, and part of any larger one with that seed.
    """
    by_id: dict[str, Kernel] = {}
    for kernel in kernels:
        by_id.setdefault(kernel.id, kernel)
    drawn = set(sorted(by_id, key=lambda id_: digest_of_texts([str(seed), id_]))[:count])
    return [kernel for id_, kernel in by_id.items() if id_ in drawn]

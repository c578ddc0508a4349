"""Reports a file that stands for too many kernels, and a table with too many rows to find fixes for."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any

from tileconf._base.diagnostics import Diagnostic, Kind, counted
from tileconf._base.limits import FREE_KERNELS, KERNELS_PER_ROW, MAX_FIX_SEARCHES, MAX_KERNELS
from tileconf._compiler.check.fallbacks import Fallbacks
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.rows import RowJudge
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.op import Op


def too_many_kernels(
    op: Op[Any], file: TableFile, judge: RowJudge, fallbacks: Fallbacks
) -> Diagnostic | None:
    """All the fallbacks that a kernel is tried with count once. In later rows, only those that can win do."""
    limit = min(FREE_KERNELS + KERNELS_PER_ROW * len(file.rows), MAX_KERNELS)
    sizes = [len(row.values["targets"]) * op.most_configs(row.values) for row in file.rows]
    if sum(sizes) <= limit:
        return None
    total = 0
    seen: set[Hashable] = set()
    size_of_repeat: dict[Hashable, int] = {}
    for row, size in zip(file.rows, sizes, strict=True):
        tuning = row.tuning
        if tuning in seen and tuning not in size_of_repeat:
            size_of_repeat[tuning] = sum(1 + fallbacks.most(kernel) for kernel in judge.kernels(op, row))
        seen.add(tuning)
        total += size_of_repeat.get(tuning, size)
        if total > limit:
            message = f"the file stands for more than the limit of {limit} kernels; split it"
            return row.diagnostic("limit", Kind.INPUT, message)
    return None


def fixes_cut_short(kernels: list[Kernel]) -> Iterator[Diagnostic]:
    rows = {id(kernel._row): kernel._row for kernel in kernels if not kernel.legal}.values()
    searched = set(islice(dict.fromkeys(row.tuning for row in rows), MAX_FIX_SEARCHES))
    if left := [row for row in rows if row.tuning not in searched]:
        message = (
            f"the search for fixes stops here, after {MAX_FIX_SEARCHES} different refused rows, and leaves "
            f"{counted(len(left), 'row')} without one; apply the fixes so far, and check again"
        )
        yield left[0].diagnostic("fix-limit", Kind.TABLE, message, warning=True)

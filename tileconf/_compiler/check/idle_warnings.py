"""Drops a warning about some problem sizes, such as a huge K, from rows never chosen for them."""

from typing import Any

from tileconf._base.boxes import intersection
from tileconf._base.first_match import BoxList, winning_point
from tileconf._compiler.check.dispatch import entries_by_key, reach
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.op import Op


def drop_idle_warnings(op: Op[Any], kernels: list[Kernel], *, is_pool: bool) -> None:
    """A refused row takes no problem from another, and is itself held only against its own bounds."""
    if not any(kernel._findings and kernel._codes & op.warned_problems.keys() for kernel in kernels):
        return
    for entries in entries_by_key(kernels).values():
        rivals = [] if is_pool else [entry for entry in entries if entry.legal]
        boxes, places = BoxList(list(map(reach, rivals))), {entry: at for at, entry in enumerate(rivals)}
        for entry in entries:
            for code in entry._codes & op.warned_problems.keys():
                warned = intersection(reach(entry), op.warned_problems[code])
                if winning_point(warned, boxes.before(places.get(entry, 0))) is None:
                    entry._findings = [finding for finding in entry._findings if finding.rule.code != code]

"""`Op.importer` for the GEMM ops, whose timings can be ranked by shape."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from tileconf._base.spelling import Spelled
from tileconf._ops.importer import Importer


class GemmImporter(Importer):
    ranks_timings = True
    # Changes that let a kernel run more shapes, the least first.
    widenings: ClassVar[Sequence[Spelled]] = ({"pad": True},)

    def general_rows(self, best_first: Sequence[Spelled], best: Any) -> Iterator[Spelled]:
        """The timed kernels, widened; then the plain ones that a fix would try."""
        for change in self.widenings:
            yield from ({**fields, **change} for fields in best_first)
        tuner = self.op.tuner
        for tuning in tuner.plain_tunings(self.read(best_first[0]), best):
            plain = {name: tuner.spelling(name, value) for name, value in tuning.items()}
            yield from ({**best_first[0], **change, **plain} for change in reversed(self.widenings))

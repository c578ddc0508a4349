"""Imports GEMM kernels: their names, Tile Engine's JSON sweeps, and benchmark results."""

from collections.abc import Iterator, Sequence

from tileconf._base.spelling import Spelled
from tileconf._ops.gemm import sweep_files
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.op import OP
from tileconf._ops.importer import Importer
from tileconf._ops.tile_engine_names import UNWRITTEN

_PADDED = {"pad": True, "stream_k": "none", "vector": "native"}


class GemmImporter(Importer):
    unwritten = UNWRITTEN
    ranks_timings = True
    read_sweep = sweep_files.read_sweep

    def general_rows(self, best_first: Sequence[Spelled], best: GemmConfig) -> Iterator[Spelled]:
        """The timed kernels, padded; then ever plainer ones."""
        for change in (_PADDED, {**UNWRITTEN, **_PADDED}):
            yield from ({**fields, **change} for fields in best_first)
        for tuning in OP.tuner.plain_tunings({"layout": (best.layout,)}, best):
            plain = {name: str(value[0] if name == "pipeline" else value) for name, value in tuning.items()}
            yield {**best_first[0], **UNWRITTEN, **plain, **_PADDED}


IMPORTER = GemmImporter(OP)

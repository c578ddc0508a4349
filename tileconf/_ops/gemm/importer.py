"""Imports GEMM kernels: their names, Tile Engine's JSON sweeps, and benchmark results."""

from tileconf._ops.gemm.op import OP
from tileconf._ops.gemm_importer import GemmImporter
from tileconf._ops.tile_engine_names import UNWRITTEN
from tileconf._ops.tile_engine_sweeps import read_sweep

_PADDED = {"pad": True, "stream_k": "none", "vector": "native"}


class UniversalGemmImporter(GemmImporter):
    unwritten = {**UNWRITTEN, "split_k": 1}  # noqa: RUF012
    widenings = (_PADDED, {**UNWRITTEN, **_PADDED})
    read_sweep = read_sweep


IMPORTER = UniversalGemmImporter(OP)

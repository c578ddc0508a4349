"""Imports block-scaled GEMM kernels: their names, Tile Engine's JSON sweeps, and benchmark results."""

from tileconf._ops.gemm_importer import GemmImporter
from tileconf._ops.mx_gemm.op import OP
from tileconf._ops.tile_engine_sweeps import read_sweep


class MxGemmImporter(GemmImporter):
    unwritten = {"blocks_per_cu": 1}  # noqa: RUF012
    widenings = ({}, {"pad": (False, True, False)}, {"pad": (True, True, False)})  # K is never padded
    read_sweep = read_sweep


IMPORTER = MxGemmImporter(OP)

"""The config of a GEMM kernel. Its C++ twin is in gemm_common/types.hpp."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Mnk, Word
from tileconf._ck.gemm_types import NATIVE, GemmTypes, GemmVectors, Pad
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ck.revisions import NEWEST, CkRevision


class GemmStreamK(Word):
    """How the workgroups that share a tile of C add up their parts."""

    none = "none"
    atomic = "atomic"
    linear = "linear"
    tree = "tree"


class Ring(NamedTuple):
    """comp_tdm_pc's LDS ring, written `comp_tdm_pc_s{slots}l{lag}`."""

    slots: int = 4
    lag: int = 0


class GemmConfig(NamedTuple):
    target: GpuTarget
    dtype: GemmTypes
    layout: Layout
    tile: Mnk
    warps: Mnk
    warp_tile: Mnk
    pipeline: Pipeline = Pipeline.compv3
    scheduler: Scheduler = Scheduler.intrawave
    epilogue: Epilogue = Epilogue.cshuffle
    pad: Pad = Pad(False, False, False)
    persistent: bool = False
    blocks_per_cu: int = 1
    ring: Ring = Ring()
    ck: CkRevision = NEWEST
    stream_k: GemmStreamK = GemmStreamK.none
    vector: GemmVectors = NATIVE
    split_k: int = 1


# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx942",
    "dtype": "fp16",
    "layout": "rcr",
    "tile": "128x128x64",
    "warps": "2x2x1",
    "warp_tile": "32x32x16",
}


_NO_STREAM_K = GemmStreamK.none  # Looking a member up on its enum is slow before Python 3.12.


def is_stream_k(c: GemmConfig) -> bool:
    return c.stream_k != _NO_STREAM_K


def multiplied_b(c: GemmConfig) -> DataType:
    """The type in which B reaches the matrix instruction."""
    return c.dtype.a if c.dtype.b == DataType.I4 else c.dtype.b

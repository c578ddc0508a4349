"""The config of a block-scaled GEMM kernel, its default pipeline, and the CK revisions that support it."""

from typing import NamedTuple

from tileconf._base.vocabulary import GemmMxScale, Mnk
from tileconf._ck.gemm_types import NATIVE, GemmTypes, GemmVectors, Pad
from tileconf._ck.hardware import GpuTarget, Isa, isa
from tileconf._ck.instructions import FLOAT6_TYPES, FLOAT8_TYPES
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler, needs_tdm
from tileconf._ck.revisions import NEWEST, CkRevision, facts, knows_target


class GemmMxScales(NamedTuple):
    """Each `block` elements along K, of a row of A or a column of B, share one scale."""

    block: int = 32
    a: GemmMxScale = GemmMxScale.e8m0
    b: GemmMxScale = GemmMxScale.e8m0

    def __str__(self) -> str:
        return f"scale{self.block}_{self.a}" + (f"_{self.b}" if self.b != self.a else "")


class GemmMxConfig(NamedTuple):
    target: GpuTarget
    dtype: GemmTypes
    layout: Layout
    scales: GemmMxScales
    tile: Mnk
    warps: Mnk
    warp_tile: Mnk
    pipeline: Pipeline
    epilogue: Epilogue
    scheduler: Scheduler = Scheduler.intrawave
    pad: Pad = Pad(False, False, False)
    blocks_per_cu: int = 1
    ck: CkRevision = NEWEST

    @property
    def vector(self) -> GemmVectors:
        """No scaled kernel takes fixed widths."""
        return NATIVE


# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx950",
    "dtype": "fp4",
    "layout": "rcr",
    "tile": "64x64x256",
    "warps": "2x2x1",
    "warp_tile": "16x16x128",
}
GFX1250_ROW = {"targets": "gfx1250", "warp_tile": "32x32x128"}


def is_classic(c: GemmMxConfig) -> bool:
    """compv3 is classic CK's DeviceGemmMX_Xdl_CShuffleV3. The other pipelines are CK Tile's MxGemmKernel."""
    return c.pipeline == Pipeline.compv3


def is_classic_pair(dtype: GemmTypes) -> bool:
    return dtype.a == dtype.b or (dtype.a in FLOAT8_TYPES and dtype.b in FLOAT8_TYPES)


def has_six_bit_operand(c: GemmMxConfig) -> bool:
    return c.dtype.a in FLOAT6_TYPES or c.dtype.b in FLOAT6_TYPES


def usual_pipeline(target: GpuTarget, dtype: GemmTypes) -> Pipeline:
    if isa(target) == Isa.gfx1250:
        return Pipeline.comp_tdm
    return Pipeline.compv3 if is_classic_pair(dtype) else Pipeline.comp_async


def usual_epilogue(pipeline: Pipeline) -> Epilogue:
    return Epilogue.tdm if needs_tdm(pipeline) else Epilogue.cshuffle


def revision_has(c: GemmMxConfig) -> bool:
    """Whether revision `c.ck` has this config's target and pipeline at all."""
    if c.pipeline == Pipeline.comp_tdm_v3 and not facts(c.ck).has_scaled_tdm_v3:
        return False
    is_tile_pipeline = c.pipeline == Pipeline.comp_async or needs_tdm(c.pipeline)
    return knows_target(c.ck, c.target) and (facts(c.ck).has_mx_gemm_kernel or not is_tile_pipeline)

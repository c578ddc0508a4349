"""The config of a quantised GEMM kernel, and which of CK's four device ops it means."""

from typing import NamedTuple

from tileconf._base.vocabulary import Mnk, Word, volume
from tileconf._ck.classic import (
    DERIVED_CLUSTER,
    DERIVED_MN,
    GemmGroupedCluster,
    GemmGroupedK1,
    GemmGroupedLdsPad,
    GemmGroupedMn,
)
from tileconf._ck.gemm_types import NATIVE, GemmTypes, GemmVectors, Pad
from tileconf._ck.hardware import GpuTarget
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Scheduler
from tileconf._ck.revisions import NEWEST, CkRevision, knows_target

SCALE_BLOCK = 128  # along N and K
WAVE_SIZE = 64


class GemmQuantScale(Word):
    """One scale for each row of A and column of B, or one for each 1x128 of A and 128x128 of B."""

    rowwise = "rowwise"
    block = "1x128x128"


class GemmQuantPipeline(Word):
    v1 = "v1"
    v2 = "v2"
    v3 = "v3"
    v4 = "v4"
    v5 = "v5"


class GemmQuantKind(NamedTuple):
    """How the scales and B lie in memory. A preshuffled B is in strips as wide as a warp tile."""

    scale: GemmQuantScale = GemmQuantScale.rowwise
    preshuffle: bool = False
    preshuffle_n: int = 16

    def __str__(self) -> str:
        strips = f" by {self.preshuffle_n}" if self.preshuffle_n != AITER_STRIP else ""
        return f"{self.scale} preshuffled{strips}" if self.preshuffle else f"{self.scale}"


AITER_STRIP = GemmQuantKind().preshuffle_n


class GemmQuantConfig(NamedTuple):
    target: GpuTarget
    dtype: GemmTypes
    layout: Layout
    scale: GemmQuantScale
    tile: Mnk
    warps: Mnk
    warp_tile: Mnk
    preshuffle: bool = False
    pipeline: GemmQuantPipeline = GemmQuantPipeline.v1
    scheduler: Scheduler = Scheduler.intrawave
    pad: Pad = Pad(False, False, False)
    vector: GemmVectors = NATIVE
    k1: GemmGroupedK1 = GemmGroupedK1()
    lds_pad: GemmGroupedLdsPad = GemmGroupedLdsPad(False, False)
    cluster_a: GemmGroupedCluster = DERIVED_CLUSTER
    cluster_b: GemmGroupedCluster = DERIVED_CLUSTER
    cluster_c: GemmGroupedMn = DERIVED_MN
    shuffle: GemmGroupedMn = DERIVED_MN
    ck: CkRevision = NEWEST
    split_k: int = 1


# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx942",
    "dtype": "fp8",
    "scale": "rowwise",
    "tile": "64x64x128",
    "warps": "1x4x1",
    "warp_tile": "16x16x32",
    "pad": True,
}
BLOCK_SCALED: dict[str, object] = {"scale": "1x128x128"}


def has_block_scales(c: GemmQuantConfig) -> bool:
    return c.scale == GemmQuantScale.block


def is_multi_d(c: GemmQuantConfig) -> bool:
    """DeviceGemmMultiD_Xdl_CShuffle_V3 itself: row-wise scales and a plain B."""
    return not has_block_scales(c) and not c.preshuffle


def kind_of(c: GemmQuantConfig) -> GemmQuantKind:
    return GemmQuantKind(c.scale, c.preshuffle, c.warp_tile.n if c.preshuffle else AITER_STRIP)


def family(c: GemmQuantConfig) -> str:
    """For messages."""
    return f"{'preshuffled ' * c.preshuffle}{'block-scale' if has_block_scales(c) else 'row-wise'} op"


def block_size(c: GemmQuantConfig) -> int:
    return volume(c.warps) * WAVE_SIZE


def revision_has(c: GemmQuantConfig) -> bool:
    """Every supported CK has all four ops."""
    return knows_target(c.ck, c.target)

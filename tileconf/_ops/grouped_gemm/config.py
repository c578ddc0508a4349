"""The config of a grouped GEMM kernel, and the CK revisions that support it."""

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
from tileconf._ck.hardware import GpuTarget, has_mfma, wave_size
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Scheduler
from tileconf._ck.revisions import NEWEST, CkRevision, facts, knows_target


class GemmGroupedOp(Word):
    """Classic CK's DeviceGroupedGemm_Wmma_Fixed_Nk and _Xdl_Fixed_NK. auto is XDL on CDNA, else WMMA."""

    auto_ = "auto"
    wmma = "wmma"
    xdl = "xdl"


class GemmGroupedPipeline(Word):
    v1 = "v1"
    v2 = "v2"
    v3 = "v3"


class GemmGroupedConfig(NamedTuple):
    target: GpuTarget
    dtype: GemmTypes
    layout: Layout
    tile: Mnk
    warps: Mnk
    warp_tile: Mnk
    device_op: GemmGroupedOp = GemmGroupedOp.auto_
    pipeline: GemmGroupedPipeline = GemmGroupedPipeline.v1
    scheduler: Scheduler = Scheduler.intrawave
    pad: Pad = Pad(False, False, False)
    vector: GemmVectors = NATIVE
    k1: GemmGroupedK1 = GemmGroupedK1()
    lds_pad: GemmGroupedLdsPad = GemmGroupedLdsPad()
    cluster_a: GemmGroupedCluster = DERIVED_CLUSTER
    cluster_b: GemmGroupedCluster = DERIVED_CLUSTER
    cluster_c: GemmGroupedMn = DERIVED_MN
    shuffle: GemmGroupedMn = GemmGroupedMn(1, 1)
    prefetch: int = 0  # 0 is not given
    ck: CkRevision = NEWEST
    split_k: int = 1


# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx942",
    "dtype": "fp16",
    "layout": "rcr",
    "tile": "128x128x64",
    "warps": "2x2x1",
    "warp_tile": "32x32x16",
    "pad": True,
}
ON_RDNA4: dict[str, object] = {"targets": "gfx1201", "warp_tile": "16x16x16"}

_AUTO, _WMMA = GemmGroupedOp.auto_, GemmGroupedOp.wmma


def is_wmma(c: GemmGroupedConfig) -> bool:
    return not has_mfma(c.target) if c.device_op == _AUTO else c.device_op == _WMMA


def is_padded(c: GemmGroupedConfig) -> bool:
    """Whether CK's GemmSpec is anything but Default."""
    return c.pad.m or c.pad.n or c.pad.k


def block_size(c: GemmGroupedConfig) -> int:
    return volume(c.warps) * wave_size(c.target)


def revision_has(c: GemmGroupedConfig) -> bool:
    if is_wmma(c):
        return knows_target(c.ck, c.target) and facts(c.ck).has_wmma_grouped_gemm
    return knows_target(c.ck, c.target) and (has_mfma(c.target) or facts(c.ck).has_xdl_on_rdna)

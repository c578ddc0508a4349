"""The config of a forward attention kernel, and which CK has it. Its C++ twin is in fmha_fwd/config.hpp."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Mnk, Word
from tileconf._ck.fmha_types import FmhaBiasType, FmhaMaskKind, FmhaMode
from tileconf._ck.hardware import GpuTarget, Isa, has_mfma, isa, wave_size
from tileconf._ck.revisions import NEWEST, CkRevision, facts, knows_target, unknown_target_text
from tileconf._rules.rule import Fault


class FmhaFwdPipeline(Word):
    """How K and V reach LDS: through registers, K directly, or both directly and V read transposed."""

    qr = "qr"
    qr_async = "qr_async"
    qr_async_trload = "qr_async_trload"


class FmhaFwdFeatures(NamedTuple):
    """The pads are on by default, as only that is legal in every pipeline and mode."""

    mode: FmhaMode = FmhaMode.BATCH
    mask: FmhaMaskKind = FmhaMaskKind.NONE
    bias: FmhaBiasType = FmhaBiasType.NONE
    logits: bool = False  # the soft cap
    lse: bool = False
    dropout: bool = False
    pad_seqlen_q: bool = True
    pad_seqlen_k: bool = True
    pad_hdim_q: bool = True
    pad_hdim_v: bool = True


class FmhaFwdTileConfig(NamedTuple):
    """r*0 and w*0 are the warp grid and warp tile of S = QK^T, and r*1 and w*1 those of O = PV.

    hdim_q and hdim_v are the largest head dimensions that it runs. bk0max and bn1 size the tiles.
    """

    hdim_q: int
    hdim_v: int
    bm0: int
    bn0: int
    bk0: int
    bn1: int
    bk1: int
    bk0max: int
    rm0: int
    rn0: int
    rk0: int
    rm1: int
    rn1: int
    rk1: int
    wm0: int
    wn0: int
    wk0: int
    wm1: int
    wn1: int
    wk1: int
    occupancy: int
    pipeline: FmhaFwdPipeline
    dtype: DataType
    target: GpuTarget
    features: FmhaFwdFeatures = FmhaFwdFeatures()
    ck: CkRevision = NEWEST


FwdConfig = FmhaFwdTileConfig

# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {"targets": "gfx942", "dtype": "fp16", "hdim": 64, "bm0": 128, "bn0": 64}


def warps0(c: FwdConfig) -> Mnk:
    return Mnk(c.rm0, c.rn0, c.rk0)


def warps1(c: FwdConfig) -> Mnk:
    return Mnk(c.rm1, c.rn1, c.rk1)


def warp_tile0(c: FwdConfig) -> Mnk:
    return Mnk(c.wm0, c.wn0, c.wk0)


def warp_tile1(c: FwdConfig) -> Mnk:
    return Mnk(c.wm1, c.wn1, c.wk1)


def num_warps(c: FwdConfig) -> int:
    return max(c.rm0 * c.rn0 * c.rk0, c.rm1 * c.rn1 * c.rk1)


def block_size(c: FwdConfig) -> int:
    return num_warps(c) * wave_size(c.target)


def is_async(c: FwdConfig) -> bool:
    return c.pipeline == FmhaFwdPipeline.qr_async


def is_trload(c: FwdConfig) -> bool:
    return c.pipeline == FmhaFwdPipeline.qr_async_trload


def q_columns(bk0max: int) -> int:
    """The width of Q's tile, which CK rounds up."""
    return 96 if bk0max == 80 else 128 if bk0max == 96 else 256 if bk0max == 160 else bk0max


def lacks_gfx11(c: FwdConfig) -> bool:
    return isa(c.target) == Isa.gfx11 and not facts(c.ck).has_fmha_gfx11


def missing_from_ck(c: FwdConfig) -> Fault | None:
    ck = facts(c.ck)
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", unknown_target_text(c.ck, c.target))
    if not ck.has_tile_wmma and not has_mfma(c.target):
        return Fault("targets ck", f"CK {c.ck} has no warp tile for {c.target}; CK 2025.11 has")
    if lacks_gfx11(c):
        return Fault("targets ck", f"CK {c.ck} has no FMHA forward for gfx11; CK 2026.11 has")
    if is_trload(c) and not ck.has_fmha_fwd_trload:
        return Fault("pipeline ck", f"CK {c.ck} has no qr_async_trload; CK 2025.11 has")
    return None


def revision_has(c: FwdConfig) -> bool:
    """Whether revision `c.ck` has this config's target and pipeline at all."""
    return missing_from_ck(c) is None

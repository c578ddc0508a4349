"""The config of a dQ/dK/dV kernel, and which CK has it. Its C++ twin is in fmha_bwd/config.hpp."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Mnk
from tileconf._ck.fmha_types import FmhaBiasType, FmhaDropout, FmhaMaskKind, FmhaMode
from tileconf._ck.hardware import GpuTarget, Isa, has_mfma, isa, wave_size
from tileconf._ck.revisions import NEWEST, CkRevision, facts, knows_target, unknown_target_text
from tileconf._rules.rule import Fault


class FmhaBwdFeatures(NamedTuple):
    mode: FmhaMode = FmhaMode.BATCH
    mask: FmhaMaskKind = FmhaMaskKind.NONE
    bias: FmhaBiasType = FmhaBiasType.NONE
    dbias: bool = False
    dropout: FmhaDropout = FmhaDropout.NONE
    deterministic: bool = False
    pad_hdim_q: int = 0  # 0: exact, 8: any multiple of 8, 1: any size
    pad_hdim_v: int = 0


class FmhaBwdDQDKDVTileConfig(NamedTuple):
    """r*0 and w*0 are the warp grid and warp tile of GEMM0 and 2, *1 of GEMM1 and 3, r*2 of GEMM4.

    hdim_q and hdim_v size the tiles. bk0 and bk2 are the largest head dimensions that they sum over.
    """

    hdim_q: int
    hdim_v: int
    bm0: int
    bn0: int
    bk0: int
    bk1: int
    bk2: int
    bk3: int
    bk4: int
    rm0: int
    rn0: int
    rk0: int
    wm0: int
    wn0: int
    wk0: int
    rm1: int
    rn1: int
    rk1: int
    wm1: int
    wn1: int
    wk1: int
    rm2: int
    rn2: int
    rk2: int
    occupancy: int
    max_seq_q: int
    trload: bool
    tdm_kr_ktr: bool
    tdm_decode: bool
    qdo_slots: int
    dtype: DataType
    target: GpuTarget
    features: FmhaBwdFeatures = FmhaBwdFeatures()
    ck: CkRevision = NEWEST


FmhaConfig = FmhaBwdDQDKDVTileConfig

# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx942",
    "dtype": "fp16",
    "hdim": 64,
    "bm0": 32,
    "bn0": 128,
    "bk4": 32,
}


def warps0(c: FmhaConfig) -> Mnk:
    return Mnk(c.rm0, c.rn0, c.rk0)


def warps1(c: FmhaConfig) -> Mnk:
    return Mnk(c.rm1, c.rn1, c.rk1)


def warps2(c: FmhaConfig) -> Mnk:
    return Mnk(c.rm2, c.rn2, c.rk2)


def warp_tile0(c: FmhaConfig) -> Mnk:
    return Mnk(c.wm0, c.wn0, c.wk0)


def warp_tile1(c: FmhaConfig) -> Mnk:
    return Mnk(c.wm1, c.wn1, c.wk1)


def num_warps(c: FmhaConfig) -> int:
    return c.rm0 * c.rn0 * c.rk0


def block_size(c: FmhaConfig) -> int:
    return num_warps(c) * wave_size(c.target)


def uses_tdm(c: FmhaConfig) -> bool:
    return c.tdm_kr_ktr or c.tdm_decode


def lacks_gfx11(c: FmhaConfig) -> bool:
    """Such a CK builds for gfx11, but hands P to the next GEMM in a layout that gfx11's WMMA does not use."""
    return isa(c.target) == Isa.gfx11 and not facts(c.ck).has_fmha_gfx11


def missing_from_ck(c: FmhaConfig) -> Fault | None:
    ck = facts(c.ck)
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", unknown_target_text(c.ck, c.target))
    if ck.fmha_has_workspace and not ck.fmha_prepares_on_device:
        return Fault("ck", f"CK {c.ck} has no kernel that prepares the FMHA workspace; CK 2026.11 has")
    if not ck.has_fmha_bwd_wmma and not has_mfma(c.target):
        return Fault("targets ck", f"CK {c.ck} has no FMHA backward for {c.target}; CK 2025.11 has gfx12's")
    if not ck.has_fp32_tiles and c.dtype == DataType.FP32:
        return Fault("dtype ck", f"CK {c.ck} has no fp32 warp tile; CK 2025.11 has")
    if not ck.has_fmha_trload and c.trload:
        return Fault("trload ck", f"CK {c.ck} has no trload or decode pipeline; CK 2025.11 has")
    if not ck.has_fmha_bwd_traits and c.trload:
        return Fault("trload ck", f"tileconf cannot build the early trload of CK {c.ck}; use CK 2025.11")
    if ck.has_fmha_tdm or not (uses_tdm(c) or c.qdo_slots != 0):
        return None
    return Fault(
        "tdm_kr_ktr tdm_decode qdo_slots ck",
        f"CK {c.ck} has no tdm_kr_ktr, tdm_decode or qdo_slots; they need CK 2026.11",
    )


def revision_has(c: FmhaConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    return missing_from_ck(c) is None and not lacks_gfx11(c)

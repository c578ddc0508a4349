"""One dQ/dK/dV kernel. Each type has a twin of the same name in cpp_include/tileconf/fmha_bwd/config.hpp."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Word
from tileconf._ck.hardware import GpuTarget, wave_size
from tileconf._ck.revisions import NEWEST, CkRevision


class FmhaMode(Word):
    BATCH = "batch"
    GROUP = "group"


class FmhaBiasType(Word):
    NONE = "none"
    ELEMENTWISE = "elementwise"
    ALIBI = "alibi"


class FmhaMaskKind(Word):
    """The mask code that is compiled in. `simplified` serves causal masks and sliding windows alike."""

    NONE = "none"
    SIMPLIFIED = "simplified"
    CAUSAL = "causal"
    GENERIC = "generic"


class FmhaDropout(Word):
    NONE = "none"
    ON = "dropout"
    STORE_RANDVAL = "store_randval"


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
    """r*0 and w*0 are the warp grid and warp tile of GEMM0 and 2, *1 of GEMM1 and 3, r*2 of GEMM4."""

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


def num_warps(c: FmhaConfig) -> int:
    return c.rm0 * c.rn0 * c.rk0


def block_size(c: FmhaConfig) -> int:
    return num_warps(c) * wave_size(c.target)

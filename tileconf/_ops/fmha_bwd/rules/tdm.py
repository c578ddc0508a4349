"""Rules for the layouts of gfx1250's tensor DMA pipelines.

They also need bm0 and bn0 to be multiples of the number of warps, which follows from bm0-multiple,
warps2-split and bn0-multiple.
"""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, is_power_of_two
from tileconf._ops.fmha_bwd.config import FmhaConfig, uses_tdm, warps2
from tileconf._ops.fmha_bwd.rules.pipeline import TDM_ROW
from tileconf._rules.rule import Fault, RuleSet, read

RULES: RuleSet[FmhaConfig] = RuleSet()


def pad_interval_fault(c: FmhaConfig, hdim: int) -> Fault | None:
    row_bytes = hdim * ELEMENT_BYTES[c.dtype]
    if 8 <= row_bytes <= 1024 and is_power_of_two(row_bytes):
        return None
    return Fault(
        "hdim hdim_q hdim_v tdm_kr_ktr tdm_decode",
        f"TDM needs rows of a power of two from 8 to 1024 bytes, but head dimension {hdim} gives "
        f"{row_bytes}; a larger power of two runs it padded",
    )


@RULES.rule(
    Kind.COMPILE,
    example={**TDM_ROW, "hdim": 192},
    repair={"hdim": 128},
    evidence=read("2026.11", "fmha_bwd_tdm_padding.hpp"),
    after=("lds-capacity",),
)
def tdm_hdim(c: FmhaConfig) -> Fault | None:
    """The TDM pipelines require a head dimension that is a power of two.

    The engine pads each row in LDS, and takes the row length as a power of two from 2 to 256 dwords.
    """
    if not uses_tdm(c):
        return None
    return pad_interval_fault(c, c.hdim_q) or pad_interval_fault(c, c.hdim_v)


@RULES.rule(
    Kind.COMPILE,
    example={**TDM_ROW, "warps2": "1x4x1"},
    repair={"warps2": "2x2x1"},
    evidence=read("2026.11", "MakeQGradStoreBlockDistribution in block_fmha_bwd_pipeline_tdm_policy.hpp"),
    after=("tdm-hdim", "warps2-split"),
)
def tdm_dq_pairs(c: FmhaConfig) -> Fault | None:
    """tdm_kr_ktr requires an even number of dQ column tiles in each warp.

    The pipeline joins neighbouring tiles, so that one atomic add covers a whole cache line of dQ.
    """
    if not c.tdm_kr_ktr or c.hdim_q // (c.rn2 * c.wn0) % 2 == 0:
        return None
    return Fault(
        "warps2 hdim hdim_q tdm_kr_ktr",
        f"warps2 {warps2(c)} leaves each warp {c.hdim_q // (c.rn2 * c.wn0)} of the "
        f"{c.hdim_q // c.wn0} column tiles of dQ; tdm_kr_ktr needs an even number, so move warps from N to M",
    )

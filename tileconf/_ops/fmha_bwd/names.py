"""Kernel names, as upstream's generator of November 2026 spells them."""

from tileconf._base.boxes import UNBOUNDED, Bounds
from tileconf._ops.fields import When
from tileconf._ops.fmha_bwd.config import FmhaBiasType, FmhaConfig, FmhaDropout, FmhaMaskKind

_BIAS = {FmhaBiasType.NONE: "nbias", FmhaBiasType.ELEMENTWISE: "bias", FmhaBiasType.ALIBI: "alibi"}
_MASK = {
    FmhaMaskKind.NONE: "nmask",
    FmhaMaskKind.SIMPLIFIED: "mask",
    FmhaMaskKind.CAUSAL: "mc",
    FmhaMaskKind.GENERIC: "mg",
}
_DROPOUT = {
    FmhaDropout.NONE: "ndropout",
    FmhaDropout.ON: "dropout_w16",
    FmhaDropout.STORE_RANDVAL: "dropout_w16_srv",
}


def kernel_name(c: FmhaConfig, when: When) -> str:
    features = c.features
    pads = "".join(
        f"{axis}{pad}" for axis, pad in (("d", features.pad_hdim_q), ("dv", features.pad_hdim_v)) if pad
    )
    parts = [
        f"fmha_bwd_d{c.hdim_q}_{c.dtype}_{features.mode}",
        f"b{c.bm0}x{c.bn0}x{c.bk0}x{c.bk1}x{c.bk2}x{c.bk3}x{c.bk4}x{c.hdim_q}x{c.hdim_v}",
        f"r{c.rm0}x{c.rn0}x{c.rk0}_r{c.rm1}x{c.rn1}x{c.rk1}_r{c.rm2}x{c.rn2}x{c.rk2}",
        f"w{c.wm0}x{c.wn0}x{c.wk0}_w{c.wm1}x{c.wn1}x{c.wk1}",
        f"o{c.occupancy}" if c.occupancy != -1 else "",
        f"maxq{c.max_seq_q}",
        *_limits(c, when),
        "tdm" if c.tdm_kr_ktr else "",
        f"p{pads}" if pads else "npad",
        _BIAS[features.bias],
        "dbias" if features.dbias else "ndbias",
        _MASK[features.mask],
        _DROPOUT[features.dropout],
        "deterministic" if features.deterministic else "ndeterministic",
        "tl" if c.trload else "ntl",
    ]
    return "_".join(filter(None, parts))


def _limits(c: FmhaConfig, when: When) -> list[str]:
    longest_q, longest_k = (when.get(name, Bounds()).max for name in ("seqlen_q", "seqlen_k"))
    smallest_grid = when.get("grid", Bounds()).min
    # Upstream has this one bound in its dispatch code, so it is not part of the name.
    built_in = c.trload and (c.max_seq_q, c.bn0, c.hdim_q, longest_k) == (0, 128, 128, 256)
    return [
        f"dmaxq{longest_q}" if longest_q not in (UNBOUNDED, c.max_seq_q) else "",
        f"q{c.qdo_slots}" if c.qdo_slots else "",
        f"dmaxk{longest_k}" if longest_k != UNBOUNDED and not built_in else "",
        f"dmingrid{smallest_grid}" if smallest_grid > 1 else "",
    ]

"""Recognises the kernel families that tileconf has no rules for, whose files look like those it has."""

import re
from functools import lru_cache

from tileconf._base.importing.ledger import Fate, LeftOut

PRESHUFFLE = "preshuffled-B (weight preshuffle) GEMM"
CONVOLUTION = "convolution"
QUANTISED = "quantised (block-scale) GEMM"
MULTI_D = "multi-D GEMM"
BATCHED = "batched GEMM"

# The first match holds.
_PATTERNS = {
    "AITER's assembly kernels": r"^_zn\d+aiter|^aiter::|^f4gemm_|_asm(_|$)",
    "hipBLASLt's kernels": r"^(custom_)?cijk_",
    "AITER's CK Tile preshuffled-B GEMM": r"^a\d+w\d+\w*_bpreshuffle\w*_cktile",
    "AITER's CK Tile block-scale quantised GEMM": r"^a\d+w\d+\w*_cktile",
    "AITER's legacy CK (XDL) preshuffled-B GEMM": r"^a\d+w\d+\w*_bpreshuffle",
    "AITER's legacy CK (XDL) block-scale quantised GEMM": r"^a\d+w\d+\w*_blockscale",
    "AITER's legacy CK (XDL) batched GEMM": r"^(a\d+w\d+|bf16)_batched",
    "AITER's legacy CK (XDL) row-wise quantised GEMM": r"^a\d+w\d+_",
    "mixture-of-experts GEMM": r"(^|_)f?moe",
    "FMHA backward's companions, which need no row": r"^fmha_bwd_(dot_do_o|convert_dq|api)",
    "forward attention (FMHA forward)": r"^fmha_(?!bwd)|^hstu",
    CONVOLUTION: r"(^|_|grouped)conv(_|\d|olution|fwd|bwd|$)",
    "MX (microscaled) GEMM, op mx_gemm": r"(^|_)(mx_?gemm|gemm_mx|mx_flatmm)",
    QUANTISED: r"quant|block_?scale",
    "grouped GEMM, op grouped_gemm or CK Tile's own": r"(^|_|device)grouped",
    PRESHUFFLE: r"preshuffle|flatmm",
    "multi-ABD GEMM": r"multi_?abd",
    MULTI_D: r"multi_?d(_|$)",
    "tensor contraction": r"contraction",
    BATCHED: r"(^|_)batched",
    "decode GEMM": r"gemm_decode",
    "pooling": r"^pool(ing|\dd)",
    "legacy CK GEMM": r"^device_?gemm",
}


@lru_cache(maxsize=4096)
def family_of(word: str) -> str | None:
    """The family that a kernel's name, a key or a folder's name gives away."""
    return next((name for name, pattern in _PATTERNS.items() if re.search(pattern, word[:300].lower())), None)


def foreign(family: str) -> LeftOut:
    return LeftOut(Fate.OTHER_FAMILY, f"{family}: not CK Tile universal GEMM or FMHA backward")

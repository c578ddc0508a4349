"""Recognises the kernel families that tileconf has no rules for, whose files look like those it has."""

import re
from functools import lru_cache

from tileconf._base.importing.ledger import Fate, LeftOut

PRESHUFFLE = "preshuffled-B (weight preshuffle) GEMM"
CONVOLUTION = "convolution"
QUANTISED = "quantised (block-scale) GEMM of CK Tile (tileconf has classic CK's)"
MULTI_D = "multi-D GEMM"
BATCHED = "batched GEMM"

# What Tile Engine calls its ops, in a sweep's `variant` and in the folder above `configs`.
PLAIN_VARIANTS = ("standard", "universal", "gemm", "gemm_universal", "stream_k", "streamk", "gemm_streamk")
SCALED_OPS = {"mx", "mx_gemm", "mxgemm", "gemm_mx"}
OP_FOLDER = r"[a-z_]*(gemm|grouped_conv|flatmm|contraction)[a-z_]*"

# The first match holds.
_PATTERNS = {
    "AITER's assembly kernels": r"^_zn\d+aiter|^aiter::|^f4gemm_|_asm(_|$)",
    "hipBLASLt's kernels": r"^(custom_)?cijk_",
    "AITER's CK Tile preshuffled-B GEMM": r"^a\d+w\d+\w*_bpreshuffle\w*_cktile",
    "AITER's CK Tile block-scale quantised GEMM": r"^a\d+w\d+\w*_cktile",
    "AITER's FlyDSL kernels": r"^flydsl_",
    "AITER's legacy CK (XDL) 4-bit block-scale GEMM": r"^a4w4\w*_blockscale",
    "AITER's legacy CK (XDL) batched GEMM": r"^(a\d+w\d+|bf16)_batched",
    "another quantised GEMM of AITER's": r"^a\d+w\d+_",
    "mixture-of-experts GEMM": r"(^|_)f?moe",
    "split-KV forward attention": r"^fmha_(fwd_)?split",
    "paged-KV forward attention": r"^fmha_(fwd_)?(paged|batch_prefill)",
    "append-KV for forward attention": r"^fmha_(fwd_)?append",
    "another kind of forward attention": r"^fmha_(f(or)?w(?!d_d[0-9])|batch|v3)|^hstu",
    CONVOLUTION: r"(^|_|grouped)conv(_|\d|olution|fwd|bwd|$)",
    "another MX (microscaled) GEMM": r"(^|_)(mx_?gemm|gemm_mx|mx_flatmm)",
    QUANTISED: r"quant|block_?scale",
    "grouped GEMM of CK Tile (tileconf has classic CK's)": r"(^|_|device)grouped",
    PRESHUFFLE: r"preshuffle|flatmm",
    "multi-ABD GEMM": r"multi_?abd",
    MULTI_D: r"multi_?d(_|$)",
    "tensor contraction": r"contraction",
    BATCHED: r"(^|_)batched",
    "decode GEMM": r"gemm_decode",
    "pooling": r"^pool(ing|\dd)",
    "a kernel that is no GEMM": r"^(add_)?(layer|rms)norm|^(smoothquant|topk|softmax|reduce)",
    "legacy CK GEMM": r"^device_?gemm",
}

_OTHER_PIPELINES = (
    r"comp_tdm_(ra(_[a-z0-9]+)?|run_ahead|v4|scheduled)|comp_async_(eight_waves|v2)|wavelet|weight_preshuffle"
)
_OTHER_FORWARD_PIPELINES = r"qs|qr_(fp8|hpad|tdm\w*|pagedkv|nwarp_sshuffle|async_trload_v3)"
_OTHER_DTYPES = ("tf32", "xf32", "fp64", "f64", "double")
# FMHA forward's, for fp8 with a wider O or with block scales.
_OTHER_FORWARD_DTYPES = ("fp8fp16", "fp8bf16", "fp8fp32", "mxfp8bf16")


@lru_cache(maxsize=4096)
def family_of(word: str) -> str | None:
    """The family that a kernel's name, a key or a folder's name gives away."""
    return next((name for name, pattern in _PATTERNS.items() if re.search(pattern, word[:300].lower())), None)


def lacks_pipeline(word: str) -> bool:
    """Whether this is a GEMM pipeline of CK's that tileconf has no rules for, and so no typo."""
    return bool(re.fullmatch(_OTHER_PIPELINES, word))


def lacks_forward_pipeline(word: str) -> bool:
    return bool(re.fullmatch(_OTHER_FORWARD_PIPELINES, word))


def lacks_dtype(word: str) -> bool:
    return word.removesuffix("_t") in (*_OTHER_DTYPES, *_OTHER_FORWARD_DTYPES)


def foreign(family: str) -> LeftOut:
    return LeftOut(Fate.OTHER_FAMILY, f"{family}: tileconf has no rules for this family")

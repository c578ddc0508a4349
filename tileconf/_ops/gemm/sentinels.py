"""GEMM's sentinels for `calibrate`. Each is the smallest kernel that meets one of CK's known faults."""

from tileconf._ops.sentinel import Sentinel

_PLAIN = {
    **{"targets": "gfx942", "dtype": "fp16", "layout": "rcr"},
    **{"tile": "16x16x32", "warps": "1x1x1", "warp_tile": "16x16x16"},
}
_FP32_C = {"a": "fp16", "b": "fp16", "c": "fp32"}
_BF8 = {"dtype": {"a": "bf8", "b": "bf8", "c": "bf8"}, "tile": "32x32x32", "warp_tile": "32x32x16"}
_ON_GFX950 = {**_PLAIN, "targets": "gfx950"}

SENTINELS = (
    Sentinel("a plain GEMM", _PLAIN, {}),
    Sentinel(
        "cshuffle with three 16x16 tiles", {**_PLAIN, "tile": "48x16x32"}, {"cshuffle_groups_small": False}
    ),
    Sentinel(
        "cshuffle with three 32x32 tiles",
        {**_PLAIN, "tile": "96x32x16", "warp_tile": "32x32x8"},
        {"cshuffle_groups_large": False},
    ),
    Sentinel(
        "cshuffle with six 32x32 tiles of fp32",
        {**_PLAIN, "dtype": _FP32_C, "tile": "192x32x16", "warp_tile": "32x32x8"},
        {"cshuffle_fails_wide_c": False},
    ),
    Sentinel(
        "split-K with the default epilogue",
        {**_PLAIN, "dtype": _FP32_C, "epilogue": "default"},
        {"default_epilogue_adds": True, "default_epilogue_overwrites": False},
        fails_on=lambda problem: "split_k" in problem,
    ),
    Sentinel(
        "compv6 on one K tile",
        {**_PLAIN, "pipeline": "compv6"},
        {"compv6_takes_one_tile": True},
        fails_on=lambda problem: problem["k"] <= 32,
    ),
    Sentinel("a bf8 C", {**_PLAIN, **_BF8}, {"casts_bf8_as_fp8": False}),
    Sentinel(
        "Stream-K on a ragged K",
        {**_PLAIN, "stream_k": "linear", "pad": True},
        {"stream_k_stops_at_k": True},
        fails_on=lambda problem: problem["k"] % 32 != 0,
    ),
    Sentinel(
        "a B that ends inside an LDS line",
        {**_ON_GFX950, "tile": "64x36x16", "warp_tile": "64x4x16", "epilogue": "default"},
        {"swizzles_past_lds": False},
    ),
    Sentinel(
        "a narrowed row-major B",
        {**_PLAIN, "layout": "rrr", "tile": "32x32x32", "vector": [0, 4, 0]},
        {"transposes_natively": False},
        fails_in="transpose_tile.hpp",
    ),
    Sentinel(
        "comp_async with 8 bytes a thread",
        {**_ON_GFX950, "pipeline": "comp_async", "tile": "16x16x16"},
        {"async_tries_8_bytes": False},
        fails_in="amd_buffer_addressing",
    ),
)

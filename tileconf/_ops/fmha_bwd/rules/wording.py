"""Pieces of messages and of evidence. None of this reaches C++."""

from collections.abc import Callable

from tileconf._base.advice import one_of

POLICY = "block_fmha_bwd_pipeline_default_policy.hpp"
TRLOAD_POLICY = "block_fmha_bwd_pipeline_trload_default_policy.hpp"
DECODE_PIPELINE = "block_fmha_bwd_dq_dk_dv_pipeline_trload_qr_qtr_dor.hpp"


def sizes_that_fit(field: str, value: int, step: int, fits: Callable[[int], bool]) -> str:
    """Advice that names the nearest multiples of `step`, on either side of `value`, that pass a layout."""
    smaller = (value - i * step for i in range(1, 7) if value > i * step)
    larger = (value + i * step for i in range(1, 7))
    nearest = [size for side in (smaller, larger) if (size := next(filter(fits, side), 0))]
    return f"{field} {one_of(nearest)} would divide" if nearest else "change the number of warps"

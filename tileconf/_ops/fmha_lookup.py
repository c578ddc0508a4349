"""The flags that describe an attention problem to `lookup`, in either pass."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from tileconf._base import readers
from tileconf._ops.fields import DTYPE
from tileconf._ops.fmha_fields import BIAS, DROPOUT, MODE
from tileconf._ops.lookup import EXTENT, Lookup, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Config

_MASK = readers.choice(
    "mask",
    {"none": 0, "causal": 1, "generic": 1},
    {"false": 0, "no_mask": 0, "true": 1, "top_left_causal": 1, "bottom_right_causal": 1},
)
OPTIONS = {
    "dtype": Option(DTYPE, "of Q, K and V", required=True),
    "hdim": Option(EXTENT, "sets --hdim-q and --hdim-v"),
    "hdim_q": Option(EXTENT, "the head dimension of Q and K", required=True),
    "hdim_v": Option(EXTENT, "the head dimension of V", required=True),
    "seqlen_q": Option(EXTENT, "the queries in a sequence", required=True),
    "seqlen_k": Option(EXTENT, "the keys in a sequence", required=True),
    "grid": Option(EXTENT, "batch times heads (default: 1)"),
    "mask": Option(_MASK, "none, causal or generic (default: none)"),
    "left_window": Option(readers.BOOLEAN, "the mask is a sliding window: it hides early keys too"),
    "mode": Option(MODE, "batch or group (default: batch)"),
    "bias": Option(BIAS, "none, elementwise or alibi (default: none)"),
    "dropout": Option(DROPOUT, "none, dropout or store_randval (default: none)"),
}


class FmhaLookup(Lookup[Config]):
    def key(self, asked: Values, keys: Sequence[Any]) -> Hashable:
        """That of the smallest head dimensions that hold the problem's."""
        return next(iter(_holding(asked, keys)), None)

    def later_keys(self, asked: Values, keys: Sequence[Any]) -> Sequence[Hashable]:
        return _holding(asked, keys)[1:]

    def conditions(self, asked: Values) -> Mapping[str, int]:
        return {"grid": 1, "mask": int(asked.get("left_window", False)), **asked}

    def describe_condition(self, name: str, value: int, low: int, high: int) -> str:
        if name == "mask":
            return f"`when` takes only {'unmasked' if value else 'masked'} problems"
        return super().describe_condition(name, value, low, high)


def _holding(asked: Values, keys: Sequence[Any]) -> list[Hashable]:
    dtype, hdim_q, hdim_v = asked["dtype"], asked["hdim_q"], asked["hdim_v"]
    return [key for key in keys if key[0] == dtype and hdim_q <= key[1] and hdim_v <= key[2]]

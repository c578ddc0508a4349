"""The flags that describe an FMHA backward problem to `lookup`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar

from tileconf._base import readers
from tileconf._ops.fields import DTYPE
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.shapes import FmhaBwdProblem, obstacle
from tileconf._ops.lookup import EXTENT, Lookup, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault

_MASK = readers.choice(
    "mask",
    {"none": 0, "causal": 1, "generic": 1},
    {"false": 0, "no_mask": 0, "true": 1, "top_left_causal": 1, "bottom_right_causal": 1},
)


class FmhaBwdLookup(Lookup[FmhaConfig]):
    options: ClassVar = {
        "dtype": Option(DTYPE, "of Q, K and V", required=True),
        "hdim": Option(EXTENT, "sets --hdim-q and --hdim-v"),
        "hdim_q": Option(EXTENT, "the head dimension of Q and K", required=True),
        "hdim_v": Option(EXTENT, "the head dimension of V", required=True),
        "seqlen_q": Option(EXTENT, "the queries in a sequence", required=True),
        "seqlen_k": Option(EXTENT, "the keys in a sequence", required=True),
        "grid": Option(EXTENT, "batch times heads (default: 1)"),
        "mask": Option(_MASK, "none, causal or generic (default: none)"),
    }

    def key(self, asked: Values, keys: Sequence[Any]) -> Hashable:
        """That of the smallest head dimensions that hold the problem's."""
        dtype, hdim_q, hdim_v = asked["dtype"], asked["hdim_q"], asked["hdim_v"]
        return next((key for key in keys if key[0] == dtype and hdim_q <= key[1] and hdim_v <= key[2]), None)

    def conditions(self, asked: Values) -> Mapping[str, int]:
        return {"grid": 1, "mask": 0, **asked}

    def obstacle(self, config: FmhaConfig, asked: Values) -> Fault | None:
        return obstacle(config, FmhaBwdProblem(*(asked[name] for name in FmhaBwdProblem._fields)))

    def describe_condition(self, name: str, value: int, low: int, high: int) -> str:
        if name == "mask":
            return f"`when` takes only {'unmasked' if value else 'masked'} problems"
        return super().describe_condition(name, value, low, high)


LOOKUP = FmhaBwdLookup()

"""The flags that describe an FMHA forward problem to `lookup`."""

from collections.abc import Mapping
from typing import ClassVar

from tileconf._base.readers import BOOLEAN
from tileconf._base.vocabulary import LARGEST_EXTENT, ceil_div
from tileconf._ck.fmha_types import FmhaDropout, FmhaMode
from tileconf._ops.fmha_fwd.config import FwdConfig
from tileconf._ops.fmha_fwd.row import CU_LOADS
from tileconf._ops.fmha_fwd.shapes import FmhaFwdProblem, obstacle
from tileconf._ops.fmha_fwd.variants import FmhaFwdNeeds, lack
from tileconf._ops.fmha_lookup import OPTIONS, FmhaLookup
from tileconf._ops.lookup import EXTENT, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault


class FmhaFwdLookup(FmhaLookup[FwdConfig]):
    options: ClassVar = {
        **OPTIONS,
        "logits": Option(BOOLEAN, "the logits have a soft cap"),
        "lse": Option(BOOLEAN, "the log-sum-exp is wanted"),
        "key_lengths": Option(BOOLEAN, "the sequences of a batch have their own numbers of keys"),
        "cu_count": Option(EXTENT, "the GPU's compute units"),
    }

    def conditions(self, asked: Values) -> Mapping[str, int]:
        values = super().conditions(asked)
        return {**values, **{name: _cu_load(values, rows) for name, rows in CU_LOADS.items()}}

    def obstacle(self, config: FwdConfig, asked: Values) -> Fault | None:
        return obstacle(config, _problem(asked))

    def lack(self, config: FwdConfig, asked: Values) -> str | None:
        needs = FmhaFwdNeeds(**{name: asked[name] for name in asked.keys() & FmhaFwdNeeds._fields})
        needs = needs._replace(dropout=asked.get("dropout", FmhaDropout.NONE) != FmhaDropout.NONE)
        mode, masked = asked.get("mode", FmhaMode.BATCH), bool(self.conditions(asked)["mask"])
        fault = lack(config, needs, mode, masked, _problem(asked))
        return fault.message if fault else None

    def describe_condition(self, name: str, value: int, low: int, high: int) -> str:
        return super().describe_condition(
            "cu_count" if name in CU_LOADS and not value else name, value, low, high
        )


def _problem(asked: Values) -> FmhaFwdProblem:
    return FmhaFwdProblem(*(asked[name] for name in FmhaFwdProblem._fields))


def _cu_load(values: Mapping[str, int], rows: int) -> int:
    """The twin of FmhaFwdProblem::cu_load."""
    if not values.get("cu_count"):
        return 0
    workgroups = min(values["grid"] * ceil_div(values["seqlen_q"], rows), LARGEST_EXTENT)
    return min(max(1000 * workgroups // values["cu_count"], 1), LARGEST_EXTENT)


LOOKUP = FmhaFwdLookup()

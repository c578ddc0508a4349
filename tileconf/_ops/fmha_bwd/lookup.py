"""The flags that describe an FMHA backward problem to `lookup`."""

from typing import ClassVar

from tileconf._base import readers
from tileconf._ck.fmha_types import FmhaMode
from tileconf._ops.fmha_bwd.config import FmhaConfig
from tileconf._ops.fmha_bwd.shapes import FmhaBwdProblem, obstacle
from tileconf._ops.fmha_bwd.variants import FmhaBwdNeeds, lack
from tileconf._ops.fmha_lookup import OPTIONS, FmhaLookup
from tileconf._ops.lookup import Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault


class FmhaBwdLookup(FmhaLookup[FmhaConfig]):
    options: ClassVar = {
        **OPTIONS,
        "dbias": Option(readers.BOOLEAN, "the gradient of the bias is wanted"),
        "deterministic": Option(readers.BOOLEAN, "dQ must be summed in a fixed order"),
    }

    def obstacle(self, config: FmhaConfig, asked: Values) -> Fault | None:
        return obstacle(config, FmhaBwdProblem(*(asked[name] for name in FmhaBwdProblem._fields)))

    def lack(self, config: FmhaConfig, asked: Values) -> str | None:
        needs = FmhaBwdNeeds(**{name: asked[name] for name in asked.keys() & FmhaBwdNeeds._fields})
        mode, masked = asked.get("mode", FmhaMode.BATCH), bool(self.conditions(asked)["mask"])
        fault = lack(config, needs, mode, masked, asked["hdim_q"], asked["hdim_v"])
        return fault.message if fault else None


LOOKUP = FmhaBwdLookup()

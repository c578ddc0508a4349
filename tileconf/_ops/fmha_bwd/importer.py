"""Imports FMHA backward kernels: what their names and their generator leave unsaid."""

from collections.abc import Hashable, Sequence
from typing import Any, cast

from tileconf._base.spelling import Spelled
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fmha_bwd.op import OP
from tileconf._ops.fmha_bwd.script import BackwardScript
from tileconf._ops.fmha_importer import FmhaImporter


class FmhaBwdImporter(FmhaImporter):
    script = "CK's fmha_bwd.py"
    script_reader = BackwardScript

    def on_target(self, fields: Spelled, target: GpuTarget) -> Spelled:
        """Names leave `tdm_decode` out, but gfx1250 has no other decode pipeline."""
        is_decode = fields.get("trload", False) and fields["max_seq_q"] > 0
        return {"tdm_decode": is_decode and target == GpuTarget.gfx1250, **fields}

    def plain_features(self, tile: Spelled, target: GpuTarget) -> Sequence[object]:
        return "batch", "none", "none", False, "none", False, "0"

    def feature_value(self, value: Any) -> Hashable:
        if not isinstance(value, dict):
            return cast(Hashable, value)
        # As text, since three integers would be written as a shape.
        return str(value["q"]) if value["q"] == value["v"] else tuple(value.items())


IMPORTER = FmhaBwdImporter(OP)

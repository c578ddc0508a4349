"""`Op.space` for the GEMM ops that can split K."""

from typing import Any

from tileconf._base.boxes import Extent
from tileconf._ops.space import Case, Space
from tileconf._rules.rule import Config


class SplitKSpace(Space[Config]):
    """The problems of a GEMM that can split K: with K whole, and split in two."""

    cases = ({}, {"split_k": 2})

    def runs(self, config: Any, case: Case) -> dict[str, Extent] | None:
        whole = super().runs(config, case)
        if not case or whole is None:
            return whole
        k = self.op.reach(config._replace(**case), {})[self.op.axes.index("k")]
        return None if k.low > k.high else whole | {"k": k}

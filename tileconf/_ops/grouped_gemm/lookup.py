"""The flags that describe a grouped GEMM problem to `lookup`."""

import re
from collections.abc import Mapping
from typing import ClassVar

from tileconf._base.readers import Reader
from tileconf._ops.gemm_lookup import GemmLookup
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, GemmGroupSizes, group_sizes, obstacle
from tileconf._ops.lookup import EXTENT, Option
from tileconf._ops.op import Values


def _read_groups(text: str) -> GemmGroupSizes:
    return group_sizes([EXTENT.read(word) for word in re.split(r"\s*,\s*|\s+", text.strip(" []"))])


class GroupedGemmLookup(GemmLookup[GemmGroupedConfig]):
    options: ClassVar = {
        **{name: option for name, option in GemmLookup.options.items() if name != "m"},
        "group_m": Option(Reader(_read_groups, dict), "each group's rows, as 100,0,28", required=True),
    }

    def problem(self, asked: Values) -> GemmGroupedProblem:
        return GemmGroupedProblem(*super().problem({**asked, "m": asked["group_m"]}))

    def conditions(self, asked: Values) -> Mapping[str, int]:
        p = self.problem(asked)
        return {"m": p.m.total, "n": p.n, "k": p.k, "groups": p.m.groups, "cu_count": p.cu_count}


LOOKUP = GroupedGemmLookup(obstacle)

"""A grouped GEMM problem on the command line."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from tileconf._base.readers import Reader
from tileconf._ops.gemm.lookup import GemmLookup
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, GemmGroupSizes, group_sizes, obstacle
from tileconf._ops.lookup import EXTENT, Lookup, Option
from tileconf._ops.op import Values
from tileconf._rules.rule import Fault


def _read_groups(text: str) -> GemmGroupSizes:
    return group_sizes([EXTENT.read(word) for word in re.split(r"\s*,\s*|\s+", text.strip(" []"))])


class GroupedGemmLookup(Lookup[GemmGroupedConfig]):
    options: ClassVar = {
        **{name: option for name, option in GemmLookup.options.items() if name != "m"},
        "group_m": Option(Reader(_read_groups, dict), "each group's rows, as 100,0,28", required=True),
    }

    def key(self, asked: Values, keys: Sequence[Hashable]) -> Hashable:
        return asked["dtype"], asked["layout"]

    def conditions(self, asked: Values) -> Mapping[str, int]:
        p = _problem(asked)
        return {"m": p.m.total, "n": p.n, "k": p.k, "groups": p.m.groups, "cu_count": p.cu_count}

    def obstacle(self, config: GemmGroupedConfig, asked: Values) -> Fault | None:
        return obstacle(config, _problem(asked))


def _problem(asked: Values) -> GemmGroupedProblem:
    return GemmGroupedProblem(
        asked["group_m"], **{name: asked[name] for name in asked.keys() & GemmGroupedProblem._fields}
    )


LOOKUP = GroupedGemmLookup()

"""Grouped GEMM's problems. `when` bounds the sum of the groups' Ms, and a kernel their common factor."""

from collections.abc import Iterator, Mapping

from tileconf._base.boxes import ANY_SIZE, Extent, Sizes, sizes
from tileconf._base.vocabulary import ceil_div
from tileconf._ops.gemm_space import SplitKSpace
from tileconf._ops.grouped_gemm import shapes
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig
from tileconf._ops.grouped_gemm.op import OP
from tileconf._ops.grouped_gemm.shapes import GemmGroupedProblem, GemmGroupSizes
from tileconf._ops.space import Case, Problem

_MOST_SPELT_GROUPS = 256


class GroupedGemmSpace(SplitKSpace[GemmGroupedConfig]):
    def axes(self, config: GemmGroupedConfig) -> dict[str, Extent]:
        return super().axes(config) | {"common_factor": ANY_SIZE}

    def runs(self, config: GemmGroupedConfig, case: Case) -> dict[str, Extent] | None:
        others = super().runs(config, case)
        return others and others | {"m": ANY_SIZE, "common_factor": others["m"]}

    def example(self, config: GemmGroupedConfig, cell: Mapping[str, Sizes]) -> Problem | None:
        least = {name: each.low for name, each in cell.items()}
        for m in _group_sizes(cell["m"], cell["groups"], cell["common_factor"]):
            if shapes.is_addressable(config, GemmGroupedProblem(m, least["n"], least["k"])):
                spelt = {"group_m": _spelt(m)} if m.groups <= _MOST_SPELT_GROUPS else {}
                return {**least, "m": m.total, "groups": m.groups, "common_factor": m.common_factor, **spelt}
        return None


def _group_sizes(totals: Sizes, groups: Sizes, factors: Sizes) -> Iterator[GemmGroupSizes]:
    """One group is its own common factor. Of several, the first can be it; the others share the rest."""
    alone = sizes(max(totals.low, factors.low), min(totals.high, factors.high), factors.step, factors.skipped)
    if alone and groups.low == 1:
        yield GemmGroupSizes(1, alone.low, alone.low, alone.low)
    if groups.high > 1 and (shared := sizes(totals.low, totals.high, factors.step)):
        factor, fewest = factors.step, max(groups.low, 2)
        rest = shared.low // factor - 1
        # More groups are smaller ones, which may be addressable.
        for count in (fewest, max(fewest, min(groups.high, rest + 1))):
            yield GemmGroupSizes(count, shared.low, factor * max(1, ceil_div(rest, count - 1)), factor)


def _spelt(m: GemmGroupSizes) -> list[int]:
    rest, others = m.total // m.common_factor - 1, m.groups - 1
    return [m.common_factor, *(m.common_factor * ((rest + place) // others) for place in range(others))]


SPACE = GroupedGemmSpace(OP)

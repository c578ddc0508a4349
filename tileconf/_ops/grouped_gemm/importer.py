"""Imports grouped GEMM kernels: their names, and benchmark results in which M is the sum over the groups."""

from collections.abc import Mapping

from tileconf._base.vocabulary import ceil_div
from tileconf._ops.gemm_importer import GemmImporter
from tileconf._ops.grouped_gemm.op import OP
from tileconf._ops.grouped_gemm.shapes import GemmGroupSizes
from tileconf._ops.op import Values


class GroupedGemmImporter(GemmImporter):
    widenings = ({"pad": True}, {"pad": True, "pipeline": "v1"})

    def problem(self, shape: Mapping[str, int]) -> Values:
        """The groups are taken to be as equal as they can be."""
        m, groups = shape["m"], shape.get("groups", 1)
        return {
            **shape,
            "group_m": GemmGroupSizes(groups, m, ceil_div(m, groups), 1 if m % groups else m // groups),
        }


IMPORTER = GroupedGemmImporter(OP)

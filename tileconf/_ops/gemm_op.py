"""`Op` for the GEMM ops: a row has a kernel for each dtype and layout, and those two are its dispatch key."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import ELEMENT_BITS, LARGEST_EXTENT
from tileconf._ck.copies import WIDEST_ACCESS_BYTES
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.gemm_types import AnyGemm, GemmTypes, GemmVectors, Pad
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ops.gemm_fields import CONDITIONS
from tileconf._ops.op import Op, Values

ANY_CU_COUNT = Extent(0, LARGEST_EXTENT)  # 0 is unknown
NO_SIZE = Extent(1, 0)
CPP_TYPES = (GemmTypes, GemmProblem)
PLAIN_TYPES = (Layout, Pipeline, Scheduler, Epilogue, Pad, GemmVectors)

_ORDINARY_TILE = 512  # as in gemm_common/select.hpp

GemmT = TypeVar("GemmT", bound=AnyGemm)


class GemmOp(Op[GemmT]):
    required = ("targets", "dtype", "layout", "tile", "warps", "warp_tile")
    conditions = tuple(CONDITIONS)
    general_row: ClassVar[str]  # what a row must be like to take every problem

    def most_configs(self, values: Values) -> int:
        return len(values["dtype"]) * len(values["layout"])

    def key(self, config: GemmT) -> tuple[Hashable, ...]:
        return config.dtype, config.layout

    def describe_key(self, config: GemmT) -> str:
        return " ".join(map(str, self.key(config)))

    def sizes_decide(self, config: GemmT) -> bool:
        """Whether the kernel runs every ordinary problem in its `reach`, if C leaves room for its last tile.

        gemm_common/select.hpp says which problems are ordinary: unsplit by the caller, with matrices well
        below 2 GiB, and strides that are multiples of 16.
        """
        return False

    def may_skip_can_run(self, config: GemmT) -> bool:
        """An ordinary problem leaves that room only for a tile of an ordinary size."""
        return max(config.tile.m, config.tile.n) <= _ORDINARY_TILE and self.sizes_decide(config)

    def surely_runs(self, config: Any, asked: Values) -> bool:
        m, n, k = sizes = asked.get("m", 0), asked["n"], asked["k"]
        is_plain = asked.keys().isdisjoint(("split_k", "stride_a", "stride_b", "stride_c"))
        is_ordinary = is_plain and max(m * k, k * n, (m + _ORDINARY_TILE) * (n + _ORDINARY_TILE)) < 2**29
        return (
            is_ordinary
            and self.may_skip_can_run(config)
            and all(
                low <= size <= high and size % step == 0
                for size, (low, high, step) in zip(sizes, _unbounded_reach(self, config), strict=False)
            )
        )

    def describe_m(self, problem: Mapping[str, int]) -> str:
        return f"m={problem['m']}"

    def describe_hole(self, problem: Sequence[int]) -> str:
        p = dict(zip(self.axes, problem, strict=True))
        device = f" on {p['cu_count']} CUs" if p["cu_count"] else ""
        shape = f"{self.describe_m(p)}, n={p['n']}, k={p['k']}{device}"
        return f"{shape}; end with a general row: {self.general_row}"


@lru_cache(maxsize=4096)
def _unbounded_reach(op: GemmOp[Any], config: Any) -> tuple[Extent, ...]:
    return op.reach(config, {})


def aligned_sizes(config: AnyGemm) -> list[Extent]:
    """The M, N and K at which every row of A, B and C is a whole number of the widest vectors."""
    steps = dict.fromkeys("mnk", 1)
    for rows, columns, order, dtype in zip("mkm", "knn", config.layout, config.dtype, strict=True):
        contiguous = columns if order == "r" else rows
        steps[contiguous] = max(steps[contiguous], 8 * WIDEST_ACCESS_BYTES // ELEMENT_BITS[dtype])
    return [ANY_SIZE._replace(step=step) for step in steps.values()]

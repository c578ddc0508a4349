"""GEMM, as the rest of the package sees it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import ClassVar

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import When
from tileconf._ops.gemm import config as types
from tileconf._ops.gemm import names, resources, row, shapes, support, vectors, workspace
from tileconf._ops.gemm.config import NATIVE, GemmConfig, GemmStreamK, GemmTypes, GemmVectors, Ring
from tileconf._ops.gemm.rules import RULES
from tileconf._ops.gemm.rules.stream_k import VERY_LARGE_K
from tileconf._ops.op import CppNames, Op, Values

_WIDEST_VECTOR_BYTES = 16
_NO_SIZE = Extent(1, 0)
_ANY_CU_COUNT = Extent(0, LARGEST_EXTENT)


@lru_cache(maxsize=1024)  # A tuner's table has one kernel in many rows.
def _sizes_that_run(config: GemmConfig) -> tuple[Extent, ...]:
    steps = shapes.m_step(config), shapes.n_step(config), shapes.k_step(config, 1)
    splits = Extent(0, int(shapes.can_split_k(config)))  # 1 stands for split-K
    return (*(Extent(1, LARGEST_EXTENT, step) for step in steps), splits)


class Gemm(Op[GemmConfig]):
    name = "gemm"
    fields = row.GemmFields
    required = ("targets", "dtype", "layout", "tile", "warps", "warp_tile")
    conditions = tuple(row.CONDITIONS)
    axes = (*conditions, "split_k")
    warned_problems: ClassVar = {
        "stream-k-precision": (
            ANY_SIZE,
            ANY_SIZE,
            ANY_SIZE._replace(low=VERY_LARGE_K + 1),
            _ANY_CU_COUNT,
            Extent(0, 1),
        )
    }
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="GemmConfig",
        when="GemmWhen",
        args="GemmArgs",
        main_kernel="gemm_kernel",
        types=(
            *(types.Layout, types.Pipeline, types.Scheduler, types.Epilogue, GemmStreamK),
            *(GemmTypes, types.Pad, Ring, GemmVectors, GemmConfig, shapes.GemmProblem),
        ),
        helpers=(
            *(types.block_size, shapes.atomics_drop_overhang),
            *(resources.vector_widths, resources.has_fixed_widths, workspace.workspace_bytes),
        ),
    )

    def __init__(self) -> None:
        self.rules = RULES
        self.revision_has = support.revision_has
        self.lds_bytes = resources.lds_bytes
        self.can_run = shapes.can_run
        self.block_size = types.block_size

    def configs(self, values: Values, target: GpuTarget) -> Iterator[GemmConfig]:
        return row.configs(values, target)

    def most_configs(self, values: Values) -> int:
        fallbacks = vectors.MOST_FALLBACKS if values.get("vector_fallback") else 0
        return len(values["dtype"]) * len(values["layout"]) * (1 + fallbacks)

    def identity(self, config: GemmConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.blocks_per_cu}"

    def canonical(self, config: GemmConfig) -> GemmConfig:
        return config if config.vector == NATIVE else config._replace(vector=vectors.fixed_widths(config))

    def fallbacks(self, config: GemmConfig, values: Values) -> Iterator[tuple[int, GemmConfig]]:
        return vectors.narrower_kernels(config) if values.get("vector_fallback") else iter(())

    def key(self, config: GemmConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.layout

    def describe_key(self, config: GemmConfig) -> str:
        return f"{config.dtype} {config.layout}"

    def reach(self, config: GemmConfig, when: When) -> tuple[Extent, ...]:
        m, n, k, splits = _sizes_that_run(config)
        m, n, k = m.within(when.get("m")), n.within(when.get("n")), k.within(when.get("k"))
        if not shapes.is_addressable(config, shapes.GemmProblem(m.first, n.first, k.first)):
            m = _NO_SIZE
        return m, n, k, _ANY_CU_COUNT.within(when.get("cu_count")), splits

    def must_cover(self, config: GemmConfig) -> tuple[Extent, ...]:
        a, b, c = (_WIDEST_VECTOR_BYTES // ELEMENT_BYTES[dtype] for dtype in config.dtype)
        steps = {"m": 1, "n": 1, "k": 1}
        for contiguous, width in (
            ("k" if types.a_is_row_major(config.layout) else "m", a),
            ("n" if types.b_is_row_major(config.layout) else "k", b),
            ("n" if types.c_is_row_major(config.layout) else "m", c),
        ):
            steps[contiguous] = max(steps[contiguous], width)
        return (*(ANY_SIZE._replace(step=step) for step in steps.values()), _ANY_CU_COUNT, Extent(0, 0))

    def describe_hole(self, problem: Sequence[int]) -> str:
        m, n, k, cu_count, _ = problem
        device = f" on {cu_count} CUs" if cu_count else ""
        return f"m={m}, n={n}, k={k}{device}; end with a general row: padded, with no `when` or `stream_k`"


OP = Gemm()

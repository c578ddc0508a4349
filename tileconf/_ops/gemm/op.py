"""The GEMM op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ck.gemm_problems import GemmProblem, is_tile_addressable
from tileconf._ck.gemm_types import NATIVE, block_size
from tileconf._ops.fields import When
from tileconf._ops.gemm import config as types
from tileconf._ops.gemm import names, resources, row, shapes, support, vectors, workspace
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, Ring
from tileconf._ops.gemm.rules import RULES
from tileconf._ops.gemm.rules.stream_k import VERY_LARGE_K
from tileconf._ops.gemm_op import ANY_CU_COUNT, CPP_TYPES, NO_SIZE, PLAIN_TYPES, GemmOp, aligned_sizes
from tileconf._ops.op import CppNames, Values


@lru_cache(maxsize=1024)  # A tuner's table has one kernel in many rows.
def _sizes_that_run(config: GemmConfig) -> tuple[Extent, ...]:
    m, n = (ANY_SIZE._replace(step=step) for step in (shapes.m_step(config), shapes.n_step(config)))
    splits = Extent(0, int(shapes.can_split_k(config)))  # 1 stands for a split that the caller asks for
    return m, n, shapes.k_sizes(config, config.split_k), splits


class Gemm(GemmOp[GemmConfig]):
    name = "gemm"
    fields = row.GemmFields
    axes = (*GemmOp.conditions, "split_k")
    launch_fields = ("split_k",)
    general_row = "padded, with no `when` or `stream_k`"
    warned_problems: ClassVar = {
        "stream-k-precision": (
            ANY_SIZE,
            ANY_SIZE,
            ANY_SIZE._replace(low=VERY_LARGE_K + 1),
            ANY_CU_COUNT,
            Extent(0, 1),
        )
    }
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="GemmConfig",
        problem="GemmProblem",
        when="GemmWhen",
        args="GemmArgs",
        main_kernel="gemm_kernel",
        unknown_dtype="no GEMM kernel takes this dtype on this target",
        types=(*CPP_TYPES, GemmConfig),
        plain_types={"gemm_common": (*PLAIN_TYPES, GemmStreamK, Ring)},
        helpers=(
            *(block_size, shapes.atomics_drop_overhang),
            *(resources.vector_widths, resources.has_fixed_widths, resources.has_fixed_loads),
            workspace.workspace_bytes,
        ),
    )
    rules = RULES
    revision_has = staticmethod(support.revision_has)
    lds_bytes = staticmethod(resources.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(block_size)
    configs = staticmethod(row.configs)

    def most_configs(self, values: Values) -> int:
        fallbacks = vectors.MOST_FALLBACKS if values.get("vector_fallback") else 0
        return super().most_configs(values) * (1 + fallbacks)

    def identity(self, config: GemmConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.blocks_per_cu}"

    def canonical(self, config: GemmConfig) -> GemmConfig:
        return config if config.vector == NATIVE else config._replace(vector=vectors.fixed_widths(config))

    def fallbacks(self, config: GemmConfig, values: Values) -> Iterator[tuple[int, GemmConfig]]:
        return vectors.narrower_kernels(config) if values.get("vector_fallback") else iter(())

    def reach(self, config: GemmConfig, when: When) -> tuple[Extent, ...]:
        m, n, k, splits = _sizes_that_run(config)
        m, n, k = m.within(when.get("m")), n.within(when.get("n")), k.within(when.get("k"))
        if not is_tile_addressable(config, GemmProblem(m.first, n.first, k.first)):
            m = NO_SIZE
        return m, n, k, ANY_CU_COUNT.within(when.get("cu_count")), splits

    def sizes_decide(self, config: GemmConfig) -> bool:
        """Stream-K also limits the number of tiles."""
        return not types.is_stream_k(config)

    def must_cover(self, config: GemmConfig) -> tuple[Extent, ...]:
        return (*aligned_sizes(config), ANY_CU_COUNT, Extent(0, 0))


OP = Gemm()

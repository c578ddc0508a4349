"""Grouped GEMM, as the rest of the package sees it."""

from collections.abc import Hashable, Iterator, Sequence

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.fields import When
from tileconf._ops.gemm import config as gemm
from tileconf._ops.grouped_gemm import config as types
from tileconf._ops.grouped_gemm import derive, names, row, shapes
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, GemmGroupedOp, is_wmma
from tileconf._ops.grouped_gemm.rules import RULES
from tileconf._ops.op import CppNames, Op, Values

_ANY_COUNT = Extent(0, LARGEST_EXTENT)
# No XDL kernel takes a K of one tile, so a table of them need not cover a K as short as a usual tile.
_LONGEST_USUAL_K_TILE = 128


class GroupedGemm(Op[GemmGroupedConfig]):
    name = "grouped_gemm"
    fields = row.GroupedGemmFields
    required = ("targets", "dtype", "layout", "tile", "warps", "warp_tile")
    derived = (
        *("cluster_a", "cluster_b", "cluster_c", "vector", "k1", "lds_pad", "shuffle"),
        *("pad", "scheduler", "pipeline", "device_op"),
    )
    conditions = tuple(row.CONDITIONS)
    axes = (*conditions, "common_factor", "split_k")
    example_row = types.EXAMPLE_ROW
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="GemmGroupedConfig",
        when="GemmGroupedWhen",
        args="GemmGroupedArgs",
        main_kernel="kernel_grouped_gemm",
        types=(
            *(gemm.Layout, gemm.Scheduler, gemm.GemmTypes, gemm.Pad, gemm.GemmVectors),
            *(GemmGroupedOp, types.GemmGroupedPipeline, types.GemmGroupedK1, types.GemmGroupedLdsPad),
            *(types.GemmGroupedCluster, types.GemmGroupedMn, GemmGroupedConfig),
            *(shapes.GemmGroupSizes, shapes.GemmGroupedProblem),
        ),
        helpers=(types.block_size, derive.load_cluster, derive.store_cluster, derive.repeats),
    )

    def __init__(self) -> None:
        self.rules = RULES
        self.revision_has = types.revision_has
        self.lds_bytes = derive.lds_bytes
        self.can_run = shapes.can_run
        self.block_size = types.block_size

    def configs(self, values: Values, target: GpuTarget) -> Iterator[GemmGroupedConfig]:
        return row.configs(values, target)

    def most_configs(self, values: Values) -> int:
        return len(values["dtype"]) * len(values["layout"])

    def canonical(self, config: GemmGroupedConfig) -> GemmGroupedConfig:
        """With every derived value written out."""
        c, a, b = config, derive.operand_a(config), derive.operand_b(config)
        means_intrawave = c.scheduler == gemm.Scheduler.default_ and not is_wmma(c)
        return c._replace(
            device_op=GemmGroupedOp.wmma if is_wmma(c) else GemmGroupedOp.xdl,
            scheduler=gemm.Scheduler.intrawave if means_intrawave else c.scheduler,
            vector=gemm.GemmVectors(derive.load_width(c, a), derive.load_width(c, b), derive.store_width(c)),
            k1=types.GemmGroupedK1(a.k1, b.k1),
            cluster_a=derive.load_cluster(c, a),
            cluster_b=derive.load_cluster(c, b),
            cluster_c=derive.store_cluster(c),
            prefetch=c.prefetch if is_wmma(c) else c.prefetch or 1,
        )

    def kernel_name(self, config: GemmGroupedConfig, when: When) -> str:
        return names.kernel_name(self.canonical(config))

    def identity(self, config: GemmGroupedConfig) -> str:
        return self.kernel_name(config, {})

    def key(self, config: GemmGroupedConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.layout

    def describe_key(self, config: GemmGroupedConfig) -> str:
        return f"{config.dtype} {config.layout}"

    def reach(self, config: GemmGroupedConfig, when: When) -> tuple[Extent, ...]:
        each_m = ANY_SIZE._replace(step=shapes.m_step(config))
        shortest_k = (shapes.fewest_k_tiles(config) - 1) * config.tile.k + 1
        n = ANY_SIZE._replace(step=shapes.n_step(config)).within(when.get("n"))
        k = Extent(shortest_k, LARGEST_EXTENT, shapes.k_step(config, 1)).within(when.get("k"))
        least = shapes.GemmGroupedProblem(shapes.group_sizes([each_m.first]), n.first, k.first)
        return (
            each_m.within(when.get("m")) if shapes.is_addressable(config, least) else Extent(1, 0),
            *(n, k, ANY_SIZE.within(when.get("groups")), _ANY_COUNT.within(when.get("cu_count"))),
            each_m,
            Extent(0, int(shapes.can_split_k(config))),  # 1 stands for split-K
        )

    def must_cover(self, config: GemmGroupedConfig) -> tuple[Extent, ...]:
        a, b, c = (derive.VECTOR_BYTES // ELEMENT_BYTES[dtype] for dtype in config.dtype)
        a_along_k, b_along_k = derive.operand_a(config).along_k, derive.operand_b(config).along_k
        c_along_n = gemm.c_is_row_major(config.layout)
        m = ANY_SIZE._replace(step=max(1 if a_along_k else a, 1 if c_along_n else c))
        n = ANY_SIZE._replace(step=max(1 if b_along_k else b, c if c_along_n else 1))
        shortest_k = 1 if is_wmma(config) else max(config.tile.k, _LONGEST_USUAL_K_TILE) + 1
        k = Extent(shortest_k, LARGEST_EXTENT, max(a, b))
        return m, n, k, ANY_SIZE, _ANY_COUNT, m, Extent(0, 0)

    def describe_hole(self, problem: Sequence[int]) -> str:
        m, n, k, groups, cu_count, common_factor, _ = problem
        device = f" on {cu_count} CUs" if cu_count else ""
        ragged = f", one of them of {common_factor}" if groups > 1 and common_factor < m else ""
        shape = f"m={m} in {groups} group{'s' * (groups > 1)}{ragged}, n={n}, k={k}{device}"
        return f"{shape}; end with a general row: no `when`, padded, and pipeline v1"


OP = GroupedGemm()

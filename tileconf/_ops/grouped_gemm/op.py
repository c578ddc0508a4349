"""The grouped GEMM op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Mapping

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT
from tileconf._ck.classic import CLASSIC_TYPES, VECTOR_BYTES, GemmGroupedK1
from tileconf._ck.gemm_types import GemmVectors
from tileconf._ck.pipelines import Scheduler
from tileconf._ops.fields import When
from tileconf._ops.gemm_op import ANY_CU_COUNT, CPP_TYPES, NO_SIZE, PLAIN_TYPES, GemmOp, aligned_sizes
from tileconf._ops.grouped_gemm import config as types
from tileconf._ops.grouped_gemm import derive, names, row, shapes
from tileconf._ops.grouped_gemm.config import GemmGroupedConfig, GemmGroupedOp, is_wmma
from tileconf._ops.grouped_gemm.rules import RULES
from tileconf._ops.op import CppNames

# No XDL kernel takes a K of one tile, so a table of them need not cover a K as short as a usual tile.
_LONGEST_USUAL_K_TILE = 128


class GroupedGemm(GemmOp[GemmGroupedConfig]):
    name = "grouped_gemm"
    fields = row.GroupedGemmFields
    derived = (
        *("cluster_a", "cluster_b", "cluster_c", "vector", "k1", "lds_pad", "shuffle"),
        *("pad", "scheduler", "pipeline", "device_op"),
    )
    conditions = tuple(row.CONDITIONS)
    axes = (*conditions, "common_factor", "split_k")
    launch_fields = ("split_k",)
    general_row = "no `when`, padded, and pipeline v1"
    example_row = types.EXAMPLE_ROW
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="GemmGroupedConfig",
        problem="GemmGroupedProblem",
        when="GemmGroupedWhen",
        args="GemmGroupedArgs",
        main_kernel="kernel_grouped_gemm",
        unknown_dtype="no grouped GEMM kernel takes this dtype on this target",
        types=(*CPP_TYPES, GemmGroupedConfig, shapes.GemmGroupSizes, shapes.GemmGroupedProblem),
        plain_types={
            "gemm_common": PLAIN_TYPES,
            "gemm_classic": CLASSIC_TYPES,
            name: (GemmGroupedOp, types.GemmGroupedPipeline),
        },
        helpers=(types.block_size, derive.load_cluster, derive.store_cluster, derive.repeats),
    )
    rules = RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(derive.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(types.block_size)
    configs = staticmethod(row.configs)

    def canonical(self, config: GemmGroupedConfig) -> GemmGroupedConfig:
        """With every derived value written out."""
        c, a, b = config, derive.operand_a(config), derive.operand_b(config)
        means_intrawave = c.scheduler == Scheduler.default_ and not is_wmma(c)
        return c._replace(
            device_op=GemmGroupedOp.wmma if is_wmma(c) else GemmGroupedOp.xdl,
            scheduler=Scheduler.intrawave if means_intrawave else c.scheduler,
            vector=GemmVectors(derive.load_width(c, a), derive.load_width(c, b), derive.store_width(c)),
            k1=GemmGroupedK1(a.k1, b.k1),
            cluster_a=derive.load_cluster(c, a),
            cluster_b=derive.load_cluster(c, b),
            cluster_c=derive.store_cluster(c),
            prefetch=c.prefetch if is_wmma(c) else c.prefetch or 1,
        )

    def kernel_name(self, config: GemmGroupedConfig, when: When) -> str:
        return names.kernel_name(self.canonical(config))

    def identity(self, config: GemmGroupedConfig) -> str:
        return self.kernel_name(config, {})

    def reach(self, config: GemmGroupedConfig, when: When) -> tuple[Extent, ...]:
        each_m = ANY_SIZE._replace(step=shapes.m_step(config))
        n = ANY_SIZE._replace(step=shapes.n_step(config)).within(when.get("n"))
        k = shapes.k_sizes(config, config.split_k, when.get("k"))
        least = shapes.GemmGroupedProblem(shapes.group_sizes([each_m.first]), n.first, k.first)
        return (
            each_m.within(when.get("m")) if shapes.is_addressable(config, least) else NO_SIZE,
            *(n, k, ANY_SIZE.within(when.get("groups")), ANY_CU_COUNT.within(when.get("cu_count"))),
            each_m,
            Extent(0, int(shapes.can_split_k(config))),  # 1 stands for a split that the caller asks for
        )

    def must_cover(self, config: GemmGroupedConfig) -> tuple[Extent, ...]:
        m, n, _ = aligned_sizes(config)
        widest = VECTOR_BYTES // min(ELEMENT_BYTES[config.dtype.a], ELEMENT_BYTES[config.dtype.b])
        shortest_k = 1 if is_wmma(config) else max(config.tile.k, _LONGEST_USUAL_K_TILE) + 1
        k = Extent(shortest_k, LARGEST_EXTENT, widest)
        return m, n, k, ANY_SIZE, ANY_CU_COUNT, m, Extent(0, 0)

    def describe_m(self, problem: Mapping[str, int]) -> str:
        m, groups, common_factor = problem["m"], problem["groups"], problem["common_factor"]
        ragged = f", one of them of {common_factor}" if groups > 1 and common_factor < m else ""
        return f"m={m} in {groups} group{'s' * (groups > 1)}{ragged}"


OP = GroupedGemm()

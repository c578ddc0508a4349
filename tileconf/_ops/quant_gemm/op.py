"""The quantised GEMM op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Hashable
from functools import lru_cache

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import LARGEST_EXTENT
from tileconf._ck.classic import CLASSIC_TYPES, GemmGroupedK1
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.gemm_types import GemmVectors
from tileconf._ck.pipelines import Scheduler
from tileconf._ops.fields import When
from tileconf._ops.gemm_op import ANY_CU_COUNT, CPP_TYPES, NO_SIZE, PLAIN_TYPES, GemmOp, aligned_sizes
from tileconf._ops.op import CppNames, Values
from tileconf._ops.quant_gemm import config as types
from tileconf._ops.quant_gemm import derive, names, resources, row, shapes
from tileconf._ops.quant_gemm.config import GemmQuantConfig, has_block_scales
from tileconf._ops.quant_gemm.rules import RULES

# A preshuffled B cannot be padded, so a table of such kernels need cover only multiples of a small tile.
PRESHUFFLED_N, PRESHUFFLED_K = 64, 128


class QuantGemm(GemmOp[GemmQuantConfig]):
    name = "quant_gemm"
    fields = row.QuantGemmFields
    required = ("targets", "dtype", "scale", "tile", "warps", "warp_tile")
    derived = (
        *("cluster_a", "cluster_b", "cluster_c", "vector", "k1", "shuffle"),
        *("pad", "scheduler", "pipeline", "preshuffle"),
    )
    axes = (*GemmOp.conditions, "split_k")
    launch_fields = ("split_k",)
    general_row = (
        f"no `when`, pipeline v1, and padded, or if preshuffled with a tile N and K that divide "
        f"{PRESHUFFLED_N} and {PRESHUFFLED_K}"
    )
    example_row = types.EXAMPLE_ROW
    read_name = staticmethod(names.read_name)
    cpp = CppNames(
        config="GemmQuantConfig",
        problem="GemmProblem",
        when="GemmWhen",
        args="GemmQuantArgs",
        main_kernel="quant_gemm_main",
        unknown_dtype="no quantised GEMM kernel takes this dtype on this target",
        types=(*CPP_TYPES, GemmQuantConfig),
        plain_types={
            "gemm_common": PLAIN_TYPES,
            "gemm_classic": CLASSIC_TYPES,
            name: (types.GemmQuantScale, types.GemmQuantPipeline, types.GemmQuantKind),
        },
        helpers=(types.block_size, derive.load_cluster, derive.store_cluster, resources.occupancy),
    )
    rules = RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(resources.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(types.block_size)
    configs = staticmethod(row.configs)

    def most_configs(self, values: Values) -> int:
        return len(values["dtype"]) * len(values.get("layout", row.RCR))

    def key(self, config: GemmQuantConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.layout, types.kind_of(config)

    def canonical(self, config: GemmQuantConfig) -> GemmQuantConfig:
        return _written_out(config)

    def kernel_name(self, config: GemmQuantConfig, when: When) -> str:
        return names.kernel_name(self.canonical(config))

    def identity(self, config: GemmQuantConfig) -> str:
        c = self.canonical(config)
        unnamed = (c.dtype, c.layout, c.warps, *c.pad, *c.vector, *c.k1, *c.lds_pad)
        return " ".join(map(str, (names.kernel_name(c), *unnamed)))

    def reach(self, config: GemmQuantConfig, when: When) -> tuple[Extent, ...]:
        m = ANY_SIZE.within(when.get("m"))
        n = ANY_SIZE._replace(step=shapes.n_step(config)).within(when.get("n"))
        k = shapes.k_sizes(config, when.get("k"))
        return (
            m if shapes.is_addressable(config, GemmProblem(m.first, n.first, k.first)) else NO_SIZE,
            *(n, k, ANY_CU_COUNT.within(when.get("cu_count"))),
            # 1 stands for a split that the caller asks for.
            Extent(0, int(has_block_scales(config) or shapes.has_atomic_add(config))),
        )

    def sizes_decide(self, config: GemmQuantConfig) -> bool:
        return not shapes.has_uneven_parts(config, config.split_k)

    def must_cover(self, config: GemmQuantConfig) -> tuple[Extent, ...]:
        m, n, k = aligned_sizes(config)
        if config.preshuffle:
            shortest = 1 if has_block_scales(config) else 3 * PRESHUFFLED_K
            n, k = n._replace(step=PRESHUFFLED_N), Extent(shortest, LARGEST_EXTENT, PRESHUFFLED_K)
        return m, n, k, ANY_CU_COUNT, Extent(0, 0)


@lru_cache(maxsize=4096)  # Tuned tables repeat a few kernels thousands of times.
def _written_out(c: GemmQuantConfig) -> GemmQuantConfig:
    """CK picks the instruction's K itself, so that of `warp_tile` becomes the shortest."""
    a, b = derive.operand_a(c), derive.operand_b(c)
    return c._replace(
        warp_tile=c.warp_tile._replace(k=resources.SHORT_K * resources.k_lanes(c)),
        scheduler=Scheduler.intrawave if c.scheduler == Scheduler.default_ else c.scheduler,
        vector=GemmVectors(derive.load_width(a), derive.load_width(b), derive.store_width(c)),
        k1=GemmGroupedK1(a.k1, b.k1),
        cluster_a=derive.load_cluster(c, a),
        cluster_b=derive.load_cluster(c, b),
        cluster_c=derive.store_cluster(c),
        shuffle=derive.shuffle(c),
    )


OP = QuantGemm()

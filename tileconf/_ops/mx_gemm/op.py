"""Block-scaled GEMM, as the rest of the package sees it."""

from collections.abc import Hashable, Iterator, Sequence

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._base.vocabulary import LARGEST_EXTENT, GemmMxScale
from tileconf._ck.hardware import GpuTarget, has_mfma
from tileconf._ops.fields import When
from tileconf._ops.gemm.op import OP as GEMM
from tileconf._ops.gemm.shapes import GemmProblem
from tileconf._ops.mx_gemm import config as types
from tileconf._ops.mx_gemm import names, resources, row, shapes
from tileconf._ops.mx_gemm.config import GemmMxConfig, GemmMxScales
from tileconf._ops.mx_gemm.rules import RULES
from tileconf._ops.op import CppNames, Op, Values

_ANY_CU_COUNT = Extent(0, LARGEST_EXTENT)


class MxGemm(Op[GemmMxConfig]):
    name = "mx_gemm"
    fields = row.MxGemmFields
    required = GEMM.required
    derived = ("epilogue", "pipeline", "scheduler", "pad", "scale_block", "scale_type")
    conditions = GEMM.conditions
    axes = conditions
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    has_block_scales = True
    cpp = CppNames(
        config="GemmMxConfig",
        when="GemmWhen",
        args="GemmMxArgs",
        main_kernel="scaled_gemm_main",
        types=(*GEMM.cpp.types, GemmMxScale, GemmMxScales, GemmMxConfig),
        helpers=(
            *(types.block_size, types.is_classic, types.usual_pipeline, types.usual_epilogue),
            *(resources.stored_bytes,),
        ),
    )

    def __init__(self) -> None:
        self.rules = RULES
        self.revision_has = types.revision_has
        self.lds_bytes = resources.lds_bytes
        self.can_run = shapes.can_run
        self.block_size = types.block_size

    def configs(self, values: Values, target: GpuTarget) -> Iterator[GemmMxConfig]:
        return row.configs(values, target)

    def most_configs(self, values: Values) -> int:
        return len(values["dtype"]) * len(values["layout"])

    def identity(self, config: GemmMxConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.blocks_per_cu}"

    def key(self, config: GemmMxConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.layout, config.scales

    def describe_key(self, config: GemmMxConfig) -> str:
        return f"{config.dtype} {config.layout} {config.scales}"

    def reach(self, config: GemmMxConfig, when: When) -> tuple[Extent, ...]:
        steps = {"m": shapes.m_step(config), "n": shapes.n_step(config), "k": config.tile.k}
        m, n, k = (ANY_SIZE._replace(step=step).within(when.get(axis)) for axis, step in steps.items())
        addressable = shapes.is_addressable(config, GemmProblem(m.first, n.first, k.first))
        return m if addressable else Extent(1, 0), n, k, _ANY_CU_COUNT.within(when.get("cu_count"))

    def must_cover(self, config: GemmMxConfig) -> tuple[Extent, ...]:
        """What the usual pipeline takes with its smallest tile."""
        steps = (
            (1, 32, 256) if has_mfma(config.target) else (shapes.m_step(config), shapes.n_step(config), 128)
        )
        return (*(ANY_SIZE._replace(step=step) for step in steps), _ANY_CU_COUNT)

    def describe_hole(self, problem: Sequence[int]) -> str:
        m, n, k, cu_count = problem
        device = f" on {cu_count} CUs" if cu_count else ""
        return (
            f"m={m}, n={n}, k={k}{device}; end with a general row: no `when`, and tile K 128 on gfx1250, "
            "or on gfx950 tile K 256, warp tile 16x16x128 and, for comp_async, N padded"
        )


OP = MxGemm()

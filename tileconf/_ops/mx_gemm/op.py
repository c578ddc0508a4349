"""The block-scaled GEMM op: its dispatch key, kernel ids, and the problems that each kernel takes."""

from collections.abc import Hashable

from tileconf._base.boxes import ANY_SIZE, Extent
from tileconf._ck.gemm_problems import GemmProblem
from tileconf._ck.gemm_types import block_size
from tileconf._ck.hardware import has_mfma
from tileconf._ck.layouts import a_is_row_major
from tileconf._ck.pipelines import Epilogue
from tileconf._ops.fields import When
from tileconf._ops.gemm_op import ANY_CU_COUNT, CPP_TYPES, NO_SIZE, PLAIN_TYPES, GemmOp
from tileconf._ops.mx_gemm import config as types
from tileconf._ops.mx_gemm import names, resources, row, shapes
from tileconf._ops.mx_gemm.config import GemmMxConfig, GemmMxScales
from tileconf._ops.mx_gemm.rules import RULES
from tileconf._ops.op import CppNames


class MxGemm(GemmOp[GemmMxConfig]):
    name = "mx_gemm"
    fields = row.MxGemmFields
    derived = ("epilogue", "pipeline", "scheduler", "pad", "scale_block", "scale_type")
    axes = GemmOp.conditions
    general_row = (
        "no `when`, and tile K 128 on gfx1250, "
        "or on gfx950 tile K 256, warp tile 16x16x128 and, for comp_async, N padded"
    )
    example_row = types.EXAMPLE_ROW
    kernel_name = staticmethod(names.kernel_name)
    read_name = staticmethod(names.read_name)
    has_block_scales = True
    cpp = CppNames(
        config="GemmMxConfig",
        problem="GemmProblem",
        when="GemmWhen",
        args="GemmMxArgs",
        main_kernel="scaled_gemm_main",
        unknown_dtype="no scaled GEMM kernel takes this dtype on this target",
        types=(*CPP_TYPES, GemmMxConfig),
        plain_types={"gemm_common": PLAIN_TYPES, name: (GemmMxScales,)},
        helpers=(
            *(block_size, types.is_classic, types.usual_pipeline, types.usual_epilogue),
            resources.stored_bytes,
        ),
    )
    rules = RULES
    revision_has = staticmethod(types.revision_has)
    lds_bytes = staticmethod(resources.lds_bytes)
    obstacle = staticmethod(shapes.obstacle)
    block_size = staticmethod(block_size)
    configs = staticmethod(row.configs)

    def identity(self, config: GemmMxConfig) -> str:
        return f"{self.kernel_name(config, {})} {config.blocks_per_cu}"

    def key(self, config: GemmMxConfig) -> tuple[Hashable, ...]:
        return config.dtype, config.layout, config.scales

    def reach(self, config: GemmMxConfig, when: When) -> tuple[Extent, ...]:
        steps = {"m": shapes.m_step(config), "n": shapes.n_step(config), "k": shapes.k_step(config)}
        m, n, k = (ANY_SIZE._replace(step=step).within(when.get(axis)) for axis, step in steps.items())
        addressable = shapes.is_addressable(config, GemmProblem(m.first, n.first, k.first))
        return m if addressable else NO_SIZE, n, k, ANY_CU_COUNT.within(when.get("cu_count"))

    def sizes_decide(self, config: GemmMxConfig) -> bool:
        return True

    def must_cover(self, config: GemmMxConfig) -> tuple[Extent, ...]:
        """What the usual pipeline takes with its smallest tile."""
        if has_mfma(config.target):
            # comp_async loads 16 bytes at a time, which is 32 elements of fp4.
            steps = (1 if a_is_row_major(config.layout) else 32, 32, 256)
        else:
            usual = config._replace(epilogue=Epilogue.tdm)
            steps = (shapes.m_step(usual), shapes.n_step(usual), 128)
        return (*(ANY_SIZE._replace(step=step) for step in steps), ANY_CU_COUNT)


OP = MxGemm()

"""Rules for the range of sizes, the CK revision, the element type and the head dimensions."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, DataType, is_size
from tileconf._ck.hardware import has_mfma
from tileconf._ops.fmha_bwd.config import FmhaConfig, lacks_gfx11, missing_from_ck
from tileconf._ops.fmha_bwd.rules.sources import POLICY
from tileconf._rules.rule import Fault, RuleSet, compiled, read, reported, run

RULES: RuleSet[FmhaConfig] = RuleSet()

_ROW_KEYS = {
    "hdim_q": "hdim_q hdim",
    "hdim_v": "hdim_v hdim",
    **dict.fromkeys(("bm0", "bk1", "bk3"), "bm0"),
    **{name: name for name in ("bn0", "bk0", "bk2", "bk4")},
    **{f"r{axis}{gemm}": f"warps{gemm}" for gemm in "012" for axis in "mnk"},
    **{f"w{axis}{gemm}": f"warp_tile{gemm}" for gemm in "01" for axis in "mnk"},
}
_SIGNED = ("occupancy", "max_seq_q", "qdo_slots")


def out_of_range(c: FmhaConfig) -> tuple[str, str]:
    """The row's fields, and the message."""
    sizes = [name for name in c._fields if name in _ROW_KEYS and not is_size(getattr(c, name))]
    name = (sizes or [name for name in _SIGNED if abs(getattr(c, name)) > LARGEST_SIZE])[0]
    lowest = -LARGEST_SIZE if name in _SIGNED else 1
    message = f"{name} is {getattr(c, name)}; it must be from {lowest} to {LARGEST_SIZE}"
    return _ROW_KEYS.get(name, name), message


def are_sizes(first: int, second: int, third: int) -> bool:
    return 1 <= first <= LARGEST_SIZE and 1 <= second <= LARGEST_SIZE and 1 <= third <= LARGEST_SIZE


@RULES.rule(
    Kind.COMPILE,
    example={"bk4": 0},
    evidence=read("2025.11", f"{POLICY} divides by these sizes"),
)
def size_range(c: FmhaConfig) -> Fault | None:
    """Every size must be from 1 to 65536.

    CK divides by head dimensions, tile sizes, warp counts and warp tiles at compile time. The upper
    bound is far past anything that fits in LDS.
    """
    if (
        are_sizes(c.hdim_q, c.hdim_v, c.bm0)
        and are_sizes(c.bn0, c.bk0, c.bk1)
        and are_sizes(c.bk2, c.bk3, c.bk4)
        and are_sizes(c.rm0, c.rn0, c.rk0)
        and are_sizes(c.rm1, c.rn1, c.rk1)
        and are_sizes(c.rm2, c.rn2, c.rk2)
        and are_sizes(c.wm0, c.wn0, c.wk0)
        and are_sizes(c.wm1, c.wn1, c.wk1)
        and -LARGEST_SIZE <= c.occupancy <= LARGEST_SIZE
        and -LARGEST_SIZE <= c.max_seq_q <= LARGEST_SIZE
        and -LARGEST_SIZE <= c.qdo_slots <= LARGEST_SIZE
    ):
        return None
    return Fault(*out_of_range(c))


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"targets": "gfx1153", "ck": "2025.11", "bn0": 64},
    repair={"ck": "2026.11"},
    evidence=read("2025.11", "core/config.hpp and block_fmha_bwd_pipeline_problem.hpp") + read("2026.11"),
)
def ck_revision(c: FmhaConfig) -> Fault | None:
    """The CK revision must have the target and the pipeline.

    CK 2025.11 knows neither gfx1153 nor gfx1250, and has no TDM pipelines. CK 2025.07 also lacks trload,
    fp32 and the WMMA targets.
    """
    return missing_from_ck(c)


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1100", "ck": "2025.11", "bn0": 64},
    repair={"ck": "2026.11"},
    evidence=run("2025.11", f"PTFromGemm0CToGemm1A in {POLICY}"),
    after=("ck-revision",),
)
def gfx11_revision(c: FmhaConfig) -> Fault | None:
    """FMHA backward on gfx11 needs CK 2026.11.

    CK 2025.11 builds it, but lacks the lane exchange that turns one WMMA's result into the next one's
    operand there, so dK and dV are wrong.
    """
    if not lacks_gfx11(c):
        return None
    return Fault("targets ck", f"CK {c.ck} has no correct FMHA backward for gfx11; that needs CK 2026.11")


@RULES.rule(
    Kind.UNSUPPORTED,
    code="dtype",
    example={"dtype": "fp8"},
    evidence=read("2025.11", "FmhaBwdDQDKDVKernel in fmha_bwd_kernel.hpp names only these three types"),
    after=("ck-revision",),
)
def element_type(c: FmhaConfig) -> Fault | None:
    """FMHA backward only supports fp16, bf16 and fp32.

    The kernel has no scaling for 8-bit types, and upstream defines no type set for them.
    """
    if c.dtype in (DataType.FP16, DataType.BF16, DataType.FP32):
        return None
    return Fault("dtype", f"FMHA backward has no {c.dtype} kernel; use fp16, bf16 or fp32")


@RULES.rule(
    Kind.WRONG_RESULT,
    example={"targets": "gfx1201", "dtype": "fp32", "bm0": 16, "bn0": 64},
    repair={"dtype": "fp16"},
    evidence=compiled("2025.11", "warp_gemm_dispatcher.hpp maps fp32 to MFMA only; on gfx1201")
    + run("2025.11")
    + read("2026.11", "the same, for gfx1250"),
    after=("dtype",),
)
def dtype_target(c: FmhaConfig) -> Fault | None:
    """fp32 needs a target with MFMA.

    Elsewhere CK's fp32 warp tiles compile to nothing, and the kernel multiplies nothing.
    """
    if c.dtype != DataType.FP32 or has_mfma(c.target):
        return None
    return Fault("dtype targets", f"CK has no fp32 matrix instruction for {c.target}; use fp16 or bf16")


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"hdim": None, "hdim_q": 128, "hdim_v": 64},
    repair={"hdim_v": 128},
    evidence=reported("rocm_ck's dqdkdv_spec.hpp refuses it, and no tile has it, though some would build"),
    after=("ck-revision",),
)
def hdim_symmetry(c: FmhaConfig) -> Fault | None:
    """FMHA backward requires hdim_q == hdim_v.

    Upstream runs a problem with unequal head dimensions on the tile of the larger one, padded. The trload
    pipelines size the dO buffer by hdim_q.
    """
    if c.hdim_q == c.hdim_v:
        return None
    return Fault(
        "hdim_v hdim_q hdim",
        f"requires hdim_q == hdim_v, but they are {c.hdim_q} and {c.hdim_v}; "
        f"write hdim {max(c.hdim_q, c.hdim_v)} and pad the smaller one",
    )

"""Rules for the range of sizes, the CK revision and the block size. They run first."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, is_size
from tileconf._ck import gemm_rules
from tileconf._ops.gemm.config import GemmConfig
from tileconf._ops.gemm.support import missing_from_ck
from tileconf._rules.rule import Fault, RuleSet, read, run

RULES: RuleSet[GemmConfig] = RuleSet()


def size_range(c: GemmConfig) -> Fault | None:
    if not is_size(c.split_k):
        return Fault("split_k", f"split_k needs a value from 1 to {LARGEST_SIZE}")
    if abs(c.ring.slots) > LARGEST_SIZE or abs(c.ring.lag) > LARGEST_SIZE:
        ring = f"a ring of {c.ring.slots} slots with lag {c.ring.lag}"
        return gemm_rules.size_range(c) or Fault("pipeline", f"{ring} is out of range")
    return gemm_rules.size_range(c)


RULES.adopt(gemm_rules.size_range, test=size_range, example={"tile": "128x128x131072"})


@RULES.rule(
    Kind.UNSUPPORTED,
    example={"targets": "gfx1250", "ck": "2025.11", "warp_tile": "16x16x32"},
    repair={"ck": "2026.11"},
    evidence=read("2025.11", "core/config.hpp, and the headers in ops/gemm/pipeline/ and ops/epilogue/"),
)
def ck_revision(c: GemmConfig) -> Fault | None:
    """The CK revision must have the target, the pipeline, the epilogue and the reduction.

    CK 2025.11 knows neither gfx1153 nor gfx1250, and has no TDM pipeline or epilogue. Its Stream-K has no
    tree, and cannot give compv4 a second LDS buffer. CK 2025.07 also lacks Stream-K, compv6, comp_async,
    fp32 and the WMMA targets.
    """
    return missing_from_ck(c)


RULES.adopt(
    gemm_rules.block_size_limit,
    example={"tile": "256x128x32", "warps": "8x4x1"},
    repair={"warps": "4x4x1"},
    after=("ck-revision",),
    confirmed=run("2025.11"),
)

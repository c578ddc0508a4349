"""Rules for the range of sizes, the CK revision and the block size. They run first."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, is_size
from tileconf._ck import gemm_rules
from tileconf._ck.pipelines import is_tdm_epilogue, needs_tdm
from tileconf._ck.revisions import knows_target
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, revision_has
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
    tree, and cannot give compv4 a second LDS buffer.
    """
    if revision_has(c):
        return None
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", f"CK {c.ck} does not know {c.target}; CK 2026.11 does")
    if needs_tdm(c.pipeline):
        return Fault("pipeline ck", f"CK {c.ck} has no {c.pipeline} pipeline; CK 2026.11 has, for gfx1250")
    if is_tdm_epilogue(c.epilogue):
        return Fault("epilogue ck", f"CK {c.ck} has no {c.epilogue} epilogue; use cshuffle or default")
    if c.stream_k == GemmStreamK.tree:
        return Fault("stream_k ck", f"CK {c.ck} has no tree reduction; use linear")
    return Fault("pipeline stream_k ck", f"CK {c.ck} has no Stream-K on {c.pipeline}; use compv3 or mem")


RULES.adopt(
    gemm_rules.block_size_limit,
    example={"tile": "256x128x32", "warps": "8x4x1"},
    repair={"warps": "4x4x1"},
    after=("ck-revision",),
    confirmed=run("2025.11"),
)

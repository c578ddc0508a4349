"""What every other rule takes for granted."""

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import LARGEST_SIZE, Mnk, is_size
from tileconf._ck.hardware import MAX_BLOCK_THREADS, wave_size
from tileconf._ck.revisions import knows_target
from tileconf._ops.gemm.config import NATIVE, GemmConfig, GemmStreamK, block_size, is_tdm_epilogue
from tileconf._ops.gemm.support import needs_tdm, revision_has
from tileconf._rules.rule import Fault, RuleSet, read, run

RULES: RuleSet[GemmConfig] = RuleSet()


def is_shape(shape: Mnk) -> bool:
    return 1 <= shape.m <= LARGEST_SIZE and 1 <= shape.n <= LARGEST_SIZE and 1 <= shape.k <= LARGEST_SIZE


@RULES.rule(
    "size-range",
    Kind.COMPILE,
    example={"tile": "128x128x131072"},
    repair={"tile": "128x128x64"},
    evidence=read("2025.11", "the block GEMMs in ops/gemm/block/ divide by these sizes"),
)
def size_range(c: GemmConfig) -> Fault | None:
    """Every size and count must lie between 1 and 65536.

    CK divides by them, and a tile near the upper bound is far past any GPU's LDS.
    """
    if not is_shape(c.tile):
        return Fault("tile", f"tile {c.tile} needs sizes from 1 to {LARGEST_SIZE}")
    if not is_shape(c.warps):
        return Fault("warps", f"warps {c.warps} needs counts from 1 to {LARGEST_SIZE}")
    if not is_shape(c.warp_tile):
        return Fault("warp_tile", f"warp tile {c.warp_tile} needs sizes from 1 to {LARGEST_SIZE}")
    if not is_size(c.blocks_per_cu):
        return Fault("blocks_per_cu", f"blocks_per_cu is {c.blocks_per_cu}; use 1 to {LARGEST_SIZE}")
    if c.vector != NATIVE and min(c.vector.a, c.vector.b, c.vector.c) < 0:
        return Fault("vector", f"vector {c.vector} needs widths from 1 up, or 0 for the native one")
    if abs(c.ring.slots) > LARGEST_SIZE or abs(c.ring.lag) > LARGEST_SIZE:
        return Fault("pipeline", f"a ring of {c.ring.slots} slots with lag {c.ring.lag} is out of range")
    return None


@RULES.rule(
    "ck-revision",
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


@RULES.rule(
    "block-size",
    Kind.WRONG_RESULT,
    example={"tile": "256x128x32", "warps": "8x4x1"},
    repair={"warps": "4x4x1"},
    evidence=run("2025.11", "host/kernel_launch.hpp passes the block size as a launch bound"),
    after=("ck-revision",),
)
def block_size_limit(c: GemmConfig) -> Fault | None:
    """A workgroup must have at most 1024 threads.

    No AMD GPU starts a larger one. The compiler lowers the bound without a word, so the kernel builds and
    every launch of it fails. comp_tdm_pc adds two producer waves to those in `warps`.
    """
    if block_size(c) <= MAX_BLOCK_THREADS:
        return None
    return Fault(
        "warps",
        f"warps {c.warps} launches {block_size(c)} threads; "
        f"the limit is {MAX_BLOCK_THREADS}, which is {MAX_BLOCK_THREADS // wave_size(c.target)} waves",
    )

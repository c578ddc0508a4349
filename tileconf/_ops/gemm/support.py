"""Finds the target, pipeline, epilogue or Stream-K form that a GEMM config asks for and its CK lacks."""

from tileconf._base.vocabulary import DataType
from tileconf._ck.hardware import Isa, has_mfma, isa
from tileconf._ck.pipelines import Epilogue, Pipeline, needs_tdm
from tileconf._ck.revisions import facts, knows_target, unknown_target_text
from tileconf._ops.gemm.config import GemmConfig, GemmStreamK, is_stream_k
from tileconf._rules.rule import Fault


def has_pipeline(c: GemmConfig) -> bool:
    if c.pipeline == Pipeline.compv6:
        return facts(c.ck).has_compv6
    if c.pipeline == Pipeline.comp_async:
        return facts(c.ck).has_comp_async
    if not needs_tdm(c.pipeline):
        return True
    if c.pipeline == Pipeline.comp_tdm_v3:
        return facts(c.ck).has_tdm_v3
    return facts(c.ck).has_tdm_pc if c.pipeline == Pipeline.comp_tdm_pc else facts(c.ck).has_tdm


def has_epilogue(c: GemmConfig) -> bool:
    if c.epilogue == Epilogue.tdmstaged:
        return facts(c.ck).has_tdm_pc
    return c.epilogue != Epilogue.tdm or facts(c.ck).has_tdm


def missing_stream_k(c: GemmConfig) -> Fault | None:
    ck = facts(c.ck)
    if not ck.has_stream_k:
        return Fault("stream_k ck", f"CK {c.ck} has no Stream-K; CK 2025.11 has")
    if c.stream_k == GemmStreamK.tree and not ck.has_stream_k_tree:
        return Fault("stream_k ck", f"CK {c.ck} has no tree reduction; use linear")
    if isa(c.target) == Isa.gfx1250 and not ck.has_stream_k_gfx1250:
        return Fault("stream_k targets ck", f"CK {c.ck} has no Stream-K on {c.target}; CK 2026.11 has")
    # Its kernel hands the pipeline one LDS array.
    if (c.pipeline == Pipeline.compv4 and not ck.has_one_lds_array) or (
        c.pipeline in (Pipeline.comp_tdm, Pipeline.comp_tdm_v2) and not ck.has_stream_k_tdm
    ):
        return Fault("pipeline stream_k ck", f"CK {c.ck} has no Stream-K on {c.pipeline}; use compv3 or mem")
    return None


def missing_from_ck(c: GemmConfig) -> Fault | None:
    ck = facts(c.ck)
    if not knows_target(c.ck, c.target):
        return Fault("targets ck", unknown_target_text(c.ck, c.target))
    if not ck.has_universal_gemm:
        return Fault("ck", f"CK {c.ck} has no UniversalGemmKernel, which GEMM needs; CK 2025.07 has")
    if not ck.has_tile_wmma and not has_mfma(c.target):
        return Fault("targets ck", f"CK {c.ck} has no warp tile for {c.target}; CK 2025.11 has")
    if not ck.has_fp32_tiles and c.dtype.a == DataType.FP32:
        return Fault("dtype ck", f"CK {c.ck} has no fp32 warp tile; CK 2025.11 has")
    if not has_pipeline(c):
        later = "2026.11 has, for gfx1250" if needs_tdm(c.pipeline) else "2025.11 has"
        return Fault("pipeline ck", f"CK {c.ck} has no {c.pipeline} pipeline; CK {later}")
    if not has_epilogue(c):
        return Fault("epilogue ck", f"CK {c.ck} has no {c.epilogue} epilogue; use cshuffle or default")
    return missing_stream_k(c) if is_stream_k(c) else None


def revision_has(c: GemmConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    return missing_from_ck(c) is None


def ignores_persistent(c: GemmConfig) -> bool:
    if needs_tdm(c.pipeline):  # Stream-K has a persistent loop of its own.
        return c.pipeline != Pipeline.comp_tdm_pc and not is_stream_k(c)
    if c.pipeline == Pipeline.compv4:
        return not facts(c.ck).has_persistent_compv4
    if c.pipeline == Pipeline.compv6:
        return not facts(c.ck).has_persistent_compv6
    if c.pipeline == Pipeline.comp_async:
        return not facts(c.ck).has_persistent_async
    return c.pipeline == Pipeline.compv5

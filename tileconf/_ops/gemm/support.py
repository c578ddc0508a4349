"""Which CK revision has which targets and features."""

from tileconf._ck.revisions import facts, knows_target
from tileconf._ops.gemm.config import (
    GemmConfig,
    GemmStreamK,
    Pipeline,
    is_stream_k,
    is_tdm_epilogue,
    is_tdm_pipeline,
)

PIPELINES_WITH_TDM = (*filter(is_tdm_pipeline, Pipeline), Pipeline.preshuffle_tdm)


def needs_tdm(pipeline: Pipeline) -> bool:
    return pipeline in PIPELINES_WITH_TDM


def revision_has(c: GemmConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    ck = facts(c.ck)
    if c.stream_k == GemmStreamK.tree and not ck.has_stream_k_tree:
        return False
    if is_stream_k(c) and c.pipeline == Pipeline.compv4 and not ck.has_stream_k_compv4:
        return False
    uses_tdm = needs_tdm(c.pipeline) or is_tdm_epilogue(c.epilogue)
    return knows_target(c.ck, c.target) and (ck.has_tdm or not uses_tdm)

"""Which CK revision has which targets and features."""

from tileconf._base.vocabulary import CkRevision
from tileconf._ck.hardware import HARDWARE
from tileconf._ops.gemm.config import (
    GemmConfig,
    GemmStreamK,
    Pipeline,
    is_stream_k,
    is_tdm_epilogue,
    is_tdm_pipeline,
)

PIPELINES_WITH_TDM = (*filter(is_tdm_pipeline, Pipeline), Pipeline.preshuffle_tdm)
_CK_2025 = CkRevision.v2025_11


def is_ck_2025(c: GemmConfig) -> bool:
    return c.ck == _CK_2025


def needs_tdm(pipeline: Pipeline) -> bool:
    return pipeline in PIPELINES_WITH_TDM


def revision_has(c: GemmConfig) -> bool:
    """Whether revision `c.ck` has this config's target and features at all."""
    if not is_ck_2025(c):
        return True
    if is_stream_k(c) and (c.stream_k == GemmStreamK.tree or c.pipeline == Pipeline.compv4):
        return False
    return HARDWARE[c.target].in_ck_2025_11 and not needs_tdm(c.pipeline) and not is_tdm_epilogue(c.epilogue)

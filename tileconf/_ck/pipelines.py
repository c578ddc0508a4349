"""The pipelines, schedulers and epilogues of CK's GEMMs, and the groups that they fall into."""

from tileconf._base.vocabulary import Word


class Pipeline(Word):
    mem = "mem"
    compv3 = "compv3"
    compv4 = "compv4"
    compv5 = "compv5"
    compv6 = "compv6"
    comp_async = "comp_async"
    comp_tdm = "comp_tdm"
    comp_tdm_v2 = "comp_tdm_v2"
    comp_tdm_v3 = "comp_tdm_v3"
    comp_tdm_pc = "comp_tdm_pc"
    preshufflev2 = "preshufflev2"
    preshuffle_tdm = "preshuffle_tdm"


class Scheduler(Word):
    intrawave = "intrawave"
    interwave = "interwave"
    default_ = "default"


class Epilogue(Word):
    cshuffle = "cshuffle"
    default_ = "default"
    tdm = "tdm"
    tdmstaged = "tdmstaged"


PACKED_B_PIPELINES = (Pipeline.preshufflev2, Pipeline.preshuffle_tdm)
ONE_BUFFER_PIPELINES = (Pipeline.compv3, Pipeline.mem, Pipeline.compv5, Pipeline.compv6)
_TDM_PIPELINES = (Pipeline.comp_tdm, Pipeline.comp_tdm_v2, Pipeline.comp_tdm_v3, Pipeline.comp_tdm_pc)
_PIPELINES_WITH_TDM = (*_TDM_PIPELINES, Pipeline.preshuffle_tdm)
_TDM_EPILOGUES = (Epilogue.tdm, Epilogue.tdmstaged)


def is_tdm_pipeline(pipeline: Pipeline) -> bool:
    return pipeline in _TDM_PIPELINES


def needs_tdm(pipeline: Pipeline) -> bool:
    """Also true of the preshuffle pipeline that loads with the TDM."""
    return pipeline in _PIPELINES_WITH_TDM


def is_tdm_epilogue(epilogue: Epilogue) -> bool:
    return epilogue in _TDM_EPILOGUES

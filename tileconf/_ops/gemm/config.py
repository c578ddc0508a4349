"""One GEMM kernel. Each type has a twin of the same name in cpp_include/tileconf/gemm/config.hpp."""

from typing import NamedTuple

from tileconf._base.vocabulary import DataType, Mnk, Word, usual_c_type, volume
from tileconf._ck.hardware import GpuTarget, wave_size
from tileconf._ck.revisions import NEWEST, CkRevision


class Layout(Word):
    """Row- or column-major, for A, B and C."""

    rcr = "rcr"
    rrr = "rrr"
    crr = "crr"
    ccr = "ccr"
    rcc = "rcc"
    rrc = "rrc"
    crc = "crc"
    ccc = "ccc"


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


class GemmStreamK(Word):
    """How the workgroups that share a tile of C add up their parts."""

    none = "none"
    atomic = "atomic"
    linear = "linear"
    tree = "tree"


class GemmTypes(NamedTuple):
    a: DataType
    b: DataType
    c: DataType

    def __str__(self) -> str:
        operands = f"{self.a}" if self.a == self.b else f"{self.a}_{self.b}"
        return operands if self.c == usual_c_type(self.a) else f"{operands}_c{self.c}"


class Pad(NamedTuple):
    m: bool
    n: bool
    k: bool


class Ring(NamedTuple):
    """comp_tdm_pc's LDS ring, written `comp_tdm_pc_s{slots}l{lag}`."""

    slots: int = 4
    lag: int = 0


class GemmVectors(NamedTuple):
    """The most elements in one access to A, B and C. 0 is the native width."""

    a: int = 0
    b: int = 0
    c: int = 0

    def __str__(self) -> str:
        return f"[{self.a}, {self.b}, {self.c}]"


NATIVE = GemmVectors(0, 0, 0)


class GemmConfig(NamedTuple):
    target: GpuTarget
    dtype: GemmTypes
    layout: Layout
    tile: Mnk
    warps: Mnk
    warp_tile: Mnk
    pipeline: Pipeline = Pipeline.compv3
    scheduler: Scheduler = Scheduler.intrawave
    epilogue: Epilogue = Epilogue.cshuffle
    pad: Pad = Pad(False, False, False)
    persistent: bool = False
    blocks_per_cu: int = 1
    ring: Ring = Ring()
    ck: CkRevision = NEWEST
    stream_k: GemmStreamK = GemmStreamK.none
    vector: GemmVectors = NATIVE


# What each rule's failing example starts from.
EXAMPLE_ROW: dict[str, object] = {
    "targets": "gfx942",
    "dtype": "fp16",
    "layout": "rcr",
    "tile": "128x128x64",
    "warps": "2x2x1",
    "warp_tile": "32x32x16",
}


# Named once, as looking a member up on its enum is slow before Python 3.12.
_ROW_MAJOR_A = (Layout.rcr, Layout.rrr, Layout.rcc, Layout.rrc)
_ROW_MAJOR_B = (Layout.rrr, Layout.crr, Layout.rrc, Layout.crc)
_ROW_MAJOR_C = (Layout.rcr, Layout.rrr, Layout.crr, Layout.ccr)
_TDM_PIPELINES = (Pipeline.comp_tdm, Pipeline.comp_tdm_v2, Pipeline.comp_tdm_v3, Pipeline.comp_tdm_pc)
_TDM_EPILOGUES = (Epilogue.tdm, Epilogue.tdmstaged)
_NO_STREAM_K = GemmStreamK.none


def a_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_A


def b_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_B


def c_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_C


def is_tdm_pipeline(pipeline: Pipeline) -> bool:
    return pipeline in _TDM_PIPELINES


def is_tdm_epilogue(epilogue: Epilogue) -> bool:
    return epilogue in _TDM_EPILOGUES


def is_stream_k(c: GemmConfig) -> bool:
    return c.stream_k != _NO_STREAM_K


def block_size(c: GemmConfig) -> int:
    producer_waves = 2 if c.pipeline == Pipeline.comp_tdm_pc else 0
    return (volume(c.warps) + producer_waves) * wave_size(c.target)

"""The vocabulary of every GEMM op. The enums and records have C++ twins in gemm_common/types.hpp."""

from typing import NamedTuple, Protocol

from tileconf._base.vocabulary import ELEMENT_BITS, DataType, Word, ceil_div, usual_c_type, volume
from tileconf._ck.hardware import wave_size
from tileconf._ck.revisions import CkRevision
from tileconf._ck.tiling import Tiled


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


class GemmVectors(NamedTuple):
    """The most elements in one access to A, B and C. 0 is the native width."""

    a: int = 0
    b: int = 0
    c: int = 0

    def __str__(self) -> str:
        return f"[{self.a}, {self.b}, {self.c}]"


NATIVE = GemmVectors(0, 0, 0)


class AnyGemm(Tiled, Protocol):
    """What the config of every GEMM op has."""

    @property
    def dtype(self) -> GemmTypes: ...
    @property
    def layout(self) -> Layout: ...


class TileGemm(AnyGemm, Protocol):
    """A kernel that is built on CK Tile's UniversalGemmKernel."""

    @property
    def pipeline(self) -> Pipeline: ...
    @property
    def scheduler(self) -> Scheduler: ...
    @property
    def epilogue(self) -> Epilogue: ...
    @property
    def pad(self) -> Pad: ...
    @property
    def vector(self) -> GemmVectors: ...
    @property
    def blocks_per_cu(self) -> int: ...
    @property
    def ck(self) -> CkRevision: ...


# A type that is narrower than a byte counts as one.
WHOLE_BYTES = {dtype: ceil_div(bits, 8) for dtype, bits in ELEMENT_BITS.items()}

# Named once, as looking a member up on its enum is slow before Python 3.12.
_ROW_MAJOR_A = (Layout.rcr, Layout.rrr, Layout.rcc, Layout.rrc)
_ROW_MAJOR_B = (Layout.rrr, Layout.crr, Layout.rrc, Layout.crc)
_ROW_MAJOR_C = (Layout.rcr, Layout.rrr, Layout.crr, Layout.ccr)
_TDM_PIPELINES = (Pipeline.comp_tdm, Pipeline.comp_tdm_v2, Pipeline.comp_tdm_v3, Pipeline.comp_tdm_pc)
_PIPELINES_WITH_TDM = (*_TDM_PIPELINES, Pipeline.preshuffle_tdm)
_TDM_EPILOGUES = (Epilogue.tdm, Epilogue.tdmstaged)
PACKED_B_PIPELINES = (Pipeline.preshufflev2, Pipeline.preshuffle_tdm)
ONE_BUFFER_PIPELINES = (Pipeline.compv3, Pipeline.mem, Pipeline.compv5, Pipeline.compv6)


def a_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_A


def b_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_B


def c_is_row_major(layout: Layout) -> bool:
    return layout in _ROW_MAJOR_C


def is_tdm_pipeline(pipeline: Pipeline) -> bool:
    return pipeline in _TDM_PIPELINES


def needs_tdm(pipeline: Pipeline) -> bool:
    return pipeline in _PIPELINES_WITH_TDM


def is_tdm_epilogue(epilogue: Epilogue) -> bool:
    return epilogue in _TDM_EPILOGUES


def block_size(c: TileGemm) -> int:
    producer_waves = 2 if c.pipeline == Pipeline.comp_tdm_pc else 0
    return (volume(c.warps) + producer_waves) * wave_size(c.target)

"""The operand types, pads and vector widths of a GEMM, and protocols for the fields of its config."""

from typing import NamedTuple, Protocol

from tileconf._base.vocabulary import ELEMENT_BITS, DataType, ceil_div, usual_c_type, volume
from tileconf._ck.hardware import wave_size
from tileconf._ck.layouts import Layout
from tileconf._ck.pipelines import Epilogue, Pipeline, Scheduler
from tileconf._ck.revisions import CkRevision
from tileconf._ck.tiling import Tiled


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


def block_size(c: TileGemm) -> int:
    producer_waves = 2 if c.pipeline == Pipeline.comp_tdm_pc else 0
    return (volume(c.warps) + producer_waves) * wave_size(c.target)

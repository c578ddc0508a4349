"""Names a warp tile's matrix instruction, and writes a kernel that only calls its builtin.

A chained warp tile is probed by the instruction that it repeats. Any other name is spelt from the row's own
shape and types, so that the compiler, and not the table of instructions, decides whether it exists.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tileconf._base.vocabulary import ELEMENT_BITS, DataType, GemmMxScale, Mnk
from tileconf._ck.hardware import GpuTarget, has_mfma, wave_size
from tileconf._ck.instructions import SCALED_FP4_SHAPE, SCALED_SHAPE, SCALED_TYPES
from tileconf._ck.warp_gemms import CHAINED_WMMA_TILE
from tileconf._ops.proof import Product

KERNEL_NAME = "tileconf_probe"
EMPTY_KERNEL = f'extern "C" __attribute__((global)) void {KERNEL_NAME}() {{}}\n'

_SCALE_FORMATS = (GemmMxScale.e8m0, GemmMxScale.e5m3, GemmMxScale.e4m3)  # by their codes
# A type's name in an instruction, and what holds it in the builtin's vectors.
_WIDE_TYPES = {
    DataType.FP32: ("f32", "float"),
    DataType.FP16: ("f16", "_Float16"),
    DataType.BF16: ("bf16", "__bf16"),
}
_FORMAT_OPERAND = re.compile(r"\b(?:matrix_[ab]_(?:scale_)?fmt|cbsz|blgp):\w+")
_MATRIX_LINE = re.compile(r"^\s+(v_(?:mfma|wmma)_\w+)(.*)$", re.M)


class Instruction(NamedTuple):
    spelling: str  # the mnemonic and its format operands, as the assembly has them
    builtin: str
    source: str


def spellings_in(assembly: str) -> list[str]:
    lines = _MATRIX_LINE.findall(assembly)
    return sorted({" ".join([mnemonic, *_FORMAT_OPERAND.findall(rest)]) for mnemonic, rest in lines})


def instruction_for(target: GpuTarget, product: Product) -> Instruction | None:
    """None if no instruction of the kind takes this pair of types, whatever the shape."""
    if product.a in SCALED_TYPES and product.b in SCALED_TYPES:
        return _scaled_mfma(target, product) if has_mfma(target) else _narrow_wmma(target, product)
    if product.a != product.b or product.scale_block or product.a not in (*_WIDE_TYPES, DataType.I8):
        return None
    shape = product.warp_tile
    if product.a == DataType.I8:
        lane = _Lane(target, shape, product.a, "int", "int")
        return lane.call(f"wmma_i32_{shape}_iu8", "true, *a, true, *b, *c, false, false")
    name, holder = _WIDE_TYPES[product.a]
    lane = _Lane(target, shape, product.a, holder, "float")
    return lane.call(f"wmma_f32_{shape}_{name}", "false, *a, false, *b, 0, *c, false, false")


def _scaled_mfma(target: GpuTarget, p: Product) -> Instruction:
    a, b = SCALED_TYPES.index(p.a), SCALED_TYPES.index(p.b)
    formats = [f"{name}:{code}" for name, code in (("cbsz", a), ("blgp", b)) if code]
    lane = _Lane(target, p.warp_tile, DataType.FP8, "int", "float")
    name = f"mfma_{_scale_word(p)}f32_{p.warp_tile}_f8f6f4"
    return lane.call(name, f"*a, *b, *c, {a}, {b}, 0, scales[0], 0, scales[1]", formats, p.scale_block)


def _narrow_wmma(target: GpuTarget, p: Product) -> Instruction:
    shape, all_fp4 = p.warp_tile, p.a == p.b == DataType.FP4
    if shape == CHAINED_WMMA_TILE:
        shape = SCALED_FP4_SHAPE if all_fp4 else SCALED_SHAPE
    elif not p.scale_block:
        lane = _Lane(target, shape, p.a, "int", "float")
        return lane.call(f"wmma_f32_{shape}_{p.a}_{p.b}", "*a, *b, 0, *c, false, false")

    if all_fp4 and shape.m != shape.n:
        suffix, widest, arguments, formats = "f4", DataType.FP4, "*a, *b, 0, *c", []
    else:
        suffix, widest = "f8f6f4", DataType.FP8
        arguments = f"{SCALED_TYPES.index(p.a)}, *a, {SCALED_TYPES.index(p.b)}, *b, 0, *c"
        formats = _named_formats("fmt:MATRIX_FMT", p.a, p.b, DataType.FP8)
    if p.scale_block:
        a, b = _SCALE_FORMATS.index(p.scale_a), _SCALE_FORMATS.index(p.scale_b)
        arguments += f", 0, {a}, scales[0], 0, {b}, scales[1], false, false"
        formats += _named_formats("scale_fmt:MATRIX_SCALE_FMT", p.scale_a, p.scale_b, GemmMxScale.e8m0)
    lane = _Lane(target, shape, widest, "int", "float")
    return lane.call(f"wmma_{_scale_word(p)}f32_{shape}_{suffix}", arguments, formats, p.scale_block)


def _scale_word(product: Product) -> str:
    return {0: "", 32: "scale_"}.get(product.scale_block, f"scale{product.scale_block}_")


def _named_formats(operand: str, a: str, b: str, unwritten: str) -> list[str]:
    sides = (("a", a), ("b", b))
    return [f"matrix_{side}_{operand}_{name.upper()}" for side, name in sides if name != unwritten]


class _Lane(NamedTuple):
    """One lane's part of A, B and C."""

    target: GpuTarget
    shape: Mnk
    element: DataType
    holder: str
    accumulator: str

    def call(
        self, name: str, arguments: str, formats: Sequence[str] = (), scale_block: int = 0
    ) -> Instruction:
        m, n, k = self.shape
        lanes = wave_size(self.target)
        per_holder = 32 // ELEMENT_BITS[self.element] if self.holder == "int" else 1
        a, b, c = (max(1, size // lanes) for size in (m * k // per_holder, n * k // per_holder, m * n))
        builtin = f"__builtin_amdgcn_{name}"
        # The scales are read from memory: for constant ones clang may choose the unscaled instruction.
        source = f"""\
template <class T, int size> using Vector = T __attribute__((ext_vector_type(size)));
extern "C" __attribute__((global)) void {KERNEL_NAME}(
    const Vector<{self.holder}, {a}>* a, const Vector<{self.holder}, {b}>* b,
    Vector<{self.accumulator}, {c}>* c, const {"long" if scale_block == 16 else "int"}* scales)
{{
    *c = {builtin}({arguments});
}}
"""
        return Instruction(" ".join([f"v_{name}", *formats]), builtin, source)

"""Tells a GPU's target from its product name, and knows how fast each family can multiply."""

import re
from functools import lru_cache
from typing import NamedTuple

from tileconf._ck.hardware import GpuTarget, Isa, isa


class Product(NamedTuple):
    name: str
    target: GpuTarget
    cu_count: int  # as HIP reports it, so of one die for the MI250s


_INSTINCTS = (
    Product("MI100", GpuTarget.gfx908, 120),
    Product("MI210", GpuTarget.gfx90a, 104),
    Product("MI250X", GpuTarget.gfx90a, 110),
    Product("MI250", GpuTarget.gfx90a, 104),
    Product("MI300A", GpuTarget.gfx942, 228),
    Product("MI300X", GpuTarget.gfx942, 304),
    Product("MI308X", GpuTarget.gfx942, 80),
    Product("MI325X", GpuTarget.gfx942, 304),
    Product("MI350X", GpuTarget.gfx950, 256),
    Product("MI355X", GpuTarget.gfx950, 256),
)
# Names that give the target, but not the number of compute units.
_SERIES = {
    "mi2[0-9]0|cdna2": GpuTarget.gfx90a,
    "mi3(00|08|25)|cdna3": GpuTarget.gfx942,
    "mi35[05]|cdna4": GpuTarget.gfx950,
    "mi45[05]": GpuTarget.gfx1250,
    "rx7900|w7[89]00": GpuTarget.gfx1100,
    "rx7[78]00|w7700": GpuTarget.gfx1101,
    "rx7600|w7[56]00": GpuTarget.gfx1102,
    "rx9060": GpuTarget.gfx1200,
    "rx9070|r9700": GpuTarget.gfx1201,
}
# As in "MI 300 X". The letter in "MI300 Accelerator" or "MI250 x8" starts another word, and is no suffix.
_GAP_IN_A_NAME = r"(?<=mi)[\s_-]+|[\s_-]+(?=[ax](?![a-z0-9]))"
_BRANDS = r"(?:(?:amd|instinct|radeon|ai|pro|nvidia|geforce|tesla|\(tm\)|\(r\)|[0-9]+ ?x)[\s_-]*)*"
_MODEL = (
    r"gfx[0-9]\w*|mi[ -]?[0-9]{2,3}|rx ?[0-9]{4}|[wr][79][0-9]00|[cr]dna|rtx|g?[abhv][1-3]00(?![0-9])|l40|h20"
)

# Dense TFLOPS on 16-bit operands of each family's fastest GPU. The Instinct figures are AMD's. A Radeon
# boosts past its rated clock, so its figure is for 3.5 GHz. gfx1250's is half of the announced 8-bit one.
_PEAK_TFLOPS = {
    Isa.gfx908: 185,
    Isa.gfx90a: 383,
    Isa.gfx942: 1308,
    Isa.gfx950: 2517,
    Isa.gfx11: 173,
    Isa.gfx12: 230,
    Isa.gfx1250: 10_000,
}


def peak_tflops(target: GpuTarget, operand_bits: int) -> float:
    """An upper bound: at best, operands of half the width are multiplied twice as fast, and 6 bits as 4."""
    return _PEAK_TFLOPS[isa(target)] * 16 / (4 if operand_bits < 8 else operand_bits)


def cu_counts(target: GpuTarget) -> list[int]:
    """Of the target's Instinct products."""
    return sorted({product.cu_count for product in _INSTINCTS if product.target == target})


def names_a_gpu(text: str) -> bool:
    """Of any maker, and whether or not its target is known."""
    return bool(re.match(rf"{_BRANDS}(?:{_MODEL})|(amd )?(instinct|radeon)|nvidia", text[:100].lower()))


def mentions_a_gpu(text: str) -> bool:
    """One of AMD's, anywhere in a text such as a host's name or a path."""
    return bool(re.search(r"(?<![a-z])(gfx[0-9]{2}[0-9a]|mi[ -]?[1-4][0-9]{2}(?![0-9]))", text.lower()))


@lru_cache(maxsize=256)
def product_of(text: str) -> Product | None:
    text = text[:100].lower()
    joined = re.sub(_GAP_IN_A_NAME, "", text)
    for product in _INSTINCTS:
        if product.name.lower() in joined:
            return product
    letters = re.sub(r"[\s_-]", "", text)
    for pattern, target in _SERIES.items():
        if found := re.search(f"(?:{pattern})(?:xtx|xt|gre)?", letters):
            return Product(found[0].upper(), target, 0)
    return None

"""How the waves of a workgroup cover a GEMM's block tile with warp tiles."""

from typing import Protocol

from tileconf._base.vocabulary import LARGEST_SIZE, Mnk
from tileconf._ck.hardware import GpuTarget, Isa, isa, registers_per_wave, wave_size
from tileconf._rules.rule import Fault


class Tiled(Protocol):
    """Any config with these fields."""

    @property
    def target(self) -> GpuTarget: ...
    @property
    def tile(self) -> Mnk: ...
    @property
    def warps(self) -> Mnk: ...
    @property
    def warp_tile(self) -> Mnk: ...


def is_shape(shape: Mnk) -> bool:
    return 1 <= shape.m <= LARGEST_SIZE and 1 <= shape.n <= LARGEST_SIZE and 1 <= shape.k <= LARGEST_SIZE


def m_repeat(c: Tiled) -> int:
    """How many warp tiles each wave computes along M."""
    return c.tile.m // (c.warps.m * c.warp_tile.m)


def n_repeat(c: Tiled) -> int:
    return c.tile.n // (c.warps.n * c.warp_tile.n)


def accumulator_registers(c: Tiled) -> int:
    return c.tile.m * c.tile.n // (c.warps.m * c.warps.n * wave_size(c.target))


def tile_step(c: Tiled) -> Mnk:
    """What the block tile must be a multiple of. CK Tile never splits K between waves."""
    k_waves = c.warps.k if isa(c.target) == Isa.gfx1250 else 1  # There, upstream's generators have the say.
    return Mnk(c.warps.m * c.warp_tile.m, c.warps.n * c.warp_tile.n, k_waves * c.warp_tile.k)


def has_mn_remainder(c: Tiled) -> bool:
    return c.tile.m % (c.warps.m * c.warp_tile.m) != 0 or c.tile.n % (c.warps.n * c.warp_tile.n) != 0


def has_remainder(c: Tiled) -> bool:
    if has_mn_remainder(c) or c.tile.k % c.warp_tile.k != 0:
        return True
    return c.warps.k > 1 and c.tile.k % tile_step(c).k != 0


def remainder_text(c: Tiled) -> str:
    parts = []
    for axis, size, step, width in zip("MNK", c.tile, tile_step(c), c.warp_tile, strict=True):
        if size % step:
            origin = "the warp tile" if step == width else f"{step // width} waves x warp tile {width}"
            parts.append(f"tile {axis} {size} is not a multiple of {step} ({origin})")
    return " and ".join(parts)


def thread_limit_fault(c: Tiled, threads: int, limit: int) -> Fault | None:
    if threads <= limit:
        return None
    waves = limit // wave_size(c.target)
    return Fault(
        "warps", f"warps {c.warps} launches {threads} threads; the limit is {limit}, which is {waves} waves"
    )


def spill_fault(c: Tiled, waves: int, operand_registers: int) -> Fault | None:
    budget = registers_per_wave(c.target, waves)
    if accumulator_registers(c) + operand_registers <= budget:
        return None
    return Fault(
        "tile warps",
        f"will spill: needs {accumulator_registers(c)} registers for C and {operand_registers} for A and B, "
        f"and a wave has {budget}; use a smaller tile",
    )

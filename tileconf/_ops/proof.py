"""`Op.proof`: how `verify` tests kernels besides compiling them, above all by running them on the CPU.

driver.hip, in the op's folder, launches a kernel on one problem and compares the result with a reference.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Generic, NamedTuple

from tileconf._base.vocabulary import DataType, GemmMxScale, Mnk, round_up
from tileconf._ops.sentinel import Sentinel
from tileconf._rules.rule import Config

Problem = dict[str, int]  # by the names that the op's driver reads

STRIDE_GAP = 16  # elements between lines; it keeps the widest vector aligned


class Product(NamedTuple):
    """What a wave multiplies at a time."""

    a: DataType
    b: DataType
    warp_tile: Mnk
    scale_block: int = 0  # 0 is unscaled
    scale_a: GemmMxScale = GemmMxScale.e8m0
    scale_b: GemmMxScale = GemmMxScale.e8m0


class StandIn(NamedTuple):
    """Another of CK's ops, which shares the inner layers of one that this CK lacks."""

    name: str
    flags: tuple[str, ...]  # that make the bridge instantiate it
    main_kernel: str  # in the symbols of its kernels


class Proof(ABC, Generic[Config]):
    # With classic CK's xdlops_gemm.hpp in a precompiled header, clang 22 picks other matrix instructions.
    can_precompile: ClassVar[bool] = False

    sentinels: ClassVar[tuple[Sentinel, ...]] = ()

    @abstractmethod
    def problems(self, config: Config, /) -> Iterable[Problem]:
        """Small problems that take the kernel down each of its paths."""

    def products(self, config: Config, /) -> Iterable[Product]:
        """The kernel's warp tiles, whose matrix instructions `verify` can probe for without CK."""
        return ()

    def stand_in(self, config: Config, /) -> StandIn | None:
        """For a config whose target revision `config.ck` knows, but whose op it lacks."""
        return None


def extent(tiles: int, tile: int, step: int = 1, ragged: bool = True) -> int:
    """A multiple of `step` that fills that many tiles: if ragged, and `step` allows, the last in part."""
    size = tiles * tile
    inside = range(round_up(size - tile + 1, step), size, step) if ragged else range(0)
    # With an odd count of steps, no wider vector divides it.
    choices = [each for each in inside if each // step % 2] or inside
    return choices[len(choices) * 2 // 3] if choices else round_up(size, step)

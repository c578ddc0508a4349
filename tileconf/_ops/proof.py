"""What `verify` can show of an op's kernels besides compiling them. An op may have a `PROOF` in proof.py."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, NamedTuple

from tileconf._base.vocabulary import DataType, GemmMxScale, Mnk
from tileconf._rules.rule import Config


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


class Proof(Generic[Config]):
    def products(self, config: Config) -> Iterable[Product]:
        """The kernel's warp tiles."""
        return ()

    def stand_in(self, config: Config) -> StandIn | None:
        """For a config whose target revision `config.ck` knows, but whose op it lacks."""
        return None


@cache
def find_proof(op_name: str) -> Proof[Any]:
    module = f"tileconf._ops.{op_name}.proof"
    proof: Proof[Any] = import_module(module).PROOF if find_spec(module) else Proof()
    return proof

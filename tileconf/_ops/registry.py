"""The ops, each imported when a table first asks for it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tileconf._ops.op import Op

if TYPE_CHECKING:
    from tileconf._ops.lookup import Lookup
    from tileconf._ops.tuner import Tuner

OP_NAMES = ("gemm", "fmha_bwd", "grouped_gemm", "mx_gemm")


def find_op(name: str) -> Op[Any]:
    op: Op[Any] = import_module(f"tileconf._ops.{name}.op").OP
    return op


def find_tuner(name: str) -> "Tuner[Any]":
    tuner: Tuner[Any] = import_module(f"tileconf._ops.{name}.tuner").TUNER
    return tuner


def find_lookup(name: str) -> "Lookup[Any]":
    lookup: Lookup[Any] = import_module(f"tileconf._ops.{name}.lookup").LOOKUP
    return lookup

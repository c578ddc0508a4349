"""The ops, each imported when a table first asks for it."""

from importlib import import_module
from typing import Any

from tileconf._ops.op import Op

OP_NAMES = ("gemm", "fmha_bwd")


def find_op(name: str) -> Op[Any]:
    op: Op[Any] = import_module(f"tileconf._ops.{name}.op").OP
    return op

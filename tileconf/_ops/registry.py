"""The list of ops. This is the only module outside an op's folder that names it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tileconf._ops.op import Op

OP_NAMES: list[str] = []  # in the order in which messages and docs list them
_PACKAGES: dict[str, str] = {}

# A new C++ name in namespace tileconf starts with one of these. Any other may be a stored table's name.
CPP_PREFIXES = ("Gemm", "Fmha")


def register(name: str, package: str) -> None:
    """`package` has the op as OP in its op.py. Call this before the compiler's modules are imported."""
    OP_NAMES.append(name)
    _PACKAGES[name] = package


def find_op(name: str) -> "Op[Any]":
    """Imports the op on first use, so that a command pays only for the ops in its tables."""
    op: Op[Any] = import_module(f"{_PACKAGES[name]}.op").OP
    return op


for _name in ("gemm", "fmha_bwd", "grouped_gemm", "mx_gemm", "quant_gemm", "fmha_fwd"):
    register(_name, f"tileconf._ops.{_name}")

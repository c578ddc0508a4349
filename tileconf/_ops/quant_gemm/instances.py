"""Reads one of AITER's lists of instances, a Python file, for the id that it gives each kernel's name."""

import ast
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._base.files import read_bytes
from tileconf._ops.quant_gemm.names import spell

_CLUSTERS = "cluster_a cluster_b"
_TAIL = f"k1:2 warp_tile:2 repeats:2 {_CLUSTERS} shuffle:2 cluster_c widths"
_BLOCK_SCALED = f"block:1 scale:3 block:3 {_TAIL}"
# An instance's arguments before its scheduler and pipeline: each group of the name, and how many numbers go
# into it. A group without a count is a list.
_ARGUMENTS = {
    "a8w8_rowwise": f"block:4 warp_tile:2 repeats:2 {_CLUSTERS} cluster_c widths shuffle:2",
    "a8w8_bpreshuffle": f"block:4 {_TAIL}",
    "a8w8_blockscale": _BLOCK_SCALED,
    "a8w8_blockscale_bpreshuffle": _BLOCK_SCALED,
}


def read_instances(path: str) -> tuple[str, dict[str, int]]:
    """The prefix of the family's names, and each name's first id. The file is parsed and never run."""
    try:
        nodes = list(ast.walk(ast.parse(read_bytes(Path(path)))))
    except (SyntaxError, ValueError, RecursionError):
        raise UsageError(f"--instances {path}: not a Python file") from None
    texts = (node.value for node in nodes if isinstance(node, ast.Constant))
    prefix = next((str(text) for text in texts if text in _ARGUMENTS), "")
    ids: dict[str, int] = {}
    for listed in (node for node in nodes if prefix and isinstance(node, ast.Dict)):
        for key, call in zip(listed.keys, listed.values, strict=True):
            # The defaults have negative ids, which are no constants to Python.
            if isinstance(key, ast.Constant) and isinstance(key.value, int) and isinstance(call, ast.Call):
                try:
                    ids.setdefault(_name(prefix, call), key.value)
                except (ValueError, TypeError, IndexError):
                    message = f"the arguments are not those of an {prefix} kernel"
                    raise UsageError(f"{path}:{call.lineno}: {message}") from None
    if not ids:
        raise UsageError(f"--instances {path}: no list of AITER's 8-bit kernels, as in gemm_a8w8_common.py")
    return prefix, ids


def _name(prefix: str, call: ast.Call) -> str:
    values = list(map(ast.literal_eval, call.args))
    sizes: dict[str, tuple[int, ...]] = {}
    for group, _, count in (word.partition(":") for word in _ARGUMENTS[prefix].split()):
        numbers = [values.pop(0) for _ in range(int(count))] if count else values.pop(0)
        sizes[group] = (*sizes.get(group, ()), *numbers)
    scheduler, version = values
    return spell(prefix, sizes, str(scheduler).lower(), f"v{version}")

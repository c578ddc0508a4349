"""Any kernel's name to an entry, or to the reason why it is none."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid
from tileconf._ck.hardware import FAMILIES, GpuTarget
from tileconf._exchange.importing import families, fmha_names, gemm_names, grouped_gemm_names, mx_gemm_names
from tileconf._exchange.importing.entry import Entry, Spelled, as_loaded
from tileconf._exchange.importing.ledger import LeftOut
from tileconf._exchange.importing.source import Place

_LONGEST_NAME = 400
_GEMM_READERS: dict[str, Callable[[str], Spelled | None]] = {
    "gemm": gemm_names.read_name,
    "grouped_gemm": grouped_gemm_names.read_name,
    "mx_gemm": mx_gemm_names.read_name,
}


def targets_of_family(family: str) -> tuple[GpuTarget, ...]:
    """Upstream names a family by what its targets start with, as gfx125."""
    return FAMILIES.get(family) or tuple(target for target in GpuTarget if target.startswith(family))


def read_name(place: Place, name: str) -> Entry:
    """Also takes the path of the kernel's source, library or benchmark. Raises LeftOut or Invalid."""
    return Entry(place, *_read(name))


def fields_of_name(name: str) -> tuple[str, dict[str, Any]]:
    """The op, and the row fields as a table's YAML would give them. Raises Invalid with the reason."""
    try:
        op, fields, _ = _read(name.strip())
    except LeftOut as reason:
        raise Invalid(str(reason)) from None
    return op, as_loaded(fields)


@lru_cache(maxsize=65536)  # Results repeat each name for every shape.
def _read(written: str) -> tuple[str, Spelled, tuple[GpuTarget, ...]]:
    name = re.split(r"[/\\]", written.lower())[-1][:_LONGEST_NAME].replace("\u00d7", "x")
    name = re.sub(r"^(benchmark_|lib(?=gemm))|(\.(cpp|hpp|hip|cu|so|o|exe|json))+$", "", name)
    for op, read in _GEMM_READERS.items():
        if fields := read(name):
            return op, fields, ()
    if attention := fmha_names.read_name(name):
        fields, family = attention
        if family and not targets_of_family(family):
            raise Invalid(f"tileconf knows no target of the family {family}")
        return "fmha_bwd", fields, targets_of_family(family) if family else ()
    if name.startswith(("grouped_gemm_xdl_", "grouped_gemm_wmma_")):
        raise Invalid("not a grouped GEMM kernel's whole name, as `tileconf list` prints it")
    if other := families.family_of(name):
        raise families.foreign(other)
    if name.startswith("fmha_bwd_"):
        raise Invalid("not a dQ/dK/dV kernel's whole name, as CK 2025.11 and later spell it")
    if name.startswith("gemm_"):
        form = "gemm_DTYPE_LAYOUT_PIPELINE_EPILOGUE_SCHEDULER_PADM_PADN_PADK_PERSISTENT_TILE_WARPS_WARPTILE"
        raise Invalid(f"not a GEMM kernel's whole name, which is {form}")
    raise Invalid(f"{quoted(written)} is no kernel name that tileconf knows")

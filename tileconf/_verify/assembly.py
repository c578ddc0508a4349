"""Reads what each kernel uses from the assembly of an AMDGPU code object."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_METADATA = re.compile(r"^\s*\.amdgpu_metadata$(.*)^\s*\.end_amdgpu_metadata$", re.M | re.S)
# Deeper keys describe a kernel's arguments.
_KERNEL_KEY = re.compile(r"^  [- ] \.(\w+): +'?([^'\n]+)'?$", re.M)
_FUNCTION_START = re.compile(r"^\s*\.type\s+(\S+),@function$", re.M)
_MATRIX_INSTRUCTION = re.compile(r"^\s+(v_(?:mfma|smfmac|wmma|swmmac)_\w+)", re.M)
_REFERENCE = re.compile(r"([\w.$]+)@(?:gotpc)?rel(?:32|64)")
_CALL = re.compile(r"^\s+s_(?:swap_?pc|call)_[bi]64\b", re.M)
_REMARK = re.compile(r"^; (NumVgprs|Occupancy): (\d+)$", re.M)


class Resources(NamedTuple):
    lds_bytes: int
    vgprs: int
    agprs: int
    sgprs: int
    vgpr_spills: int
    sgpr_spills: int
    scratch_bytes: int  # per lane
    occupancy: int | None  # waves per SIMD; the compiler may leave it to the linker
    matrix_instructions: list[str]
    has_call: bool = False  # to a function that was not inlined


def read_kernels(assembly: str) -> dict[str, Resources]:
    """By symbol. Raises ValueError for text that is cut short or is no such assembly."""
    metadata = _METADATA.search(assembly)
    if metadata is None:
        raise ValueError("it has no AMDGPU metadata")
    _, *parts = _FUNCTION_START.split(assembly[: metadata.start()])
    functions = dict(zip(parts[::2], parts[1::2], strict=True))
    entries = (dict(_KERNEL_KEY.findall(text)) for text in re.split(r"^(?=  - \.)", metadata[1], flags=re.M))
    try:
        return {entry["name"]: _resources(entry, functions) for entry in entries if "symbol" in entry}
    except KeyError as missing:
        raise ValueError(f"it lacks {missing}") from None


def _resources(entry: Mapping[str, str], functions: Mapping[str, str]) -> Resources:
    remarks = {name: int(value) for name, value in _REMARK.findall(functions[entry["name"]])}
    return Resources(
        lds_bytes=int(entry["group_segment_fixed_size"]),
        # Where one file holds both kinds, the metadata's count includes the AGPRs.
        vgprs=remarks.get("NumVgprs", int(entry["vgpr_count"])),
        agprs=int(entry.get("agpr_count", 0)),
        sgprs=int(entry["sgpr_count"]),
        vgpr_spills=int(entry.get("vgpr_spill_count", 0)),
        sgpr_spills=int(entry.get("sgpr_spill_count", 0)),
        scratch_bytes=int(entry["private_segment_fixed_size"]),
        occupancy=remarks.get("Occupancy"),
        matrix_instructions=_matrix_instructions(entry["name"], functions),
        has_call=bool(_CALL.search(functions[entry["name"]])),
    )


def _matrix_instructions(symbol: str, functions: Mapping[str, str]) -> list[str]:
    """Those of the functions that it calls too, as a large pipeline may not be inlined."""
    reached = [symbol]
    for caller in reached:
        reached += set(_REFERENCE.findall(functions[caller])).intersection(functions).difference(reached)
    return sorted({name for each in reached for name in _MATRIX_INSTRUCTION.findall(functions[each])})

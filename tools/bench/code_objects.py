"""Reads each GPU kernel's registers, LDS and instruction count from a HIP object file."""

import re
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

import yaml

_BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"


class Machine(NamedTuple):
    lds_bytes: int
    vgprs: int  # with the AGPRs
    sgprs: int
    spills: int
    instructions: int

    def is_no_worse_than(self, other: "Machine") -> bool:
        return (
            self.lds_bytes == other.lds_bytes
            and (self.vgprs <= other.vgprs and self.sgprs <= other.sgprs and self.spills <= other.spills)
            and abs(self.instructions - other.instructions) <= other.instructions / 100
        )


def kernels_of(path: Path, compiler: str) -> dict[str, Machine]:
    """By symbol. The compiler knows where its LLVM tools are."""
    code = path.with_suffix(".hsaco")
    code.write_bytes(_code_object(path.read_bytes()))

    def tool(name: str, *arguments: str) -> str:
        program = _output([compiler, f"-print-prog-name={name}"]).strip()
        return _output([program, *arguments, str(code)])

    _, *parts = re.split(r"^[0-9a-f]+ <(\S+)>:$", tool("llvm-objdump", "-d"), flags=re.M)
    # What follows a kernel's last s_endpgm is padding.
    counts = {
        symbol: len(re.findall(r"^\t\w", text.rpartition("s_endpgm")[0], re.M)) + 1
        for symbol, text in zip(parts[::2], parts[1::2], strict=True)
    }
    notes = tool("llvm-readelf", "--notes")
    metadata = yaml.safe_load(notes[notes.index("amdhsa.kernels:") : notes.rindex("\n...")])
    return {
        each[".name"]: Machine(
            each[".group_segment_fixed_size"],
            each[".vgpr_count"],
            each[".sgpr_count"],
            each[".vgpr_spill_count"] + each[".sgpr_spill_count"],
            counts[each[".name"]],
        )
        for each in metadata["amdhsa.kernels"]
    }


def _code_object(data: bytes) -> bytes:
    """Clang's offload bundle lists an offset, a size and a name for each target."""
    bundle = data[data.index(_BUNDLE_MAGIC) :]
    at = len(_BUNDLE_MAGIC) + 8
    while True:
        offset, size, length = struct.unpack_from("<3Q", bundle, at)
        at += 24 + length
        if b"amdgcn" in bundle[at - length : at]:
            return bundle[offset : offset + size]


def _output(command: list[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout

"""Maps each AMDGPU intrinsic to the function in cpp/ that models it."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from tileconf._ck.hardware import Hardware, Isa

SLOT_BYTES = 128  # as in cpp/device.hpp

Format = IntEnum("Format", "f32 f16 bf16 fp8_fnuz bf8_fnuz fp8_ocp bf8_ocp fp6 bf6 fp4 i8 u8 i32", start=0)
Family = IntEnum("Family", "mfma gfx11 gfx12", start=0)


class Model(NamedTuple):
    name: str
    constants: tuple[int, ...] = ()


_BY_NAME = {
    "s.barrier": Model("barrier"),
    # No wave can pass the wait before all have signalled, so meeting at the wait is one legal order.
    "s.barrier.signal": Model("wait"),
    "s.barrier.wait": Model("barrier"),
    "wave.barrier": Model("wait"),
    **dict.fromkeys(
        ("sched.barrier", "sched.group.barrier", "iglp.opt", "s.setprio", "s.sleep", "s.nop"),
        Model("nothing"),
    ),
    **{f"workitem.id.{axis}": Model("thread_id", (place,)) for place, axis in enumerate("xyz")},
    **{f"workgroup.id.{axis}": Model("workgroup_id", (place,)) for place, axis in enumerate("xyz")},
    "implicitarg.ptr": Model("hidden_arguments"),
    "dispatch.ptr": Model("dispatch_packet"),
    "wavefrontsize": Model("wave_size"),
    "mbcnt.lo": Model("count_lanes_below", (0,)),
    "mbcnt.hi": Model("count_lanes_below", (32,)),
    "ballot.i32": Model("ballot"),
    "ballot.i64": Model("ballot"),
    "ds.bpermute": Model("permute_backward"),
    "permlane32.swap": Model("swap_halves"),
    "permlanex16.i32": Model("permute_across_rows"),
    "exp2.f32": Model("exp2"),
    "log.f32": Model("log2"),
    "rcp.f32": Model("reciprocal"),
    "fmed3.f32": Model("median"),
    "sad.u16": Model("add_distances_16"),
    "perm": Model("permute_bytes"),
    "cvt.pkrtz": Model("pack_halves_toward_zero"),
}

_BUFFER = r"raw(?:\.ptr)?\.buffer"
_SUMS = {"fadd.f32": Format.f32, "fadd.v2f16": Format.f16, "fadd.v2bf16": Format.bf16, "add.i32": Format.i32}
_PRODUCT = re.compile(
    r"(?P<unit>mfma|wmma)(?P<scale>\.scale)?\.(?P<c>f32|i32)\.(?P<size>\d+)x(?P=size)x(?P<depth>\d+)\.?"
    r"(?P<a>f32|f16|bf16|iu?8|[bf][fp]8|f8f6f4)(?:\.(?P<b>[bf][fp]8))?(?:\.1k)?(?:\.v\d+\w+)*"
)
_SCALAR_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "ptr": 64}


def model_of(symbol: str, result: str, operands: Sequence[str], hardware: Hardware) -> Model | None:
    """`result` and `operands` are IR types."""
    if symbol == "__assert_fail":
        return Model("failed_assertion")
    name = symbol.removeprefix("llvm.amdgcn.")
    if name == symbol:
        return None
    if name in _BY_NAME:
        return _BY_NAME[name]
    if re.fullmatch(r"s\.wait(cnt|\.\w+cnt)", name):
        return Model("wait")
    if name.startswith("readfirstlane"):
        return Model("read_first_lane", (bytes_of(result),))
    if name.startswith("make.buffer.rsrc"):
        return Model("make_buffer")
    if re.fullmatch(rf"{_BUFFER}\.load\.lds", name):
        return Model("buffer_load_lds")
    if re.fullmatch(rf"{_BUFFER}\.load\.\w+", name):
        return Model("buffer_load", (bytes_of(result),))
    if re.fullmatch(rf"{_BUFFER}\.store\.\w+", name):
        return Model("buffer_store", (bytes_of(operands[0]),))
    if (found := re.fullmatch(rf"{_BUFFER}\.atomic\.(.+)", name)) and found[1] in _SUMS:
        return Model("buffer_add", (_SUMS[found[1]],))
    if found := re.fullmatch(r"ds\.read\.tr(8|16)\.b64\.\w+", name):
        return Model("read_transposed", (int(found[1]) // 8,))
    if found := re.fullmatch(r"cvt\.f32\.(fp8|bf8)", name):
        return Model("widen_8_bit_float", (_format(found[1], hardware),))
    if found := re.fullmatch(r"cvt\.(scalef32\.)?pk\.(f32|f16|bf16)\.(fp8|bf8)", name):
        return Model("widen_8_bit_pair", (_format(found[3], hardware), Format[found[2]], bool(found[1])))
    if found := re.fullmatch(r"cvt\.pk\.(fp8|bf8)\.f32", name):
        return Model("pack_8_bit_floats", (_format(found[1], hardware),))
    if found := _PRODUCT.fullmatch(name):
        return _product(found, result, hardware)
    return None


def bytes_of(ir_type: str) -> int:
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", ir_type):
        return int(vector[1]) * bytes_of(vector[2])
    return (_SCALAR_BITS.get(ir_type) or int(ir_type.removeprefix("i"))) // 8


def _format(name: str, hardware: Hardware) -> int:
    if name in ("fp8", "bf8"):
        return Format[f"{name}_{'ocp' if hardware.ocp_fp8 else 'fnuz'}"]
    # The last two take their formats from operands.
    return Format[{"iu8": "i8", "f8f6f4": "fp8_ocp"}.get(name, name)]


def _product(name: re.Match[str], result: str, hardware: Hardware) -> Model | None:
    families = {Isa.gfx11: Family.gfx11, Isa.gfx12: Family.gfx12}
    family = Family.mfma if hardware.wave_size == 64 else families.get(hardware.isa)
    if family is None or (family == Family.mfma) != (name["unit"] == "mfma"):
        return None
    size = int(name["size"])
    blocks = bytes_of(result) // 4 * hardware.wave_size // size**2
    formats = (_format(each, hardware) for each in (name["a"], name["b"] or name["a"], name["c"]))
    model = f"{name['unit']}_{name['a']}" if name["a"] in ("iu8", "f8f6f4") else name["unit"]
    return Model(model, (family, size, int(name["depth"]), blocks, *formats))

"""Turns a piece of inline assembly into an IR function, one instruction at a time."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from tileconf._verify.emulator.calls import Calls, Value, define, parameters
from tileconf._verify.emulator.intrinsics import Model

_OPERAND = r"\$\{?(\d+)\}?"
_BYTES = {"byte": 1, "short": 2, "dword": 4, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16}
_ADDRESS = rf"{_OPERAND}, {_OPERAND}, 0 offen offset:{_OPERAND}"  # offset, descriptor and immediate offset
_STORE = re.compile(rf"buffer_store_({'|'.join(_BYTES)}) {_OPERAND}, {_ADDRESS}")
_LOAD = re.compile(rf"buffer_load_(dword(?:x[234])?) \$0, {_ADDRESS}")
_LOAD_TO_LDS = re.compile(rf"buffer_load_(dword(?:x4)?) {_ADDRESS} lds")
_WRITE_M0 = re.compile(rf"s_mov_b32 m0, {_OPERAND}|s_add_u32 m0, {_OPERAND}, m0")
_NARROW_EXEC = re.compile(rf"v_cmpx_le_u32 exec, 1, {_OPERAND}")
_RESTORE_EXEC = re.compile(rf"s_mov_b64 exec,? {_OPERAND}")
_WITHOUT_OPERANDS = {
    r"s_nop \S+|s_icache_inv|s_setprio \S+": Model("nothing"),
    r"s_waitcnt\w* .+|s_wait_\w+cnt \S+|s_barrier_signal -1": Model("wait"),
    r"s_barrier|s_barrier_wait -1": Model("barrier"),
}
_ARITHMETIC = {
    "v_sad_u32": Model("add_distance_32"),
    "v_and_or_b32": Model("mask_and_set"),
    "v_pk_add_f16": Model("add_half_pairs"),
    "v_pk_fma_f16": Model("multiply_add_half_pairs"),
}
_ROUND_TO_BF16 = re.compile(
    r"v_cmp_u_f32 \$0, \$1, \$1; v_add3_u32 \$1, \$1, \$2, 1; v_cndmask_b32 \$1, \$1, \$3, \$0"
)
_ROUND_TO_EVEN_BF16 = (
    "v_cmp_u_f32 $0, $2, $2; v_bfe_u32 $1, $2, 16, 1; v_add3_u32 $1, $2, $1, $3; "
    "v_cndmask_b32 $2, $1, $4, $0; v_lshrrev_b32 $2, 16, $2"
)


class NoModel(Exception):
    """Its argument names the instruction."""


def instructions(text: str) -> list[str]:
    """`text` is escaped as in IR."""
    plain = re.sub(r"\\([0-9A-F]{2})", lambda escape: chr(int(escape[1], 16)), text)
    lines = (" ".join(line.partition(";")[0].split()) for line in plain.splitlines())
    return [line for line in lines if line]


def translate(
    symbol: str, text: str, constraints: str, result: str, types: Sequence[str], calls: Calls
) -> str:
    listed = instructions(text)
    given = parameters(types)
    kinds = [each for each in constraints.split(",") if each and not each.startswith("~")]
    outputs = sum(each.startswith("=") for each in kinds)
    whole = NoModel(f"inline assembly `{'; '.join(listed)}`")
    places = "".join(each.lstrip("=&") for each in kinds)
    if _ROUND_TO_BF16.fullmatch("; ".join(listed)) and places == "svvv01":
        return define(symbol, result, given, _round_to_bf16(result, given, to_even=False))
    if "; ".join(listed) == _ROUND_TO_EVEN_BF16 and places == "svvvv12":
        return define(symbol, result, given, _round_to_bf16(result, given, to_even=True))
    if outputs > 1 or any("*" in each for each in kinds):
        raise whole
    # An output that is tied to an input starts as that input.
    tied = [given[place - outputs] for place, kind in enumerate(kinds) if kind == "0"]
    registers = [*(tied or [Value(result, "")] * outputs), *given]

    def leave() -> str:
        return f"ret {result} {registers[0].name}" if outputs else "ret void"

    body = []
    listed = list(dropwhile(lambda each: each.startswith("s_nop"), listed))
    if len(listed) > 2 and (narrowed := _NARROW_EXEC.fullmatch(listed[0])):
        if outputs > len(tied) or not _RESTORE_EXEC.fullmatch(listed[-1]):
            raise whole
        body.append(f"%active = icmp ne i32 {registers[int(narrowed[1])].name}, 0")
        body += ["br i1 %active, label %go, label %skip", "skip:", leave(), "go:"]
        listed = listed[1:-1]
    for number, instruction in enumerate(listed):
        body += _instruction(instruction, f"%v{number}", registers, outputs, calls)
    if outputs and not registers[0].name:
        raise whole
    return define(symbol, result, given, [*body, leave()])


def _round_to_bf16(result: str, given: Sequence[Value], *, to_even: bool) -> list[str]:
    """Several instructions as one, as they pass on a mask of lanes that nothing else reads.

    CK's rounding to even leaves its result in the low half of its third output, and the other rounding in the
    high half of its second.
    """
    increment, nan, _, value = (each.name for each in given)
    return [
        f"%is_nan = fcmp uno float {value}, {value}",
        f"%bits = bitcast float {value} to i32",
        f"%sum = add i32 %bits, {increment}",
        "%high = lshr i32 %bits, 16",
        "%odd = and i32 %high, 1",
        f"%carried = add i32 %sum, {'%odd' if to_even else 1}",
        f"%chosen = select i1 %is_nan, i32 {nan}, i32 %carried",
        f"%placed = lshr i32 %chosen, {16 if to_even else 0}",
        "%rounded = bitcast i32 %placed to float",
        f"%outputs = insertvalue {result} zeroinitializer, float %rounded, {2 if to_even else 1}",
        f"ret {result} %outputs",
    ]


def _instruction(text: str, fresh: str, registers: list[Value], outputs: int, calls: Calls) -> list[str]:
    for pattern, model in _WITHOUT_OPERANDS.items():
        if re.fullmatch(pattern, text):
            return calls.call(model, [])
    if store := _STORE.fullmatch(text):
        data, offset, descriptor, immediate = (registers[int(each)] for each in store.groups()[1:])
        operands = [data, descriptor, Value("i32", fresh), Value("i32", "0")]
        model = Model("buffer_store", (_BYTES[store[1]],))
        return [f"{fresh} = add i32 {offset.name}, {immediate.name}", *calls.call(model, operands)]
    if outputs and (load := _LOAD.fullmatch(text)):
        offset, descriptor, immediate = (registers[int(each)] for each in load.groups()[1:])
        registers[0] = Value(registers[0].type, fresh)
        operands = [descriptor, Value("i32", f"{fresh}.at"), Value("i32", "0")]
        loading = calls.call(Model("buffer_load", (_BYTES[load[1]],)), operands, registers[0])
        return [f"{fresh}.at = add i32 {offset.name}, {immediate.name}", *loading]
    if load := _LOAD_TO_LDS.fullmatch(text):
        offset, descriptor, immediate = (registers[int(each)] for each in load.groups()[1:])
        if outputs:  # CK names one only to keep the compiler from moving the load.
            registers[0] = Value(registers[0].type, "zeroinitializer")
        size, none = Value("i32", str(_BYTES[load[1]])), Value("i32", "0")
        return calls.call(Model("buffer_load_to_m0"), [descriptor, none, size, offset, none, immediate])
    if write := _WRITE_M0.fullmatch(text):
        return calls.call(Model("write_m0", (bool(write[2]),)), [registers[int(write[1] or write[2])]])
    arithmetic = re.fullmatch(r"(\w+) \$0((?:, \$\d+)+)", text)
    if outputs and arithmetic and arithmetic[1] in _ARITHMETIC:
        operands = [registers[int(each)] for each in re.findall(r"\d+", arithmetic[2])]
        registers[0] = Value(registers[0].type, fresh)
        return calls.call(_ARITHMETIC[arithmetic[1]], operands, registers[0])
    raise NoModel(f"inline assembly `{text}`")

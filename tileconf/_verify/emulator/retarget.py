"""Rewrites a kernel file's AMDGPU IR for the host, where the runtime in cpp/ stands for the GPU."""

import re
from collections.abc import Mapping
from math import prod
from typing import NamedTuple

from tileconf._ck.hardware import HARDWARE, GpuTarget
from tileconf._verify.emulator import inline_assembly
from tileconf._verify.emulator.calls import Calls, Value, define, parameters, split_list, type_in
from tileconf._verify.emulator.intrinsics import bytes_of, model_of
from tileconf._verify.emulator.ir_module import Module, Symbol, as_internal, signature

ONLY_MODULE = "tileconf_run_module"  # as in cpp/device.hpp
# As in cpp/memory.cpp.
_REGION_BITS = 36
_FIRST_LDS_REGION = 0x100
_LDS_REGIONS = 0x300
_LDS_STAGGER_BITS = 22
_LDS_ALIGNMENT = 16

_ASSEMBLY = re.compile(
    r'call (?P<result>[^\n@"]*?) asm (?:\w+ )*"(?P<text>[^"]*)", "(?P<constraints>[^"]*)"\((?P<given>.*)\)'
)
_POLL = re.compile(r"\n(?=  %\S+ = (?:load atomic|load volatile|cmpxchg|atomicrmw) )")
_BY_REFERENCE = re.compile(r'byref\((?:"[^"]*"|[^)"])*\) ')
_ONLY_ON_A_GPU = re.compile(r"llvm\.(amdgcn|r600|read_register|write_register|read_volatile_register)\b")
# Unoptimised IR does not say which loads and stores reach LDS, but in CK all pass through its buffer classes.
_LDS_ACCESSOR = re.compile(
    r"_ZNK?(?:7ck_tile11buffer_viewILNS_18address_space_enumE2E|2ck13DynamicBufferILNS_16AddressSpaceEnumE2E)"
    r".*?E(?:3[gG]et|(?P<write>3[sS]et|6[uU]pdate))I"
)
_LDS_ARRAY = re.compile(r" global ((?:\[\d+ x )*)(\w+|<[^<>]*>)\]* (?:undef|poison)")
# CK's forward attention stages Q across these arrays. It counts on the back end's layout, which is by size
# and then by name, so they share one area here. Any other array lies alone.
_ADJOINING = re.compile(r"smem_ptr[kv][01](?:_\d+)?$")
_ENTRY = "{ptr, ptr, ptr, i64, i64}"  # KernelEntry
# Its definition would bring in all of the GPU's printf.
_REPLACED = "__assert_fail"


class HostCode(NamedTuple):
    text: str
    kernels: list[str]  # their symbols
    unmodelled: list[str]  # if there is any, the text is of no use


def retarget(device_ir: str, target: GpuTarget, name: str) -> HostCode:
    """`name` is that of its Module, the one symbol that the code exports."""
    return _Rewriter(Module(device_ir), target).host_code(name)


class _LdsArray(NamedTuple):
    address: str
    area: tuple[str, int]  # the address and bytes of what it may reach


class _Rewriter:
    def __init__(self, module: Module, target: GpuTarget) -> None:
        self._module = module
        self._target = target
        self._calls = Calls()
        self._unmodelled = {"a struct with a 32-bit pointer"} if module.has_narrow_pointers else set()
        self._assembly: dict[tuple[str, str, str, tuple[str, ...]], str] = {}
        self._added: list[str] = []
        self._lds: dict[str, _LdsArray] = {}
        self._modelled: set[str] = set()

    def host_code(self, exported: str) -> HostCode:
        module = self._module
        if replaced := module.symbols.get(_REPLACED):
            before, given = signature(replaced.head)
            module.symbols[_REPLACED] = Symbol(
                f"declare {type_in(before)} @{_REPLACED}({given})", frozenset()
            )
        kernels = module.kernels
        reached = {name: module.symbols[name] for name in module.reached_from(kernels)}
        self._place_in_lds({name: symbol for name, symbol in reached.items() if symbol.is_lds})
        texts = [self._declared(name, each) for name, each in reached.items() if each.is_declaration]
        texts += [
            self._defined(name, each)
            for name, each in reached.items()
            if not each.is_declaration and not each.is_lds
        ]
        entries = [self._entry(number, name) for number, name in enumerate(kernels)]
        hardware = HARDWARE[self._target]
        tail = [
            *(f"declare void @tileconf_run_{hook}()" for hook in ("poll", "read_lds", "write_lds")),
            "declare ptr @tileconf_run_lds_at(i32)",
            f"@kernels = internal constant [{len(entries)} x {_ENTRY}] [{', '.join(entries)}]",
            f"@{exported} = constant {{ptr, i32, i32, i32}} {{ptr @kernels, "
            f"i32 {len(entries)}, i32 {hardware.wave_size}, i32 {int(hardware.ocp_fp8)}}}",
        ]
        text = "\n".join([*module.types, *texts, *self._added, *self._calls.declarations(), *tail, ""])
        return HostCode(text, [module.original_name(name) for name in kernels], sorted(self._unmodelled))

    def _place_in_lds(self, symbols: Mapping[str, Symbol]) -> None:
        areas: dict[str, list[tuple[int, str]]] = {}
        for name in sorted(symbols, key=self._module.original_name):
            array = _LDS_ARRAY.search(symbols[name].text)
            if array is None:
                self._unmodelled.add("LDS that is dynamic, or holds a struct")
                continue
            size = prod(map(int, re.findall(r"\d+", array[1])), start=bytes_of(array[2]))
            areas.setdefault(_ADJOINING.sub("", self._module.original_name(name)), []).append((size, name))
        if len(areas) > _LDS_REGIONS:
            self._unmodelled.add(f"more than {_LDS_REGIONS} LDS arrays")
        for number, arrays in enumerate(areas.values()):
            middle = (2 * (_FIRST_LDS_REGION + number) + 1) << (_REGION_BITS - 1)
            total = sum(size for size, _ in arrays)
            start = address = (middle + ((number + 1) << _LDS_STAGGER_BITS) - total) & -_LDS_ALIGNMENT
            for size, name in sorted(arrays, key=lambda array: -array[0]):
                self._lds[name] = _LdsArray(_pointer(address), (_pointer(start), total))
                address += size

    def _declared(self, name: str, symbol: Symbol) -> str:
        if name.startswith("llvm.") and not _ONLY_ON_A_GPU.match(name):
            return symbol.text
        before, listed = signature(symbol.text)
        result, given = type_in(before), parameters([type_in(each) for each in split_list(listed)])
        model = model_of(name, result, [each.type for each in given], HARDWARE[self._target])
        if model is None:
            self._unmodelled.add(self._module.original_name(name))
            return ""
        self._modelled.add(name)
        body = self._calls.call(model, given, None if result == "void" else Value(result, "%result"))
        body.append("ret void" if result == "void" else f"ret {result} %result")
        return define(f"model.{name}", result, given, body)

    def _defined(self, name: str, symbol: Symbol) -> str:
        text = as_internal(symbol.text)
        if accessor := _LDS_ACCESSOR.match(self._module.original_name(name)):
            hook = "write_lds" if accessor["write"] else "read_lds"
            text = text.replace(" {\n", f" {{\n  call void @tileconf_run_{hook}()\n", 1)
        renamed = {used: f"@model.{used}" for used in symbol.uses & self._modelled}
        renamed |= {used: self._lds[used].address for used in symbol.uses & self._lds.keys()}
        if renamed:
            text = re.sub(r"@([\w.$]+)", lambda use: renamed.get(use[1], use[0]), text)
        if " asm " in text:
            text = _ASSEMBLY.sub(self._call_for_assembly, text)
        if "byref(" in text:
            text = _BY_REFERENCE.sub("", text)
        return _POLL.sub("\n  call void @tileconf_run_poll()\n", text)

    def _call_for_assembly(self, call: re.Match[str]) -> str:
        result = type_in(call["result"])
        key = (call["text"], call["constraints"], result, tuple(map(type_in, split_list(call["given"]))))
        if key not in self._assembly:
            self._assembly[key] = f"assembly.{len(self._assembly)}"
            try:
                self._added.append(inline_assembly.translate(self._assembly[key], *key, self._calls))
            except inline_assembly.NoModel as missing:
                self._unmodelled.add(str(missing))
        return f"call {result} @{self._assembly[key]}({call['given']})"

    def _entry(self, number: int, name: str) -> str:
        """A KernelEntry. Its function takes the arguments as hipLaunchKernel does."""
        body, arguments = [], []
        for place, parameter in enumerate(split_list(signature(self._module.symbols[name].head)[1])):
            body.append(f"%at{place} = getelementptr ptr, ptr %arguments, i64 {place}")
            body.append(f"%p{place} = load ptr, ptr %at{place}")
            if "byref(" in parameter:
                arguments.append(f"ptr %p{place}")
            else:
                body.append(f"%v{place} = load {type_in(parameter)}, ptr %p{place}, align 1")
                arguments.append(f"{type_in(parameter)} %v{place}")
        body += [f"call void @{name}({', '.join(arguments)})", "ret void"]
        used = sorted(
            {self._lds[each].area for each in self._module.reached_from([name]) if each in self._lds}
        )
        variables = ", ".join(f"{{ptr, i64}} {{ptr {address}, i64 {size}}}" for address, size in used)
        self._added += [
            define(f"entry.{number}", "void", [Value("ptr", "%arguments")], body),
            _string(f"symbol.{number}", self._module.original_name(name)),
            f"@lds.{number} = internal constant [{len(used)} x {{ptr, i64}}] [{variables}]",
        ]
        return (
            f"{_ENTRY} {{ptr @symbol.{number}, ptr @entry.{number}, ptr @lds.{number}, "
            f"i64 {len(used)}, i64 {self._module.kernels[name]}}}"
        )


def _pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


def _string(symbol: str, text: str) -> str:
    return f'@{symbol} = internal constant [{len(text) + 1} x i8] c"{text}\\00"'

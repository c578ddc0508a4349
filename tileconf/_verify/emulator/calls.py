"""Writes the LLVM IR by which device code calls the C++ models of GPU instructions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tileconf._verify.emulator.intrinsics import SLOT_BYTES, Model

_TYPE = re.compile(r"<[^<>]*>|\{[^{}]*\}|\b(?:void|ptr|i\d+|half|bfloat|float|double|metadata)\b")
_ATTRIBUTE_WITH_TYPE = re.compile(r"\b(?:range|elementtype)\([^()]*\)")


class Value(NamedTuple):
    type: str
    name: str


def type_in(text: str) -> str:
    """Of a parameter, an argument or a result, which may have attributes."""
    found = _TYPE.search(_ATTRIBUTE_WITH_TYPE.sub("", text))
    return found[0] if found else text.strip()


def split_list(text: str) -> list[str]:
    """At the commas outside any brackets or quotes."""
    items, depth, start = [], 0, 0
    for mark in re.finditer(r'"[^"]*"|[,(){}<>\[\]]', text):
        depth += (mark[0] in "({<[") - (mark[0] in ")}>]")
        if mark[0] == "," and depth == 0:
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*items, text[start:].strip()] if text.strip() else []


def parameters(types: Sequence[str]) -> list[Value]:
    return [Value(each, f"%a{place}") for place, each in enumerate(types)]


def define(symbol: str, result: str, given: Sequence[Value], body: Sequence[str]) -> str:
    """It is never inlined, so its return address tells one use of an instruction from another."""
    listed = ", ".join(f"{each.type} {each.name}" for each in given)
    return "\n".join([f"define internal {result} @{symbol}({listed}) noinline convergent {{", *body, "}"])


class Calls:
    """Writes calls, and keeps what the module must then declare."""

    def __init__(self) -> None:
        self._models: dict[Model, int] = {}
        self._count = 0

    def call(self, model: Model, operands: Sequence[Value], result: Value | None = None) -> list[str]:
        self._count += 1
        slots = f"%slots{self._count}"
        lines = [f"{slots} = alloca [{(len(operands) + 1) * SLOT_BYTES} x i8], align 16"]
        for place, operand in enumerate(operands, 1):
            lines.append(f"{slots}.{place} = getelementptr i8, ptr {slots}, i64 {place * SLOT_BYTES}")
            lines.append(f"store {operand.type} {operand.name}, ptr {slots}.{place}, align 1")
        lines.append(f"{slots}.site = call ptr @llvm.returnaddress(i32 0)")
        lines.append(f"store ptr {slots}.site, ptr @tileconf_run_call_site")
        constants = self._models.setdefault(model, len(self._models))
        lines.append(f"call void @tileconf_run_{model.name}(ptr {slots}, ptr @constants.{constants})")
        if result is not None:
            lines.append(f"{result.name} = load {result.type}, ptr {slots}, align 1")
        return lines

    def declarations(self) -> list[str]:
        names = sorted({model.name for model in self._models})
        lines = ["@tileconf_run_call_site = external global ptr", "declare ptr @llvm.returnaddress(i32)"]
        lines += [f"declare void @tileconf_run_{name}(ptr, ptr)" for name in names]
        for model, number in self._models.items():
            values = [f"i32 {int(each)}" for each in (*model.constants, 0)]
            lines.append(
                f"@constants.{number} = internal constant [{len(values)} x i32] [{', '.join(values)}]"
            )
        return lines

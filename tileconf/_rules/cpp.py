"""Spells Python values as C++ literals."""

import json
from collections.abc import Callable
from enum import Enum
from operator import attrgetter
from typing import Any

KEYWORDS = frozenset(
    """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t
    class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue
    contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false
    float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or
    or_eq private protected public register reinterpret_cast requires return short signed sizeof static
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid
    typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
    """.split()  # noqa: SIM905
)


def is_record(value: object) -> bool:
    """Whether this is a NamedTuple, or a class of them."""
    return hasattr(value, "_fields")


def string(text: str) -> str:
    return json.dumps(text).replace("??", "?\\?")


def wide_integer(value: int) -> str:
    """C++ has no literal of 128 bits."""
    high, low = divmod(value, 2**64)
    return f"{low:#x}u | __uint128_t{{{high:#x}u}} << 64"


def literal(value: Any, scope: str = "", name_of: Callable[[type], str] = attrgetter("__name__")) -> str:
    """`scope` qualifies type names, for use outside namespace tileconf."""
    if hasattr(value, "cpp_value"):  # of an enum, but none of its members
        return f"{scope}{type(value).__name__}{{{wide_integer(value.cpp_value)}}}"
    if isinstance(value, Enum):
        return f"{scope}{name_of(type(value))}::{value.name}"
    if isinstance(value, int):
        return str(value).lower()
    if is_record(value):
        return (
            f"{scope}{name_of(type(value))}{{{', '.join(literal(item, scope, name_of) for item in value)}}}"
        )
    raise TypeError(f"a {type(value).__name__} has no C++ spelling")

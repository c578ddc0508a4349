"""Declares enums and plain structs in C++, from their Python definitions.

The order of members and their defaults are therefore part of the C++ API, and a new member goes last.
"""

from collections.abc import Iterator
from typing import Any, get_type_hints

from tileconf._base.vocabulary import GemmMxScale, Mnk
from tileconf._ck.hardware import GpuTarget
from tileconf._compiler.emit.render import render
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules import cpp

OF_EVERY_OP = (GemmMxScale, GpuTarget, Mnk)


def plain_type_headers() -> Iterator[tuple[str, str]]:
    folders: dict[str, tuple[type, ...]] = {"detail": OF_EVERY_OP}
    for name in OP_NAMES:
        for folder, types in find_op(name).cpp.plain_types.items():
            folders[folder] = (*folders.get(folder, ()), *types)
    for folder, types in folders.items():
        declarations = [_comment(each) + _declaration(each) for each in dict.fromkeys(types)]
        used = {hint for each in filter(cpp.is_record, types) for hint in get_type_hints(each).values()}
        others = (other for other in folders if other != folder)
        needed = [other for other in others if other == "detail" or used.intersection(folders[other])]
        text = render("plain_types.hpp", folder=folder, declarations=declarations, needed=needed)
        yield f"include/tileconf/{folder}/plain_types.hpp", text


def _comment(type_: type) -> str:
    """Python makes up a docstring for a NamedTuple that has none, and before 3.11 for an enum."""
    text = (vars(type_).get("__doc__") or "").partition("\n")[0]
    return f"// {text}\n" if text.endswith(".") and text != "An enumeration." else ""


def _declaration(type_: Any) -> str:
    name = type_.__name__
    if not cpp.is_record(type_):
        members = [*type_.__members__, "_count"] if type_ is GpuTarget else type_.__members__
        return f"enum class {name} : std::uint8_t {{ {', '.join(members)} }};"
    defaults = {field: cpp.literal(value) for field, value in type_._field_defaults.items()}
    fields = "".join(
        f"    {hint.__name__} {field} = {defaults.get(field, '{}')};\n"
        for field, hint in get_type_hints(type_).items()
    )
    return f"struct {name} {{\n{fields}\n    constexpr bool operator==(const {name}&) const = default;\n}};"

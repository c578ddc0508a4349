"""Spells and parses the kernel names of Tile Engine and the dispatcher, which several GEMM ops share."""

import re
from collections.abc import Iterable
from typing import Any

from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid, Reader
from tileconf._base.spelling import Spelled
from tileconf._base.vocabulary import DataType, usual_c_type
from tileconf._ck import families
from tileconf._ops.fields import DTYPE

# What a row means by leaving a field out.
UNWRITTEN: Spelled = {
    "pipeline": "compv3",
    "scheduler": "intrawave",
    "epilogue": "cshuffle",
    "pad": False,
    "persistent": False,
    "stream_k": "none",
    "vector": "native",
    "blocks_per_cu": 1,
}
STRATEGIES = {"atomic": "atomic", "linear": "linear", "tree": "tree", "reduction": "linear"}

SHAPE = "[0-9]{1,6}x[0-9]{1,6}x[0-9]{1,6}"
TYPE = "(?:fp|bf|int|i|f)[0-9]+"
_STRATEGY = "|".join(STRATEGIES)
# As text, so that only `import` pays for compiling them.
_NAME = (
    rf"(?:gemm_(?:universal_|(?P<stream_k>streamk_))?(?:single_)?)?(?P<a>{TYPE})(?:_(?P<b>{TYPE}))?"
    r"_(?P<layout>[rc]{3})_(?P<pipeline>\w+)_(?P<epilogue>[a-z]+)_(?P<scheduler>intrawave|interwave|default)"
    rf"(?:_(?P<early>{_STRATEGY}))?(?P<flags>(?:_true|_false){{3,5}})(?:_(?P<late>{_STRATEGY}))?"
    rf"_(?P<tile>{SHAPE})_(?P<warps>{SHAPE})_(?P<warp_tile>{SHAPE})(?P<suffixes>_\w+)?"
)
_SUFFIX = (
    r"_(?:vec(?P<vector>[0-9]{1,3}_[0-9]{1,3}_[0-9]{1,3})|(?P<ring>s[0-9]+l[0-9]+)"
    rf"|(?P<stream_k>streamk)(?:_(?P<strategy>{_STRATEGY}))?|c(?P<c>{TYPE}))(?=_|$)"
)


def spell_name(prefix: str, c: Any, persistent: bool, endings: Iterable[object]) -> str:
    """Upstream names only the usual type of C, so another one gets the last ending."""
    usual = c.dtype._replace(c=usual_c_type(c.dtype.a))
    parts = [prefix, usual, c.layout, c.pipeline, c.epilogue, c.scheduler, *c.pad, persistent]
    parts += [c.tile, c.warps, c.warp_tile, *endings]
    return "_".join(map(str, parts)) + (f"_c{c.dtype.c}" if c.dtype != usual else "")


def read_name(name: str, element: Reader[DataType] = DTYPE) -> Spelled | None:
    """`name` is in lower case. None if it is not of this form."""
    found = re.fullmatch(_NAME, name)
    if not found:
        return None
    if family := families.family_of(found["pipeline"] + (found["suffixes"] or "")):
        raise families.foreign(family)
    suffixes = found["suffixes"] or ""
    if unknown := re.sub(_SUFFIX, "", suffixes):
        raise Invalid(f"unknown ending {quoted(unknown)} of a GEMM kernel's name")
    endings = (each.groupdict() for each in re.finditer(_SUFFIX, suffixes))
    extra = {key: word for each in endings for key, word in each.items() if word}
    flags = [word == "true" for word in found["flags"].split("_")[1:]]
    if any(flags[4:]):
        raise families.foreign("structured-sparsity GEMM")
    strategy = found["early"] or found["late"] or extra.get("strategy")
    is_stream_k = found["stream_k"] or "stream_k" in extra
    widths = extra.get("vector", "0").split("_")
    return {
        **UNWRITTEN,
        "dtype": spell_types(found["a"], found["b"] or found["a"], extra.get("c"), element),
        **{key: found[key] for key in ("layout", "tile", "warps", "warp_tile", "scheduler", "epilogue")},
        "pipeline": "_".join(filter(None, (found["pipeline"], extra.get("ring")))).removesuffix("_s4l0"),
        "pad": spell_pad(flags[:3]),
        "persistent": any(flags[3:]),
        "stream_k": STRATEGIES[strategy] if strategy else "atomic" if is_stream_k else "none",
        "vector": tuple(widths) if any(map(int, widths)) else "native",
    }


class Types(dict[str, Any]):
    """A dtype whose operands differ."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))


def spell_pad(flags: list[bool]) -> bool | tuple[bool, ...]:
    return flags[0] if len(set(flags)) == 1 else tuple(flags)


def spell_types(a: str, b: str, c: str | None, element: Reader[DataType] = DTYPE) -> str | Types:
    types = Types(a=element.read(a), b=element.read(b))
    if c is not None and element.read(c) != usual_c_type(types["a"]):
        types["c"] = element.read(c)
    return types if len(types) == 3 or types["a"] != types["b"] else str(types["a"])

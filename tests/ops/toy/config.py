"""The toy's config, its problems, and the rules and formulas that are also translated to C++."""

from typing import NamedTuple

from tileconf._base.diagnostics import Kind
from tileconf._base.vocabulary import ELEMENT_BYTES, LARGEST_EXTENT, DataType, Word, is_size
from tileconf._ck.hardware import HARDWARE, GpuTarget, wave_size
from tileconf._ck.revisions import NEWEST, CkRevision, knows_target
from tileconf._rules.rule import Fault, RuleSet, read


class ToyReduction(Word):
    sum = "sum"
    max = "max"


class ToyConfig(NamedTuple):
    target: GpuTarget
    dtype: DataType
    reduction: ToyReduction
    height: int
    width: int
    waves: int = 1
    pad: bool = False
    ck: CkRevision = NEWEST


class ToyProblem(NamedTuple):
    lines: int
    length: int


def revision_has(c: ToyConfig) -> bool:
    return knows_target(c.ck, c.target)


def block_size(c: ToyConfig) -> int:
    return c.waves * wave_size(c.target)


def lds_bytes(c: ToyConfig) -> int:
    return c.height * c.width * ELEMENT_BYTES[c.dtype]


def length_step(c: ToyConfig) -> int:
    return 1 if c.pad else c.width


def obstacle(c: ToyConfig, p: ToyProblem) -> Fault | None:
    if min(p.lines, p.length) < 1 or max(p.lines, p.length) > LARGEST_EXTENT:
        return Fault("lines length", f"sizes run from 1 to {LARGEST_EXTENT}")
    if p.length % length_step(c) != 0:
        return Fault("length", f"length={p.length} is not a multiple of {c.width}")
    return None


RULES: RuleSet[ToyConfig] = RuleSet()
MADE_UP = read("2025.11", "nothing, as CK has no such kernel")


@RULES.rule(Kind.COMPILE, example={"height": 0}, repair={"height": 4}, evidence=MADE_UP)
def size_range(c: ToyConfig) -> Fault | None:
    """Sizes must be from 1 to 65536.

    The other rules divide by them.
    """
    if is_size(c.height) and is_size(c.width) and is_size(c.waves):
        return None
    return Fault("height width waves", "a size is out of range")


@RULES.rule(Kind.WRONG_RESULT, example={"waves": 3}, repair={"waves": 2}, evidence=MADE_UP)
def whole_lines(c: ToyConfig) -> Fault | None:
    """The waves must divide the tile's height.

    Each wave reduces whole lines.
    """
    if c.height % c.waves == 0:
        return None
    return Fault("height waves", f"{c.waves} waves cannot share {c.height} lines")


@RULES.rule(Kind.COMPILE, example={"width": 16384}, repair={"width": 64}, evidence=MADE_UP)
def lds_capacity(c: ToyConfig) -> Fault | None:
    """The tile must fit in LDS.

    It is staged there whole.
    """
    if lds_bytes(c) <= HARDWARE[c.target].lds_bytes:
        return None
    return Fault("width height", f"the tile needs {lds_bytes(c)} bytes of LDS")

"""Finds the op that a kernel's name belongs to, or says why there is none."""

import re
from functools import lru_cache

from tileconf._base.diagnostics import quoted
from tileconf._base.readers import Invalid
from tileconf._base.spelling import Spelled
from tileconf._ck import families
from tileconf._ck.hardware import GpuTarget
from tileconf._ops.registry import OP_NAMES, find_op

_LONGEST_NAME = 400
_AROUND_THE_NAME = rf"^(benchmark_|lib(?={'|'.join(OP_NAMES)}))|(\.(cpp|hpp|hip|cu|so|o|exe|json))+$"


@lru_cache(maxsize=65536)  # Results repeat each name for every shape.
def read_name(written: str) -> tuple[str, Spelled, tuple[GpuTarget, ...]]:
    """The op, row fields and any targets. Also takes the path of a kernel's source, library or benchmark."""
    name = re.split(r"[/\\]", written.lower())[-1][:_LONGEST_NAME].replace("\u00d7", "x")
    name = re.sub(_AROUND_THE_NAME, "", name)
    for op in map(find_op, OP_NAMES):
        if fields := dict(op.read_name(name) or {}):
            return op.name, fields, fields.pop("targets", ())
    if other := families.family_of(name):
        raise families.foreign(other)
    raise Invalid(f"{quoted(written)} is no kernel name that tileconf knows")

"""Reads what `verify --format json` printed. Keys and statuses of later releases are let through."""

import json
from collections.abc import Iterable

from pydantic import BaseModel, NonNegativeInt, ValidationError

from tileconf._base.files import read_bytes

# Of two results for one kernel, the one that says more stays. A contradiction says most.
_WEIGHTS = {"skipped": 0, "no-verdict": 1, "disagree": 3}
_USUAL_WEIGHT = 2
_EVIDENCE = ("probe", "stand_in", "run")


class BadResultsError(Exception):
    """The file is not what `verify` prints."""


class Compiled(BaseModel):
    lds_bytes: NonNegativeInt
    vgprs: NonNegativeInt
    agprs: NonNegativeInt
    sgprs: NonNegativeInt
    vgpr_spills: NonNegativeInt
    sgpr_spills: NonNegativeInt
    scratch_bytes: NonNegativeInt
    occupancy: NonNegativeInt | None
    matrix_instructions: list[str]


class Failure(BaseModel):
    where: str | None
    message: str


class Finding(BaseModel):
    status: str
    reason: str | None = None

    @property
    def weight(self) -> int:
        return _WEIGHTS.get(self.status, _USUAL_WEIGHT)


class Entry(Finding):
    id: str
    legal: bool
    compiled: Compiled | None = None
    error: Failure | None = None
    # What was shown of the row in other ways than by compiling its kernel.
    probe: Finding | None = None
    stand_in: Finding | None = None
    run: Finding | None = None


class _Ck(BaseModel):
    revision: str


class _Compiler(BaseModel):
    version: str


class Results(BaseModel):
    kernels: list[Entry]
    ck: _Ck
    compiler: _Compiler


def read_results(path: str) -> Results:
    data = read_bytes(path)
    hint = "--verify takes what `tileconf verify --format json` prints on stdout"
    if not data.strip():
        raise BadResultsError(f"{path}: the file is empty, as it is until `verify` has finished; {hint}")
    try:
        return Results.model_validate(json.loads(data))
    except json.JSONDecodeError as error:
        raise BadResultsError(
            f"{path}:{error.lineno}:{error.colno}: not JSON ({error.msg}); {hint}"
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = "Input should be an object" if first["type"] == "model_type" else first["msg"]
        steps = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        raise BadResultsError(": ".join(filter(None, [path, steps[1:], f"{cause}; {hint}"]))) from None
    except (ValueError, RecursionError) as error:
        raise BadResultsError(f"{path}: not JSON ({error}); {hint}") from None


def by_id(results: Iterable[Results]) -> dict[str, Entry]:
    """One file may have compiled a kernel, and another run it. Of equals, the later stays."""
    entries: dict[str, Entry] = {}
    for entry in (entry for each in results for entry in each.kernels):
        if known := entries.get(entry.id):
            evidence = {name: _weightier(getattr(entry, name), getattr(known, name)) for name in _EVIDENCE}
            kept, other = sorted((entry, known), key=lambda each: -each.weight)
            compiled = {} if kept.compiled or kept.error else {"compiled": other.compiled}
            entry = kept.model_copy(update=evidence | compiled)
        entries[entry.id] = entry
    return entries


def _weightier(*findings: Finding | None) -> Finding | None:
    return max(filter(None, findings), key=lambda each: each.weight, default=None)

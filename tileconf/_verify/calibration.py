"""Runs the ops' sentinel kernels against a CK tree, and concludes the facts that its headers cannot tell."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tileconf._ck.revisions import CkRevision, supposing
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.check.tables import check_files
from tileconf._compiler.load.table_file import TableFile
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._ops.sentinel import Sentinel
from tileconf._verify.comparison import Result
from tileconf._verify.emulator import running
from tileconf._verify.emulator.records import Ending
from tileconf._verify.runner import Runner

COMPILE_ERROR = "compile-error"
_FAILED_RUNS = (Ending.WRONG, Ending.OUT_OF_BOUNDS)


class Observation(NamedTuple):
    """What one sentinel did."""

    outcome: str | None  # an Ending or COMPILE_ERROR; none if it was neither built nor refused
    reason: str
    problem: Mapping[str, int] | None = None  # the one that failed


def all_sentinels() -> Iterator[tuple[str, Sentinel]]:
    return ((name, sentinel) for name in OP_NAMES for sentinel in find_op(name).proof.sentinels)


def observe(
    ck: CkRevision, sentinels: Sequence[tuple[str, Sentinel]], runner: Runner, cache_folder: str | None
) -> dict[str, Observation]:
    """By sentinel's name. One that needs what this CK lacks is left out."""
    hoped = supposing(ck, {fact: holds for _, each in all_sentinels() for fact, holds in each.facts.items()})
    seen: dict[str, Observation] = {}
    # One that fails to compile would spoil the compile that it shares, so those that may fail come apart.
    for may_not_compile in (False, True):
        own = {s.name: _kernel(op, s, hoped) for op, s in sentinels if bool(s.fails_in) == may_not_compile}
        own = {name: each for name, each in own.items() if each._op.revision_has(each._revisions[0])}
        results = running.run_kernels(running.uncompiled([*own.values()], {}, runner), runner, cache_folder)
        seen |= dict(zip(own, map(_observation, results), strict=True))
    return seen


def conclude(seen: Mapping[str, Observation]) -> Iterator[tuple[str, bool | None, str]]:
    """Each fact of the observed sentinels, whether it holds, and why. None is unknown."""
    observed = [(op, each) for op, each in all_sentinels() if each.name in seen]
    for op, sentinel in observed:
        own = seen[sentinel.name]
        is_right, why = own.outcome == Ending.RIGHT, f"{sentinel.name}: {own.reason}"
        is_telling = is_right or _fails_as_foreseen(sentinel, own)
        if not is_right and (broken := _broken_controls(op, observed, seen)):
            is_telling, why = False, f"even {broken[0]} fails: {seen[broken[0]].reason}"
        for fact, holds_if_right in sentinel.facts.items():
            yield fact, holds_if_right == is_right if is_telling else None, why


def _broken_controls(
    op: str, observed: Sequence[tuple[str, Sentinel]], seen: Mapping[str, Observation]
) -> list[str]:
    controls = (each.name for own_op, each in observed if own_op == op and not each.facts)
    return [name for name in controls if seen[name].outcome != Ending.RIGHT]


def _fails_as_foreseen(sentinel: Sentinel, seen: Observation) -> bool:
    if sentinel.fails_in:
        return seen.outcome == COMPILE_ERROR and sentinel.fails_in in seen.reason
    return seen.outcome in _FAILED_RUNS and seen.problem is not None and sentinel.fails_on(seen.problem)


def _kernel(op: str, sentinel: Sentinel, ck: CkRevision) -> Kernel:
    table = {"tileconf": 1, "op": op, "usage": "candidates", "rows": [sentinel.row]}
    (kernel,) = check_files([TableFile(sentinel.name, json.dumps(table).encode())], ck, None).kernels
    return kernel


def _observation(result: Result) -> Observation:
    if result.failure:
        return Observation(COMPILE_ERROR, str(result.failure))
    for ran in result.evidence:
        return Observation(ran.details["outcome"], ran.reason, ran.details["problem"])
    return Observation(None, result.reason)

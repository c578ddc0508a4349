"""Compares the outcome of a run with what `check` predicted and what the compile showed."""

from collections.abc import Sequence
from typing import Any

from tileconf._base.diagnostics import Kind, counted
from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.proof import Problem
from tileconf._verify.comparison import Evidence, Result, Status, compare, kinds_of_refusal, verdict_text
from tileconf._verify.emulator.jobs import as_words
from tileconf._verify.emulator.records import Ending, OutOfTime
from tileconf._verify.job import NoVerdict, Record
from tileconf._verify.runner import Answer

_NO_DETAILS = dict.fromkeys(("outcome", "problem", "wrong", "problems", "variants", "variants_run")) | {
    "cached": False
}


def not_run(result: Result, reason: str) -> Result:
    return _with_run(result, Status.SKIPPED, reason, {})


def with_run(result: Result, problems: Sequence[Problem], answer: Answer) -> Result:
    kernel, outcome = result.kernel, answer.outcome
    if result.resources is None:  # Nothing was compiled, so this is the kernel's only answer.
        result = result._replace(cached=answer.cached)
    details: dict[str, Any] = {"cached": answer.cached, "problems": len(problems)}
    if isinstance(outcome, OutOfTime):
        problem = None if outcome.problem is None else problems[outcome.problem]
        details |= {"outcome": Ending.TIME_OUT, "problem": problem}
        return _with_run(
            result, Status.NO_VERDICT, _failure(Ending.TIME_OUT, problem, outcome.reason), details
        )
    if isinstance(outcome, NoVerdict):
        return _with_run(result, Status.NO_VERDICT, outcome.reason, details)
    if "failure" in outcome:
        if result.resources is None:
            return compare(kernel, outcome)._replace(cached=answer.cached)
        status = Status.DISAGREE if kernel.legal else Status.UNDECIDED
        return _with_run(
            result, status, f"its host side fails to compile: {compare(kernel, outcome).failure}", details
        )
    return _with_ending(result, problems, outcome, details)


def _with_ending(
    result: Result, problems: Sequence[Problem], record: Record, details: dict[str, Any]
) -> Result:
    kernel, ending = result.kernel, Ending(record["ending"])
    details["outcome"] = ending
    if ending == Ending.NO_MODEL:
        return _with_run(result, Status.SKIPPED, f"--run has no model of {record['message']}", details)
    started = [ran for symbol, ran in record["kernels"].items() if kernel._op.cpp.main_kernel in symbol]
    details |= {"variants": len(started), "variants_run": sum(started)}
    if ending == Ending.RIGHT:
        variants = f"{sum(started)} of {counted(len(started), 'variant')}"
        said = f"right on {counted(len(problems), 'problem')}, in {variants}"
    else:
        problem = None if record["problem"] is None else problems[record["problem"]]
        details |= {"problem": problem, "wrong": record.get("wrong")}
        said = _failure(ending, problem, record.get("message") or "; ".join(map(_wrong, record["wrong"])))
    return _with_run(result, _status(kernel, right=ending == Ending.RIGHT), said, details)


def _status(kernel: Kernel, *, right: bool) -> Status:
    if kernel.legal:
        return Status.AGREE if right else Status.DISAGREE
    if right:
        return Status.DISAGREE if kinds_of_refusal(kernel) == {Kind.WRONG_RESULT} else Status.UNDECIDED
    return Status.AGREE


def _failure(ending: Ending, problem: Problem | None, what: str) -> str:
    return f"{ending}{f' for {as_words(problem)}' if problem else ''}: {what}"


def _wrong(wrong: dict[str, Any]) -> str:
    def shown(value: float | str) -> str:
        return value if isinstance(value, str) else f"{value:.7g}"

    row, column = wrong["first"]
    found = "was never written" if wrong["found"] is None else f"is {shown(wrong['found'])}"
    return (
        f"{wrong['count']} of {wrong['of']} elements of {wrong['tensor']}; the first, in row {row} and "
        f"column {column}, {found} and should be {shown(wrong['expected'])}"
    )


def _with_run(result: Result, status: Status, said: str, details: dict[str, Any]) -> Result:
    """The run's status becomes the kernel's, unless the compile has already settled the matter."""
    kernel = result.kernel
    ran = result.with_evidence(Evidence("run", status, said, _NO_DETAILS | details))
    refusal_confirmed = not kernel.legal and result.status == Status.AGREE
    if result.status == Status.DISAGREE or (
        refusal_confirmed and status in (Status.SKIPPED, Status.UNDECIDED)
    ):
        return ran
    verdict = verdict_text(kernel)
    reasons = {
        Status.AGREE: f"{verdict}, and {'runs right' if kernel.legal else 'fails when run'}",
        Status.DISAGREE: f"{verdict}, but {'fails when run' if kernel.legal else 'runs right'}",
        Status.UNDECIDED: f"{verdict}; running it neither confirms nor contradicts that",
    }
    plain = status == Status.AGREE and verdict == "accepted"
    return ran._replace(status=status, reason="" if plain else reasons.get(status, said))

"""Compares what the compiler made of a kernel with what `check` predicted."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tileconf._base.diagnostics import Kind, listing
from tileconf._base.vocabulary import Word
from tileconf._compiler.check.kernel import Kernel
from tileconf._rules.rule import Rule
from tileconf._verify.assembly import Resources
from tileconf._verify.compile_job import read_record
from tileconf._verify.compiler_output import Failure
from tileconf._verify.job import NoVerdict, Outcome

# How the bridges word a feature that the headers turn out to lack.
_CK_LACKS = "tileconf: this Composable Kernel has no"
_MORE_IS_WORSE = ("lds_bytes", "vgprs", "agprs", "sgprs", "vgpr_spills", "sgpr_spills", "scratch_bytes")
_CALL_LEFT = "has a call left in it, which passes its tiles through scratch memory; try --inline-all"


class Status(Word):
    AGREE = "agree"
    DISAGREE = "disagree"
    UNDECIDED = "undecided"  # compiled, but that neither confirms nor contradicts the refusal
    SKIPPED = "skipped"
    NO_VERDICT = "no-verdict"


class Evidence(NamedTuple):
    """Something that was shown of a row, other than by compiling its kernel."""

    kind: str  # its key in the kernel's JSON entry
    status: Word
    reason: str
    details: Mapping[str, Any]


class Result(NamedTuple):
    kernel: Kernel
    status: Status
    reason: str = ""
    resources: Resources | None = None  # the worst of each figure over the main kernel's variants
    failure: Failure | None = None
    cached: bool = False
    evidence: tuple[Evidence, ...] = ()

    def with_evidence(self, evidence: Evidence) -> "Result":
        return self._replace(evidence=(*self.evidence, evidence))


def statuses(results: Sequence[Result]) -> set[Word]:
    """Of the kernels and of their evidence."""
    return {each.status for result in results for each in result.evidence} | {each.status for each in results}


def compare(kernel: Kernel, outcome: Outcome, main_kernel: str = "") -> Result:
    main_kernel = main_kernel or kernel._op.cpp.main_kernel
    if isinstance(outcome, NoVerdict):
        return Result(kernel, Status.NO_VERDICT, outcome.reason)
    compiled = read_record(outcome)
    if isinstance(compiled, Failure):
        if compiled.message.startswith(_CK_LACKS):
            return Result(kernel, Status.SKIPPED, compiled.message.removeprefix("tileconf: "))
        return Result(kernel, *_judge_failure(kernel, compiled), failure=compiled)
    variants = [resources for symbol, resources in compiled.items() if main_kernel in symbol]
    if not variants:
        return Result(kernel, Status.NO_VERDICT, "the compiler's assembly holds no main kernel")
    worst = _worst(variants)
    multiplies = all(variant.matrix_instructions for variant in variants)
    judge = _judge_accepted if kernel.legal else _judge_refused
    status, reason = judge(kernel, worst, multiplies)
    if worst.has_call:
        reason = f"{reason}; it {_CALL_LEFT}" if reason else _CALL_LEFT
    return Result(kernel, status, reason, resources=worst)


def _judge_failure(kernel: Kernel, failure: Failure) -> tuple[Status, str]:
    if kernel.legal:
        return Status.DISAGREE, f"{verdict_text(kernel)}, but fails to compile"
    if not failure.is_from_ck:
        return (
            Status.UNDECIDED,
            f"{verdict_text(kernel)}, and fails in tileconf's bridge before CK can judge it",
        )
    return Status.AGREE, f"{verdict_text(kernel)}, and fails to compile"


def _judge_accepted(kernel: Kernel, worst: Resources, multiplies: bool) -> tuple[Status, str]:
    faults = []
    if not multiplies:
        some = " in one variant" if worst.matrix_instructions else ""
        faults.append(f"has no matrix instruction{some}")
    if worst.lds_bytes != kernel.lds_bytes:
        faults.append(f"uses {worst.lds_bytes} bytes of LDS, not the predicted {kernel.lds_bytes}")
    warned = any(rule.code == "register-spill" for rule in _broken(kernel, waived=False))
    # Registers that never left memory count as scratch, not as spills.
    if warned and not (worst.vgpr_spills or worst.scratch_bytes):
        faults.append("does not spill as register-spill warns")
    if faults:
        return Status.DISAGREE, f"{verdict_text(kernel)}, but {listing(faults, 'and')}"
    if waives_an_error(kernel):
        return Status.AGREE, f"{verdict_text(kernel)}, and builds; compiling says nothing of its results"
    return Status.AGREE, ""


def _judge_refused(kernel: Kernel, worst: Resources, multiplies: bool) -> tuple[Status, str]:
    if not multiplies:
        return Status.AGREE, f"{verdict_text(kernel)}, and has no matrix instruction"
    if Kind.COMPILE in kinds_of_refusal(kernel):
        return Status.DISAGREE, f"{verdict_text(kernel)}, but builds"
    return Status.UNDECIDED, f"{verdict_text(kernel)}; it builds, which neither confirms nor contradicts that"


def verdict_text(kernel: Kernel) -> str:
    if not kernel.legal:
        rules = (f"{rule.code} ({rule.kind})" for rule in _errors(kernel, waived=False))
        return f"refused by {listing(rules, 'and')}"
    if waived := _errors(kernel, waived=True):
        return f"accepted by waiving {listing((rule.code for rule in waived), 'and')}"
    return "accepted"


def waives_an_error(kernel: Kernel) -> bool:
    return bool(_errors(kernel, waived=True))


def _broken(kernel: Kernel, *, waived: bool) -> list[Rule]:
    return [each.rule for each in kernel._findings if (each.rule.code in kernel._waived) == waived]


def kinds_of_refusal(kernel: Kernel) -> set[Kind]:
    return {rule.kind for rule in _errors(kernel, waived=False)}


def _errors(kernel: Kernel, *, waived: bool) -> list[Rule]:
    return [rule for rule in _broken(kernel, waived=waived) if not rule.warning]


def _worst(variants: Sequence[Resources]) -> Resources:
    """LDS too is the largest: a variant for very few K tiles may leave a buffer out."""
    largest = {name: max(getattr(each, name) for each in variants) for name in _MORE_IS_WORSE}
    return Resources(
        **largest,
        occupancy=min((each.occupancy for each in variants if each.occupancy is not None), default=None),
        matrix_instructions=sorted({name for each in variants for name in each.matrix_instructions}),
        has_call=any(each.has_call for each in variants),
    )

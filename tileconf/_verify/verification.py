"""The whole of `verify`: judged kernels to results."""

from collections.abc import Mapping, Sequence

from tileconf._check.kernel import Kernel
from tileconf._verify.comparison import Result, Status, compare
from tileconf._verify.probe import ProbeJob, knows_target
from tileconf._verify.runner import Runner
from tileconf._verify.sources import kernel_job


def verify_kernels(kernels: Sequence[Kernel], skipped: Mapping[Kernel, str], runner: Runner) -> list[Result]:
    """One result for each kernel. `skipped` has the reason for each that is not to be compiled."""
    results = {kernel: Result(kernel, Status.SKIPPED, reason) for kernel, reason in skipped.items()}
    wanted = [kernel for kernel in kernels if kernel not in skipped]
    known = _known_targets(list(dict.fromkeys(kernel.target for kernel in wanted)), runner)
    for kernel in wanted:
        if kernel.target not in known:
            results[kernel] = Result(kernel, Status.SKIPPED, f"the compiler does not know {kernel.target}")

    compiled = [kernel for kernel in wanted if kernel.target in known]
    answers = runner.answers([kernel_job(kernel) for kernel in compiled], "compiling")
    for kernel, answer in zip(compiled, answers, strict=True):
        results[kernel] = compare(kernel, answer.outcome)._replace(cached=answer.cached)
    return [results[kernel] for kernel in kernels]


def _known_targets(targets: Sequence[str], runner: Runner) -> set[str]:
    answers = runner.answers([ProbeJob(target) for target in targets], "trying the compiler")
    return {
        target
        for target, answer in zip(targets, answers, strict=True)
        if knows_target(runner.toolchain, target, answer.outcome)
    }

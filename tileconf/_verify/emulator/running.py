"""Runs the kernels of `verify --run` on the CPU, and adds each outcome to the kernel's result."""

import platform
from collections import Counter
from collections.abc import Mapping, Sequence

from tileconf._base.diagnostics import UsageError
from tileconf._compiler.check.kernel import Kernel
from tileconf._verify.comparison import Result, Status
from tileconf._verify.emulator.jobs import problems_for, run_job
from tileconf._verify.emulator.verdicts import not_run, with_run
from tileconf._verify.probe import with_unknown_targets
from tileconf._verify.runner import Runner
from tileconf._verify.selection import stand_in_for, what_ck_lacks

_JOBS_THAT_REPAY_PRECOMPILING = 2


def require_host(asker: str = "--run") -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise UsageError(f"{asker} needs Linux on x86-64")


def uncompiled(kernels: Sequence[Kernel], skipped: Mapping[Kernel, str], runner: Runner) -> list[Result]:
    """What `--run-only` starts from: each kernel is skipped, or undecided."""
    reasons = {kernel: what_ck_lacks(kernel) for kernel in kernels if stand_in_for(kernel)} | dict(skipped)
    reasons = with_unknown_targets(kernels, reasons, runner)
    return [
        Result(kernel, Status.SKIPPED, reasons[kernel])
        if kernel in reasons
        else Result(kernel, Status.UNDECIDED)
        for kernel in kernels
    ]


def run_kernels(results: Sequence[Result], runner: Runner, cache_folder: str | None) -> list[Result]:
    """`cache_folder` is for what the jobs share; None if they run on other machines."""
    updated = list(results)
    problems = {}
    for place, result in enumerate(results):
        if result.failure or result.status in (Status.SKIPPED, Status.NO_VERDICT):
            continue
        if own := problems_for(result.kernel):
            problems[place] = own
        else:
            updated[place] = not_run(result, "--run finds no problem that this kernel takes")

    jobs = [
        run_job(results[place].kernel, own, cache_folder, runner.options.flags)
        for place, own in problems.items()
    ]
    sharing = Counter(job.kinship.setup for job in jobs if job.recipe.precompile)
    for index, job in enumerate(jobs):
        if sharing[job.kinship.setup] < _JOBS_THAT_REPAY_PRECOMPILING:
            jobs[index] = job._replace(recipe=job.recipe._replace(precompile=False))
    for place, answer in zip(problems, runner.answers(jobs, "running"), strict=True):
        updated[place] = with_run(results[place], problems[place], answer)
    return updated

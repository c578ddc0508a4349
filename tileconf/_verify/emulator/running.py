"""The whole of `--run`: the results of `verify` to results with a run each."""

import platform
from collections import Counter
from collections.abc import Mapping, Sequence

from tileconf._base.diagnostics import UsageError
from tileconf._compiler.check.kernel import Kernel
from tileconf._verify.comparison import Result, Status
from tileconf._verify.emulator.bundles import bundle, shared_part
from tileconf._verify.emulator.job import RunJob
from tileconf._verify.emulator.jobs import problems_for, run_job
from tileconf._verify.emulator.verdicts import not_run, with_run
from tileconf._verify.probe import ProbeJob, knows_target
from tileconf._verify.runner import Runner
from tileconf._verify.selection import stand_in_for, what_ck_lacks

_JOBS_THAT_REPAY_PRECOMPILING = 2


def require_host() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise UsageError("--run needs Linux on x86-64")


def uncompiled(kernels: Sequence[Kernel], skipped: Mapping[Kernel, str], runner: Runner) -> list[Result]:
    """What `--run-only` starts from: each kernel is skipped, or undecided."""
    reasons = {kernel: what_ck_lacks(kernel) for kernel in kernels if stand_in_for(kernel)} | dict(skipped)
    targets = list(dict.fromkeys(kernel.target for kernel in kernels if kernel not in reasons))
    probes = runner.answers([ProbeJob(target) for target in targets], "trying the compiler")
    for target, probe in zip(targets, probes, strict=True):
        if not knows_target(runner.toolchain, target, probe.outcome):
            unknown = [kernel for kernel in kernels if kernel.target == target and kernel not in reasons]
            reasons |= dict.fromkeys(unknown, f"the compiler does not know {target}")
    return [
        Result(kernel, Status.SKIPPED, reasons[kernel])
        if kernel in reasons
        else Result(kernel, Status.UNDECIDED)
        for kernel in kernels
    ]


def run_kernels(results: Sequence[Result], runner: Runner, cache_folder: str | None) -> list[Result]:
    """`cache_folder` is for what the jobs share; None if they run on other machines."""
    updated = list(results)
    jobs: dict[int, RunJob] = {}
    for place, result in enumerate(results):
        if result.failure or result.status in (Status.SKIPPED, Status.NO_VERDICT):
            continue
        if not problems_for(result.kernel):
            updated[place] = not_run(result, "--run finds no problem that this kernel takes")
        else:
            jobs[place] = run_job(result.kernel)

    sharing = Counter(
        shared_part(job) for place, job in jobs.items() if results[place].kernel._op.proof.can_precompile
    )
    placed = [
        job._replace(
            recipe=job.recipe._replace(
                cache_folder=cache_folder,
                precompile=sharing[shared_part(job)] >= _JOBS_THAT_REPAY_PRECOMPILING,
            )
        )
        for job in jobs.values()
    ]
    for place, answer in zip(jobs, runner.answers(placed, "running", bundle), strict=True):
        updated[place] = with_run(results[place], problems_for(results[place].kernel), answer)
    return updated

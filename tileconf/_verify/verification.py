"""Compiles a list of checked kernels, and gives a result for each."""

from collections.abc import Mapping, Sequence

from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.kernel_files import flags_of
from tileconf._verify.comparison import Evidence, Result, Status, compare
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.formats import compile_fields
from tileconf._verify.instruction_probes import probe_kernels
from tileconf._verify.optional_flags import usable_flags
from tileconf._verify.probe import with_unknown_targets
from tileconf._verify.runner import Answer, Runner
from tileconf._verify.selection import as_if_ck_had_it, stand_in_for, what_ck_lacks
from tileconf._verify.sources import kernel_job


def verify_kernels(
    kernels: Sequence[Kernel], skipped: Mapping[Kernel, str], runner: Runner, *, refused_too: bool = False
) -> list[Result]:
    """One result for each kernel. `skipped` has the reason for each that is not to be compiled."""
    skipped = with_unknown_targets(kernels, skipped, runner)
    results = {kernel: Result(kernel, Status.SKIPPED, reason) for kernel, reason in skipped.items()}
    compiled = [kernel for kernel in kernels if kernel not in skipped]
    answers = runner.answers(_jobs(compiled, runner), "compiling")
    for kernel, answer in zip(compiled, answers, strict=True):
        results[kernel] = _result(kernel, answer)
    for kernel, evidence in probe_kernels(kernels, runner, refused_too=refused_too).items():
        results[kernel] = results[kernel].with_evidence(evidence)
    return [results[kernel] for kernel in kernels]


def _jobs(kernels: Sequence[Kernel], runner: Runner) -> list[CompileJob]:
    if not kernels:
        return []
    wanted = [flags_of(kernel, runner.options.flags) for kernel in kernels]
    usable = usable_flags(wanted, kernels[0].target, runner)
    return [job_for(kernel, usable[flags]) for kernel, flags in zip(kernels, wanted, strict=True)]


def job_for(kernel: Kernel, flags: tuple[str, ...]) -> CompileJob:
    """A refused kernel would fail its bundle, and a stand-in's symbols do not say whose it is."""
    if (stand_in := stand_in_for(kernel)) is None:
        return kernel_job(kernel, flags, alone=not kernel.legal)
    return kernel_job(as_if_ck_had_it(kernel), (*flags, *stand_in.flags), alone=True)


def _result(kernel: Kernel, answer: Answer) -> Result:
    if (stand_in := stand_in_for(kernel)) is None:
        return compare(kernel, answer.outcome)._replace(cached=answer.cached)
    shown = compare(as_if_ck_had_it(kernel), answer.outcome, stand_in.main_kernel)
    said = [shown.reason, str(shown.failure or "")]
    if used := shown.resources:
        said.append(
            f"{used.lds_bytes} bytes of LDS, {' '.join(used.matrix_instructions) or 'no matrix instruction'}"
        )
    details = {"op": stand_in.name, **compile_fields(shown._replace(cached=answer.cached))}
    evidence = Evidence(
        "stand_in", shown.status, f"{stand_in.name}: {'; '.join(filter(None, said))}", details
    )
    return Result(kernel, Status.SKIPPED, what_ck_lacks(kernel), evidence=(evidence,))

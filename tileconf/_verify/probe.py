"""Tries a trivial kernel first, so that a broken toolchain is never taken for a verdict on a tile."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from tileconf._base.diagnostics import UsageError
from tileconf._ck.flags import EVERY_KERNEL
from tileconf._compiler.check.kernel import Kernel
from tileconf._verify.compile_job import CompileJob, cause_of
from tileconf._verify.job import Ended, NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.runner import Runner
from tileconf._verify.toolchain import Toolchain

_SOURCE = """\
#include <hip/hip_runtime.h>
#include <ck_tile/core.hpp>
__global__ void probe(float* x) { x[threadIdx.x] = 1; }
"""
_UNKNOWN_TARGET = re.compile(
    r"unsupported \w+ gpu architecture|invalid target ID|cannot find ROCm device library for gfx"
)


class _TrivialJob(CompileJob):
    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        """A failure is not cached, as installing something may cure it."""
        try:
            return super().perform(toolchain, folder, watch)
        except Ended as early:
            return NoVerdict(cause_of(early.outcome))


def with_unknown_targets(
    kernels: Sequence[Kernel], skipped: Mapping[Kernel, str], runner: Runner
) -> dict[Kernel, str]:
    """Adds to the reasons in `skipped` the kernels whose target the compiler does not know."""
    targets = list(dict.fromkeys(kernel.target for kernel in kernels if kernel not in skipped))
    jobs = [
        _TrivialJob(f"{each} trivial kernel", _SOURCE, (), (f"--offload-arch={each}", *EVERY_KERNEL.required))
        for each in targets
    ]
    unknown = {}
    for target, (outcome, _) in zip(targets, runner.answers(jobs, "trying the compiler"), strict=True):
        if isinstance(outcome, NoVerdict):
            if not _UNKNOWN_TARGET.search(outcome.reason):
                fault = f"cannot compile a trivial HIP kernel with CK for {target}: {outcome.reason}"
                raise UsageError(f"{runner.toolchain.compiler} {fault}")
            unknown[target] = f"the compiler does not know {target}"
    return {kernel: unknown[kernel.target] for kernel in kernels if kernel.target in unknown} | dict(skipped)

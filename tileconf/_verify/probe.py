"""Tries a trivial kernel first, so that a broken toolchain is never taken for a verdict on a tile."""

import re
from pathlib import Path
from typing import NamedTuple

from tileconf._base.diagnostics import UsageError
from tileconf._verify.compile_job import CompileJob, read_record
from tileconf._verify.compiler_output import Failure
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.job import NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

_SOURCE = """\
#include <hip/hip_runtime.h>
#include <ck_tile/core.hpp>
__global__ void probe(float* x) { x[threadIdx.x] = 1; }
"""
_UNKNOWN_TARGET = re.compile(
    r"unsupported \w+ gpu architecture|invalid target ID|cannot find ROCm device library for gfx"
)


class ProbeJob(NamedTuple):
    target: str

    @property
    def label(self) -> str:
        return f"{self.target} trivial kernel"

    def digest(self) -> str:
        return digest_of_texts(["probe", self._compile().digest()])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        """A failure is not cached, as installing something may cure it."""
        outcome = self._compile().perform(toolchain, folder, watch)
        if not isinstance(outcome, NoVerdict) and isinstance(failure := read_record(outcome), Failure):
            return NoVerdict(str(failure))
        return outcome

    def _compile(self) -> CompileJob:
        return CompileJob(self.label, _SOURCE, (), (f"--offload-arch={self.target}",))


def knows_target(toolchain: Toolchain, target: str, probed: Outcome) -> bool:
    if not isinstance(probed, NoVerdict):
        return True
    if _UNKNOWN_TARGET.search(probed.reason):
        return False
    raise UsageError(
        f"{toolchain.compiler} cannot compile a trivial HIP kernel with CK for {target}: {probed.reason}"
    )

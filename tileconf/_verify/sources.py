"""Turns a kernel into a job that carries its source, its flags and the tileconf headers that it includes."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.kernel_files import kernel_source, layers_of
from tileconf._compiler.emit.rule_headers import shared_headers
from tileconf._verify.bundles import Kinship
from tileconf._verify.compile_job import CompileJob, Headers
from tileconf._verify.job import Ended, NoVerdict, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.toolchain import Toolchain

# The same for every table, so that tables which hold one kernel share its compile.
NAMESPACE = "tileconf::verified"
_INCLUDE = re.compile(r"^\s*#\s*include\s*<(tileconf/[^>]+)>", re.M)


class KernelJob(NamedTuple):
    compile: CompileJob
    kinship: Kinship

    @property
    def label(self) -> str:
        return self.compile.label

    def digest(self) -> str:
        return self.compile.digest()

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        return self.compile.perform(toolchain, folder, watch)

    def perform_all(
        self, jobs: Sequence["KernelJob"], toolchain: Toolchain, folder: Path, watch: Watch
    ) -> list[Outcome]:
        together = self.compile._replace(source="".join(job.compile.source for job in jobs))
        outcome = together.perform(toolchain, folder, watch.for_jobs(len(jobs)))
        if isinstance(outcome, NoVerdict):
            raise Ended(outcome)
        symbols = outcome["kernels"]
        return [
            {"kernels": {symbol: used for symbol, used in symbols.items() if job.kinship.kernel_id in symbol}}
            for job in jobs
        ]


def kernel_job(kernel: Kernel, flags: Sequence[str], *, alone: bool = False) -> KernelJob:
    source = kernel_source(kernel, NAMESPACE)
    flags = (
        f"--offload-arch={kernel.target}",
        *flags,
        *([] if kernel.legal else ["-DTILECONF_SKIP_VALIDATION"]),
    )
    job = CompileJob(f"{kernel.target} {kernel.name}", source, headers_of(source), flags)
    return KernelJob(job, Kinship(kernel.id, () if alone else layers_of(kernel), (kernel.op, flags)))


def headers_of(source: str) -> Headers:
    return _with_their_includes(tuple(_INCLUDE.findall(source)))


@cache
def _all_headers() -> dict[str, str]:
    return {path.removeprefix("include/"): text for path, text in shared_headers()}


@cache
def _with_their_includes(names: tuple[str, ...]) -> Headers:
    texts = _all_headers()
    reached = list(names)
    for name in reached:
        reached += set(_INCLUDE.findall(texts[name])).difference(reached)
    return tuple((name, texts[name]) for name in sorted(reached))

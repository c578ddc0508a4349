"""Makes the job that builds one kernel with its op's driver and runs it on the test problems."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._ck.flags import NO_FLAGS, Flags
from tileconf._compiler.check.kernel import Kernel
from tileconf._compiler.emit.kernel_files import flags_of
from tileconf._ops.proof import Problem
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator.program import Program, Recipe
from tileconf._verify.job import Kinship, Outcome
from tileconf._verify.process import Watch
from tileconf._verify.sources import NAMESPACE, headers_of, kernel_job
from tileconf._verify.toolchain import Toolchain

_FOR_THE_DRIVER = """
#ifndef __HIP_DEVICE_COMPILE__
namespace tileconf::run {{
struct Problem;
bool enrol(bool (*solver)(const Problem&));
bool solve(const Problem&, const {cpp.config}&, hipError_t (*launch)(const {cpp.args}&, hipStream_t));
// No lambda: in HIP, clang 22 gives all the lambdas of a namespace one symbol.
bool solve_{id}(const Problem& problem)
{{
    return solve(problem, ::{kernels}::{id}::config, ::{kernels}::launch_{id});
}}
const bool enrolled_{id} = enrol(solve_{id});
}}
#endif
"""


class RunJob(NamedTuple):
    recipe: Recipe
    problems: tuple[str, ...]  # the program's arguments
    kinship: Kinship = Kinship()

    @property
    def label(self) -> str:
        return self.recipe.kernel.label

    def digest(self) -> str:
        return digest_of_texts(["run", self.recipe.digest(), *self.problems])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        return self.perform_all([self], toolchain, folder, watch)[0]

    def perform_all(
        self, jobs: Sequence["RunJob"], toolchain: Toolchain, folder: Path, watch: Watch
    ) -> list[Outcome]:
        kernel = self.recipe.kernel._replace(source="".join(job.recipe.kernel.source for job in jobs))
        program = Program(self.recipe._replace(kernel=kernel), toolchain, folder, watch.for_jobs(len(jobs)))
        return [
            program.run(place, job.kinship.kernel_id, job.problems, watch) for place, job in enumerate(jobs)
        ]


def problems_for(kernel: Kernel) -> list[Problem]:
    """Empty for a refused config that is too far from any kernel to have problems."""
    try:
        return list(kernel._op.proof.problems(kernel._op.compiled(kernel._revisions[0])))
    except ZeroDivisionError:
        return []


def as_words(problem: Problem) -> str:
    return " ".join(f"{name}={value}" for name, value in problem.items())


def run_job(
    kernel: Kernel, problems: Sequence[Problem], cache_folder: str | None = None, asked: Flags = NO_FLAGS
) -> RunJob:
    op = kernel._op
    # The other flags are for the optimiser and the GPU back end, which take no part in a run.
    macros = [flag for flag in flags_of(kernel, asked).required if flag.startswith(("-D", "-U"))]
    job = kernel_job(kernel, macros)
    added = _FOR_THE_DRIVER.format(cpp=op.cpp, kernels=f"{NAMESPACE}::kernels", id=kernel.id)
    job = job._replace(source=job.source + added)
    recipe = Recipe(job, kernel._config.target, _driver(op.folder), cache_folder, op.proof.can_precompile)
    return RunJob(recipe, tuple(map(as_words, problems)), job.kinship)


@cache
def _driver(op_folder: Path) -> CompileJob:
    source = (op_folder / "driver.hip").read_text(encoding="utf-8")
    return CompileJob("driver", source, headers_of(source), ())

"""Makes the job that builds one kernel with its op's driver and runs it on the test problems."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.proof import Problem
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.digest import digest_of_texts
from tileconf._verify.emulator.program import Program, Recipe
from tileconf._verify.job import Outcome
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
    kernel_id: str = ""  # which the symbols of its variants contain
    likeness: str = ""  # equal for kernels that share most of their templates

    @property
    def label(self) -> str:
        return self.recipe.kernel.label

    def digest(self) -> str:
        return digest_of_texts(["run", self.recipe.digest(), *self.problems])

    def perform(self, toolchain: Toolchain, folder: Path, watch: Watch) -> Outcome:
        return Program(self.recipe, toolchain, folder, watch).run(0, self.kernel_id, self.problems, watch)


def problems_for(kernel: Kernel) -> list[Problem]:
    """Empty for a refused config that is too far from any kernel to have problems."""
    try:
        return list(kernel._op.proof.problems(kernel._op.compiled(kernel._revisions[0])))
    except ZeroDivisionError:
        return []


def as_words(problem: Problem) -> str:
    return " ".join(f"{name}={value}" for name, value in problem.items())


def run_job(kernel: Kernel, problems: Sequence[Problem], cache_folder: str | None = None) -> RunJob:
    op, config, job = kernel._op, kernel._config, kernel_job(kernel)
    added = _FOR_THE_DRIVER.format(cpp=op.cpp, kernels=f"{NAMESPACE}::kernels", id=kernel.id)
    job = job._replace(source=job.source + added)
    recipe = Recipe(job, config.target, _driver(op.folder), cache_folder, op.proof.can_precompile)
    likeness = " ".join(str(getattr(config, name)) for name in op.proof.template_fields)
    return RunJob(recipe, tuple(map(as_words, problems)), kernel.id, likeness)


@cache
def _driver(op_folder: Path) -> CompileJob:
    source = (op_folder / "driver.hip").read_text(encoding="utf-8")
    return CompileJob("driver", source, headers_of(source), ())

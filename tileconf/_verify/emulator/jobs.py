"""Turns a kernel into a job: its source with a few lines for the driver, and its problems."""

from functools import cache
from pathlib import Path

from tileconf._compiler.check.kernel import Kernel
from tileconf._ops.proof import Problem
from tileconf._verify.emulator.job import RunJob
from tileconf._verify.emulator.program import Driver, Recipe
from tileconf._verify.sources import NAMESPACE, headers_of, kernel_job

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


def problems_for(kernel: Kernel) -> list[Problem]:
    """Empty for a refused config that is too far from any kernel to have problems."""
    try:
        return list(kernel._op.proof.problems(kernel._revisions[0]))
    except ZeroDivisionError:
        return []


def as_words(problem: Problem) -> str:
    return " ".join(f"{name}={value}" for name, value in problem.items())


def run_job(kernel: Kernel) -> RunJob:
    job = kernel_job(kernel)
    added = _FOR_THE_DRIVER.format(cpp=kernel._op.cpp, kernels=f"{NAMESPACE}::kernels", id=kernel.id)
    config = kernel._config
    recipe = Recipe(job._replace(source=job.source + added), config.target, _driver(kernel._op.folder))
    likeness = " ".join(str(getattr(config, name)) for name in kernel._op.proof.template_fields)
    return RunJob(recipe, tuple(map(as_words, problems_for(kernel))), kernel.id, likeness)


@cache
def _driver(op_folder: Path) -> Driver:
    source = (op_folder / "driver.hip").read_text(encoding="utf-8")
    return Driver(source, headers_of(source))

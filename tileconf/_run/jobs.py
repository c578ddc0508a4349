"""Turns a kernel into a job: its source with a few lines for the driver, and its problems."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from tileconf._check.kernel import Kernel
from tileconf._run.job import Driver, RunJob, cpp_source
from tileconf._run.problems import Problem, fmha_bwd, gemm, grouped_gemm
from tileconf._verify.sources import NAMESPACE, headers_of, kernel_job

_PROBLEMS: dict[str, Callable[[Any], Iterable[Problem]]] = {
    "gemm": gemm.problems,
    "fmha_bwd": fmha_bwd.problems,
    "grouped_gemm": grouped_gemm.problems,
}

_FOR_THE_DRIVER = """
#ifndef __HIP_DEVICE_COMPILE__
namespace tileconf::run {{
extern const {cpp.config} config = ::{kernels}::{id}::config;
hipError_t launch(const {cpp.args}& args) {{ return ::{kernels}::launch_{id}(args, nullptr); }}
}}
#endif
"""


def has_driver(kernel: Kernel) -> bool:
    return kernel.op in _PROBLEMS


def problems_for(kernel: Kernel) -> list[Problem]:
    """Empty for a refused config that is too far from any kernel to have problems."""
    try:
        return list(_PROBLEMS[kernel.op](kernel._revisions[0]))
    except ZeroDivisionError:
        return []


def as_words(problem: Problem) -> str:
    return " ".join(f"{name}={value}" for name, value in problem.items())


def run_job(kernel: Kernel) -> RunJob:
    job = kernel_job(kernel)
    added = _FOR_THE_DRIVER.format(cpp=kernel._op.cpp, kernels=f"{NAMESPACE}::kernels", id=kernel.id)
    problems = tuple(map(as_words, problems_for(kernel)))
    return RunJob(
        job._replace(source=job.source + added), kernel._config.target, _driver(kernel.op), problems
    )


@cache
def _driver(op: str) -> Driver:
    source = cpp_source(f"drivers/{op}.hip")
    return Driver(source, headers_of(source))

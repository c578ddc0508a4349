"""The simulated GPU and its guards, on tiny kernels that need no CK."""

import pytest

from tileconf._ck.hardware import GpuTarget
from tileconf._verify.bundles import Bundle
from tileconf._verify.compile_job import CompileJob
from tileconf._verify.emulator.jobs import RunJob
from tileconf._verify.emulator.program import Recipe
from tileconf._verify.emulator.records import OutOfTime
from tileconf._verify.job import attempt
from tileconf._verify.process import Watch, run_program
from tileconf._verify.toolchain import inspect_toolchain

from support.helpers import DATA

pytestmark = pytest.mark.hip

SOURCE = (DATA / "verify" / "run_kernels.hip").read_text()
KERNELS = ("shifted", "skips", "lds", "descriptor", "waits", "endless", "traps", "multiplies", "huge")
KERNELS += ("diverges", "scaled", "rounds", "assembly")
DRIVER = """
#include "driver.hpp"
void start(int kernel, int* out, int count, int value);
using namespace tileconf::run;
bool solve(const Problem& problem)
{
    Matrix out("out", Format::i32, problem["count"] / 32, 32);
    start(problem["kernel"], reinterpret_cast<int*>(out.data), problem["count"], problem["value"]);
    std::vector<double> indices(problem["count"]), exactly(problem["count"]);
    for (std::size_t i = 0; i < indices.size(); i++) indices[i] = i;
    return out.matches(indices, exactly);
}
const bool enrolled = enrol(solve);
"""


def problem(kernel, value=0, count=256, **more):
    words = {"kernel": KERNELS.index(kernel), "value": value, "count": count, **more}
    return " ".join(f"{name}={number}" for name, number in words.items())


@pytest.fixture(scope="module")
def tools(toolchain):
    return inspect_toolchain(str(toolchain.hipcxx), str(toolchain.ck_include), 60)


@pytest.fixture(scope="module")
def job(run_cache):
    def job(*problems, source=SOURCE):
        kernel = CompileJob("tiny", source, (), ("--offload-arch=gfx950",))
        driver = CompileJob("driver", DRIVER, (), ())
        recipe = Recipe(kernel, GpuTarget.gfx950, driver, str(run_cache), precompile=True)
        return RunJob(recipe, problems)

    return job


@pytest.fixture(scope="module")
def run(tools, job):
    return lambda *problems, **more: attempt(job(*problems, **more), tools, Watch(600))


def test_right_kernels_pass(run):
    record = run(
        problem("shifted"),
        problem("lds"),
        problem("lds", reversed=1),
        problem("descriptor", 256),
        problem("waits", 3, count=512),
        problem("waits", 3, count=512, reversed=1),
        problem("multiplies", 64, count=1024),
        problem("diverges"),
        problem("scaled", count=1024),
        problem("rounds"),
        problem("assembly"),
    )
    assert record["ending"] == "right"
    assert sorted(record["kernels"].values()) == [False] * 3 + [True] * 9


def test_wrong_elements_are_counted_and_the_first_is_located(run):
    record = run(problem("shifted"), problem("skips", 100), problem("traps"))
    assert (record["ending"], record["problem"]) == ("wrong", 1)
    assert record["wrong"] == [
        {"tensor": "out", "count": 78, "of": 256, "first": [3, 5], "found": None, "expected": 101}
    ]


@pytest.mark.parametrize(
    ("words", "ending", "message"),
    [
        (problem("shifted", 1), "out-of-bounds", "thread 127 of workgroup (1, 0, 0) writes byte 1024 of out"),
        (problem("shifted", -1), "out-of-bounds", "writes byte -4 of out, which has 1024 bytes"),
        (problem("lds", 1), "out-of-bounds", "reads byte 512 of an LDS array, which has 512 bytes"),
        (problem("descriptor", 257), "out-of-bounds", "thread 0 of workgroup (0, 0, 0) writes byte 1024"),
        (problem("waits", -1), "deadlock", "workgroups waiting: 2, with no room to start: 0"),
        (problem("waits", 3, 512, cu_count=1), "deadlock", "waiting: 1, with no room to start: 3"),
        (problem("traps"), "fault", "traps"),
        (problem("multiplies", 48, 1024), "fault", "with only 48 of its 64 lanes"),
        (problem("assembly", 4), "out-of-bounds", "writes byte 512 of an LDS array"),
        (problem("huge"), "fault", "with 128 threads each; the kernel allows 1 to 64"),
    ],
)
def test_a_fault_is_reported_as_what_it_is(run, words, ending, message):
    record = run(words)
    assert (record["ending"], record["problem"]) == (ending, 0)
    assert message in record["message"]


def test_a_kernel_that_never_ends_times_out(run, monkeypatch):
    def impatient(command, folder, watch):
        return run_program(command, folder, Watch(3) if command[0].endswith("program") else watch)

    monkeypatch.setattr("tileconf._verify.emulator.program.run_program", impatient)
    outcome = run(problem("endless"))
    assert isinstance(outcome, OutOfTime) and outcome.problem == 0


def test_what_has_no_model_is_named_even_if_it_would_not_be_reached(run):
    odd = """
    __global__ void odd(int* out) {
        if (out == nullptr) asm volatile("s_nop 0\\n s_sethalt 1");
        *out = __builtin_amdgcn_ds_swizzle(*out, 1);
    }"""
    assert run(problem("shifted"), source=SOURCE + odd) == {
        "ending": "no-model",
        "message": "inline assembly `s_sethalt 1`, llvm.amdgcn.ds.swizzle",
    }


def test_a_kernel_that_does_not_build_spoils_no_other_of_its_bundle(tools, job):
    jobs = {"good": job(problem("shifted")), "bad": job(problem("shifted"), source="#error not this one\n")}
    both = Bundle(jobs)
    parts = both.parts(attempt(both, tools, Watch(600))["blamed"])
    good, bad = (attempt(each, tools, Watch(600))["outcomes"][0] for each in parts)
    assert good["ending"] == "right" and "not this one" in bad["failure"]["message"]


def test_a_hip_call_with_no_model_is_named(run):
    record = run(problem("shifted"), source=SOURCE + "void reset() { (void)hipDeviceReset(); }")
    assert record == {"ending": "no-model", "message": "hipDeviceReset"}

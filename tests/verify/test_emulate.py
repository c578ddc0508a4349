"""`tileconf emulate`, on a small program of a user's. ops/fmha_bwd/test_ck_example.py has real kernels."""

import shutil
import subprocess

import pytest

from support.commands import run_here
from support.helpers import DATA, write_table

pytestmark = pytest.mark.hip

ROW = {"dtype": "fp16", "layout": "rcr", "tile": "16x16x32", "warps": "1x1x1", "warp_tile": "16x16x16"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = shutil.copytree(DATA / "verify/own_program", tmp_path_factory.mktemp("own") / 'a "b\\ $c')
    write_table(
        folder / "dense.yaml", "gemm", [ROW | {"targets": "gfx942, gfx1201", "pad": True}], name="dense"
    )
    return folder


@pytest.fixture(scope="module")
def emulate(project, emulate_flags):
    def emulate(*arguments, output="program"):
        return run_here("emulate", project / "dense.yaml", *emulate_flags, "-o", project / output, *arguments)

    return emulate


@pytest.fixture(scope="module")
def run(project, emulate):
    sources = [
        "--source",
        project / "main.cpp",
        "--source",
        project / "reverse.hip",
        "-I",
        project / "include",
    ]
    built = emulate("--targets", "gfx1201", "--only", "none", "--flag=-DFACTOR=2", *sources)
    assert built.exit_code == 0, built.stderr
    return lambda *words: subprocess.run([project / "program", *words], capture_output=True, text=True)


def test_each_file_starts_its_own_kernel_and_main_gives_the_exit_code(run):
    done = run()
    assert (done.returncode, done.stdout, done.stderr) == (3, "gfx1201 32 254 54\n", "")


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        ("overrun", "workgroup (2, 0, 0) writes byte 512 of the buffer of hipMalloc call 301, which has 512"),
        ("freed", "writes an address that is in no buffer and not in LDS\n  in step(int*)"),
        ("copy", "out-of-bounds: reads byte 512 of"),
        ("gemm", "this kernel was left out; add --only gemm_fp16_rcr_"),
    ],
)
def test_a_mistake_ends_the_program(run, mistake, said):
    done = run(mistake)
    assert done.returncode == 70 and said in done.stderr


@pytest.mark.parametrize(
    ("source", "arguments", "said"),
    [
        ("", [], "choose gfx1201 or gfx942 with --targets"),
        ("", ["--targets", "gfx90a"], "no kernel to emulate"),
        ("", ["--targets", "gfx942", "--only", "*bf16*"], "matches no kernel"),
        ("", ["--source", "absent.cpp"], "--source absent.cpp: no such file"),
        ("", ["-I", "absent"], "-I absent: no such folder"),
        ("\nint main() { oops; }", None, "bad.cpp:2:14: fatal error: use of undeclared identifier"),
        ("int main() { return hipDeviceReset(); }", None, "the emulator has no model of hipDeviceReset"),
        ("void absent(); int main() { absent(); }", None, "undefined symbol: absent()"),
    ],
)
def test_what_cannot_be_built_is_named(project, emulate, source, arguments, said):
    (project / "bad.cpp").write_text(f"#include <hip/hip_runtime_api.h>\n#line 1\n{source}")
    arguments = ["--targets", "gfx942", "--only", "none"] if arguments is None else arguments
    result = emulate("--source", project / "bad.cpp", *arguments, output="bad")
    assert result.exit_code == 2 and said in result.stderr
    assert not (project / "bad").exists()


def test_a_source_is_not_overwritten(project, emulate):
    result = emulate("--source", project / "main.cpp", output="main.cpp")
    assert result.exit_code == 2 and "--force" in result.stderr

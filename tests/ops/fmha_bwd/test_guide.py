"""Runs the commands of "Replacing generate.py" on the real CK, with a stand-in for the kernels' compiler."""

import os
import re
import sys
from pathlib import Path

import pytest

import tileconf

from integration.test_cmake import STAND_IN_COMPILER, kernels_in
from support.distribution import attempt, succeed, tool
from support.helpers import ROOT

pytestmark = pytest.mark.hip

PAGE = (ROOT / "docs/guides/replacing-generate-py.md").read_text()
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONDONTWRITEBYTECODE": "1",
}


def block(language, containing):
    (found,) = (
        each for each in re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S) if containing in each
    )
    return found


def ids(source):
    return sorted(kernel.id for kernel in tileconf.check(source).kernels)


@pytest.fixture(scope="module")
def project(tmp_path_factory, toolchain):
    folder = tmp_path_factory.mktemp("guide")
    (folder / "ck").symlink_to(toolchain.ck_include.parent)
    succeed("sh", "-ec", block("sh", "tileconf import"), cwd=folder, env=ENVIRONMENT)
    return folder


def test_import_and_the_preset_give_the_lists_kernels(project, tmp_path):
    succeed("sh", "-ec", block("sh", "tileconf init"), cwd=tmp_path, env=ENVIRONMENT)
    listed = re.findall(r"fmha_.wd_d\d+_", "".join(path.read_text() for path in project.glob("?wd.txt")))
    assert len(ids(project / "configs")) == len(listed)
    assert ids(tmp_path / "configs") == ids(project / "configs")


def test_the_older_trees_list_imports(older_ck, tmp_path):
    (tmp_path / "ck").symlink_to(older_ck)
    commands = block("sh", "tileconf import").replace(" --targets gfx942 -l", " -l")
    succeed("sh", "-ec", commands, cwd=tmp_path, env=ENVIRONMENT)
    # Its 1,280 backward kernels have five paddings of the sequences for every two of ours.
    assert (
        len(tileconf.build(tmp_path / "configs", tmp_path / "out", ck=older_ck, ck_api=True).report.kernels)
        == 512 + 960
    )


def test_setup_py(project, monkeypatch):
    monkeypatch.chdir(project)
    setup = {
        "ck_dir": "ck",
        "archs": ["gfx942"],
        "sources": [],
        "include_dirs": [],
        "hip_flags": ["-std=c++17"],
    }
    exec(block("python", "tileconf.build"), setup)
    api, forward_api, *bundles = setup["sources"]
    assert "float fmha_fwd(" in Path(forward_api).read_text()
    assert "-DCK_TILE_FMHA_FWD_FAST_EXP2=1" in setup["hip_flags"]
    assert api.endswith(".hip") and "float fmha_bwd<2>" in Path(api).read_text()
    assert sorted(kernel for bundle in bundles for kernel in kernels_in(bundle)) == ids("configs")
    assert [flag for flag in setup["hip_flags"] if "-std" in flag] == ["-std=c++20"]
    assert Path(*setup["include_dirs"], "tileconf/fmha_bwd/ck_api.hpp").exists()


def configure(project, text, build):
    start = "cmake_minimum_required(VERSION 3.21)\nproject(p CXX)\nadd_executable(my_program main.cpp)\n"
    (project / "CMakeLists.txt").write_text(start + text)
    (project / "main.cpp").write_text("int main() {}\n")
    compiler = project / "stand-in"
    compiler.write_text(STAND_IN_COMPILER.replace("*.hip)", "*.hip | *_api.cpp)"))
    compiler.chmod(0o755)
    compiler.with_suffix(".empty").touch()
    settings = {"CMAKE_CXX_COMPILER": compiler, "CMAKE_MAKE_PROGRAM": tool("ninja"), "GPU_TARGETS": "gfx942"}
    settings |= {"CK_DIR": project / "ck", "tileconf_DIR": ROOT / "tileconf/cmake"}
    definitions = (f"-D{name}={value}" for name, value in settings.items())
    return attempt(tool("cmake"), "-GNinja", "-S", project, "-B", build, *definitions, env=ENVIRONMENT)


def test_cmake(project, tmp_path):
    configured = configure(project, block("cmake", "CK_API"), tmp_path)
    assert configured.returncode == 0, configured.stdout
    succeed(tool("cmake"), "--build", tmp_path, env=ENVIRONMENT)
    calls = [line.split("|") for line in (project / "stand-in.log").read_text().splitlines()]
    (api,) = (call for call in calls if call[-1].endswith("fmha_bwd_api.cpp"))
    assert {"-xhip", "-std=gnu++20", f"{project}/ck/example/ck_tile/01_fmha", f"{project}/ck/include"} <= set(
        api
    )
    assert sorted(kernel for call in calls for kernel in kernels_in(call[-1])) == ids(project / "configs")
    assert "fmha_bwd_api.cpp.o" in succeed(tool("ar"), "t", tmp_path / "libfmha_kernels.a").split()


def test_the_api_needs_a_library_to_go_into(project, tmp_path):
    configured = configure(
        project, "find_package(tileconf REQUIRED)\ntileconf_add_tables(t CK_API)\n", tmp_path
    )
    assert configured.returncode != 0 and "CK_API needs KERNELS" in configured.stdout

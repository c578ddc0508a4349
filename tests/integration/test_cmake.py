import json
import os
import re
import shutil
from pathlib import Path

import pytest
from ck.stub_trees import write_facts, write_stub

import tileconf

from support.distribution import (
    attempt,
    install_offline,
    manual_example,
    repository,
    require_modules,
    succeed,
    tool,
    wheel,
)
from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, write_table

EXAMPLE = ROOT / "examples" / "cmake"
KERNELS_PROJECT = manual_example("cmake", "KERNELS")
BUILD_TOOLS = {"Ninja": "ninja", "Unix Makefiles": "make"}

# Compiles every kernel as an empty file, in milliseconds, and logs the call. It is an older compiler,
# which lacks one of CK's options.
STAND_IN_COMPILER = """#!/bin/sh
case "$*" in
  *-fno-offload-uniform-block*) exit 1;;
  *.hip) if [ -e "$0.starved" ]; then kill -9 $$; fi
    (IFS='|'; echo "$*") >>"$0.log";;
esac
for word; do
  shift
  case $word in
    -xhip) set -- "$@" -D__HIP__;;
    *.hip) set -- "$@" "$0.empty";;
    --offload-arch=* | -mllvm | --lsr-* | -enable-* | -f*gpu-*) ;;
    *) set -- "$@" "$word";;
  esac
done
exec g++ "$@"
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """An environment with the wheel, which is not on PATH."""
    return install_offline(tmp_path_factory.mktemp("cmake") / "my env", wheel(tmp_path_factory))


class Project:
    def __init__(self, folder, environment, text, generator="Ninja"):
        self.source = folder / "my project [1]"
        self.binary = folder / "my build"
        self.configs = self.source / "configs"
        self.compiler = folder / "stand-in"
        self.settings = {
            "CMAKE_GENERATOR": generator,
            "CMAKE_MAKE_PROGRAM": tool(BUILD_TOOLS[generator]),
            "CMAKE_PREFIX_PATH": environment,
            "CMAKE_CXX_COMPILER": self.compiler,
        }
        tool("g++")
        self.compiler.write_text(STAND_IN_COMPILER)
        self.compiler.chmod(0o755)
        self.compiler.with_suffix(".empty").touch()
        self.source.mkdir()
        (self.source / "CMakeLists.txt").write_text(text)

    def write_table(self, file, *rows, **top):
        """Each row is the fields in which it differs from GEMM_ROW."""
        return write_table(self.configs / file, "gemm", [GEMM_ROW | row for row in rows], **top)

    def try_configure(self, env=None, **settings):
        definitions = [f"-D{name}={value}" for name, value in (self.settings | settings).items()]
        return attempt(
            tool("cmake"), "-S", self.source, "-B", self.binary, "--no-warn-unused-cli", *definitions, env=env
        )

    def configure(self, **settings):
        finished = self.try_configure(**settings)
        assert finished.returncode == 0, finished.stdout
        assert "CMake Warning" not in finished.stdout
        return finished.stdout

    def refusal(self, **settings):
        """The output of a configuration that fails, less CMake's line wrapping."""
        finished = self.try_configure(**settings)
        assert finished.returncode != 0, finished.stdout
        return " ".join(finished.stdout.split())

    def try_build(self):
        return attempt(tool("cmake"), "--build", self.binary)

    def build(self):
        """Returns the arguments of each kernel that the stand-in compiled, by kernel id."""
        log = self.compiler.with_suffix(".log")
        log.write_text("")
        finished = self.try_build()
        assert finished.returncode == 0, finished.stdout
        calls = [line.split("|") for line in log.read_text().splitlines()]
        return {kernel: call for call in calls for kernel in kernels_in(call[-1])}

    def archived_kernels(self):
        members = succeed(tool("ar"), "t", self.binary / "libtile_kernels.a").split()
        bundles = {path.name: path for path in self.binary.glob("*/bundles/*/*")}
        return {kernel for member in members for kernel in kernels_in(bundles[member.removesuffix(".o")])}

    def table_kernels(self):
        return {kernel.id for kernel in tileconf.check(self.configs).kernels}

    def time_stamps(self):
        """Of what is generated or built; the build tools' own records change freely."""
        files = (path for path in self.binary.rglob("*") if path.suffix in (".a", ".o", ".hip", ".hpp"))
        return {
            path: path.stat().st_mtime_ns for path in [*files, self.binary / "CMakeFiles/cmake.check_cache"]
        }


def kernels_in(source):
    return re.findall(r"^struct (\w+) {", Path(source).read_text(), re.M)


def header_project(call="tileconf_add_tables(tiles)", version=""):
    start = "cmake_minimum_required(VERSION 3.21)\nproject(p NONE)"
    return f"{start}\nfind_package(tileconf {version} REQUIRED)\n{call}\n"


def offload_flags(call):
    return [word for word in call if word.startswith("--offload-arch")]


def test_the_example_builds_runs_and_has_compile_fail_tests(tmp_path, environment, cxx):
    text = manual_example("cmake", "add_executable")
    assert text == (EXAMPLE / "CMakeLists.txt").read_text()
    project = Project(tmp_path, environment, text.replace("COMPILE_FAIL_TESTS", "COMPILE_FAIL_TESTS own.cpp"))
    shutil.copytree(EXAMPLE / "configs", project.configs)
    shutil.copy(EXAMPLE / "main.cpp", project.source)
    (project.source / "own.cpp").write_text(manual_example("cpp", "// expect:"))
    project.configure(CMAKE_CXX_COMPILER=cxx, CMAKE_CXX_FLAGS="-Wall -Wextra -Werror")
    project.build()
    assert succeed(project.binary / "pick_tile") == "m = 16: 16x64x128\nm = 1000: 128x128x64\n"
    chosen = r"^tiles\.(own|rule\.gemm\.lds-capacity)$"
    results = succeed(tool("ctest"), "-L", "compile_fail", "-R", chosen, cwd=project.binary)
    assert results.count(" Passed ") == 2

    table = project.configs / "dense.yaml"
    table.write_text(table.read_text().replace("128x128x64", "256x128x64"))
    project.build()
    assert "m = 1000: 256x128x64" in succeed(project.binary / "pick_tile")


def test_the_example_builds_in_place_with_the_environment_active(tmp_path, environment):
    tool("make")
    path = os.pathsep.join([str(environment / "bin"), *os.get_exec_path()])
    succeed(
        tool("cmake"),
        "-S",
        EXAMPLE,
        "-B",
        tmp_path,
        f"-DCMAKE_CXX_COMPILER={tool('g++')}",
        env={"PATH": path},
    )
    succeed(tool("cmake"), "--build", tmp_path)
    assert succeed(tmp_path / "pick_tile").startswith("m = 16: 16x64x128")
    assert "tiles.rule.gemm.lds-capacity" in succeed(tool("ctest"), "-N", cwd=tmp_path)
    assert (
        f"tileconf_DIR:PATH={environment}/share/cmake/tileconf" in (tmp_path / "CMakeCache.txt").read_text()
    )


@pytest.mark.parametrize("generator", BUILD_TOOLS)
def test_a_build_follows_the_tables_and_compiles_only_what_changed(tmp_path, environment, generator):
    project = Project(tmp_path, environment, KERNELS_PROJECT, generator)
    project.write_table("first.yaml", {}, {"dtype": "bf16"})
    project.configure(GPU_TARGETS="gfx942", CK_DIR=tmp_path, TILECONF_BUNDLE_SIZE=1)
    archived = set()

    def assert_compiles_just_the_new(count):
        nonlocal archived
        before, compiled, archived = archived, set(project.build()), project.archived_kernels()
        assert archived == project.table_kernels()
        assert compiled == archived - before
        assert len(compiled) == count

    def assert_a_build_does_nothing():
        before = project.time_stamps()
        assert not project.build()
        assert project.time_stamps() == before

    assert_compiles_just_the_new(2)
    assert_a_build_does_nothing()

    edited = {"dtype": "bf16", "tile": "256x128x64"}
    project.write_table("first.yaml", {}, edited)
    assert_compiles_just_the_new(1)
    project.write_table("first.yaml", {}, edited, {"layout": "rrr"})
    assert_compiles_just_the_new(1)
    project.write_table("first.yaml", edited)
    assert_compiles_just_the_new(0)
    added = project.write_table("more/second.YML", {})
    assert_compiles_just_the_new(1)
    added.unlink()
    assert_compiles_just_the_new(0)

    (project.configs / ".#first.yaml").symlink_to("an editor's lock")
    assert_a_build_does_nothing()


@pytest.mark.parametrize("generator", BUILD_TOOLS)
@pytest.mark.parametrize("file", ["first.yaml", "added.yaml"])
def test_a_bad_row_fails_every_build_until_it_is_fixed(tmp_path, environment, generator, file):
    project = Project(tmp_path, environment, header_project(), generator)
    project.write_table("first.yaml", {})
    project.configure()
    project.build()

    project.write_table(file, {"dtype": "bf16", "tile": "256x256x128"})
    message = attempt(
        environment / "bin/tileconf", "build", project.configs, "-o", "unused", cwd=tmp_path
    ).stdout
    diagnostic = message[: message.rindex("\n", 0, -1)]
    assert "lds-capacity" in diagnostic
    for _ in range(2):
        finished = project.try_build()
        assert finished.returncode != 0
        assert diagnostic in finished.stdout

    project.write_table(file, {"dtype": "bf16"})
    project.build()
    manifest = json.loads((project.binary / "tiles_tileconf/manifest.json").read_text())
    assert {kernel["id"] for kernel in manifest["kernels"]} == project.table_kernels()


def test_a_checkout_is_found_every_way_and_its_changes_regenerate(tmp_path, tmp_path_factory, environment):
    require_modules("hatchling", "editables")
    checkout = shutil.copytree(repository(tmp_path_factory), tmp_path / "a checkout")
    editable = install_offline(checkout / ".venv", "--editable", checkout)
    project = Project(tmp_path, editable, header_project())
    project.write_table("first.yaml", {})
    out = project.binary / "tiles_tileconf"
    another_on_path = {"PATH": os.pathsep.join([str(environment / "bin"), *os.get_exec_path()])}

    for prefix in (editable, checkout):
        shutil.rmtree(project.binary, ignore_errors=True)
        project.configure(CMAKE_PREFIX_PATH=prefix, env=another_on_path)
        project.build()
        for source, output in [
            ("cpp_include/tileconf/types.hpp", "include/tileconf/types.hpp"),
            ("tileconf/_compiler/emit/templates/table.hpp.j2", "include/tileconf/tables/gemm.hpp"),
        ]:
            with open(checkout / source, "a") as stream:
                stream.write(f"// found in {prefix.name}\n")
            project.build()
            assert f"// found in {prefix.name}\n" in (out / output).read_text()


def test_an_upgrade_regenerates(tmp_path, tmp_path_factory):
    environment = install_offline(tmp_path / "env", wheel(tmp_path_factory))
    folder = succeed(environment / "bin/tileconf", "cmake-dir").strip()
    project = Project(tmp_path, "", header_project())
    project.write_table("first.yaml", {})
    project.configure(tileconf_DIR=folder)
    project.build()
    (Path(folder).parent / "_api.py").write_text("raise SystemExit('the next release')")
    assert "the next release" in project.try_build().stdout


def test_a_package_without_its_command_does_not_borrow_another(tmp_path, environment):
    shutil.copytree(environment / "share", tmp_path / "bare" / "share")
    project = Project(tmp_path, tmp_path / "bare", header_project())
    path = os.pathsep.join([str(environment / "bin"), *os.get_exec_path()])
    assert "No working `tileconf` command belongs to" in project.refusal(env={"PATH": path})


@pytest.mark.parametrize(
    ("version", "is_found"),
    [(f"{tileconf.__version__} EXACT", True), ("0...<99", True), ("99", False), ("0.0.1...0.0.2", False)],
)
def test_versions(tmp_path, environment, version, is_found):
    finished = Project(tmp_path, environment, header_project("", version)).try_configure()
    assert (finished.returncode == 0) == is_found, finished.stdout
    assert (f"version: {tileconf.__version__}" in finished.stdout) != is_found


def test_paths_are_not_patterns_and_options_are_passed_on(tmp_path, environment):
    tables = '"configs/t[ab]*?/" "configs/one file.yaml"'
    call = f"tileconf_add_tables(tiles TABLES {tables} OPTIONS --targets gfx90a)"
    project = Project(tmp_path, environment, header_project(call), "Unix Makefiles")
    project.write_table("t[ab]*?/first.yaml", {}, name="first", targets="gfx9")
    project.write_table("one file.yaml", {}, name="single", targets="gfx9")
    project.configure()
    project.write_table("t[ab]*?/second.yaml", {}, name="second", targets="gfx9")
    project.write_table("table/unnamed.yaml", {}, name="unnamed", targets="gfx9")
    project.build()
    manifest = json.loads((project.binary / "tiles_tileconf/manifest.json").read_text())
    built = [(kernel["table"], kernel["target"]) for kernel in manifest["kernels"]]
    assert built == [("first", "gfx90a"), ("second", "gfx90a"), ("single", "gfx90a")]


def test_a_change_to_the_facts_or_the_headers_of_ck_configures_again(tmp_path, environment):
    call = "tileconf_add_tables(tiles OPTIONS --ck pin/2025-11 --ck-facts=facts.yaml)"
    project = Project(tmp_path, environment, header_project(call))
    project.write_table("t.yaml", {"tile": "192x128x64"}, name="t")
    tree, facts = write_stub(project.source / "pin", "2025-11"), project.source / "facts.yaml"
    write_facts(facts, tree, cshuffle_groups_large=False)
    project.configure()
    for edit, said in {
        lambda: write_facts(facts, tree, cshuffle_groups_large=True): "cshuffle-repeat",
        lambda: (tree / "include/ck_tile/core.hpp").write_text("// bumped"): "made for another CK tree",
    }.items():
        edit()
        finished = attempt(tool("cmake"), "--build", project.binary)
        assert finished.returncode != 0 and said in finished.stdout
        write_facts(facts, tree, cshuffle_groups_large=False)
        project.build()


@pytest.mark.parametrize("file", ["half[.yaml", "semi;colon.yaml"])
def test_a_path_that_cmake_cannot_track_is_refused(tmp_path, environment, file):
    project = Project(tmp_path, environment, header_project())
    project.write_table(file, {})
    assert "cannot track a path" in project.refusal()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tiles configs", "unknown argument 'configs'"),
        ("TABLES configs", "the name of the new target comes before TABLES"),
        ("tiles KERNELS", "KERNELS needs a value"),
        ("tiles TABLES", "TABLES needs a value"),
        ("tiles TABLES absent", "absent: No such file or directory"),
        ("tiles COMPILE_FAIL_TESTS", "needs the CXX language"),
    ],
)
def test_a_wrong_call_is_explained(tmp_path, environment, arguments, message):
    project = Project(tmp_path, environment, header_project(f"tileconf_add_tables({arguments})"))
    project.write_table("first.yaml", {})
    assert message in project.refusal()


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ("", "set GPU_TARGETS or CMAKE_HIP_ARCHITECTURES"),
        ("gfx942;gfx943", "unknown target 'gfx943'"),
        ("gfx942:xnak-", "unknown target feature"),
        ("gfx942;gfx950;gfx1201", "have no row for gfx950, gfx1201"),
        ("gfx950", "no row"),
        ("gfx9", "gfx9 in GPU_TARGETS is a family"),
    ],
)
def test_a_wrong_target_list_is_explained(tmp_path, environment, targets, message):
    project = Project(tmp_path, environment, header_project("tileconf_add_tables(tiles KERNELS kernels)"))
    project.write_table("first.yaml", {})
    assert message in project.refusal(GPU_TARGETS=targets)


def test_a_compiler_without_hip_is_explained(tmp_path, environment):
    project = Project(tmp_path, environment, KERNELS_PROJECT)
    project.write_table("first.yaml", {})
    assert "cannot compile HIP for gfx942" in project.refusal(
        GPU_TARGETS="gfx942", CMAKE_CXX_COMPILER=tool("g++")
    )


def test_each_kernel_is_compiled_for_its_own_target_alone(tmp_path, environment):
    # As in CK's own build, where every target of the folder gets every GPU from hip::device.
    rocm = """
        add_library(hip::device INTERFACE IMPORTED)
        target_compile_options(hip::device INTERFACE --offload-arch=gfx90a --offload-arch=gfx942)
        add_library(hip::host INTERFACE IMPORTED)
        target_compile_definitions(hip::host INTERFACE FROM_HIP_HOST)
        link_libraries(hip::device)
        add_compile_options(--offload-arch=gfx950 -DFROM_THE_FOLDER)
        set(CMAKE_UNITY_BUILD ON)
    """
    project = Project(tmp_path, environment, KERNELS_PROJECT.replace("find_package", f"{rocm}find_package"))
    project.write_table("first.yaml", {}, targets=["gfx9", "gfx950"])
    project.configure(
        GPU_TARGETS="gfx90a:xnack+;gfx942:sramecc+:xnack-,gfx90a:xnack-;gfx90a:xnack+",
        CMAKE_HIP_ARCHITECTURES="gfx950",
        CK_DIR=tmp_path / "my ck",
    )
    calls = project.build()
    assert {kernel.split("_")[1]: offload_flags(call) for kernel, call in calls.items()} == {
        "gfx90a": ["--offload-arch=gfx90a:xnack+", "--offload-arch=gfx90a:xnack-"],
        "gfx942": ["--offload-arch=gfx942:sramecc+:xnack-"],
    }
    for call in calls.values():
        wanted = {"-O3", "-fPIC", "-DTILECONF_NO_SPLIT_K", "-DFROM_HIP_HOST", "-DFROM_THE_FOLDER"}
        assert {*wanted, str(tmp_path / "my ck/include")} <= set(call)
        assert call[call.index("-enable-post-misched=0") - 1] == "-mllvm"

    project.configure(GPU_TARGETS="")
    assert [offload_flags(call) for call in project.build().values()] == [["--offload-arch=gfx950"]]


def test_bundles_are_compiled_unless_single_files_are_asked_for(tmp_path, environment):
    launcher = "set(CMAKE_CXX_COMPILER_LAUNCHER env)\nset(CMAKE_CXX_FLAGS [[-DLIST='a;b']])\nfind_package"
    project = Project(tmp_path, environment, KERNELS_PROJECT.replace("find_package", launcher))
    project.write_table("first.yaml", {}, {"dtype": "bf16"})
    project.configure(GPU_TARGETS="gfx942", CK_DIR=tmp_path)

    project.compiler.with_suffix(".starved").touch()
    killed = project.try_build()
    assert killed.returncode != 0 and "-DTILECONF_BUNDLE_SIZE=1" in killed.stdout
    assert all(f"    {kernel.name}\n" in killed.stdout for kernel in tileconf.check(project.configs).kernels)
    project.compiler.with_suffix(".starved").unlink()

    first, second = project.build().values()
    assert first == second and "/bundles/gfx942/" in first[-1] and "-DLIST=a;b" in first
    lists = project.source / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("KERNELS", "SINGLE_FILES KERNELS"))
    assert ["/kernels/gfx942/" in call[-1] for call in project.build().values()] == [True, True]


@pytest.mark.parametrize(
    "own",
    [
        "",
        "target_compile_definitions(tile_kernels PRIVATE {})\n"
        "target_compile_options(tile_kernels PRIVATE {})",
        "add_compile_definitions({})\nadd_compile_options({})\n",
        'set(CMAKE_CXX_FLAGS -D{})\nset(CMAKE_CXX_FLAGS_RELEASE "{}")\n',
    ],
    ids=["none", "library", "folder", "variables"],
)
def test_each_op_gets_its_flags_and_the_projects_own_value_wins(tmp_path, environment, own):
    lines = own.format("CK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=0", "-fno-gpu-flush-denormals-to-zero")
    text = KERNELS_PROJECT.replace("find_package", f"{lines}find_package")
    project = Project(tmp_path, environment, KERNELS_PROJECT + lines if "target_" in own else text)
    project.write_table("first.yaml", {})
    write_table(project.configs / "second.yaml", "fmha_bwd", [FMHA_ROW])
    project.configure(GPU_TARGETS="gfx942", CK_DIR=tmp_path, CMAKE_BUILD_TYPE="Release")
    found = {
        kernel[:4]: sorted(word for word in call if re.search("BFLOAT16|denormals", word))
        for kernel, call in project.build().items()
    }
    ours = ["-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3", "-fgpu-flush-denormals-to-zero"]
    theirs = ["-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=0", "-fno-gpu-flush-denormals-to-zero"]
    assert found == ({"fmha": theirs, "gemm": theirs} if own else {"fmha": ours, "gemm": []})


def test_the_local_gpu_that_hip_caches_does_not_override_the_chosen_architectures(tmp_path, environment):
    as_hip_does = 'set(GPU_TARGETS gfx90a CACHE STRING "GPU targets to compile for")\nfind_package'
    project = Project(tmp_path, environment, KERNELS_PROJECT.replace("find_package", as_hip_does))
    project.write_table("first.yaml", {}, targets="gfx9")
    said = project.configure(CMAKE_HIP_ARCHITECTURES="gfx942", CK_DIR=tmp_path)
    assert "building for CMAKE_HIP_ARCHITECTURES (gfx942), not for GPU_TARGETS (gfx90a)" in said
    assert [offload_flags(call) for call in project.build().values()] == [["--offload-arch=gfx942"]]


@pytest.mark.hip
@pytest.mark.parametrize("language", ["CXX", "HIP"])
def test_a_real_kernel_builds(tmp_path, environment, toolchain, language):
    project = Project(
        tmp_path, environment, KERNELS_PROJECT.replace("my_kernels CXX", f"my_kernels {language}")
    )
    small = {"tile": "32x32x32", "warps": "1x1x1", "pipeline": "compv3", "pad": False}
    project.write_table("first.yaml", small)
    del project.settings["CMAKE_CXX_COMPILER"]
    settings = {
        f"CMAKE_{language}_COMPILER": toolchain.hipcxx,
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",  # There may be no HIP runtime to link.
        "CK_DIR": toolchain.ck_include.parent,
    }
    if language == "HIP":
        package = tmp_path / "rocm/lib/cmake/hip-lang/hip-lang-config.cmake"
        package.parent.mkdir(parents=True)
        package.touch()
        settings |= {
            "CMAKE_HIP_COMPILER_ROCM_ROOT": tmp_path / "rocm",
            "CMAKE_HIP_FLAGS": "-c",  # CMake would link while it identifies the compiler.
            "CMAKE_HIP_ARCHITECTURES": "gfx942:xnack-",
        }
    else:
        settings |= {"GPU_TARGETS": "gfx942:xnack-"}
    project.configure(**settings)
    project.build()

    library = project.binary / "libtile_kernels.a"
    [kernel] = project.table_kernels()
    assert f" T tileconf::gemm::kernels::launch_{kernel}(" in succeed(tool("nm"), "-C", library)
    assert set(re.findall(rb"hipv4-amdgcn-amd-amdhsa--(gfx\w+(?::\w+[+-])*)", library.read_bytes())) == {
        b"gfx942:xnack-"
    }
    assert b".kd" in library.read_bytes(), "the code object holds no kernel"

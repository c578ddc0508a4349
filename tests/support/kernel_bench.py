"""Compiles generated kernels, and launches them on a stand-in for the HIP runtime that records the calls."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from support.helpers import ROOT, run_cli, write_table

SUPPORT = ROOT / "tests" / "cpp" / "kernels"
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Werror"]
ASSEMBLY = ["-O3", "--cuda-device-only", "--no-gpu-bundle-output", "-S"]
# The host pass alone, with empty device code so that it links.
HOST_OBJECT = ["--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", "-c"]

A, B, C, WORKSPACE, STREAM = (number << 32 for number in (1, 2, 3, 10, 99))


class Output(NamedTuple):
    """One `tileconf build`. `kernels` has entries of its manifest, by any name."""

    folder: Path
    kernels: dict
    toolchain: object

    def compile(self, source, *flags, ck=None):
        includes = ["-I", self.folder / "include", "-isystem", ck or self.toolchain.ck_include]
        command = [self.toolchain.hipcxx, *STRICT, *includes, *flags, source]
        return subprocess.run(command, capture_output=True, text=True, check=False, cwd=self.folder)

    def compile_kernel(self, name, *flags, ck=None):
        kernel = self.kernels[name]
        return self.compile(kernel["file"], f"--offload-arch={kernel['target']}", *flags, ck=ck)

    def bundle(self, names):
        """One source for several kernels of one target and op, so that CK is parsed once."""
        source = self.folder / f"{names[0]}_bundle.hip"
        source.write_text("".join(f'#include "{self.kernels[name]["file"]}"\n' for name in names))
        return source


def succeeded(process):
    assert process.returncode == 0, process.stderr[:4000]
    return process.stdout


def two_at_a_time(function, items):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, items))


def run_on_stand_in(out, objects, headers, statements):
    """Each statement ends in one `report`. Gives what each reported, and the HIP calls that it made."""
    lines = ['#include "launch_calls.hpp"', *(f"#include <{header}>" for header in headers), "int main() {"]
    lines += [f"{{ {statement} }}" for statement in statements]
    (out.folder / "main.cpp").write_text("\n".join([*lines, "}\n"]))

    sources = {"main.o": "main.cpp", "hip.o": SUPPORT / "recording_hip.cpp"}
    for done in two_at_a_time(
        lambda o: out.compile(sources[o], *HOST_OBJECT, "-I", SUPPORT, "-o", o), sources
    ):
        succeeded(done)
    link = ["c++", *sources, *objects, "-o", "program"]
    succeeded(subprocess.run(link, capture_output=True, text=True, check=False, cwd=out.folder))
    printed = succeeded(subprocess.run([out.folder / "program"], capture_output=True, text=True, check=False))

    outcomes, events = [], []
    for event in map(json.loads, printed.splitlines()):
        if "result" in event:
            outcomes.append((event["result"], events))
            events = []
        else:
            assert event.pop("stream", STREAM) == STREAM
            events.append(event)
    return outcomes


def summary(event):
    if "memset" in event:
        return ("zero", event["memset"], event["bytes"]) if event["value"] == 0 else event
    if "kargs" in event:
        return (event["kargs"], *map(int, event["values"].split()))
    variant = re.search(r"gemm_kernel<[\w:]+, (\w+), (\d+), (\w+)>", event["kernel"])
    if variant:
        step = (
            ("hot+" if variant[1] == "true" else "")
            + variant[2]
            + (" atomic" if variant[3] == "true" else "")
        )
    elif "stream_k_gemm_kernel" in event["kernel"]:
        step = "stream-k"
    elif "zero_unpaired" in event["kernel"]:
        step = "zero_unpaired"
    else:
        step = re.search(r"fmha_bwd_kernel<[\w:]+::(\w+)<", event["kernel"])[1]
    return (step, *event["grid"], event["block"])


def build(folder, toolchain, op, rows, **top):
    """Each row becomes a table of its name, with one kernel."""
    for name, row in rows.items():
        write_table(folder / "tables" / f"{name}.yaml", op, [row], name=name, **top)
    built = run_cli("build", folder / "tables", "-o", folder / "out")
    assert built.returncode == 0, built.stdout + built.stderr
    kernels = json.loads((folder / "out" / "manifest.json").read_text())["kernels"]
    assert len(kernels) == len(rows)
    return Output(folder / "out", {kernel["table"]: kernel for kernel in kernels}, toolchain)


def kernels_in(assembly):
    """Each of tileconf's kernels in the assembly: its symbol, code and LDS bytes."""
    pattern = r"^(_ZN8tileconf\w+):(.*?)\.amdhsa_kernel \1\n\s*\.amdhsa_group_segment_fixed_size (\d+)"
    return [(symbol, code, int(lds)) for symbol, code, lds in re.findall(pattern, assembly, re.M | re.S)]


def record(out, objects, calls):
    """Each call is a kernel's name, and C++ that changes `args`."""
    headers = {f"tileconf/{part}/{name}.hpp" for name, _ in calls for part in ("kernels", "tables")}
    statements = [
        f"auto args = {out.kernels[name]['id'].partition('_gfx')[0]}_args(); {changes}; "
        f"report({out.kernels[name]['function']}(args, stream));"
        for name, changes in calls
    ]
    return dict(zip(calls, run_on_stand_in(out, objects, sorted(headers), statements), strict=True))


def host_objects(out, ck=None):
    groups = {}
    for name, kernel in out.kernels.items():
        groups.setdefault(kernel["target"], []).append(name)

    def compile_group(names):
        succeeded(out.compile(out.bundle(names), *HOST_OBJECT, "-o", f"{names[0]}.o", ck=ck))
        return f"{names[0]}.o"

    return two_at_a_time(compile_group, groups.values())


def call_id(call):
    return re.sub(r"args\.| ", "", ":".join(call))[:70]


def only_error(process):
    assert process.returncode != 0
    (error,) = re.findall(r"\berror: (.*)", process.stderr)
    return error.removeprefix("static assertion failed: ")


MOCKED_HEADERS = [
    "core",
    "core/config",
    "host/kernel_launch",
    *(f"ops/{name}" for name in ("gemm", "fmha", "epilogue", "epilogue/tdm_epilogue")),
    *(
        f"ops/gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_{name}"
        for name in ("async", "tdm_v1", "tdm_v2", "tdm_v3", "tdm_producer_consumer")
    ),
    "ops/gemm/pipeline/wp_pipeline_agmem_bgmem_creg_tdm",
    "ops/gemm/kernel/streamk_gemm/streamk_gemm_kernel",
]


def checked_out_ck(toolchain, folder):
    """The include folder of the real CK, without the ck/config.h that its CMake writes."""
    include = folder / "ck" / "include"
    (include / "ck").mkdir(parents=True)
    (include / "ck_tile").symlink_to(toolchain.ck_include / "ck_tile")
    for path in (toolchain.ck_include / "ck").iterdir():
        if path.name != "config.h":
            (include / "ck" / path.name).symlink_to(path)
    return include


def mock_of_2026(folder):
    """An include folder in which each of CK's headers is the mock."""
    for header in MOCKED_HEADERS:
        path = folder / "ck_tile" / f"{header}.hpp"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#include "{SUPPORT / "ck_2026_mock.hpp"}"\n')
    return folder


def compile_selected(out, request):
    """For a fixture: the manifest entry and finished compile of each `name` that this run tests with it."""
    tests = (item for item in request.session.items if item.module is request.module)
    wanted = [item.callspec.params["name"] for item in tests if request.fixturename in item.fixturenames]
    compiles = two_at_a_time(lambda name: out.compile_kernel(name, *ASSEMBLY, "-o", "-"), wanted)
    return {name: (out.kernels[name], done) for name, done in zip(wanted, compiles, strict=True)}

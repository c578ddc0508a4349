"""Compiles generated kernels, and launches them on a stand-in for the HIP runtime that records the calls."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from support.helpers import ROOT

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

"""Builds and asks a host program that holds dispatchers with CK's signature, be they upstream's or ours."""

import random
import subprocess

from support.ck_example import EXAMPLE
from support.helpers import ROOT


def picker(seed):
    draw = random.Random(seed)
    return lambda *values: values[
        int(draw.random() * len(values))
    ]  # Only random() is the same in every Python.


def compile_probe(compiler, ck, folder, lines, flags):
    (folder / "probe.cpp").write_text("\n".join(lines) + "\n")
    includes = ["-I", ROOT / "tests/cpp/kernels", "-isystem", ck / "include", "-isystem", ck / EXAMPLE]
    host = ["-std=c++20", "--cuda-host-only", "--offload-arch=gfx942", "-O0", "-c", "probe.cpp"]
    subprocess.run([compiler, *includes, *flags, *host], cwd=folder, check=True)
    subprocess.run(["c++", "probe.o", "-o", "probe"], cwd=folder, check=True)
    return folder / "probe"


def ask(probe, name, target, asked):
    text = "".join(f"{name} {target} {' '.join(map(str, problem))}\n" for problem in asked)
    return subprocess.run([probe], input=text, capture_output=True, text=True, check=True).stdout.splitlines()


def in_order(kernels):
    """For each key, its rows as they are tried, with the kernels of each."""
    keys = {}
    for kernel in kernels:
        tiles = keys.setdefault((kernel.target, kernel._op.key(kernel._config)), {})
        tiles.setdefault((kernel._op.lookup_entry(kernel._config), repr(kernel._when)), set()).add(kernel.id)
    return {key: list(tiles.items()) for key, tiles in keys.items()}

"""Runs CK's own generators, for the files that build_speed.py compiles on upstream's side."""

import random
import re
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

import tileconf

# Tile Engine builds a whole benchmark program around each kernel. Leaving that out favours upstream.
_TILE_ENGINE_MAIN = """#include <iostream>
#include "gemm_single_{}.hpp"
float launch(const ck_tile::GemmHostArgs& args, const ck_tile::stream_config& stream)
{{
    return SelectedKernel::launch(args, stream);
}}
"""


class Upstream(NamedTuple):
    generator: str
    goal: float
    kernels: list[str]  # by the names that `tileconf import` reads
    companions: list[str]
    source: Callable[[str], Path]  # of a kernel or a companion
    include: Path
    main_kernel: str  # in the symbols of tileconf's main kernels
    kind: Callable[[str], Hashable] = lambda _symbol: None  # equal for variants that can be compared


def as_table(names: Sequence[str], target: str, path: Path) -> Path:
    listed = path.with_suffix(".txt")
    listed.write_text("\n".join(names), encoding="utf-8")
    path.unlink(missing_ok=True)
    command = ["import", listed, "--targets", target, "--ck", "2025.11", "-o", path]
    subprocess.run([sys.executable, "-m", "tileconf", *map(str, command)], check=True, capture_output=True)
    return path


def fmha_bwd(options: Namespace, folder: Path) -> Upstream:
    return _flash_attention(options, folder, "bwd", 6, "DqDkDv")


def fmha_fwd(options: Namespace, folder: Path) -> Upstream:
    return _flash_attention(options, folder, "fwd", 4, "fmha_fwd_kernel")


def _flash_attention(options: Namespace, folder: Path, api: str, goal: float, main_kernel: str) -> Upstream:
    example = options.ck / "example/ck_tile/01_fmha"
    flags = f"--targets {options.target} -d {api} --receipt 2 --optdim {options.hdim} -o".split()
    _run(example / "generate.py", *flags, folder)
    mode = "(batch|group)" if options.mode == "both" else options.mode
    wanted = re.compile(rf"_d{options.hdim}_{options.dtype}_(b\w+_)?{mode}_")
    names = sorted(path.stem for path in folder.glob(f"{options.only}.cpp") if wanted.search(path.stem))
    kernels = [name for name in names if name.startswith(f"fmha_{api}_d{options.hdim}_")]
    companions = [name for name in names if name not in kernels]
    return Upstream(
        "generate.py", goal, kernels, companions, lambda name: folder / f"{name}.cpp", example, main_kernel
    )


def gemm(options: Namespace, folder: Path) -> Upstream:
    """Every kernel of the default sweep for some tiles, drawn at random from those that compute right."""
    engine = options.ck / "tile_engine/ops/gemm"
    builder = [
        *(engine / "gemm_instance_builder.py", "--working_path", folder, "--gpu_target", options.target),
        *("--datatype", options.dtype, "--layout", options.layout),
        *("--config_json", engine / "configs/default_config.json"),
    ]
    _run(*builder, "--list_kernels")
    lines = (folder / "gemm_kernel_list.txt").read_text(encoding="utf-8").split()
    listed = {name: (tile, traits) for name, tile, traits in (line.split("|") for line in lines)}
    tiles = sorted({tile for tile, _ in listed.values()})
    random.Random(options.seed).shuffle(tiles)
    kernels: list[str] = []
    while tiles and len(kernels) < options.kernels:
        drawn = tiles.pop()
        names = [name for name, (tile, _) in listed.items() if tile == drawn]
        if len(tileconf.check(as_table(names, options.target, folder / "tile.yaml")).kernels) == len(names):
            kernels += names

    def source(name: str) -> Path:
        tile, traits = listed[name]
        _run(*builder, "--gen_single", "--kernel_name", name, "--tile_config", tile, "--trait_combo", traits)
        path = folder / f"{name}.cpp"
        path.write_text(_TILE_ENGINE_MAIN.format(name.removeprefix("gemm_")), encoding="utf-8")
        return path

    return Upstream("Tile Engine", 4, kernels, [], source, folder, "gemm_kernel", _loop_and_store)


def _loop_and_store(symbol: str) -> tuple[bool, bool]:
    """Whether a GEMM variant has a hot loop, and whether it adds to C."""
    if ours := re.search(r"ELb([01])ELi\d+ELb([01])E", symbol) if "tileconf" in symbol else None:
        return ours[1] == "1", ours[2] == "1"
    return bool(re.search(r"SchedulerE\dELb1E", symbol)), "memory_operation_enumE1" in symbol


def _run(script: Path, *arguments: object) -> None:
    subprocess.run(
        [sys.executable, "-B", script, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL
    )

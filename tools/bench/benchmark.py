"""Times tileconf as whole processes, in turns with what it is held against, and prints the ratios.

Run it with the Python that has tileconf installed. docs/evidence/speed.md says what each part measures.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import benchmark_tables as tables

ROOT = Path(__file__).parents[2]
# An installed package has its bytecode cached, so a checkout must be allowed to as well.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
TILECONF = [sys.executable, "-m", "tileconf"]
BASELINE = [sys.executable, "-c", "import pydantic, yaml\nclass Row(pydantic.BaseModel):\n    tile: int\n"]
LOOKUP = """\
#include <tileconf/tables/gemm.hpp>
using namespace tileconf;
static_assert(gemm::select({.m = 8, .n = 8, .k = 8}, DataType::FP16, Layout::rcr, GpuTarget::gfx942)->pad.n);
"""
# A child's peak memory starts from its parent's, so a small process stands between.
WATCHER = """\
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, used.ru_maxrss,
      file=sys.stderr)
"""


class Command(NamedTuple):
    words: Sequence[object]
    exit_code: int = 0
    fresh: Path | None = None  # a folder to remove first


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.options = options

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text)
        return self.folder / name

    def once(self, command: Command) -> Cost:
        if command.fresh:
            shutil.rmtree(command.fresh, ignore_errors=True)
        words = [sys.executable, "-S", "-c", WATCHER, *map(str, command.words)]
        start = time.perf_counter()
        finished = subprocess.run(
            words, cwd=ROOT, env=ENVIRONMENT, capture_output=True, text=True, check=True
        )
        elapsed = time.perf_counter() - start
        exit_code, cpu, kilobytes = finished.stderr.splitlines()[-1].split()
        if int(exit_code) != command.exit_code:
            sys.exit(
                f"{command.words} exited with {exit_code}:\n{finished.stdout[:2000]}{finished.stderr[:2000]}"
            )
        return Cost(elapsed if self.options.wall else float(cpu), int(kilobytes) / 1024, finished.stdout)

    def in_turns(self, commands: Mapping[str, Command], rounds: int) -> dict[str, Cost]:
        """Prints and returns the medians."""
        costs = [list(map(self.once, commands.values())) for _ in range(self.options.rounds or rounds)]
        medians = {
            name: own[-1]._replace(seconds=statistics.median(cost.seconds for cost in own))
            for name, own in zip(commands, zip(*costs, strict=True), strict=True)
        }
        first = next(iter(medians.values())).seconds
        for name, (seconds, megabytes, _) in medians.items():
            print(
                f"  {name:<52}{seconds * 1000:>7.0f} ms{seconds / first:>7.2f} x{megabytes:>6.0f} MB",
                flush=True,
            )
        return medians

    def against_tile_engine(self, action: str, *, widened: bool) -> tuple[Command, Path] | None:
        """Its command, and our table of the same sweep."""
        script = self.options.ck / "tile_engine/ops/gemm/gemm_instance_builder.py"
        if not script.exists():
            print(f"  skipped: there is no {script}; tools/hip-toolchain sets CK up, or give --ck")
            return None
        config = tables.tile_engine_config(self.options.ck, widened=widened)
        words = [sys.executable, "-B", script, action, "--working_path", self.folder / "theirs"]
        words += ["--gpu_target", "gfx942", "--datatype", "fp16", "--layout", "rcr"]
        words += ["--config_json", self.file("sweep.json", json.dumps(config))]
        return Command(words, fresh=self.folder / "theirs"), self.file(
            "sweep.yaml", tables.sweep_table(config)
        )


def start_up(bench: Bench) -> None:
    refused = bench.file("refused.yaml", tables.table(tables.refused_rows(200), "candidates"))
    build = Command([*TILECONF, "build", "configs", "-o", bench.folder / "gen"])
    bench.once(build)
    commands = {
        "import pydantic and yaml, define one model": Command(BASELINE),
        "check configs": Command([*TILECONF, "check", "configs"]),
        "check 200 refused rows, with fixes": Command([*TILECONF, "check", refused], 1),
        "build configs, nothing changed": build,
    }
    bench.in_turns(commands, 21)


def listing(bench: Bench) -> None:
    if both := bench.against_tile_engine("--list_kernels", widened=True):
        commands = {"tileconf list": Command([*TILECONF, "list", both[1]]), "--list_kernels": both[0]}
        ours, theirs = bench.in_turns(commands, 7).values()
        names = len(ours.output.split())
        listed = (bench.folder / "theirs/gemm_kernel_count.txt").read_text()
        print(f"  {theirs.seconds / ours.seconds:.1f} times as fast; {names} kernels to {listed}")


def building(bench: Bench) -> None:
    if both := bench.against_tile_engine("--gen_all_individual", widened=False):
        out = bench.folder / "ours"
        build = Command([*TILECONF, "build", both[1], "-o", out], fresh=out)
        ours, theirs = bench.in_turns({"tileconf build": build, "--gen_all_individual": both[0]}, 7).values()
        written = len(list(out.rglob("*.hip"))), len(list((bench.folder / "theirs").glob("*.hpp")))
        rates = written[0] / ours.seconds, written[1] / theirs.seconds
        print(
            f"  {rates[0] / rates[1]:.1f} times the kernels a second: {rates[0]:.0f} to {rates[1]:.0f}, "
            f"over {written[0]} and {written[1]} kernels"
        )


def rows(bench: Bench) -> None:
    for kind, texts in tables.large_tables(bench.folder, (10_000, 100_000)).items():
        commands = {"import pydantic and yaml, define one model": Command(BASELINE)}
        for count, text in texts.items():
            commands[f"check {count} {kind}"] = Command(
                [*TILECONF, "check", bench.file(f"{count}.yaml", text)]
            )
        _, small, large = bench.in_turns(commands, 3).values()
        print(f"  ten times the rows take {large.seconds / small.seconds:.1f} times as long")


def header(bench: Bench) -> None:
    compilers = [name for name in bench.options.compiler or ("g++", "clang++-22") if shutil.which(name)]
    if not compilers:
        print("  skipped: no C++ compiler was found; give --compiler")
    sources = {"an empty file": bench.file("empty.cpp", "")}
    for number, (kind, texts) in enumerate(tables.large_tables(bench.folder, (10_000,)).items()):
        out = bench.folder / f"header{number}"
        bench.once(Command([*TILECONF, "build", bench.file("t.yaml", texts[10_000]), "-o", out]))
        sources[f"select among 10000 {kind}"] = bench.file(f"{out.name}/include/lookup.cpp", LOOKUP)
    for compiler in compilers:
        flags = [compiler, "-std=c++20", "-c", "-o", bench.folder / "lookup.o"]
        commands = {
            f"{compiler}: {name}": Command([*flags, "-I", path.parent, path])
            for name, path in sources.items()
        }
        bench.in_turns(commands, 3)


PARTS: dict[str, Callable[[Bench], None]] = {
    "start": start_up,
    "list": listing,
    "build": building,
    "rows": rows,
    "header": header,
}


def main() -> None:
    toolchain = Path(os.environ.get("TILECONF_TOOLCHAIN", ROOT / ".toolchain"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=int, help="of each part (default: 3 to 21)")
    parser.add_argument("--wall", action="store_true", help="time by the clock, not user and system time")
    parser.add_argument("--ck", type=Path, default=toolchain / "ck", help="CK 2025.11, for Tile Engine")
    parser.add_argument("--compiler", action="append", help="for the header (default: g++ and clang++-22)")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no part is called {min(unknown)}")
    options.ck = options.ck.resolve()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        bench.once(Command([*TILECONF, "check", "configs"]))  # Warms the caches.
        for part in options.parts or PARTS:
            print(part)
            PARTS[part](bench)


if __name__ == "__main__":
    main()

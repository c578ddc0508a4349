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
from itertools import product
from pathlib import Path
from typing import NamedTuple

import benchmark_shapes as shapes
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
    exit_code: int | None = 0  # None for 0 or 1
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
        if int(exit_code) not in ((0, 1) if command.exit_code is None else (command.exit_code,)):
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
        written = len(list(out.glob("kernels/*/*.hip"))), len(list(bench.folder.glob("theirs/*.hpp")))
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


def _shapes(bench: Bench) -> list[shapes.Shape]:
    return [each for each in shapes.SHAPES if each.__name__ in (bench.options.shape or [each.__name__])]


def _check(bench: Bench, name: str, text: str) -> Command:
    return Command([*TILECONF, "check", bench.file(f"{name}.yaml", text)], None)


def _plain(bench: Bench, kernels: int) -> Command:
    return _check(bench, "plain", shapes.shape_table(shapes.tuned, kernels - 1))


def _kernels(cost: Cost) -> int:
    return int(cost.output.splitlines()[-1].split()[0])


def growth(bench: Bench) -> None:
    for shape in _shapes(bench):
        name, costs = shape.__name__, []
        for count in (100, 1000, 10_000):
            own = _check(bench, name, shapes.shape_table(shape, count))
            kernels = count + 1
            if "fallback" in name:  # Kernels follow rows in a straight line, so two short runs tell.
                one, two = (
                    _kernels(bench.once(_check(bench, "short", shapes.shape_table(shape, n)))) for n in (1, 2)
                )
                kernels = one + (two - one) * (count - 1)
            commands = {f"plain, {kernels} kernels": _plain(bench, kernels), f"{name}, {count} rows": own}
            costs.append(bench.in_turns(commands, 3)[f"{name}, {count} rows"])
            assert _kernels(costs[-1]) == kernels, "the two tables are not of one size"
        slower, larger = costs[2].seconds / costs[1].seconds, costs[2].megabytes / costs[1].megabytes
        print(f"  {name}: ten times the rows take {slower:.1f} x the time and {larger:.1f} x the memory")


def diffs(bench: Bench) -> None:
    for shape, count in product(_shapes(bench), (100, 10_000)):
        if shape is shapes.fallbacks:
            count = min(count, 1000)  # which are 16,000 kernels
        old = bench.file("old.yaml", shapes.shape_table(shape, count))
        news = {"one row edited": shapes.shape_table(shape, count, edited=True)}
        if shape is not shapes.boxes or count == 100:  # The answer itself grows with the square.
            news["another seed"] = shapes.shape_table(shape, count, seed=2)
        commands = {f"check {shape.__name__}, {count} rows": Command([*TILECONF, "check", old], None)}
        for change, text in news.items():
            commands[f"diff, {change}"] = Command(
                [*TILECONF, "diff", old, bench.file(f"{change}.yaml", text)], None
            )
        checked, *compared = bench.in_turns(commands, 3).values()
        ratios = ", ".join(f"{each.seconds / (2 * checked.seconds):.1f}" for each in compared)
        print(f"  against checking both sides: {ratios}")


def other_sizes(bench: Bench) -> None:
    for count in (100, 1000):
        (bench.folder / f"files{count}").mkdir()
        for number in range(count):
            bench.file(f"files{count}/{number}.yaml", shapes.small_table(number))
        files = Command([*TILECONF, "check", bench.folder / f"files{count}"])
        bench.in_turns(
            {f"plain, {count} kernels": _plain(bench, count), f"{count} tables of one row": files}, 3
        )
    keys = _check(bench, "keys", shapes.many_keys())
    kernels = _kernels(bench.once(keys))
    bench.in_turns({f"plain, {kernels} kernels": _plain(bench, kernels), "fallbacks in 24 keys": keys}, 3)
    pools = {
        "a large sweep": _check(bench, "sweep", shapes.pool(60)),
        "with a row": _check(bench, "row", shapes.pool(60, with_row=True)),
        "with a row and another sweep": _check(
            bench, "both", shapes.pool(60, with_row=True, with_sweep=True)
        ),
    }
    print(f"  kernels: {', '.join(str(_kernels(each)) for each in bench.in_turns(pools, 3).values())}")
    too_long = _check(bench, "long", shapes.shape_table(shapes.buckets, 250_001))
    bench.in_turns({"plain, 100 kernels": _plain(bench, 100), "refusing 250,002 rows": too_long}, 3)


def large_build(bench: Bench) -> None:
    out = bench.folder / "large"
    commands = {
        f"build a sweep of {count} occupancies": Command(
            [*TILECONF, "build", bench.file(f"pool{count}.yaml", shapes.pool(count)), "-o", out], fresh=out
        )
        for count in (1, 5)
    }
    bench.in_turns(commands, 1)
    print(f"  kernels in the last: {sum(1 for _ in (out / 'kernels').rglob('*.hip'))}")


def problems(bench: Bench) -> None:
    file = bench.file("problems.csv", tables.problems(10_000))
    ask = ["--problems", file, "--dtype", "fp16", "--layout", "rcr", "--format", "json"]
    for kind, make in {"shapes of one key": tables.shape_rows, "nested bounds": tables.bound_rows}.items():
        table = bench.file("t.yaml", tables.table(make(10_000)))
        commands = {
            f"check 10000 {kind}": Command([*TILECONF, "check", table]),
            "lookup of 10000 problems": Command([*TILECONF, "lookup", table, *ask]),
        }
        bench.in_turns(commands, 5)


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
    "growth": growth,
    "diff": diffs,
    "sizes": other_sizes,
    "memory": large_build,
    "problems": problems,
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
    names = [shape.__name__ for shape in shapes.SHAPES]
    parser.add_argument("--shape", action="append", choices=names, help="for growth and diff (default: all)")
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

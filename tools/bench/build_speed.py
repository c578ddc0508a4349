"""Times the same kernels to object files, from tileconf's bundles and from CK's own generator.

Both sides get one compiler and the flags in tileconf's manifest. Every bundle is compiled, and upstream's
side is estimated from a random sample of its files. Each sampled kernel's machine code is then compared with
its bundled twin's. Exits with 1 if the ratio misses its goal, a compile needs 2 GiB, or a kernel is worse.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import upstream_builds
from code_objects import Machine, kernels_of
from upstream_builds import Upstream, as_table

import tileconf

_MOST_BYTES = 2 << 30


class Compile(NamedTuple):
    side: str
    name: str
    arguments: list[str]


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    output: Path


def parse_options() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("op", choices=("fmha_bwd", "fmha_fwd", "gemm"))
    add("--compiler", required=True)
    add("--ck", type=Path, required=True, help="a CK checkout, with its examples and Tile Engine")
    add("--target", default="gfx942")
    add("--dtype", default="fp16")
    add("--hdim", type=int, default=128, help="for FMHA")
    add("--mode", choices=("batch", "group", "both"), default="batch", help="for FMHA")
    add("--only", default="*", metavar="PATTERN", help="for FMHA: only the files with such a name")
    add("--layout", default="rcr", help="for gemm")
    add("--kernels", type=int, default=48, help="for gemm")
    add("--sample", type=int, default=6, help="how many of upstream's kernels to compile")
    add(
        "--singles", type=int, default=3, help="how many of those to compile from tileconf's single files too"
    )
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=1)
    add("--keep", type=Path, help="work in this folder, and leave the files there")
    return parser.parse_args()


def usable_flags(entry: dict[str, Any], options: Namespace) -> list[str]:
    common = ("-x", "hip", "-std=c++20", f"--offload-arch={options.target}", "-w")
    optional = (flag for flag in entry["optional_flags"] if takes(options.compiler, *common, flag))
    return [*common, *entry["flags"], *optional, "-isystem", str(options.ck / "include")]


@cache
def takes(compiler: str, *flags: str) -> bool:
    command = [compiler, *flags, "--cuda-device-only", "-S", os.devnull, "-o", "-"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def cost_of(job: Compile, compiler: str, folder: Path) -> Cost:
    output = folder / f"{job.side}_{job.name}.o"
    process = subprocess.Popen([compiler, *job.arguments, "-c", "-o", output])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{job.name} did not compile")
    cost = Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10, output)
    print(f"{job.side:9} {cost.seconds:6.1f} s {cost.peak_bytes / 2**30:5.2f} GiB  {job.name}", flush=True)
    return cost


def pairs(
    ours: dict[str, Machine], others: dict[str, Machine], upstream: Upstream
) -> Iterator[tuple[Machine, Machine]]:
    """Each variant with the other file's of that symbol, or else the nearest in length of its kind."""
    for symbol, machine in ours.items():
        kin = [each for name, each in others.items() if upstream.kind(name) == upstream.kind(symbol)]
        if kin:
            yield (
                machine,
                others.get(symbol) or min(kin, key=lambda x: abs(x.instructions - machine.instructions)),
            )


def benchmark(options: Namespace, folder: Path) -> bool:
    (folder / "upstream").mkdir(parents=True, exist_ok=True)
    upstream: Upstream = getattr(upstream_builds, options.op)(options, folder / "upstream")
    out = folder / "out"
    built = tileconf.build(as_table(upstream.kernels, options.target, folder / "all.yaml"), out)
    if len(built.report.kernels) != len(upstream.kernels):
        sys.exit("tileconf refuses some of these kernels")
    manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
    entries = {entry["id"]: entry for entry in manifest["kernels"]}

    draw = random.Random(options.seed)
    sample = draw.sample(upstream.kernels, min(options.sample, len(upstream.kernels)))
    companions = draw.sample(upstream.companions, min(max(1, options.sample // 2), len(upstream.companions)))
    ids = {
        name: tileconf.check(as_table([name], options.target, folder / "one.yaml")).kernels[0].id
        for name in sample
    }

    def ours(side: str, entry: dict[str, Any]) -> Compile:
        arguments = [*usable_flags(entry, options), f"-I{out / 'include'}", str(out / entry["file"])]
        return Compile(side, Path(entry["file"]).stem, arguments)

    def theirs(side: str, name: str) -> Compile:
        flags = usable_flags(entries[ids.get(name, ids[sample[0]])], options)
        return Compile(side, name, [*flags, f"-I{upstream.include}", str(upstream.source(name))])

    jobs = [
        *(ours("bundle", entry) for entry in manifest["bundles"]),
        *(ours("single", entries[ids[name]])._replace(name=name) for name in sample[: options.singles]),
        *(theirs("upstream", name) for name in sample),
        *(theirs("companion", name) for name in companions),
    ]
    draw.shuffle(jobs)  # So that a change in the machine's load falls on both sides.
    with ThreadPoolExecutor(options.jobs) as pool:
        costs = dict(
            zip(
                (job[:2] for job in jobs),
                pool.map(lambda job: cost_of(job, options.compiler, folder), jobs),
                strict=True,
            )
        )

    is_fast = report_speed(costs, upstream)
    return report_code(costs, upstream, ids, options.compiler) and is_fast


def report_speed(costs: dict[tuple[str, str], Cost], upstream: Upstream) -> bool:
    def seconds(wanted: str) -> list[float]:
        return [cost.seconds for (side, _), cost in costs.items() if side == wanted]

    ours = sum(seconds("bundle"))
    theirs = mean(seconds("upstream")) * len(upstream.kernels)
    theirs += mean(seconds("companion") or [0]) * len(upstream.companions)
    peak = max(cost.peak_bytes for (side, _), cost in costs.items() if side == "bundle")
    files, sampled = (
        len(upstream.kernels + upstream.companions),
        len(seconds("upstream") + seconds("companion")),
    )
    print(f"\n{len(upstream.kernels)} kernels, in CPU seconds")
    print(f"{upstream.generator}: {theirs:.0f} for {files} files, estimated from {sampled}")
    print(f"tileconf: {ours:.0f} for {len(seconds('bundle'))} bundles, at most {peak / 2**30:.2f} GiB each")
    print(f"ratio: {theirs / ours:.1f}; the goal is {upstream.goal}")
    return theirs / ours >= upstream.goal and peak < _MOST_BYTES


def report_code(
    costs: dict[tuple[str, str], Cost], upstream: Upstream, ids: dict[str, str], compiler: str
) -> bool:
    bundled: dict[str, Machine] = {}
    for (side, _), cost in costs.items():
        if side == "bundle":
            bundled |= kernels_of(cost.output, compiler)
    is_as_good = True
    for (side, name), cost in sorted(costs.items()):
        if side in ("single", "upstream"):
            own = {
                key: each for key, each in bundled.items() if ids[name] in key and upstream.main_kernel in key
            }
            compared = list(pairs(own, kernels_of(cost.output, compiler), upstream))
            worse = [(mine, other) for mine, other in compared if not mine.is_no_worse_than(other)]
            print(f"{len(compared) - len(worse)} of {len(compared)} variants are as good as {side} {name}")
            for mine, other in worse:
                print(f"    bundled  {mine}\n    {side:8} {other}")
            is_as_good = is_as_good and bool(compared) and not worse
    return is_as_good


if __name__ == "__main__":
    arguments = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if benchmark(arguments, (arguments.keep or Path(scratch)).resolve()) else 1)

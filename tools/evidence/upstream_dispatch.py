"""Record which kernel the dispatcher from CK's generate.py starts, for an op's seeded problems.

python tools/evidence/upstream_dispatch.py OP --compiler CXX --ck DIR --older-ck DIR

The trees are CK 2025.11 and 2025.07. It also imports each generator's script and list, and stores that
table. The tests hold `build --ck-api` of these tables to the recorded answers, and the presets to the tables.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from support.ck_example import EXAMPLE
from support.dispatch_probe import ask

Record = dict[str, Any]

OLDER_TARGETS = "gfx90a,gfx942,gfx950"
EVERY_TARGET = f"{OLDER_TARGETS},gfx1200,gfx1201"  # that upstream's generator has tiles for
# Each case's targets, and its further arguments for generate.py. NAME=VALUE is for its environment.
RECEIPTS = {
    "flash_attention": (EVERY_TARGET, "--receipt 2"),
    "pytorch": (EVERY_TARGET, "--receipt 4"),
    "older_flash_attention": (OLDER_TARGETS, "--receipt 2"),
}
CASES = {
    "fmha_bwd": {
        **RECEIPTS,
        "generic_masks": (
            "gfx942",
            "--receipt 600 --mask generic --optdim 256 --filter *@*@*_fp16_*_ndeterm*",
        ),
    },
    "fmha_fwd": {
        **RECEIPTS,
        "older_by_load": ("gfx942", "CK_TILE_FMHA_FWD_CUSTOM_FACTORY=1 --receipt 2 --optdim 128"),
    },
}


def generate(op: str, ck: Path, targets: str, arguments: list[str], folder: Path) -> Record:
    """Has upstream write its dispatcher into `folder`, and imports its list."""
    folder.mkdir()
    environment = os.environ | dict(word.split("=") for word in arguments if "=" in word)
    generator = [sys.executable, "-B", ck / EXAMPLE / "generate.py", "-d", op.removeprefix("fmha_")]
    generator += (word for word in arguments if "=" not in word)
    subprocess.run([*generator, "-o", folder], env=environment, check=True)
    subprocess.run([*generator, "-l", folder / "list.txt"], env=environment, check=True)
    files = [ck / EXAMPLE / f"codegen/ops/{op}.py", folder / "list.txt"]
    command = [sys.executable, "-m", "tileconf", "import", *files, "--targets", targets]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {"listed": len(re.findall(rf"{op}_d\d", (folder / "list.txt").read_text())), "table": table}


def record(op: str, compiler: str, ck: Path, *, is_older: bool) -> dict[str, Record]:
    cases = {name: case for name, case in CASES[op].items() if name.startswith("older") == is_older}
    probing, records = import_module(f"ops.{op}.dispatch_probe"), {}
    with tempfile.TemporaryDirectory() as spare:
        folder = Path(spare)
        for name, (targets, arguments) in cases.items():
            words = arguments.split() + ([] if is_older else ["--targets", targets])
            records[name] = {"arguments": arguments} | generate(op, ck, targets, words, folder / name)
        launchers = [f"RECORDING_LAUNCHER(launch_{name})" for name in cases if op == "fmha_bwd"]
        probe = probing.build_probe(
            *(compiler, ck, folder, {name: folder / name / f"{op}_api.cpp" for name in cases}),
            before="\n".join(['#include "upstream_stubs.hpp"', *launchers]),
            after="int main() { answer_problems(dispatchers, 0); }",
            flags=["-w", *["-DOLDER_TREE"] * is_older],
        )
        for name, (targets, _) in cases.items():
            numbers: dict[str, int] = {}
            answers = {}
            for target in targets.split(","):
                asked = list(probing.problems(name, target))
                choices = (
                    line if line == "none" else probing.choice(each, *line.split())
                    for each, line in zip(asked, ask(probe, name, target, asked), strict=True)
                )
                answers[target] = " ".join(str(numbers.setdefault(each, len(numbers))) for each in choices)
            records[name] |= {"choices": list(numbers), "answers": answers}
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("op", choices=CASES)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--ck", type=Path, required=True)
    parser.add_argument("--older-ck", type=Path, required=True)
    options = parser.parse_args()
    records = record(options.op, options.compiler, options.ck.resolve(), is_older=False)
    records |= record(options.op, options.compiler, options.older_ck.resolve(), is_older=True)
    import_module(f"ops.{options.op}.dispatch_probe").ANSWERS.write_text(json.dumps(records, indent=1) + "\n")


if __name__ == "__main__":
    main()

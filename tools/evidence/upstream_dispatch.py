"""Record which kernel the dispatcher from CK's generate.py starts, for seeded FMHA backward problems.

python tools/evidence/upstream_dispatch.py --compiler CXX --ck DIR --older-ck DIR

The trees are CK 2025.11 and 2025.07. It also imports each generator's script and list, and stores that
table. The tests hold `build --ck-api` of these tables to the recorded answers, and the presets to the tables.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from ops.fmha_bwd.dispatch_probe import ANSWERS, build_probe, choice, problems
from support.ck_example import EXAMPLE
from support.dispatch_probe import ask

Record = dict[str, Any]

OLDER_TARGETS = "gfx90a,gfx942,gfx950"
EVERY_TARGET = f"{OLDER_TARGETS},gfx1200,gfx1201"  # that upstream's generator has tiles for
# Each case's targets, and its further arguments for generate.py.
CASES = {
    "flash_attention": (EVERY_TARGET, "--receipt 2"),
    "pytorch": (EVERY_TARGET, "--receipt 4"),
    "generic_masks": ("gfx942", "--receipt 600 --mask generic --optdim 256 --filter *@*@*_fp16_*_ndeterm*"),
}
OLDER_CASES = {"older_flash_attention": (OLDER_TARGETS, "--receipt 2")}


def generate(ck: Path, targets: str, arguments: list[str], folder: Path) -> Record:
    """Has upstream write its dispatcher into `folder`, and imports its list."""
    folder.mkdir()
    generator = [sys.executable, "-B", ck / EXAMPLE / "generate.py", "-d", "bwd", *arguments]
    subprocess.run([*generator, "-o", folder], check=True)
    subprocess.run([*generator, "-l", folder / "list.txt"], check=True)
    files = [ck / EXAMPLE / "codegen/ops/fmha_bwd.py", folder / "list.txt"]
    command = [sys.executable, "-m", "tileconf", "import", *files, "--targets", targets]
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {"listed": len(re.findall(r"fmha_bwd_d\d", (folder / "list.txt").read_text())), "table": table}


def record(compiler: str, ck: Path, *, is_older: bool) -> dict[str, Record]:
    cases, records = OLDER_CASES if is_older else CASES, {}
    with tempfile.TemporaryDirectory() as spare:
        folder = Path(spare)
        for name, (targets, arguments) in cases.items():
            words = arguments.split() + ([] if is_older else ["--targets", targets])
            records[name] = {"arguments": arguments} | generate(ck, targets, words, folder / name)
        launchers = [f"RECORDING_LAUNCHER(launch_{name})" for name in cases]
        probe = build_probe(
            *(compiler, ck, folder, {name: folder / name / "fmha_bwd_api.cpp" for name in cases}),
            before="\n".join(['#include "upstream_stubs.hpp"', *launchers]),
            after="int main() { answer_problems(dispatchers, 0); }",
            flags=["-w", *["-DOLDER_TREE"] * is_older],
        )
        for name, (targets, _) in cases.items():
            numbers: dict[str, int] = {}
            answers = {}
            for target in targets.split(","):
                asked = list(problems(name, target))
                lines = zip(asked, ask(probe, name, target, asked), strict=True)
                choices = (line if line == "none" else choice(each, *line.split()) for each, line in lines)
                answers[target] = " ".join(str(numbers.setdefault(each, len(numbers))) for each in choices)
            records[name] |= {"choices": list(numbers), "answers": answers}
    return records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--ck", type=Path, required=True)
    parser.add_argument("--older-ck", type=Path, required=True)
    options = parser.parse_args()
    records = record(options.compiler, options.ck.resolve(), is_older=False)
    records |= record(options.compiler, options.older_ck.resolve(), is_older=True)
    ANSWERS.write_text(json.dumps(records, indent=1) + "\n")


if __name__ == "__main__":
    main()

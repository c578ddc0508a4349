"""Builds an op's example program of CK's, unchanged, with `tileconf emulate --ck-api`, and runs it.

A case is two files in tests/ops/<op>/ck_example/<revision>/. NAME.yaml is a table for one target. NAME.txt
has the example's command lines, and any lines that start with `--` are options for `emulate`.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from support.helpers import OPS_FOLDER

EXAMPLE = "example/ck_tile/01_fmha"
EVERY_LINE = ("-v=1", "-kname=1", "-warmup=0", "-repeat=1")


class Case(NamedTuple):
    op: str
    ck: str
    name: str

    @property
    def table(self):
        return OPS_FOLDER / self.op / "ck_example" / self.ck / f"{self.name}.yaml"

    def lines(self, *, options=False):
        lines = self.table.with_suffix(".txt").read_text().splitlines()
        wanted = (line for line in lines if line.startswith("-") and line.startswith("--") == options)
        return [" ".join(line.split()) for line in wanted]

    def build(self, compiler, ck, program, *options):
        example = Path(ck, EXAMPLE)
        source = next(filter(Path.exists, (example / f"example_{self.op}.cpp", example / f"{self.op}.cpp")))
        command = [sys.executable, "-m", "tileconf", "emulate", self.table, "--ck-api", "-o", program]
        command += ["--compiler", compiler, "--ck", ck, "-I", example, "--source", source, *options]
        subprocess.run([*map(str, command), *self.lines(options=True)], stdout=sys.stderr, check=True)

    def run(self, program):
        """A result for each line. The example compares its outputs with a reference of its own."""
        for line in self.lines():
            done = subprocess.run([program, *line.split(), *EVERY_LINE], capture_output=True, text=True)
            valid = done.returncode == 0 and "valid:y" in done.stdout
            if not valid:
                print(line, done.stdout, done.stderr[-2000:], sep="\n", file=sys.stderr)
            kernel = re.search(rf"{self.op}_d\w+", done.stdout)
            result = {"arguments": line, "kernel": kernel and kernel[0], "valid": valid}
            yield {"ck": self.ck, "case": self.name} | result


def cases(op):
    tables = sorted((OPS_FOLDER / op / "ck_example").glob("*/*.yaml"))
    return [Case(op, table.parent.name, table.stem) for table in tables]


def results_file(op):
    return OPS_FOLDER / op / "ck_example" / "results.jsonl"


def stored_results(op):
    path = results_file(op)
    return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []

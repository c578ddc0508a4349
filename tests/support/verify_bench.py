"""A folder with a stand-in compiler, a stand-in CK and a table, for the tests of `verify`."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from tileconf._cli.main import main

from support.helpers import DATA, write_table

CANNED = DATA / "verify"
# The rows that the canned assembly was compiled from.
ROW = {
    "dtype": "fp16",
    "layout": "rcr",
    "tile": "32x32x32",
    "warps": "1x1x1",
    "warp_tile": "32x32x16",
    "epilogue": "default",
    "pad": True,
}
FMHA_ROW = {"dtype": "fp16", "hdim": 128, "bm0": 16, "bn0": 128, "bk4": 32}
KERNEL = "/bridge.hpp"  # in every source but the trivial one
_PATIENCE_SECONDS = 120


def variants(count):
    """Distinct kernels that the canned assembly agrees with, and for each a text in its source alone."""
    rows = [ROW | {"blocks_per_cu": number} for number in range(2, count + 2)]
    return rows, [f".blocks_per_cu = {row['blocks_per_cu']}," for row in rows]


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Run(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def kernels(self):
        return self.json["kernels"]

    @property
    def statuses(self):
        return [kernel["status"] for kernel in self.kernels]


class Bench:
    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.ck = folder / "ck"
        self.cache = folder / "cache"
        self.compiler = folder / "compiler"
        self.table = folder / "table.yaml"
        stand_in = shlex.join([sys.executable, "-S", str(CANNED / "stand_in_compiler.py")])
        self.compiler.write_text(f'#!/bin/sh\nexec {stand_in} "$(dirname "$0")" "$@"\n')
        self.compiler.chmod(0o755)
        self._write_ck_2025_11()
        self.script({})
        self.rows([ROW])

    def _write_ck_2025_11(self):
        """`verify` predicts for 2025.11 where it is given too little of a tree to read."""
        for name in ("core.hpp", "ops/gemm/pipeline/gemm_pipeline_ag_bg_cr_comp_v6.hpp"):
            path = self.ck / "include/ck_tile" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    def rows(self, rows, op="gemm", **top):
        write_table(self.table, op, rows, usage="candidates", **top)

    def script(self, steps):
        (self.folder / "script.json").write_text(json.dumps(steps))

    def compiles(self):
        """Of kernels, so far."""
        log = self.folder / "calls.jsonl"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [call for call in map(json.loads, lines) if KERNEL in call["source"]]

    def cache_entries(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]

    def arguments(self, *more):
        places = ["--ck", self.ck, "--compiler", self.compiler, "--cache", self.cache]
        return [
            str(each) for each in ("verify", self.table, *places, "--format", "json", "--single-files", *more)
        ]

    def verify(self, *more):
        with redirect_stdout(StringIO()) as stdout, redirect_stderr(StringIO()) as stderr:
            exit_code = main(self.arguments(*more))
        return Run(exit_code, stdout.getvalue(), stderr.getvalue())

    def start(self, *more, **options):
        command = [sys.executable, "-m", "tileconf", *self.arguments(*more)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen(command, text=True, **options)


def finish(process):
    try:
        stdout, stderr = process.communicate(timeout=_PATIENCE_SECONDS)
    finally:
        process.kill()
    return Run(process.returncode, stdout, stderr)

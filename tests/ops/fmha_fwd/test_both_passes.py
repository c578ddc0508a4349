"""A forward kernel feeds a backward kernel of another tile, on the CPU."""

import subprocess
from pathlib import Path

import pytest

from support.commands import run_here
from support.helpers import write_table

ROW = {"dtype": "fp16", "hdim": 32, "bn0": 32}
FEATURES = {"mask": "simplified", "dropout": True}
FORWARD = ROW | {"bm0": 32, "features": FEATURES | {"lse": True}}
BACKWARD = ROW | {"bm0": 16, "bk4": 32, "warps0": "1x2x1", "features": FEATURES}


@pytest.mark.hip
def test_the_gradients_fit_the_forward_pass_only_with_its_dropout_seed(emulate_flags, tmp_path):
    for op, row in (("fmha_fwd", FORWARD), ("fmha_bwd", BACKWARD)):
        write_table(tmp_path / "configs" / f"{op}.yaml", op, [row], name=op)
    program, source = tmp_path / "program", Path(__file__).with_name("both_passes.cpp")
    built = run_here("emulate", tmp_path / "configs", "--source", source, "-o", program, *emulate_flags)
    assert built.exit_code == 0, built.stderr
    lines = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    same_seed, other_seed = ([float(word) for word in line.split()] for line in lines)
    assert all(error < 0.002 for error in same_seed) and all(error > 0.02 for error in other_seed), lines

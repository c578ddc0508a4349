"""A launch that slices M, run on the CPU."""

import subprocess
from pathlib import Path

import pytest

from ops.quant_gemm.samples import BLOCKS
from ops.quant_gemm.test_kernels import SMALL
from support.commands import run_here
from support.helpers import write_table

pytestmark = pytest.mark.hip


def test_slices_give_what_one_launch_gives(tmp_path, emulate_flags):
    row = SMALL | {"dtype": {"a": "fp8", "b": "fp8", "c": "fp16"}}
    table = write_table(tmp_path / "t.yaml", "quant_gemm", [row, row | BLOCKS], name="sliced")
    source = Path(__file__).with_name("slices.cpp")
    built = run_here("emulate", table, *emulate_flags, "--source", source, "-o", tmp_path / "program")
    assert built.exit_code == 0, built.stderr
    printed = subprocess.run([tmp_path / "program"], capture_output=True, text=True, check=True).stdout
    assert printed == "0 errors, 20 rows the same, 1 distinct\n" * 2

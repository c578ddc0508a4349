"""CK's own example program, on the CPU. tools/evidence/ck_example.py runs the cases that take minutes."""

import pytest

from support.ck_example import Case


@pytest.mark.hip
def test_the_example_finds_its_gradients_right(toolchain, run_cache, tmp_path):
    case, program = Case("fmha_bwd", "2025.11", "smallest"), tmp_path / "example"
    case.build(toolchain.hipcxx, toolchain.ck_include.parent, program, "--cache", run_cache, "-j", 1)
    (result,) = case.run(program)
    assert result["valid"] and "_group_b16x32x" in result["kernel"]

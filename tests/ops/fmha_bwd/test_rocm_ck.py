"""The switch that the manual gives for rocm_ck compiles beside its declarations, and gives our tiles."""

import re
from pathlib import Path

import pytest

from support.helpers import ROOT, compile_cxx

SWITCH = re.search(
    r"## With rocm_ck\n.*?```c\+\+\n(.*?)```", (ROOT / "docs/reference/cpp.md").read_text(), re.S
)[1]
FIELDS = """hdim_q hdim_v bm0 bn0 bk0 bk1 bk2 bk3 bk4 rm0 rn0 rk0 wm0 wn0 wk0 rm1 rn1 rk1 wm1 wn1 wk1
rm2 rn2 rk2 occupancy max_seq_q"""


def compile_with_switch(cxx, out, checks):
    source = f'#include "rocm_ck_stand_in.hpp"\n{SWITCH}\nusing namespace rocm_ck;\n{checks}'
    return compile_cxx(cxx, source, "-fsyntax-only", "-I", out / "include", "-I", Path(__file__).parent)


def test_targets_and_fields_are_matched_by_name(cxx, shipped_output):
    same = " && ".join(f"theirs.{name} == ours.{name}" for name in FIELDS.split())
    checks = [
        f"""static_assert([] {{
            constexpr auto theirs = getTileConfig({hdim}, {hdim}, DataType::BF16, GpuTarget::{target});
            constexpr auto ours = tileconf::fmha_bwd::getTileConfig(
                {hdim}, {hdim}, tileconf::DataType::BF16, tileconf::GpuTarget::{target});
            return {same} && theirs.block_size(GpuTarget::{target}) == ours.block_size();
        }}());"""
        for target in ("gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1151", "gfx1201")
        for hdim in (32, 64, 128)
    ]
    compiled = compile_with_switch(cxx, shipped_output, "\n".join(checks))
    assert compiled.returncode == 0, compiled.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("128, 64, DataType::FP16, GpuTarget::gfx942", "requires hdim_q == hdim_v"),
        ("64, 64, DataType::I8, GpuTarget::gfx942", "dtype must be FP16 or BF16"),
        ("64, 64, DataType::FP16, GpuTarget::_count", "unsupported GPU target"),
    ],
)
def test_a_refused_lookup_says_why(shipped_output, arguments, message):
    compiled = compile_with_switch(
        "g++", shipped_output, f"constexpr auto tile = getTileConfig({arguments});"
    )
    assert compiled.returncode != 0 and message in compiled.stderr

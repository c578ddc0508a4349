"""`build --ck-api`, held to the answers that tools/evidence/upstream_dispatch.py recorded."""

import json
import subprocess

import pytest

import tileconf
from tileconf._ops.fmha_fwd.config import FmhaFwdPipeline
from tileconf._ops.fmha_fwd.pads import pads_of

from ops.fmha_fwd.dispatch_probe import ANSWERS, build_probe, choice, problems
from support.commands import run_here
from support.dispatch_probe import ask, in_order

RECORDS = json.loads(ANSWERS.read_text())
MAIN = """// The fields with which a tree of autumn 2025 describes padded sequences.
struct AutumnArgs {
    const void *cu_seqlen_q_ptr{}, *cu_seqlen_kv_ptr{}, *seqstart_padded_q_ptr{}, *seqstart_padded_k_ptr{};
};

int main(int count, char**)
{
    const struct { bool is_v_rowmajor = true; } traits;
    using tileconf::detail::asks_for_more_than_tileconf_has;
    const auto more = [&](AutumnArgs a) { return asks_for_more_than_tileconf_has(traits, a); };
    if (more({}) || !more({.cu_seqlen_kv_ptr = &count}) || !more({.seqstart_padded_k_ptr = &count})) return 1;
    count > 1 ? check_arguments(fmha_fwd_flash_attention) : answer_problems(dispatchers, 0);
}"""


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, record in RECORDS.items():
        (folder / f"{name}.yaml").write_text(f"name: {name}_table\n{record['table']}")
    return {name: folder / f"{name}.yaml" for name in RECORDS}


@pytest.fixture(scope="module")
def kernels(tables):
    return {name: tileconf.check(path).kernels for name, path in tables.items()}


@pytest.fixture(scope="module")
def probe(tables, kernels, toolchain, tmp_path_factory):
    outs = {name: path.with_suffix("") for name, path in tables.items()}
    for name, out in outs.items():
        tileconf.build(tables[name], out, ck_api=True, bundle_size=0)
    stubs = [
        f"namespace tileconf::{name}_table::kernels {{ {' '.join(f'STUB({each.id})' for each in some)} }}"
        for name, some in kernels.items()
    ]
    return build_probe(
        *(toolchain.hipcxx, toolchain.ck_include.parent, tmp_path_factory.mktemp("probe")),
        {name: out / "ck_api/fmha_fwd_api.cpp" for name, out in outs.items()},
        before='#include "our_stubs.hpp"',
        after="\n".join([*stubs, MAIN]),
        flags=["-Wall", "-Wextra", "-Werror", *(f"-I{out}/include" for out in outs.values())],
    )


def our_choice(problem, c):
    f = c.features
    bias = ["none", "elementwise", "alibi"].index(f.bias)
    features = c.dtype == "bf16", f.mode == "group", f.mask != "none", bias, f.logits, f.lse, f.dropout
    tile = c.hdim_q, c.bm0, c.bn0, c.bk0, c.bn1, c.bk1
    return choice(problem, *features, list(FmhaFwdPipeline).index(c.pipeline), *pads_of(f), *tile)


def differences(probe, kernels, name):
    """Each problem on which the two differ, with upstream's choice and ours."""
    record, configs = RECORDS[name], {kernel.id: kernel._config for kernel in kernels[name]}
    for target, numbers in record["answers"].items():
        asked = list(problems(name, target))
        theirs = [record["choices"][int(number)] for number in numbers.split()]
        assert len(asked) / 20 < theirs.count("none") < len(asked) * 7 / 8
        for problem, their, line in zip(asked, theirs, ask(probe, name, target, asked), strict=True):
            our = line if line == "none" else our_choice(problem, configs[line.strip()])
            if our != their:
                yield problem, their, our


@pytest.mark.hip
@pytest.mark.parametrize("name", RECORDS)
def test_the_choice_differs_only_on_purpose(name, probe, kernels):
    for problem, theirs, ours in differences(probe, kernels, name):
        if theirs == "none":
            assert problem.v_is_row_major and problem.dtype in ("fp16", "bf16")
        else:  # Upstream gives trload heads that end within one of its vectors.
            assert "qr_async_trload pddv" in theirs and (problem.hdim_q % 8 or problem.hdim_v % 4)
            assert ours.startswith("d256 ")


@pytest.mark.parametrize("name", RECORDS)
def test_the_problems_reach_every_tile_that_upstream_starts(name, kernels):
    """Its qr_async takes every problem of gfx950's largest trload tile for a head of 64."""
    tiles = {" ".join(each.split()[:3]) for each in RECORDS[name]["choices"]} - {"none"}
    configs = (kernel._config for kernel in kernels[name])
    ours = {f"d{c.hdim_q} b{c.bm0}x{c.bn0}x{c.bk0}x{c.bn1}x{c.bk1} {c.pipeline}" for c in configs}
    assert tiles <= ours <= tiles | {"d64 b128x64x32x64x32 qr_async_trload"}


@pytest.mark.hip
def test_arguments_pass_as_upstreams_do(probe):
    assert subprocess.run([probe, "arguments"], capture_output=True, text=True).stderr == "checked\n"


@pytest.mark.parametrize("name", RECORDS)
def test_the_table_has_as_many_kernels_as_upstream_listed(name, kernels):
    """Upstream lists a kernel once for each family of targets, and CK 2025.07 once for all."""
    targets = ("gfx942",) if name.startswith("older") else ("gfx942", "gfx950", "gfx1201")
    assert sum(kernel.target in targets for kernel in kernels[name]) == RECORDS[name]["listed"]


@pytest.mark.parametrize("name", ["flash_attention", "pytorch"])
def test_a_preset_is_the_imported_table(name, kernels, tmp_path):
    options = "--preset", name.replace("_", "-"), "--targets", ",".join(RECORDS[name]["answers"])
    assert run_here("init", tmp_path, *options).exit_code == 0
    report = tileconf.check(tmp_path / "fmha_fwd.yaml")
    assert not report.diagnostics
    assert in_order(report.kernels) == in_order(kernels[name])

"""`build --ck-api`, held to the answers that tools/evidence/upstream_dispatch.py recorded."""

import json
import re
import subprocess

import pytest

import tileconf
from tileconf._ck.fmha_types import FmhaDropout

from ops.fmha_bwd.dispatch_probe import ANSWERS, Problem, build_probe, choice, problems
from support.commands import run_here
from support.dispatch_probe import ask, in_order
from support.helpers import FMHA_ROW, GEMM_ROW, write_table

RECORDS = json.loads(ANSWERS.read_text())
OLDER = "older_flash_attention"
PRESETS = {"flash_attention": "flash-attention", "pytorch": "pytorch"}
# Each key has only what the next could be mistaken for.
SPARSE_ROWS = [
    FMHA_ROW | {"features": [{"deterministic": True, "mode": "group"}, {"mask": "simplified"}]},
    FMHA_ROW | {"hdim": 128, "bm0": 16, "features": {"pad": 8, "deterministic": [False, True]}},
]
# Without <2>, it names the plain function that the oldest headers declare.
MAIN = """int main(int count, char**)
{
    count > 1 ? check_arguments(generic_masks) : answer_problems(dispatchers, 1);
}"""


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """The output and the kernels of each table that was imported from upstream, and of the sparse one."""
    folder = tmp_path_factory.mktemp("tables")
    write_table(folder / "sparse.yaml", "fmha_bwd", SPARSE_ROWS, name="sparse_table")
    for name, record in RECORDS.items():
        (folder / f"{name}.yaml").write_text(f"name: {name}_table\n{record['table']}")
    return {
        path.stem: (out, tileconf.build(path, out, ck_api=True, bundle_size=0).report.kernels)
        for path in sorted(folder.glob("*.yaml"))
        for out in [folder / path.stem]
    }


def probe_of(imported, names, compiler, ck, folder, *flags):
    stubs = [
        f"namespace tileconf::{name}_table::kernels {{ {' '.join(f'STUB({each.id})' for each in kernels)} }}"
        for name, (_, kernels) in imported.items()
        if name in names
    ]
    return build_probe(
        *(compiler, ck, folder, {name: imported[name][0] / "ck_api/fmha_bwd_api.cpp" for name in names}),
        before='#include "our_stubs.hpp"',
        after="\n".join([*stubs, MAIN]),
        flags=["-Wall", "-Wextra", "-Werror", *flags, *(f"-I{imported[name][0]}/include" for name in names)],
    )


@pytest.fixture(scope="module")
def probe(imported, toolchain, tmp_path_factory):
    names, folder = [name for name in imported if name != OLDER], tmp_path_factory.mktemp("probe")
    return probe_of(imported, names, toolchain.hipcxx, toolchain.ck_include.parent, folder)


@pytest.fixture(scope="module")
def older_probe(imported, toolchain, older_ck, tmp_path_factory):
    folder = tmp_path_factory.mktemp("older_probe")
    return probe_of(imported, [OLDER, "generic_masks"], toolchain.hipcxx, older_ck, folder, "-DOLDER_TREE")


def our_choices(probe, imported, name, target, asked):
    kernels = {kernel.id: kernel for kernel in imported[name][1]}
    for problem, line in zip(asked, ask(probe, name, target, asked), strict=True):
        if line == "none":
            yield line
            continue
        _, logged, started = line.split()
        c, f = kernels[started]._config, kernels[started]._config.features
        assert (logged, c.target) == (kernels[started].name, target)
        bias = ["none", "elementwise", "alibi"].index(f.bias)
        features = list(FmhaDropout).index(f.dropout), f.mode == "group", bias, f.dbias, f.deterministic
        tile = c.hdim_q, f.pad_hdim_q, f.pad_hdim_v, c.trload, c.max_seq_q, c.bn0
        yield choice(problem, str(c.dtype), f.mask, *features, *tile)


def differences(probe, imported, name):
    """Each problem on which the two differ, with upstream's choice and ours. It allows for hidden tiles."""
    record, found = RECORDS[name], []
    for target, numbers in record["answers"].items():
        asked = list(problems(name, target))
        theirs = [record["choices"][int(number)] for number in numbers.split()]
        assert len(asked) / 8 < theirs.count("none") < len(asked) * 7 / 8
        ours = our_choices(probe, imported, name, target, asked)
        if name == OLDER:  # Its dispatcher does not say bn0, as it has one tile for each key.
            ours = (re.sub(r"bn\d+", "bn0", each) for each in ours)
        for problem, their, our in zip(asked, theirs, ours, strict=True):
            if our != (with_hidden_tile(problem, their) if target == "gfx950" and name != OLDER else their):
                found.append((problem, their, our))
    return found


def with_hidden_tile(problem, theirs):
    """On gfx950 upstream tries d64 and d128 first, and so never starts its d32 and d96 kernels. We do."""
    hdims = problem.hdim_q, problem.hdim_v
    hdim = next((each for each in (32, 64, 96) if each >= max(hdims)), None)
    if theirs == "none" or hdim not in (32, 96):
        return theirs
    assert theirs.startswith(f"d{hdim + 32} ")
    pad = 0 if hdims == (hdim, hdim) else 1 if any(each % 8 for each in hdims) else 8
    return f"d{hdim} pad{pad},{pad} trload0 maxq0 bn128 {theirs.split()[-1]}"


@pytest.mark.hip
def test_flash_attention_differs_only_where_upstream_hides_a_tile(probe, imported):
    assert differences(probe, imported, "flash_attention") == []
    tiles = {re.sub(r" pad\S+| \w+$", "", each) for each in RECORDS["flash_attention"]["choices"]} - {"none"}
    configs = (kernel._config for kernel in imported["flash_attention"][1])
    assert tiles == {f"d{c.hdim_q} trload{c.trload:d} maxq{c.max_seq_q} bn{c.bn0}" for c in configs}


@pytest.mark.hip
def test_pytorch_also_differs_where_a_decode_kernel_would_get_a_bias(probe, imported):
    found = differences(probe, imported, "pytorch")
    assert found
    for problem, theirs, ours in found:
        assert problem.bias == 1 and "maxq0" not in theirs
        assert re.fullmatch(theirs.partition(" trload")[0] + r" trload\d maxq0 bn\d+ none", ours)


@pytest.mark.hip
def test_generic_masks_differ_only_where_a_causal_kernel_would_get_a_window(probe, imported):
    found = differences(probe, imported, "generic_masks")
    assert found
    for problem, theirs, ours in found:
        assert problem.window_left >= 0 and ours == theirs.replace("causal", "generic")


@pytest.mark.hip
def test_the_older_trees_problems_are_served_and_more(older_probe, imported):
    assert RECORDS[OLDER]["listed"] == 1280
    for problem, theirs, ours in differences(older_probe, imported, OLDER):
        assert theirs == "none" and problem.hdim_q != problem.hdim_v and " pad1,1 " in ours


@pytest.mark.hip
def test_no_kernel_is_started_that_could_overrun_the_callers_accumulator(probe, imported):
    plain = Problem("fp16", 64, 64, 0, 0, -1, 0, 0, 0, 0, 0, 1, 100, 100, 100, 100)
    expected = {
        plain: "d64 pad0,0 trload0 maxq0 bn128 simplified",
        plain._replace(hdim_q=56): "d128 pad8,8 trload0 maxq0 bn128 none",
        plain._replace(group=1, deterministic=1): "d64 pad0,0 trload0 maxq0 bn128 none",
        plain._replace(group=1): "none",
        plain._replace(deterministic=1): "none",
    }
    assert list(our_choices(probe, imported, "sparse", "gfx942", list(expected))) == list(expected.values())


@pytest.mark.hip
@pytest.mark.parametrize("fixture", ["probe", "older_probe"])
def test_arguments_timing_and_errors_pass_as_upstreams_do(fixture, request):
    probe = request.getfixturevalue(fixture)
    assert subprocess.run([probe, "arguments"], capture_output=True, text=True).stderr == "checked\n"


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_the_imported_table(name, imported, tmp_path):
    targets = ",".join(RECORDS[name]["answers"])
    assert run_here("init", tmp_path, "--preset", PRESETS[name], "--targets", targets).exit_code == 0
    report = tileconf.check(tmp_path / "fmha_bwd.yaml")
    assert not report.diagnostics
    assert in_order(report.kernels) == in_order(imported[name][1])


def test_the_file_is_listed_and_goes_when_it_is_no_longer_asked_for(tmp_path):
    table = write_table(tmp_path / "t.yaml", "fmha_bwd", [FMHA_ROW], name="attention")
    out, path = tmp_path / "out", "ck_api/fmha_bwd_api.cpp"
    assert run_here("build", table, "-o", out, "--ck-api").exit_code == 0
    assert json.loads((out / "manifest.json").read_text())["ck_api"] == [{"file": path, "table": "attention"}]
    (out / "manifest.json").unlink()
    assert tileconf.build(table, out).removed == (path,)


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ([("gemm", GEMM_ROW, {})], "needs a dispatch table for fmha_bwd"),
        ([("fmha_bwd", FMHA_ROW, {"usage": "candidates"})], "needs a dispatch table for fmha_bwd"),
        ([("fmha_bwd", FMHA_ROW, {"name": name}) for name in ("one", "two")], "there are one and two"),
    ],
)
def test_it_needs_one_dispatch_table(tables, said, tmp_path):
    for number, (op, row, top) in enumerate(tables):
        write_table(tmp_path / "configs" / f"{number}.yaml", op, [row], **top)
    result = run_here("build", tmp_path / "configs", "-o", tmp_path / "out", "--ck-api")
    assert result.exit_code == 2 and said in result.stderr
    assert not (tmp_path / "out").exists()

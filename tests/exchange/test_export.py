"""What `export` writes stands for the table's legal kernels, by Tile Engine's own reading."""

import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tileconf
from tileconf._base.products import as_products

from support.helpers import FMHA_ROW, GEMM_ROW, write_table
from support.import_bench import cli, run_import

SWEEP = """\
tileconf: 1
op: gemm
usage: candidates
targets: gfx942
defaults: {dtype: fp16, layout: rcr}
sweeps:
  - tile: {m: [64, 128, 192], n: 64, k: [32, 64]}
    warps: 2x2x1
    warp_tile: 32x32x16
    pipeline: [compv3, mem]
    scheduler: [intrawave, interwave]
    epilogue: [cshuffle, default]
"""


def legal_names(table):
    return {kernel.name for kernel in tileconf.check(table).kernels if kernel.legal}


def pool(folder, *changes, **top):
    return write_table(
        folder / "t.yaml", "gemm", [GEMM_ROW | each for each in changes], usage="candidates", **top
    )


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.yaml").write_text(SWEEP)
    return tmp_path / "t.yaml"


@pytest.fixture
def tile_engine(toolchain, tmp_path):
    """Runs its builder, and gives the folder that it wrote to."""
    script = toolchain.ck_include.parent / "tile_engine/ops/gemm/gemm_instance_builder.py"

    def run(config, *action):
        key = ["--gpu_target", "gfx942", "--datatype", "fp16", "--layout", "rcr"]
        command = [sys.executable, "-B", script, "--working_path", tmp_path / "te", "--config_json", config]
        subprocess.run([*command, *key, *action], check=True, capture_output=True)
        return tmp_path / "te"

    return run


def listed(tile_engine, config):
    return (tile_engine(config, "--list_kernels") / "gemm_kernel_list.txt").read_text().splitlines()


def test_tile_engine_lists_exactly_the_legal_kernels(table, tile_engine, tmp_path):
    assert cli("export", table, "-o", tmp_path / "out").code == 0
    assert cli("export", table, "-o", tmp_path / "list.txt").code == 0
    lines = [line for path in (tmp_path / "out").iterdir() for line in listed(tile_engine, path)]
    assert sorted(line.partition("|")[0] for line in lines) == sorted(legal_names(table))
    assert sorted(lines) == sorted((tmp_path / "list.txt").read_text().splitlines())


def test_one_file_is_exact_or_says_what_it_adds(table, tile_engine, tmp_path):
    out = tmp_path / "one.json"
    refusal = cli("export", table, "-o", out)
    assert refusal.code == 2
    assert "one cross product" in refusal.said
    assert not out.exists()
    assert "30 kernels, and 18 other points" in cli("export", table, "-o", out, "--superset").said
    assert {line.partition("|")[0] for line in listed(tile_engine, out)} > legal_names(table)


def test_a_kernel_that_tile_engines_filter_drops_is_built_from_the_list(tile_engine, tmp_path):
    table = pool(tmp_path, {"tile": "256x128x64"})
    cli("export", table, "-o", tmp_path / "one.json")
    cli("export", table, "-o", tmp_path / "list.txt")
    assert listed(tile_engine, tmp_path / "one.json") == []
    name, tile, traits = (tmp_path / "list.txt").read_text().strip().split("|")
    action = ("--gen_single", "--kernel_name", name, "--tile_config", tile, "--trait_combo", traits)
    (header,) = tile_engine(tmp_path / "one.json", *action).glob("*.hpp")
    assert f'KERNEL_NAME = "{legal_names(table).pop()}"' in header.read_text()


def test_every_setting_comes_back_through_import(tmp_path):
    tdm = {"targets": "gfx1250", "warp_tile": "16x16x32", "pad": False, "epilogue": "tdm"}
    table = pool(
        tmp_path,
        {"dtype": ["fp16", "bf16"], "layout": ["rcr", "crr"]},
        {"blocks_per_cu": 2},
        {"stream_k": "atomic"},
        {"vector": [4, 0, 0]},
        {**tdm, "pipeline": "comp_tdm_pc_s3l1"},
    )
    assert cli("export", table, "-o", tmp_path / "out").said.count("for the dispatcher") == 2
    back = run_import(tmp_path, *(tmp_path / "out").iterdir(), "--strict")
    assert sorted(kernel.id for kernel in back.kernels) == sorted(k.id for k in tileconf.check(table).kernels)


def test_one_file_serves_only_keys_with_the_same_kernels(tmp_path):
    table = pool(tmp_path, {"dtype": ["fp16", "bf16"]}, {"tile": "64x128x64"}, targets="gfx9")
    out = tmp_path / "one.json"
    assert "--targets gfx90a --dtype fp16" in cli("export", table, "-o", out).said
    assert cli("export", table, "-o", out, "--dtype", "fp16").code == 0
    assert len(run_import(tmp_path, out).kernels) == 4


def test_what_is_left_out_is_counted_and_located(tmp_path):
    mixed = {"dtype": {"a": "fp8", "b": "fp8", "c": "bf16"}}
    table = pool(tmp_path, {}, mixed, {"stream_k": "atomic"}, {"tile": "256x256x128"})
    attention = write_table(tmp_path / "u.yaml", "fmha_bwd", [FMHA_ROW])
    outcome = cli("export", table, attention, "-o", tmp_path / "list.txt")
    assert outcome.code == 1
    for place in ("t.yaml:3", "t.yaml:4", "t.yaml:5", "u.yaml:2"):
        assert f"{place}:1: warning[not-exported]: 1 kernel left out" in outcome.said
    assert len((tmp_path / "list.txt").read_text().splitlines()) == 1
    assert cli("export", attention, "-o", tmp_path / "none").code == 1
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(("name", "form"), [("out.json", "list"), ("out.txt", "json")])
def test_a_files_ending_must_suit_the_format(name, form, table, tmp_path):
    outcome = cli("export", table, "-o", tmp_path / name, "--format", form)
    assert outcome.code == 2 and f"--format {form} writes a" in outcome.said
    assert not (tmp_path / name).exists()


def test_force_replaces_an_earlier_export_and_nothing_else(table, tmp_path):
    out = tmp_path / "out"
    cli("export", table, "-o", out)
    (out / "gfx942_my_own.json").write_text("{}")
    assert cli("export", table, "-o", out, "--superset").code == 2
    assert cli("export", table, "-o", out, "--superset", "--force").code == 0
    assert sorted(path.name for path in out.iterdir()) == ["gfx942_fp16_rcr.json", "gfx942_my_own.json"]


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3)), st.permutations(range(3)))
def test_products_hold_each_point_once(points, axes):
    assert sorted(point for each in as_products(points, axes) for point in product(*each)) == sorted(
        set(points)
    )


@given(st.permutations(list(product(range(2), range(3), range(2)))))
def test_a_whole_product_stays_one(points):
    assert len(as_products(points, range(3))) == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"dtype": "int8"}, "takes fp16, bf16, fp8 and bf8, and not int8"),
        ({"layout": "rcc", "epilogue": "default"}, "takes only a row-major C"),
        ({"pipeline": "compv6"}, "has no compv6 for gfx942"),
    ],
)
def test_what_tile_engine_will_not_build_is_located(change, reason, tmp_path):
    outcome = cli("export", pool(tmp_path, {}, change), "-o", tmp_path / "out", "--format", "list")
    assert outcome.said.count("not-built") == 1
    assert (
        f"t.yaml:3:1: warning[not-built]: 1 kernel written, but Tile Engine's builder {reason}"
        in outcome.said
    )


def test_the_types_and_layouts_are_those_of_the_builder(toolchain):
    builder = (toolchain.ck_include.parent / "tile_engine/ops/gemm/gemm_instance_builder.py").read_text()
    assert 'choices=["fp16", "fp8", "bf16", "bf8"]' in builder
    assert 'choices=["rcr", "rrr", "ccr", "crr"]' in builder

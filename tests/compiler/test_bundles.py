"""Which kernels `build` bundles, with which flags, and how little an edit changes."""

import json
import random
from itertools import product

import pytest

import tileconf
from tileconf._ck.flags import EVERY_KERNEL, Flags, setting_of
from tileconf._compiler.emit.bundles import bundles_of, megabytes
from tileconf._ops.building import Layer

from support.helpers import FMHA_ROW, GEMM_ROW, ROOT, run_cli, write_table

# FlashAttention's variants.
FEATURES = {
    "mode": ["batch", "group"],
    "mask": ["none", "simplified"],
    "bias": ["none", "alibi"],
    "dropout": ["none", "dropout"],
    "deterministic": [False, True],
    "pad": [0, 8, 1],
}
GEMM_ROWS = [
    GEMM_ROW | {"tile": tile, "pipeline": pipeline, "epilogue": epilogue, "persistent": persistent}
    for tile, pipeline, epilogue, persistent in product(
        ("64x64x64", "64x128x64", "128x64x64"),
        ("compv3", "compv4", "mem"),
        ("cshuffle", "default"),
        (False, True),
    )
]


def manifest_of(out):
    return json.loads((out / "manifest.json").read_text())


def built(folder, op, rows, **options):
    table = write_table(folder / "t.yaml", op, rows, usage="candidates")
    result = tileconf.build(table, folder / "out", **options)
    return manifest_of(folder / "out"), result


def test_the_bundles_hold_each_shipped_kernel_once_with_its_text_and_flags(tmp_path):
    tileconf.build(ROOT / "configs", tmp_path)
    manifest = manifest_of(tmp_path)
    singles = {(each["table"], each["id"]): each for each in manifest["kernels"]}
    cmake = (tmp_path / "sources.cmake").read_text()
    for bundle in manifest["bundles"]:
        text = (tmp_path / bundle["file"]).read_text()
        assert bundle["file"].startswith(f"bundles/{bundle['target']}/")
        assert bundle["file"] in manifest["files"] and bundle["file"] in cmake
        assert text.count("hipError_t launch_") == len(bundle["kernels"])
        for kernel in bundle["kernels"]:
            single = singles.pop((bundle["table"], kernel))
            assert (tmp_path / single["file"]).read_text().partition("\n")[2] in text
            assert all(single[key] == bundle[key] for key in ("target", "flags", "optional_flags"))
    assert not singles

    def flags_of(word):
        entries = [each for each in manifest["kernels"] if word in each["name"]]
        return {(*each["flags"], *each["optional_flags"]) for each in entries}

    ((*fmha,),) = flags_of("fmha_bwd")
    assert {"-O3", "-fgpu-flush-denormals-to-zero", "-DCK_TILE_FLOAT_TO_BFLOAT16_DEFAULT=3"} < set(fmha)
    assert flags_of("_mem_") == {EVERY_KERNEL.required + EVERY_KERNEL.optional}
    ((*tdm_v3,),) = flags_of("comp_tdm_v3")
    assert [flag for flag in tdm_v3 if "post-misched" in flag] == ["-mllvm=-enable-post-misched=1"]
    assert "inline-all" not in cmake


def test_the_variants_of_one_tile_mode_and_padding_fill_a_bundle(tmp_path):
    manifest, _ = built(tmp_path, "fmha_bwd", [FMHA_ROW | {"dtype": ["fp16", "bf16"], "features": FEATURES}])
    names = {each["id"]: each["name"] for each in manifest["kernels"]}
    assert [len(each["kernels"]) for each in manifest["bundles"]] == [16] * 12
    for bundle in manifest["bundles"]:
        assert (
            len({names[each].partition("_nbias")[0].partition("_alibi")[0] for each in bundle["kernels"]})
            == 1
        )


def test_editing_a_row_rewrites_only_the_bundles_of_its_kernels(tmp_path):
    others = [FMHA_ROW | {"hdim": hdim, "bm0": 16, "features": FEATURES} for hdim in (128, 256)]
    others[1]["bn0"] = 64
    before, _ = built(tmp_path, "fmha_bwd", others)
    for rows in ([FMHA_ROW | {"features": FEATURES}], [FMHA_ROW | {"bn0": 64, "features": FEATURES}], []):
        after, result = built(tmp_path, "fmha_bwd", [*rows, *others])
        assert all(each in after["bundles"] for each in before["bundles"])
        changed = {path for path in result.written if path.startswith("bundles/")}
        assert changed == {each["file"] for each in after["bundles"] if each not in before["bundles"]}
    assert {path.name for path in (tmp_path / "out/bundles/gfx942").iterdir()} == {
        each["file"].rpartition("/")[2] for each in before["bundles"]
    }


def test_the_order_of_the_rows_changes_no_bundle(tmp_path):
    built(tmp_path, "gemm", GEMM_ROWS)
    _, result = built(tmp_path, "gemm", GEMM_ROWS[::-1])
    assert not [path for path in result.written + result.removed if path.startswith("bundles/")]


@pytest.mark.parametrize("seed", range(20))
def test_a_new_kernel_touches_one_old_bundle_and_each_bundle_fits(seed):
    draw = random.Random(seed)
    size = draw.choice([1, 4, 16])
    layers = {
        f"k{number}": (Layer("", 400), Layer(str(draw.randrange(12)), 300), Layer("", draw.choice([10, 200])))
        for number in range(150)
    }
    new, *old = layers
    before, after = (
        set(map(frozenset, bundles_of({each: each for each in ids}, layers.get, size)))
        for ids in (old, layers)
    )
    assert sorted(each for bundle in after for each in bundle) == sorted(layers)
    assert len(before - after) <= 1
    assert set().union(*(after - before)) == {new}.union(*(before - after))
    assert all(len(bundle) <= size and megabytes(map(layers.get, bundle)) < 2000 for bundle in after)


def test_the_size_can_be_set_and_the_single_files_stay(tmp_path):
    usual, _ = built(tmp_path, "gemm", GEMM_ROWS)
    assert [len(each["kernels"]) for each in usual["bundles"]] == [12, 24]
    command = ["build", tmp_path / "t.yaml", "-o", tmp_path / "out"]

    assert run_cli(*command, "--bundle-size", "4").returncode == 0
    assert max(len(each["kernels"]) for each in manifest_of(tmp_path / "out")["bundles"]) == 4
    assert len(built(tmp_path, "gemm", GEMM_ROWS, bundle_size=64)[0]["bundles"]) == 1
    assert run_cli(*command, "--single-files").returncode == 0
    alone = manifest_of(tmp_path / "out")
    assert (alone["bundles"], alone["kernels"]) == ([], usual["kernels"])
    assert not list((tmp_path / "out").glob("bundles/*/*"))


@pytest.mark.parametrize("size", [-1, 2.5, "8", True])
def test_a_size_that_is_no_count_is_refused(tmp_path, size):
    with pytest.raises(tileconf.UsageError, match="whole number"):
        built(tmp_path, "gemm", [GEMM_ROW], bundle_size=size)
    assert not (tmp_path / "out").exists()


def test_the_inlining_flags_come_when_asked_for(tmp_path):
    (bundle,) = built(tmp_path, "gemm", [GEMM_ROW], inline_all=True)[0]["bundles"]
    assert "-mllvm=-amdgpu-early-inline-all=true" in bundle["optional_flags"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("-O3", "-Os"), ("-fgpu-x", "-fno-gpu-x"), ("-DX=3", "-UX"), ("-mllvm=--x-y=1", "-mllvm=-x-y=0")],
)
def test_a_users_flag_takes_the_place_of_ours(ours, theirs):
    assert setting_of(ours) == setting_of(theirs)
    assert Flags(("-DXY=1",), (ours,)).overridden_by(Flags((theirs,))) == Flags(("-DXY=1", theirs))


@pytest.mark.parametrize(("hdim", "bm0", "bn0"), [(96, 32, 128), (256, 16, 64)])
def test_tiles_that_hold_much_of_q_get_smaller_bundles(tmp_path, hdim, bm0, bn0):
    """Sixteen variants of these tiles take over 2 GB."""
    row = {"dtype": "bf16", "hdim": hdim, "bm0": bm0, "bn0": bn0, "bk4": 32, "features": FEATURES}
    manifest, _ = built(tmp_path, "fmha_bwd", [row | ({"warps2": "2x2x1"} if hdim == 96 else {})])
    assert max(len(each["kernels"]) for each in manifest["bundles"]) < 14

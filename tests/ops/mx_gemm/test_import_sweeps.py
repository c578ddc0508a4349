"""Tile Engine's MX sweeps have the keys of a plain GEMM's."""

import json

import pytest

from support.import_bench import run_import

SIZES = {"tile": ([64, 128], 64, 128), "warp": (2, 2, 1), "warp_tile": (16, 16, 128)}
TILES = {
    f"{stem}_{axis}": size for stem, sizes in SIZES.items() for axis, size in zip("mnk", sizes, strict=True)
}
FLAGS = ("--targets", "gfx1250", "--layout", "rcr")


def write(path, **traits):
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"tile_config": TILES, "trait_config": {"persistent": [False], **traits}}))
    return path


@pytest.mark.parametrize(
    ("folder", "traits", "flags"),
    [
        ("mx_gemm/configs", {}, ("--dtype", "fp8")),
        ("mx_gemm/configs", {}, ("--dtype", "fp8", "--op", "mx_gemm")),
        ("copy", {}, ("--dtype", "fp8", "--op", "mx_gemm")),
        ("copy", {}, ("--dtype", "fp4")),
        ("copy", {"datatype": "mxfp8"}, ()),
    ],
)
def test_each_mark_makes_it_an_mx_sweep(folder, traits, flags, tmp_path):
    outcome = run_import(tmp_path, write(tmp_path / folder / "s.json", **traits), *FLAGS, *flags, "--strict")
    assert outcome.table["op"] == "mx_gemm"
    assert [str(kernel._config.tile) for kernel in outcome.kernels] == ["64x64x128", "128x64x128"]


def test_the_flags_that_it_asks_for_work(tmp_path):
    path = write(tmp_path / "mx_gemm/configs/s.json", persistent=[False, True])
    asked = run_import(tmp_path, path, "--targets", "gfx1250").said
    flags = asked[asked.index("--dtype") : asked.index(", for example")].split()
    outcome = run_import(tmp_path, path, "--targets", "gfx1250", *flags)
    assert len(outcome.kernels) == 2
    assert "a row of mx_gemm has no `persistent`; those points are left out" in outcome.said

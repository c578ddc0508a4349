"""CK's fmha_bwd.py together with the list of `generate.py -l`."""

from itertools import product

import pytest

from support.import_bench import GFX942, run_import, sample

SCRIPT = sample("fmha_bwd.py.txt")
GRIDS = "r1x4x1_r4x1x1_r1x4x1"
D64 = f"b32x128x64x32x64x32x32x64x64_{GRIDS}_w16x16x32_w16x16x16_o1"
D128 = f"b16x128x128x16x128x16x32x128x128_{GRIDS}_w16x16x32_w16x16x16_o1"
TRLOAD = f"b32x128x128x32x128x32x32x128x128_{GRIDS}_w16x16x32_w16x16x32_o1"
DECODE = "b16x16x128x16x128x16x16x128x128_r1x1x1_r1x1x1_r1x1x1_w16x16x32_w16x16x16_o2"
COMPANIONS = ["build/fmha_bwd_dot_do_o_d64_bf16_b64_batch_o2_npad_gfx9.cpp", "build/fmha_bwd_api.cpp"]


def name(tile, family="gfx950", *, bias="nbias", mask="nmask", pad="npad"):
    hdim, maxq = 64 if tile == D64 else 128, 16 * (tile == DECODE)
    trload = "trload" if tile in (TRLOAD, DECODE) else "ntrload"
    features = f"{pad}_{bias}_ndbias_{mask}_ndropout_ndeterministic"
    return f"build/fmha_bwd_d{hdim}_bf16_batch_{tile}_maxq{maxq}_{features}_{trload}_{family}.cpp"


def older_name(pads):
    return f"fmha_bwd_d64_fp16_batch_{D64}_kr_ktr_vr_{pads}_nbias_ndbias_nmask_ndropout_ndeterministic.cpp"


def with_list(folder, names, *flags, script=SCRIPT):
    (folder / "list.txt").write_text("\n".join(names) + "\n")
    return run_import(folder, script, folder / "list.txt", *flags)


def test_the_script_gives_the_order_and_the_list_the_kernels(tmp_path):
    names = [name(tile, mask=mask) for tile, mask in product((D128, TRLOAD), ("nmask", "mask"))]
    names += [name(DECODE), name(D64, "gfx9", pad="pd8dv8")]
    outcome = with_list(tmp_path, [*COMPANIONS, *names], "--strict")
    assert "warning" not in outcome.said and "2 for companion kernels" in outcome.said
    assert "usage" not in outcome.table
    rows = [(each._config.bm0, each._config.bn0) for each in outcome.kernels if each.target == "gfx950"]
    assert list(dict.fromkeys(rows)) == [(16, 16), (32, 128), (16, 128)]
    assert {"seqlen_k": {"max": "512"}} in [row.get("when") for row in outcome.table["rows"]]
    alone = run_import(tmp_path, "\n".join(names))
    assert {each.id for each in outcome.kernels} == {each.id for each in alone.kernels}


def test_flags_narrow_both_files(tmp_path):
    outcome = with_list(tmp_path, [name(D64), name(D64, "gfx9")], *GFX942, "--strict")
    assert [each.target for each in outcome.kernels] == ["gfx942"]


def test_a_kernel_of_another_script_is_not_dropped_in_silence(tmp_path):
    outcome = with_list(tmp_path, [name(D64), name(D64).replace("_o1_", "_o2_")])
    assert "list.txt:2:1: warning[conflict]: the script has no such tile for gfx950" in outcome.said
    assert len(outcome.kernels) == 1


def test_a_tile_is_shadowed_only_with_its_variants_in_view(tmp_path):
    script = SCRIPT.replace("if is_short else", "if False else")
    outcome = with_list(tmp_path, [name(TRLOAD), name(D128, bias="alibi")], script=script)
    assert [each._config.trload for each in outcome.kernels] == [True, False]
    outcome = with_list(tmp_path, [name(TRLOAD), name(TRLOAD, mask="mask"), name(D128)], script=script)
    assert [each._config.trload for each in outcome.kernels] == [True, True]
    assert "list.txt:3:1: warning[conflict]: never chosen" in outcome.said


@pytest.mark.parametrize(
    ("pads", "expected"),
    [
        *((f"iglp_{pads}", (0, 0)) for pads in ("npad", "ps", "psk", "pssk")),
        *((f"p{sequences}ddv", (1, 1)) for sequences in ("", "s", "sk", "ssk")),
        ("psd", (1, 0)),
        ("pskdv", (0, 1)),
    ],
)
def test_an_older_name_keeps_the_pads_of_its_heads(pads, expected, tmp_path):
    (kernel,) = run_import(tmp_path, older_name(pads), *GFX942, "--strict").kernels
    assert (kernel._config.features.pad_hdim_q, kernel._config.features.pad_hdim_v) == expected


def test_older_names_of_one_kernel_give_no_flood_of_warnings(tmp_path):
    names = [older_name(f"iglp_{pads}") for pads in ("npad", "ps", "psk", "pssk")]
    assert "repeat" not in with_list(tmp_path, names, *GFX942).said
    alone = run_import(tmp_path, "\n".join(names * 10), *GFX942)
    assert alone.said.count("warning[repeat]") == 1 and len(alone.kernels) == 1

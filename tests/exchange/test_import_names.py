"""Lists of kernel names, and what the command does with its files."""

import json
import random

import pytest

import tileconf

from support.helpers import FMHA_ROW, GEMM_ROW, run_cli, write_table
from support.import_bench import GFX942, SAMPLES, cli, gemm_name, legal_names, run_import, sample

PLAIN = "compv3_cshuffle_intrawave_False_False_False_False"


def test_every_part_of_a_gemm_name_round_trips(tmp_path):
    tdm = {"warp_tile": "16x16x32", "pad": False, "targets": "gfx1250", "epilogue": "tdm"}
    changes = [
        {"dtype": {"a": "fp8", "b": "bf8", "c": "bf16"}},
        {"pad": [True, False, True], "persistent": True, "layout": "ccr"},
        {"vector": [4, 2, 0]},
        {"stream_k": "atomic"},
        {"stream_k": "tree", **tdm, "pipeline": "comp_tdm_v2"},
        {**tdm, "pipeline": "comp_tdm_pc_s3l1"},
    ]
    table = write_table(
        tmp_path / "t.yaml", "gemm", [GEMM_ROW | each for each in changes], usage="candidates"
    )
    names = legal_names(table, "gemm", ck="2026.11")
    assert len(names) == len(changes)
    assert (
        run_import(tmp_path, "\n".join(names), "--targets", "gfx942,gfx1250", "--ck", "2026.11").names
        == names
    )


def test_fmha_variants_come_back_as_one_row(tmp_path):
    features = {
        "mode": ["batch", "group"],
        "mask": ["none", "simplified", "causal", "generic"],
        "bias": ["none", "elementwise", "alibi"],
        "dbias": [False, True],
        "dropout": ["none", "store_randval"],
        "pad": [0, 8, 1, {"q": 0, "v": 1}],
    }
    names = legal_names(
        write_table(tmp_path / "t.yaml", "fmha_bwd", [FMHA_ROW | {"features": features}]), "fmha_bwd"
    )
    outcome = run_import(tmp_path, "\n".join(sorted(names)), *GFX942)
    assert len(names) > 200
    assert outcome.names == names
    assert len(outcome.table["rows"]) == 1
    assert len(outcome.body.splitlines()) < 20


def test_the_2025_spelling_of_a_source_file(tmp_path):
    tile = "b32x64x64x32x64x32x32x64x64_r1x4x1_r4x1x1_r1x4x1_w16x16x16_w16x16x16"
    head, middle = f"fmha_bwd_d64_bf16_batch_{tile}", "maxq0_pdv1_alibi_ndbias_mask"
    old = f"build/{head}_o-1_{middle}_dropout_wg16_storerandval_deterministic_ntrload_gfx12.cpp"
    outcome = run_import(tmp_path, f"{old}\nbuild/fmha_bwd_dot_do_o_d64_bf16_b64_batch_o2_npad_gfx12.cpp")
    assert outcome.table["targets"] == "gfx12"
    assert outcome.names == {f"{head}_{middle}_dropout_w16_srv_deterministic_ntl"}
    assert "2 rows read: 1 kept, 1 for companion kernels" in outcome.said


@pytest.mark.parametrize(
    ("written", "ending"),
    [
        (f"{gemm_name()}|128x128x64_2x2x1_32x32x16|{PLAIN}", ""),
        (f"bin/benchmark_{gemm_name().replace('gemm', 'gemm_universal')}", ""),
        (f'# mine\n\n  - "{gemm_name().upper()}",  # the best', ""),
        (f"kernel\n{gemm_name()}", ""),
        (json.dumps([gemm_name()]), ""),
        (
            json.dumps(
                {"metadata": {"name": "mine"}, "kernels": [{"name": gemm_name(), "gfx_arch": "gfx942"}]}
            ),
            "",
        ),
        (gemm_name(traits=f"{PLAIN}_atomic"), "_streamk"),
        (gemm_name(traits=PLAIN.replace("wave", "wave_reduction")).removeprefix("gemm_"), "_streamk_linear"),
    ],
)
def test_other_ways_to_write_a_name(written, ending, tmp_path):
    assert run_import(tmp_path, written, *GFX942, "--strict").names == {gemm_name() + ending}


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        (gemm_name().replace("gemm", "gemm_preshuffle"), "other-family]: preshuffled-B"),
        (gemm_name().replace("compv3", "preshufflev2"), "other-family]: preshuffled-B"),
        (gemm_name() + "_preshuffle", "other-family]: preshuffled-B"),
        (gemm_name() + "_batched", "other-family]: batched"),
        (gemm_name().replace("gemm", "gemm_multi_d"), "other-family]: multi-D"),
        (gemm_name().replace("gemm", "gemm_aquant"), "other-family]: quantised"),
        ("grouped_conv_fwd_fp16_nhwgc_2d_compv3_128x128x32", "other-family]: convolution"),
        ("fmha_fwd_splitkv_d128_fp16_batch_b64x128x32x128x32x128", "other-family]: split-KV"),
        (sample("fmha_names.txt").split()[0], "other-family]: fmha_bwd, and this table is for gemm; `--op"),
        ("mx_" + gemm_name(key="fp4_rcr") + "_streamk", "unreadable]: an mx_gemm row has no `stream_k`"),
        ("grouped_gemm_xdl_fp16_rcr_v1", "unreadable]: not a grouped GEMM kernel's whole name"),
        ("grouped_" + gemm_name(), "other-family]: grouped GEMM"),
        (gemm_name("256x256x128"), "illegal]: on gfx942 it breaks lds-capacity"),
        (gemm_name().replace("compv3", "compv9"), "illegal]: pipeline: unknown pipeline 'compv9'"),
        (gemm_name() + "_splitk4", "unreadable]: unknown ending '_splitk4'"),
        (gemm_name()[:-9], "unreadable]: not a GEMM kernel's whole name"),
        (f"{gemm_name()} 1024 3.5", "unreadable]: more than kernel names"),
        (f"{gemm_name()}|64x64x64_2x2x1_32x32x16|{PLAIN}", "conflict]: the tile or traits"),
        (gemm_name("64x64x64"), "repeat]: repeats line 1"),
    ],
)
def test_a_name_that_is_left_out_is_located(name, warning, tmp_path):
    outcome = run_import(tmp_path, f"{gemm_name('64x64x64')}\n{name}", *GFX942)
    assert f"in:2:1: warning[{warning}" in outcome.said
    assert "2 rows read: 1 kept, 1 " in outcome.said
    assert outcome.names == {gemm_name("64x64x64")}


SWEEPS = {
    "grouped_gemm": """
        targets: [gfx942, gfx1201], dtype: [fp16, {a: fp16, b: fp8, c: fp32}], layout: [rcr, crr],
        tile: 64x64x32, warps: 2x1x1, warp_tile: 16x16x16, device_op: [xdl, wmma], pipeline: [v1, v3],
        prefetch: [auto, 2], pad: {m: true, n: [false, true], k: false}, k1: {a: [4, 8]}, vector: {c: [0, 2]},
        lds_pad: {b: [false, true]}, shuffle: [1x1, 1x2], cluster_a: [auto, 2x16x1]""",
    "mx_gemm": """
        targets: [gfx950, gfx1250], dtype: [fp4, bf6, {a: fp8, b: fp4, c: bf16}], layout: rcr,
        tile: [64x64x256, 128x128x256], warps: 2x2x1, warp_tile: [16x16x128, 32x32x128], pad: [false, true],
        pipeline: [compv3, comp_async, comp_tdm_v2], scale_block: [16, 32],
        scale_type: [e8m0, e4m3, {b: e5m3}]""",
}


@pytest.mark.parametrize("op", SWEEPS)
def test_the_names_of_a_sweep_can_be_imported_and_explained(op, tmp_path):
    table = tmp_path / "t.yaml"
    table.write_text(f"tileconf: 1\nop: {op}\nsweeps:\n  - {{{SWEEPS[op]}}}\n")
    kernels = list(tileconf.check(table).kernels)
    some = random.Random(1).sample(kernels, 24)
    for target in {kernel.target for kernel in some}:
        drawn = [kernel for kernel in some if kernel.target == target]
        outcome = run_import(
            tmp_path, "\n".join(each.name for each in drawn), "--targets", target, "--strict"
        )
        assert {kernel.id for kernel in outcome.kernels} == {kernel.id for kernel in drawn}
    for kernel in some[:6]:
        said = cli("explain", table, kernel.name).said
        assert f"{kernel.name} on {kernel.target}: legal" in said and "not a point" not in said


def test_a_kernel_keeps_the_targets_where_it_is_legal(tmp_path):
    outcome = run_import(tmp_path, gemm_name("256x256x128"), "--targets", "gfx942,gfx950")
    assert outcome.table["targets"] == "gfx950"
    assert "in:1:1: warning[illegal]: on gfx942" in outcome.said


def test_ck_and_name(tmp_path):
    name = gemm_name("192x128x64")
    assert "--ck 2025.11 keeps it" in run_import(tmp_path, name, *GFX942).said
    outcome = run_import(tmp_path, name, *GFX942, "--ck", "2025.11", "--name", "mine")
    assert (outcome.table["ck"], outcome.table["name"], outcome.names) == ("2025.11", "mine", {name})


def test_a_pipe():
    piped = run_cli("import", "-", *GFX942, input=gemm_name())
    assert piped.stdout.endswith("rows:\n  - {tile: 128x128x64, warps: 2x2x1, warp_tile: 32x32x16}\n")
    assert "1 row read: 1 kept" in piped.stderr


def test_nothing_is_overwritten_unasked(tmp_path):
    out, bad = tmp_path / "out.yaml", tmp_path / "bad.json"
    out.write_text("mine")
    bad.write_text("{")
    call = ("import", SAMPLES / "gemm_names.txt", *GFX942, "-o")
    assert cli(*call, out) == (2, f"{out} exists, so nothing was written; --force replaces it\n", None)
    assert cli(*call, out, bad, "--force").code == 1
    assert cli(*call, bad, bad, "--force").code == 2
    assert (out.read_text(), bad.read_text()) == ("mine", "{")
    assert cli(*call, out, "--force").code == 0
    assert tileconf.check(out).ok
    assert sorted(tmp_path.iterdir()) == [bad, out]


@pytest.mark.parametrize(
    ("content", "flags", "code", "message"),
    [
        (gemm_name(), (), 2, "in does not say its targets; add --targets gfx942"),
        (gemm_name(), ("--targets", "gfx924"), 2, "--targets: unknown target 'gfx924'"),
        (gemm_name(), (*GFX942, SAMPLES / "dispatcher.csv"), 2, "import them one kind at a time"),
        ("\n", GFX942, 1, "in:1:1: error[empty-file]"),
        ("Dear reader,\nhello", GFX942, 1, "in:1:1: error[unknown-format]: not a JSON sweep"),
        ('[{"M": 1, "N": 2, "K": 3}]', GFX942, 1, "has no `tile_config`, and names no kernel"),
        ("M,N,K\n1,2,3", GFX942, 1, "in:2:1: error[unknown-format]: no column names a kernel"),
        ("tileconf: 1\nop: gemm", GFX942, 1, "a tileconf table already"),
        (b"PK\x03\x04", GFX942, 1, "save the sheet as CSV"),
    ],
)
def test_refusals(content, flags, code, message, tmp_path):
    outcome = run_import(tmp_path, content, *flags)
    assert outcome.code == code
    assert message in outcome.said


@pytest.mark.parametrize(
    "text",
    [
        "out/{}/results.json",
        "run3_{}_results.log",
        "lib{}.so.1",
        "{}-hip-amdgcn-amd-amdhsa-gfx942.s",
        "[12:00:01] starting {} on device 0\n[12:00:02] done, 0 errors",
        "[ 45%] Building HIP object CMakeFiles/benchmark_{0}.dir/{0}.cpp.o",
        "Kernel: <{}> took 0.2 ms",
        "kernel,note\n./bin/benchmark_{} -m=512,mine",
    ],
)
def test_a_name_is_found_inside_longer_text(text, tmp_path):
    assert run_import(tmp_path, text.format(gemm_name()), *GFX942, "--strict").names == {gemm_name()}


def test_a_files_name_gives_the_target(tmp_path):
    assert run_import(tmp_path, f"{gemm_name()}_gfx950.log").table["targets"] == "gfx950"


@pytest.mark.parametrize(
    "text",
    [
        "{}_splitk4.log",
        "sparse_{}",
        "batched_{}.log",
        "{}_lds",
        "{}_new",
        "ran {}: FAILED",
        "ran {}, valid:n",
    ],
)
def test_text_that_makes_it_another_kernel_is_not_dropped(text, tmp_path):
    outcome = run_import(tmp_path, f"{gemm_name('64x64x64')}\n{text.format(gemm_name())}", *GFX942)
    assert "in:2:" in outcome.said and "2 rows read: 1 kept" in outcome.said
    assert outcome.names == {gemm_name("64x64x64")}


@pytest.mark.parametrize(
    "text", ["{dot}@{convert}@{main}", "[bf16|batch] b:2, {dot}, {main}, {convert}, 0.2 ms"]
)
def test_companions_beside_an_fmha_kernel_are_passed_over(text, tmp_path):
    main = sample("fmha_names.txt").split()[0]
    dot, convert = "fmha_bwd_dot_do_o_d64_bf16_b64_batch_o2_npad", "fmha_bwd_convert_dq_d64_bf16_b64x0_batch"
    found = run_import(tmp_path, text.format(dot=dot, convert=convert, main=main), *GFX942, "--strict")
    assert found.names == run_import(tmp_path, main, *GFX942).names


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("op: gemm", "op: batched_gemm", "CK has the op 'batched_gemm', but tileconf has no rules for it"),
        ("op: gemm", "op: grouped_conv_fwd", "CK has the op 'grouped_conv_fwd'"),
        ("op: gemm", "op: grouped_gem", "did you mean 'grouped_gemm'"),
        ("compv3", "comp_tdm_ra_s3r2", "CK has the pipeline 'comp_tdm_ra_s3r2'"),
        ("compv3", "comp_async_eight_waves", "CK has the pipeline"),
        ("compv3", "comp_tmd", "did you mean 'comp_tdm'"),
        ("fp16", "tf32", "CK has the dtype 'tf32'"),
        ("fp16", "fp8bf16", "CK has the dtype 'fp8bf16'"),
        ("fp16", "mxfp8", "rules for mxfp8 only in a block-scaled GEMM; use `op: mx_gemm`"),
    ],
)
def test_what_tileconf_lacks_is_not_taken_for_a_typo(old, new, message, tmp_path):
    row = "{dtype: fp16, layout: rcr, tile: 64x64x64, warps: 2x2x1, warp_tile: 32x32x16, pipeline: compv3}"
    (tmp_path / "t.yaml").write_text(
        f"tileconf: 1\nop: gemm\ntargets: gfx942\nrows: [{row}]".replace(old, new)
    )
    assert message in cli("check", tmp_path / "t.yaml").said

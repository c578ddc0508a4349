"""The JSON sweeps of Tile Engine and the dispatcher."""

import json

import pytest

from support.import_bench import EVERY_FLAG, GFX942, SAMPLES, gemm_name, run_import, sample

SWEEP = """\
tileconf: 1
op: gemm
usage: candidates
targets: gfx942
defaults: {dtype: fp16, layout: rcr}
sweeps:
  - tile: {m: {min: 64, max: 256, step: 64, exclude: [192]}, n: 128, k: [32, 64]}
    warps: 2x2x1
    warp_tile: {m: [16, 32], n: 32, k: 16}
    pipeline: [compv3, compv4]
    pad: {m: false, n: [false, true], k: false}
    blocks_per_cu: 2
"""
POINT = {"tile": (128, 128, 64), "warp": (2, 2, 1), "warp_tile": (32, 32, 16)}
TILE = {
    f"{stem}_{axis}": [size] for stem, sizes in POINT.items() for axis, size in zip("mnk", sizes, strict=True)
}


def sweep(traits=(), tile=(), **top):
    """In the dispatcher's form, with bare lists."""
    return json.dumps({"tile_config": TILE | dict(tile), "trait_config": dict(traits), **top}, indent=1)


def line_of(text, word):
    return text[: text.index(word)].count("\n") + 1


@pytest.mark.parametrize(
    "retype",
    [
        str,
        str.upper,
        lambda text: text.replace("false", '"False"').replace("64", "64.0"),
        lambda text: "// mine\n" + text.replace("]}", ",]}"),
    ],
)
def test_a_tile_engine_sweep(retype, tmp_path):
    outcome = run_import(tmp_path, retype(sample("sweep.json")), *EVERY_FLAG, "--strict")
    assert outcome.body == SWEEP
    assert "sweep of 48 points" in outcome.said


def test_three_values_are_no_shape(tmp_path):
    outcome = run_import(
        tmp_path, sweep(tile={"tile_m": [64, 128, 256]}, k_block_per_cu=[1, 2, 3]), *EVERY_FLAG
    )
    assert outcome.names == {gemm_name(f"{m}x128x64") for m in (64, 128, 256)}
    assert len(outcome.kernels) == 9


@pytest.mark.parametrize(
    ("text", "endings"),
    [
        (sweep(streamk_config={}), ["_streamk"]),
        (
            sweep(streamk_config={"reduction_strategy": {"values": ["atomic", "linear"]}}),
            ["_streamk", "_streamk_linear"],
        ),
        (sweep({"reduction_strategy": ["reduction"]}), ["_streamk_linear"]),
        (sweep({"vector_size_a": {"values": [0, 4]}, "vector_size_c": [0]}), ["", "_vec4_8_8"]),
        (sweep(vector_config={"vector_size_b": 2}), ["_vec8_2_8"]),
    ],
    ids=range(5),
)
def test_stream_k_and_vector_widths(text, endings, tmp_path):
    padded = json.loads(text)
    padded["trait_config"] |= {"pad_m": True, "pad_n": True, "pad_k": True}
    name = gemm_name(traits="compv3_cshuffle_intrawave_True_True_True_False")
    assert run_import(tmp_path, json.dumps(padded), *EVERY_FLAG).names == {
        name + ending for ending in endings
    }


def test_flags_are_needed_only_for_what_the_file_does_not_say(tmp_path):
    layout = {
        "layout_a": {"values": ["r"]},
        "layout_b": {"values": ["r", "c"]},
        "layout_c": {"values": ["r"]},
    }
    outcome = run_import(tmp_path, sweep(problem=layout), *GFX942)
    assert (outcome.code, outcome.said) == (2, "in does not say its dtype; add --dtype fp16, for example\n")
    outcome = run_import(
        tmp_path, sweep(problem=layout, datatype={"a": "bf16", "b": "bf16"}, gpu_target="gfx950")
    )
    assert outcome.names == {gemm_name(key="bf16_rrr"), gemm_name(key="bf16_rcr")}
    assert outcome.table["targets"] == "gfx950"


@pytest.mark.parametrize(
    ("text", "word", "family"),
    [
        (sweep(ndim=2), "ndim", "convolution"),
        (sweep(layout="nhwgc"), "layout", "convolution"),
        (json.dumps({"variant": "bwd_data", "trait_config": {}}, indent=1), "variant", "convolution"),
        (sweep(permute_n=True), "permute_n", "preshuffled-B"),
        (sweep({"pipeline": ["preshufflev2"]}, permute_n=False), "preshufflev2", "preshuffled-B"),
        (sweep(quant_config={}), "quant_config", "quantised"),
    ],
    ids=range(6),
)
def test_other_families_are_named(text, word, family, tmp_path):
    outcome = run_import(tmp_path, text)
    assert outcome.code == 1
    assert outcome.said.startswith(f"in:{line_of(text, word)}:")
    assert f"for {family}" in outcome.said
    assert "1 of another kernel family" in outcome.said


def test_tile_engines_folders_tell_its_ops_apart(tmp_path):
    path = tmp_path / "gemm_multi_d" / "configs" / "default_config.json"
    path.parent.mkdir(parents=True)
    path.write_text(sweep())
    assert "a sweep for multi-D GEMM" in run_import(tmp_path, path, *EVERY_FLAG).said
    assert run_import(tmp_path, path, *EVERY_FLAG, "--op", "gemm").names == {gemm_name()}


def test_parts_that_are_left_out_are_located(tmp_path):
    text = sweep({"pipeline": ["compv3", "preshufflev2", "wavelet"], "shuffle": [1]}, multi_d_config={})
    outcome = run_import(tmp_path, text, *EVERY_FLAG)
    assert outcome.names == {gemm_name()}
    for word in ("preshufflev2", "wavelet", "shuffle", "multi_d_config"):
        (warning,) = [line for line in outcome.said.splitlines() if f"'{word}'" in line]
        assert warning.startswith(f"in:{line_of(text, json.dumps(word))}:")


def test_a_sweep_without_survivors_is_left_out(tmp_path):
    outcome = run_import(tmp_path, sweep(tile={"tile_n": [192]}), *EVERY_FLAG, SAMPLES / "sweep.json")
    assert outcome.body == SWEEP
    assert "in:1:1: warning[illegal]: no point of the sweep is legal; cshuffle-odd-repeat" in outcome.said
    assert "--ck 2025.11 keeps it" in outcome.said
    assert "2 sweeps read: 1 kept, 1 illegal" in outcome.said


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"step": 64', '"step": 0', "4:39: error[bad-value]: tile_m: '0' is out of range"),
        ('"min": 64', '"min": 512', "4:5: error[bad-value]: tile_m: the range holds no value"),
        ('"exclude"', '"exlude"', "4:51: error[unknown-key]: tile_m: unknown key 'exlude'"),
        ("[128]", "[]", "5:5: error[bad-value]: tile_n has no value"),
        ("[128]", "[128 64]", "5:31: error[syntax]: not valid JSON: expected ',' or ']'"),
        ('"warp_n"', '"warp_k"', "9:5: error[duplicate-key]"),
        ('"warp_n"', '"_"', "3:3: error[missing-field]: tile_config is missing warp_n"),
        (
            '"pipeline"',
            '"pipline"',
            "15:5: error[unknown-key]: unknown key 'pipline'; did you mean 'pipeline'?",
        ),
    ],
)
def test_faults_are_located(old, new, error, tmp_path):
    outcome = run_import(tmp_path, sample("sweep.json").replace(old, new), *EVERY_FLAG)
    assert outcome.code == 1
    assert f"in:{error}" in outcome.said


@pytest.mark.parametrize(
    "keys", [{"variant": "bwd"}, {"variant": "splitkv"}, {"variant": "fwd", "hdim_q": 64}]
)
def test_an_attention_sweep_is_called_that(keys, tmp_path):
    outcome = run_import(tmp_path, json.dumps({**keys, "trait_config": {"data_type": ["bf16"]}}))
    assert "a sweep for attention (FMHA), which holds no tiles" in outcome.said


def test_a_pipeline_that_ck_has_is_no_typo(tmp_path):
    outcome = run_import(tmp_path, sweep({"pipeline": ["compv3", "comp_tdm_ra"]}), *EVERY_FLAG)
    assert "warning[other-family]: CK has the pipeline 'comp_tdm_ra', but" in outcome.said
    assert outcome.names == {gemm_name()}


def test_the_folder_of_ck_tiles_grouped_gemm_sends_nobody_in_a_circle(tmp_path):
    path = tmp_path / "grouped_gemm" / "configs" / "default_config.json"
    path.parent.mkdir(parents=True)
    path.write_text(sweep())
    for flags in ((), ("--op", "grouped_gemm")):
        assert "a sweep for grouped GEMM of CK Tile" in run_import(tmp_path, path, *EVERY_FLAG, *flags).said

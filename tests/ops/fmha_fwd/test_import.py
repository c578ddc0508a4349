"""CK's fmha_fwd.py, and the names of its kernels."""

import pytest

import tileconf

from support.ck_example import EXAMPLE
from support.helpers import ROOT, write_table
from support.import_bench import GFX942, run_import

NAME = (
    "fmha_fwd_d64_fp16_batch_b128x64x32x64x32x64_r4x1x1_r4x1x1_w32x32x16_w32x32x16_qr_async_vr_psddv"
    "_nlogits_nbias_mask_lse_ndropout_nskip_nsquant_ntrload"
)
TILE = "FmhaFwdTileSize({}, 64, 32, 64, 32, 64, 4, 1, 1, 4, 1, 1, 16, 16, 16, 16, 16, 16, -1{})"


def script_with(condition):
    tiles = TILE.format(64, f", CppConstraint({condition!r})"), TILE.format(128, "")
    return f"def get_hdim_tile_size_dict(dtype):\n    return {{(64, 64): [{', '.join(tiles)}]}}\n"


def import_with_list(folder, condition):
    listed = folder / "list.txt"
    names = (NAME.replace("b128", f"b{bm0}").replace("32x32x16", "16x16x16") for bm0 in (128, 64))
    listed.write_text("\n".join(names))
    return run_import(folder, script_with(condition), listed, *GFX942)


def test_the_file_in_ck_alone_gives_the_shipped_tiles(toolchain, tmp_path):
    def tiles(kernels):
        return {(each.target, each._op.lookup_entry(each._config)) for each in kernels}

    path = toolchain.ck_include.parent / EXAMPLE / "codegen/ops/fmha_fwd.py"
    imported = run_import(tmp_path, path, "--targets", "gfx942,gfx1201", "--dtype", "fp16").kernels
    shipped = tileconf.check(sorted(ROOT.glob("configs/fmha_fwd_*")), targets=["gfx942", "gfx1201"]).kernels
    assert tiles(each for each in shipped if each.dtype == "fp16") <= tiles(imported)


@pytest.mark.parametrize(
    ("condition", "when"),
    [
        ("get_num_blocks(128) < num_cus * min_cu_util_rate", "cu_load128: {max: 799}"),
        ("get_num_blocks(64) <= num_cus", "cu_load64: {max: 1000}"),
        ("a.seqlen_k < 512 && true", "seqlen_k: {max: 511}"),
    ],
)
def test_a_tiles_condition_becomes_its_when(condition, when, tmp_path):
    outcome = import_with_list(tmp_path, condition)
    assert when in outcome.body
    assert [kernel._config.bm0 for kernel in outcome.kernels] == [64, 128]


def test_of_two_alternatives_the_one_that_when_can_state_is_kept(tmp_path):
    outcome = import_with_list(tmp_path, "(a.batch == 1 || t.has_lse) || a.max_seqlen_q < 128")
    assert "seqlen_q: {max: 127}" in outcome.body and "keeps only 'a.max_seqlen_q < 128'" in outcome.said
    assert "cannot state" in import_with_list(tmp_path, "a.seqlen_k < 9 && (a.seqlen_q < 9 || a.x)").said


# The ways in which the generator of 2026 is written, on a few tiles.
LATER = f"""\
import copy, itertools, os
from codegen.arch import ArchTrait, get_factories_for_targets
@dataclass
class Pipeline:
    tag: str
    F_sink: str
    F_spad = F_skpad = "t"
    F_dpad = F_dvpad = F_dropout = "f"
    F_bias = "no"
    F_constraint: CppConstraint = field(default_factory=lambda: CppConstraint())
@dataclass(frozen=True)
class Product:
    rule: object
    def __call__(self, pipeline):
        return self.rule(pipeline)
class FactoryGfx11:
    arch = ArchTrait("gfx11")
    TAGS = frozenset({{"qr"}}) | frozenset({{"qr_hpad"}})
    TILES = ({TILE.format(128, "")},)
    @classmethod
    def supported_dtypes(cls):
        return ("fp16", "fp8")
    @classmethod
    def get_hdim_tile_size_dict(cls, dtype):
        assert dtype == "fp16"
        return {{(64, 64): list(copy.deepcopy(cls.TILES))}}
class FactoryGfx115(FactoryGfx11):
    arch = ArchTrait("gfx115")
    TILES = ({TILE.format(64, "")},)
def get_factory(target):
    if os.environ.get("TUNED", "").strip():
        return None
    return FactoryGfx115 if target.startswith("gfx115") else FactoryGfx11
def get_fwd_blobs(targets, receipt):
    kernels = []
    factories = get_factories_for_targets(targets, get_factory)
    for factory, dtype in ((f, t) for f in factories for t in f.supported_dtypes()):
        pipelines = [Pipeline(tag, sink) for tag in ("qr", "qr_hpad", "qs") for sink in "tf"]
        for tile, pipeline in itertools.product(factory.get_hdim_tile_size_dict(dtype)[64, 64], pipelines):
            if Product(lambda each: each.tag in factory.TAGS)(pipeline):
                kernels.append(FmhaFwdKernel(F_hdim=64, F_tile=tile, F_pipeline=pipeline))
    return None, kernels
"""
RDNA3 = ("--targets", "gfx1100,gfx1151", "--dtype", "fp16", "--ck", "2026.11")


def test_the_script_of_2026(tmp_path):
    outcome = run_import(tmp_path, LATER, *RDNA3)
    assert "warning[other-family]: FMHA forward on the pipeline qr_hpad" in outcome.said
    tiles = [(each.target, each._config.bm0) for each in outcome.kernels]
    assert tiles == [("gfx1100", 128), ("gfx1151", 64)]


def test_a_target_gets_only_the_listed_kernels_of_its_narrowest_family(tmp_path):
    name = NAME.replace("32x32x16", "16x16x16").replace("qr_async", "qr")
    (listed := tmp_path / "list.txt").write_text(
        f"{name}_gfx11.cpp\n{name.replace('b128', 'b64')}_gfx115.cpp"
    )
    assert len(run_import(tmp_path, LATER, listed, *RDNA3, "--strict").kernels) == 2


def test_a_condition_that_when_cannot_state_leaves_its_tile_out(tmp_path):
    outcome = import_with_list(tmp_path, "a.batch % 2 == 0")
    assert "cannot state the condition" in outcome.said
    assert [kernel._config.bm0 for kernel in outcome.kernels] == [128]


@pytest.mark.parametrize("ending", ["_ntrload", "", "_ntrload_gfx9", "_ntrload_nsink_gfx9"])
def test_each_trees_spelling_of_a_name_gives_the_same_kernel(ending, tmp_path):
    assert run_import(tmp_path, NAME.replace("_ntrload", ending), *GFX942, "--strict").names == {NAME}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("_fp16_", "_fp8bf16_", "FMHA forward in fp8bf16"),
        ("_vr_", "_vc_", "with a column-major V"),
        ("_nskip", "_skip", "skips short sequences"),
        ("_qr_async_", "_qs_", "on the pipeline qs"),
        ("_ntrload", "_ntrload_sink", "with sinks"),
        ("_ntrload", "_ntrload_sink_gfx9.cpp", "with sinks"),
        ("_ntrload", "_ntrload_sink_results.log", "with sinks"),
    ],
)
def test_what_tileconf_lacks_is_named(old, new, said, tmp_path):
    outcome = run_import(tmp_path, f"{NAME}\n{NAME.replace(old, new)}", *GFX942)
    assert outcome.names == {NAME} and "other-family" in outcome.said and said in outcome.said


@pytest.mark.parametrize(
    ("script", "family"),
    [
        ("fmha_batch_prefill", "paged-KV"),
        ("fmha_pagedkv_prefill", "paged-KV"),
        ("fmha_fwd_splitkv", "split-KV"),
        ("fmha_fwd_appendkv", "append-KV"),
    ],
)
def test_cks_other_generators_are_not_taken_for_this_one(script, family, toolchain, tmp_path):
    path = toolchain.ck_include.parent / EXAMPLE / f"codegen/ops/{script}.py"
    outcome = run_import(tmp_path, path, *GFX942)
    assert outcome.code == 1 and f"warning[other-family]: the generator of {family}" in outcome.said


def test_a_tile_for_fp8_alone_is_counted_with_the_dtypes_that_tileconf_has(tmp_path):
    fp8 = f"    if dtype == 'fp8':\n        return {{(64, 64): [{TILE.format(256, '')}]}}\n    return"
    (listed := tmp_path / "list.txt").write_text(NAME.replace("32x32x16", "16x16x16"))
    said = run_import(tmp_path, script_with("true").replace("    return", fp8), listed, *GFX942).said
    assert "in:3:" in said and "tileconf's fmha_fwd has only fp16 and bf16" in said


def test_the_script_of_early_july_2025_has_one_tile_for_each_head(tmp_path):
    script = f"def get_fmha_fwd_tile_dict_from_dtype(dtype):\n    return {{'64': {TILE.format(128, '')}}}\n"
    (listed := tmp_path / "list.txt").write_text(name := NAME.replace("32x32x16", "16x16x16"))
    assert run_import(tmp_path, script, listed, *GFX942, "--strict").names == {name}


@pytest.mark.parametrize(
    ("pipeline", "said"), [("qr_async_trload_v3", "CK has the pipeline"), ("qr_asinc", "did you mean")]
)
def test_a_row_with_another_pipeline_of_cks_is_no_typo(pipeline, said, tmp_path):
    row = {"targets": "gfx950", "dtype": "fp16", "hdim": 128, "bm0": 128, "bn0": 128, "pipeline": pipeline}
    (fault,) = tileconf.check(write_table(tmp_path / "t.yaml", "fmha_fwd", [row])).diagnostics
    assert said in fault.message


@pytest.mark.parametrize(
    "written", [{"vlayout": "col"}, {"features": {"pagedkv": True}}, {"features": {"sink": 1}}]
)
def test_a_key_of_cks_that_tileconf_lacks_is_no_typo(written, tmp_path):
    row = {"targets": "gfx950", "dtype": "fp16", "hdim": 128, "bm0": 128, "bn0": 128, **written}
    (fault,) = tileconf.check(write_table(tmp_path / "t.yaml", "fmha_fwd", [row])).diagnostics
    assert (fault.code, fault.message[:6]) == ("unknown-key", "CK has")


@pytest.mark.parametrize(("key", "field"), [("rm0", "warps0"), ("wk1", "warp_tile1")])
def test_a_part_of_a_shape_is_no_typo(key, field, tmp_path):
    row = {"targets": "gfx950", "dtype": "fp16", "hdim": 128, "bm0": 128, "bn0": 128, key: 4}
    (fault,) = tileconf.check(write_table(tmp_path / "t.yaml", "fmha_fwd", [row])).diagnostics
    assert f"a part of `{field}`" in fault.message

"""`--ck DIR`: the facts that are read from a tree's headers, in Python and by the bridges."""

import shutil

import pytest

import tileconf
from ck.stub_trees import CSHUFFLE, PERIODS, write_stub
from tileconf._ck.markers import MARKERS, Behaviour, Name
from tileconf._ck.revisions import DECLARED, CkFacts, CkRevision, facts, known_facts, unknown_facts
from tileconf._ck.tree import inspect_tree
from tileconf._rules import cpp

from support.commands import run_here
from support.helpers import FMHA_ROW, GEMM_ROW, codes, compile_cxx, write_table

BEHAVIOURS = {fact for fact, marker in MARKERS.items() if isinstance(marker, Behaviour)}
TDM = {**GEMM_ROW, "targets": "gfx1250", "warp_tile": "16x16x32", "pipeline": "comp_tdm", "epilogue": "tdm"}
TDM["pad"] = False


@pytest.fixture(scope="module")
def stubs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    return {period: write_stub(folder, period) for period in PERIODS}


@pytest.fixture(scope="module")
def include(tmp_path_factory):
    """What `build` writes, and just enough of HIP for a plain compiler."""
    folder = tmp_path_factory.mktemp("built")
    tileconf.build(write_table(folder / "t.yaml", "gemm", [GEMM_ROW]), folder / "out")
    (folder / "out/include/hip").mkdir()
    (folder / "out/include/hip/hip_runtime.h").write_text("#define __shared__\n")
    return folder / "out/include"


def header_facts(ck):
    return {fact: holds for fact, holds in known_facts(ck).items() if fact not in BEHAVIOURS}


def test_every_fact_has_a_marker():
    assert list(MARKERS) == list(CkFacts._fields)


@pytest.mark.parametrize("revision", DECLARED)
def test_the_stub_of_a_declared_revision_has_its_facts_but_for_those_that_need_a_run(stubs, revision):
    found = inspect_tree(str(stubs[revision.replace(".", "-")])).revision
    assert header_facts(found) == header_facts(revision)
    assert {"cshuffle_groups_large", "default_epilogue_adds"} <= set(unknown_facts(found)) <= BEHAVIOURS


@pytest.mark.parametrize(
    ("period", "gained", "lost"),
    [
        ("2025-12", "chooses_k_loop_on_device", "stream_k_in_reboot"),
        (
            "2026-03",
            "stream_k_is_coherent has_stream_k_tree has_eight_wave_paths",
            "epilogue_takes_store_kind",
        ),
        ("2026-05", "has_gfx1250 has_tdm has_two_compute_types has_mx_gemm_kernel", ""),
        ("2026-06", "fmha_has_workspace", ""),
        ("2026-09", "has_unified_mma has_stream_k_gfx1250 fmha_prepares_on_device", ""),
        ("2026-11", "has_stream_k_tdm", ""),
    ],
)
def test_each_period_differs_from_the_one_before(stubs, period, gained, lost):
    earlier = list(PERIODS)[list(PERIODS).index(period) - 1]
    before, after = (known_facts(inspect_tree(str(stubs[each])).revision) for each in (earlier, period))
    expected = dict.fromkeys(gained.split(), (False, True)) | dict.fromkeys(lost.split(), (True, False))
    assert {fact: (before[fact], after[fact]) for fact in expected} == expected


@pytest.mark.parametrize(
    ("op", "row", "lacking"),
    [
        ("gemm", GEMM_ROW, ""),
        ("gemm", {**GEMM_ROW, "pipeline": "compv6"}, "2025-07"),
        ("gemm", {**GEMM_ROW, "stream_k": "tree"}, "2025-07 2025-11 2025-12"),
        ("gemm", TDM, "2025-07 2025-11 2025-12 2026-03"),
        ("gemm", {**TDM, "stream_k": "linear"}, " ".join(PERIODS).removesuffix("2026-11")),
        ("fmha_bwd", FMHA_ROW, "2026-06"),
        ("fmha_bwd", {**FMHA_ROW, "targets": "gfx950", "trload": True}, "2025-07 2026-06"),
    ],
)
def test_what_a_tree_lacks_is_one_error(stubs, tmp_path, op, row, lacking):
    table = write_table(tmp_path / "t.yaml", op, [row], usage="candidates")
    found = {period: codes(tileconf.check(table, ck=tree)) for period, tree in stubs.items()}
    assert found == {period: ["ck-revision"] * (period in lacking) for period in stubs}


def test_later_trees_take_upstreams_trload_tile_for_a_head_of_256(stubs, tmp_path):
    tile = {"hdim": 256, "bm0": 128, "bn0": 64, "bk0": 32, "bk1": 32, "pipeline": "qr_async_trload"}
    table = write_table(tmp_path / "t.yaml", "fmha_fwd", [{"targets": "gfx950", "dtype": "bf16", **tile}])
    assert codes(tileconf.check(table, ck=stubs["2026-03"])) == ["trload-wait-count"]
    later = tileconf.check(table, ck=stubs["2026-05"])
    q_bytes, v_bytes = 2 * 128 * 256, 2 * 64 * 256  # K takes the place of Q.
    assert (codes(later), later.kernels[0].lds_bytes) == ([], q_bytes + v_bytes)


def test_a_row_that_an_unknown_fact_could_break_gets_a_warning_that_names_it(stubs, tmp_path):
    rows = [GEMM_ROW, {**GEMM_ROW, "tile": "192x128x64"}]
    waived = dict.fromkeys(("cshuffle-repeat", "cshuffle-odd-repeat", "cshuffle-repeat-suspect"), "measured")
    rows.append({**GEMM_ROW, "tile": "192x128x32", "allow": waived})
    table = write_table(tmp_path / "t.yaml", "gemm", rows, usage="candidates")
    report = tileconf.check(table, ck=stubs["2026-03"])
    (warning,) = (each for each in report.diagnostics if each.code == "unknown-fact")
    assert (report.ok, warning.row, warning.targets) == (True, report.kernels[1].row, ("gfx942",))
    assert all(word in warning.message for word in ("cshuffle_groups_large", "calibrate", "cshuffle-repeat"))


def test_so_does_a_sweep(stubs, tmp_path):
    sweep = "{targets: gfx942, dtype: fp16, layout: rcr, warps: 2x2x1, warp_tile: 32x32x16, tile: TILES}"
    for tiles, expected in {
        "[128x128x64, 64x64x64]": [],
        "[128x128x64, 192x128x64]": ["unknown-fact"],
    }.items():
        path = tmp_path / "t.yaml"
        path.write_text(f"tileconf: 1\nop: gemm\nsweeps:\n  - {sweep.replace('TILES', tiles)}\n")
        assert codes(tileconf.check(path, ck=stubs["2026-03"])) == expected


def test_explain_lists_each_fact_with_its_source(stubs):
    lines = run_here("explain", "--ck", stubs["2026-05"]).stdout.splitlines()
    listed = {line.split()[0]: line for line in lines}
    assert listed.keys() >= set(CkFacts._fields)
    assert listed["has_tdm"].split()[1] == "yes" and "epilogue/tdm_epilogue.hpp" in listed["has_tdm"]
    assert listed["has_tdm_pc"].split()[1] == "no" and "there is no" in listed["has_tdm_pc"]
    assert listed["cshuffle_groups_large"].split()[1] == "unknown" and "calibrate" in lines[-1]


def test_a_tree_that_is_too_old_or_no_ck_gets_one_message(tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW])
    for said in ("nor a folder with include/ck_tile/core.hpp", "too old"):
        result = run_here("check", table, "--ck", tmp_path)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert said in result.stderr
        (tmp_path / "include/ck_tile").mkdir(parents=True, exist_ok=True)
        (tmp_path / "include/ck_tile/core.hpp").touch()


def test_two_trees_at_one_place_are_told_apart(stubs, tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [TDM], usage="candidates")
    for period, legal in {"2026-03": False, "2026-05": True}.items():
        shutil.copytree(stubs[period], tmp_path / "ck", dirs_exist_ok=True)
        assert tileconf.check(table, ck=tmp_path / "ck").ok == legal


def agreement(ck, parts=("fmha", "gemm")):
    """C++ that compiles if the bridges see what Python read, and keep the facts that they are handed."""
    lines = ["#define TILECONF_KERNEL_WMMA 0", "#define TILECONF_KERNEL_OCP_FP8 0"]
    lines += [f"#include <tileconf/bridge/ck_tile_{part}.hpp>" for part in parts]
    lines += ["namespace tileconf::detail::bridge {", f"constexpr CkRevision handed = {cpp.literal(ck)};"]
    for fact, marker in MARKERS.items():
        if isinstance(marker, Name) and marker.header.startswith("ck_tile/"):
            lines.append(f"static_assert(TILECONF_CK_{fact.upper()} == {int(getattr(facts(ck), fact))});")
    for part in parts:
        kept = f"fact_bits(revision_at_hand(handed, seen_in_{part}))"
        known = "fact_bit::undeclared | fact_bit::has_gfx1153 | fact_bit::has_gfx1250"
        lines.append(f"static_assert({kept} == (fact_bits(handed) | {known}));")
    return "\n".join([*lines, "}", ""])


@pytest.mark.parametrize("period", PERIODS)
def test_the_bridges_see_the_same_facts_even_with_a_newer_ck_behind_it(stubs, include, period):
    source = agreement(inspect_tree(str(stubs[period])).revision)
    folders = ["-I", include, "-I", stubs[period] / "include", "-idirafter", stubs["2026-11"] / "include"]
    result = compile_cxx("g++", source, "-fsyntax-only", *folders)
    assert result.returncode == 0, result.stderr


def test_a_bridge_that_is_handed_no_facts_or_wrong_ones_trusts_no_behaviour_of_another_tree(stubs, include):
    source = agreement(inspect_tree(str(stubs["2026-03"])).revision) + "".join(
        f"constexpr auto with_{judged} = facts(tileconf::detail::bridge::revision_at_hand("
        f"tileconf::CkRevision::{judged}, tileconf::detail::bridge::seen_in_gemm));\n"
        f"static_assert(with_{judged}.has_stream_k && !with_{judged}.has_tdm);\n"
        f"static_assert(!with_{judged}.default_epilogue_adds && !with_{judged}.stream_k_stops_at_k);\n"
        for judged in ("unspecified", "v2025_11", "v2026_11")
    ).replace("= facts", "= tileconf::detail::facts")
    result = compile_cxx("g++", source, "-fsyntax-only", "-I", include, "-I", stubs["2026-03"] / "include")
    assert result.returncode == 0, result.stderr


def test_cpp_judges_a_config_by_the_facts_of_the_tree_that_its_table_was_built_for(stubs, tmp_path):
    table = write_table(tmp_path / "t.yaml", "gemm", [GEMM_ROW], name="t")
    for period, legal in {"2025-12": False, "2026-03": True}.items():
        tileconf.build(table, tmp_path / period, ck=stubs[period])
        source = """#include <tileconf/tables/t.hpp>
            constexpr auto config = [] {
                auto first = tileconf::t::candidates(tileconf::GpuTarget::gfx942)[0];
                first.stream_k = tileconf::GemmStreamK::tree;
                first.ck = tileconf::CkRevision::unspecified;
                return first;
            }();
            static_assert(tileconf::t::validate(config));"""
        result = compile_cxx("g++", source, "-fsyntax-only", "-I", tmp_path / period / "include")
        assert (result.returncode == 0, "rule ck-revision" in result.stderr) == (legal, not legal)


def test_the_real_tree_is_a_declared_revision_until_a_header_behind_a_behaviour_changes(toolchain, tmp_path):
    assert inspect_tree(str(toolchain.ck_include)).revision is CkRevision.v2025_11
    for marker in MARKERS.values():
        for path in toolchain.ck_include.glob(marker.header):
            copy = tmp_path / path.relative_to(toolchain.ck_include)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(
                b"\xef\xbb\xbf// Saved on Windows.\r\n" + path.read_bytes().replace(b"\n", b"\r\n")
            )
    (tmp_path / "ck_tile/core.hpp").touch()
    assert inspect_tree(str(tmp_path)).revision is CkRevision.v2025_11
    (tmp_path / CSHUFFLE).write_text(
        (tmp_path / CSHUFFLE).read_text().replace(">= GetVector", "<= GetVector")
    )
    edited = inspect_tree(str(tmp_path)).revision
    assert unknown_facts(edited) == (
        "cshuffle_groups_small",
        "cshuffle_groups_large",
        "cshuffle_fails_wide_c",
    )
    assert header_facts(edited) == header_facts(CkRevision.v2025_11)


def test_the_bridges_see_the_real_tree_as_python_does(toolchain, include, stubs, tmp_path):
    shutil.copytree(include / "tileconf", tmp_path / "tileconf")
    flags = ["-fsyntax-only", "--offload-arch=gfx942", "--cuda-device-only", "-w", "-x", "hip"]
    folders = ["-I", tmp_path, "-I", toolchain.ck_include, "-idirafter", stubs["2026-11"] / "include"]
    result = compile_cxx(toolchain.hipcxx, agreement(CkRevision.v2025_11), *flags, *folders)
    assert result.returncode == 0, result.stderr

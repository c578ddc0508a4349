"""`tileconf calibrate`. What its sentinels did is stored by tools/evidence/calibrate_edited.py."""

import json

import pytest
from ck.stub_trees import write_stub

import tileconf
from tileconf._ck.markers import MARKERS, Behaviour
from tileconf._ck.revisions import CkRevision, known_facts, supposing
from tileconf._compiler.load.ck_choice import choose_ck
from tileconf._verify.calibration import COMPILE_ERROR, Observation, all_sentinels, conclude

from support.commands import run_here
from support.helpers import DATA, write_table

STORED = json.loads((DATA / "calibration.json").read_text())
REAL = CkRevision.v2025_11
BEHAVIOURS = {fact for fact, marker in MARKERS.items() if isinstance(marker, Behaviour)}


def concluded(side, **changed):
    seen = {name: Observation(**fields) for name, fields in STORED[side].items()}
    return {fact: holds for fact, holds, _ in conclude(seen | changed)}


def test_each_behaviour_has_one_sentinel_and_each_sentinel_has_been_run():
    assert sorted(fact for _, each in all_sentinels() for fact in each.facts) == sorted(BEHAVIOURS)
    assert STORED["real"].keys() == {each.name for _, each in all_sentinels()}


def test_the_real_tree_calibrates_to_its_declared_record():
    assert concluded("real") == {fact: known_facts(REAL)[fact] for fact in BEHAVIOURS}


def test_the_facts_follow_the_edits():
    assert dict(concluded("edited").items() - concluded("real").items()) == {
        **{"default_epilogue_adds": False, "default_epilogue_overwrites": True},
        **{"cshuffle_groups_small": False, "cshuffle_groups_large": True, "cshuffle_fails_wide_c": True},
        "compv6_takes_one_tile": True,
    }


def test_the_calibrated_verdicts_accept_exactly_what_ran_right(tmp_path):
    table = write_table(
        tmp_path / "t.yaml", "gemm", [run["row"] for run in STORED["runs"]], usage="candidates"
    )
    before, after = (
        [kernel.legal for kernel in tileconf.check(table, ck=ck).kernels]
        for ck in (REAL, supposing(REAL, concluded("edited")))
    )
    assert after == [run["outcome"] == "right" for run in STORED["runs"]]
    assert set(zip(before, after, strict=True)) == {(True, True), (True, False), (False, True)}


@pytest.mark.parametrize(
    ("name", "seen", "unknown"),
    [
        ("a bf8 C", Observation(COMPILE_ERROR, "x.hpp:1: no such type"), "casts_bf8_as_fp8"),
        ("a bf8 C", Observation("no-model", "an intrinsic"), "casts_bf8_as_fp8"),
        ("a bf8 C", Observation(None, "the compiler was ended"), "casts_bf8_as_fp8"),
        (
            "a narrowed row-major B",
            Observation(COMPILE_ERROR, "x.hpp:1: no such type"),
            "transposes_natively",
        ),
        ("compv6 on one K tile", Observation("wrong", "", {"k": 96}), "compv6_takes_one_tile"),
        ("a masked decode kernel", Observation("wrong", "", {"seqlen_q": 16}), "decode_skips_masked_keys"),
    ],
)
def test_a_failure_of_another_kind_leaves_the_fact_unknown(name, seen, unknown):
    assert concluded("real", **{name: seen}) == concluded("real") | {unknown: None}


def test_no_failure_counts_where_a_plain_kernel_fails():
    found = concluded("real", **{"a plain GEMM": Observation("wrong", "", {"k": 32})})
    assert (found["cshuffle_groups_small"], found["cshuffle_groups_large"]) == (None, False)


def test_sentinels_that_cannot_be_built_leave_a_file_with_the_headers_facts(tmp_path):
    tree, facts, compiler = write_stub(tmp_path, "2026-03"), tmp_path / "facts.yaml", tmp_path / "cxx"
    compiler.write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo clang version 1 && exit\n'
        "echo \"clang++: error: invalid target ID 'gfx'\" >&2; exit 1\n"
    )
    compiler.chmod(0o755)
    command = ["calibrate", "--ck", tree, "--compiler", compiler, "--cache", tmp_path / "cache", "-o", facts]
    facts.write_text("notes")
    refused = run_here(*command)
    assert (refused.exit_code, facts.read_text()) == (2, "notes") and "--force" in refused.stderr
    for more in (["--force"], []):
        finished = run_here(*command, *more)
        assert finished.exit_code == 0 and f"{len(BEHAVIOURS)} facts left unknown" in finished.stdout
    known = known_facts(choose_ck(None, str(facts)).revision)
    assert known.keys() == MARKERS.keys() - BEHAVIOURS and known["has_stream_k_tree"]


def test_a_revision_is_no_tree_to_calibrate(tmp_path):
    refused = run_here("calibrate", "--ck", "2025.11", "-o", tmp_path / "facts.yaml")
    assert refused.exit_code == 2 and "calibrate needs a folder" in refused.stderr

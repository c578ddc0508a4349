"""Grouped GEMM rows: upstream's instances, what is derived, the compiler's labels, and lookups."""

import random
import re
import shlex
from collections import Counter
from itertools import product

import pytest

import tileconf
from tileconf._base.diagnostics import UsageError
from tileconf._ops.grouped_gemm import shapes
from tileconf._ops.grouped_gemm.config import EXAMPLE_ROW as XDL
from tileconf._ops.grouped_gemm.config import ON_RDNA4
from tileconf._ops.grouped_gemm.op import OP
from tileconf._ops.registry import find_op
from tileconf._views.lookup import read_problem

from support.helpers import ROOT, check_rows, codes, compile_cxx, run_cli
from support.labels import read_labels, row_of

WMMA = XDL | ON_RDNA4
PAGE = (ROOT / "docs/ops/grouped_gemm.md").read_text()
TYPE_PAIRS = ["fp16", "bf16", {"a": "fp16", "b": "fp8"}, *({"a": a, "b": "int8"} for a in ("fp16", "bf16"))]


def check(folder, *rows, **top):
    return check_rows(folder, "grouped_gemm", rows, **{"usage": "candidates", **top})


def config_of(folder, row):
    (kernel,) = check(folder, row).kernels
    assert kernel.legal
    return kernel._config


def upstream_wmma_rows():
    tilings = [(64, 8, "8x32x1"), (64, 2, "8x32x1"), (32, 8, "4x32x1")]
    builds = [(False, "v1"), (False, "v3"), (True, "v1")]
    for (k, k1, cluster), (pad, pipeline), layout in product(tilings, builds, ("rcr", "rrr")):
        row = {"tile": [128, 128, k], "warps": "4x2x1", "k1": k1, "pad": pad, "pipeline": pipeline}
        row |= {"layout": layout, "vector": [k1, k1 if layout == "rcr" else 1, 8], "cluster_c": "64x4"}
        yield WMMA | row | {"cluster_a": cluster, "cluster_b": cluster}


# Tile, waves and C's cluster; for rrr also B's k1, cluster and width.
UPSTREAM_XDL = """
128x256 2x2 32x8; 128x128 2x2 32x8; 128x64 2x2 32x8; 64x128 2x2 32x8; 128x128 1x2 16x8; 64x128 1x2 16x8;
32x128 1x2 16x8; 32x256 1x2 16x8; 128x64 2x1 32x4; 128x32 2x1 32x4; 64x64 1x1 16x4; 64x32 1x1 16x4;
32x64 1x1 16x4; 256x128 2x2 32x8 8 4x64 2; 128x128 2x2 32x8 8 4x64 1; 128x64 2x2 32x8 2 16x16 4;
128x64 2x2 32x8 8 4x64 1; 64x128 2x2 32x8 2 8x32 4; 64x128 2x2 32x8 8 4x64 2; 128x64 2x1 32x4 2 8x16 4;
128x64 2x1 32x4 8 4x32 2; 64x128 1x2 16x8 2 4x32 4; 64x128 1x2 16x8 8 4x32 4
"""


def upstream_xdl_rows():
    for tile, waves, cluster_c, *b in map(str.split, UPSTREAM_XDL.split(";")):
        k0, threads = 4 if b else 8, 64 * int(waves[0]) * int(waves[2])
        k1, cluster_b, width = b or (8, [k0, threads // k0], 8)
        row = {"layout": "rrr" if b else "rcr", "tile": f"{tile}x{8 * k0}", "warps": f"{waves}x1"}
        row |= {"k1": [8, k1], "lds_pad": [True, int(k1) == 8], "vector": [8, width, 8], "prefetch": 1}
        yield XDL | row | {"cluster_a": [k0, threads // k0], "cluster_b": cluster_b, "cluster_c": cluster_c}


def test_every_upstream_instance_is_legal(tmp_path):
    rows = [row | {"targets": ["gfx1100", "gfx1201"]} for row in upstream_wmma_rows()]
    rows += [row | {"targets": ["gfx908", "gfx9", "gfx950"]} for row in upstream_xdl_rows()]
    report = check(tmp_path, *(row | {"dtype": TYPE_PAIRS} for row in rows))
    assert (codes(report), len(report.kernels)) == ([], 5 * (18 * 2 + 23 * 4))


def test_five_fields_derive_upstreams_rcr_instances(tmp_path):
    full = [row for row in upstream_xdl_rows() if row["layout"] == "rcr"] + [next(upstream_wmma_rows())]
    short = [{name: row[name] for name in XDL} for row in full]
    assert [k.id for k in check(tmp_path, *short).kernels] == [k.id for k in check(tmp_path, *full).kernels]
    assert codes(check(tmp_path, short[0], full[0])) == ["duplicate-row"]


def test_derived_values_break_no_rule(tmp_path):
    """Of a tile that its waves divide, only size and CK's own wave copy can be at fault."""
    draw = random.Random(0)
    rows = []
    for _ in range(300):
        target = draw.choice(["gfx908", "gfx942", "gfx950", "gfx1100", "gfx1201"])
        warp_tile = draw.choice([(32, 32, 8), (32, 32, 16), (16, 16, 32)]) if "gfx9" in target else (16,) * 3
        warps = (*draw.choice([(1, 1), (1, 2), (2, 2), (3, 1), (1, 4)]), 1)
        tile = [count * size * draw.randint(1, 5) for count, size in zip(warps, warp_tile, strict=True)]
        row = {"targets": target, "tile": tile, "warps": warps, "warp_tile": warp_tile}
        layout = "".join(draw.choices("rc", k=3))
        rows.append(row | {"dtype": draw.choice(TYPE_PAIRS), "layout": layout, "pad": draw.random() < 0.5})
    report = check(tmp_path, *rows)
    assert set(codes(report)) <= {"lds-capacity", "register-spill", "wave-copy"}
    written_out = [OP.canonical(kernel._config) for kernel in report.kernels if kernel.legal]
    assert len(written_out) > 200
    assert {rule.code for each in written_out for rule, _ in OP.rules.faults(each)} <= {"register-spill"}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (WMMA | {"warps": "4x2x1"}, 32992),
        (WMMA | {"warps": "4x2x1", "pad": False}, 32768),
        (WMMA | {"warps": "4x2x1", "pad": False, "targets": "gfx1100"}, 32992),
        (WMMA | {"warps": "4x2x1", "k1": 2}, 33016),
        (WMMA | {"dtype": {"a": "fp16", "b": "int8"}}, 3 * (128 * 64 + 56)),
        (XDL | {"dtype": {"a": "fp16", "b": "int8"}}, 4 * (128 * 64 + 56)),
        (XDL | {"tile": "128x128x16", "shuffle": "2x1"}, 128 * 64 * 4),
    ],
)
def test_lds(row, expected, tmp_path):
    assert [kernel.lds_bytes for kernel in check(tmp_path, row).kernels] == [expected]


@pytest.mark.parametrize(
    ("row", "code", "fix"),
    [
        (WMMA | {"prefetch": 2}, "xdl-only", {"prefetch": "auto"}),
        (WMMA | {"pipeline": "v2"}, "xdl-only", {"pipeline": "v1"}),
        (WMMA | {"scheduler": "default"}, "xdl-only", {"scheduler": "intrawave"}),
        (XDL | {"targets": "gfx1201"}, "warp-tile", {"warp_tile": [16, 16, 16]}),
        (XDL | {"targets": "gfx11", "device_op": "xdl"}, "empty-kernel", {"warp_tile": [16, 16, 16]}),
        (XDL | {"device_op": "wmma"}, "grouped-target", {"device_op": "auto"}),
        (XDL | {"pipeline": "compv3"}, "pipeline", {"pipeline": "v1"}),
        (XDL | {"vector": [4, 16, 8]}, "load-width", {"vector": [4, 0, 8]}),
        (XDL | {"cluster_b": "8x64"}, "load-cluster", {"cluster_b": "auto"}),
        (WMMA | {"targets": "gfx1250"}, "grouped-target", None),
        (WMMA | {"targets": "gfx1100", "dtype": "fp8"}, "matrix-type", None),
    ],
)
def test_one_mistake_gives_one_diagnostic_and_the_obvious_fix(row, code, fix, tmp_path):
    assert [(each.code, each.fix) for each in check(tmp_path, row).diagnostics] == [(code, fix)]


def test_one_row_means_each_targets_own_op_and_auto_undoes_a_default(tmp_path):
    row = WMMA | {"targets": ["gfx942", "gfx1201"], "prefetch": "auto"}
    report = check(tmp_path, row, defaults={"prefetch": 2})
    assert (codes(report), [kernel.name.split("_")[2] for kernel in report.kernels]) == ([], ["xdl", "wmma"])


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("cluster_a", [1, 8, 32, 1], "the XDL op's leading 1 is added for you"),
        ("cluster_a", 8, "as 8x32x1"),
        ("cluster_c", "1x32x1x8", "two counts"),
        ("k1", [8, 8, 8], "one length, or two"),
        ("k1", 0, "out of range"),
        ("lds_pad", [True] * 3, "one boolean, or two"),
        ("lds_pad", {"c": True}, "unknown key 'c'"),
        ("device_op", "xld", "did you mean 'xdl'"),
    ],
)
def test_bad_values(field, value, message, tmp_path):
    (diagnostic,) = check(tmp_path, XDL | {field: value}).diagnostics
    assert (diagnostic.kind, diagnostic.line) == ("input", 2)
    assert message in diagnostic.message


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([XDL], []),
        ([XDL | {"pad": False}], ["hole"]),
        ([WMMA | {"pipeline": "v3"}], ["hole"]),
        ([WMMA | {"when": {"groups": {"max": 8}}}], ["hole"]),
        ([WMMA, WMMA | {"tile": "64x64x32"}], ["shadowed-row"]),
        ([XDL | {"when": {"k": {"max": 64}}}, XDL], ["unreachable-row"]),
        # The second row takes 256 rows in ragged groups.
        ([XDL | {"pad": [False, True, True]}, XDL | {"tile": "64x64x64", "when": {"m": 256}}, XDL], []),
    ],
)
def test_faults_of_the_table(rows, expected, tmp_path):
    assert codes(check(tmp_path, *rows, usage="dispatch")) == expected


@pytest.mark.parametrize(
    ("row", "problem", "blamed"),
    [
        (XDL | {"pad": False}, {"ms": [128, 384]}, None),
        (XDL | {"pad": False}, {"ms": [100, 156]}, "m"),
        (WMMA | {"pad": False}, {"ms": [100, 156], "n": 8}, None),
        (WMMA | {"pad": False, "layout": "crr"}, {"ms": [64, 192]}, "m"),
        (WMMA | {"pad": False}, {"split_k": 3}, "k"),
        (WMMA, {"k": 72, "split_k": 4}, "split_k"),
        (WMMA | {"pipeline": "v3"}, {"split_k": 4}, "k"),
        (WMMA | {"dtype": "bf16"}, {"split_k": 2}, None),
        (XDL | {"dtype": "bf16"}, {"split_k": 2}, "split_k"),
        (WMMA | {"targets": "gfx1100"}, {"split_k": 2}, "split_k"),
        (WMMA | {"targets": "gfx1100", "dtype": "int8"}, {"split_k": 2}, None),
        (WMMA | {"targets": "gfx1100", "dtype": "int8", "device_op": "xdl"}, {"split_k": 2}, "split_k"),
        (XDL | {"vector": [0, 0, 1]}, {"split_k": 2}, "split_k"),
        (XDL, {"ms": [2**20] * 4}, None),
        (XDL, {"ms": [2**21]}, "m n k"),
        (XDL, {"ms": [2**12] * 2**8, "n": 2**17}, "m n split_k"),
    ],
)
def test_shape_rules(row, problem, blamed, tmp_path):
    sizes = {"ms": [128], "n": 128, "k": 512} | problem
    asked = shapes.GemmGroupedProblem(shapes.group_sizes(sizes.pop("ms")), **sizes)
    fault = shapes.obstacle(config_of(tmp_path, row), asked)
    assert (fault and fault.fields) == blamed


@pytest.mark.parametrize("text", ["", "1,,2", "1,x", "3,-1"])
def test_lookup_refuses_a_bad_list_of_groups(text):
    with pytest.raises(UsageError, match="--group-m: "):
        read_problem(find_op("grouped_gemm"), {"group_m": text})


def test_the_manuals_examples(tmp_path):
    table, lookups, transcript = (
        re.search(rf"^```{language}\n(.*?)^```", PAGE, re.M | re.S)[1]
        for language in ("yaml", "cpp", "console")
    )
    (tmp_path / "experts.yaml").write_text(table)
    assert tileconf.build(tmp_path / "experts.yaml", tmp_path / "gen").report.diagnostics == ()
    compiled = compile_cxx("c++", lookups, "-fsyntax-only", "-I", tmp_path / "gen" / "include")
    assert compiled.returncode == 0, compiled.stderr
    command, _, expected = transcript.partition("\n")
    assert run_cli(*shlex.split(command)[2:], cwd=tmp_path).stdout == expected


def test_check_agrees_with_the_compiler(tmp_path):
    """WMMA rows were compiled as the stand-in, so they are judged for CK 2025.11 as if it had their op."""
    labels = read_labels("grouped_gemm", "compiled")
    rows = [row_of("grouped_gemm", label) for label in labels]
    tally = Counter()
    for label, kernel in zip(labels, check(tmp_path, *rows, ck="2025.11").kernels, strict=True):
        broken = [rule for rule, _ in OP.rules.faults(kernel._revisions[0]) if rule.code != "ck-revision"]
        kinds = {rule.kind for rule in broken if not rule.warning}
        if label["verdict"] == "ok":
            assert kinds <= {"wrong-result"}, label
            assert label["vgpr_spills"] or not any(rule.warning for rule in broken), label
            # What CK leaves out of such a tile takes no LDS.
            is_short = any(rule.code in ("wave-copy", "lds-swizzle") for rule in broken)
            assert label["lds_bytes"] <= kernel.lds_bytes, label
            assert is_short or label["lds_bytes"] == kernel.lds_bytes, label
        else:
            assert kinds and (label["verdict"] == "error" or "compile" not in kinds), label
        outcome = label["verdict"] if label["verdict"] != "ok" else "refused" if kinds else "accepted"
        tally[kernel.name.split("_")[2], outcome] += 1
    for op in ("xdl", "wmma"):
        counts = [tally[op, outcome] for outcome in ("error", "no_matrix_instruction", "refused", "accepted")]
        assert re.search(
            rf"^\| {op.upper()}.* \| {' . '.join(map(str, [sum(counts), *counts]))} \|$", PAGE, re.M
        )

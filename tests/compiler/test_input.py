"""Files as people save and type them give the clean file's result, or a located message."""

import re
import resource

import pytest

from tileconf._base import limits

from support.helpers import FMHA_ROW, GEMM_ROW, check_rows, check_text, codes, run_cli, table_text

CLEAN = """\
tileconf: 1
op: gemm
targets: [gfx942]
defaults: {dtype: [fp16], layout: [rcr], warps: 2x2x1}
rows:
  - tile: 128x128x32
    warp_tile: 32x32x16
    pipeline: compv4
    pad: true
"""
WITH_ANCHORS = """\
tileconf: 1
op: gemm
targets: gfx942
defaults: &usual {dtype: fp16, layout: rcr, warps: 2x2x1, pad: false}
rows:
  - <<: [{pipeline: compv4}, *usual, {pipeline: mem, tile: 128x128x32}]
    warp_tile: 32x32x16
    pad: true
"""

SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "no final newline": CLEAN.rstrip(),
    "document markers": f"%YAML 1.1\n---\n{CLEAN}...\n",
    "trailing marker": f"---\n{CLEAN}---\n",
    "anchors and merges": WITH_ANCHORS,
    "comments": CLEAN.replace("\n", " # größe\t✓\n"),
    **{
        new: CLEAN.replace(old, new)
        for old, spellings in {
            "gemm": ["GEMM", '"gemm"'],
            "[gfx942]": [
                "gfx942",
                "GFX942",
                "gfx942:sramecc+:xnack-",
                "gfx942;gfx942:xnack+",
                "[gfx942, gfx942]",
            ],
            "[fp16]": ["FP16", "half", "Float16", "[half, f16]", "{a: fp16, b: fp16}"],
            "[rcr]": ["RCR"],
            "128x128x32": [
                "128 x 128 x 32",
                "128X128X32",
                "128\u00d7128\u00d732",
                "[128, 128, 032]",
                "128, 128, 32",
            ],
            "compv4": ["CompV4", "comp_v4", "' compv4 '"],
            "pad: true": [
                "pad: TRUE",
                "pad: yes",
                "pad: [on, true, 1]",
                "pad:\ttrue",
                "pad: true\n    stream_k: none",
            ],
            "tileconf: 1": ['tileconf: "1"', "tileconf: !!int 1"],
        }.items()
        for new in spellings
    },
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_result_as_the_clean_file(text, tmp_path):
    clean = check_text(tmp_path, CLEAN)
    report = check_text(tmp_path, text)
    assert codes(report) == []
    assert [kernel.id for kernel in report.kernels] == [clean.kernels[0].id]


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "column", "words"),
    [
        ("pad: true", "pad: true\n    pad: false", "duplicate-key", 10, 5, "'pad', first on line 9"),
        ("tile: 128", "tiel: 128", "unknown-key", 6, 5, "did you mean 'tile'"),
        ("pad:", "Pad:", "unknown-key", 9, 5, "did you mean 'pad'"),
        ("defaults: {dtype: [fp16], ", "dtype: fp16\ndefaults: {", "unknown-key", 4, 1, "into `defaults`"),
        ("[rcr]", "rcr, rrr", "unknown-key", 4, 40, "in brackets"),
        ("pad: true", "when: {m: [1, 256]}", "bad-value", 9, 15, "{min: 1, max: 256}"),
        ("op: gemm", "op: gemm\nname: INT64_MAX", "bad-name", 3, 7, "already has a meaning"),
        ("op: gemm", "op: gemm\nnamespace: size_t", "bad-name", 3, 12, "already has a meaning"),
        ("rows:", "row:", "unknown-key", 5, 1, "did you mean 'rows'"),
        ("defaults:", "default:", "unknown-key", 4, 1, "did you mean 'defaults'"),
        ("targets:", "target:", "unknown-key", 3, 1, "did you mean 'targets'"),
        ("warps:", "warsp:", "unknown-key", 4, 42, "did you mean 'warps'"),
        ("warps: 2", "warps:2", "unknown-key", 4, 42, "space after the colon"),
        ("pad: true", "when: {m: {maximum: 4}}", "unknown-key", 9, 16, "did you mean 'max'"),
        ("gfx942", "gfx942, gfx9420", "unknown-target", 3, 19, "did you mean 'gfx942'"),
        ("gfx942", "gfx942:xnack", "unknown-target", 3, 11, "xnack"),
        ("128x128x32", "[128, true, 32]", "bad-value", 6, 17, "boolean"),
        ("128x128x32", "0x4x32", "bad-value", 6, 11, "'0' is out of range"),
        ("128x128x32", "[0x80, 128, 32]", "bad-value", 6, 12, "whole number"),
        ("128x128x32", "[128.5, 128, 32]", "bad-value", 6, 12, "whole number"),
        ("128x128x32", f"[128, 128, {'9' * 5000}]", "bad-value", 6, 22, "out of range"),
        ("128x128x32", "128x128", "bad-value", 6, 11, "three sizes"),
        (" 128x128x32", "", "bad-value", 6, 5, "found nothing"),
        ("[fp16]", "[]", "bad-value", 4, 19, "at least one"),
        ("[fp16]", "{a: fp16}", "missing-field", 4, 19, "missing b"),
        ("pad: true", "when: {k: {min: 9, max: 8}}", "bad-value", 9, 15, "above max"),
        ("pad: true", "pad: true\n    allow: {lds-capacity: ''}", "bad-value", 10, 27, "reason"),
        ("pad: true", "stream_k: true", "bad-value", 9, 15, "use atomic, linear or tree"),
        ("pad: true", "stream_k: trie", "bad-value", 9, 15, "Stream-K"),
        ("    warp_tile: 32x32x16\n", "", "missing-field", 6, 5, "`warp_tile`"),
        ("tileconf: 1\n", "", "missing-field", 1, 1, "tileconf: 1"),
        ("op: gemm", "op: gem", "bad-value", 2, 5, "did you mean 'gemm'"),
        ("op: gemm", "op: gemm\nck: 2025.10", "bad-value", 3, 5, "'2025.10'"),
        ("tileconf: 1", "tileconf: 2\nsomething: new", "format-version", 1, 11, "upgrade"),
        ("rows:", "<<<<<<< HEAD\nrows:", "merge-conflict", 5, 1, "merge"),
        ("    pad", "\tpad", "tab", 9, 1, "tab"),
        ("  - tile", "\t- tile", "tab", 6, 1, "tab"),
        ("[gfx942]", "[gfx942", "syntax", 4, 9, "starts on line 3"),
        ("compv4", "*nowhere", "syntax", 8, 15, "anchor"),
        ("[rcr]", "&loop [*loop]", "syntax", 4, 42, "anchor"),
        ("compv4", "!include other.yaml", "syntax", 8, 15, "tags"),
        ("compv4", "comp\x1bv4", "syntax", 8, 19, "U+001B"),
        ("pad: true\n", "pad: true\n---\nrows: []\n", "syntax", 11, 1, "second YAML document"),
        (CLEAN, "", "empty-file", 1, 1, "empty"),
        (CLEAN, "# to do\n", "empty-file", 1, 1, "empty"),
        (CLEAN, "on: push\n", "not-a-table", 1, 1, "tileconf: 1"),
        ("op: gemm", "op: gemm\nname: my-table", "bad-name", 3, 7, "no C++ identifier"),
        ("op: gemm", "op: gemm\nname: ../../up", "bad-name", 3, 7, "no C++ identifier"),
        ("op: gemm", "op: gemm\nname: class", "bad-name", 3, 7, "keyword"),
        ("op: gemm", "op: gemm\nname: DataType", "bad-name", 3, 7, "already has a meaning"),
        ("op: gemm", f"op: gemm\nname: {'n' * 49}", "bad-name", 3, 7, "limit is 48"),
        ("op: gemm", "op: gemm\nnamespace: my::new", "bad-name", 3, 12, "keyword"),
        (
            "op: gemm",
            "op: gemm\nnamespace: 'a {} int x; namespace b'",
            "bad-name",
            3,
            12,
            "no C++ identifier",
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_mistake_gives_one_located_message(old, new, code, line, column, words, tmp_path):
    assert old in CLEAN
    (found,) = check_text(tmp_path, CLEAN.replace(old, new)).diagnostics
    assert (found.code, found.line, found.column, found.kind, found.severity) == (
        code,
        line,
        column,
        "input",
        "error",
    )
    assert words in found.message


def test_another_encoding_is_named_where_it_shows(tmp_path):
    (found,) = check_text(tmp_path, CLEAN.replace("rows:", "rows: # größe").encode("cp1252")).diagnostics
    assert (found.code, found.line, found.column) == ("encoding", 5, 11)


def test_one_run_reports_every_fault(tmp_path):
    rows = [
        {**GEMM_ROW, "layout": ["rxr", "rcr", "xyz"], "pad": "perhaps"},
        {**GEMM_ROW, "tile": "256x256x128", "scheduler": "interwave", "note": "large"},
        GEMM_ROW,
        GEMM_ROW,
    ]
    report = check_rows(tmp_path, "gemm", rows, usage="candidates")
    assert sorted((each.row, each.code) for each in report.diagnostics) == [
        *[(0, "bad-value")] * 3,
        (1, "lds-capacity"),
        (1, "scheduler"),
        (1, "unknown-key"),
        (3, "duplicate-row"),
    ]
    assert [kernel.row for kernel in report.kernels] == [2, 3]


def test_a_rows_own_value_wins(tmp_path):
    defaults = {**FMHA_ROW, "targets": "gfx950", "hdim_q": 128, "hdim_v": 128, "bm0": 16}
    report = check_rows(
        tmp_path, "fmha_bwd", [{}, {"hdim": 32, "bm0": 32, "targets": "gfx9"}], defaults=defaults
    )
    assert codes(report) == []
    found = [(kernel.target, kernel.name.split("_")[2]) for kernel in report.kernels]
    assert found == [("gfx950", "d128"), ("gfx90a", "d32"), ("gfx942", "d32")]


def doubling_aliases(first, use):
    lines = [f"a0: &a0 {first}", *(f"a{n}: &a{n} {use.replace('@', f'*a{n - 1}')}" for n in range(1, 30))]
    return "\n".join(lines)


EVERY_FEATURE = {"mask": ["none", "causal", "generic"], "dbias": [False, True], "pad": list(range(64))}
EVERY_FEATURE |= {"mode": ["batch", "group"], "bias": ["none", "alibi", "elementwise"]}
PAST_A_LIMIT = {
    "size": CLEAN + "#" * limits.MAX_FILE_BYTES,
    "flow nesting": "rows: " + "[" * 500_000,
    "block nesting": "rows:\n" + "- " * 500_000,
    "nesting through aliases": "\n".join(
        ["a0: &a0 x", *(f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, 5000))]
    ),
    "aliases": doubling_aliases("[x, x]", "[@, @, @, @]"),
    "merges": doubling_aliases("{x: 1}", "{<<: [@, @, @]}"),
    "values": "rows: [" + "x," * 1_000_000 + "]",
    "rows": "rows: [" + "{}," * 1_000_000 + "]",
    "values in a row": "rows: [[" + "[x, x, x, x]," * 100_000 + "]]",
    "duplicate keys": "rows: [" + "{a: 1, a: 1, a: 1}," * 100_000 + "]",
    "kernels": table_text("fmha_bwd", [{**FMHA_ROW, "features": [EVERY_FEATURE] * 2}] * 9, targets="gfx11"),
    "alternatives": CLEAN.replace("[rcr]", f"[{'rcr, ' * 65}]"),
}


@pytest.mark.parametrize("text", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_limits_refuse_within_a_gigabyte(text, tmp_path):
    (tmp_path / "t.yaml").write_text(text)
    result = run_cli(
        "check", tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    )
    assert (result.returncode, result.stderr) == (1, "")
    assert "error[limit]" in result.stdout
    assert len(result.stdout) < 2000


def test_an_endless_file_is_refused():
    assert "error[limit]" in run_cli("check", "/dev/zero").stdout


def test_the_number_of_kernels_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr("tileconf._compiler.check.limits.MAX_KERNELS", 3)
    rows = [{**GEMM_ROW, "layout": layout} for layout in ("rcr", "rrr")]
    (found,) = check_rows(tmp_path, "gemm", rows, targets="gfx9").diagnostics
    assert (found.code, found.row) == ("limit", 1)


def test_the_other_alternatives_of_a_list_are_still_judged(tmp_path):
    row = {**GEMM_ROW, "dtype": ["fp17", "fp16"], "tile": "256x256x128"}
    report = check_rows(tmp_path, "gemm", [row], targets=["gfx942", "gfx94"])
    assert codes(report) == ["unknown-target", "bad-value", "lds-capacity"]


@pytest.mark.parametrize("top", [{"usage": "candidate"}, {"useage": "candidates"}])
def test_a_misspelt_usage_shadows_no_row(top, tmp_path):
    report = check_rows(tmp_path, "gemm", [GEMM_ROW, {**GEMM_ROW, "pad": False}], **top)
    assert [each.kind for each in report.diagnostics] == ["input"]


def test_no_table_can_take_a_name_that_the_headers_declare(shipped_output, tmp_path):
    declaration = r"^(?:struct|enum class) (\w+)|^conste\w+ [\w:]+ (\w+)\("
    names = set()
    for header in (shipped_output / "include" / "tileconf").rglob("*.hpp"):
        _, _, body = header.read_text().partition("namespace tileconf {")
        public = re.sub(r"namespace detail \{.*?\} // namespace detail", "", body, flags=re.DOTALL)
        names |= {"".join(found) for found in re.findall(declaration, public, re.MULTILINE)}
    assert {"Mnk", "FmhaInput", "workspaceBytes"} <= names
    assert [
        name for name in names if codes(check_rows(tmp_path, "gemm", [GEMM_ROW], name=name)) != ["bad-name"]
    ] == []


def test_linked_folders_are_read_once(tmp_path):
    (tmp_path / "configs").mkdir()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "t.yaml").write_text(CLEAN)
    (tmp_path / "configs" / "link").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "loop").symlink_to(tmp_path / "configs")
    assert run_cli("check", cwd=tmp_path).stdout == "1 kernel in 1 file: no faults\n"

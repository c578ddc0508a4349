"""The stored compiles of the shipped tables, and tools/evidence/renew.py with a stand-in compiler."""

import importlib
import json

import pytest

from tileconf._compiler.emit import rule_headers
from tileconf._compiler.emit.kernel_files import BuildOptions
from tileconf._verify import sources
from tileconf._verify.toolchain import Identity

from support.helpers import ROOT, check_rows, write_table
from support.verify_bench import ROW, Bench, variants

TOOLCHAIN = Identity("a compiler", "a CK", "")


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools/evidence")
    return importlib.import_module


class Checkout:
    """It ships one kernel that has an old run, and has three old labels."""

    def __init__(self, root, tool, capsys):
        self.root, self._tool, self._capsys = root, tool, capsys
        self.bench = Bench(root / "toolchain")
        (root / "toolchain/bin").mkdir()
        (root / "toolchain/bin/hipcxx").write_text(f'#!/bin/sh\nexec {self.bench.compiler} "$@"\n')
        (root / "toolchain/bin/hipcxx").chmod(0o755)
        for folder in tool("stored_results").SHIPPED_TABLES:
            write_table(root / folder / "t.yaml", "gemm", [ROW])
        self.rows, self.marks = variants(3)
        labels = [{"target": "gfx942", **row, "verdict": "ok", "batch": 1} for row in self.rows]
        self._write("tests/ops/gemm/labels/compiled.jsonl", "\n".join(map(json.dumps, labels)))
        self._write("tests/data/labels/shipped_runs.txt", check_rows(root, "gemm", [ROW]).kernels[0].id)
        for page in ("docs/evidence/stored.md", "docs/evidence/agreement.md"):
            self._write(page, (ROOT / page).read_text())

    def _write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def renew(self, *words):
        places = ["--toolchain", self.bench.folder, "--cache", self.bench.cache]
        exit_code = self._tool("renew").main(list(map(str, [*words, *places])), self.root)
        return exit_code, self._capsys.readouterr().out

    def labels(self, name):
        return list(map(json.loads, (self.root / f"tests/ops/gemm/labels/{name}.jsonl").open()))

    @property
    def page(self):
        return (self.root / "docs/evidence/stored.md").read_text()


@pytest.fixture
def checkout(tmp_path, tool, capsys):
    return Checkout(tmp_path, tool, capsys)


def has_raw_stores(config):
    """Each leaves a copy of its buffer's descriptor in scratch memory, however many registers are free."""
    return getattr(config, "epilogue", None) == "default" and (config.pad.m or config.pad.n)


def test_every_shipped_kernel_builds_and_no_dispatched_gemm_spills(tool):
    entries = tool("stored_results").read_entries(ROOT, ["shipped-compiles"])
    assert entries and all(each.has_result for each in entries), (
        "run tools/evidence/renew.py --renew --missing"
    )
    for each in entries:
        assert (each.label["verdict"], each.label["lds_bytes"]) == ("ok", each.kernel.lds_bytes), each.label
        if tool("stored_results").must_not_spill(each.kernel):
            assert each.label["vgpr_spills"] == 0, each.label
            assert each.label["scratch_bytes"] == 0 or has_raw_stores(each.kernel._config), each.label
    page = (ROOT / "docs/evidence/stored.md").read_text()
    assert tool("renew").spills_table(entries) in page, (
        "run tools/evidence/renew.py --renew --missing --dispatched"
    )


def test_a_sample_is_renewed_and_a_new_compiler_makes_it_stale(checkout):
    assert checkout.renew("--renew", "--set", "compiles", "--sample", 2)[0] == 0
    assert sorted("digest" in label for label in checkout.labels("compiled")) == [False, True, True]
    assert all(label["batch"] == 1 for label in checkout.labels("compiled"))
    for line in ("`compiles` | 3 | 2 | 1 | 0", "`shipped-runs` | 1 | 0 | 1 | 0", "compiles` | 0 | 0 | 0 | 1"):
        assert line in checkout.page
    checkout.bench.script({"version": "stand-in clang version 2"})
    assert checkout.renew("--list", "--set", "compiles")[1].count("compiles gfx942 gemm_fp16") == 3
    assert "`compiles` | 3 | 0 | 3 | 0" in checkout.page


def test_a_compile_that_gives_no_verdict_earns_no_digest(checkout):
    checkout.bench.script({checkout.marks[0]: {"signal": 9}})
    exit_code, printed = checkout.renew("--renew", "--set", "compiles")
    assert exit_code == 1 and printed.count("no result") == 1
    assert ["digest" in label for label in checkout.labels("compiled")] == [False, True, True]


def test_a_blind_label_keeps_its_disagreement_after_the_mend(checkout):
    drawn = write_table(checkout.root / "drawn.yaml", "gemm", [{"targets": "gfx942", **checkout.rows[0]}])
    checkout.bench.script({checkout.marks[0]: {"exit": 1, "says": "ck_tile/a.hpp:1:1: error: no"}})
    assert checkout.renew("--add", drawn, "--set", "blind", "--batch", "a")[0] == 1
    assert checkout.labels("blind")[0]["verdict"] == "error"
    checkout.bench.script({"version": "stand-in clang version 2"})
    assert "was error, and is now ok" in checkout.renew("--renew", "--set", "blind")[1]
    (label,) = checkout.labels("blind")
    assert "fails to compile" in label["disagreed"] and "message" not in label


def test_a_digest_follows_the_code_that_a_kernel_reaches(tool, tmp_path, monkeypatch):
    digests = tool("source_digest")
    (kernel,) = check_rows(tmp_path, "gemm", [ROW], ck="2025.11").kernels
    headers = {path.removeprefix("include/"): text for path, text in rule_headers.shared_headers()}

    def with_added(header, text, toolchain=TOOLCHAIN):
        name = f"tileconf/{header}"
        monkeypatch.setattr(sources, "_all_headers", lambda: headers | {name: headers[name] + text})
        monkeypatch.setattr(sources, "_with_their_includes", uncached)
        return digests.compile_digest(kernel, toolchain), digests.run_digest(kernel, toolchain)

    uncached = sources._with_their_includes.__wrapped__
    before = with_added("types.hpp", "")
    assert with_added("types.hpp", "\n  // It's a comment.\n/* So\nis this. */\n") == before
    assert with_added("fmha_bwd/bridge.hpp", "int unreached;") == before
    assert not {*with_added("gemm/bridge/launch.hpp", "int reached;")} & {*before}
    assert not {*with_added("types.hpp", "", TOOLCHAIN._replace(ck="another"))} & {*before}
    monkeypatch.setattr(digests, "NO_FLAGS", digests.NO_FLAGS._replace(optional=("-fnew",)))
    assert with_added("types.hpp", "")[0] != before[0]


@pytest.mark.parametrize("code", ['f("a // {}");', 'f(\'"\', "/* {} */");', "f(1'000, '/', \"'//{}\");"])
def test_no_literal_is_taken_for_a_comment(tool, code):
    digest = tool("source_digest").cpp_digest
    assert digest(code.format(1)) == digest(code.format(1) + " // 2") != digest(code.format(2))


def test_a_blind_batch_is_stored_and_resumed(checkout, tool, monkeypatch, capsys):
    rows, marks = variants(6)
    refused = [ROW | {"tile": "32x32x24"}, ROW | {"warps": "1x1x2"}]  # The second only computes wrongly.
    table = {"op": "gemm", "rows": [{"targets": "gfx942", **row} for row in [*rows, *refused]]}
    monkeypatch.setattr(tool("blind"), "drawn_table", lambda *_: table)
    monkeypatch.setattr(tool("renew"), "BuildOptions", lambda: BuildOptions(bundle_size=0))
    places = ["--toolchain", checkout.bench.folder, "--cache", checkout.bench.cache]
    words = list(map(str, ["gemm", "--count", 4, "--seed", 5, *places]))
    checkout.bench.script({marks[4]: {"signal": 9}})
    assert tool("blind").main(words, checkout.root) == 1
    assert len(checkout.labels("blind")) == 3
    checkout.bench.script({})
    assert tool("blind").main(words, checkout.root) == 0
    assert len(checkout.bench.compiles()) == 5
    stored = [label["row"] for label in checkout.labels("blind")]
    assert sorted(map(table["rows"].index, stored)) == [3, 4, 5, 6]  # The first three have old labels.
    assert "| 2025.11 | `gemm --seed 5` | 3 | 1 | 1 |" in capsys.readouterr().out

"""What a release promised: the Python API, stored tables, kernel ids and rule codes."""

import json

import tileconf
from tileconf._ops.registry import find_op

from support.helpers import DATA, ROOT

RELEASED = json.loads((DATA / "format-1" / "released.json").read_text())


def test_stored_tables_open_whole_with_the_same_ids():
    report = tileconf.check(DATA / "format-1")
    assert report.diagnostics == ()
    assert {kernel.id: kernel.name for kernel in report.kernels} == RELEASED["kernels"]


def test_rule_codes_stay_as_waivers_name_them():
    for op, codes in RELEASED["rules"].items():
        assert set(codes) <= find_op(op).rules.rules.keys()


def test_the_python_api(tmp_path):
    assert all(hasattr(tileconf, name) for name in tileconf.__all__)
    path = ROOT / "configs" / "fmha_bwd_gfx12.yaml"
    tables = tileconf.load([path, str(path)])
    assert tables.files == (str(path),)
    report = tileconf.check(tables, ck="2025.11", targets=["gfx1201"])
    assert (report.ok, len(report.kernels), report.kernels[0].block_size) == (True, 8, 128)
    built = tileconf.build(tables, tmp_path, ck="2025.11", targets=["gfx1201"], check_only=False)
    assert built.report.ok and "manifest.json" in built.written and built.removed == ()


def test_every_module_is_private():
    modules = [
        path.name
        for path in (ROOT / "tileconf").iterdir()
        if path.suffix == ".py" or (path / "__init__.py").exists()
    ]
    assert [name for name in modules if not name.startswith("_")] == []

"""Every op reads back the names that it spells."""

import pytest

from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import write_table
from support.import_bench import legal_names, run_import
from support.samples import samples_of


@pytest.mark.parametrize("op", OP_NAMES)
def test_the_shipped_kernels_round_trip(op, tmp_path):
    tables = samples_of(op).shipped_tables
    shipped = {each: legal_names(tables, op, targets=[each]) for each in ("gfx950", "gfx1100", "gfx1250")}
    assert any(shipped.values())
    for target in filter(shipped.get, shipped):
        outcome = run_import(tmp_path, "\n".join(sorted(shipped[target])), "--targets", target, "--strict")
        assert outcome.names == shipped[target]


@pytest.mark.parametrize("op", OP_NAMES)
def test_each_ops_row_comes_back_with_no_more_fields(op, tmp_path):
    row = find_op(op).example_row
    names = legal_names(write_table(tmp_path / "t.yaml", op, [row]), op)
    outcome = run_import(tmp_path, "\n".join(names), "--targets", row["targets"])
    assert (outcome.table["op"], outcome.names) == (op, names)
    assert {*outcome.table["defaults"], *outcome.table["rows"][0]} <= row.keys()

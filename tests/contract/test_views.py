"""`diff` and `report` describe every op. The moves that `diff` finds are those that trying problems finds."""

import json
import random

import pytest

import tileconf
from tileconf._cli.main import main
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.diff.as_json import as_json
from tileconf._views.diff.tables import compare

from support.helpers import box_holds, check_rows, report_data, write_table
from support.samples import samples_of


def draw_row(op, draw):
    samples, names = samples_of(op), draw.sample(find_op(op).conditions, draw.choice([0, 1, 1, 2]))
    when = {name: samples.draw_bounds(name, draw, [64, 128, 256]) for name in names}
    return {**draw.choice(samples.tunings), "when": when}


def select(samples, keys, values):
    """As the C++ does: by `when`, and by the op's own can_run."""
    for entry in keys.get(samples.key(keys, values), ()):
        matches = all(low <= values[name] <= high for name, (low, high) in entry._when.items())
        if matches and all(
            entry._op.can_run(config, samples.problem_of(values)) for config in entry._revisions
        ):
            return entry
    return None


def outcome(entry, values):
    """A split that the caller asks for takes the place of the row's."""
    config = entry._op.lookup_entry(entry._config)
    return entry._op.compiled(config) if values.get("split_k", 1) > 1 else config


def meets(bounds, values):
    return all(box_holds([each.values()], [values[name]]) for name, each in bounds.items())


def contains(region, values):
    in_case = region["case"].get("split_k", 1) == values.get("split_k", 1)
    return in_case and meets(region["where"], values) and not any(meets(e, values) for e in region["except"])


@pytest.mark.parametrize("op", OP_NAMES)
def test_moves_equal_selecting_by_brute_force(op, tmp_path):
    samples, draw = samples_of(op), random.Random(7)
    seen = set()
    for _ in range(20):
        old = [draw_row(op, draw) for _ in range(draw.randint(1, 6))]
        new = [row if draw.random() < 0.7 else draw_row(op, draw) for row in old if draw.random() < 0.9]
        new.insert(draw.randint(0, len(new)), draw.choice([*old, draw_row(op, draw)]))
        reports = [
            tileconf.check(write_table(tmp_path / name, op, rows, targets="gfx950"))
            for name, rows in (("old.yaml", old), ("new.yaml", new))
        ]
        assert all(kernel.legal for report in reports for kernel in report.kernels)
        moves = json.loads(as_json(compare(*reports)))["moves"]
        for move in moves:
            move["regions"] = [region for region in move["regions"] if not region["by_variants"]]
        sides = [entries_by_key(report.kernels) for report in reports]
        examples = [region["example"] for move in moves for region in move["regions"]]
        drawn = [samples.draw_values(draw) for _ in range(100)]
        for values in examples + drawn:
            winners = [select(samples, keys, values) for keys in sides]
            before, after = (entry and outcome(entry, values) for entry in winners)
            claimed = [
                [side and (side["row"], side["id"]) for side in (move["old"], move["new"])]
                for move in moves
                for region in move["regions"]
                if contains(region, values)
            ]
            assert claimed == [[each and (each.row, each.id) for each in winners]] * (before != after), values
            assert claimed or values not in examples
            seen.add((bool(before), bool(after), before != after))
    assert len(seen) == 5, "each of moved, lost, gained, kept and never taken must be met"


@pytest.mark.parametrize("op", OP_NAMES)
def test_a_narrower_when_loses_the_problems_beyond_it(op, tmp_path):
    row, size = dict(find_op(op).example_row), find_op(op).conditions[0]
    old, same, new = (
        check_rows(tmp_path, op, [each]) for each in (row, row, row | {"when": {size: {"max": 1024}}})
    )
    assert compare(old, same) == []
    found = json.loads(as_json(compare(old, new)))
    (move,) = found["moves"]
    assert (found["kernels"], move["new"]) == ([], None)
    assert 1024 < move["regions"][0]["where"][size]["min"] == move["regions"][0]["example"][size]


@pytest.mark.parametrize("op", OP_NAMES)
def test_the_report_lists_a_kernel_under_its_key(op, tmp_path):
    table = write_table(tmp_path / "t.yaml", op, [dict(find_op(op).example_row)])
    (kernel,) = tileconf.check(table).kernels
    assert main(["report", str(table), "-o", str(tmp_path / "r.html")]) == 0
    data = report_data(tmp_path / "r.html")
    ((listed,), (coverage,)) = data["kernels"], data["tables"]
    assert (listed["id"], listed["lds"], listed["verdict"]) == (kernel.id, kernel.lds_bytes, "legal")
    (column,) = coverage["columns"]
    assert (column["dtype"], column["shape"]) == (listed["dtype"], listed["shape"])
    assert column["shape"] in column["label"]
    assert coverage["targets"][kernel.target][0]["legal"] == 1

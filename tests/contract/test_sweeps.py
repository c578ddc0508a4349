"""A pruned sweep equals the full product, filtered point by point."""

import json
import operator
from collections import Counter
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings

from tileconf._ck.hardware import GpuTarget
from tileconf._ck.revisions import CkRevision
from tileconf._compiler.check import judge
from tileconf._compiler.check.examples import failing_example, repaired_example
from tileconf._compiler.sweep import screen, space
from tileconf._compiler.sweep.names import survivor_names
from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import check_text
from support.strategies import GENERATORS, draw_configs

MOST_POINTS = 200
SHAPES = ("tile", "warps", "warp_tile", "warps0", "warps2", "warp_tile0")


@cache
def examples(op):
    made = (
        make(op, rule) for rule in op.rules.rules.values() for make in (failing_example, repaired_example)
    )
    return [example for example in made if example.is_yaml]


@cache
def seen_values(op):
    values = {"targets": list(map(str, GpuTarget))}
    for example in examples(op):
        for name, value in example.row.items():
            if value not in values.setdefault(name, []):
                values[name].append(value)
    return {name: each for name, each in values.items() if name not in ("features", "when", "hdim_q")}


def near(draw, number):
    return list(dict.fromkeys([number, *draw.sample([max(1, number // 2), 2 * number, 3 * number], 2)]))


def draw_sweep(op, draw, example):
    """As it is written, and with each field's values listed."""
    written = dict(example.row)
    listed = {name: [value] for name, value in written.items()}
    for name in draw.sample(sorted(seen_values(op)), 6):
        own = example.row.get(name)
        if name in op.shorthands and own is None:
            continue  # The fields that it sets are written out, and would win.
        if name in SHAPES and isinstance(own, str) and draw.random() < 0.7:
            parts = [near(draw, int(size))[: draw.choice([1, 2, 3])] for size in own.split("x")]
            spelling, values = dict(zip("mnk", parts, strict=True)), list(map(list, product(*parts)))
        elif type(own) is int and own > 0:
            spelling = values = near(draw, own)
        else:
            others = seen_values(op)[name]
            values = [*listed.get(name, []), *draw.sample(others, min(2, len(others)))]
            spelling = {"values": values}
        if len(list(product(*{**listed, name: values}.values()))) <= MOST_POINTS:
            written[name], listed[name] = spelling, values
    if "features" in op.fields.model_fields and draw.random() < 0.3:
        written["features"] = {"mask": ["none", "causal"], "pad": [0, 1]}
        listed["features"] = [written["features"]]
    return written, listed


def filtered(op, listed, ck, waived):
    """Each point's config, with the first rule that refuses it, and the rules that it breaks."""
    read = {
        name: list({repr(value): value for value in map(op.fields.readers()[name].read, values)}.values())
        for name, values in listed.items()
    }
    for name in read.keys() & {"targets", "dtype", "layout"}:
        read[name] = list(dict.fromkeys((item,) for group in read[name] for item in group))
    for point in product(*read.values()):
        values = op.expand_shorthands(dict(zip(read, point, strict=True)))
        for config in op.configs(values, values["targets"][0]):
            broken = {
                each.rule.code for each in judge.findings(op, judge.revisions_of(op, config, ck), waived)
            }
            refusing = (
                code for code, rule in op.rules.rules.items() if code in broken - waived and not rule.warning
            )
            yield config, next(refusing, None), broken


def assert_equals_filtering(folder, op, draw, example):
    written, listed = draw_sweep(op, draw, example)
    ck = draw.choice([example.ck, example.ck, None, *CkRevision])
    waivable = list(op.rules.rules)[1:]
    waived = frozenset(draw.sample(waivable, min(len(waivable), draw.choice([0, 0, 8]))))
    written["allow"] = dict.fromkeys(waived, "a test")
    table = {"tileconf": 1, "op": op.name, **({"ck": ck} if ck else {}), "sweeps": [written]}
    report = check_text(folder, json.dumps(table))
    assert [each for each in report.diagnostics if each.kind == "input"] == []
    (sweep,) = report._sweeps
    expected = list(filtered(op, listed, ck, waived))
    legal = [(config, broken) for config, refusing, broken in expected if refusing is None]

    assert Counter(kernel._config for kernel in sweep.kernels) == Counter(config for config, _ in legal)
    assert sweep.dropped == Counter(refusing for _, refusing, _ in expected if refusing)
    assert sweep.size == len(expected) == sweep.survivors + sum(sweep.dropped.values())
    tolerated = Counter(code for _, broken in legal for code in broken)
    assert {code: sweep.count(points) for code, points in sweep.tolerated.items()} == tolerated
    assert "".join(survivor_names(sweep)).split() == list(
        dict.fromkeys(kernel.name for kernel in sweep.kernels)
    )
    assert report._tables[0].kernel_count == len({op.canonical(config) for config, _ in legal})
    first_axis = operator.attrgetter(op.space.tile_axes[0])
    assert Counter((c.target, first_axis(c), refusing) for c, refusing, _ in expected) == {
        (*cell, code): count
        for cell, counts in sweep.counts_by("targets", op.space.tile_axes[0]).items()
        for code, count in counts.items()
    }


@pytest.mark.parametrize("op_name", OP_NAMES)
@settings(max_examples=1, deadline=None)
@given(draw=GENERATORS)
def test_sweeps_around_every_rules_example_equal_filtering(tmp_path_factory, op_name, draw):
    op, folder = find_op(op_name), tmp_path_factory.mktemp("sweep")
    for example in examples(op)[draw.choice([0, 1]) :: 2]:
        with pytest.MonkeyPatch.context() as patch:
            # So that small sweeps take the paths of large ones too.
            patch.setattr(space, "MOST_JOINED", draw.choice([1, 48]))
            patch.setattr(space, "MOST_BITS", draw.choice([4, 65536]))
            assert_equals_filtering(folder, op, draw, example)


@pytest.mark.parametrize("op_name", OP_NAMES)
@settings(max_examples=4)
@given(draw=GENERATORS)
def test_screening_finds_just_the_configs_that_break_nothing(op_name, draw):
    op, ck = find_op(op_name), draw.choice([None, *CkRevision])
    configs = [each for each in draw_configs(op, draw, 3) if not op.rules.precondition.test(each)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screen, "_WORK_PER_CONFIG", 10**6)
        assert screen.clean_configs(op, configs, ck) == {
            each for each in configs if not judge.findings(op, judge.revisions_of(op, each, ck), frozenset())
        }

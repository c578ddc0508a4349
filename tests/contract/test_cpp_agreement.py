"""Python and the C++ that is translated from it give the same verdicts."""

import subprocess
from collections import Counter
from enum import Enum
from random import Random

import pytest
from hypothesis import given, settings

from tileconf._compiler.check import judge
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._rules import cpp

from support import strategies
from support.helpers import compile_cxx
from support.samples import samples_of

PROGRAM = """
#include <cstdio>
#include <cstdlib>
#include <tileconf/OP/table.hpp>
using namespace tileconf;

long long next() { long long value; if (std::scanf("%lld", &value) != 1) std::exit(0); return value; }
template <class T> T one_of(std::initializer_list<T> members) { return members.begin()[next()]; }

int main() {
    for (;;) {
        CONFIG c{};
        PROBLEM p{};
        READS
        if (next()) c.ck = CkRevision::unspecified;
        using Rules = detail::Rules<CONFIG>;
        if (const int waived = static_cast<int>(next()))
            c.allow = detail::waivers_of<CONFIG>({Rules::code(waived)});
        const auto broken = detail::broken_rules(c);
        for (int rule = 0; rule < Rules::count; ++rule)
            if (detail::has(broken, rule)) std::printf("%s ", Rules::code(rule));
        if (!detail::has(broken, 0)) std::printf("%lld ", static_cast<long long>(ldsBytes(c)));
        if (broken == Waivers{} && c.allow == Waivers{}) std::printf("%d", canRun(c, p));
        std::printf("\\n");
        std::fflush(stdout);
    }
}
"""


def program_source(op):
    reads = []
    for path, value in strategies.leaves(strategies.known_configs(op)[0]):
        members = ", ".join(map(cpp.literal, type(value))) if isinstance(value, Enum) else ""
        reads.append(
            f"c.{'.'.join(path)} = {f'one_of({{{members}}})' if members else 'static_cast<int>(next())'};"
        )
    problem = samples_of(op.name).draw_problem(Random(0))
    reads += [f"p.{'.'.join(path)} = next();" for path, _ in strategies.leaves(problem)]
    parts = {
        "OP": op.name,
        "CONFIG": op.cpp.config,
        "PROBLEM": type(problem).__name__,
        "READS": "\n".join(reads),
    }
    source = PROGRAM
    for name, text in parts.items():
        source = source.replace(name, text)
    return source


def as_numbers(config):
    return [list(type(v)).index(v) if isinstance(v, Enum) else int(v) for _, v in strategies.leaves(config)]


def python_answer(op, config, problem, default_ck, waived):
    revisions = judge.revisions_of(op, config, None if default_ck else config.ck)
    broken = {finding.rule.code for finding in judge.findings(op, revisions, waived)} - waived
    answer = [code for code in op.rules.rules if code in broken]
    if op.rules.precondition.code not in broken:
        answer.append(str(max(map(op.lds_bytes, revisions))))
    if not broken and not waived:
        answer.append(str(int(all(op.can_run(each, problem) for each in revisions))))
    return answer


@pytest.mark.parametrize("op", [find_op(name) for name in OP_NAMES], ids=OP_NAMES)
def test_same_rules_broken_same_lds_and_same_shapes(op, cxx, shipped_output, tmp_path):
    program = tmp_path / "judge"
    traps = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    compiled = compile_cxx(cxx, program_source(op), "-I", shipped_output / "include", "-o", program, *traps)
    assert compiled.returncode == 0, compiled.stderr
    rule_codes = list(op.rules.rules)
    seen = Counter()
    distinct = set()

    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        @settings(max_examples=200)
        @given(strategies.GENERATORS)
        def agree(draw):
            for config in strategies.draw_configs(op, draw):
                problem, default_ck = samples_of(op.name).draw_problem(draw), draw.random() < 0.5
                waiver = draw.randrange(len(rule_codes)) if draw.random() < 0.2 else 0
                numbers = [*as_numbers(config), *as_numbers(problem), int(default_ck), waiver]
                print(*numbers, file=process.stdin, flush=True)
                waived = frozenset([rule_codes[waiver]] if waiver else [])
                expected = python_answer(op, config, problem, default_ck, waived)
                assert process.stdout.readline().split() == expected, config
                seen.update(expected)
                distinct.add(config)

        agree()

    assert len(distinct) >= min(2000, 10 * len(strategies.possible_changes(op)))
    assert seen["0"] >= 50 and seen["1"] >= 20, "too few legal configs, refusing and taking their problem"
    assert sum(code in seen for code in rule_codes) >= 0.9 * len(rule_codes)

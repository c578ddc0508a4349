"""On a random table, `lookup` picks the row that `select` picks and the kernel that `launch` starts."""

import random

import pytest

import tileconf
from tileconf._compiler.check.dispatch import entries_by_key
from tileconf._ops.registry import OP_NAMES, find_op
from tileconf._views.lookup import _why_not, answer, read_problem

from support.helpers import DATA, run_cxx, write_table
from support.samples import SIZES, samples_of

HIP_STAND_IN = DATA / "format-1" / "programs"

STUB = 'hipError_t t::kernels::launch_ID(const Args& args, hipStream_t) { return start("ID", args); }'
PROGRAM = """
#include <iostream>
#include <string>
#include <vector>
#include <tileconf/launch/t.hpp>
using namespace tileconf;

std::string device, started;
hipError_t hipGetDevice(int*) { return hipSuccess; }
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int)
{
    device.copy(properties->gcnArchName, device.size());
    return hipSuccess;
}
long long next() { long long value; std::cin >> value; return value; }
template <class T> T one_of(std::initializer_list<T> members) { return members.begin()[next()]; }

hipError_t start(std::string id, const auto& args)
{
    started = id;
    if constexpr (requires { args.split_k; }) {
        if (args.split_k > 1) started += "/" + std::to_string(args.split_k);
    }
    return hipSuccess;
}

using Args = ARGS;
STUBS

int main()
{
    while (std::cin >> device) {
        const GpuTarget target = one_of({TARGETS});
        READS
        started = "none";
        static_cast<void>(t::launch(args));
        std::cout << (row ? row - t::candidates(target).data() : -1) << " " << started << "\\n";
    }
}
"""


def random_table(path, op, draw):
    """Rows are drawn, and those that can never win are taken out."""
    samples = samples_of(op.name)

    def when(count):
        return {
            name: samples.draw_bounds(name, draw, SIZES[1:-1]) for name in draw.sample(op.conditions, count)
        }

    rows = [draw.choice(samples.dispatch_rows) | {"when": when(draw.choice([1, 2, 2]))} for _ in range(60)]
    while not (report := tileconf.check(write_table(path, op.name, rows, name="t", targets="gfx950"))).ok:
        assert all(kernel.legal for kernel in report.kernels)
        refused = {each.row for each in report.diagnostics if each.severity == "error"}
        rows = [row for number, row in enumerate(rows) if number not in refused]
    return report._tables[0]


def program(op, table, targets):
    stubs = (STUB.replace("ID", id_) for id_ in {kernel.id for kernel in table.kernels})
    source = PROGRAM.replace("STUBS", "\n".join(stubs)).replace("READS", samples_of(op.name).read_arguments)
    return source.replace("ARGS", op.cpp.args).replace(
        "TARGETS", ", ".join(f"GpuTarget::{target}" for target in targets)
    )


def in_header_order(table, target):
    keys = entries_by_key(kernel for kernel in table.kernels if kernel.target == target)
    return [entry for key in sorted(keys) for entry in keys[key]]


@pytest.mark.parametrize("op", list(map(find_op, OP_NAMES)), ids=OP_NAMES)
def test_lookup_equals_select_and_launch(op, tmp_path):
    draw = random.Random(5)
    table = random_table(tmp_path / "t.yaml", op, draw)
    tileconf.build(tmp_path / "t.yaml", tmp_path / "out")
    questions = [samples_of(op.name).draw_question(draw) for _ in range(2000)]
    targets = sorted({target for target, _, _ in questions})
    stdin = "\n".join(" ".join(map(str, [on, targets.index(on), *numbers])) for on, _, numbers in questions)
    includes = ["-I", tmp_path / "out" / "include", "-I", HIP_STAND_IN]
    printed = run_cxx("g++", program(op, table, targets), tmp_path, *includes, stdin=stdin).splitlines()

    listed = {target: in_header_order(table, target) for target in targets}
    winners = set()
    for (target, flags, _), line in zip(questions, printed, strict=True):
        asked = read_problem(op, {name: str(value) for name, value in flags.items()})
        found = answer(table, target, asked)
        winner = None if found.lack else found.winner
        parts = found.settings.get("split_k", 1)
        started = winner.id + f"/{parts}" * (parts > 1) if winner else "none"
        key = op.lookup.key(asked, sorted({op.key(entry._config) for entry in listed[target]}))
        by_shape = (
            place
            for place, entry in enumerate(listed[target])
            if op.key(entry._config) == key and not _why_not(op.lookup, entry, asked)
        )
        selected = next(by_shape, -1)
        assert line == f"{selected} {started}", flags
        assert not found.lack or found.winner is listed[target][selected]
        winners.add(winner)
    assert None in winners and len(winners) >= 20
    fallbacks = {kernel for kernel in table.kernels if kernel._is_fallback}
    assert not fallbacks or fallbacks & winners

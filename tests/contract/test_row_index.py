"""In a long GEMM table, the hash index gives the row that trying every row in order gives."""

import random

import pytest

import tileconf
from tileconf._ops.gemm_op import GemmOp
from tileconf._ops.registry import OP_NAMES, find_op

from support.helpers import run_cxx, write_table
from support.samples import samples_of

GEMM_OPS = [name for name in OP_NAMES if isinstance(find_op(name), GemmOp)]
SIZES = [1, 16, 64, 72, 128, 256, 512, 1024, 4096, 16384]
PROGRAM = """
#include <cstdio>
#include <random>
#include <set>
#include <vector>
#include <tileconf/tables/t.hpp>
using namespace tileconf;

template <class Problem, class Config, class... Key>
void compare(const Config* (*)(const Problem&, Key...), GpuTarget target, std::set<const void*>& winners)
{
    std::mt19937 random(1);
    const auto one_of = [&](std::vector<long> values) { return values[random() % values.size()]; };
    const auto edge = [&] { return one_of({0, -64, 65, 32512, 32768, 1L << 31}); };
    const auto size = [&] { return random() % 16 ? one_of({SIZES}) : edge(); };
    const auto stride = [&] { return random() % 8 ? 0 : one_of({64, 4096, 4097, 4104, 32768, 1 << 20}); };
    const auto rows = t::private_rows::on(target);
    for (int i = 0; rows.index && i < 10000; ++i) {
        const Config& c = rows.configs[random() % rows.count];
        const auto key = detail::gemm_key(rows, c.dtype, c.layout, target, detail::RestOfKey<Config>::of(c));
        const Problem p{{size()}, size(), size(), stride(), stride(), stride(), one_of({1, 1, 1, 1, 2, 0}),
                        one_of({0, 64, 256})};
        const Config* found = detail::select_gemm(key, p, c.layout);
        if (found != key.first_for(p)) std::printf("differs ");
        winners.insert(found);
    }
}

int main()
{
    std::set<const void*> winners;
    for (int target = 0; target < int(GpuTarget::_count); ++target) {
        compare(t::select, GpuTarget(target), winners);
    }
    std::printf("%zu", winners.size());
}
"""


def tuned_rows(op, draw):
    """Exact shapes, ranges of M in and out of order, and rows that fix other axes or none."""

    def when():
        low, high = sorted(draw.choices(SIZES, k=2))
        m = draw.choice([low, low, {"max": high}, {"min": low, "max": high}, {}])
        fixed = draw.choice(["nk", "nk", "nk", "n", "k"])
        device = draw.choice([{}, {}, {"cu_count": 64}, {"cu_count": {"min": 128}}])
        return {"m": m, **{axis: draw.choice(SIZES[3:]) for axis in fixed}, **device}

    ascending = [{"m": m, "n": 256, "k": 1024} for m in (1, {"max": 64}, 128, {"min": 256, "max": 1024})]
    kinds = [row for row in samples_of(op).dispatch_rows if not row.get("vector_fallback")]
    whens = ascending + [when() for _ in range(150)]
    return [draw.choice(kinds) | {"when": each} for each in whens] + kinds


@pytest.mark.parametrize("op", GEMM_OPS)
def test_the_index_equals_a_scan(op, tmp_path):
    # In a pool, rows that never win are no fault, and `select` must pass over them too.
    rows = list({repr(row): row for row in tuned_rows(op, random.Random(3))}.values())
    table = write_table(tmp_path / "t.yaml", op, rows, name="t", targets="gfx950", usage="candidates")
    tileconf.build(table, tmp_path / "out")
    source = PROGRAM.replace("SIZES", ", ".join(map(str, SIZES)))
    printed = run_cxx("g++", source, tmp_path, "-I", tmp_path / "out" / "include")
    assert printed.isdigit() and int(printed) > 50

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
#include <tileconf/tables/scanned.hpp>
using namespace tileconf;
using Winners = std::set<std::pair<GpuTarget, long>>;

template <class Problem, class Config, class... Key>
void compare(const Config* (*)(const Problem&, Key...), GpuTarget target, Winners& winners)
{
    std::mt19937 random(1);
    const auto one_of = [&](std::vector<long> values) { return values[random() % values.size()]; };
    const auto edge = [&] { return one_of({0, -64, 65, 32512, 32768, 1L << 31}); };
    const auto size = [&] { return random() % 16 ? one_of({SIZES}) : edge(); };
    const auto stride = [&] { return random() % 8 ? 0 : one_of({64, 4096, 4097, 4104, 32768, 1 << 20}); };
    const auto rows = t::private_rows::on(target), plain = scanned::private_rows::on(target);
    for (int i = 0; rows.index && i < 10000; ++i) {
        const Config& c = rows.configs[random() % rows.count];
        const Problem p{{size()}, size(), size(), stride(), stride(), stride(), one_of({1, 1, 1, 1, 2, 0}),
                        one_of({0, 64, 256})};
        const auto place = [&](auto all) {
            const auto rest = detail::RestOfKey<Config>::of(c);
            const auto key = detail::gemm_key(all, c.dtype, c.layout, target, rest);
            const Config* found = detail::select_gemm(key, p, c.layout);
            return found ? found - all.configs : -1;
        };
        if (plain.index || place(rows) != place(plain)) std::printf("differs ");
        winners.emplace(target, place(rows));
    }
}

int main()
{
    Winners winners;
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
def test_the_index_equals_a_scan(op, tmp_path, monkeypatch):
    # In a pool, rows that never win are no fault, and `select` must pass over them too.
    rows = list({repr(row): row for row in tuned_rows(op, random.Random(3))}.values())
    for name in ("t", "scanned"):
        table = write_table(tmp_path / "t.yaml", op, rows, name=name, targets="gfx950", usage="candidates")
        tileconf.build(table, tmp_path / name)
        monkeypatch.setattr("tileconf._compiler.emit.row_index._FEWEST_ROWS", len(rows) + 1)
    source = PROGRAM.replace("SIZES", ", ".join(map(str, SIZES)))
    includes = [f"-I{tmp_path / name / 'include'}" for name in ("t", "scanned")]
    printed = run_cxx("g++", source, tmp_path, *includes)
    assert printed.isdigit() and int(printed) > 50

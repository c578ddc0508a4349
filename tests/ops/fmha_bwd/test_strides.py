"""A packed stride steps over the strides before it, even those of a dimension of size 1."""

import subprocess

import pytest

import tileconf

from support.helpers import FMHA_ROW, write_table
from support.kernel_bench import HOST_OBJECT, Output, succeeded

# (batches, heads, rows, columns), the given strides, and those that a kernel gets
CASES = [
    ((2, 2, 100, 128), ".head = 4096 * 128", (128, 524288, 1048576)),
    ((2, 1, 100, 128), ".head = 4096 * 128", (128, 0, 524288)),
    ((2, 2, 2, 128), ".row = 256", (256, 512, 1024)),
    ((2, 2, 1, 128), ".row = 256", (128, 256, 512)),
    ((2, 3, 1, 128), ".row = 3 * 128, .head = 128", (128, 128, 384)),
    ((2, 1, 1, 128), "", (128, 0, 128)),
]
SOURCE = """#include <cstdio>
#include <tileconf/fmha_bwd/args.hpp>
#include <tileconf/fmha_common/operands.hpp>
using namespace tileconf;

// The row sums have lse's strides, and the last of them must lie inside their part of the workspace.
constexpr FmhaBwdArgs one_head{.batch = 2, .heads_q = 1, .seqlen_q = 10, .lse = {nullptr, {.head = 4096}}};
constexpr FmhaBwdArgs one_row{.batch = 2, .heads_q = 2, .seqlen_q = 1, .lse = {nullptr, {.row = 1024}}};
static_assert(detail::row_sums_bytes(one_head) >= 4 * (4096 + 10));
static_assert(detail::row_sums_bytes(one_row) >= 4 * (3 * 1024 + 1));

void print(int batches, int heads, int rows, int columns, FmhaStrides given)
{
    detail::bridge::Strides s;
    if (detail::bridge::resolve(&s, given, {batches, heads, rows, rows, columns, 2}, s)) {
        std::printf("%d %d %d\\n", s.row, s.head, s.batch);
    }
}
"""


@pytest.mark.hip
def test_packed_strides(toolchain, tmp_path):
    tileconf.build(write_table(tmp_path / "t.yaml", "fmha_bwd", [FMHA_ROW]), tmp_path / "out")
    calls = "".join(f"print({str(shape)[1:-1]}, {{{given}}});" for shape, given, _ in CASES)
    (tmp_path / "main.hip").write_text(f"{SOURCE}int main() {{ {calls} }}")
    out = Output(tmp_path / "out", {}, toolchain)
    succeeded(out.compile(tmp_path / "main.hip", "--offload-arch=gfx942", *HOST_OBJECT, "-o", "main.o"))
    subprocess.run(["c++", "main.o", "-o", "main"], cwd=out.folder, check=True)
    printed = subprocess.check_output([out.folder / "main"], text=True)
    assert [tuple(map(int, line.split())) for line in printed.splitlines()] == [each for *_, each in CASES]

"""Reading a compiler's assembly and its complaints."""

import pytest

from tileconf._verify.assembly import read_kernels
from tileconf._verify.compiler_output import Failure, read_failure
from tileconf._verify.job import NoVerdict
from tileconf._verify.process import Finished

from support.verify_bench import CANNED

GEMM = (CANNED / "gemm.s").read_text()
NESTED = "ck_tile::Pipeline<ck_tile::Problem<" + "ck_tile::sequence<128, 128, 64>, " * 20 + "float>>"


def test_each_kernel_has_its_own_figures():
    kernels = read_kernels(GEMM).values()
    assert [(each.lds_bytes, each.vgprs, each.occupancy) for each in kernels] == [
        (0, 0, 8),
        (4096, 76, 4),
        (4096, 60, 4),
        (4096, 38, 4),
    ]
    assert [bool(each.matrix_instructions) for each in kernels] == [False, True, True, True]


def test_matrix_instructions_are_found_through_calls():
    callees = """\
\t.type\tinner,@function
\tv_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
\ts_add_u32 s0, s0, outer@rel32@lo+4
\t.type\touter,@function
\ts_add_u32 s0, s0, inner@gotpcrel32@lo+4
"""
    calling = GEMM.replace("\ts_endpgm", "\ts_add_u32 s0, s0, outer@rel32@lo+4", 1)
    calling = calling.replace("; Occupancy: 8", "; Occupancy: occupancy(8, 8, 512, outer.num_vgpr)")
    caller, other, *_ = read_kernels(callees + calling).values()
    assert (caller.matrix_instructions, caller.occupancy) == (["v_wmma_f32_16x16x16_f16"], None)
    assert other.matrix_instructions == ["v_mfma_f32_32x32x8_f16"]


@pytest.mark.parametrize("text", ["", GEMM[:-200], GEMM.replace(".sgpr_count", ".other")])
def test_broken_assembly_is_refused(text):
    with pytest.raises(ValueError, match=r"^it "):
        read_kernels(text)


@pytest.mark.parametrize(
    ("output", "line"),
    [
        (
            "In file included from kernel.hip:7:\n"
            "include/ck_tile/core/a.hpp:157:19: error: static assertion failed due to requirement "
            "'X0 * Y1 == warp_size': X0 * Y1 must cover whole wavefront!\n"
            f"include/ck_tile/b.hpp:5:2: note: in instantiation of template class '{NESTED}' requested here\n"
            "fatal error: too many errors emitted, stopping now [-ferror-limit=]\n",
            "ck_tile/core/a.hpp:157: static assertion failed: X0 * Y1 must cover whole wavefront! "
            "(X0 * Y1 == warp_size)",
        ),
        (
            f"include/ck_tile/a.hpp:9:1: error: static assertion failed due to requirement '{NESTED}::k < 2'",
            "ck_tile/a.hpp:9: static assertion failed: Pipeline<Problem<...>>::k < 2",
        ),
        (
            f"/my include/include/ck_tile/a.hpp:6:1: error: no member named 'operator()' in '{NESTED}'",
            "ck_tile/a.hpp:6: no member named 'operator()' in 'Pipeline<Problem<...>>'",
        ),
        (
            "include/ck_tile/a.hpp:1:1: error: constexpr variable 'X0' must be initialized\n"
            "include/ck_tile/a.hpp:1:9: note: division by zero",
            "ck_tile/a.hpp:1: constexpr variable 'X0' must be initialized (division by zero)",
        ),
        (
            f"include/tileconf/a.hpp:19:6: error: local memory (98304) exceeds limit (65536) in '{NESTED}'",
            "local memory (98304) exceeds limit (65536)",
        ),
        ("error: <unknown>:0:0: ran out of registers", "ran out of registers"),
        (
            "fatal error: error in backend: Cannot select: intrinsic %llvm.amdgcn.mfma\nStack dump:\n",
            "error in backend: Cannot select: intrinsic %llvm.amdgcn.mfma",
        ),
        (
            "include/ck_tile/a.hpp:1:1: error: static assertion failed: LDS is out of memory",
            "ck_tile/a.hpp:1: static assertion failed: LDS is out of memory",
        ),
    ],
)
def test_the_decisive_line(output, line):
    failure = read_failure(Finished(1, output))
    assert isinstance(failure, Failure)
    assert (str(failure), failure.is_from_ck) == (line, True)


@pytest.mark.parametrize(
    ("exit_code", "output"),
    [
        (-9, "include/ck_tile/a.hpp:1:1: error: told before the end"),
        (137, "Killed"),
        (1, "clang++: error: unable to execute command: Killed"),
        (1, "LLVM ERROR: out of memory\nAllocation failed"),
        (1, "error: unable to open output file 'kernel.s': 'Disk quota exceeded'"),
        (1, "include/ck_tile/a.hpp:1:10: fatal error: 'hip/hip_fp16.h' file not found"),
        (1, "PLEASE submit a bug report\nclang++: error: clang frontend command failed with exit code 139"),
        (70, "fatal error: error in backend: broken\nStack dump:"),
        (1, "clang++: error: unknown argument: '-w'"),
        (127, "hipcc: line 4: clang++: not found"),
        (1, ""),
    ],
)
def test_a_breakdown_is_no_verdict(exit_code, output):
    assert isinstance(read_failure(Finished(exit_code, output)), NoVerdict)

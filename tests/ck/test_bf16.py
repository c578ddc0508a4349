"""CK's two types for bf16: `__bf16` from HIP 7 on, and `ushort` before."""

import pytest

from support.helpers import compile_cxx

pytestmark = pytest.mark.hip

AS_USHORT = "-DCK_TILE_USE_LLVM_BUILTIN_BF16=0"
ADD_EIGHT = """#include <hip/hip_runtime.h>
#include <tileconf/bridge/ck_types.hpp>
using ck_tile::bf16_t;
static_assert(std::is_same_v<bf16_t, unsigned short>);
__global__ void add(bf16_t* c, ck_tile::thread_buffer<bf16_t, 8> values)
{
    ck_tile::amd_buffer_atomic_add<bf16_t, 8>(values, c, threadIdx.x * 8, true, 512);
}
"""


def device_pass(toolchain, source, *flags):
    places = ["-I", toolchain.ck_include, "-o", "-"]
    target = ["--offload-arch=gfx950", "--cuda-device-only", "-w"]
    finished = compile_cxx(toolchain.hipcxx, source, *target, *places, *flags)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_the_toolchain_has_the_type_of_current_hip(toolchain):
    source = "#include <hip/hip_version.h>\n#include <ck_tile/core/config.hpp>\nCK_TILE_USE_LLVM_BUILTIN_BF16"
    assert device_pass(toolchain, source, "-E", "-P").split()[-1] == "1"


def test_atomic_adds_of_ushort_pass_the_back_end(toolchain, shipped_output):
    assembly = device_pass(toolchain, ADD_EIGHT, AS_USHORT, "-O3", "-S", "-I", shipped_output / "include")
    assert assembly.count("buffer_atomic_pk_add_bf16") == 4

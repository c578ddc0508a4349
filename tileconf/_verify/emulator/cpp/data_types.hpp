// From the types of tileconf's API to those of the drivers.
#pragma once

#include <hip/hip_runtime_api.h>

#include <tileconf/types.hpp>

#include "driver.hpp"

namespace tileconf::run {

template <class Args>
using Launch = hipError_t (*)(const Args&, hipStream_t);

template <class Args>
void run_kernel(Launch<Args> launch, Args args, std::size_t workspace_bytes)
{
    args.workspace_bytes = workspace_bytes;
    args.workspace = allocate("the workspace", workspace_bytes, -1);
    if (const int error = launch(args, nullptr)) stop(Outcome::fault, "the launch returns HIP error %d", error);
}

inline Format format_of(DataType type)
{
    const bool ocp = tileconf_run_module.ocp_fp8;
    switch (type) {
    case DataType::FP32: return Format::f32;
    case DataType::FP16: return Format::f16;
    case DataType::BF16: return Format::bf16;
    case DataType::FP8: return ocp ? Format::fp8_ocp : Format::fp8_fnuz;
    case DataType::BF8: return ocp ? Format::bf8_ocp : Format::bf8_fnuz;
    case DataType::FP6: return Format::fp6;
    case DataType::BF6: return Format::bf6;
    case DataType::FP4: return Format::fp4;
    case DataType::I8: return Format::i8;
    case DataType::I32: return Format::i32;
    default: stop(Outcome::no_model, "data type %d", static_cast<int>(type));
    }
}

// `operand` is 0 for A, 1 for B and 2 for C.
template <class Layout>
bool is_row_major(Layout layout, int operand)
{
    constexpr const char* names[] = {"rcr", "rrr", "crr", "ccr", "rcc", "rrc", "crc", "ccc"};
    return names[static_cast<int>(layout)][operand] == 'r';
}

} // namespace tileconf::run

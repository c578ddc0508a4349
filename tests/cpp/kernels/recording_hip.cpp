// A stand-in for the HIP runtime that runs nothing and prints each launch and memset as a line of JSON.
// The variable STAND_IN_GPU names its device.
#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include <tileconf/bridge/gemm_operands.hpp>

namespace {

constexpr int compute_units = 10;
constexpr int workgroups_per_cu = 2;

// Kernels register before main, in no set order with this file's statics.
std::map<const void*, std::string>& kernel_names()
{
    static std::map<const void*, std::string> names;
    return names;
}

unsigned long long address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

} // namespace

extern "C" {

void** __hipRegisterFatBinary(const void*)
{
    static void* handle;
    return &handle;
}

void __hipUnregisterFatBinary(void**) {}

void __hipRegisterFunction(void**, const void* kernel, char*, const char* symbol, ...)
{
    char* name = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    kernel_names()[kernel] = name != nullptr ? name : symbol;
    std::free(name);
}

// Only the compiler's stubs for <<<>>> call this, and the bridges do not use those.
hipError_t __hipPopCallConfiguration(dim3*, dim3*, size_t*, hipStream_t*) { std::abort(); }

hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t, hipStream_t stream)
{
    const std::string& name = kernel_names().at(kernel);
    std::printf(R"({"kernel": "%s", "grid": [%u, %u, %u], "block": %u, "stream": %llu)", name.c_str(), grid.x, grid.y,
                grid.z, block.x, address(stream));
    if (name.find("gemm_kernel<") != name.npos) {
        const auto& operands = *static_cast<const tileconf::detail::bridge::GemmOperands*>(args[0]);
        std::printf(R"(, "a": %llu, "b": %llu, "k": %d)", address(operands.a), address(operands.b), operands.k);
    }
    std::puts("}");
    return hipSuccess;
}

hipError_t hipMemset2DAsync(void* data, size_t pitch, int value, size_t bytes, size_t lines, hipStream_t stream)
{
    std::printf(R"({"memset": %llu, "value": %d, "bytes": %zu, "lines": %zu, "pitch": %zu, "stream": %llu})" "\n",
                address(data), value, bytes, lines, pitch, address(stream));
    return hipSuccess;
}

hipError_t hipMemsetAsync(void* data, int value, size_t bytes, hipStream_t stream)
{
    return hipMemset2DAsync(data, bytes, value, bytes, 1, stream);
}

hipError_t hipGetDevice(int* device)
{
    *device = 0;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int)
{
    const char* name = std::getenv("STAND_IN_GPU");
    if (name == nullptr) return hipErrorNoDevice;
    *properties = {};
    std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", name);
    properties->major = name[3] == '9' ? 9 : 12; // CK tells the wave size from this.
    properties->multiProcessorCount = compute_units;
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int)
{
    *value = compute_units;
    return attribute == hipDeviceAttributeMultiprocessorCount ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* count, const void* kernel, int, size_t)
{
    *count = workgroups_per_cu;
    return kernel_names().contains(kernel) ? hipSuccess : hipErrorInvalidDeviceFunction;
}

} // extern "C"

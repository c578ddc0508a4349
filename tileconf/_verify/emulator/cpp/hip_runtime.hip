// The part of the HIP runtime that a launch function uses. Every call finishes before it returns.
#include <hip/hip_runtime_api.h>

#include <algorithm>

#include "device.hpp"

namespace {

using namespace tileconf::run;

constexpr std::size_t most_threads = 1024;

// What clang hands to __hipRegisterFatBinary.
struct FatBinary {
    int magic, version;
    const char* gpu_code;
};

struct Registration {
    const Module& module;
    const void* handle;
    const char* symbol;
    const Registration* next;
};

const Registration* registrations;

struct {
    dim3 grid, block;
    size_t dynamic_lds;
} pushed;

const KernelEntry* find_kernel(const void* handle)
{
    for (const Registration* each = registrations; each != nullptr; each = each->next) {
        for (int i = 0; each->handle == handle && i < each->module.kernel_count; i++) {
            const KernelEntry& kernel = each->module.kernels[i];
            if (std::strcmp(kernel.symbol, each->symbol) == 0) return &kernel;
        }
    }
    return nullptr;
}

} // namespace

extern "C" {

void** __hipRegisterFatBinary(void** binary) { return binary; }
void __hipUnregisterFatBinary(void**) {}
void __hipRegisterVar(void**, ...) {}

void __hipRegisterFunction(const FatBinary* binary, const void* handle, char*, const char* symbol, ...)
{
    registrations = new Registration{module_of(binary->gpu_code), handle, symbol, registrations};
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t dynamic_lds, hipStream_t)
{
    pushed = {grid, block, dynamic_lds};
    return hipSuccess;
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* dynamic_lds, hipStream_t* stream)
{
    *grid = pushed.grid, *block = pushed.block, *dynamic_lds = pushed.dynamic_lds, *stream = nullptr;
    return hipSuccess;
}

hipError_t hipLaunchKernel(const void* handle, dim3 grid_size, dim3 block_size, void** arguments, size_t, hipStream_t)
{
    const KernelEntry* kernel = find_kernel(handle);
    const Extent grid{grid_size.x, grid_size.y, grid_size.z}, block{block_size.x, block_size.y, block_size.z};
    if (kernel == nullptr) stop(Outcome::fault, "the host starts a kernel that the device code lacks");
    if (grid.volume() == 0 || block.volume() == 0 || block.volume() > std::min(most_threads, kernel->most_threads)) {
        stop(Outcome::fault, "HIP cannot start a grid of %zu with %zu threads each; the kernel allows 1 to %zu threads",
             grid.volume(), block.volume(), std::min(most_threads, kernel->most_threads));
    }
    report("started\t%s", kernel->symbol);
    run_grid(*kernel, grid, block, arguments);
    return hipSuccess;
}

hipError_t hipMemset2DAsync(void* data, size_t pitch, int value, size_t bytes, size_t lines, hipStream_t)
{
    for (size_t line = 0; line < lines && bytes > 0; line++) {
        char* first = static_cast<char*>(data) + line * pitch;
        require_in_buffer(first, bytes, true);
        std::memset(first, value, bytes);
    }
    return hipSuccess;
}

hipError_t hipMemsetAsync(void* data, int value, size_t bytes, hipStream_t stream)
{
    return hipMemset2DAsync(data, bytes, value, bytes, 1, stream);
}

hipError_t hipMemcpyAsync(void* into, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t)
{
    if (bytes == 0) return hipSuccess;
    if (kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice) require_in_buffer(from, bytes, false);
    if (kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice) require_in_buffer(into, bytes, true);
    std::memcpy(into, from, bytes);
    return hipSuccess;
}

hipError_t hipGetDevice(int* number)
{
    *number = 0;
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int)
{
    if (attribute != hipDeviceAttributeMultiprocessorCount) {
        stop(Outcome::no_model, "hipDeviceGetAttribute for attribute %d", static_cast<int>(attribute));
    }
    *value = device.compute_units;
    return hipSuccess;
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* workgroups, const void* handle, int, size_t)
{
    *workgroups = 1;
    return find_kernel(handle) != nullptr ? hipSuccess : hipErrorInvalidDeviceFunction;
}

// A call that fails here ends the run.
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipPeekAtLastError() { return hipSuccess; }

} // extern "C"

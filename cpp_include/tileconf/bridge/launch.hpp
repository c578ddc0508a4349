// Starts a kernel without Composable Kernel's launcher, which throws and asks the device for its wave size.
#ifndef TILECONF_BRIDGE_LAUNCH_HPP
#define TILECONF_BRIDGE_LAUNCH_HPP

#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <tileconf/hardware.hpp>

namespace tileconf::detail::bridge {

// As a template argument, this gives internal linkage to a kernel that several configs share. The linker must not
// merge it with its copies in other files, which may be built for other targets or with other flags.
namespace {
struct ThisFile;
}

// CK indexes with 32 bits, and marks a buffer access as out of range by setting bit 31 of its byte offset.
inline constexpr std::int64_t max_index = INT32_MAX;

constexpr bool is_size(std::int64_t value) { return 0 < value && value <= max_index; }
// A type that is narrower than a byte counts as one.
constexpr int bytes_of(DataType type) { return std::max(1, static_cast<int>(element_bytes_at(type))); }

inline bool is_aligned(const void* pointer, std::int64_t bytes)
{
    return reinterpret_cast<std::uintptr_t>(pointer) % static_cast<std::uintptr_t>(bytes) == 0;
}

inline bool is_usable(const void* pointer, std::int64_t alignment) { return pointer && is_aligned(pointer, alignment); }

// gfx12 and gfx1250 pack a workgroup's y and z into 16 bits each, and HIP starts a larger grid all the same.
constexpr std::int64_t max_grid_yz(GpuTarget target)
{
    return isa(target) == Isa::gfx12 || isa(target) == Isa::gfx1250 ? UINT16_MAX : max_index;
}

inline dim3 grid_of(std::int64_t x, std::int64_t y = 1, std::int64_t z = 1)
{
    return dim3(static_cast<unsigned>(x), static_cast<unsigned>(y), static_cast<unsigned>(z));
}

inline hipError_t count_compute_units(int& count)
{
    int device = 0;
    const hipError_t error = hipGetDevice(&device);
    return error != hipSuccess ? error : hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, device);
}

// How many workgroups of a kernel can run at once.
struct Residency {
    std::int64_t compute_units = 1;
    std::int64_t per_unit = 1;

    // A cu_count of 0 asks the device.
    template <class Args>
    hipError_t find(void (*kernel)(Args), int threads, std::int64_t cu_count)
    {
        int workgroups = 0;
        int units = static_cast<int>(std::min(cu_count, max_index));
        hipError_t error = hipOccupancyMaxActiveBlocksPerMultiprocessor(
            &workgroups, reinterpret_cast<const void*>(kernel), threads, 0);
        if (error == hipSuccess && units == 0) error = count_compute_units(units);
        compute_units = std::max(units, 1);
        per_unit = std::max(workgroups, 1);
        return error;
    }
};

template <class Args>
hipError_t start(void (*kernel)(Args), dim3 grid, int threads, std::type_identity_t<Args> args, hipStream_t stream)
{
    void* pointers[] = {&args};
    return hipLaunchKernel(reinterpret_cast<const void*>(kernel), grid, grid_of(threads), pointers, 0, stream);
}

} // namespace tileconf::detail::bridge

#endif

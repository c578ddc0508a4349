// Chooses the kernel that a table's `launch` starts, from the current device and the arguments. Needs HIP.
#ifndef TILECONF_DETAIL_CHOICE_HPP
#define TILECONF_DETAIL_CHOICE_HPP

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <string_view>

#include <tileconf/detail/rows.hpp>

namespace tileconf::detail {

struct Device {
    GpuTarget target = GpuTarget::_count;
    int cu_count = 0;
};

// `name` may go on with features, as in gfx942:sramecc+:xnack-.
constexpr GpuTarget target_named(std::string_view name)
{
    int target = 0;
    while (is_known(GpuTarget(target)) && name.substr(0, name.find(':')) != target_names[target]) {
        ++target;
    }
    return GpuTarget(target);
}

inline hipError_t find_device(Device& device)
{
    int ordinal = 0;
    hipDeviceProp_t properties{};
    hipError_t error = hipGetDevice(&ordinal);
    if (error == hipSuccess) error = hipGetDeviceProperties(&properties, ordinal);
    device = {target_named(properties.gcnArchName), properties.multiProcessorCount};
    return error;
}

// One instantiated kernel. A row's kernels are contiguous, in the order of its variants.
template <class Args>
struct Launchable {
    std::size_t row;
    hipError_t (*start)(const Args&, hipStream_t);
};

// Specialised in gemm_common/launch.hpp and in each FMHA op's args.hpp, with these static functions:
//   Pick<Config> pick(Rows, Args&, Device)    also fills in what the caller left to the device or to the row
//   size_t workspace_bytes(const Config&, const Args&)
template <class Args>
struct Launcher;

template <class Config, class Args>
struct Choice {
    Args args;
    hipError_t error = hipErrorNotSupported;
    Config config{};
    hipError_t (*function)(const Args&, hipStream_t) = nullptr;

    std::size_t workspace_bytes() const { return function ? Launcher<Args>::workspace_bytes(config, args) : 0; }
    hipError_t start(hipStream_t stream) const { return function ? function(args, stream) : error; }
};

// The index of the picked kernel among its target's kernels.
template <class Config, class When, class Args>
std::size_t place_of(const Pick<Config>& pick, Rows<Config, When> rows, std::span<const Launchable<Args>> kernels)
{
    const auto row = static_cast<std::size_t>(pick.row - rows.configs);
    const auto is_earlier = [&](const auto& kernel) { return kernel.row < row; };
    const auto* of_row = std::partition_point(kernels.data(), kernels.data() + kernels.size(), is_earlier);
    return static_cast<std::size_t>(of_row - kernels.data()) + pick.variant;
}

template <class Config, class When, class Args>
Choice<Config, Args>
choose(Rows<Config, When> (*rows_on)(GpuTarget), std::span<const Launchable<Args>> (*kernels_on)(GpuTarget), Args args)
{
    Device device;
    if (const hipError_t error = find_device(device); error != hipSuccess) return {args, error};
    if (!is_known(device.target)) return {args};
    const Rows<Config, When> rows = rows_on(device.target);
    const Pick<Config> pick = Launcher<Args>::pick(rows, args, device);
    if (pick.row == nullptr) return {args};
    const auto kernels = kernels_on(device.target);
    return {args, hipSuccess, pick.kernel, kernels[place_of(pick, rows, kernels)].start};
}

} // namespace tileconf::detail

#endif

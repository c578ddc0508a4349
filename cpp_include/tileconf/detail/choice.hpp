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

// One instantiated kernel. Those of a row stand together, the leanest variant first.
template <class Config, class Args>
struct Launchable {
    std::size_t row;
    hipError_t (*start)(const Args&, hipStream_t);
    const Config* variant = nullptr; // if it is not the row's own config
};

// Specialised in each op's args.hpp, with these static functions:
//   Args on_device(Args, Device)                        fills in what the caller left to the device
//   const Config* select(Rows, const Args&, GpuTarget)  as the table's `select`
//   bool serves(const Config&, const Args&)             whether this variant of the selected row will do
//   size_t workspace_bytes(const Config&, const Args&)
template <class Args>
struct Launcher;

template <class Config, class Args>
struct Choice {
    Args args;
    hipError_t error = hipErrorNotSupported;
    const Config* config = nullptr;
    hipError_t (*function)(const Args&, hipStream_t) = nullptr;

    std::size_t workspace_bytes() const { return config ? Launcher<Args>::workspace_bytes(*config, args) : 0; }
    hipError_t start(hipStream_t stream) const { return config ? function(args, stream) : error; }
};

template <class TableRows, class Config, class Args>
Choice<Config, Args>
choose(TableRows (*rows_on)(GpuTarget), std::span<const Launchable<Config, Args>> (*kernels_on)(GpuTarget), Args args)
{
    Device device;
    if (const hipError_t error = find_device(device); error != hipSuccess) return {args, error};
    if (!is_known(device.target)) return {args};
    args = Launcher<Args>::on_device(args, device);
    const TableRows rows = rows_on(device.target);
    const Config* selected = Launcher<Args>::select(rows, args, device.target);
    if (selected == nullptr) return {args};

    const auto row = static_cast<std::size_t>(selected - rows.all().data());
    const auto kernels = kernels_on(device.target);
    const auto is_earlier = [&](const auto& kernel) { return kernel.row < row; };
    auto kernel = std::partition_point(kernels.begin(), kernels.end(), is_earlier);
    for (; kernel != kernels.end() && kernel->row == row; ++kernel) {
        const Config* config = kernel->variant ? kernel->variant : selected;
        if (Launcher<Args>::serves(*config, args)) return {args, hipSuccess, config, kernel->start};
    }
    return {args};
}

} // namespace tileconf::detail

#endif

// Declares the arguments of a toy launch. The toy has no bridge, so its kernels are never compiled.
#pragma once

#include <tileconf/detail/choice.hpp>
#include <tileconf/toy/table.hpp>

namespace tileconf {

struct ToyArgs {
    DataType dtype = DataType::FP16;
    ToyReduction reduction = ToyReduction::sum;
    ToyProblem problem{};
};

template <>
struct detail::Launcher<ToyArgs> {
    static ToyArgs on_device(const ToyArgs& args, Device) { return args; }

    static const ToyConfig* select(auto rows, const ToyArgs& args, GpuTarget)
    {
        return select_toy(rows, args.problem, args.dtype, args.reduction);
    }

    static bool serves(const ToyConfig&, const ToyArgs&) { return true; }
    static std::size_t workspace_bytes(const ToyConfig&, const ToyArgs&) { return 0; }
};

} // namespace tileconf

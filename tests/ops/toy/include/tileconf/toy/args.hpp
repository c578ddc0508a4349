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
    static Pick<ToyConfig> pick(auto rows, const ToyArgs& args, Device)
    {
        const ToyConfig* row = select_toy(rows, args.problem, args.dtype, args.reduction);
        return row ? Pick<ToyConfig>{row, 0, *row} : Pick<ToyConfig>{};
    }

    static std::size_t workspace_bytes(const ToyConfig&, const ToyArgs&) { return 0; }
};

} // namespace tileconf

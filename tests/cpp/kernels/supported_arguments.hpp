// Holds a table's `select` against Composable Kernel's own IsSupportedArgument. Include it after the kernels.
#pragma once

#include <cstdio>
#include <random>

#include <tileconf/tables/shapes.hpp>

namespace bridge = tileconf::detail::bridge;

// CK 2025.11 loads at a fixed width, but still tests problems against the native one. Later revisions do as here.
template <class Parts>
struct TestedAtItsWidths : Parts::CkPipeline {
    template <bool = false> static constexpr int GetVectorSizeA() { return Parts::widths.a; }
    template <bool = false> static constexpr int GetVectorSizeB() { return Parts::widths.b; }
};

template <class Id>
bool ck_supports(const tileconf::GemmProblem& p)
{
    constexpr tileconf::GemmConfig config = Id::config;
    const int m = p.m, n = p.n, k = p.k;
    const int stride_a = tileconf::detail::is_a_row_major(config.layout) ? k : m;
    const int stride_b = tileconf::detail::is_b_row_major(config.layout) ? n : k;
    const int stride_c = tileconf::detail::is_c_row_major(config.layout) ? n : m;
    if constexpr (config.stream_k != tileconf::GemmStreamK::none) {
        using Kernel = typename bridge::CkStreamK<Id>::Kernel;
        const ck_tile::reboot::StreamKHostArgs args{
            nullptr, nullptr, nullptr, m, n, k, stride_a, stride_b, stride_c, bridge::ck_reduction<config.stream_k>()};
        return Kernel::IsSupportedArgument(Kernel::MakeKernelArgs(args, 10, 2));
    } else {
        using Parts = bridge::CkGemmParts<Id, bridge::KLoop{.tail = 1}, false>;
        using Pipeline = std::conditional_t<Parts::fixed_widths, TestedAtItsWidths<Parts>, typename Parts::CkPipeline>;
        using Kernel =
            ck_tile::GemmKernel<ck_tile::GemmTile1DPartitioner<typename Parts::Shape>, Pipeline, typename Parts::CkEpilogue>;
        const ck_tile::GemmHostArgs args{
            nullptr, nullptr, nullptr, static_cast<int>(p.split_k), m, n, k, stride_a, stride_b, stride_c};
        return Kernel::IsSupportedArgument(Kernel::MakeKernelArgs(args));
    }
}

// Prints how many random problems both take, both refuse, and only one of them takes.
template <class Id>
void compare_with_ck(int problems)
{
    constexpr tileconf::GemmConfig config = Id::config;
    std::mt19937 random(1);
    const auto size = [&] { return std::int64_t(1 + random() % 12) << (random() % 2 ? 6 : random() % 7); };
    int counts[2][2] = {};
    for (int i = 0; i < problems; ++i) {
        tileconf::GemmProblem problem{.m = size(), .n = size(), .k = size()};
        if (config.stream_k == tileconf::GemmStreamK::none && random() % 3 == 0) problem.split_k = 2 + random() % 3;
        const bool selected = tileconf::shapes::select(problem, config.dtype, config.layout, config.target) != nullptr;
        ++counts[selected][ck_supports<Id>(problem)];
    }
    std::printf(R"({"result": {"both": %d, "neither": %d, "only select": %d, "only CK": %d}})" "\n",
                counts[1][1], counts[0][0], counts[1][0], counts[0][1]);
}

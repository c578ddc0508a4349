// Declares the config and the problem of a grouped GEMM. Include table.hpp for the members that rules compute.
#ifndef TILECONF_GROUPED_GEMM_CONFIG_HPP
#define TILECONF_GROUPED_GEMM_CONFIG_HPP

#include <tileconf/gemm_classic/plain_types.hpp>
#include <tileconf/gemm_common/types.hpp>
#include <tileconf/grouped_gemm/plain_types.hpp>

namespace tileconf {

struct GemmGroupedConfig {
    GpuTarget target = GpuTarget::gfx942;
    GemmTypes dtype{DataType::FP16, DataType::FP16, DataType::FP16};
    Layout layout = Layout::rcr;
    Mnk tile{};
    Mnk warps{};
    Mnk warp_tile{};
    GemmGroupedOp device_op = GemmGroupedOp::auto_;
    GemmGroupedPipeline pipeline = GemmGroupedPipeline::v1;
    Scheduler scheduler = Scheduler::intrawave;
    Pad pad{};
    GemmVectors vector{};
    GemmGroupedK1 k1{};
    GemmGroupedLdsPad lds_pad{};
    GemmGroupedCluster cluster_a{};
    GemmGroupedCluster cluster_b{};
    GemmGroupedMn cluster_c{}; // All 0 is derived.
    GemmGroupedMn shuffle{1, 1};
    int prefetch = 0; // XDL only. 0 is not given.
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};
    int split_k = 1; // for a problem that leaves its own at 1

    constexpr int num_warps() const { return warps.m * warps.n * warps.k; }
    constexpr int block_size() const;
    constexpr GemmGroupedConfig resolved() const; // the same kernel, with every derived value written out

    constexpr bool operator==(const GemmGroupedConfig&) const = default;
};

// All that the choice of a row needs to know of the groups' Ms. It keeps no reference to them.
struct GemmGroupSizes {
    std::int64_t groups = 0;
    std::int64_t total = 0;
    std::int64_t largest = 0; // INT64_MAX if any M is out of range
    std::int64_t common_factor = 0;

    constexpr GemmGroupSizes() = default;
    constexpr GemmGroupSizes(std::initializer_list<std::int64_t> ms)
    {
        for (const std::int64_t m : ms) add(m);
    }

    // From any array, vector or span of integers.
    template <class Ms>
        requires requires(const Ms& ms) { ms[0] % 2; }
    constexpr GemmGroupSizes(const Ms& ms)
    {
        for (const auto m : ms) add(static_cast<std::int64_t>(m));
    }

    constexpr void add(std::int64_t m)
    {
        ++groups;
        if (m < 0 || m > INT32_MAX) {
            largest = INT64_MAX;
            return;
        }
        total += m;
        largest = m > largest ? m : largest;
        while (m != 0) {
            const std::int64_t rest = common_factor % m;
            common_factor = m;
            m = rest;
        }
    }
};

struct GemmGroupedProblem {
    GemmGroupSizes m{}; // Each group's, as {100, 0, 28}. A group may be empty.
    std::int64_t n = 0;
    std::int64_t k = 0;
    std::int64_t stride_a = 0; // In elements, for every group. 0 is packed.
    std::int64_t stride_b = 0;
    std::int64_t stride_c = 0;
    std::int64_t split_k = 1;
    std::int64_t cu_count = 0; // 0 is unknown, and matches no row that asks for a count.
};

} // namespace tileconf

#endif

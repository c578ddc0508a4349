// Works out which variant of a GEMM kernel a launch needs, and on which part of K. CK 2025.11 takes the shape of
// the K loop and the kind of store as template arguments, so the host must pick among several. Needs no CK.
#ifndef TILECONF_GEMM_BRIDGE_VARIANTS_HPP
#define TILECONF_GEMM_BRIDGE_VARIANTS_HPP

#include <optional>

#include <tileconf/bridge/gemm_operands.hpp>
#include <tileconf/gemm/args.hpp>

namespace tileconf::detail::bridge {

// Nothing if the kernel does not take these arguments.
inline std::optional<GemmOperands> checked_operands(const GemmConfig& config, const GemmArgs& args, bool validate)
{
    if (!suits(config, args, args.m, args.split_k) || (validate && !canRun(config, args.problem()))) return {};
    const GemmOperands operands = operands_of(config.dtype, args, args, args.split_k);
    return operands.are_addressable() ? std::optional(operands) : std::nullopt;
}

constexpr bool is_preshuffled(const GemmConfig& config)
{
    return config.pipeline == Pipeline::preshufflev2 || config.pipeline == Pipeline::preshuffle_tdm;
}

struct KLoop {
    bool hot_loop = true;
    int tail = 0; // The K tiles after the hot loop. 0 if the kernel works that out itself.

    constexpr bool operator==(const KLoop&) const = default;
};

// The mem pipeline keeps 32 KiB of loads in flight per compute unit.
constexpr int prefetch_stages(const GemmConfig& config)
{
    const int workgroups = std::max(1, 4 / config.num_warps());
    const int row_bytes = config.tile.m * bytes_of(config.dtype.a) + config.tile.n * bytes_of(config.dtype.b);
    return std::clamp(static_cast<int>(ceil_div(32768 / workgroups, row_bytes * config.tile.k)), 2, 8);
}

// CK's own choice is wrong in two places: it runs compv4's and comp_async's hot loop for three tiles, which
// then multiplies five, and it gives one tile to compv6's tail of three.
constexpr KLoop k_loop_for(const GemmConfig& config, std::int64_t k_tiles)
{
    const auto tail_of = [&](int period) { return static_cast<int>((k_tiles - 1) % period) + 1; };
    switch (config.pipeline) {
    case Pipeline::mem: return {k_tiles > prefetch_stages(config), tail_of(prefetch_stages(config))};
    case Pipeline::compv3: return k_tiles > 2 ? KLoop{true, 1} : KLoop{false, tail_of(2)};
    case Pipeline::compv4:
    case Pipeline::compv6:
    case Pipeline::comp_async: return k_tiles > 3 ? KLoop{true, k_tiles % 2 == 0 ? 2 : 3} : KLoop{false, tail_of(3)};
    case Pipeline::preshufflev2: return {true, tail_of(2)};
    default: return {};
    }
}

// Every variant serves some count of K tiles up to this.
inline constexpr int k_tiles_of_last_variant = 16;

// Whether several workgroups can add into one tile of C.
constexpr bool can_split_k(const GemmConfig& config)
{
    // Packed B is not offset by K; and waves along K each hold a whole tile, unless compv5 sums them.
    if (is_preshuffled(config) || config.dtype.b == DataType::I4) return false;
    if (config.warps.k > 1 && config.pipeline != Pipeline::compv5) return false;
    // CK has no int8 atomics, 16-bit ones come only in pairs, and the default epilogue stores single elements.
    if (config.dtype.c == DataType::I8) return false;
    if (config.epilogue == Epilogue::cshuffle) return config.vector_widths().c * bytes_of(config.dtype.c) >= 4;
    return config.epilogue == Epilogue::default_ && facts(config.ck).default_epilogue_adds && bytes_of(config.dtype.c) >= 4;
}

// CK 2025.11's split of K: equal parts of whole warp tiles, and a last one with the rest.
struct KSplit {
    std::int64_t parts;
    std::int64_t part_k;
    std::int64_t last_k;
};

// Rounding up can leave nothing for the last part, which CK does not survive; then there are fewer.
constexpr KSplit split_of(std::int64_t k, std::int64_t parts, int warp_tile_k)
{
    for (;;) {
        const std::int64_t part_k = ceil_div(k, parts * warp_tile_k) * warp_tile_k;
        const std::int64_t needed = ceil_div(k, part_k);
        if (needed == parts) return {parts, part_k, k - part_k * (parts - 1)};
        parts = needed;
    }
}

// The part of the product that K from `first` to `first + count` contributes.
inline GemmOperands slice_k(
    const GemmConfig& config, GemmOperands operands, std::int64_t first, std::int64_t count, std::int64_t split_k)
{
    const std::int64_t a_step = is_a_row_major(config.layout) ? 1 : operands.stride_a;
    const std::int64_t b_step = is_b_row_major(config.layout) ? operands.stride_b : 1;
    operands.a = static_cast<const char*>(operands.a) + first * a_step * bytes_of(config.dtype.a);
    operands.b = static_cast<const char*>(operands.b) + first * b_step * bytes_of(config.dtype.b);
    operands.k = static_cast<int>(count);
    operands.split_k = static_cast<int>(split_k);
    return operands;
}

} // namespace tileconf::detail::bridge

#endif

// What the files of `build --ck-api` share. CK's types are template parameters, as they come from the user's own
// headers and differ between trees.
#ifndef TILECONF_FMHA_COMMON_CK_API_HPP
#define TILECONF_FMHA_COMMON_CK_API_HPP

#include <algorithm>
#include <iostream>
#include <optional>
#include <string_view>
#include <variant>

#include <ck_tile/host/kernel_launch.hpp>

#include <tileconf/detail/choice.hpp>
#include <tileconf/fmha_common/args.hpp>

namespace tileconf::detail {

inline constexpr float no_kernel = -1;

template <class Rows, class Args>
struct LinkedTable {
    Rows (*rows_on)(GpuTarget);
    std::span<const Launchable<Args>> (*kernels_on)(GpuTarget);
    const char* (*kernel_name)(GpuTarget, std::size_t place);

    // Gives what CK's launch_kernel gives, or no_kernel. It throws if HIP fails, as CK does.
    float start(GpuTarget target, const auto& pick, const Args& args, const ck_tile::stream_config& stream) const
    {
        if (pick.row == nullptr) return no_kernel;
        const auto kernels = kernels_on(target);
        const std::size_t place = place_of(pick, rows_on(target), kernels);
        if (stream.log_level_ > 0) std::cout << ", " << kernel_name(target, place) << std::flush;
        return ck_tile::launch_kernel(stream, [&](const ck_tile::stream_config& each) {
            ck_tile::hip_check_error(kernels[place].start(args, each.stream_id_));
        });
    }
};

constexpr std::optional<DataType> ck_fmha_dtype(std::string_view name)
{
    if (name == "fp16") return DataType::FP16;
    if (name == "bf16") return DataType::BF16;
    if (name == "fp32") return DataType::FP32;
    return {};
}

template <class Mask>
constexpr FmhaMaskType ck_fmha_mask(Mask mask)
{
    using enum FmhaMaskType;
    if (mask == Mask::no_mask) return NO_MASK;
    return mask == Mask::mask_top_left ? TOP_LEFT_CAUSAL : mask == Mask::mask_bottom_right ? BOTTOM_RIGHT_CAUSAL : GENERIC;
}

template <class Bias>
constexpr FmhaBiasType ck_fmha_bias(Bias bias)
{
    using enum FmhaBiasType;
    return bias == Bias::no_bias ? NONE : bias == Bias::alibi ? ALIBI : ELEMENTWISE;
}

template <class Args>
FmhaDropoutArgs ck_dropout(const Args& a)
{
    if (const auto* on_host = std::get_if<0>(&a.drop_seed_offset)) return {a.p_drop, on_host->first, on_host->second};
    const auto [seed, offset] = std::get<1>(a.drop_seed_offset);
    return {a.p_drop, 0, 0, static_cast<const std::uint64_t*>(seed), static_cast<const std::uint64_t*>(offset)};
}

template <class Args>
void take_ck_lengths(const Args& a, FmhaSequences& q, FmhaSequences& k)
{
    const auto integers = [](const void* data) { return static_cast<const std::int32_t*>(data); };
    q.starts = integers(a.seqstart_q_ptr);
    k.starts = integers(a.seqstart_k_ptr);
    k.lengths = integers(a.seqlen_k_ptr);
    if constexpr (requires { a.seqlen_q_ptr; }) q.lengths = integers(a.seqlen_q_ptr);
    if constexpr (requires { a.cu_seqlen_q_ptr; }) q.cumulative_lengths = integers(a.cu_seqlen_q_ptr);
    if constexpr (requires { a.cu_seqlen_k_ptr; }) k.cumulative_lengths = integers(a.cu_seqlen_k_ptr);
}

} // namespace tileconf::detail

#endif

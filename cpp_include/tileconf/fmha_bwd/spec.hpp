// Implements makeSpec, with rocm_ck's names and its order of checks.
#ifndef TILECONF_FMHA_BWD_SPEC_HPP
#define TILECONF_FMHA_BWD_SPEC_HPP

#include <tileconf/fmha_bwd/table.hpp>

namespace tileconf {

struct FmhaBwdDQDKDVSignature {
    DataType dtype = DataType::FP16;
    int hdim_q = 0;
    int hdim_v = 0;
    FmhaMode mode = FmhaMode::BATCH;
    GpuTarget target = GpuTarget::gfx942;
};

struct FmhaBwdDQDKDVAlgorithm {
    FmhaBiasType bias_type = FmhaBiasType::NONE;
    bool has_bias_grad = false;
    FmhaMaskType mask_type = FmhaMaskType::NO_MASK;
    bool has_dropout = false;
    bool is_deterministic = false;
    int pad_hdim_q = 0;
    int pad_hdim_v = 0;
    int block_per_cu = -1; // -1 takes the row's occupancy
    bool tr_load = false;
};

struct FmhaBwdDQDKDVConfig {
    FmhaBwdDQDKDVSignature signature{};
    FmhaBwdDQDKDVAlgorithm algorithm{};
};

struct FmhaBwdDQDKDVSpec {
    DataType dtype;
    int hdim_q;
    int hdim_v;
    FmhaMode mode;
    GpuTarget target;
    FmhaBiasType bias_type;
    bool has_bias_grad;
    FmhaMaskType mask_type;
    bool has_dropout;
    bool is_deterministic;
    int pad_hdim_q;
    int pad_hdim_v;
    int block_per_cu;
    int block_size;
    int block_n0;
    bool tr_load;

    constexpr bool operator==(const FmhaBwdDQDKDVSpec&) const = default;
};

namespace detail {

constexpr bool is_hdim_pad(int pad) { return pad == 0 || pad == 1 || pad == 8; }

// The table's makeSpec has checked the dtype and the head dimensions.
constexpr FmhaBwdDQDKDVSpec finish_spec(FmhaBwdRows rows, const FmhaBwdDQDKDVConfig& config)
{
    const FmhaBwdDQDKDVSignature& s = config.signature;
    const FmhaBwdDQDKDVAlgorithm& a = config.algorithm;
    require(s.mode != FmhaMode::GROUP || a.pad_hdim_q != 0 || a.pad_hdim_v != 0,
            "tileconf: group mode requires padding");
    require(!a.has_bias_grad || a.bias_type != FmhaBiasType::NONE,
            "tileconf: has_bias_grad requires bias_type != NONE");
    require(is_hdim_pad(a.pad_hdim_q), "tileconf: pad_hdim_q must be 0, 1, or 8");
    require(is_hdim_pad(a.pad_hdim_v), "tileconf: pad_hdim_v must be 0, 1, or 8");
    require(a.mask_type <= FmhaMaskType::GENERIC,
            "tileconf: mask_type must be NO_MASK, TOP_LEFT_CAUSAL, BOTTOM_RIGHT_CAUSAL, or GENERIC");
    const FmhaBwdDQDKDVTileConfig tile = general_fmha_bwd_row(rows, s.hdim_q, s.hdim_v, s.dtype, s.target, a.tr_load);
    require(a.block_per_cu > 0 || a.block_per_cu == -1, "tileconf: block_per_cu must be positive, or -1");
    return {
        .dtype = s.dtype,
        .hdim_q = s.hdim_q,
        .hdim_v = s.hdim_v,
        .mode = s.mode,
        .target = s.target,
        .bias_type = a.bias_type,
        .has_bias_grad = a.has_bias_grad,
        .mask_type = a.mask_type,
        .has_dropout = a.has_dropout,
        .is_deterministic = a.is_deterministic,
        .pad_hdim_q = a.pad_hdim_q,
        .pad_hdim_v = a.pad_hdim_v,
        .block_per_cu = a.block_per_cu == -1 ? tile.occupancy : a.block_per_cu,
        .block_size = tile.block_size(),
        .block_n0 = tile.bn0,
        .tr_load = tile.trload,
    };
}

} // namespace detail
} // namespace tileconf

#endif

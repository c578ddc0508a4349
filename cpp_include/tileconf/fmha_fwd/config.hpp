// Declares the config and the problem of an FMHA forward kernel. Field names follow CK's generator.
#ifndef TILECONF_FMHA_FWD_CONFIG_HPP
#define TILECONF_FMHA_FWD_CONFIG_HPP

#include <tileconf/fmha_common/types.hpp>
#include <tileconf/fmha_fwd/plain_types.hpp>

namespace tileconf {

// r*0 and w*0 are the warp grid and warp tile of S = QK^T, and r*1 and w*1 those of O = PV.
struct FmhaFwdTileConfig {
    int hdim_q = 0, hdim_v = 0;
    int bm0 = 0, bn0 = 0, bk0 = 0, bn1 = 0, bk1 = 0, bk0max = 0;
    int rm0 = 0, rn0 = 0, rk0 = 0, rm1 = 0, rn1 = 0, rk1 = 0;
    int wm0 = 0, wn0 = 0, wk0 = 0, wm1 = 0, wn1 = 0, wk1 = 0;
    int occupancy = -1; // -1 leaves it to CK
    FmhaFwdPipeline pipeline = FmhaFwdPipeline::qr;
    DataType dtype = DataType::FP16;
    GpuTarget target = GpuTarget::gfx942;
    FmhaFwdFeatures features{};
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};

    constexpr int num_warps() const { return static_cast<int>(detail::max_of(rm0 * rn0 * rk0, rm1 * rn1 * rk1)); }
    constexpr int block_size(GpuTarget on) const { return num_warps() * wavefrontSize(on); }
    constexpr int block_size() const { return block_size(target); }

    constexpr bool operator==(const FmhaFwdTileConfig&) const = default;
};

// In group mode the sequence lengths are the longest in the batch.
struct FmhaFwdProblem {
    std::int64_t hdim_q = 0;
    std::int64_t hdim_v = 0;
    std::int64_t seqlen_q = 0;
    std::int64_t seqlen_k = 0;
    std::int64_t grid = 1; // batch times heads
    FmhaMaskType mask = FmhaMaskType::NO_MASK;
    FmhaMode mode = FmhaMode::BATCH;
    std::int64_t cu_count = 0;     // 0 is unknown, and then a row with a bound on cu_load does not match.
    std::int64_t max_seqlen_q = 0; // If positive, cu_load uses it in place of seqlen_q.

    // The workgroups for each thousand compute units, with tiles of this many queries. 0 if it is unknown.
    constexpr std::int64_t cu_load(std::int64_t rows) const
    {
        if (cu_count <= 0) return 0;
        const auto limited = [](std::int64_t value) { return detail::max_of(0, detail::min_of(value, INT32_MAX)); };
        const std::int64_t tiles = limited(((max_seqlen_q > 0 ? max_seqlen_q : seqlen_q) - 1 + rows) / rows);
        return detail::max_of(1, limited(1000 * limited(limited(grid) * tiles) / cu_count));
    }
};

} // namespace tileconf

#endif

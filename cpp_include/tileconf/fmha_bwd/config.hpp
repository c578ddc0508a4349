// Declares the config and the problem of an FMHA backward dQ/dK/dV kernel. Field and enum names follow rocm_ck's.
#ifndef TILECONF_FMHA_BWD_CONFIG_HPP
#define TILECONF_FMHA_BWD_CONFIG_HPP

#include <tileconf/fmha_bwd/plain_types.hpp>
#include <tileconf/fmha_common/types.hpp>

namespace tileconf {

// r*0 and w*0 are the warp grid and warp tile of GEMM0 and 2, *1 of GEMM1 and 3, r*2 of GEMM4.
struct FmhaBwdDQDKDVTileConfig {
    int hdim_q = 0, hdim_v = 0;
    int bm0 = 0, bn0 = 0, bk0 = 0, bk1 = 0, bk2 = 0, bk3 = 0, bk4 = 0;
    int rm0 = 0, rn0 = 0, rk0 = 0, wm0 = 0, wn0 = 0, wk0 = 0;
    int rm1 = 0, rn1 = 0, rk1 = 0, wm1 = 0, wn1 = 0, wk1 = 0;
    int rm2 = 0, rn2 = 0, rk2 = 0;
    int occupancy = 1; // -1 gives the compiler no hint
    int max_seq_q = 0; // bm0 in a decode row
    bool trload = false;
    bool tdm_kr_ktr = false;
    bool tdm_decode = false;
    int qdo_slots = 0;
    DataType dtype = DataType::FP16;
    GpuTarget target = GpuTarget::gfx942;
    FmhaBwdFeatures features{};
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};

    constexpr int num_warps() const { return rm0 * rn0 * rk0; }
    constexpr int block_size(GpuTarget on) const { return num_warps() * wavefrontSize(on); }
    constexpr int block_size() const { return block_size(target); }

    // The dropout layout flag, CK's IsWG32.
    constexpr bool is_wg32() const { return wm0 == 32; }

    constexpr bool operator==(const FmhaBwdDQDKDVTileConfig&) const = default;
};

// In group mode the sequence lengths are the longest in the batch.
struct FmhaBwdProblem {
    std::int64_t hdim_q = 0;
    std::int64_t hdim_v = 0;
    std::int64_t seqlen_q = 0;
    std::int64_t seqlen_k = 0;
    std::int64_t grid = 1; // batch times heads
    FmhaMaskType mask = FmhaMaskType::NO_MASK;
    FmhaMode mode = FmhaMode::BATCH;
};

} // namespace tileconf

#endif

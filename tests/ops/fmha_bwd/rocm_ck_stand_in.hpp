// Declares the names that rocm_ck's FMHA backward headers declare, with its types and its order of enumerators.
// Its own table is left out: getTileConfig is the one that docs/reference/cpp.md gives.
#pragma once

#include <cstdint>

namespace rocm_ck {

enum class DataType : std::uint8_t {
    FP64, FP32, FP16, BF16, FP8_FNUZ, BF8_FNUZ, FP8_OCP, BF8_OCP, I4, I8, I16, I32, I64, U8, U16, U32, U64,
};
enum class GpuTarget : std::uint8_t {
    gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1102, gfx1150, gfx1151, gfx1200, gfx1201, _count,
};
enum class FmhaMode { BATCH, GROUP };
enum class FmhaBiasType { NONE, ELEMENTWISE, ALIBI };
enum class FmhaMaskType { NO_MASK, TOP_LEFT_CAUSAL, BOTTOM_RIGHT_CAUSAL, GENERIC };

constexpr bool isCDNA(GpuTarget target) { return target <= GpuTarget::gfx950; }
constexpr bool isRDNA(GpuTarget target) { return !isCDNA(target); }
constexpr int wavefrontSize(GpuTarget target) { return isCDNA(target) ? 64 : 32; }

struct FmhaBwdDQDKDVTileConfig {
    int hdim_q, hdim_v, bm0, bn0, bk0, bk1, bk2, bk3, bk4;
    int rm0, rn0, rk0, wm0, wn0, wk0, rm1, rn1, rk1, wm1, wn1, wk1, rm2, rn2, rk2;
    int occupancy, max_seq_q;

    constexpr int num_warps() const { return rm0 * rn0 * rk0; }
    constexpr int block_size(GpuTarget target) const { return wavefrontSize(target) * num_warps(); }
};

} // namespace rocm_ck

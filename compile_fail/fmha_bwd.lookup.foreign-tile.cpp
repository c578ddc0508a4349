// expect: the general row needs trload or TDM, which this tile type cannot say
#include <tileconf/tables/fmha_bwd.hpp>

// Another library's types, which have no field for the TDM pipelines of gfx1250.
enum class DataType { FP16, BF16, FP32 };
enum class GpuTarget { gfx942, gfx1250 };
struct Tile
{
    int hdim_q, hdim_v, bm0, bn0, bk0, bk1, bk2, bk3, bk4;
    int rm0, rn0, rk0, wm0, wn0, wk0, rm1, rn1, rk1, wm1, wn1, wk1, rm2, rn2, rk2;
    int occupancy, max_seq_q;
};

#ifdef LEGAL_TWIN
constexpr auto tile = tileconf::fmha_bwd::getTileConfigAs<Tile>(64, 64, DataType::FP16, GpuTarget::gfx942);
#else
constexpr auto tile = tileconf::fmha_bwd::getTileConfigAs<Tile>(64, 64, DataType::FP16, GpuTarget::gfx1250);
#endif

static_assert(tile.bm0 > 0);

// Gives a table's tiles in the types of rocm_ck, which has enums and a tile struct of the same names as ours.
#ifndef TILECONF_FMHA_BWD_ROCM_CK_HPP
#define TILECONF_FMHA_BWD_ROCM_CK_HPP

#include <tileconf/fmha_bwd/table.hpp>

namespace tileconf::detail {

// Matches by name, as the values differ. Any other type becomes FP64, which the lookup then refuses.
template <class Theirs>
constexpr DataType dtype_named_as(Theirs dtype)
{
    if (dtype == Theirs::FP16) return DataType::FP16;
    if (dtype == Theirs::BF16) return DataType::BF16;
    return dtype == Theirs::FP32 ? DataType::FP32 : DataType::FP64;
}

template <class Tile>
constexpr Tile tile_as(const FmhaBwdDQDKDVTileConfig& ours, bool tr_load)
{
    require(ours.trload == tr_load && !ours.tdm_kr_ktr && !ours.tdm_decode,
            "tileconf: the general row needs trload or TDM, which this tile type cannot say");
    return {.hdim_q = ours.hdim_q, .hdim_v = ours.hdim_v, .bm0 = ours.bm0, .bn0 = ours.bn0,
            .bk0 = ours.bk0, .bk1 = ours.bk1, .bk2 = ours.bk2, .bk3 = ours.bk3, .bk4 = ours.bk4,
            .rm0 = ours.rm0, .rn0 = ours.rn0, .rk0 = ours.rk0, .wm0 = ours.wm0, .wn0 = ours.wn0, .wk0 = ours.wk0,
            .rm1 = ours.rm1, .rn1 = ours.rn1, .rk1 = ours.rk1, .wm1 = ours.wm1, .wn1 = ours.wn1, .wk1 = ours.wk1,
            .rm2 = ours.rm2, .rn2 = ours.rn2, .rk2 = ours.rk2,
            .occupancy = ours.occupancy, .max_seq_q = ours.max_seq_q};
}

} // namespace tileconf::detail

#endif

// The parameter lists of upstream's WMMA grouped op and its kernel, over CK 2025.11's ungrouped op and with no
// kernel body. It shows that the bridge is well-formed for these lists and what it launches, and no more.
#pragma once

#include <ck/tensor_operation/gpu/device/impl/device_gemm_wmma_cshuffle_v3.hpp>

namespace ck::tensor_operation::device {

template <class Grid, class Record, bool main_loop, class ALayout, class BLayout, class DsLayout, class CLayout,
          class As, class Bs, class Ds, class C, InMemoryDataOperationEnum, class TileMap, class GroupedTileMap,
          class AOp, class BOp, class COp, index_t occupancy, TailNumber, GemmSpecialization>
__global__ void kernel_grouped_gemm_wmma_fixed_nk(
    const void CK_CONSTANT_ADDRESS_SPACE*, index_t /* groups */, index_t /* grid of each */, index_t /* split */, AOp,
    BOp, COp)
{
}

template <class ALayout, class BLayout, class DsLayout, class CLayout, class A, class B, class Acc, class Shuffle,
          class Ds, class C, class AOp, class BOp, class COp, GemmSpecialization spec, index_t threads, index_t m,
          index_t n, index_t k, index_t a_k1, index_t b_k1, index_t wmma_m, index_t wmma_n, index_t repeat_m,
          index_t repeat_n, class ACluster, class AArrange, class AAccess, index_t a_axis, index_t a_load,
          index_t a_store, bool a_pad, class BCluster, class BArrange, class BAccess, index_t b_axis, index_t b_load,
          index_t b_store, bool b_pad, index_t shuffle_m, index_t shuffle_n, class CCluster, index_t c_store,
          BlockGemmPipelineScheduler scheduler, BlockGemmPipelineVersion version, class ACompute, class BCompute>
struct DeviceGroupedGemm_Wmma_Fixed_Nk {
    using Ungrouped = DeviceGemm_Wmma_CShuffleV3<
        ALayout, BLayout, CLayout, A, B, C, Acc, Shuffle, AOp, BOp, COp, spec, threads, m, n, k, a_k1, b_k1, wmma_m,
        wmma_n, repeat_m, repeat_n, ACluster, AArrange, AAccess, a_axis, a_load, a_store, a_pad, BCluster, BArrange,
        BAccess, b_axis, b_load, b_store, b_pad, shuffle_m, shuffle_n, CCluster, c_store, scheduler, version, ACompute,
        BCompute>;
    struct GridwiseGemm;
    struct Block2ETileMap;
    struct GroupedGemmBlock2ETileMap;
};

} // namespace ck::tensor_operation::device

// Uses every public name of the lookup headers of release 0.1.
#include <tileconf/tables/attention.hpp>
#include <tileconf/tables/dense.hpp>
#include <tileconf/tables/experts.hpp>
#include <tileconf/tables/gemm_pool.hpp>
#include <tileconf/tables/ragged.hpp>
#include <tileconf/tables/scaled.hpp>

// Programs store enums as numbers, so the released ones keep theirs.
template <class... Enums>
constexpr bool count_from_zero(Enums... values)
{
    int next = 0;
    return ((static_cast<int>(values) == next++) && ...);
}

namespace shared {
using namespace tileconf;
using enum DataType;
using enum GpuTarget;

static_assert(count_from_zero(FP64, FP32, FP16, BF16, FP8_FNUZ, BF8_FNUZ, FP8_OCP, BF8_OCP, I4, I8, I16, I32, I64,
                              U8, U16, U32, U64, FP8, BF8, FP4, FP6, BF6));
static_assert(count_from_zero(gfx908, gfx90a, gfx942, gfx950, gfx1100, gfx1101, gfx1102, gfx1103, gfx1150, gfx1151,
                              gfx1152, gfx1153, gfx1200, gfx1201, gfx1250));
static_assert(count_from_zero(CkRevision::unspecified, CkRevision::v2025_11, CkRevision::v2026_11));
static_assert(count_from_zero(Strictness::errors, Strictness::warnings_too));
static_assert(wavefrontSize(gfx942) == 64 && isCDNA(gfx950) && isRDNA(gfx1201) && !isRDNA(gfx1250));
static_assert(Bounds{.min = 1, .max = 4}.contains(4) && Mnk{.m = 1, .n = 2, .k = 3} == Mnk{1, 2, 3});
} // namespace shared

namespace gemm {
using namespace acme::tiles;
using enum Layout;
using enum Pipeline;

static_assert(count_from_zero(rcr, rrr, crr, ccr, rcc, rrc, crc, ccc));
static_assert(count_from_zero(mem, compv3, compv4, compv5, compv6, comp_async, comp_tdm, comp_tdm_v2, comp_tdm_v3,
                              comp_tdm_pc, preshufflev2, preshuffle_tdm));
static_assert(count_from_zero(Scheduler::intrawave, Scheduler::interwave, Scheduler::default_));
static_assert(count_from_zero(Epilogue::cshuffle, Epilogue::default_, Epilogue::tdm, Epilogue::tdmstaged));
static_assert(count_from_zero(GemmStreamK::none, GemmStreamK::atomic, GemmStreamK::linear, GemmStreamK::tree));

constexpr GemmConfig by_hand{
    .target = GpuTarget::gfx942,
    .dtype = DataType::FP16,
    .layout = rcr,
    .tile = {128, 128, 64},
    .warps = {2, 2, 1},
    .warp_tile = {32, 32, 16},
    .pipeline = compv3,
    .scheduler = Scheduler::intrawave,
    .epilogue = Epilogue::cshuffle,
    .pad = Pad{.m = true, .n = true, .k = true},
    .persistent = false,
    .blocks_per_cu = 1,
    .ring = Ring{.slots = 4, .lag = 0},
    .ck = CkRevision::v2026_11,
    .allow = Waivers{},
    .stream_k = GemmStreamK::none,
    .vector = GemmVectors{.a = 0, .b = 0, .c = 0},
};
constexpr GemmProblem problem{
    .m = 200, .n = 4096, .k = 512, .stride_a = 512, .stride_b = 0, .stride_c = 0, .split_k = 1, .cu_count = 304};

static_assert(validate(by_hand) && tileconf::validate(by_hand, Strictness::warnings_too));
static_assert(getTileConfig(DataType::FP16, rcr, GpuTarget::gfx942) == by_hand);
static_assert(by_hand.block_size() == 256 && by_hand.num_warps() == 4 && ldsBytes(by_hand) == 32768);
static_assert(by_hand.vector_widths().a == 8 && canRun(by_hand, problem));
static_assert(select(problem, DataType::BF16, rcr, GpuTarget::gfx942)->pipeline == mem);
static_assert(select(problem, DataType::FP32, rcr, GpuTarget::gfx942) == nullptr);
static_assert(candidates(GpuTarget::gfx942).size() == 7);
static_assert(candidates({DataType::FP8_FNUZ, DataType::BF8, DataType::BF16}, rcr, GpuTarget::gfx942).size() == 1);
static_assert(GemmTypes{DataType::I8}.c == DataType::I32);
static_assert(validate({.tile = {256, 256, 128}, .warps = {2, 2, 1}, .warp_tile = {32, 32, 16},
                        .allow = waive("lds-capacity", "register-spill")}));

namespace ragged = tileconf::ragged;
constexpr GemmProblem long_k{.m = 64, .n = 64, .k = 8192};
constexpr GemmConfig stream_k = *ragged::select(long_k, DataType::FP16, rcr, GpuTarget::gfx942);
constexpr GemmPreparation preparation = stream_k.preparation(long_k);
static_assert(stream_k.stream_k == GemmStreamK::linear && preparation.zeroed_workspace_bytes > 0 && !preparation.zero_c);
static_assert(preparation.workspace_bytes == workspaceBytes(stream_k, long_k));
static_assert(ragged::select({.m = 3, .n = 5, .k = 7}, DataType::FP16, rcr, GpuTarget::gfx942)->vector.a == 1);
static_assert(tileconf::gemm_pool::candidates(GpuTarget::gfx1201).size() == 4);
} // namespace gemm

namespace fmha_bwd {
using namespace tileconf::attention;

static_assert(count_from_zero(FmhaMode::BATCH, FmhaMode::GROUP));
static_assert(count_from_zero(FmhaBiasType::NONE, FmhaBiasType::ELEMENTWISE, FmhaBiasType::ALIBI));
static_assert(count_from_zero(FmhaMaskType::NO_MASK, FmhaMaskType::TOP_LEFT_CAUSAL, FmhaMaskType::BOTTOM_RIGHT_CAUSAL,
                              FmhaMaskType::GENERIC));
static_assert(count_from_zero(FmhaMaskKind::NONE, FmhaMaskKind::SIMPLIFIED, FmhaMaskKind::CAUSAL, FmhaMaskKind::GENERIC));
static_assert(count_from_zero(FmhaDropout::NONE, FmhaDropout::ON, FmhaDropout::STORE_RANDVAL));

constexpr FmhaBwdDQDKDVTileConfig by_hand{
    .hdim_q = 128, .hdim_v = 128,
    .bm0 = 16, .bn0 = 128, .bk0 = 128, .bk1 = 16, .bk2 = 128, .bk3 = 16, .bk4 = 32,
    .rm0 = 1, .rn0 = 4, .rk0 = 1, .wm0 = 16, .wn0 = 16, .wk0 = 32,
    .rm1 = 4, .rn1 = 1, .rk1 = 1, .wm1 = 16, .wn1 = 16, .wk1 = 16,
    .rm2 = 1, .rn2 = 4, .rk2 = 1,
    .occupancy = 1, .max_seq_q = 0, .trload = false, .tdm_kr_ktr = false, .tdm_decode = false, .qdo_slots = 0,
    .dtype = DataType::BF16,
    .target = GpuTarget::gfx950,
    .features = FmhaBwdFeatures{.mode = FmhaMode::BATCH, .mask = FmhaMaskKind::NONE, .bias = FmhaBiasType::NONE,
                                .dbias = false, .dropout = FmhaDropout::NONE, .deterministic = false,
                                .pad_hdim_q = 0, .pad_hdim_v = 0},
    .ck = CkRevision::unspecified,
    .allow = {},
};
constexpr FmhaBwdProblem problem{.hdim_q = 96, .hdim_v = 96, .seqlen_q = 64, .seqlen_k = 256, .grid = 8,
                                 .mask = FmhaMaskType::NO_MASK, .mode = FmhaMode::BATCH};

static_assert(validate(by_hand) && getTileConfig(128, 128, DataType::BF16, GpuTarget::gfx950) == by_hand);
static_assert(by_hand.block_size() == 256 && by_hand.block_size(GpuTarget::gfx1201) == 128);
static_assert(by_hand.num_warps() == 4 && !by_hand.is_wg32() && ldsBytes(by_hand) == 65536 && canRun(by_hand, problem));
static_assert(*select(problem, DataType::BF16, GpuTarget::gfx950) ==
              getTileConfig(128, 128, DataType::BF16, GpuTarget::gfx950, true));
static_assert(candidates(128, 128, DataType::BF16, GpuTarget::gfx950).size() == 2);
static_assert(candidates(GpuTarget::gfx1201)[0].allow == waive("register-spill"));

constexpr FmhaBwdDQDKDVConfig request{
    .signature = FmhaBwdDQDKDVSignature{.dtype = DataType::BF16, .hdim_q = 128, .hdim_v = 128,
                                        .mode = FmhaMode::GROUP, .target = GpuTarget::gfx950},
    .algorithm = FmhaBwdDQDKDVAlgorithm{.bias_type = FmhaBiasType::ELEMENTWISE, .has_bias_grad = true,
                                        .mask_type = FmhaMaskType::GENERIC, .has_dropout = true,
                                        .is_deterministic = true, .pad_hdim_q = 8, .pad_hdim_v = 8,
                                        .block_per_cu = -1, .tr_load = false},
};
static_assert(makeSpec(request) == FmhaBwdDQDKDVSpec{
    .dtype = DataType::BF16, .hdim_q = 128, .hdim_v = 128, .mode = FmhaMode::GROUP, .target = GpuTarget::gfx950,
    .bias_type = FmhaBiasType::ELEMENTWISE, .has_bias_grad = true, .mask_type = FmhaMaskType::GENERIC,
    .has_dropout = true, .is_deterministic = true, .pad_hdim_q = 8, .pad_hdim_v = 8, .block_per_cu = 1,
    .block_size = 256, .block_n0 = 128, .tr_load = false});
} // namespace fmha_bwd

namespace grouped_gemm {
using namespace tileconf::experts;

static_assert(count_from_zero(GemmGroupedOp::auto_, GemmGroupedOp::wmma, GemmGroupedOp::xdl));
static_assert(count_from_zero(GemmGroupedPipeline::v1, GemmGroupedPipeline::v2, GemmGroupedPipeline::v3));

constexpr GemmGroupedConfig by_hand{
    .target = GpuTarget::gfx942,
    .dtype = GemmTypes{DataType::FP16},
    .layout = Layout::rcr,
    .tile = {128, 128, 64},
    .warps = {2, 2, 1},
    .warp_tile = {32, 32, 16},
    .device_op = GemmGroupedOp::xdl,
    .pipeline = GemmGroupedPipeline::v1,
    .scheduler = Scheduler::intrawave,
    .pad = Pad{true, true, true},
    .vector = GemmVectors{8, 8, 8},
    .k1 = GemmGroupedK1{.a = 8, .b = 8},
    .lds_pad = GemmGroupedLdsPad{.a = true, .b = true},
    .cluster_a = GemmGroupedCluster{.k0 = 8, .mn = 32, .k1 = 1},
    .cluster_b = {8, 32, 1},
    .cluster_c = GemmGroupedMn{.m = 32, .n = 8},
    .shuffle = {1, 1},
    .prefetch = 1,
    .ck = CkRevision::unspecified,
    .allow = {},
};
constexpr GemmGroupedProblem problem{.m = {100, 0, 156}, .n = 4096, .k = 1024, .stride_a = 0, .stride_b = 0,
                                     .stride_c = 0, .split_k = 2, .cu_count = 0};
constexpr int small_groups[] = {8, 24};
constexpr GemmGroupSizes sizes = small_groups;

static_assert(validate(by_hand) && canRun(by_hand, problem) && workspaceBytes(by_hand, problem) > 0);
static_assert(by_hand.block_size() == 256 && by_hand.num_warps() == 4 && ldsBytes(by_hand) == 32992);
static_assert(getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942).resolved() == by_hand);
static_assert(sizes.groups == 2 && sizes.total == 32 && sizes.largest == 24 && sizes.common_factor == 8);
static_assert(select({.m = sizes, .n = 256, .k = 512}, DataType::FP16, Layout::rcr, GpuTarget::gfx942)->tile.m == 32);
static_assert(candidates(DataType::FP16, Layout::rcr, GpuTarget::gfx942).size() == 3);
static_assert(candidates(GpuTarget::gfx1200).size() == 1 && waive("lds-capacity") != Waivers{});
} // namespace grouped_gemm

namespace mx_gemm {
using namespace tileconf::scaled;

static_assert(count_from_zero(GemmMxScale::e8m0, GemmMxScale::e5m3, GemmMxScale::e4m3));

constexpr GemmMxConfig by_hand{
    .target = GpuTarget::gfx950,
    .dtype = GemmTypes{DataType::FP4, DataType::FP4, DataType::FP16},
    .layout = Layout::rcr,
    .scales = GemmMxScales{.block = 32, .a = GemmMxScale::e8m0, .b = GemmMxScale::e8m0},
    .tile = {128, 128, 256},
    .warps = {2, 2, 1},
    .warp_tile = {16, 16, 128},
    .pipeline = Pipeline::compv3,
    .epilogue = Epilogue::cshuffle,
    .scheduler = Scheduler::intrawave,
    .pad = Pad{},
    .blocks_per_cu = 1,
    .ck = CkRevision::unspecified,
    .allow = {},
};
constexpr GemmProblem problem{.m = 2048, .n = 4096, .k = 1024};
constexpr GemmMxScales fine{16, GemmMxScale::e4m3, GemmMxScale::e4m3};

static_assert(validate(by_hand) && getTileConfig(DataType::FP4, Layout::rcr, GpuTarget::gfx950) == by_hand);
static_assert(by_hand.block_size() == 256 && by_hand.num_warps() == 4 && ldsBytes(by_hand) == 65536);
static_assert(canRun(by_hand, problem) && workspaceBytes(by_hand, problem) > 0);
static_assert(select(problem, DataType::FP4, Layout::rcr, GpuTarget::gfx950)->tile.m == 256);
static_assert(select(problem, DataType::FP4, Layout::rcr, GpuTarget::gfx1250, fine)->pipeline == Pipeline::comp_tdm);
static_assert(getTileConfig(DataType::FP4, Layout::rcr, GpuTarget::gfx1250, fine).scales == fine);
static_assert(candidates(DataType::FP4, Layout::rcr, GpuTarget::gfx1250, fine).size() == 1);
static_assert(candidates(GpuTarget::gfx950).size() == 4 && waive("lds-capacity") != Waivers{});
} // namespace mx_gemm

// A lookup with a size that is known only at run time.
int main(int argc, char**)
{
    using namespace acme::tiles;
    const GemmConfig* row = select({.m = argc, .n = 192, .k = 64}, DataType::FP16, Layout::rcr, GpuTarget::gfx950);
    return row && row->tile.n == 192 ? 0 : 1;
}

// The C++ API on the shipped tables. It is released, so these lines only ever grow.
#include <tileconf/tables/fmha_bwd.hpp>
#include <tileconf/tables/gemm.hpp>
#include <tileconf/tables/gemm_candidates.hpp>

namespace bwd = tileconf::fmha_bwd;
using bwd::DataType, bwd::GpuTarget, tileconf::Layout;

constexpr auto general = bwd::getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx942);
static_assert(general.bm0 == 16 && general.bn0 == 128 && general.num_warps() == 4);
static_assert(general.block_size(GpuTarget::gfx942) == 256 && general.block_size(GpuTarget::gfx1201) == 128);
static_assert(bwd::ldsBytes(general) == 65536);
static_assert(!bwd::getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx950).trload);
static_assert(bwd::getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx950, true).bn0 == 192);
static_assert(bwd::getTileConfig(64, 64, DataType::FP32, GpuTarget::gfx90a).wk0 == 16);
static_assert(bwd::candidates(128, 128, DataType::BF16, GpuTarget::gfx950).size() == 4);
static_assert(bwd::candidates(128, 64, DataType::BF16, GpuTarget::gfx950).empty());
static_assert(bwd::wavefrontSize(GpuTarget::gfx90a) == 64 && bwd::isCDNA(GpuTarget::gfx950));
static_assert(bwd::isRDNA(GpuTarget::gfx1151) && !bwd::isRDNA(GpuTarget::gfx942));

constexpr auto spec = bwd::makeSpec({
    .signature = {.dtype = DataType::BF16, .hdim_q = 64, .hdim_v = 64, .mode = bwd::FmhaMode::GROUP},
    .algorithm = {.bias_type = bwd::FmhaBiasType::ELEMENTWISE, .has_bias_grad = true, .pad_hdim_q = 8},
});
static_assert(spec.target == GpuTarget::gfx942 && spec.has_bias_grad && spec.pad_hdim_q == 8 && spec.pad_hdim_v == 0);
static_assert(spec.block_per_cu == 1 && spec.block_size == 256 && spec.block_n0 == 128);

constexpr bwd::FmhaBwdDQDKDVSignature rdna{.hdim_q = 64, .hdim_v = 64, .target = GpuTarget::gfx1201};
static_assert(bwd::makeSpec({rdna}).block_per_cu == -1 && bwd::makeSpec({rdna}).block_size == 128);
static_assert(bwd::makeSpec({rdna, {.block_per_cu = 3}}).block_per_cu == 3);

// Specs and configs can be template arguments.
template <auto value>
constexpr auto same = value;
static_assert(same<spec> == spec && same<general> == general);

namespace gemm = tileconf::gemm;
constexpr auto padded = gemm::getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942);
static_assert(padded.pad == gemm::Pad{true, true, true} && padded.block_size() == 256 && same<padded> == padded);
static_assert(gemm::select({.m = 16, .n = 64, .k = 128}, DataType::FP16, Layout::rcr, GpuTarget::gfx942)->tile.m == 16);
static_assert(tileconf::gemm_candidates::candidates(DataType::FP16, Layout::ccr, GpuTarget::gfx90a).size() == 4);

// An 8-bit float is found as FP8 and as the target's own encoding, but not as the other.
static_assert(gemm::candidates(DataType::FP8, Layout::rcr, GpuTarget::gfx950).size() == 2);
static_assert(gemm::candidates(DataType::FP8_OCP, Layout::rcr, GpuTarget::gfx950).size() == 2);
static_assert(gemm::candidates(DataType::FP8_FNUZ, Layout::rcr, GpuTarget::gfx950).empty());
static_assert(gemm::candidates({DataType::FP8, DataType::FP8, DataType::BF16}, Layout::rcr, GpuTarget::gfx950).empty());

constexpr gemm::GemmConfig by_hand{
    .target = GpuTarget::gfx942,
    .dtype = DataType::FP8_FNUZ,
    .tile = {128, 128, 64},
    .warps = {2, 2, 1},
    .warp_tile = {32, 32, 16},
};
static_assert(gemm::validate(by_hand) && by_hand.dtype.c == DataType::FP16 && gemm::ldsBytes(by_hand) == 16384);
static_assert(gemm::canRun(by_hand, {.m = 1, .n = 128, .k = 64}) && !gemm::canRun(by_hand, {.m = 1, .n = 64, .k = 64}));

// expect: no GEMM kernel takes this dtype on this target
#include <tileconf/tables/gemm.hpp>

using namespace tileconf::gemm;

#ifdef LEGAL_TWIN
constexpr auto dtype = DataType::BF16;
#else
constexpr auto dtype = DataType::U64;
#endif

consteval auto changed_row()
{
    auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942);
    config.dtype = dtype;
    return config;
}

static_assert(tileconf::gemm::validate(changed_row()));

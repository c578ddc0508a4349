// expect: unsupported GPU target
#include <tileconf/tables/gemm.hpp>

using namespace tileconf::gemm;

#ifdef LEGAL_TWIN
constexpr auto target = GpuTarget::gfx942;
#else
constexpr auto target = static_cast<GpuTarget>(200);
#endif

consteval auto changed_row()
{
    auto config = getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942);
    config.target = target;
    return config;
}

static_assert(tileconf::gemm::validate(changed_row()));

// expect: unsupported GPU target
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr auto target = GpuTarget::gfx942;
#else
constexpr auto target = static_cast<GpuTarget>(200);
#endif

consteval auto changed_row()
{
    auto config = getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx942);
    config.target = target;
    return config;
}

static_assert(tileconf::fmha_bwd::validate(changed_row()));

// expect: dtype must be FP16 or BF16
#include <tileconf/tables/fmha_bwd.hpp>

using namespace tileconf::fmha_bwd;

#ifdef LEGAL_TWIN
constexpr auto dtype = DataType::BF16;
#else
constexpr auto dtype = DataType::U64;
#endif

consteval auto changed_row()
{
    auto config = getTileConfig(128, 128, DataType::FP16, GpuTarget::gfx942);
    config.dtype = dtype;
    return config;
}

static_assert(tileconf::fmha_bwd::validate(changed_row()));

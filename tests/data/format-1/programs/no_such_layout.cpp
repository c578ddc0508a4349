// expect: no tile config for this layout
#include <tileconf/tables/ragged.hpp>

using namespace tileconf::ragged;

#ifdef LEGAL_TWIN
constexpr Layout layout = Layout::rcr;
#else
constexpr Layout layout = Layout::crr;
#endif

static_assert(getTileConfig(DataType::FP16, layout, GpuTarget::gfx942).block_size() > 0);

// Prints the tile that configs/dense.yaml picks for a few problems.
#include <cstdio>
#include <initializer_list>

#include <tileconf/tables/dense.hpp>

using tileconf::DataType, tileconf::GpuTarget, tileconf::Layout;

static_assert(tileconf::dense::getTileConfig(DataType::FP16, Layout::rcr, GpuTarget::gfx942).block_size() == 256);

int main()
{
    for (const int m : {16, 1000}) {
        const tileconf::GemmConfig* config =
            tileconf::dense::select({.m = m, .n = 4096, .k = 4096}, DataType::FP16, Layout::rcr, GpuTarget::gfx942);
        if (config == nullptr) {
            std::fprintf(stderr, "no row for m = %d\n", m);
            return 1;
        }
        std::printf("m = %d: %dx%dx%d\n", m, config->tile.m, config->tile.n, config->tile.k);
    }
}

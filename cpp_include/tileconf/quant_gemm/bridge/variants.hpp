// Names the kernels of a quantised GEMM, one for each way that its K loop can end, and picks among them.
#ifndef TILECONF_QUANT_GEMM_BRIDGE_VARIANTS_HPP
#define TILECONF_QUANT_GEMM_BRIDGE_VARIANTS_HPP

#include <array>
#include <utility>

#include <tileconf/quant_gemm/bridge/device_op.hpp>

namespace tileconf::detail::bridge::classic {

template <class Id, bool atomic>
class QuantVariants {
    using Grid = quant_gemm_main_grid<Id>;
    using Pipe = typename Grid::BlockwiseGemmPipe;
    static constexpr GemmQuantConfig c = config_of<Id>;

    // Naming a variant here is what instantiates it.
    template <bool loops, ck::TailNumber tail>
    static auto variant()
    {
        constexpr int waves = quant_gemm_rules::occupancy(c);
        constexpr bool two = quant_gemm_rules::has_two_buffers(c), in_blocks = c.scale == GemmQuantScale::block;
#define TILECONF_KERNEL(suffix) &ck::kernel_gemm_xdl_cshuffle_v3##suffix<Grid, loops, store<atomic>, waves, tail>
        if constexpr (in_blocks && c.preshuffle && two) return TILECONF_KERNEL(_multi_d_blockscale_b_preshuffle_2lds);
        else if constexpr (in_blocks && c.preshuffle) return TILECONF_KERNEL(_multi_d_blockscale_b_preshuffle);
        else if constexpr (in_blocks) return TILECONF_KERNEL();
        else if constexpr (c.preshuffle && two) return TILECONF_KERNEL(_multi_d_b_preshuffle_2lds);
        else if constexpr (c.preshuffle) return TILECONF_KERNEL(_multi_d_b_preshuffle);
        else if constexpr (two) return TILECONF_KERNEL(_multi_d_2lds);
        else return TILECONF_KERNEL(_multi_d);
#undef TILECONF_KERNEL
    }

    // CK's own pipeline says how a loop over that many tiles ends.
    template <int k_tiles>
    static auto variant_for()
    {
        return variant<Pipe::BlockHasHotloop(k_tiles), Pipe::BlockLoopTailNum(k_tiles)>();
    }

    // Past the prefetch stages, the tails repeat. Their period is the number of stages in the plain v2, else 1 or 2.
    static constexpr int fewest = quant_gemm_rules::fewest_k_tiles(c);
    static constexpr int stages = Pipe::PrefetchStages;
    static constexpr int period = c.pipeline == GemmQuantPipeline::v2 && !c.preshuffle ? stages : 2;
    static_assert(!validating || stages == quant_gemm_rules::prefetch_stages(c),
                  "tileconf: this Composable Kernel's pipeline has another number of stages");

public:
    static auto kernel_for(int k_tiles)
    {
        const int alike = k_tiles <= stages ? k_tiles : stages + 1 + (k_tiles - stages - 1) % period;
        return []<int... more>(std::integer_sequence<int, more...>, int index) {
            return std::array{variant_for<fewest + more>()...}[index];
        }(std::make_integer_sequence<int, stages + period + 1 - fewest>{}, std::max(alike - fewest, 0));
    }
};

} // namespace tileconf::detail::bridge::classic

#endif

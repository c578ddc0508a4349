// Turns a quantised GEMM config into one of four device ops of classic CK, and a launch into that op's argument.
#ifndef TILECONF_QUANT_GEMM_BRIDGE_DEVICE_OP_HPP
#define TILECONF_QUANT_GEMM_BRIDGE_DEVICE_OP_HPP

#include <tileconf/bridge/classic_ck_setup.hpp>
#include <tileconf/bridge/gemm_operands.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/quant_gemm/args.hpp>

#include <ck/ck.hpp>
#include <ck/tensor_operation/gpu/device/impl/device_gemm_multiple_d_xdl_cshuffle_v3.hpp>
#include <ck/tensor_operation/gpu/device/impl/device_gemm_multiple_d_xdl_cshuffle_v3_ab_scale.hpp>
#include <ck/tensor_operation/gpu/device/impl/device_gemm_multiple_d_xdl_cshuffle_v3_b_preshuffle.hpp>
#include <ck/tensor_operation/gpu/device/impl/device_gemm_multiple_d_xdl_cshuffle_v3_blockscale_bpreshuffle.hpp>

#include <tileconf/bridge/classic_ck_types.hpp>

namespace tileconf::detail::bridge::classic {

// Applied to each sum as C is stored. One kernel serves launches with and without a bias.
struct ScaleRowwise {
    int has_bias = 0; // clang 22 leaves the copies of a bool in memory, and puts them in LDS.

    template <class C, class Sum>
    __device__ void operator()(C& c, const Sum& sum, const float& scale_b, const float& scale_a) const
    {
        c = ck::type_convert<C>(static_cast<float>(sum) * scale_b * scale_a);
    }

    // The parts of a split K are added up in C, so only the first brings the bias.
    template <class C, class Sum>
    __device__ void operator()(C& c, const Sum& sum, const float& scale_b, const float& scale_a, const C& bias) const
    {
        const float scaled = static_cast<float>(sum) * scale_b * scale_a;
        c = ck::type_convert<C>(has_bias != 0 && blockIdx.z == 0 ? scaled + ck::type_convert<float>(bias) : scaled);
    }
};

constexpr ck::BlockGemmPipelineVersion version_of(GemmQuantPipeline pipeline)
{
    using enum ck::BlockGemmPipelineVersion;
    constexpr ck::BlockGemmPipelineVersion versions[] = {v1, v2, v3, v4, v5};
    return versions[static_cast<int>(pipeline)];
}

template <class Id>
struct QuantTypes {
    static constexpr GemmQuantConfig c = config_of<Id>.resolved();
    static constexpr GemmGroupedMn repeats = quant_gemm_rules::repeats(c);
    static constexpr auto scheduler = c.scheduler == Scheduler::interwave ? ck::BlockGemmPipelineScheduler::Interwave
                                                                          : ck::BlockGemmPipelineScheduler::Intrawave;

    using Operand = typename Element<c.dtype.a>::type;
    using C = typename Element<c.dtype.c>::type;
    using Sum = std::conditional_t<c.dtype.a == DataType::I8, std::int32_t, float>;
};

using ByRows = Major<true>;
using ByColumns = Major<false>;
using RowsFirst = ck::Sequence<1, 0, 2>;

#define TILECONF_LOAD(cluster, width, k1_length, pad)                                  \
    ck::Sequence<cluster.k0, cluster.mn, cluster.k1>, RowsFirst, RowsFirst, 2, width, \
        std::clamp(k1_length / cluster.k1, 1, 16), pad
// From the tile on, all four ops take the same parameters. The arguments are the widths of C and of each D tensor.
#define TILECONF_TILING(...)                                                                                        \
    T::c.tile.m, T::c.tile.n, T::c.tile.k, T::c.k1.a, T::c.k1.b, T::c.warp_tile.m, T::c.warp_tile.n, T::repeats.m,  \
        T::repeats.n, TILECONF_LOAD(T::c.cluster_a, T::c.vector.a, T::c.k1.a, T::c.lds_pad.a),                      \
        TILECONF_LOAD(T::c.cluster_b, T::c.vector.b, T::c.k1.b, T::c.lds_pad.b), T::c.shuffle.m, T::c.shuffle.n,    \
        ck::Sequence<1, T::c.cluster_c.m, 1, T::c.cluster_c.n>, ck::Sequence<__VA_ARGS__>, T::scheduler,            \
        version_of(T::c.pipeline), typename T::Operand
#define TILECONF_ROWWISE(Layouts, Ds)                                                                               \
    ByRows, ByColumns, Layouts, ByRows, typename T::Operand, typename T::Operand, Ds, typename T::C,                \
        typename T::Sum, typename T::Sum, Pass, Pass, ScaleRowwise, specialization(T::c.pad), T::c.block_size()
#define TILECONF_BLOCK_SCALED                                                                                       \
    ByRows, ByColumns, ck::Tuple<>, ByRows, typename T::Operand, float, typename T::Operand, float, ck::Tuple<>,    \
        typename T::C, float, float, Pass, Pass, Pass, specialization(T::c.pad), T::c.block_size(), 1, 128, 128,    \
        TILECONF_TILING(T::c.vector.c)

// The row-wise ops read B's scales, A's and the bias as matrices of C's size, with a stride of 0.
template <class T>
consteval auto quant_op_identity()
{
    constexpr int width = T::c.vector.c;
    if constexpr (T::c.scale == GemmQuantScale::block && T::c.preshuffle) {
        return std::type_identity<device::DeviceGemmMultiD_BlockScale_Xdl_CShuffle_V3_BPreshuffle<TILECONF_BLOCK_SCALED>>{};
    } else if constexpr (T::c.scale == GemmQuantScale::block) {
        return std::type_identity<device::DeviceGemmMultiD_ABScale_Xdl_CShuffle_V3<TILECONF_BLOCK_SCALED>>{};
    } else if constexpr (T::c.preshuffle) {
        using Layouts = ck::Tuple<ByRows, ByColumns>;
        using Ds = ck::Tuple<float, float>;
        return std::type_identity<device::DeviceGemmMultiD_Xdl_CShuffle_V3_BPreshuffle<
            TILECONF_ROWWISE(Layouts, Ds), TILECONF_TILING(width, width, 1)>>{};
    } else {
        using Layouts = ck::Tuple<ByRows, ByColumns, ByRows>;
        using Ds = ck::Tuple<float, float, typename T::C>;
        return std::type_identity<device::DeviceGemmMultiD_Xdl_CShuffle_V3<
            TILECONF_ROWWISE(Layouts, Ds), TILECONF_TILING(width, width, 1, width)>>{};
    }
}

#undef TILECONF_LOAD
#undef TILECONF_TILING
#undef TILECONF_ROWWISE
#undef TILECONF_BLOCK_SCALED

template <class Id>
using QuantOp = typename decltype(quant_op_identity<QuantTypes<Id>>())::type;

// A class of our own makes the kernels' symbols short, and unique to their table and target.
template <class Id>
struct quant_gemm_main_grid : GridwiseOf<QuantOp<Id>> {};

template <class Id>
auto quant_argument(const GemmQuantArgs& args, const GemmOperands& o)
{
    using Op = QuantOp<Id>;
    using Grid = quant_gemm_main_grid<Id>;
    if constexpr (Id::config.scale == GemmQuantScale::block) {
        auto argument = Op::MakeArgument(o.a, o.b, {}, o.c, o.m, o.n, o.k, o.stride_a, o.stride_b, {}, o.stride_c,
                                         args.scale_a, args.scale_b, {}, {}, {});
        // As SetKBatch does. It is virtual, so calling it would instantiate all of CK's own launch code.
        argument.KBatch = o.split_k;
        argument.KRead = Grid::CalculateKRead(o.k, o.split_k);
        argument.KPadded = Grid::CalculateKPadded(o.k, o.split_k);
        argument.AK0 = Grid::CalculateAK0Padded(o.k, o.split_k);
        argument.BK0 = Grid::CalculateBK0Padded(o.k, o.split_k);
        return argument;
    } else if constexpr (Id::config.preshuffle) {
        return Op::MakeArgument(o.a, o.b, {args.scale_b, args.scale_a}, o.c, o.m, o.n, o.k, o.stride_a, o.stride_b, {},
                                o.stride_c, o.split_k, {}, {}, {});
    } else {
        // The kernel always loads a bias. Without one it reads B's scales, which are at least as long, and drops them.
        const void* bias = args.bias ? args.bias : args.scale_b;
        return Op::MakeArgument(o.a, o.b, {args.scale_b, args.scale_a, bias}, o.c, o.m, o.n, o.k, o.stride_a, o.stride_b,
                                {}, o.stride_c, o.split_k, {}, {}, {.has_bias = args.bias != nullptr});
    }
}

} // namespace tileconf::detail::bridge::classic

#endif

// The parameter lists of Composable Kernel 2026.11's scaled GEMM, with no kernel behind them. It shows that the
// bridge is well-formed C++ for these lists, and what it passes; it cannot show that CK accepts a config.
#pragma once

#include "../../cpp/kernels/ck_2026_mock.hpp"

namespace ck_tile {

struct pk_fp4_t;
struct pk_fp6x16_t;
struct pk_bf6x16_t;
struct e8m0_t;
struct e5m3_t;
struct e4m3_t;

template <class T, class... Known>
constexpr int place_among = [] {
    int place = 0;
    (void)((std::is_same_v<T, Known> || (++place, false)) || ...);
    return place;
}();

template <class T> constexpr int element_format = place_among<T, fp8_t, bf8_t, pk_fp6x16_t, pk_bf6x16_t, pk_fp4_t>;
template <class T> constexpr int scale_format = place_among<T, e8m0_t, e5m3_t, e4m3_t>;

template <class> struct Repeats;
template <int m, int n, int k, int wm, int wn, int wk, int xm, int xn, int xk>
struct Repeats<TileGemmShape<sequence<m, n, k>, sequence<wm, wn, wk>, sequence<xm, xn, xk>>> {
    static constexpr int pack(int repeats) { return TILECONF_KERNEL_WMMA || repeats % 2 != 0 ? 1 : 2; }
    static constexpr int MXdlPackEff = pack(m / wm / xm), NXdlPackEff = pack(n / wn / xn);
    static constexpr int KXdlPackEff = TILECONF_KERNEL_WMMA ? 4 : pack(k / xk);
};

template <class A, class B, class Acc, class Shape, class Traits, GemmPipelineScheduler scheduler, class AElementWise,
          class BElementWise, class ACompute, class BCompute, class AScale, class BScale, int block>
struct MxGemmPipelineProblem
    : UniversalGemmPipelineProblem<A, B, Acc, Shape, Traits, scheduler, AElementWise, BElementWise, ACompute, BCompute> {
    using Packs = Repeats<Shape>;
    static constexpr int a = element_format<A>, b = element_format<B>;
    static constexpr int scale_a = scale_format<AScale>, scale_b = scale_format<BScale>, scale_block = block;
};

template <class Partitioner, class Pipeline, class Epilogue>
struct MxGemmKernel : Pipeline::Packs {
    using Plain = GemmKernel<Partitioner, Pipeline, Epilogue>;
    static constexpr int kBlockSize = Plain::kBlockSize;

    struct KernelArgs : Plain::UniversalGemmKernel::KernelArgs {
        const std::array<const void*, 1> as_scale_ptr, bs_scale_ptr;
    };

    __device__ void operator()(KernelArgs) const
    {
        using P = Pipeline;
        asm volatile("; mock formats %0 %1 %2 %3 %4"
                     :
                     : "n"(P::a), "n"(P::b), "n"(P::scale_a), "n"(P::scale_b), "n"(P::scale_block));
    }
};

} // namespace ck_tile

// Builds the Composable Kernel type of one variant of a GEMM config.
#ifndef TILECONF_GEMM_BRIDGE_KERNEL_HPP
#define TILECONF_GEMM_BRIDGE_KERNEL_HPP

#include <tileconf/bridge/gemm_pipelines.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/gemm/bridge/variants.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<GemmConfig> = seen_in_gemm;

template <auto... rest>
constexpr bool pipeline_problem_takes = requires {
    typename ck_tile::UniversalGemmPipelineProblem<float, float, float, void, void, rest...>;
};

template <auto... store>
constexpr bool epilogue_problem_takes = requires {
    typename ck_tile::CShuffleEpilogueProblem<
        float, float, void, float, float, void, void, void, 1, 1, 1, 1, 1, 1, 1, false, store...>;
};

// Both hold in 2025.11. Later kernels decide each at run time.
constexpr bool ck_fixes_k_loop =
    pipeline_problem_takes<ck_tile::GemmPipelineScheduler::Intrawave, true, ck_tile::TailNumber::Full>;
constexpr bool ck_fixes_store = epilogue_problem_takes<ck_tile::memory_operation_enum::set>;

// The revisions differ in their templates' parameters. A list that ends in a pack is checked only where it is used.
template <auto... values>
struct Values {};

template <class A, class B, class Acc, class Shape, class Traits, auto... rest>
auto pipeline_problem(Values<rest...>) -> ck_tile::UniversalGemmPipelineProblem<A, B, Acc, Shape, Traits, rest...>;

template <class A, class B, class Acc, class Shape, class Traits, class... Compute, auto... loop, auto... widths>
auto pipeline_problem(Values<loop...>, Values<widths...>)
    -> ck_tile::UniversalGemmPipelineProblem<A, B, Acc, Shape, Traits, loop..., Compute..., widths...>;

// Later revisions have one for A and one for B.
template <class Loop, class T>
constexpr bool has_one_compute_type = requires {
    typename std::type_identity<decltype(
        pipeline_problem<T, T, T, void, void, void, void, T>(Loop{}, Values<true, 1, 1>{}))>;
};

constexpr ck_tile::TailNumber ck_tail(const GemmConfig& config, KLoop loop)
{
    using enum ck_tile::TailNumber;
    constexpr ck_tile::TailNumber counted[] = {Empty, One, Two, Three, Four, Five, Six, Seven};
    switch (config.pipeline) {
    case Pipeline::mem: return loop.tail == prefetch_stages(config) ? Full : counted[loop.tail];
    case Pipeline::compv3: return loop.hot_loop ? Full : loop.tail == 1 ? Odd : Even;
    case Pipeline::compv6: return loop.tail == 3 ? Odd : Even;
    case Pipeline::preshufflev2: return loop.tail == 1 ? Odd : Even;
    default: return counted[loop.tail];
    }
}

// A pipeline that ignores the setting needs a workgroup for each tile.
constexpr bool runs_persistent(const GemmConfig& config)
{
    return config.persistent && !gemm_rules::ignores_persistent(config);
}

// The pipeline and the epilogue.
template <class Id, KLoop loop, bool atomic>
struct CkGemmParts {
    static constexpr GemmConfig config = config_of<Id>;
    static constexpr bool double_buffered = is_double_buffered(config.pipeline);
    static constexpr int wave_groups = config.pipeline == Pipeline::compv5 ? 2 : 1;
    // compv6's shortest tail takes two tiles, unless CK has mended that. With K padded, the second is zeros.
    static constexpr bool compv6_may_get_one_tile = config.pipeline == Pipeline::compv6 && loop.tail <= 1;
    static constexpr bool pad_k = config.pad.k || (compv6_may_get_one_tile && !facts(config.ck).compv6_takes_one_tile);
    static constexpr bool fixed_widths = gemm_rules::has_fixed_widths(config);
    static constexpr bool fixed_loads = gemm_rules::has_fixed_loads(config);
    static constexpr GemmVectors widths = config.vector_widths();
    static constexpr int lds_access_bytes = static_cast<int>(gemm_rules::lds_access_bytes(config));
    static constexpr auto store =
        atomic ? ck_tile::memory_operation_enum::atomic_add : ck_tile::memory_operation_enum::set;

    using A = CkType<config.dtype.a>;
    using B = CkType<config.dtype.b>;
    using C = CkType<config.dtype.c>;
    using Acc = std::conditional_t<config.dtype.a == DataType::I8, std::int32_t, float>;
    using CLayout = CkLayout<is_c_row_major(config.layout)>;

    using Shape = CkShape<config.tile, config.warps, config.warp_tile>;

    template <auto... rest>
    struct TraitsWith {
        using type = ck_tile::TileGemmUniversalTraits<
            config.pad.m, config.pad.n, pad_k, double_buffered,
            CkLayout<is_a_row_major(config.layout)>, CkLayout<is_b_row_major(config.layout)>, CLayout,
            /*TransposeC=*/false, /*UseStructuredSparsity=*/false, runs_persistent(config), wave_groups, rest...>;
    };
    using Traits = typename std::conditional_t<fixed_loads && facts(config.ck).narrows_lds_accesses,
                                               TraitsWith<is_preshuffled(config), lds_access_bytes>,
                                               TraitsWith<is_preshuffled(config)>>::type;

    static consteval auto tail()
    {
        if constexpr (ck_fixes_k_loop && compv6_may_get_one_tile && facts(config.ck).compv6_takes_one_tile) {
            using Plain = decltype(pipeline_problem<A, B, Acc, Shape, Traits>(Values<>{}));
            return PipelineOf<config.pipeline>::template tail_of_one_tile<Plain>;
        } else {
            return ck_tail(config, loop);
        }
    }

    static consteval auto problem()
    {
        constexpr auto scheduler = ck_scheduler(config.scheduler);
        using Loop = std::conditional_t<
            ck_fixes_k_loop, Values<scheduler, loop.hot_loop, tail()>, Values<scheduler>>;
        using Widths = Values</*FixedVectorSize=*/true, widths.a, widths.b>;
        if constexpr (!fixed_loads) {
            return std::type_identity<decltype(pipeline_problem<A, B, Acc, Shape, Traits>(Loop{}))>{};
        } else if constexpr (has_one_compute_type<Loop, A>) {
            return std::type_identity<decltype(
                pipeline_problem<A, B, Acc, Shape, Traits, Unchanged, Unchanged, A>(Loop{}, Widths{}))>{};
        } else {
            return std::type_identity<decltype(
                pipeline_problem<A, B, Acc, Shape, Traits, Unchanged, Unchanged, A, B>(Loop{}, Widths{}))>{};
        }
    }

    using Problem = typename decltype(problem())::type;
    using CkPipeline = typename PipelineOf<config.pipeline>::template type<Problem, config.ring>;

    template <auto... rest>
    struct ShuffleProblemWith {
        using type = ck_tile::CShuffleEpilogueProblem<
            A, B, None, Acc, C, None, CLayout, Unchanged, config.tile.m, config.tile.n, config.warps.m, config.warps.n,
            config.warp_tile.m, config.warp_tile.n, config.warp_tile.k, /*isCTransposed=*/false, rest...>;
    };

    template <auto... rest>
    struct DefaultProblemWith {
        using type = ck_tile::DefaultGemm2DEpilogueProblem<
            A, B, None, Acc, C, None, CLayout, Unchanged, config.tile.m, config.tile.n, config.pad.m, config.pad.n,
            config.warp_tile.m, config.warp_tile.n, config.warp_tile.k, /*isCTransposed=*/false, rest...>;
    };

    static consteval auto shuffle_problem()
    {
        constexpr int width = fixed_widths ? widths.c : 1;
        if constexpr (ck_fixes_store) return ShuffleProblemWith<store, wave_groups, fixed_widths, width>{};
        else if constexpr (!facts(config.ck).cshuffle_knows_buffers) return ShuffleProblemWith<wave_groups, fixed_widths, width>{};
        else return ShuffleProblemWith<wave_groups, fixed_widths, width, /*BlockedXDLN_PerWarp=*/1, double_buffered>{};
    }

    static consteval auto epilogue_problem()
    {
        if constexpr (config.epilogue != Epilogue::default_) return shuffle_problem();
        // CK's raw stores have no atomic form for 32-bit elements.
        else if constexpr (ck_fixes_store) return DefaultProblemWith</*UseRawStore=*/!atomic, store>{};
        else return DefaultProblemWith<>{};
    }

    using CkEpilogue =
        typename EpilogueOf<config.epilogue>::template type<typename decltype(epilogue_problem())::type, CkPipeline>;

    // The host sizes the launch and picks the variant without CK, so hold its assumptions against CK here.
    template <class Kernel>
    static consteval bool agrees_with_host()
    {
        static_assert(Kernel::kBlockSize == config.block_size(), "tileconf: CK expects another workgroup size");
        static_assert(Kernel::UniversalGemmKernel::PersistentKernel == runs_persistent(config),
                      "tileconf: this Composable Kernel has no persistent form of this pipeline");
        if constexpr (ck_fixes_k_loop && config.pipeline == Pipeline::mem) {
            static_assert(CkPipeline::PrefetchStages == prefetch_stages(config),
                          "tileconf: CK prefetches to another depth");
        }
        return true;
    }
};

template <class Id, KLoop loop, bool atomic>
struct CkGemm {
    using Parts = CkGemmParts<Id, loop, atomic>;
    using Kernel = ck_tile::GemmKernel<ck_tile::GemmSpatiallyLocalTilePartitioner<typename Parts::Shape, 8, 4>,
                                       typename Parts::CkPipeline, typename Parts::CkEpilogue>;

    static __device__ __forceinline__ void run(const GemmOperands& operands)
    {
        if constexpr (validating) static_assert(Parts::template agrees_with_host<Kernel>());
        Kernel{}(ck_arguments<Kernel>(operands));
    }
};

} // namespace tileconf::detail::bridge

#endif

// Builds the Composable Kernel type of one variant of a GEMM config.
#ifndef TILECONF_GEMM_BRIDGE_KERNEL_HPP
#define TILECONF_GEMM_BRIDGE_KERNEL_HPP

#include <tileconf/bridge/gemm_pipelines.hpp>
#include <tileconf/bridge/verdict.hpp>
#include <tileconf/gemm/bridge/int8_to_bf16.hpp>
#include <tileconf/gemm/bridge/variants.hpp>

namespace tileconf::detail::bridge {

template <>
inline constexpr Seen seen_for<GemmConfig> = seen_in_gemm;

template <auto... rest>
constexpr bool pipeline_problem_takes = requires {
    typename ck_tile::UniversalGemmPipelineProblem<float, float, float, void, void, rest...>;
};

template <auto... rest>
constexpr bool epilogue_problem_takes = requires {
    typename ck_tile::CShuffleEpilogueProblem<
        float, float, void, float, float, void, void, void, 1, 1, 1, 1, 1, 1, 1, rest...>;
};

// In summer 2025 cshuffle's problem has one more number, the block size.
constexpr bool ck_takes_block_size = epilogue_problem_takes<1, false, ck_tile::memory_operation_enum::set>;

// Both hold up to 2025.11. Later kernels decide each at run time.
constexpr bool ck_fixes_k_loop =
    pipeline_problem_takes<ck_tile::GemmPipelineScheduler::Intrawave, true, ck_tile::TailNumber::Full>;
constexpr bool ck_fixes_store = ck_takes_block_size || epilogue_problem_takes<false, ck_tile::memory_operation_enum::set>;

// Some bugs were fixed in the months before compv6 was added, and their fixes have no name to detect. An "early" tree
// is one without compv6. The workarounds do no harm on a tree that has the fixes.
constexpr bool ck_has_early_faults = !TILECONF_CK_HAS_COMPV6;

// An early persistent loop lacks this barrier. It keeps a wave from filling LDS with the next tile's A and B while
// another still reads this tile's C there.
template <class CkEpilogue>
struct WithBarrierAfter : CkEpilogue {
    template <class Window, class Tile, class Ds>
    __device__ __forceinline__ void operator()(Window& c, const Tile& tile, const Ds& ds, void* lds)
    {
        CkEpilogue::operator()(c, tile, ds, lds);
        ck_tile::block_sync_lds();
    }
};

template <class A, class B, class Acc, class Shape, class Traits, auto... rest>
auto pipeline_problem(Values<rest...>) -> ck_tile::UniversalGemmPipelineProblem<A, B, Acc, Shape, Traits, rest...>;

template <class A, class B, class Acc, class Shape, class Traits, class... Compute, auto... loop, auto... widths>
auto pipeline_problem(Values<loop...>, Values<widths...>)
    -> ck_tile::UniversalGemmPipelineProblem<A, B, Acc, Shape, Traits, loop..., Compute..., widths...>;

// Before the widths, 2025.07 takes a compute type. 2025.11 puts an operation on A and one on B in front, and later
// revisions have a compute type for each.
template <class Loop, class T, class... Between>
constexpr bool takes_before_widths = requires {
    typename std::type_identity<decltype(
        pipeline_problem<T, T, T, void, void, Between...>(Loop{}, Values<true, 1, 1>{}))>;
};

// In summer 2025 the default epilogue's problem has no D tensors and no tile.
template <class T, class... Layouts>
constexpr bool default_problem_is_short = requires {
    typename ck_tile::DefaultGemm2DEpilogueProblem<T, T, T, T, Layouts..., false, false, 1, 1, 1, false>;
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
    // compv6's shortest tail takes two tiles, unless CK has fixed that. With K padded, the second is zeros.
    static constexpr bool compv6_may_get_one_tile = config.pipeline == Pipeline::compv6 && loop.tail <= 1;
    // An early compv4 has no tail for one tile either.
    static constexpr bool compv4_lacks_tail = ck_has_early_faults && config.pipeline == Pipeline::compv4 && loop.tail == 1;
    static constexpr bool pad_k =
        config.pad.k || compv4_lacks_tail || (compv6_may_get_one_tile && !facts(config.ck).compv6_takes_one_tile);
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
        } else if constexpr (takes_before_widths<Loop, A, A>) {
            return std::type_identity<decltype(pipeline_problem<A, B, Acc, Shape, Traits, A>(Loop{}, Widths{}))>{};
        } else if constexpr (takes_before_widths<Loop, A, void, void, A>) {
            return std::type_identity<decltype(
                pipeline_problem<A, B, Acc, Shape, Traits, Unchanged, Unchanged, A>(Loop{}, Widths{}))>{};
        } else {
            using MultipliedB = CkType<gemm_rules::multiplied_b(config)>;
            return std::type_identity<decltype(
                pipeline_problem<A, B, Acc, Shape, Traits, Unchanged, Unchanged, A, MultipliedB>(Loop{}, Widths{}))>{};
        }
    }

    using Problem = typename decltype(problem())::type;
    using CkPipeline = typename PipelineOf<config.pipeline>::template type<Problem, config.ring>;

    template <auto... rest, auto... threads>
    static auto shuffle_problem_after(Values<threads...>) -> std::type_identity<ck_tile::CShuffleEpilogueProblem<
        A, B, None, Acc, C, None, CLayout, Unchanged, threads..., config.tile.m, config.tile.n, config.warps.m,
        config.warps.n, config.warp_tile.m, config.warp_tile.n, config.warp_tile.k, /*isCTransposed=*/false, rest...>>;

    // Later revisions work out this block size by themselves.
    template <auto... rest>
    using ShuffleProblemWith = decltype(shuffle_problem_after<rest...>(
        std::conditional_t<ck_takes_block_size, Values<config.block_size() / config.warps.k>, Values<>>{}));

    template <class... Leading, auto... rest>
    static auto default_problem(Types<Leading...>, Values<rest...>)
        -> std::type_identity<ck_tile::DefaultGemm2DEpilogueProblem<Leading..., rest...>>;

    template <auto... rest>
    static consteval auto default_problem_with()
    {
        constexpr Mnk warp = config.warp_tile;
        if constexpr (default_problem_is_short<A, CLayout>) {
            return decltype(default_problem(
                Types<A, B, Acc, C, CLayout>{},
                Values<config.pad.m, config.pad.n, warp.m, warp.n, warp.k, /*isCTransposed=*/false, rest...>{})){};
        } else {
            return decltype(default_problem(
                Types<A, B, None, Acc, C, None, CLayout, Unchanged>{},
                Values<config.tile.m, config.tile.n, config.pad.m, config.pad.n, warp.m, warp.n, warp.k,
                       /*isCTransposed=*/false, rest...>{})){};
        }
    }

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
        // CK's raw stores have no atomic form for 32-bit elements, and early ones convert such elements to integers.
        else if constexpr (ck_fixes_store) return default_problem_with</*UseRawStore=*/!atomic && !ck_has_early_faults, store>();
        else return default_problem_with<>();
    }

    using PlainEpilogue =
        typename EpilogueOf<config.epilogue>::template type<typename decltype(epilogue_problem())::type, CkPipeline>;
    using CkEpilogue =
        std::conditional_t<ck_has_early_faults && runs_persistent(config), WithBarrierAfter<PlainEpilogue>, PlainEpilogue>;

    // The host sizes the launch and picks the variant without CK, so its assumptions are checked against CK here.
    template <class Kernel>
    static consteval bool agrees_with_host()
    {
        constexpr int threads = [] {
            if constexpr (requires { Kernel::kBlockSize; }) return Kernel::kBlockSize;
            else return CkPipeline::BlockSize;
        }();
        static_assert(threads == config.block_size(), "tileconf: CK expects another workgroup size");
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

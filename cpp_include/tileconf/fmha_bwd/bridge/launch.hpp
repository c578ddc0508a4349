// Launches an FMHA backward pass: checks the arguments, then starts its kernels in order.
#ifndef TILECONF_FMHA_BWD_BRIDGE_LAUNCH_HPP
#define TILECONF_FMHA_BWD_BRIDGE_LAUNCH_HPP

#include <tileconf/fmha_bwd/bridge/empty.hpp>
#include <tileconf/fmha_bwd/bridge/kargs.hpp>
#include <tileconf/fmha_bwd/bridge/kernels.hpp>

namespace tileconf::detail::bridge {

template <class Id>
class FmhaBwdLaunch {
public:
    static hipError_t run(const FmhaBwdArgs& args, hipStream_t stream)
    {
        const auto operands = checked_operands(config, args);
        if (!operands) return hipErrorInvalidValue;
        if constexpr (validating) {
            if (!canRun(config, args.problem())) return hipErrorInvalidValue;
        }
        if constexpr (OnlyStarts<typename Main::Kargs>) {
            // The keys' lengths reach the main kernel, but a deterministic convert_dq counts dQ's shares by their starts.
            const FmhaSequences &q = args.sequences_q, &k = args.sequences_k;
            if (q.lengths || q.cumulative_lengths || k.cumulative_lengths || (k.lengths && config.features.deterministic)) {
                return hipErrorNotSupported;
            }
        }
        FmhaBwdLaunch pass(*operands, stream);
        if constexpr (requires { Main::GetWorkspaceHostSize(1); }) pass.with_ck_workspace();
        else pass.with_own_accumulator();
        return pass.error;
    }

private:
    using Main = typename DqDkDv<Id>::Kernel;
    static constexpr FmhaBwdDQDKDVTileConfig config = config_of<Id>;
    static constexpr bool decode = config.max_seq_q != 0;
    static constexpr bool group = config.features.mode == FmhaMode::GROUP;

    const FmhaBwdOperands& x;
    hipStream_t stream;
    hipError_t error = hipSuccess; // The first; nothing starts after it.

    FmhaBwdLaunch(const FmhaBwdOperands& operands, hipStream_t on) : x(operands), stream(on) {}

    template <class Step>
    void enqueue(dim3 grid, const typename Step::Kernel::Kargs& kargs)
    {
        if (error == hipSuccess) error = start(fmha_bwd_kernel<Step>, grid, Step::threads, {kargs}, stream);
    }

    void zero(void* data, std::size_t bytes)
    {
        if (error == hipSuccess) error = hipMemsetAsync(data, 0, bytes, stream);
    }

    // Later trees choose for themselves how many rows a companion's workgroup takes.
    template <class Step>
    dim3 companion_grid() const
    {
        return Step::Kernel::GridSize(x.batch, x.heads, x.seqlen_q);
    }

    template <bool own>
    void enqueue_gradients(const Accumulator& accumulator)
    {
        using Dot = typename Companions<Id>::Dot;
        enqueue<Dot>(companion_grid<Dot>(), dot_do_o_kargs<typename Dot::Kernel>(x));
        enqueue<DqDkDv<Id>>(Main::GridSize(x.batch, x.heads, x.seqlen_k), dq_dk_dv_kargs<Main, own>(x, accumulator));
        if constexpr (!decode) {
            using Convert = typename Companions<Id>::Convert;
            enqueue<Convert>(companion_grid<Convert>(), convert_dq_kargs<typename Convert::Kernel, own>(x, accumulator));
        }
    }

    // Up to CK 2025.11. An accumulator in the workspace is [batch][head][share][row][column], in fp32.
    void with_own_accumulator()
    {
        if constexpr (group) error = zero_unpaired_sequences<bytes_of(config.dtype)>(x, stream);
        if constexpr (decode) {
            enqueue_gradients<true>({x.args.dq.data, x.dq, 0});
        } else if (x.on_ck_terms()) {
            const FmhaBwdCkTerms& terms = x.args.ck_terms;
            enqueue_gradients<true>({terms.dq_accumulator.data, x.dq_accumulator, static_cast<int>(terms.share_stride)});
        } else {
            const int share = x.rows_q * x.hdim_q;
            const int head = share * static_cast<int>(dq_shares(config, x.args));
            const std::int64_t batch = std::int64_t{head} * x.heads;
            const int batches = group ? 1 : x.batch;
            if (batches > 1 && batch > max_index) {
                error = hipErrorInvalidValue;
                return;
            }
            // An unmasked deterministic kernel stores every element; in a group, a sequence may have no keys.
            if (!config.features.deterministic || config.features.mask != FmhaMaskKind::NONE || group) {
                zero(x.ck_workspace(), static_cast<std::size_t>(4 * batch * batches));
            }
            const Strides strides{x.hdim_q, head, batches > 1 ? static_cast<int>(batch) : 0};
            enqueue_gradients<true>({x.ck_workspace(), strides, share});
        }
    }

    // 2026.11. CK's workspace is a schedule followed by the accumulator.
    void with_ck_workspace()
    {
        if (x.on_ck_terms()) { // These kernels cannot use the caller's accumulator.
            error = hipErrorNotSupported;
            return;
        }
        if constexpr (!decode) {
            int cus = 0;
            error = count_compute_units(cus);
            if (error != hipSuccess) return;

            int hdim = x.hdim_q;
            if constexpr (requires { Main::DqAccHdim(1); }) hdim = Main::DqAccHdim(hdim);
            const std::int64_t rows = std::int64_t{x.rows_q} * (group ? 1 : x.batch);
            const std::size_t schedule = Main::GetWorkspaceHostSize(x.batch);
            const std::size_t accumulator =
                Main::GetWorkspaceDeviceSizeUpperBound(x.batch, hdim, x.heads, static_cast<int>(rows), x.seqlen_k);
            const std::size_t room = x.args.workspace_bytes - static_cast<std::size_t>(row_sums_bytes(x.args));
            if (rows > max_index || schedule + accumulator > room) {
                error = hipErrorInvalidValue;
                return;
            }

            if constexpr (requires { typename Main::PrepareWorkspaceKernel; }) {
                const auto kargs = Main::PrepareWorkspaceKernel::MakeKargs(
                    x.ck_workspace(), x.batch, hdim, x.heads, x.seqlen_q, x.seqlen_k, cus,
                    x.args.sequences_q.starts, x.args.sequences_k.starts);
                enqueue<PrepareWorkspace<Id>>(grid_of(1), kargs);
            } else {
                static_assert(false, "tileconf: this Composable Kernel has no kernel that prepares the FMHA workspace; "
                                     "use 2025.11, or 2026.11 or later");
            }
            if constexpr (requires { requires Main::kNeedsKernelPrezeroDqAcc; }) {
                enqueue<ZeroDq<Id>>(Main::DqAccPrezeroKernel::GridSize(),
                                    Main::MakeDqAccPrezeroKargs(x.ck_workspace(), x.batch));
            } else {
                zero(x.ck_workspace() + schedule, accumulator);
            }
        }
        enqueue_gradients<false>({x.ck_workspace()});
    }
};

} // namespace tileconf::detail::bridge

#endif

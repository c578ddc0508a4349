// Fills every field of the launch arguments of release 0.1, and calls each table's launch.
#include <tileconf/launch/attention.hpp>
#include <tileconf/launch/dense.hpp>
#include <tileconf/launch/experts.hpp>
#include <tileconf/launch/scaled.hpp>

using tileconf::DataType, tileconf::Layout;

hipError_t gemm(const void* a, const void* b, void* c, void* workspace, hipStream_t stream)
{
    acme::tiles::GemmArgs args{
        .dtype = DataType::FP16, .layout = Layout::rcr, .m = 1, .n = 2, .k = 3, .a = a, .b = b, .c = c,
        .stride_a = 0, .stride_b = 0, .stride_c = 0, .split_k = 2, .cu_count = 0,
        .workspace = workspace, .workspace_bytes = 0};
    args.workspace_bytes = acme::tiles::workspaceBytes(args);
    return stream ? acme::tiles::launch(args, stream) : acme::tiles::launch(args);
}
static_assert(tileconf::GemmArgs{.m = 5}.problem().m == 5 && tileconf::GemmArgs{}.split_k == 1);

hipError_t (*const one_kernel)(const tileconf::GemmArgs&, hipStream_t) = acme::tiles::kernels::launch_gemm_gfx942_0f9d47b8d770;

hipError_t grouped_gemm(const void* a, const void* b, void* c, void* workspace, hipStream_t stream)
{
    const tileconf::GemmGroup groups[] = {{.m = 1, .a = a, .b = b, .c = c}};
    tileconf::experts::GemmGroupedArgs args{
        .dtype = DataType::FP16, .layout = Layout::rcr, .groups = groups, .n = 2, .k = 3,
        .stride_a = 0, .stride_b = 0, .stride_c = 0, .split_k = 1, .cu_count = 0,
        .workspace = workspace, .workspace_bytes = 0};
    args.workspace_bytes = tileconf::experts::workspaceBytes(args);
    return tileconf::experts::launch(args, stream);
}
static_assert(tileconf::GemmGroupedArgs{.n = 5}.problem().n == 5);

hipError_t mx_gemm(const void* a, const void* b, void* c, const void* scales, void* workspace, hipStream_t stream)
{
    tileconf::scaled::GemmMxArgs args{
        .dtype = DataType::FP4, .layout = Layout::rcr, .scales = {}, .m = 1, .n = 2, .k = 3, .a = a, .b = b, .c = c,
        .scale_a = scales, .scale_b = scales, .stride_a = 0, .stride_b = 0, .stride_c = 0, .cu_count = 0,
        .workspace = workspace, .workspace_bytes = 0};
    args.workspace_bytes = tileconf::scaled::workspaceBytes(args);
    return tileconf::scaled::launch(args, stream);
}
static_assert(tileconf::GemmMxArgs{.k = 5}.problem().k == 5 && tileconf::GemmMxArgs{}.dtype.a == DataType::FP4);

hipError_t fmha_bwd(const void* in, void* out, const std::int32_t* starts, const std::uint64_t* seed, hipStream_t stream)
{
    using namespace tileconf;
    const FmhaInput input{.data = in, .stride = FmhaStrides{.row = 0, .head = FmhaStrides::broadcast, .batch = 0}};
    const FmhaOutput output{.data = out, .stride = {}};
    const FmhaSequences sequences{.starts = starts, .total_rows = 64, .lengths = nullptr};
    const FmhaDropoutArgs dropout{.probability = 0.5f, .seed = 1, .offset = 2, .device_seed = seed, .device_offset = seed};
    attention::FmhaBwdArgs args{
        .dtype = DataType::BF16, .mode = FmhaMode::GROUP, .batch = 2, .heads_q = 8, .heads_kv = 2,
        .seqlen_q = 32, .seqlen_k = 32, .hdim_q = 128, .hdim_v = 128, .scale = 0.125f,
        .q = input, .k = input, .v = input, .o = input, .lse = input, .d_o = input,
        .dq = output, .dk = output, .dv = output, .workspace = out, .workspace_bytes = 0,
        .mask = FmhaMaskType::GENERIC, .window_left = 4, .window_right = 0,
        .bias_type = FmhaBiasType::ELEMENTWISE, .bias = input, .dbias = output,
        .dropout = dropout, .randval = output, .deterministic = true,
        .sequences_q = sequences, .sequences_k = sequences};
    args.workspace_bytes = attention::workspaceBytes(args) + workspaceBytes(attention::candidates(GpuTarget::gfx950)[0], args);
    return attention::launch(args, stream);
}
static_assert(tileconf::FmhaBwdArgs{.batch = 2, .heads_q = 3}.problem().grid == 6);
static_assert(tileconf::FmhaBwdArgs{}.window_left == -1 && tileconf::FmhaBwdArgs{}.window_right == 0);

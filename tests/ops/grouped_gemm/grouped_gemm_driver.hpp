// Launches grouped GEMMs on the recording stand-in, or puts them to `select` and to CK. It follows the generated
// kernel files in one source, which defines KERNELS as their ids. A row's `when` has its number as the CU count.
#include <iostream>
#include <vector>

#include <tileconf/launch/grouped_gemm.hpp>

using namespace tileconf;
using namespace tileconf::detail::bridge;
using detail::is_a_row_major, detail::is_b_row_major;
namespace table = tileconf::grouped_gemm;

extern "C" hipError_t __real_hipLaunchKernel(const void*, dim3, dim3, void**, size_t, hipStream_t);

// Prints a line with a kernel's arguments before the stand-in's own.
extern "C" hipError_t
__wrap_hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** args, size_t lds, hipStream_t stream)
{
    const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    if (block.x == RecordBatch::capacity) {
        const auto& batch = *static_cast<const RecordBatch*>(args[0]);
        for (int i = 0; i < batch.count; ++i) {
            const GroupRecord& r = batch.records[i];
            std::printf(R"({"record": [%zu, %zu, %zu, %zu, %d, %d, %d, %d, %d, %d]})" "\n",
                        address(batch.destination + i), address(r.p_a_grid), address(r.p_b_grid), address(r.p_e_grid),
                        r.M, r.N, r.K, r.StrideA, r.StrideB, r.StrideE);
        }
    } else {
        const int first = std::string_view(std::getenv("STAND_IN_GPU")) == "gfx942" ? 3 : 1;
        const auto number = [&](int index) { return *static_cast<const int*>(args[first + index]); };
        std::printf(R"({"arguments": [%zu, %d, %d, %d]})" "\n", address(*static_cast<void**>(args[0])), number(0),
                    number(1), number(2));
    }
    return __real_hipLaunchKernel(kernel, grid, block, args, lds, stream);
}

// The grid that CK's XDL op would launch, or 0 if it refuses or throws.
template <class T>
int xdl_grid(const GemmGroupedArgs& args)
{
    using Op = classic::XdlOp<T>;
    using Grid = typename Op::GridwiseGemm64;
    const int m = static_cast<int>(args.problem().m.total), n = static_cast<int>(args.n), k = static_cast<int>(args.k);
    std::vector<classic::device::GemmDesc> sizes(
        args.groups.size(), {m, n, k, is_a_row_major(T::c.layout) ? k : m, is_b_row_major(T::c.layout) ? n : k, n, {}});
    std::vector<const void*> inputs;
    std::vector<std::array<const void*, 0>> ds;
    std::vector<void*> outputs;
    try {
        auto argument = Op::MakeArgument(inputs, inputs, ds, outputs, sizes, {}, {}, {});
        Op::SetKBatch(argument, static_cast<int>(args.split_k));
        const bool invoker_throws = !Grid::CalculateHasMainKBlockLoop(Grid::CalculateKPadded(k, argument.k_batch_));
        return Op::IsSupportedArgument(argument) && !invoker_throws ? argument.grid_size_ : 0;
    } catch (const std::runtime_error&) {
        return 0;
    }
}

template <class T>
bool ungrouped_op_takes_each(const GemmGroupedArgs& args)
{
    using Op = typename classic::WmmaOp<T>::Ungrouped;
    return std::all_of(args.groups.begin(), args.groups.end(), [&](const GemmGroup& group) {
        const GemmOperands r = operands_of(T::c.dtype, args, group.m == 0 ? args.groups[0] : group, 1);
        return Op::IsSupportedArgument(Op::MakeArgument(nullptr, nullptr, nullptr, r.m, r.n, r.k, r.stride_a, r.stride_b,
                                                        r.stride_c, static_cast<int>(args.split_k), {}, {}, {}));
    });
}

template <class Id>
void ask(GemmGroupedArgs args)
{
    using T = classic::Arguments<Id>;
    int answer = 0;
    if constexpr (T::wmma) {
        answer = ungrouped_op_takes_each<T>(args);
    } else {
        answer = xdl_grid<T>(args);
    }
    const bool selected = table::select(args.problem(), args.dtype, args.layout, T::c.target) != nullptr;
    std::printf(R"({"result": [%d, %d]})" "\n", selected, answer);
}

struct Row {
    GemmGroupedConfig config;
    void (*ask)(GemmGroupedArgs);
};

template <class... Ids>
constexpr Row rows_of[] = {{Ids::config, ask<Ids>}...};

int main()
{
    using namespace table::kernels;
    std::string command;
    std::size_t count = 0;
    std::uintptr_t workspace = 0, shortfall = 0;
    GemmGroupedArgs args;
    while (std::cin >> command >> args.cu_count >> args.n >> args.k >> args.split_k >> args.stride_c >> workspace >>
           shortfall >> count) {
        std::vector<GemmGroup> groups(count);
        for (GemmGroup& group : groups) {
            std::uintptr_t a = 0, b = 0, c = 0;
            std::cin >> group.m >> a >> b >> c;
            group = {group.m, reinterpret_cast<void*>(a), reinterpret_cast<void*>(b), reinterpret_cast<void*>(c)};
        }
        const Row& row = rows_of<KERNELS>[args.cu_count - 1];
        args.dtype = row.config.dtype;
        args.layout = row.config.layout;
        args.groups = groups;
        if (command == "ask") {
            row.ask(args);
            continue;
        }
        args.workspace = reinterpret_cast<void*>(workspace);
        args.workspace_bytes = table::workspaceBytes(args) - shortfall;
        const hipError_t error = table::launch(args, reinterpret_cast<hipStream_t>(99));
        std::printf(R"({"result": "%s", "workspace_bytes": %zu})" "\n",
                    error == hipSuccess             ? "success"
                    : error == hipErrorInvalidValue ? "invalid value"
                    : error == hipErrorNotSupported ? "no row"
                                                    : "other",
                    args.workspace_bytes);
    }
}

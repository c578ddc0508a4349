// Launches quantised GEMMs on the recording stand-in, or puts them to `select` and to CK. It follows the generated
// kernel files in one source, which defines KERNELS as their ids. A row's `when` has its number as the CU count.
#include <iostream>

#include <tileconf/launch/quant_gemm.hpp>

using namespace tileconf;
using namespace tileconf::detail::bridge;
namespace table = tileconf::quant_gemm;

template <class Id>
void ask(const GemmQuantArgs& args)
{
    using Op = classic::QuantOp<Id>;
    const auto argument = classic::quant_argument<Id>(args, operands_of(args.dtype, args, args, args.split_k));
    const bool selected = table::select(args.problem(), args.dtype, args.layout, Id::config.target, args.kind) != nullptr;
    std::printf(R"({"result": [%d, %d]})" "\n", selected, Op::IsSupportedArgument(argument));
}

struct Row {
    GemmQuantConfig config;
    void (*ask)(const GemmQuantArgs&);
};

template <class... Ids>
constexpr Row rows_of[] = {{Ids::config, ask<Ids>}...};

void* next_pointer()
{
    std::uintptr_t address = 0;
    std::cin >> address;
    return reinterpret_cast<void*>(address);
}

int main()
{
    using namespace table::kernels;
    std::string command;
    GemmQuantArgs args;
    while (std::cin >> command >> args.cu_count >> args.m >> args.n >> args.k >> args.split_k >> args.stride_b >>
           args.stride_c) {
        args.a = args.b = args.c = next_pointer();
        args.scale_a = args.scale_b = static_cast<float*>(next_pointer());
        args.bias = next_pointer();
        const Row& row = rows_of<KERNELS>[args.cu_count - 1];
        args.dtype = row.config.dtype;
        args.kind = row.config.kind();
        if (command == "ask") {
            row.ask(args);
            continue;
        }
        const hipError_t error = table::launch(args, reinterpret_cast<hipStream_t>(99));
        std::printf(R"({"result": "%s"})" "\n",
                    error == hipSuccess             ? "success"
                    : error == hipErrorInvalidValue ? "invalid value"
                    : error == hipErrorNotSupported ? "no row"
                                                    : "other");
    }
}

// Checks the three matrices of any GEMM launch, and puts them in CK's 32-bit terms. Needs no CK.
#ifndef TILECONF_BRIDGE_GEMM_OPERANDS_HPP
#define TILECONF_BRIDGE_GEMM_OPERANDS_HPP

#include <tileconf/bridge/launch.hpp>
#include <tileconf/gemm_common/table.hpp>

namespace tileconf::detail::bridge {

#ifdef TILECONF_NO_SPLIT_K
constexpr bool split_k_wanted = false;
#else
constexpr bool split_k_wanted = true;
#endif

// A kernel's one argument. It is not CK's type, so the host pass instantiates nothing of CK. It has CK's gaps
// for the D tensors: without them the kernel loads its arguments in wider pieces, which takes up to four more SGPRs.
struct GemmOperands {
    const void* a;
    const void* b;
    const void* no_d = nullptr;
    void* c;
    int m, n, k;
    int stride_a, stride_b;
    int no_stride_d = 0;
    int stride_c;
    int split_k;

    bool are_addressable() const { return stride_a != 0 && stride_b != 0 && stride_c != 0; }
};

// 0 if a kernel cannot address this matrix.
inline int checked_stride(
    const void* data, DataType type, bool row_major, std::int64_t rows, std::int64_t columns, std::int64_t stride)
{
    const std::int64_t lines = row_major ? rows : columns;
    const std::int64_t line = row_major ? columns : rows;
    if (stride == 0) stride = line;
    const bool fits = line <= stride && stride <= max_index / bytes_of(type) / lines;
    return fits && is_usable(data, bytes_of(type)) ? static_cast<int>(stride) : 0;
}

// Whether the arguments are for this kernel's types and layout, with sizes that fit 32 bits.
bool suits(const auto& config, const auto& args, std::int64_t m, std::int64_t split_k)
{
    return as_in_tables(args.dtype, config.target) == config.dtype && args.layout == config.layout &&
           args.cu_count >= 0 && is_size(m) && is_size(args.n) && is_size(args.k) && is_size(split_k);
}

// `matrices` has m and the three pointers, and `args` the rest. A stride is 0 if a kernel cannot address that matrix.
GemmOperands operands_of(GemmTypes types, const auto& args, const auto& matrices, std::int64_t split_k)
{
    const std::int64_t m = matrices.m;
    return {
        .a = matrices.a,
        .b = matrices.b,
        .c = matrices.c,
        .m = static_cast<int>(m),
        .n = static_cast<int>(args.n),
        .k = static_cast<int>(args.k),
        .stride_a = checked_stride(matrices.a, types.a, is_a_row_major(args.layout), m, args.k, args.stride_a),
        .stride_b = checked_stride(matrices.b, types.b, is_b_row_major(args.layout), args.k, args.n, args.stride_b),
        .stride_c = checked_stride(matrices.c, types.c, is_c_row_major(args.layout), m, args.n, args.stride_c),
        .split_k = static_cast<int>(split_k),
    };
}

std::int64_t tiles_of(const auto& config, const auto& sizes)
{
    return ceil_div(sizes.m, config.tile.m) * ceil_div(sizes.n, config.tile.n);
}

// Narrow elements are added a 4-byte word at a time.
bool are_atomics_aligned(const auto& config, const GemmOperands& operands)
{
    return operands.stride_c * bytes_of(config.dtype.c) % 4 == 0 && is_aligned(operands.c, 4);
}

hipError_t zero_c(const auto& config, const GemmOperands& operands, hipStream_t stream)
{
    const bool row_major = is_c_row_major(config.layout);
    const auto bytes = [&](int elements) { return static_cast<std::size_t>(elements * bytes_of(config.dtype.c)); };
    const auto lines = static_cast<std::size_t>(row_major ? operands.m : operands.n);
    const std::size_t line = bytes(row_major ? operands.n : operands.m), pitch = bytes(operands.stride_c);
    return pitch == line ? hipMemsetAsync(operands.c, 0, lines * line, stream)
                         : hipMemset2DAsync(operands.c, pitch, 0, line, lines, stream);
}

} // namespace tileconf::detail::bridge

#endif

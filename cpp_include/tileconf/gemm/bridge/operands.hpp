// A GEMM launch's three matrices, checked and in CK's 32-bit terms. Needs no CK.
#ifndef TILECONF_GEMM_BRIDGE_OPERANDS_HPP
#define TILECONF_GEMM_BRIDGE_OPERANDS_HPP

#include <optional>

#include <tileconf/bridge/elements.hpp>
#include <tileconf/bridge/launch.hpp>
#include <tileconf/gemm/args.hpp>

namespace tileconf::detail::bridge {

constexpr bool is_a_row_major(Layout layout)
{
    return layout == Layout::rcr || layout == Layout::rrr || layout == Layout::rcc || layout == Layout::rrc;
}

constexpr bool is_b_row_major(Layout layout)
{
    return layout == Layout::rrr || layout == Layout::crr || layout == Layout::rrc || layout == Layout::crc;
}

constexpr bool is_c_row_major(Layout layout)
{
    return layout == Layout::rcr || layout == Layout::rrr || layout == Layout::crr || layout == Layout::ccr;
}

constexpr bool is_preshuffled(const GemmConfig& config)
{
    return config.pipeline == Pipeline::preshufflev2 || config.pipeline == Pipeline::preshuffle_tdm;
}

// A kernel's one argument. It is not CK's type, so the host pass instantiates nothing of CK.
struct GemmOperands {
    const void* a;
    const void* b;
    void* c;
    int m, n, k;
    int stride_a, stride_b, stride_c;
    int split_k;
};

// 0 if a kernel cannot address this matrix.
inline int checked_stride(
    const void* data, DataType type, bool row_major, std::int64_t rows, std::int64_t columns, std::int64_t stride)
{
    const std::int64_t lines = row_major ? rows : columns;
    const std::int64_t line = row_major ? columns : rows;
    if (stride == 0) stride = line;
    const bool fits = line <= stride && stride <= max_index / bytes_of(type) / lines;
    return fits && data != nullptr && is_aligned(data, bytes_of(type)) ? static_cast<int>(stride) : 0;
}

inline std::optional<GemmOperands> checked_operands(const GemmConfig& config, const GemmArgs& args, bool ocp_fp8)
{
    const auto same = [&](DataType x, DataType y) { return encoded(x, ocp_fp8) == encoded(y, ocp_fp8); };
    const GemmTypes& types = config.dtype;
    if (!same(types.a, args.dtype.a) || !same(types.b, args.dtype.b) || !same(types.c, args.dtype.c)) return {};
    if (args.layout != config.layout || args.cu_count < 0) return {};
    if (!is_size(args.m) || !is_size(args.n) || !is_size(args.k) || !is_size(args.split_k)) return {};

    const GemmOperands operands{
        .a = args.a,
        .b = args.b,
        .c = args.c,
        .m = static_cast<int>(args.m),
        .n = static_cast<int>(args.n),
        .k = static_cast<int>(args.k),
        .stride_a = checked_stride(args.a, types.a, is_a_row_major(args.layout), args.m, args.k, args.stride_a),
        .stride_b = checked_stride(args.b, types.b, is_b_row_major(args.layout), args.k, args.n, args.stride_b),
        .stride_c = checked_stride(args.c, types.c, is_c_row_major(args.layout), args.m, args.n, args.stride_c),
        .split_k = static_cast<int>(args.split_k),
    };
    if (operands.stride_a == 0 || operands.stride_b == 0 || operands.stride_c == 0) return {};
    return operands;
}

// The part of the product that K from `first` to `first + count` contributes.
inline GemmOperands slice_k(
    const GemmConfig& config, GemmOperands operands, std::int64_t first, std::int64_t count, std::int64_t split_k)
{
    const std::int64_t a_step = is_a_row_major(config.layout) ? 1 : operands.stride_a;
    const std::int64_t b_step = is_b_row_major(config.layout) ? operands.stride_b : 1;
    operands.a = static_cast<const char*>(operands.a) + first * a_step * bytes_of(config.dtype.a);
    operands.b = static_cast<const char*>(operands.b) + first * b_step * bytes_of(config.dtype.b);
    operands.k = static_cast<int>(count);
    operands.split_k = static_cast<int>(split_k);
    return operands;
}

// Narrow elements are added a 4-byte word at a time.
inline bool are_atomics_aligned(const GemmConfig& config, const GemmOperands& operands)
{
    return operands.stride_c * bytes_of(config.dtype.c) % 4 == 0 && is_aligned(operands.c, 4);
}

// `line` and `stride` count elements.
inline hipError_t zero_lines(void* data, DataType type, int lines, int line, int stride, hipStream_t stream)
{
    const auto bytes = [&](int elements) { return static_cast<std::size_t>(elements * bytes_of(type)); };
    const auto count = static_cast<std::size_t>(lines);
    return stride == line ? hipMemsetAsync(data, 0, count * bytes(line), stream)
                          : hipMemset2DAsync(data, bytes(stride), 0, bytes(line), count, stream);
}

inline hipError_t zero_c(const GemmConfig& config, const GemmOperands& operands, hipStream_t stream)
{
    const bool row_major = is_c_row_major(config.layout);
    const int lines = row_major ? operands.m : operands.n, line = row_major ? operands.n : operands.m;
    return zero_lines(operands.c, config.dtype.c, lines, line, operands.stride_c, stream);
}

} // namespace tileconf::detail::bridge

#endif

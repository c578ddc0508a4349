// The array in device memory from which a grouped GEMM kernel reads its groups. Needs no CK.
#ifndef TILECONF_GROUPED_GEMM_BRIDGE_RECORDS_HPP
#define TILECONF_GROUPED_GEMM_BRIDGE_RECORDS_HPP

#include <algorithm>
#include <array>

#include <tileconf/gemm/bridge/operands.hpp>
#include <tileconf/grouped_gemm/args.hpp>

namespace tileconf::detail::bridge {

// The members of CK's GroupedGemmKernelArgument<0>, which its kernels read by name.
struct GroupRecord {
    const void* p_a_grid;
    const void* p_b_grid;
    std::array<const void*, 0> p_ds_grid;
    void* p_e_grid;
    int M, N, K;
    int StrideA, StrideB;
    std::array<int, 0> StrideDs;
    int StrideE;
};
static_assert(sizeof(GroupRecord) == group_record_bytes);

template <class Id>
struct GroupRecordOf : GroupRecord {};

// Records travel as a kernel's argument, of at most 4 KiB. Unlike a copy from pageable memory, that never waits
// for the stream, and a graph can capture it.
struct RecordBatch {
    static constexpr int capacity = 60;

    GroupRecord* destination;
    int count;
    GroupRecord records[capacity];
};

template <class Id>
__global__ void write_group_records(RecordBatch batch)
{
    if (static_cast<int>(threadIdx.x) < batch.count) batch.destination[threadIdx.x] = batch.records[threadIdx.x];
}

// A whole group that is not empty. A stride is 0 if a kernel cannot address that matrix.
inline GroupRecord record_of(const GemmGroupedConfig& config, const GemmGroupedArgs& args, const GemmGroup& group)
{
    const GemmTypes& types = config.dtype;
    return {
        .p_a_grid = group.a,
        .p_b_grid = group.b,
        .p_ds_grid = {},
        .p_e_grid = group.c,
        .M = static_cast<int>(group.m),
        .N = static_cast<int>(args.n),
        .K = static_cast<int>(args.k),
        .StrideA = checked_stride(group.a, types.a, is_a_row_major(args.layout), group.m, args.k, args.stride_a),
        .StrideB = checked_stride(group.b, types.b, is_b_row_major(args.layout), args.k, args.n, args.stride_b),
        .StrideDs = {},
        .StrideE = checked_stride(group.c, types.c, is_c_row_major(args.layout), group.m, args.n, args.stride_c),
    };
}

// At most `rows` of the group's rows, from `first` on.
inline GroupRecord slice_m(const GemmGroupedConfig& config, GroupRecord group, std::int64_t first, std::int64_t rows)
{
    const std::int64_t a_step = is_a_row_major(config.layout) ? group.StrideA : 1;
    const std::int64_t c_step = is_c_row_major(config.layout) ? group.StrideE : 1;
    group.p_a_grid = static_cast<const char*>(group.p_a_grid) + first * a_step * bytes_of(config.dtype.a);
    group.p_e_grid = static_cast<char*>(group.p_e_grid) + first * c_step * bytes_of(config.dtype.c);
    group.M = static_cast<int>(std::min(rows, group.M - first));
    return group;
}

// Fills the workspace with a record for each slice of `rows` rows, and counts them.
template <class Id>
hipError_t write_records(const GemmGroupedArgs& args, std::int64_t rows, int& slices, hipStream_t stream)
{
    RecordBatch batch{static_cast<GroupRecord*>(args.workspace), 0, {}};
    const auto flush = [&] {
        const hipError_t error = start(write_group_records<Id>, grid_of(1), RecordBatch::capacity, batch, stream);
        batch.destination += batch.count;
        batch.count = 0;
        return error;
    };
    for (const GemmGroup& group : args.groups) {
        for (std::int64_t first = 0; first < group.m; first += rows) {
            if (batch.count == RecordBatch::capacity) {
                if (const hipError_t error = flush(); error != hipSuccess) return error;
            }
            batch.records[batch.count++] = slice_m(Id::config, record_of(Id::config, args, group), first, rows);
            ++slices;
        }
    }
    return flush();
}

inline hipError_t zero_each_column_major_c(
    const GemmGroupedConfig& config, const GemmGroupedArgs& args, hipStream_t stream)
{
    for (const GemmGroup& group : args.groups) {
        if (group.m == 0) continue;
        const GroupRecord c = record_of(config, args, group);
        const hipError_t error = zero_lines(group.c, config.dtype.c, c.N, c.M, c.StrideE, stream);
        if (error != hipSuccess) return error;
    }
    return hipSuccess;
}

// Groups whose Cs follow one another in one row-major matrix take one memset.
inline hipError_t zero_each_c(const GemmGroupedConfig& config, const GemmGroupedArgs& args, hipStream_t stream)
{
    if (!is_c_row_major(config.layout)) return zero_each_column_major_c(config, args, stream);
    const auto element = static_cast<std::size_t>(bytes_of(config.dtype.c));
    const std::size_t line = static_cast<std::size_t>(args.n) * element;
    const std::size_t pitch = args.stride_c == 0 ? line : static_cast<std::size_t>(args.stride_c) * element;
    char* first = nullptr;
    std::size_t lines = 0;
    const auto flush = [&] {
        if (lines == 0) return hipSuccess;
        return pitch == line ? hipMemsetAsync(first, 0, lines * line, stream)
                             : hipMemset2DAsync(first, pitch, 0, line, lines, stream);
    };
    for (const GemmGroup& group : args.groups) {
        if (group.m == 0) continue;
        if (group.c != first + lines * pitch) {
            if (const hipError_t error = flush(); error != hipSuccess) return error;
            first = static_cast<char*>(group.c);
            lines = 0;
        }
        lines += static_cast<std::size_t>(group.m);
    }
    return flush();
}

} // namespace tileconf::detail::bridge

#endif

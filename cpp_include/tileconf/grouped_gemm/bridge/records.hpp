// Fills the array in device memory from which a grouped GEMM kernel reads its groups. Needs no CK.
#ifndef TILECONF_GROUPED_GEMM_BRIDGE_RECORDS_HPP
#define TILECONF_GROUPED_GEMM_BRIDGE_RECORDS_HPP

#include <array>

#include <tileconf/bridge/gemm_operands.hpp>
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

// At most `rows` of a group's rows, from `first` on.
inline GroupRecord
record_of(const GemmGroupedConfig& config, const GemmOperands& group, std::int64_t first, std::int64_t rows)
{
    const std::int64_t a_step = is_a_row_major(config.layout) ? group.stride_a : 1;
    const std::int64_t c_step = is_c_row_major(config.layout) ? group.stride_c : 1;
    return {
        .p_a_grid = static_cast<const char*>(group.a) + first * a_step * bytes_of(config.dtype.a),
        .p_b_grid = group.b,
        .p_ds_grid = {},
        .p_e_grid = static_cast<char*>(group.c) + first * c_step * bytes_of(config.dtype.c),
        .M = static_cast<int>(std::min(rows, group.m - first)),
        .N = group.n,
        .K = group.k,
        .StrideA = group.stride_a,
        .StrideB = group.stride_b,
        .StrideDs = {},
        .StrideE = group.stride_c,
    };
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
            batch.records[batch.count++] = record_of(Id::config, operands_of(Id::config.dtype, args, group, 1), first, rows);
            ++slices;
        }
    }
    return flush();
}

// Groups whose Cs follow one another in one row-major matrix take one memset.
inline hipError_t zero_each_c(const GemmGroupedConfig& config, const GemmGroupedArgs& args, hipStream_t stream)
{
    GemmOperands run{};
    for (const GemmGroup& group : args.groups) {
        if (group.m == 0) continue;
        const Int run_bytes = Int{run.m} * run.stride_c * bytes_of(config.dtype.c);
        if (is_c_row_major(config.layout) && group.c == static_cast<char*>(run.c) + run_bytes) {
            run.m += static_cast<int>(group.m);
            continue;
        }
        if (const hipError_t error = run.c ? zero_c(config, run, stream) : hipSuccess; error != hipSuccess) return error;
        run = operands_of(config.dtype, args, group, 1);
    }
    return zero_c(config, run, stream);
}

} // namespace tileconf::detail::bridge

#endif

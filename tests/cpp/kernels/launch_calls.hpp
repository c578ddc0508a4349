// Valid arguments for the launch tests to vary. The pointers are only ever printed.
#pragma once

#include <cstdio>
#include <cstdlib>

#include <tileconf/fmha_bwd/args.hpp>
#include <tileconf/gemm/args.hpp>

using namespace tileconf;

template <class T = void>
T* buffer(std::uintptr_t number)
{
    return reinterpret_cast<T*>(number << 32);
}

inline const hipStream_t stream = buffer<ihipStream_t>(99);

inline GemmArgs gemm_args()
{
    return {.m = 128, .n = 192, .k = 256, .a = buffer(1), .b = buffer(2), .c = buffer(3)};
}

inline FmhaBwdArgs fmha_bwd_args()
{
    return {.batch = 2, .heads_q = 6, .heads_kv = 3, .seqlen_q = 100, .seqlen_k = 300, .hdim_q = 64, .hdim_v = 64,
            .q = {buffer(1)}, .k = {buffer(2)}, .v = {buffer(3)}, .o = {buffer(4)}, .lse = {buffer(5)}, .d_o = {buffer(6)},
            .dq = {buffer(7)}, .dk = {buffer(8)}, .dv = {buffer(9)}, .workspace = buffer(10), .workspace_bytes = 1 << 30};
}

inline void make_group(FmhaBwdArgs& args)
{
    args.mode = FmhaMode::GROUP;
    args.sequences_q = {.starts = buffer<std::int32_t>(11), .total_rows = 150};
    args.sequences_k = {.starts = buffer<std::int32_t>(12), .total_rows = 400};
}

inline void report(hipError_t result)
{
    const char* text = result == hipSuccess             ? "success"
                       : result == hipErrorInvalidValue ? "invalid value"
                       : result == hipErrorNotSupported ? "not supported"
                                                        : "other";
    std::printf(R"({"result": "%s"})" "\n", text);
}

inline void report(std::size_t number) { std::printf(R"({"result": %zu})" "\n", number); }

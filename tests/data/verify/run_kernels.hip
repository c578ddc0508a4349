#include <hip/hip_runtime.h>

// Tiny kernels for the guards of `verify --run`. Each is to fill `out` with its indices.

constexpr int threads = 128;

using Descriptor = int __attribute__((ext_vector_type(4)));
__device__ void buffer_store(int, Descriptor, int, int, int) __asm("llvm.amdgcn.raw.buffer.store.i32");

__device__ int index() { return blockIdx.x * threads + threadIdx.x; }

__global__ void shifted(int* out, int shift) { out[index() + shift] = index(); }

__global__ void skips_some(int* out, int first)
{
    if (index() < first || index() % 2 == 0) out[index()] = index();
}

// Each thread reads what a thread of the other wave wrote.
__global__ void through_lds(int* out, int shift)
{
    __shared__ int mirrored[threads];
    mirrored[threads - 1 - threadIdx.x] = blockIdx.x * threads + threads - 1 - threadIdx.x;
    __syncthreads();
    // As CK does, it takes the address through an integer, of which an LDS pointer keeps 32 bits.
    using LdsInt = __attribute__((address_space(3))) int;
    out[index()] = *reinterpret_cast<LdsInt*>(reinterpret_cast<unsigned long>(mirrored + threadIdx.x + shift));
}

// Every thread also stores one buffer further on, which the range is to drop.
__global__ void through_descriptor(int* out, int range)
{
    const auto address = reinterpret_cast<unsigned long>(out);
    const Descriptor descriptor{int(address), int(address >> 32), 4 * range, 0x20000};
    buffer_store(index(), descriptor, 4 * index(), 0, 0);
    buffer_store(-1, descriptor, 4 * (index() + gridDim.x * threads), 0, 0);
}

// Each workgroup keeps its results in LDS until the next one has written its own.
__global__ void waits_for_next(int* out, int last)
{
    __shared__ int kept[threads];
    kept[threadIdx.x] = index();
    const int next = (blockIdx.x + 1) % gridDim.x * threads;
    if (threadIdx.x == 0 && blockIdx.x != last) {
        while (__atomic_load_n(out + next, __ATOMIC_RELAXED) != next) {}
    }
    __syncthreads();
    out[index()] = kept[threadIdx.x];
}

__global__ void endless(int* out)
{
    for (;;) out[0]++;
}

__global__ __launch_bounds__(64) void traps(int*) { __builtin_trap(); }

// D[i][j] = 32 i + j. In AMD's layout, lane l gives K from 4 (l / 32) on, for row or column l % 32, and its
// register r of D is row 8 (r / 4) + 4 (l / 32) + r % 4 of column l % 32.
__global__ void multiplies(int* out, int lanes)
{
    using Operand = _Float16 __attribute__((ext_vector_type(4)));
    using Sums = float __attribute__((ext_vector_type(16)));
    const int lane = threadIdx.x;
    if (lane >= lanes) return;
    Operand a{}, b{};
    if (lane < 32) a[1] = lane, b[1] = 32;
    else a[3] = 1, b[3] = lane % 32;
    const Sums d = __builtin_amdgcn_mfma_f32_32x32x8f16(a, b, Sums{}, 0, 0, 0);
    for (int r = 0; r < 16; r++) out[(r / 4 * 8 + lane / 32 * 4 + r % 4) * 32 + lane % 32] = d[r];
}

// The lanes part ways, and each party asks for its own first lane.
__global__ void diverges(int* out)
{
    const int lane = threadIdx.x % 64, own = index();
    if (lane < 20) out[own] = __builtin_amdgcn_readfirstlane(own) + lane;
    else out[own] = __builtin_amdgcn_readfirstlane(own) + lane - 20;
}

// D[i][j] = 32 i + j, with an fp8 A, an fp4 B and a K of 64. Lane l has row or column l % 32, and the scale of its
// block l / 32. In fp8 it has K from 16 (l / 32) on and from 32 + 16 (l / 32) on; in fp4, from 32 (l / 32) on.
__global__ void multiplies_scaled(int* out)
{
#ifdef __HIP_DEVICE_COMPILE__
    using Operand = int __attribute__((ext_vector_type(8)));
    using Sums = float __attribute__((ext_vector_type(16)));
    constexpr int fp8_powers[] = {0x38, 0x40, 0x48, 0x50, 0x58}, fp4_one = 2;
    const int lane = threadIdx.x, line = lane % 32;
    Operand a{}, b{};
    // K 0 to 4 hold the bits of i, and B's first scale is 32. K 48 to 52 hold those of j.
    for (int bit = 0; bit < 5; bit++) {
        if (lane < 32) a[bit / 4] |= (line >> bit & 1) * fp8_powers[bit] << bit % 4 * 8, b[0] |= fp4_one << 4 * bit;
        else a[4 + bit / 4] |= fp8_powers[bit] << bit % 4 * 8, b[2] |= (line >> bit & 1) * fp4_one << 4 * bit;
    }
    const int scale_a = (lane < 32 ? 127 : 128) << 8, scale_b = (lane < 32 ? 132 : 126) << 24;
    const Sums d = __builtin_amdgcn_mfma_scale_f32_32x32x64_f8f6f4(a, b, Sums{}, 0, 4, 1, scale_a, 3, scale_b);
    for (int r = 0; r < 16; r++) out[(r / 4 * 8 + lane / 32 * 4 + r % 4) * 32 + line] = d[r];
#endif
}

// CK's two roundings to bf16. Each value is just under its index, so truncating would miss it. Thread 0 rounds a NaN.
__global__ void rounds(int* out)
{
#ifdef __HIP_DEVICE_COMPILE__
    float x = index() == 0 ? __builtin_bit_cast(float, ~0u) : index() * 0.999f;
    unsigned __attribute__((ext_vector_type(2))) is_nan;
    float even = x;
    unsigned scratch = 0;
    asm volatile("v_cmp_u_f32 %0, %2, %2 \n v_bfe_u32 %1, %2, 16, 1 \n v_add3_u32 %1, %2, %1, %3 \n"
                 "v_cndmask_b32 %2, %1, %4, %0 \n v_lshrrev_b32 %2, 16, %2"
                 : "=s"(is_nan), "+v"(scratch), "+v"(even) : "v"(0x7fff), "v"(0x7fff0000));
    asm volatile("v_cmp_u_f32 %0, %1, %1 \n v_add3_u32 %1, %1, %2, 1 \n v_cndmask_b32 %1, %1, %3, %0"
                 : "+s"(is_nan), "+v"(x) : "v"(0x7fff), "v"(0x7fff0000));
    const unsigned kept = __builtin_bit_cast(unsigned, x) & 0xffff0000;
    out[index()] = index() == 0 ? kept != 0x7fff0000 : __builtin_bit_cast(float, kept);
    if (__builtin_bit_cast(unsigned, even) != kept >> 16) out[index()] = -1;
#endif
}

// Loads as CK's asynchronous attention writes them. The second is for the even threads only.
__global__ void loads_in_assembly(int* out, int shift)
{
    __shared__ int staged[threads];
    const auto address = reinterpret_cast<unsigned long>(out);
    const Descriptor descriptor{int(address), int(address >> 32), int(4 * gridDim.x * threads), 0x20000};
    out[index()] = index();
    asm volatile("s_mov_b32 m0, %0" : : "s"(shift));
    if (threadIdx.x >= 64) asm volatile("s_add_u32 m0, %0, m0" : : "n"(256));
    asm volatile("buffer_load_dword %0, %1, 0 offen offset:%2 lds" : : "v"(4 * index()), "s"(descriptor), "n"(0) : "memory");
    int twice = 0;
    asm volatile("s_nop 4\n v_cmpx_le_u32 exec, 1, %4\n buffer_load_dword %0, %1, %2, 0 offen offset:%3\n s_mov_b64 exec %5"
                 : "+v"(twice)
                 : "v"(4 * index()), "s"(descriptor), "n"(0), "v"(1 - index() % 2), "s"(-1l)
                 : "memory");
    out[index()] = staged[threadIdx.x] + twice - (index() % 2 == 0 ? index() : 0);
}

void start(int kernel, int* out, int count, int value)
{
    const int grid = count / threads;
    switch (kernel) {
    case 0: return shifted<<<grid, threads>>>(out, value);
    case 1: return skips_some<<<grid, threads>>>(out, value);
    case 2: return through_lds<<<grid, threads>>>(out, value);
    case 3: return through_descriptor<<<grid, threads>>>(out, value);
    case 4: return waits_for_next<<<grid, threads>>>(out, value);
    case 5: return endless<<<1, 1>>>(out);
    case 6: return traps<<<1, 1>>>(out);
    case 7: return multiplies<<<1, 64>>>(out, value);
    case 8: return traps<<<1, 128>>>(out);
    case 9: return diverges<<<grid, threads>>>(out);
    case 10: return multiplies_scaled<<<1, 64>>>(out);
    case 11: return rounds<<<grid, threads>>>(out);
    case 12: return loads_in_assembly<<<grid, threads>>>(out, value);
    }
}

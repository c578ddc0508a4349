// A user's program, with kernels in two files. Its argument picks a mistake to make.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>
#include <vector>

#include <tileconf/launch/dense.hpp>

#include "reverse.hpp"

// The other file has one of this name too.
static __global__ void step(int* data)
{
    __shared__ int staged[64];
    staged[threadIdx.x] = FACTOR * threadIdx.x;
    __syncthreads();
    data[blockIdx.x * 64 + threadIdx.x] = staged[threadIdx.x] + blockIdx.x * 64 * FACTOR;
}

int main(int count, char** arguments)
{
    const std::string mistake = count > 1 ? arguments[1] : "";
    int* data;
    for (int round = 0; round < 300; round++) hipMalloc(&data, 8), hipFree(data);
    hipMalloc(&data, 128 * sizeof(int));
    if (mistake == "freed") hipFree(data);
    step<<<mistake == "overrun" ? 3 : 2, 64>>>(data);
    reverse(data);
    std::vector<int> result(129);
    hipMemcpy(result.data(), data, (mistake == "copy" ? 129 : 128) * sizeof(int), hipMemcpyDeviceToHost);

    hipDeviceProp_t device;
    hipGetDeviceProperties(&device, 0);
    std::printf("%s %d %d %d\n", device.gcnArchName, device.warpSize, result[0], result[100]);
    if (mistake == "gemm") return tileconf::dense::launch({.m = 16, .n = 16, .k = 32});
    return 3;
}

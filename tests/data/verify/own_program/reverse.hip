#include <hip/hip_runtime.h>

#include "reverse.hpp"

static __global__ void step(int* data)
{
    __shared__ int staged[128];
    staged[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = staged[127 - threadIdx.x];
}

void reverse(int* data) { step<<<1, 128>>>(data); }

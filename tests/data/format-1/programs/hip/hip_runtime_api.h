// Stands in for HIP's header, with the declarations that the launch headers use.
#pragma once

enum hipError_t { hipSuccess, hipErrorInvalidValue, hipErrorNotSupported };
using hipStream_t = struct ihipStream_t*;

struct hipDeviceProp_t {
    char gcnArchName[256];
    int multiProcessorCount;
};

hipError_t hipGetDevice(int* ordinal);
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int ordinal);

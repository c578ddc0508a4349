// A HIP runtime that only describes a device, for asking a dispatcher which kernel it starts.
#include <cstring>
#include <iostream>
#include <map>

inline std::string device_name;
inline int compute_units = 304;

extern "C" {
hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int)
{
    *properties = {};
    properties->multiProcessorCount = compute_units;
    std::strcpy(properties->gcnArchName, (device_name + ":sramecc+:xnack-").c_str());
    return hipSuccess;
}
hipError_t hipGetLastError() { return hipSuccess; }
hipError_t hipPeekAtLastError() { return hipSuccess; }
const char* hipGetErrorString(hipError_t) { return "as the stub was told"; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipEventCreate(hipEvent_t*) { return hipSuccess; }
hipError_t hipEventDestroy(hipEvent_t) { return hipSuccess; }
hipError_t hipEventRecord(hipEvent_t, hipStream_t) { return hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t, hipEvent_t) { return *milliseconds = 12, hipSuccess; }
}

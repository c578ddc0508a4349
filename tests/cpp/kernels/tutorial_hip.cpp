// The recording stand-in for the HIP runtime, with the further calls that the tutorial's program makes.
#include "recording_hip.cpp"

extern "C" {

// Nothing reads or writes device memory here, so an address is enough.
hipError_t hipMalloc(void** data, size_t)
{
    static std::uintptr_t allocations = 0;
    *data = reinterpret_cast<void*>(++allocations << 32);
    return hipSuccess;
}

hipError_t hipDeviceSynchronize() { return hipSuccess; }

const char* hipGetErrorName(hipError_t error) { return error == hipSuccess ? "hipSuccess" : "an error"; }

} // extern "C"

// What a whole program needs beyond the emulator's own HIP calls, and how it ends when a kernel goes wrong.
#include <cxxabi.h>
#include <hip/hip_runtime_api.h>
#include <sysexits.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "device.hpp"

namespace tileconf::run {

extern const char target_name[];

void report(const char*, ...) {}

void end_run(const char* outcome, const char* message)
{
    std::fflush(stdout);
    std::fprintf(stderr, "\ntileconf emulator: %s: %s\n", outcome, message);
    if (position.kernel != nullptr) {
        const char* demangled = abi::__cxa_demangle(position.kernel, nullptr, nullptr, nullptr);
        std::fprintf(stderr, "  in %.400s\n", demangled ? demangled : position.kernel);
    }
    _exit(EX_SOFTWARE);
}

} // namespace tileconf::run

namespace {

using namespace tileconf::run;
using Clock = std::chrono::steady_clock;

constexpr char unset_byte = 0x7f; // NaN in fp16, and far from any result in the wider formats

const bool reports_signals = (report_signals(), true);

Clock::time_point& time_of(hipEvent_t event) { return *reinterpret_cast<Clock::time_point*>(event); }

} // namespace

extern "C" {

// Memory

hipError_t hipMalloc(void** data, size_t bytes)
{
    static int calls;
    const std::string name = "the buffer of hipMalloc call " + std::to_string(++calls);
    *data = bytes == 0 ? nullptr : allocate(strdup(name.c_str()), bytes, unset_byte);
    return hipSuccess;
}

hipError_t hipFree(void* data) { return data == nullptr || free_buffer(data) ? hipSuccess : hipErrorInvalidValue; }
hipError_t hipHostMalloc(void** data, size_t bytes, unsigned) { return hipMalloc(data, bytes); }
hipError_t hipHostFree(void* data) { return hipFree(data); }
hipError_t hipMemset(void* data, int value, size_t bytes) { return hipMemsetAsync(data, value, bytes, nullptr); }

hipError_t hipMemcpy(void* into, const void* from, size_t bytes, hipMemcpyKind kind)
{
    return hipMemcpyAsync(into, from, bytes, kind, nullptr);
}

// The one device

hipError_t hipGetDeviceCount(int* count) { return *count = 1, hipSuccess; }
hipError_t hipSetDevice(int number) { return number == 0 ? hipSuccess : hipErrorInvalidDevice; }
hipError_t hipDeviceSynchronize() { return hipSuccess; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int number)
{
    *properties = {};
    std::strcpy(properties->name, "tileconf emulator");
    std::strcpy(properties->gcnArchName, target_name);
    properties->warpSize = tileconf_run_module.wave_size;
    properties->multiProcessorCount = device.compute_units;
    properties->maxThreadsPerBlock = 1024;
    return hipSetDevice(number);
}

const char* hipGetErrorName(hipError_t error)
{
    switch (error) {
    case hipSuccess: return "hipSuccess";
    case hipErrorInvalidValue: return "hipErrorInvalidValue";
    case hipErrorInvalidDevice: return "hipErrorInvalidDevice";
    case hipErrorNotSupported: return "hipErrorNotSupported";
    default: return "hipErrorUnknown";
    }
}

const char* hipGetErrorString(hipError_t error) { return hipGetErrorName(error); }

// Streams and events. Every call has finished when it returns, so there is nothing to wait for.

hipError_t hipStreamCreate(hipStream_t* stream) { return *stream = reinterpret_cast<hipStream_t>(new char), hipSuccess; }
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return hipStreamCreate(stream); }
hipError_t hipStreamDestroy(hipStream_t stream) { return delete reinterpret_cast<char*>(stream), hipSuccess; }
hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned) { return hipSuccess; }

hipError_t hipEventCreate(hipEvent_t* event) { return *event = reinterpret_cast<hipEvent_t>(new Clock::time_point), hipSuccess; }
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return hipEventCreate(event); }
hipError_t hipEventDestroy(hipEvent_t event) { return delete &time_of(event), hipSuccess; }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t) { return time_of(event) = Clock::now(), hipSuccess; }
hipError_t hipEventSynchronize(hipEvent_t) { return hipSuccess; }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop)
{
    *milliseconds = std::chrono::duration<float, std::milli>(time_of(stop) - time_of(start)).count();
    return hipSuccess;
}

} // extern "C"

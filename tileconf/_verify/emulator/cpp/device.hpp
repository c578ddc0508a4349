// The simulated GPU: what retarget.py hands over, and what the models of instructions build on.
#pragma once

#include <cstddef>
#include <cstdint>

#include "numbers.hpp"

namespace tileconf::run {

// The next three are written by retarget.py.
struct LdsVariable {
    char* data;
    std::size_t bytes;
};

struct KernelEntry {
    const char* symbol;
    void (*call)(void** arguments);
    const LdsVariable* lds;
    std::size_t lds_count;
    std::size_t most_threads; // its launch bound
};

struct Module {
    const KernelEntry* kernels;
    int kernel_count;
    int wave_size;
    int ocp_fp8;
};

extern "C" const Module tileconf_run_module;

// A program may have a module for each source file. `gpu_code` is what the file's host code was given in its place.
const Module& module_of(const char* gpu_code);

struct Extent {
    unsigned x, y, z;

    std::size_t volume() const { return std::size_t{x} * y * z; }
};

struct Device {
    int compute_units = 4; // Each holds one workgroup.
    // Workgroups and waves take their turns from the last to the first, and any number may be resident.
    bool reversed = false;
};

inline Device device;

// scheduler.cpp

void run_grid(const KernelEntry& kernel, Extent grid, Extent block, void** arguments);

struct Position {
    Extent grid, block, workgroup;
    int thread; // -1 outside a kernel
    const char* kernel; // its symbol; null between launches
};

inline Position position{.thread = -1};

inline int lane_id() { return position.thread % tileconf_run_module.wave_size; }

// A model gets slot 0 for its result, then one for each operand; and constants that were read from its name.
struct Slot {
    alignas(16) char bytes[128];

    template <class T>
    T as(int index = 0) const { return read<T>(bytes, index); }

    template <class T>
    void set(T value, int index = 0) { write(bytes, index, value); }
};

#define TILECONF_MODEL(name) \
    extern "C" void tileconf_run_##name([[maybe_unused]] Slot* slots, [[maybe_unused]] const int* constants)

inline constexpr int most_lanes = 64;

// An instruction that sees the whole wave. A lane that does not take part has no slots.
using WaveAction = void (*)(Slot* const* lanes, const int* constants);

// Where a wave's lanes have parted ways, the meeting that can best do without the others goes first.
enum class Meeting { wait, exchange, whole_wave };

void meet_wave(Meeting meeting, WaveAction action, Slot* slots, const int* constants);

// memory.cpp

// Device memory with nothing near it, every byte `fill`. It lasts until it is freed.
char* allocate(const char* name, std::size_t bytes, int fill);
bool free_buffer(const void* data); // False if no buffer starts there.
void free_buffers();
void map_lds(const KernelEntry& kernel);
inline char* lds_origin; // LDS address 0, if the running kernel has just one array
void require_in_buffer(const void* data, std::size_t bytes, bool writing);
void require_in_lds(const void* data, std::size_t bytes, bool writing);
void require_margins_untouched(const KernelEntry& kernel);
void report_signals();

// stop.cpp

enum class Outcome { out_of_bounds, deadlock, fault, no_model, broken_machine };

// Reports why the run cannot go on, with the thread at fault if there is one, and ends the process.
[[noreturn, gnu::format(printf, 2, 3)]] void stop(Outcome outcome, const char* format, ...);

// report.cpp, unless the program has a main of the user's

// Appends one line to the file that the parent process reads.
[[gnu::format(printf, 1, 2)]] void report(const char* format, ...);
[[noreturn]] void end_run(const char* outcome, const char* message);

} // namespace tileconf::run

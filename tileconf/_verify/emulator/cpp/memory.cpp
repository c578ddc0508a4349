// Each buffer and each LDS variable lies alone in a region that is wider than a 32-bit index can reach, and ends
// where its pages do. A stray access then faults, or lands in the margin of the first page, which is checked.
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "device.hpp"

namespace tileconf::run {
namespace {

// retarget.py places LDS variables by the same figures.
constexpr int region_bits = 36;
constexpr int lds_stagger_bits = 22;
constexpr std::uintptr_t page = 4096;
constexpr std::uintptr_t alignment = 16;
constexpr std::uintptr_t first_lds_region = 0x100, first_buffer_region = 0x400, end_region = 0x500;

constexpr char margin_byte = -1; // NaN in most formats, should it be read

struct Area {
    const char* name; // null if the region is empty
    char* data;
    std::size_t bytes;

    char* first_page() const { return data - reinterpret_cast<std::uintptr_t>(data) % page; }
    std::size_t mapped_bytes() const { return (data + bytes - first_page() + page - 1) / page * page; }
};

Area areas[end_region];
std::uintptr_t next_buffer_region = first_buffer_region;

std::uintptr_t region_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address) >> region_bits; }

void map(const Area& area)
{
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE;
    if (mmap(area.first_page(), area.mapped_bytes(), PROT_READ | PROT_WRITE, flags, -1, 0) != area.first_page()) {
        stop(Outcome::broken_machine, "cannot map %zu bytes for %s", area.bytes, area.name);
    }
    std::memset(area.first_page(), margin_byte, area.mapped_bytes());
    areas[region_of(area.data)] = area;
}

void unmap(Area& area)
{
    if (area.name != nullptr) munmap(area.first_page(), area.mapped_bytes());
    area = {};
}

// In turn, so that a pointer to a freed buffer stays invalid for as long as it can.
std::uintptr_t empty_buffer_region()
{
    for (auto tried = first_buffer_region; tried < end_region; tried++) {
        if (next_buffer_region == end_region) next_buffer_region = first_buffer_region;
        if (areas[next_buffer_region++].name == nullptr) return next_buffer_region - 1;
    }
    stop(Outcome::broken_machine, "more than %zu buffers at a time", end_region - first_buffer_region);
}

[[noreturn]] void stop_outside(const void* address, bool writing)
{
    const char* verb = writing ? "writes" : "reads";
    if (region_of(address) >= end_region || areas[region_of(address)].name == nullptr) {
        stop(Outcome::out_of_bounds, "%s an address that is in no buffer and not in LDS", verb);
    }
    const Area& area = areas[region_of(address)];
    const std::ptrdiff_t offset = static_cast<const char*>(address) - area.data;
    stop(Outcome::out_of_bounds, "%s byte %td of %s, which has %zu bytes", verb, offset, area.name, area.bytes);
}

void require_inside(const void* address, std::size_t bytes, bool writing, std::uintptr_t first, std::uintptr_t end)
{
    const char* data = static_cast<const char*>(address);
    if (region_of(data) < first || region_of(data) >= end) stop_outside(nullptr, writing);
    const Area& area = areas[region_of(data)];
    if (data < area.data || data >= area.data + area.bytes) stop_outside(data, writing);
    if (data + bytes > area.data + area.bytes) stop_outside(area.data + area.bytes, writing);
}

void require_untouched(const char* first, const char* end)
{
    for (const char* at = first; at < end; at++) {
        if (*at != margin_byte) stop_outside(at, true);
    }
}

void require_margins_untouched(const Area& area)
{
    require_untouched(area.first_page(), area.data);
    require_untouched(area.data + area.bytes, area.first_page() + area.mapped_bytes());
}

void on_signal(int number, siginfo_t* info, void* context)
{
    if (number == SIGFPE) stop(Outcome::fault, "divides an integer by zero");
    if (number == SIGILL || number == SIGTRAP) stop(Outcome::fault, "traps");
    const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const auto stack = static_cast<std::uintptr_t>(registers[REG_RSP]);
    if (reinterpret_cast<std::uintptr_t>(info->si_addr) - (stack - page) < 2 * page) {
        stop(Outcome::broken_machine, "overflows its stack on the host");
    }
    stop_outside(info->si_addr, registers[REG_ERR] & 2);
}

} // namespace

char* allocate(const char* name, std::size_t bytes, int fill)
{
    const std::uintptr_t middle = (2 * empty_buffer_region() + 1) << (region_bits - 1);
    const std::size_t room = (bytes / alignment + (bytes % alignment != 0 || bytes == 0)) * alignment;
    char* data = reinterpret_cast<char*>(middle - room);
    map({name, data, bytes});
    std::memset(data, fill, bytes);
    return data;
}

bool free_buffer(const void* data)
{
    const std::uintptr_t region = region_of(data);
    if (region < first_buffer_region || region >= end_region || areas[region].data != data) return false;
    unmap(areas[region]);
    return true;
}

void free_buffers()
{
    for (auto region = first_buffer_region; region < end_region; region++) unmap(areas[region]);
    next_buffer_region = first_buffer_region;
}

void map_lds(const KernelEntry& kernel)
{
    lds_origin = kernel.lds_count == 1 ? kernel.lds[0].data : nullptr;
    for (std::size_t i = 0; i < kernel.lds_count; i++) {
        const auto [data, bytes] = kernel.lds[i];
        Area& area = areas[region_of(data)];
        if (area.data == data && area.bytes == bytes) continue;
        unmap(area); // Every module starts at the first region.
        map({"an LDS array", data, bytes});
    }
}

// A GPU's LDS pointer has 32 bits, and code may pass it through an integer. The arrays' ends are staggered, so that
// those bits tell which array is meant.
extern "C" void* tileconf_run_lds_at(std::uint32_t low_bits)
{
    const std::uintptr_t array = ((std::uintptr_t{low_bits} + (1 << (lds_stagger_bits - 1))) >> lds_stagger_bits) - 1;
    return reinterpret_cast<void*>(((2 * (first_lds_region + array) + 1) << (region_bits - 1)) + low_bits);
}

void require_in_buffer(const void* data, std::size_t bytes, bool writing)
{
    require_inside(data, bytes, writing, first_buffer_region, end_region);
}

void require_in_lds(const void* data, std::size_t bytes, bool writing)
{
    require_inside(data, bytes, writing, first_lds_region, first_buffer_region);
}

void require_margins_untouched(const KernelEntry& kernel)
{
    for (std::size_t i = 0; i < kernel.lds_count; i++) require_margins_untouched(areas[region_of(kernel.lds[i].data)]);
    for (auto region = first_buffer_region; region < end_region; region++) {
        if (areas[region].name != nullptr) require_margins_untouched(areas[region]);
    }
}

void report_signals()
{
    static char stack[1 << 17];
    const stack_t own_stack{.ss_sp = stack, .ss_flags = 0, .ss_size = sizeof stack};
    sigaltstack(&own_stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    constexpr int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (const int number : numbers) sigaction(number, &action, nullptr);
}

} // namespace tileconf::run

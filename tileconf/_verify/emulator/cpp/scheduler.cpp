// Runs a grid on one host thread. Each lane is a fibre, which runs until it needs its wave or its workgroup.
// A wave runs until it reaches a barrier, and a workgroup until it ends or waits for another.
#include <sys/mman.h>

#include <list>
#include <vector>

#include "device.hpp"

// Saves the callee-saved registers on this stack, and restores them from the other.
extern "C" void tileconf_run_switch(void** own_stack, void* other_stack);
asm(R"(
    .pushsection .text
    .globl tileconf_run_switch
tileconf_run_switch:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .popsection
)");

const void* tileconf_run_call_site; // calls.py stores it before each model

namespace tileconf::run {
namespace {

constexpr std::size_t stack_bytes = 4 << 20, stack_guard_bytes = 1 << 20;
constexpr int saved_registers = 6;
constexpr int polls_per_turn = 256;
constexpr int idle_rounds_of_a_deadlock = 256;

enum class State { ready, meeting, at_barrier, polling, ended };

enum class LdsAccess { none, read, write };

struct Lane {
    char* stack_top;
    void* stack;
    State state = State::ready;
    int polls = 0;
    LdsAccess last_access = LdsAccess::none; // since it last met its wave
    Meeting meeting{};
    WaveAction action = nullptr;
    Slot* slots = nullptr;
    const int* constants = nullptr;
    const void* call_site = nullptr;

    // A shared wrapper that was not inlined gives one call site to many uses. The depth of the stack parts those.
    bool is_with(const Lane& other) const
    {
        return state == State::meeting && constants == other.constants && call_site == other.call_site &&
               stack_top - static_cast<char*>(stack) == other.stack_top - static_cast<char*>(other.stack);
    }
};

const KernelEntry* kernel;
void** kernel_arguments;
void* scheduler_stack;
Lane* running;
bool progressed;
std::vector<char*> spare_stacks;

void pause(State state)
{
    running->state = state;
    if (state != State::polling) progressed = true, running->last_access = LdsAccess::none;
    running->polls = 0;
    tileconf_run_switch(&running->stack, scheduler_stack);
}

void run_lane()
{
    kernel->call(kernel_arguments);
    pause(State::ended);
}

char* take_stack()
{
    if (!spare_stacks.empty()) {
        char* top = spare_stacks.back();
        spare_stacks.pop_back();
        return top;
    }
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* memory = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, stack_guard_bytes, PROT_NONE) != 0) {
        stop(Outcome::broken_machine, "cannot map a stack for each thread");
    }
    madvise(memory, stack_bytes, MADV_NOHUGEPAGE);
    static unsigned count; // Staggered, or all lanes would compete for the same cache sets.
    return static_cast<char*>(memory) + stack_bytes - count++ % 61 * 1088;
}

Lane new_lane()
{
    char* top = take_stack();
    void** stack = reinterpret_cast<void**>(top);
    *--stack = nullptr; // where a call would have left its return address
    *--stack = reinterpret_cast<void*>(run_lane);
    return {.stack_top = top, .stack = stack - saved_registers};
}

class Workgroup {
public:
    explicit Workgroup(Extent id) : id(id)
    {
        for (std::size_t i = 0; i < position.block.volume(); i++) lanes.push_back(new_lane());
    }

    ~Workgroup()
    {
        for (auto lane = lanes.rbegin(); lane != lanes.rend(); ++lane) spare_stacks.push_back(lane->stack_top);
    }

    // Whether it has ended. If not, it polls memory.
    bool take_turn()
    {
        position.workgroup = id;
        restore_lds();
        const int waves = (size() + wave_size - 1) / wave_size;
        for (;;) {
            for (int i = 0; i < waves; i++) run_wave((device.reversed ? waves - 1 - i : i) * wave_size);
            if (first_in(State::polling) >= 0) break;
            if (first_in(State::at_barrier) < 0) return true;
            // As on the GPU, a wave that has ended no longer counts.
            for (Lane& lane : lanes) {
                if (lane.state == State::at_barrier) lane.state = State::ready;
            }
        }
        save_lds();
        return false;
    }

    int first_in(State state) const
    {
        for (int i = 0; i < size(); i++) {
            if (lanes[i].state == state) return i;
        }
        return -1;
    }

    const Extent id;

private:
    const int wave_size = tileconf_run_module.wave_size;
    std::vector<Lane> lanes;
    std::vector<std::vector<char>> saved_lds;

    int size() const { return static_cast<int>(lanes.size()); }

    void run_wave(int first)
    {
        const int end = first + wave_size < size() ? first + wave_size : size();
        bool polling = false;
        do {
            for (int i = first; i < end; i++) {
                if (lanes[i].state != State::ready && lanes[i].state != State::polling) continue;
                position.thread = i;
                running = &lanes[i];
                tileconf_run_switch(&scheduler_stack, running->stack);
                polling = polling || running->state == State::polling;
            }
        } while (!polling && hold_meeting(first, end));
        position.thread = -1;
    }

    int count_with(const Lane& lane, int first, int end) const
    {
        int count = 0;
        for (int i = first; i < end; i++) count += lanes[i].is_with(lane);
        return count;
    }

    // Of two alike, the smaller party is more likely to be inside a branch that the other has left behind.
    int next_to_meet(int first, int end) const
    {
        int best = -1;
        for (int i = first; i < end; i++) {
            const Lane& lane = lanes[i];
            if (lane.state != State::meeting || (best >= 0 && lane.is_with(lanes[best]))) continue;
            if (best < 0 || lane.meeting < lanes[best].meeting ||
                (lane.meeting == lanes[best].meeting &&
                 count_with(lane, first, end) < count_with(lanes[best], first, end))) {
                best = i;
            }
        }
        return best;
    }

    bool hold_meeting(int first, int end)
    {
        position.thread = next_to_meet(first, end);
        if (position.thread < 0) return false;
        const Lane leader = lanes[position.thread];
        if (leader.meeting == Meeting::whole_wave && count_with(leader, first, end) != wave_size) {
            stop(Outcome::fault, "reaches an instruction for a whole wave with only %d of its %d lanes",
                 count_with(leader, first, end), wave_size);
        }
        Slot* slots[most_lanes] = {};
        for (int i = first; i < end; i++) {
            if (!lanes[i].is_with(leader)) continue;
            slots[i - first] = lanes[i].slots;
            lanes[i].state = State::ready;
        }
        if (leader.action != nullptr) leader.action(slots, leader.constants);
        return true;
    }

    // All workgroups find their LDS at one address. It starts as NaN in most formats.
    void restore_lds() const
    {
        for (std::size_t i = 0; i < kernel->lds_count; i++) {
            const auto [data, bytes] = kernel->lds[i];
            if (saved_lds.empty()) std::memset(data, -1, bytes);
            else std::memcpy(data, saved_lds[i].data(), bytes);
        }
    }

    void save_lds()
    {
        saved_lds.resize(kernel->lds_count);
        for (std::size_t i = 0; i < kernel->lds_count; i++) {
            saved_lds[i].assign(kernel->lds[i].data, kernel->lds[i].data + kernel->lds[i].bytes);
        }
    }
};

Extent workgroup_at(std::size_t turn, Extent grid)
{
    const auto index = static_cast<unsigned>(device.reversed ? grid.volume() - 1 - turn : turn);
    return {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
}

[[noreturn]] void stop_deadlocked(const std::list<Workgroup>& resident, std::size_t unstarted)
{
    position.workgroup = resident.front().id;
    position.thread = resident.front().first_in(State::polling);
    stop(Outcome::deadlock,
         "polls memory that nothing will change (workgroups waiting: %zu, with no room to start: %zu)",
         resident.size(), unstarted);
}

// A wave's lanes move in step, so with no barrier each sees what the others wrote, and overwrites nothing that
// they have yet to read.
void before_lds_access(LdsAccess access)
{
    if (running->last_access != LdsAccess::none && running->last_access != access) {
        meet_wave(Meeting::wait, nullptr, nullptr, nullptr);
    }
    running->last_access = access;
}

} // namespace

void run_grid(const KernelEntry& entry, Extent grid, Extent block, void** arguments)
{
    kernel = &entry;
    kernel_arguments = arguments;
    position.kernel = entry.symbol;
    position.grid = grid;
    position.block = block;
    map_lds(entry);

    const std::size_t room = device.reversed ? grid.volume() : device.compute_units;
    std::list<Workgroup> resident;
    std::size_t started = 0;
    for (int idle_rounds = 0; started < grid.volume() || !resident.empty();) {
        progressed = false;
        if (started < grid.volume() && resident.size() < room) {
            resident.emplace_back(workgroup_at(started++, grid));
            progressed = true;
        }
        resident.remove_if([](Workgroup& workgroup) { return workgroup.take_turn(); });
        idle_rounds = progressed ? 0 : idle_rounds + 1;
        if (idle_rounds == idle_rounds_of_a_deadlock) stop_deadlocked(resident, grid.volume() - started);
    }
    require_margins_untouched(entry);
    position.kernel = nullptr;
}

void meet_wave(Meeting meeting, WaveAction action, Slot* slots, const int* constants)
{
    running->meeting = meeting;
    running->action = action;
    running->slots = slots;
    running->constants = constants;
    running->call_site = action != nullptr ? tileconf_run_call_site : nullptr;
    pause(State::meeting);
}

TILECONF_MODEL(barrier) { pause(State::at_barrier); }

extern "C" void tileconf_run_read_lds() { before_lds_access(LdsAccess::read); }
extern "C" void tileconf_run_write_lds() { before_lds_access(LdsAccess::write); }

// Comes before each atomic or volatile read.
extern "C" void tileconf_run_poll()
{
    if (++running->polls == polls_per_turn) pause(State::polling);
}

} // namespace tileconf::run

// Buffer instructions and the special LDS ones, as LLVM's IntrinsicsAMDGPU.td and AMD's ISA manuals define them.
// Each takes effect at once, so a missing wait goes unnoticed.
#include "device.hpp"

namespace tileconf::run {
namespace {

// A raw buffer: its descriptor, the lane's offset, and a scalar offset that the range check leaves out.
class Buffer {
public:
    explicit Buffer(const Slot* slots) : Buffer(slots[0], slots[1].as<unsigned>(), slots[2].as<unsigned>()) {}

    Buffer(const Slot& descriptor, unsigned offset, unsigned scalar_offset)
        : base(reinterpret_cast<char*>(descriptor.as<std::uint64_t>() & address_mask) + scalar_offset),
          range(descriptor.as<unsigned>(2)), offset(offset)
    {
        if (descriptor.as<std::uint64_t>() > address_mask) stop(Outcome::no_model, "a buffer with a stride or swizzle");
    }

    // Each dword is checked by itself. Out of range, it reads as zero and is not written.
    void load(char* into, int bytes) const
    {
        for (int i = 0; i < bytes; i += 4) {
            const int part = bytes - i < 4 ? bytes - i : 4;
            if (const char* from = at(i, part, false)) std::memcpy(into + i, from, part);
            else std::memset(into + i, 0, part);
        }
    }

    void store(const char* from, int bytes) const
    {
        for (int i = 0; i < bytes; i += 4) {
            const int part = bytes - i < 4 ? bytes - i : 4;
            if (char* into = at(i, part, true)) std::memcpy(into, from + i, part);
        }
    }

    char* at(int byte, int bytes, bool writing) const
    {
        if (offset + byte + bytes > range) return nullptr;
        require_in_buffer(base + offset + byte, bytes, writing);
        return base + offset + byte;
    }

private:
    static constexpr std::uint64_t address_mask = (std::uint64_t{1} << 48) - 1;

    char* base;
    std::uint64_t range;
    std::uint64_t offset;
};

// The wave's data goes to one LDS address, the first lane's, lane after lane.
void load_to_lds(Slot* const* lanes, const int*)
{
    char* first = nullptr;
    for (int lane = 0; lane < most_lanes; lane++) {
        const Slot* slots = lanes[lane];
        if (slots == nullptr) continue;
        const int bytes = slots[3].as<int>(), immediate = slots[6].as<int>();
        if (first == nullptr) first = slots[2].as<char*>() + immediate;
        require_in_lds(first + lane * bytes, bytes, true);
        const Buffer buffer(slots[1], slots[4].as<unsigned>() + immediate, slots[5].as<unsigned>());
        buffer.load(first + lane * bytes, bytes);
    }
}

// Each thread keeps its wave's m0, which is where inline assembly loads into LDS.
unsigned m0[1024];

// Each lane reads 8 bytes. Sixteen lanes' data make a matrix of 16 columns, row by row, and each lane gets a column.
void read_transposed(Slot* const* lanes, const int* constants)
{
    const int bytes = constants[0], per_lane = 8 / bytes;
    for (int lane = 0; lane < most_lanes; lane++) require_in_lds(lanes[lane][1].as<char*>(), 8, false);
    for (int lane = 0; lane < most_lanes; lane++) {
        for (int row = 0; row < per_lane; row++) {
            const int index = row * 16 + lane % 16;
            const char* source = lanes[lane / 16 * 16 + index / per_lane][1].as<char*>();
            std::memcpy(lanes[lane][0].bytes + row * bytes, source + index % per_lane * bytes, bytes);
        }
    }
}

} // namespace

// base, stride, range, flags
TILECONF_MODEL(make_buffer)
{
    slots[0].set(slots[1].as<std::uint64_t>() | std::uint64_t{slots[2].as<std::uint16_t>()} << 48);
    slots[0].set(slots[3].as<unsigned>(), 2);
    slots[0].set(slots[4].as<unsigned>(), 3);
}

TILECONF_MODEL(buffer_load) { Buffer(slots + 1).load(slots[0].bytes, constants[0]); }
TILECONF_MODEL(buffer_store) { Buffer(slots + 2).store(slots[1].bytes, constants[0]); }

// One dword, of the format in the constant. It gives the old value.
TILECONF_MODEL(buffer_add)
{
    const auto format = Format(constants[0]);
    char* sum = Buffer(slots + 2).at(0, 4, true);
    slots[0].set(sum != nullptr ? read<unsigned>(sum) : 0);
    for (int i = 0; sum != nullptr && i < 4 / bytes_of(format); i++) {
        encode(format, sum, i, decode(format, sum, i) + decode(format, slots[1].bytes, i));
    }
}

// descriptor, LDS address, bytes, offset, scalar offset, immediate offset
TILECONF_MODEL(buffer_load_lds)
{
    const int bytes = slots[3].as<int>();
    if (bytes != 4 && bytes != 16) stop(Outcome::no_model, "llvm.amdgcn.raw.buffer.load.lds of %d bytes", bytes);
    meet_wave(Meeting::exchange, load_to_lds, slots, constants);
}

// The constant says whether to add.
TILECONF_MODEL(write_m0) { m0[position.thread] = slots[1].as<unsigned>() + (constants[0] ? m0[position.thread] : 0); }

// As buffer_load_lds, with m0 in place of the LDS address.
TILECONF_MODEL(buffer_load_to_m0)
{
    if (lds_origin == nullptr) stop(Outcome::no_model, "a load to an absolute LDS address, among several LDS arrays");
    slots[2].set(lds_origin + m0[position.thread]);
    meet_wave(Meeting::exchange, load_to_lds, slots, constants);
}

TILECONF_MODEL(read_transposed) { meet_wave(Meeting::whole_wave, read_transposed, slots, constants); }

} // namespace tileconf::run

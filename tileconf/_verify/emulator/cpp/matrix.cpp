// MFMA and WMMA. The lane layouts are those of AMD's Matrix Instruction Calculator, which has them from the ISA
// manuals. A and B spread K over lanes and registers alike, so the order within K matters only to scales.
#include <math.h>

#include "device.hpp"

namespace tileconf::run {
namespace {

constexpr int most_operand_elements = 32 * 64;

enum class Family { mfma, gfx11, gfx12 }; // as in intrinsics.py

// `blocks` products of a size x depth and a depth x size matrix.
struct Product {
    Family family;
    int size, depth, blocks;
    Format a, b, c;
    int a_slot = 1, b_slot = 2, c_slot = 3;

    explicit Product(const int* constants)
        : family(Family(constants[0])), size(constants[1]), depth(constants[2]), blocks(constants[3]),
          a(Format(constants[4])), b(Format(constants[5])), c(Format(constants[6]))
    {
    }

    // On gfx11 each half of the wave holds all of an operand.
    int operand_lanes() const { return family == Family::mfma ? 64 : family == Family::gfx11 ? 16 : 32; }
    int elements_per_lane() const { return size * depth * blocks / operand_lanes(); }
};

struct Place {
    int lane, element;
};

Place place_in_c(const Product& p, int block, int row, int column)
{
    if (p.family == Family::gfx11) return {row % 2 * 16 + column, row / 2};
    if (p.family == Family::gfx12) return {row / 8 * 16 + column, row % 8};
    // Strips of four rows, block after block, fill the lanes and then the next four registers.
    const int strip = (block * p.size + row) / 4;
    const int strips_abreast = 64 / p.size;
    return {strip % strips_abreast * p.size + column, strip / strips_abreast * 4 + row % 4};
}

// Gives [k][block][row of A, or column of B].
void gather(const Product& p, Slot* const* lanes, int slot, Format format, double* operand)
{
    const int width = p.size * p.blocks, count = p.elements_per_lane();
    for (int lane = 0; lane < p.operand_lanes(); lane++) {
        const char* bytes = lanes[lane][slot].bytes;
        double* first = operand + lane / width * count * width + lane % width;
        for (int i = 0; i < count; i++) first[i * width] = decode(format, bytes, i);
        if (p.family == Family::gfx11 && std::memcmp(bytes, lanes[lane + 16][slot].bytes, count * bytes_of(format))) {
            stop(Outcome::fault, "gives WMMA an operand whose lanes 16 to 31 do not repeat lanes 0 to 15");
        }
    }
}

// For the f8f6f4 instructions, in which lane l has the E8M0 scale of block l / size of its row. A lane holds that
// block if the elements have 4 or 6 bits. With 8 bits it holds 16 elements of each half of K.
void gather_scaled(
    const Product& p, Slot* const* lanes, int slot, Format format, bool scaled, int scale_slot, double* operand)
{
    constexpr int block = 32, run = 16, scale_bias = 127;
    for (int lane = 0; lane < most_lanes; lane++) {
        const int row = lane % p.size, part = lane / p.size;
        for (int i = 0; i < block; i++) {
            const int k = bits_of(format) < 8 ? part * block + i : i / run * p.depth / 2 + part * run + i % run;
            const Slot* owner = lanes[k / block * p.size + row];
            const int byte = owner[scale_slot - 1].as<int>();
            const int scale = scaled ? owner[scale_slot].as<std::uint8_t>(byte) : scale_bias;
            const double element = decode(format, lanes[lane][slot].bytes, i);
            operand[k * p.size + row] = scale == 255 ? NAN : ldexp(element, scale - scale_bias);
        }
    }
}

double a[most_operand_elements], b[most_operand_elements];

void accumulate(const Product& p, Slot* const* lanes)
{
    const int width = p.size * p.blocks;
    for (int line = 0; line < width; line++) {
        const int block = line / p.size;
        double sums[32] = {};
        for (int k = 0; k < p.depth; k++) {
            const double factor = a[k * width + line], *others = b + k * width + block * p.size;
            for (int column = 0; column < p.size; column++) sums[column] += factor * others[column];
        }
        const auto [first_lane, element] = place_in_c(p, block, line % p.size, 0);
        for (int column = 0; column < p.size; column++) {
            Slot* slots = lanes[first_lane + column];
            const Slot& c = slots[p.c_slot];
            if (p.c == Format::f32) slots[0].set<float>(c.as<float>(element) + sums[column], element);
            else slots[0].set<unsigned>(c.as<unsigned>(element) + static_cast<int>(sums[column]), element);
        }
    }
}

void multiply(const Product& p, Slot* const* lanes)
{
    gather(p, lanes, p.a_slot, p.a, a);
    gather(p, lanes, p.b_slot, p.b, b);
    accumulate(p, lanes);
}

void multiply_plain(Slot* const* lanes, const int* constants) { multiply(Product(constants), lanes); }

// LLVM takes two scales of zero for none.
void multiply_f8f6f4(Slot* const* lanes, const int* constants)
{
    constexpr Format formats[] = {Format::fp8_ocp, Format::bf8_ocp, Format::fp6, Format::bf6, Format::fp4};
    const Product p(constants);
    constexpr int a_scale = 7, b_scale = 9;
    bool scaled = false;
    for (int lane = 0; lane < most_lanes; lane++) {
        scaled = scaled || lanes[lane][a_scale].as<int>() || lanes[lane][b_scale].as<int>();
    }
    gather_scaled(p, lanes, p.a_slot, formats[lanes[0][4].as<int>()], scaled, a_scale, a);
    gather_scaled(p, lanes, p.b_slot, formats[lanes[0][5].as<int>()], scaled, b_scale, b);
    accumulate(p, lanes);
}

void multiply_iu8(Slot* const* lanes, const int* constants)
{
    Product p(constants);
    p.a = lanes[0][1].as<char>() & 1 ? Format::i8 : Format::u8;
    p.b = lanes[0][3].as<char>() & 1 ? Format::i8 : Format::u8;
    p.a_slot = 2, p.b_slot = 4, p.c_slot = 5;
    multiply(p, lanes);
}

} // namespace

// A, B, C, cbsz, abid, blgp
TILECONF_MODEL(mfma)
{
    if (slots[4].as<int>() || slots[5].as<int>() || slots[6].as<int>()) {
        stop(Outcome::no_model, "llvm.amdgcn.mfma with cbsz, abid or blgp");
    }
    meet_wave(Meeting::whole_wave, multiply_plain, slots, constants);
}

// A, B, C, A's format, B's format, then a byte selector and a word of scales for each
TILECONF_MODEL(mfma_f8f6f4) { meet_wave(Meeting::whole_wave, multiply_f8f6f4, slots, constants); }

// A, B, C
TILECONF_MODEL(wmma) { meet_wave(Meeting::whole_wave, multiply_plain, slots, constants); }

// Whether A is signed, A, the same for B, C, whether to saturate
TILECONF_MODEL(wmma_iu8)
{
    if (slots[6].as<char>() & 1) stop(Outcome::no_model, "llvm.amdgcn.wmma with clamp");
    meet_wave(Meeting::whole_wave, multiply_iu8, slots, constants);
}

} // namespace tileconf::run

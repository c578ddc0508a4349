// Computes the order in which a kernel wants its scales in memory, so that a wave reads consecutive words.
#ifndef TILECONF_MX_GEMM_SCALE_ORDER_HPP
#define TILECONF_MX_GEMM_SCALE_ORDER_HPP

#include <tileconf/mx_gemm/config.hpp>

namespace tileconf::detail {

// For the scales of A, or of B, whose columns count as rows. Words of four bytes go by
// [group of rows][word along K][lane], and hold the scales that one lane needs for its next instructions.
struct ScaleOrder {
    int lane_rows = 1;   // the warp tile's rows
    int lane_blocks = 1; // the lanes that share a row, each with a block of its own
    int word_rows = 1;   // the warp tiles along M or N in one word
    int word_blocks = 1;
    Int rows = 0;
    Int blocks = 0; // in a row

    constexpr Int words_per_lane_row() const { return ceil_div(blocks, lane_blocks * word_blocks) * lane_blocks; }
    constexpr Int words() const { return ceil_div(rows, lane_rows * word_rows) * words_per_lane_row() * lane_rows; }

    // Which scale belongs in this byte, as an index into rows x blocks; or -1 for padding.
    constexpr Int source_of(Int word, int byte) const
    {
        const Int along_k = word / lane_rows % words_per_lane_row();
        const Int group = word / lane_rows / words_per_lane_row();
        const Int row = (group * word_rows + byte % word_rows) * lane_rows + word % lane_rows;
        const Int block = (along_k / lane_blocks * word_blocks + byte / word_rows) * lane_blocks + along_k % lane_blocks;
        return byte < word_rows * word_blocks && row < rows && block < blocks ? row * blocks + block : -1;
    }
};

constexpr ScaleOrder scale_order(const GemmMxConfig& config, int Mnk::* axis, Int rows, Int k)
{
    const int lane_rows = config.warp_tile.*axis;
    const Int blocks = ceil_div(k, config.scales.block);
    if (!has_mfma(config.target)) return {lane_rows, 1, 1, 4, rows, blocks};
    const auto paired = [&](int Mnk::* along) {
        return config.tile.*along / (config.warps.*along * config.warp_tile.*along) % 2 == 0 ? 2 : 1;
    };
    return {lane_rows, lane_rows < 64 ? 64 / lane_rows : 1, paired(axis), paired(&Mnk::k), rows, blocks};
}

} // namespace tileconf::detail

#endif

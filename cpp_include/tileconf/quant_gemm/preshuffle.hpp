// Puts B in the order in which the waves of a preshuffled kernel load it. Needs only C++20.
#ifndef TILECONF_QUANT_GEMM_PRESHUFFLE_HPP
#define TILECONF_QUANT_GEMM_PRESHUFFLE_HPP

#include <cstdint>
#include <cstring>

namespace tileconf {

// B is cut into strips of `preshuffle_n` columns. A strip holds 16 elements along K of each of its columns, then
// the next 16, and so on. With 16 columns, that is AITER's shuffle_weight(b, layout=(16, 16)).
struct GemmPreshuffle {
    std::int64_t n = 0;
    std::int64_t k = 0;
    int preshuffle_n = 16;

    static constexpr int vector = 16;

    // Where the element at `along_k` of this column goes. Device code can call it too.
    constexpr std::int64_t offset(std::int64_t column, std::int64_t along_k) const
    {
        const std::int64_t in_strip = (along_k / vector * preshuffle_n + column % preshuffle_n) * vector + along_k % vector;
        return column / preshuffle_n * preshuffle_n * k + in_strip;
    }

    // In host memory, from n columns that lie `stride` bytes apart (0 is packed) to n * k other bytes.
    // False, with nothing written, unless the sizes are whole strips and vectors.
    [[nodiscard]] bool apply(void* to, const void* from, std::int64_t stride = 0) const
    {
        if (stride == 0) stride = k;
        if (n < 1 || k < 1 || preshuffle_n < 1 || n % preshuffle_n != 0 || k % vector != 0) return false;
        if (stride < k || to == nullptr || from == nullptr || to == from) return false;
        for (std::int64_t column = 0; column < n; ++column) {
            for (std::int64_t along_k = 0; along_k < k; along_k += vector) {
                std::memcpy(static_cast<char*>(to) + offset(column, along_k),
                            static_cast<const char*>(from) + column * stride + along_k, vector);
            }
        }
        return true;
    }
};

} // namespace tileconf

#endif

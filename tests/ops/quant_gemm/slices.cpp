// Runs each scale's kernel twice: with a packed C, and with rows of C so far apart that `launch` must slice M.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include <tileconf/launch/sliced.hpp>

template <class T>
T* filled(std::size_t count, int modulus)
{
    T* data;
    (void)hipMalloc(reinterpret_cast<void**>(&data), count * sizeof(T));
    for (std::size_t at = 0; at < count && modulus != 0; ++at) data[at] = T(1 + at * 7 % modulus);
    return data;
}

int main()
{
    constexpr std::int64_t m = 20, n = 32, k = 256, stride = 1 << 25;
    auto* packed = filled<_Float16>(m * n, 0);
    auto* spread = filled<_Float16>((m - 1) * stride + n, 0);
    tileconf::GemmQuantArgs args{.m = m, .n = n, .k = k, .a = filled<char>(m * k, 61), .b = filled<char>(n * k, 53),
                                 .scale_a = filled<float>(2 * m, 11), .scale_b = filled<float>(n, 3)};
    for (const auto scale : {tileconf::GemmQuantScale::rowwise, tileconf::GemmQuantScale::block}) {
        args.kind.scale = scale;
        args.c = packed, args.stride_c = 0;
        int errors = tileconf::sliced::launch(args, nullptr) != hipSuccess;
        args.c = spread, args.stride_c = stride;
        errors += tileconf::sliced::launch(args, nullptr) != hipSuccess;
        int same = 0;
        for (int row = 0; row < m; ++row) same += std::memcmp(packed + row * n, spread + row * stride, 2 * n) == 0;
        std::printf("%d errors, %d rows the same, %d distinct\n", errors, same, packed[0] != packed[16 * n]);
    }
}

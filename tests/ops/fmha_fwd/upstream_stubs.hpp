// Prints the kernel of a branch of generate.py's dispatcher. It comes after fmha_fwd.hpp.
inline float print_kernel(std::initializer_list<int> numbers)
{
    for (const int number : numbers) std::cout << number << ' ';
    return 0;
}

template <class T, class Arch = void>
float print_branch(const ck_tile::stream_config&, const fmha_fwd_args&)
{
    using Pipeline = decltype(T::FmhaPipelineEnum);
    constexpr int pipeline = T::FmhaPipelineEnum == Pipeline::QRKSVS ? 0 : T::FmhaPipelineEnum == Pipeline::QRKSVS_ASYNC ? 1 : 2;
    return print_kernel({std::is_same_v<typename T::DataType, FmhaFwdBf16>, T::kIsGroupMode, T::FmhaMask::IsMasking,
                         static_cast<int>(T::BiasEnum), T::kHasLogitsSoftCap, T::kStoreLse, T::kHasDropout, pipeline,
                         T::kPadS, T::kPadSK, T::kPadD, T::kPadDv, T::HDim, T::kM0, T::kN0, T::kK0, T::kN1, T::kK1});
}

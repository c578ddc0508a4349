// Lets the variants of one attention tile share CK's LDS descriptors and tile distributions.
//
// CK's policy is a set of constexpr function templates over the whole problem, though they read only its tile and
// dtypes. So each variant instantiates them again, and clang evaluates them again at every call. In a struct that
// derives from `Policy`, TILECONF_SHARE makes one of them run once for each `TilingOf<Problem>`. The value is CK's own.
#ifndef TILECONF_FMHA_COMMON_SHARE_POLICY_HPP
#define TILECONF_FMHA_COMMON_SHARE_POLICY_HPP

// Clang remembers a variable's value, and not a call's. The middle function keeps that variable out of GPU memory.
#define TILECONF_SHARE_WITH(Parameter, name)                                    \
    template <class Tiling, Parameter... more>                                  \
    static constexpr auto name##Value = Policy::template name<Tiling, more...>(); \
    template <class Tiling, Parameter... more>                                  \
    __host__ __device__ static constexpr auto name##Copy()                      \
    {                                                                           \
        constexpr auto value = name##Value<Tiling, more...>;                    \
        return value;                                                           \
    }                                                                           \
    template <class Problem, Parameter... more>                                 \
    __host__ __device__ static constexpr auto name()                            \
    {                                                                           \
        return name##Copy<TilingOf<Problem>, more...>();                        \
    }
#define TILECONF_SHARE(name) TILECONF_SHARE_WITH(class, name)

#endif

// Declares GemmConfig, which other GEMM ops build on. Include table.hpp for the members that rules compute.
#ifndef TILECONF_GEMM_CONFIG_HPP
#define TILECONF_GEMM_CONFIG_HPP

#include <tileconf/gemm_common/types.hpp>

#endif

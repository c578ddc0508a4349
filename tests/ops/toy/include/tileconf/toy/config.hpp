// Declares the toy's config and problem, as config.py does.
#pragma once

#include <tileconf/types.hpp>

namespace tileconf {

enum class ToyReduction : std::uint8_t { sum, max };

struct ToyConfig {
    GpuTarget target = GpuTarget::gfx942;
    DataType dtype = DataType::FP16;
    ToyReduction reduction = ToyReduction::sum;
    int height = 0;
    int width = 0;
    int waves = 1;
    bool pad = false;
    CkRevision ck = CkRevision::unspecified;
    Waivers allow{};
};

struct ToyProblem {
    std::int64_t lines = 0;
    std::int64_t length = 0;
};

} // namespace tileconf

// The toolkit's 16-bit floats for host code. They have the bits of half and bfloat16_t, but are types of their own.
#pragma once

// The toolkit's headers happen to include these, and programs rely on that.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include <fractile/numeric/types.hpp>

namespace op {

struct fp16_t : fractile::number::Float<fp16_t, fractile::DataType::Half> {
    using Float::Float;

    constexpr float toFloat() const { return *this; }
};

struct bfloat16 : fractile::number::Float<bfloat16, fractile::DataType::BFloat16> {
    using Float::Float;
};

} // namespace op

// The definition of Mmad's result, as plain loops.
#pragma once

#include "device/units/cube/mmad/product.hpp"

namespace fractile::units::mmad {

// Floats: products are added in ascending k, each with one rounding, and every NaN result is kFloatNaN.
// Integers: the sum is exact, and saturates once as it is added to its start.
void MultiplyPlainly(const Product& product);

} // namespace fractile::units::mmad

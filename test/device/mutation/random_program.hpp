// Seeded programs that crowd random instructions into a few kilobytes, and order them in every way that there is.
#pragma once

#include "device/mutation/program.hpp"

namespace fractile::mutation {

Program RandomProgram(uint32_t seed, uint32_t instructions);

// The same for vector cores alone, whose calls have masks and strides.
Program RandomVectorProgram(uint32_t seed, uint32_t instructions, uint32_t architecture, bool hasAutoSync);

} // namespace fractile::mutation

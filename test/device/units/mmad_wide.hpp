// Lets any CPU test the Mmad kernels that only some can run.
#pragma once

#include "device/units/execute.hpp"

namespace fractile::test {

// Runs AVX-512's blocking and tile shapes on this CPU's narrower vectors. With `byteDots`, int8_t takes the path of
// vpdpbusd, for which a plain loop stands in.
void ExecuteInWideTiles(const units::Context& context, const isa::Mmad& mmad, bool byteDots);

} // namespace fractile::test

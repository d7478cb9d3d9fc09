// Where on the chip a fetch puts the bytes that it reads past some address of GM.
#pragma once

#include <vector>

#include "device/units/issued.hpp"

namespace fractile::check {

// Of the bytes from `end` on. Empty for an instruction that fetches nothing.
std::vector<units::Range> LandingOf(const units::Instruction& fetch, uint64_t end);
std::vector<units::Range> LandingOf(const isa::Burst& fetch, uint64_t end);

} // namespace fractile::check

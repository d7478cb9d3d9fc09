// A digest is a hash of where one call site of a core has stored which values. If two cores race and their digests are
// equal, no order changes a byte, and the race is only a warning.
#pragma once

#include "device/memory/address_map.hpp"
#include "device/report/site.hpp"
#include "device/units/footprint.hpp"

namespace fractile::check {

constexpr uint64_t Mix(uint64_t hash, uint64_t value) { return (hash ^ value) * report::kHashFactor + 1; }

// Of the values that the range holds now.
uint64_t HashOf(const units::Range& range, const memory::AddressMap& addresses);

} // namespace fractile::check

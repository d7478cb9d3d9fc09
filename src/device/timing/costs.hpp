// What one instruction costs its core, by the published rates.
#pragma once

#include "device/timing/recording.hpp"

namespace fractile::timing {

// For an instruction that does not touch GM.
uint64_t OnChipCycles(const units::Issued& issued, const units::Instruction& instruction,
                      const units::Footprint& footprint, const Architecture& architecture);

// The time that the product's own multiply-adds would take on a cube that never idles.
double CyclesAtPeak(const isa::Mmad& mmad, const isa::Modes& modes, const PublishedSpeeds& speeds);

// Counts the requests that the rows of a range in GM make of L2.
GmTraffic TrafficOf(const units::Range& range, const PublishedSpeeds& speeds);

} // namespace fractile::timing

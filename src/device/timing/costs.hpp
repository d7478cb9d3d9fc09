// What one instruction costs its core, by the published rates.
#pragma once

#include <fractile/arch/speeds.hpp>

#include "device/timing/recording.hpp"

namespace fractile::timing {

// For an instruction that does not touch GM.
OnChipCost CostOnChip(const units::Issued& issued, const units::Instruction& instruction,
                      const units::Footprint& footprint, const Architecture& architecture, const Speeds& speeds);

// The time that the product's own multiply-adds would take on a cube that never idles.
double CyclesAtPeak(const isa::Mmad& mmad, const isa::Modes& modes, const PublishedSpeeds& speeds);

// The vendor's library divides 64-bit integers in software.
inline bool IsLongDivision(vector::Op op, DataType type)
{
    return op == vector::Op::Div && (type == DataType::Int64 || type == DataType::UInt64);
}

// Counts the requests that the rows of a range in GM make of L2.
GmTraffic TrafficOf(const units::Range& range, const PublishedSpeeds& speeds);

} // namespace fractile::timing

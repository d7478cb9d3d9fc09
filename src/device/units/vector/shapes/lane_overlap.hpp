// The vendor's general rule for a destination that shares bytes with a source.
#pragma once

#include <fractile/isa/lanes.hpp>

#include "device/report/message.hpp"
#include "device/units/footprint.hpp"

namespace fractile::units {

enum class LaneOverlap : uint8_t {
    Harmless,    // apart, or lane on lane, or a repeat overwrites only what earlier ones have read
    InOneRepeat, // they share bytes, but not lane on lane
    LaterRepeat, // a repeat reads what an earlier one has written
};

// The short path, for `count` consecutive elements of each.
constexpr bool AreSurelyHarmless(const isa::VectorOperand& dst, const isa::VectorOperand& src, uint64_t count)
{
    return dst.offset == src.offset  ? dst.bits <= src.bits
           : dst.offset < src.offset ? dst.offset + dst.BytesOf(count) <= src.offset
                                     : src.offset + src.BytesOf(count) <= dst.offset;
}

LaneOverlap OverlapOf(const isa::VectorOperand& dst, const isa::VectorOperand& src, const isa::VectorLanes& lanes);

// Whether a lane that takes part lies in the range.
bool Covers(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, const Range& range);

// Says what is wrong and what would work. `source` is the operand's name in the call.
report::Message DescribeOverlap(const char* call, const char* source, LaneOverlap overlap,
                                const isa::VectorOperand& dst, const isa::VectorOperand& src);

} // namespace fractile::units

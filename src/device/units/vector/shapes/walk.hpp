// The lanes of an operand under a mask and strides: their bytes, and how to read and write them a repeat at a time.
// `ub` is the start of UB or of its taints. Only AddLanes takes lanes with no width.
#pragma once

#include <fractile/isa/lanes.hpp>

#include "device/units/footprint.hpp"

namespace fractile::units {

// A bit for each of the first `leading` lanes of a repeat that takes part.
constexpr std::array<uint64_t, 2> ChosenLanes(const isa::VectorLanes& lanes, uint32_t leading)
{
    return {isa::VectorLanes::LowBits(leading) & ~lanes.holes[0],
            isa::VectorLanes::LowBits(leading > 64 ? leading - 64 : 0) & ~lanes.holes[1]};
}

// Exactly the bytes that hold a lane which takes part. Unless told otherwise, the operand must start at a block.
void AddLanes(Footprint& footprint, const char* name, Use use, const isa::VectorOperand& operand,
              const isa::VectorLanes& lanes, uint32_t alignment = 0);

// For each block of a repeat with so many leading lanes, a bit for each byte that holds a lane which takes part.
// The offsets of a Gather take more than eight blocks.
struct BlockPatterns {
    uint32_t blocks = 0;
    std::array<uint32_t, size_t{4}* isa::kRepeatBlocks> bytes = {};
};
BlockPatterns PatternsOf(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, uint32_t leading);

// The lanes of one repeat, side by side.
struct alignas(64) RepeatBuffer {
    uint8_t bytes[isa::kRepeatBytes];
};

const uint8_t* GatherRepeat(const uint8_t* first, const isa::VectorOperand& operand, uint32_t leading,
                            RepeatBuffer& buffer);

// The first `leading` lanes of a repeat: where they are if they lie side by side, and otherwise in `buffer`.
inline const uint8_t* ReadRepeat(const uint8_t* ub, const isa::VectorOperand& operand, uint64_t repeat,
                                 uint32_t leading, RepeatBuffer& buffer)
{
    const uint8_t* first = ub + operand.offset + repeat * operand.repeatStep;
    return operand.IsPacked() ? first : GatherRepeat(first, operand, leading, buffer);
}

// Stores the lanes that take part, and leaves the others as they are.
class RepeatWriter {
public:
    RepeatWriter(uint8_t* ub, const isa::VectorOperand& operand, const isa::VectorLanes& lanes);

    void Write(uint64_t repeat, const uint8_t* packed) const;

private:
    uint8_t* ub_;
    const isa::VectorOperand& operand_;
    const isa::VectorLanes& lanes_;
    RepeatBuffer kept_; // all ones in the holes, if there are any
};

} // namespace fractile::units

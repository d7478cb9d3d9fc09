// How far a shape that works across lanes may write over what it reads.
#pragma once

#include <vector>

#include "device/units/vector/shapes/shape.hpp"

namespace fractile::units {

// For a call that allows no overlap of what it writes with what it reads.
MaybeError AnyOverlapError(const char* call, const Footprint& footprint);

template <class Type>
MaybeError AnyOverlapErrorOf(const char* call, const Type& shape)
{
    Footprint footprint;
    shape.Describe(footprint);
    return AnyOverlapError(call, footprint);
}

// Finds whether a repeat reads what an earlier one has written.
class RepeatOrder {
public:
    // Takes the footprint of the whole instruction. Unless the order MayBeBroken, Next need not be called.
    explicit RepeatOrder(const Footprint& whole);
    bool MayBeBroken() const { return !written_.empty(); }

    // For each repeat in turn.
    MaybeError Next(const char* call, const Footprint& repeat);

private:
    uint64_t start_ = 0;
    uint64_t repeat_ = 0;
    std::vector<uint8_t> written_; // a flag for each byte from start_ on
};

// The same for one destination and one source with as many repeats, of any widths.
MaybeError RepeatOrderError(const char* call, const isa::VectorOperand& dst, const isa::VectorLanes& dstLanes,
                            const char* name, const isa::VectorOperand& src, const isa::VectorLanes& srcLanes);

} // namespace fractile::units

// A tensor of byte offsets, which says where a gather reads or a scatter writes.
#pragma once

#include "device/units/vector/arrange/common.hpp"

namespace fractile::units {

struct Offsets {
    uint64_t offset;        // of the tensor
    uint64_t base;          // in UB, that they count from
    isa::VectorLanes lanes; // each has one, with no gap between repeats
    uint32_t bytes;         // of what each points at
    uint32_t most = UINT32_MAX;

    isa::VectorOperand Operand() const { return isa::VectorOperand::Dense(offset, DataType::UInt32, lanes.width); }
    void Describe(Footprint& footprint) const { AddLanes(footprint, "offsets", Use::Read, Operand(), lanes); }

    // Of the offset of lane number `lane`.
    Taint TaintOf(const Taints& taints, uint64_t lane) const
    {
        return FirstTaintOf(taints.ub + offset + lane * sizeof(uint32_t), sizeof(uint32_t));
    }
};

// A copy of the offsets as they are now, which nothing can change after its bounds are checked. A lane that takes no
// part has the offset of one that does.
class Places {
public:
    Places(const Context& context, const Offsets& offsets);

    const uint32_t* All() { return copy_.Words(); }
    bool AreInUb() const { return areInUb_; }

    // Exactly the bytes that they point at, if those are aligned and in UB; otherwise ranges that draw the finding.
    MaybeError Describe(const char* call, Footprint& footprint, const char* name, Use use);

private:
    void DescribeRuns(Footprint& footprint, const char* name, Use use);

    const Offsets& offsets_;
    Staging copy_;
    OffsetSurvey survey_;
    bool areInUb_;
};

} // namespace fractile::units

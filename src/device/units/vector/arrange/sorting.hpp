// The shapes that order records by falling score. Equal scores keep their order, and -0 equals +0.
#pragma once

#include "device/units/vector/arrange/common.hpp"
#include "device/units/vector/arrange/overlap_rules.hpp"

namespace fractile::units {

// Each repeat makes 32 records from as many scores and indices, and sorts them.
struct Sorting {
    uint64_t dstOffset;
    uint64_t scoresOffset;
    uint64_t indicesOffset;
    uint64_t repeats;
    DataType type; // of a score

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    isa::VectorLanes Lanes() const;
    isa::VectorOperand Dense(uint64_t offset, DataType lane) const;
    void Move(const Context& context, uint8_t* ub, uint64_t repeat) const;
};

// Each repeat merges sorted lists into one, and the next starts as many records further on.
struct Merging {
    using Counts = std::array<uint32_t, isa::kMergedLists>;

    uint64_t dstOffset;
    std::array<uint64_t, isa::kMergedLists> listOffsets;
    Counts lengths; // 0 for a list that takes no part
    uint32_t repeats;
    DataType type;
    bool stopsWhenOneEnds;
    isa::ResultRegister* taken;

    void Describe(Footprint& footprint) const;
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    uint64_t Cycles(const Architecture& architecture) const;

private:
    uint64_t RepeatBytes() const;

    // Calls take(n, offset) with where the record lies that comes n-th. Returns how many it took from each list.
    template <class Take>
    Counts Merge(const Context& context, uint64_t repeat, Take&& take) const;
};

} // namespace fractile::units

// The bytes that an instruction reads and writes, as strided ranges. Checks and timing need nothing else of it.
#pragma once

#include <array>
#include <cstdint>

#include <fractile/isa/cube.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/isa/vector.hpp>

namespace fractile::units {

struct Loop {
    uint64_t count = 1;
    int64_t step = 0;

    bool operator==(const Loop&) const = default;
};

// Runs of `bytes`, repeated by up to three loops. Steps are positive and ascending, runs that touch are merged, and
// unused loops come last with a count of 1.
struct Range {
    isa::Address start;
    uint64_t bytes = 0;
    std::array<Loop, 3> loops = {};
    uint64_t span = 0; // from the first byte to past the last; UINT64_MAX if that overflows

    static Range Of(isa::Address start, uint64_t bytes, std::array<Loop, 3> loops = {});

    uint64_t TotalBytes() const { return bytes * loops[0].count * loops[1].count * loops[2].count; }

    // Calls visit(offset) for the start of each run.
    template <class Visit>
    void ForEachRun(Visit&& visit) const
    {
        for (uint64_t outer = 0; outer < loops[2].count; ++outer) {
            for (uint64_t middle = 0; middle < loops[1].count; ++middle) {
                const uint64_t first = start.offset + outer * loops[2].step + middle * loops[1].step;
                for (uint64_t inner = 0; inner < loops[0].count; ++inner) {
                    visit(first + inner * loops[0].step);
                }
            }
        }
    }
};

enum class Use : uint8_t { Read, Write, Update };

struct Access {
    Range range;
    Use use = Use::Read;
    const char* operand = ""; // as a finding names it
    uint32_t alignment = 1;   // of the operand's start
};

class Footprint {
public:
    // An empty range is left out. Without an `alignment`, the one of its space holds.
    void Add(const char* operand, Use use, const Range& range, uint32_t alignment = 0);

    const Access* begin() const { return storage_.accesses; }
    const Access* end() const { return storage_.accesses + size_; }
    bool IsEmpty() const { return size_ == 0; }

private:
    // Left uninitialised, since one is made for every instruction.
    union Storage {
        Storage() {}
        Access accesses[8];
    } storage_;
    uint8_t size_ = 0;
};

uint32_t AlignmentOf(Space space);

// Empty if the instruction does nothing.
Footprint FootprintOf(const isa::Burst& burst);
Footprint FootprintOf(const isa::Widen& widen);
Footprint FootprintOf(const isa::NdToNz& copy);
Footprint FootprintOf(const isa::Load2D& load);
Footprint FootprintOf(const isa::Img2Col& load);
Footprint FootprintOf(const isa::Fill& fill);
Footprint FootprintOf(const isa::Mmad& mmad);
Footprint FootprintOf(const isa::Fixpipe& fixpipe);
Footprint FootprintOf(const isa::Vector& vector);

} // namespace fractile::units

// A strided set of bytes in one memory.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <fractile/isa/operands.hpp>

namespace fractile::units {

struct Loop {
    uint64_t count = 1;
    int64_t step = 0;

    bool operator==(const Loop&) const = default;
};

constexpr Loop DstLoop(const isa::Repeat& repeat) { return {repeat.count, repeat.dstStep}; }
constexpr Loop SrcLoop(const isa::Repeat& repeat) { return {repeat.count, repeat.srcStep}; }

constexpr bool IsEmptyRange(uint64_t bytes, const std::array<Loop, 3>& loops)
{
    return bytes == 0 || loops[0].count == 0 || loops[1].count == 0 || loops[2].count == 0;
}

// Runs of `bytes`, repeated by up to three loops. Steps are positive and ascending, runs that touch are merged, and
// unused loops come last with a count of 1.
struct Range {
    isa::Address start;
    uint64_t bytes = 0;
    std::array<Loop, 3> loops = {};
    uint64_t span = 0; // from the first byte to past the last; UINT64_MAX if that overflows

    static Range Of(const isa::Address& start, uint64_t bytes) { return {start, bytes, {}, bytes}; }
    static Range Of(const isa::Address& start, uint64_t bytes, const std::array<Loop, 3>& loops)
    {
        if (loops[0].count == 1 && loops[1].count == 1 && loops[2].count == 1) {
            return Of(start, bytes);
        }
        Range range;
        range.Assign(start, bytes, loops);
        return range;
    }

    // The same in place: to copy a range just after its fields were stored stalls the processor. The arguments may be
    // this range's own.
    void Assign(const isa::Address& first, uint64_t runBytes, const std::array<Loop, 3>& repeats);

    uint64_t RunCount() const { return loops[0].count * loops[1].count * loops[2].count; }
    uint64_t TotalBytes() const { return bytes * RunCount(); }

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

    // Sets each byte of the range to `value`. `buffer` is the start of its memory, or of that memory's taints.
    void FillIn(uint8_t* buffer, uint8_t value) const
    {
        ForEachRun([&](uint64_t offset) { std::memset(buffer + offset, value, bytes); });
    }
};

} // namespace fractile::units

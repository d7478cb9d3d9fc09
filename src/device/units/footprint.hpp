// The bytes that an instruction reads and writes, as strided ranges. Checks and timing need nothing else of it.
#pragma once

#include <array>
#include <cstdint>
#include <new>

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

    static Range Of(const isa::Address& start, uint64_t bytes) { return {start, bytes, {}, bytes}; }
    static Range Of(const isa::Address& start, uint64_t bytes, const std::array<Loop, 3>& loops)
    {
        if (loops[0].count == 1 && loops[1].count == 1 && loops[2].count == 1) {
            return Of(start, bytes);
        }
        return Strided(start, bytes, loops);
    }
    static Range Strided(const isa::Address& start, uint64_t bytes, std::array<Loop, 3> loops);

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

inline constexpr uint32_t kAlignments[kSpaceCount] = {1, 32, 32, 512, 512, 64, 64, 64, 32, 32, 1};

constexpr uint32_t AlignmentOf(Space space) { return kAlignments[static_cast<size_t>(space)]; }

class Footprint {
public:
    // An empty range is left out. Without an `alignment`, the one of its space holds.
    [[gnu::always_inline]] void Add(const char* operand, Use use, const Range& range, uint32_t alignment = 0)
    {
        if (range.bytes != 0) {
            new (storage_.accesses + size_++)
                Access{range, use, operand, alignment != 0 ? alignment : AlignmentOf(range.start.space)};
        }
    }

    const Access* begin() const { return storage_.accesses; }
    const Access* end() const { return storage_.accesses + size_; }
    bool IsEmpty() const { return size_ == 0; }

private:
    // Left uninitialised, since one is made for every instruction.
    union Storage {
        Storage() {}
        Access accesses[8];
    } storage_;
    uint32_t size_ = 0;
};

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

// Whether holds(access) for each operand, which is one run.
template <class Holds>
[[gnu::always_inline]] inline bool AllAccesses(const isa::Vector& vector, Holds&& holds)
{
    const auto run = [&](const char* operand, Use use, const isa::Address& start, uint64_t bits, uint32_t alignment)
        __attribute__((always_inline))
    {
        return holds(Access{Range::Of(start, (bits + 7) / 8), use, operand, alignment});
    };
    uint64_t srcBits = vector.count * BitsOf(vector.srcType);
    uint32_t srcAlignment = kLineBytes;
    if (vector.srcStep != 1) [[unlikely]] {
        srcBits = ((vector.count - 1) * vector.srcStep + 1) * BitsOf(vector.srcType);
        srcAlignment = 1;
    }
    if (!run("source", Use::Read, vector.a, srcBits, srcAlignment)) {
        return false;
    }
    const uint64_t bits = BitsOf(vector.dstType);
    if (vector.IsReduction()) [[unlikely]] {
        return run("destination", Use::Write, vector.dst, (vector.op == isa::Vector::Op::ArgMax ? 2 : 1) * bits,
                   bits / 8);
    }
    return (!vector.ReadsB() || run("second source", Use::Read, vector.b, srcBits, srcAlignment)) &&
           run("destination", vector.ReadsDst() ? Use::Update : Use::Write, vector.dst, vector.count * bits,
               kLineBytes) &&
           (vector.op != isa::Vector::Op::MulWide ||
            run("second destination", Use::Write, vector.high, vector.count * bits, kLineBytes));
}

template <class Holds>
[[gnu::always_inline]] inline bool AllAccesses(const Footprint& footprint, Holds&& holds)
{
    for (const Access& access : footprint) { // NOLINT(readability-use-anyofallof): all_of is not inlined
        if (!holds(access)) {
            return false;
        }
    }
    return true;
}

// An instruction is described once, and bounds, races and costs all read that. A vector instruction is as good as its
// footprint and far smaller, so it is its own description.
template <class Data>
Footprint DescriptionOf(const Data& data)
{
    return FootprintOf(data);
}
inline const isa::Vector& DescriptionOf(const isa::Vector& vector) { return vector; }

inline bool IsEmpty(const Footprint& footprint) { return footprint.IsEmpty(); }
inline bool IsEmpty(const isa::Vector& vector) { return vector.count == 0; }
inline const Footprint& WholeFootprint(const Footprint& footprint) { return footprint; }
inline Footprint WholeFootprint(const isa::Vector& vector) { return FootprintOf(vector); }

} // namespace fractile::units

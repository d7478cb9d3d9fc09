// The bytes that an instruction reads and writes, as strided ranges. Checks and timing need nothing else of it.
#pragma once

#include <array>
#include <cstdint>
#include <new>
#include <vector>

#include <fractile/isa/cube.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/isa/vector.hpp>

#include "device/units/range.hpp"

namespace fractile::units {

enum class Use : uint8_t { Read, Write, Update };

struct Access {
    Range range;
    Use use = Use::Read;
    const char* operand = ""; // as a finding names it
    uint32_t alignment = 1;   // of the operand's start
};

// What an operand must start at, by Space, unless its instruction says otherwise.
inline constexpr uint32_t kAlignments[kSpaceCount] = {1, 32, 32, 512, 512, 64, 64, 64, 32, 32, 1, 128};

constexpr uint32_t AlignmentOf(Space space) { return kAlignments[static_cast<size_t>(space)]; }

class Footprint {
public:
    // An empty range is left out. Without an `alignment`, the one of its space holds.
    [[gnu::always_inline]] void Add(const char* operand, Use use, const Range& range, uint32_t alignment = 0)
    {
        if (range.bytes != 0) {
            new (size_ < kInPlace ? storage_.accesses + size_ : Spill())
                Access{range, use, operand, alignment != 0 ? alignment : AlignmentOf(range.start.space)};
            ++size_;
        }
    }

    // The same for Range::Of(start, bytes, loops), which is built in place.
    [[gnu::always_inline]] void Add(const char* operand, Use use, const isa::Address& start, uint64_t bytes,
                                    const std::array<Loop, 3>& loops, uint32_t alignment = 0)
    {
        if (!IsEmptyRange(bytes, loops)) {
            Access* access = size_ < kInPlace ? storage_.accesses + size_ : Spill();
            access->range.Assign(start, bytes, loops);
            access->use = use;
            access->operand = operand;
            access->alignment = alignment != 0 ? alignment : AlignmentOf(start.space);
            ++size_;
        }
    }

    // Sets isa::Address::owner in the accesses from number `first` on that have none.
    void GiveOwners(size_t first, uint32_t ofWritten, uint32_t ofRead)
    {
        Access* accesses = size_ <= kInPlace ? storage_.accesses : spilled_.data();
        for (size_t index = first; index < size_; ++index) {
            if (uint32_t& owner = accesses[index].range.start.owner; owner == 0) {
                owner = accesses[index].use == Use::Read ? ofRead : ofWritten;
            }
        }
    }

    const Access* begin() const { return size_ <= kInPlace ? storage_.accesses : spilled_.data(); }
    const Access* end() const { return begin() + size_; }
    bool IsEmpty() const { return size_ == 0; }

private:
    static constexpr uint32_t kInPlace = 8;

    // Room for one more. Only a bit mask, or addresses that depend on data, make so many.
    [[gnu::cold]] Access* Spill();

    // Left uninitialised, since one is made for every instruction.
    union Storage {
        Storage() {}
        Access accesses[kInPlace];
    } storage_;
    std::vector<Access> spilled_;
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

// Whether holds(access) for each operand of a plain instruction, in the order of its footprint.
template <class Holds>
[[gnu::always_inline]] inline bool AllAccesses(const isa::Vector& vector, Holds&& holds)
{
    const auto run = [&](const char* name, Use use, const isa::VectorOperand& operand, uint64_t bytes)
        __attribute__((always_inline))
    {
        return holds(Access{Range::Of(operand.Start(), bytes), use, name, kLineBytes});
    };
    const uint64_t srcBytes = vector.a.BytesOf(vector.lanes.count);
    return (!vector.WalksA() || run("source", Use::Read, vector.a, srcBytes)) &&
           (!vector.WalksB() || run("second source", Use::Read, vector.b, srcBytes)) &&
           run("destination", ReadsDst(vector.Shape()) ? Use::Update : Use::Write, vector.dst,
               vector.dst.BytesOf(vector.lanes.count));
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

// What bounds, races and costs read of an instruction: its footprint. A plain vector instruction stands for its own,
// since AllAccesses can derive that faster than it can be stored. Any other vector instruction arrives as an AnyShape.
template <class Data>
Footprint DescriptionOf(const Data& data)
{
    return FootprintOf(data);
}
inline const isa::Vector& DescriptionOf(const isa::Vector& vector) { return vector; }

inline bool IsEmpty(const Footprint& footprint) { return footprint.IsEmpty(); }
inline bool IsEmpty(const isa::Vector& vector) { return vector.lanes.count == 0; }
inline const Footprint& WholeFootprint(const Footprint& footprint) { return footprint; }
inline Footprint WholeFootprint(const isa::Vector& vector) { return FootprintOf(vector); }

} // namespace fractile::units

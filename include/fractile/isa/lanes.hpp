// How the vector unit walks through UB. It works in repeats of up to eight 32-byte blocks of each operand.
#pragma once

#include <fractile/isa/operands.hpp>

namespace fractile::isa {

inline constexpr uint32_t kRepeatBlocks = 8;
inline constexpr uint32_t kRepeatBytes = kRepeatBlocks * kLineBytes;
inline constexpr int64_t kMostRepeats = 255;

// The lanes of a repeat, if the widest operand has elements of so many bits.
constexpr uint32_t WidthFor(uint32_t bits) { return kRepeatBytes * 8 / bits; }

// Lane l of repeat r is number r * width + l. It takes part if its number is below `count`, l is below `leading`, and
// bit l of `holes` is clear. So a mask and a repeat count, and a total in counter mode, are one thing.
struct VectorLanes {
    uint64_t count = 0;
    uint32_t width = 0; // 0 if every operand is `count` consecutive elements, whatever its steps
    uint32_t leading = 0;
    uint64_t holes[2] = {}; // only below `leading`

    // The first `total` lanes, in as many repeats as they need.
    static constexpr VectorLanes Counted(uint64_t total, uint32_t width) { return {total, width, width}; }

    // The first `leading` lanes of each repeat.
    static constexpr VectorLanes Leading(uint32_t leading, uint64_t repeats, uint32_t width)
    {
        return {leading == 0 || repeats == 0 ? 0 : (repeats - 1) * width + leading, width, leading};
    }

    // The lanes of each repeat that have a bit in the mask. Bits past `width` mean nothing.
    static constexpr VectorLanes Masked(uint64_t low, uint64_t high, uint64_t repeats, uint32_t width)
    {
        low &= LowBits(width);
        high &= LowBits(width > 64 ? width - 64 : 0);
        const uint32_t leading = high != 0 ? 128 - __builtin_clzll(high) : low != 0 ? 64 - __builtin_clzll(low) : 0;
        VectorLanes lanes = Leading(leading, repeats, width);
        lanes.holes[0] = ~low & LowBits(leading);
        lanes.holes[1] = ~high & LowBits(leading > 64 ? leading - 64 : 0);
        return lanes;
    }

    static constexpr uint64_t LowBits(uint32_t bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

    constexpr bool IsContiguous() const { return width == 0; }
    constexpr bool HasHoles() const { return (holes[0] | holes[1]) != 0; }
    constexpr bool IsHole(uint32_t lane) const { return lane < 128 && (holes[lane / 64] >> lane % 64 & 1) != 0; }

    // These need a width.
    constexpr uint64_t Repeats() const { return (count + width - 1) / width; }
    constexpr uint32_t LeadingOf(uint64_t repeat) const
    {
        const uint64_t left = count - repeat * width;
        return left < leading ? static_cast<uint32_t>(left) : leading;
    }
    constexpr bool Has(uint64_t repeat, uint32_t lane) const { return lane < LeadingOf(repeat) && !IsHole(lane); }
};

// Where the lanes of one operand lie in UB. One whose elements are narrower than the widest uses fewer blocks.
struct VectorOperand {
    uint64_t offset = 0;
    uint32_t blockStep = kLineBytes;
    uint32_t repeatStep = kRepeatBytes;
    DataType type = DataType::Float;
    uint8_t bits = 32;               // of a lane; 1 for the results of comparisons
    uint8_t blockBytes = kLineBytes; // that hold lanes; CastDequant fills half of each block
    uint32_t owner = 0;              // as in Address

    // Consecutive elements, for repeats of `width` lanes.
    static constexpr VectorOperand Dense(uint64_t offset, DataType type, uint32_t width = 0)
    {
        return {offset, kLineBytes, width * BitsOf(type) / 8, type, static_cast<uint8_t>(BitsOf(type))};
    }

    // The same start, with the steps of consecutive elements.
    constexpr VectorOperand Consecutive(uint32_t width) const
    {
        return {offset, kLineBytes, width * bits / 8, type, bits, kLineBytes, owner};
    }

    constexpr Address Start() const { return {Space::UB, offset, 0, {}, owner}; }
    constexpr uint64_t BytesOf(uint64_t lanes) const { return (lanes * bits + 7) / 8; }
    constexpr uint32_t LanesInBlock() const { return blockBytes * 8U / bits; }

    // Whether the lanes of one repeat follow one another.
    constexpr bool IsPacked() const { return blockStep == blockBytes; }

    // Of the byte that holds the start of a lane.
    constexpr uint64_t OffsetOf(uint64_t repeat, uint32_t lane) const
    {
        const uint32_t byte = lane * bits / 8;
        return offset + repeat * repeatStep + uint64_t{byte / blockBytes} * blockStep + byte % blockBytes;
    }
};

} // namespace fractile::isa

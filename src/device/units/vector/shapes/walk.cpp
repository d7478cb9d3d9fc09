// Turns masks and strides into ranges, and into whole blocks to copy.
#include "device/units/vector/shapes/walk.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace fractile::units {
namespace {

constexpr uint64_t LowBits(uint32_t bits) { return isa::VectorLanes::LowBits(bits); }

// The ranges of `repeats` repeats that have the same lanes.
class RangeMaker {
public:
    Footprint& footprint;
    const char* name;
    Use use;
    const isa::VectorOperand& operand;
    uint32_t alignment;

    void Add(const isa::VectorLanes& lanes, uint64_t first, uint64_t repeats, uint32_t leading) const
    {
        const uint64_t start = operand.offset + first * operand.repeatStep;
        const Loop outer{repeats, operand.repeatStep};
        const uint64_t bytes = operand.BytesOf(leading);
        if (!lanes.HasHoles() && (operand.IsPacked() || bytes <= operand.blockBytes)) {
            Add(start, bytes, {}, outer);
            return;
        }
        if (!lanes.HasHoles() && bytes % operand.blockBytes == 0) {
            Add(start, operand.blockBytes, {bytes / operand.blockBytes, operand.blockStep}, outer);
            return;
        }
        // Neighbouring blocks with one pattern share their ranges.
        const auto [blocks, patterns] = PatternsOf(operand, lanes, leading);
        for (uint32_t block = 0, next = 0; block < blocks; block = next) {
            for (next = block + 1; next < blocks && patterns[next] == patterns[block];) {
                ++next;
            }
            for (uint64_t rest = patterns[block]; rest != 0;) {
                const int begin = std::countr_zero(rest);
                const int length = std::countr_one(rest >> begin);
                rest &= UINT64_MAX << (begin + length);
                Add(start + uint64_t{block} * operand.blockStep + begin, length, {next - block, operand.blockStep},
                    outer);
            }
        }
    }

private:
    [[gnu::always_inline]] void Add(uint64_t start, uint64_t bytes, Loop inner, Loop outer) const
    {
        footprint.Add(name, use, {Space::UB, start, 0, {}, operand.owner}, bytes, {inner, outer},
                      start == operand.offset ? alignment : 1);
    }
};

[[gnu::always_inline]] inline void BlendBlock(uint8_t* dst, const uint8_t* src, const uint8_t* kept)
{
    using Block [[gnu::vector_size(kLineBytes)]] = uint64_t;
    Block old;
    Block fresh;
    Block keeps;
    std::memcpy(&old, dst, kLineBytes);
    std::memcpy(&fresh, src, kLineBytes);
    std::memcpy(&keeps, kept, kLineBytes);
    fresh ^= (old ^ fresh) & keeps;
    std::memcpy(dst, &fresh, kLineBytes);
}

// Calls visit(first, end) for each run of holes.
template <class Visit>
void ForEachRunOfHoles(const isa::VectorLanes& lanes, Visit&& visit)
{
    for (uint32_t word = 0; word < 2; ++word) {
        for (uint64_t rest = lanes.holes[word]; rest != 0;) {
            const uint32_t first = std::countr_zero(rest);
            const uint32_t end = first + std::countr_one(rest >> first);
            rest &= ~LowBits(end);
            visit(64 * word + first, 64 * word + end);
        }
    }
}

} // namespace

BlockPatterns PatternsOf(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, uint32_t leading)
{
    const auto bytes = static_cast<uint32_t>(operand.BytesOf(leading));
    BlockPatterns patterns{(bytes + operand.blockBytes - 1) / operand.blockBytes};
    if (!lanes.HasHoles()) {
        for (uint32_t block = 0; block < patterns.blocks; ++block) {
            patterns.bytes[block] = LowBits(std::min<uint32_t>(bytes - block * operand.blockBytes, operand.blockBytes));
        }
        return patterns;
    }
    const std::array<uint64_t, 2> active = ChosenLanes(lanes, leading);
    const uint32_t inBlock = operand.LanesInBlock();
    const uint32_t together = std::min(inBlock, 64U);
    uint64_t seen = 0;
    uint64_t pattern = 0; // of the lanes that were seen last, which regular masks repeat
    for (uint32_t first = 0; first < leading; first += together) {
        const uint64_t some = active[first / 64] >> first % 64 & LowBits(together);
        if (std::exchange(seen, some) != some) {
            pattern = 0;
            for (uint64_t rest = some; rest != 0; rest &= rest - 1) {
                pattern |= LowBits(operand.BytesOf(1)) << std::countr_zero(rest) * operand.bits / 8;
            }
        }
        patterns.bytes[first / inBlock] |= pattern << first % inBlock * operand.bits / 8;
    }
    return patterns;
}

void AddLanes(Footprint& footprint, const char* name, Use use, const isa::VectorOperand& operand,
              const isa::VectorLanes& lanes, uint32_t alignment)
{
    alignment = alignment != 0 ? alignment : operand.blockBytes;
    if (lanes.IsContiguous() || lanes.count == 0) {
        footprint.Add(name, use, Range::Of(operand.Start(), operand.BytesOf(lanes.count)), alignment);
        return;
    }
    if (lanes.IsHole(0) && operand.offset % alignment != 0) {
        footprint.Add(name, use, Range::Of(operand.Start(), 1), alignment); // or no range would show the mistake
    }
    const RangeMaker maker{footprint, name, use, operand, alignment};
    const uint64_t repeats = lanes.Repeats();
    const uint32_t last = lanes.LeadingOf(repeats - 1);
    if (last == lanes.leading) {
        maker.Add(lanes, 0, repeats, last);
    } else {
        maker.Add(lanes, 0, repeats - 1, lanes.leading);
        maker.Add(lanes, repeats - 1, 1, last);
    }
}

const uint8_t* GatherRepeat(const uint8_t* first, const isa::VectorOperand& operand, uint32_t leading,
                            RepeatBuffer& buffer)
{
    const uint32_t blockBytes = operand.blockBytes;
    const uint32_t step = operand.blockStep;
    const uint64_t bytes = operand.BytesOf(leading);
    uint64_t at = 0;
    // With a constant length a copy is two moves, not a call.
    for (const uint64_t end = blockBytes == kLineBytes ? bytes & -uint64_t{kLineBytes} : 0; at != end;
         at += kLineBytes, first += step) {
        std::memcpy(buffer.bytes + at, first, kLineBytes);
    }
    for (; at < bytes; at += blockBytes, first += step) {
        std::memcpy(buffer.bytes + at, first, std::min<uint64_t>(blockBytes, bytes - at));
    }
    return buffer.bytes;
}

RepeatWriter::RepeatWriter(uint8_t* ub, const isa::VectorOperand& operand, const isa::VectorLanes& lanes)
    : ub_(ub), operand_(operand), lanes_(lanes)
{
    if (!lanes.HasHoles()) {
        return;
    }
    kept_ = {};
    const uint64_t bytes = operand.BytesOf(lanes.LeadingOf(0));
    std::memset(kept_.bytes + bytes, 0xFF, -bytes % kLineBytes);
    ForEachRunOfHoles(lanes, [&](uint32_t first, uint32_t end) {
        if (operand.bits >= 8) {
            std::memset(kept_.bytes + operand.BytesOf(first), 0xFF, operand.BytesOf(end - first));
            return;
        }
        for (uint32_t bit = first * operand.bits; bit < end * operand.bits; ++bit) {
            kept_.bytes[bit / 8] |= 1U << bit % 8;
        }
    });
}

void RepeatWriter::Write(uint64_t repeat, const uint8_t* packed) const
{
    const uint32_t blockBytes = operand_.blockBytes;
    const auto bytes = static_cast<uint32_t>(operand_.BytesOf(lanes_.LeadingOf(repeat)));
    const uint32_t step = operand_.blockStep;
    const bool blends = lanes_.HasHoles();
    uint8_t* block = ub_ + operand_.offset + repeat * operand_.repeatStep;
    if (!blends && step == blockBytes) {
        std::memcpy(block, packed, bytes);
        return;
    }
    const uint32_t whole = blockBytes == kLineBytes ? bytes & -kLineBytes : 0;
    uint32_t at = 0;
    for (; blends && at != whole; at += kLineBytes, block += step) {
        BlendBlock(block, packed + at, kept_.bytes + at);
    }
    for (; at != whole; at += kLineBytes, block += step) {
        std::memcpy(block, packed + at, kLineBytes);
    }
    // `kept_` covers the rest of the last block, which lies in UB if it is aligned.
    if (blends && at != bytes && blockBytes == kLineBytes && reinterpret_cast<uintptr_t>(block) % kLineBytes == 0) {
        uint8_t last[kLineBytes] = {};
        std::memcpy(last, packed + at, bytes - at);
        BlendBlock(block, last, kept_.bytes + at);
        return;
    }
    for (; at < bytes; at += blockBytes, block += step) {
        const uint32_t length = std::min(blockBytes, bytes - at);
        if (!blends) {
            std::memcpy(block, packed + at, length);
        }
        for (uint32_t byte = 0; blends && byte < length; ++byte) {
            block[byte] = (block[byte] & kept_.bytes[at + byte]) | (packed[at + byte] & ~kept_.bytes[at + byte]);
        }
    }
}

} // namespace fractile::units

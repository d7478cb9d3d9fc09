// Turns masks and strides into ranges, and into whole blocks to copy.
#include "device/units/vector/shapes/walk.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fractile::units {
namespace {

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
    void Add(uint64_t start, uint64_t bytes, Loop inner, Loop outer) const
    {
        footprint.Add(name, use, Range::Of({Space::UB, start}, bytes, {inner, outer}),
                      start == operand.offset ? alignment : 1);
    }
};

void CopyBlock(uint8_t* dst, const uint8_t* src, uint32_t bytes)
{
    // With a constant length it is two moves, not a call.
    bytes == kLineBytes ? std::memcpy(dst, src, kLineBytes) : std::memcpy(dst, src, bytes);
}

void BlendBlock(uint8_t* dst, const uint8_t* src, const uint8_t* kept, uint32_t bytes)
{
    uint32_t at = 0;
    for (; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
        uint64_t words[3];
        std::memcpy(&words[0], dst + at, sizeof(uint64_t));
        std::memcpy(&words[1], src + at, sizeof(uint64_t));
        std::memcpy(&words[2], kept + at, sizeof(uint64_t));
        words[0] = (words[0] & words[2]) | (words[1] & ~words[2]);
        std::memcpy(dst + at, &words[0], sizeof(uint64_t));
    }
    for (; at < bytes; ++at) {
        dst[at] = (dst[at] & kept[at]) | (src[at] & ~kept[at]);
    }
}

// Calls visit(first, end) for each run of holes.
template <class Visit>
void ForEachRunOfHoles(const isa::VectorLanes& lanes, Visit&& visit)
{
    for (uint32_t word = 0; word < 2; ++word) {
        for (uint64_t rest = lanes.holes[word]; rest != 0;) {
            const uint32_t first = std::countr_zero(rest);
            const uint32_t end = first + std::countr_one(rest >> first);
            rest &= ~isa::VectorLanes::LowBits(end);
            visit(64 * word + first, 64 * word + end);
        }
    }
}

} // namespace

BlockPatterns PatternsOf(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, uint32_t leading)
{
    const auto bytes = static_cast<uint32_t>(operand.BytesOf(leading));
    BlockPatterns patterns{(bytes + operand.blockBytes - 1) / operand.blockBytes};
    const auto flip = [&](uint32_t begin, uint32_t end) {
        while (begin < end) {
            const uint32_t block = begin / operand.blockBytes;
            const uint32_t base = block * operand.blockBytes;
            const uint32_t stop = std::min(end, base + operand.blockBytes);
            patterns.bytes[block] ^= isa::VectorLanes::LowBits(stop - base) & ~isa::VectorLanes::LowBits(begin - base);
            begin = stop;
        }
    };
    flip(0, bytes);
    ForEachRunOfHoles(lanes, [&](uint32_t first, uint32_t end) {
        flip(operand.BytesOf(first), end >= leading ? bytes : end * operand.bits / 8);
    });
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
    uint8_t* packed = buffer.bytes;
    uint64_t bytes = operand.BytesOf(leading);
    for (; bytes >= blockBytes; bytes -= blockBytes, packed += blockBytes, first += step) {
        CopyBlock(packed, first, blockBytes);
    }
    if (bytes != 0) {
        std::memcpy(packed, first, bytes);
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
    const bool blends = lanes_.HasHoles();
    uint8_t* block = ub_ + operand_.offset + repeat * operand_.repeatStep;
    for (uint32_t at = 0; at < bytes; at += blockBytes, block += operand_.blockStep) {
        const uint32_t length = std::min(blockBytes, bytes - at);
        blends ? BlendBlock(block, packed + at, kept_.bytes + at, length) : CopyBlock(block, packed + at, length);
    }
}

} // namespace fractile::units

// Copies along strided walks, and finds their bytes.
#include "device/units/vector/routines/walk.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include <fractile/numeric/integer.hpp>

namespace fractile::routines {
namespace {

struct CopiedAxis {
    int64_t extent;
    int64_t dstStride;
    int64_t srcStride;
};

template <class Word>
void CopyWords(uint8_t* dst, const uint8_t* src, CopiedAxis axis)
{
    constexpr int64_t kBytes = sizeof(Word);
    if (axis.dstStride == 1 && axis.srcStride == 0) {
        Word word;
        std::memcpy(&word, src, kBytes);
        std::array<Word, kLineBytes / kBytes> block;
        block.fill(word);
        for (; axis.extent >= std::ssize(block); axis.extent -= std::ssize(block), dst += sizeof block) {
            std::memcpy(dst, block.data(), sizeof block);
        }
    }
    for (int64_t index = 0; index < axis.extent; ++index) {
        std::memcpy(dst + index * axis.dstStride * kBytes, src + index * axis.srcStride * kBytes, kBytes);
    }
}

void CopyPartsOfBytes(uint8_t* dst, int64_t to, const uint8_t* src, int64_t from, CopiedAxis axis, int64_t bits)
{
    const unsigned ones = (1U << bits) - 1;
    for (int64_t index = 0; index < axis.extent; ++index) {
        const int64_t dstBit = (to + index * axis.dstStride) * bits;
        const int64_t srcBit = (from + index * axis.srcStride) * bits;
        const unsigned element = src[srcBit / 8] >> srcBit % 8 & ones;
        dst[dstBit / 8] = (dst[dstBit / 8] & ~(ones << dstBit % 8)) | element << dstBit % 8;
    }
}

void CopyAxes(uint8_t* dst, int64_t to, const uint8_t* src, int64_t from, std::span<const CopiedAxis> axes,
              int64_t bits)
{
    const CopiedAxis axis = axes.front();
    if (axes.size() > 1) {
        for (int64_t index = 0; index < axis.extent; ++index) {
            CopyAxes(dst, to + index * axis.dstStride, src, from + index * axis.srcStride, axes.subspan(1), bits);
        }
    } else if (axis.dstStride == 1 && axis.srcStride == 1 && (to | from | axis.extent) * bits % 8 == 0) {
        std::memcpy(dst + to * bits / 8, src + from * bits / 8, axis.extent * bits / 8);
    } else if (bits < 8) {
        CopyPartsOfBytes(dst, to, src, from, axis, bits);
    } else {
        const auto copy = bits == 8    ? &CopyWords<uint8_t>
                          : bits == 16 ? &CopyWords<uint16_t>
                          : bits == 32 ? &CopyWords<uint32_t>
                                       : &CopyWords<uint64_t>;
        copy(dst + to * bits / 8, src + from * bits / 8, axis);
    }
}

// A range has three loops. Each turn of a further one is a range of its own.
void AddRanges(std::vector<units::Range>& ranges, uint64_t start, uint64_t bytes, std::span<const units::Loop> loops)
{
    std::array<units::Loop, 3> inner = {};
    if (loops.size() <= inner.size()) {
        std::ranges::copy(loops, inner.begin());
        ranges.push_back(units::Range::Of({Space::UB, start}, bytes, inner));
        return;
    }
    for (uint64_t turn = 0; turn < loops.back().count; ++turn) {
        AddRanges(ranges, start + turn * loops.back().step, bytes, loops.first(loops.size() - 1));
    }
}

} // namespace

int64_t CountOf(const Dims& extents)
{
    int64_t count = 1;
    for (const int64_t extent : extents) {
        if (__builtin_mul_overflow(count, extent, &count)) {
            count = INT64_MAX;
        }
    }
    return count;
}

Dims DenseStrides(const Dims& extents)
{
    Dims strides(extents.size(), 1);
    for (size_t axis = extents.size(); axis-- > 1;) {
        strides[axis - 1] = CountOf({strides[axis], extents[axis]});
    }
    return strides;
}

bool Walk::IsDense() const
{
    const Dims dense = DenseStrides(extents);
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        if (extents[axis] != 1 && strides[axis] != dense[axis]) {
            return false;
        }
    }
    return true;
}

int64_t Walk::InnermostStride() const
{
    for (size_t axis = extents.size(); axis-- > 0;) {
        if (extents[axis] != 1) {
            return strides[axis];
        }
    }
    return 1;
}

void CopyAlong(uint8_t* dst, const Walk& to, const uint8_t* src, const Walk& from, uint32_t bits)
{
    boost::container::static_vector<CopiedAxis, kMostAxes> axes;
    for (size_t index = 0; index < to.extents.size(); ++index) {
        const CopiedAxis axis{to.extents[index], to.strides[index], from.strides[index]};
        if (axis.extent == 0) {
            return;
        }
        if (!axes.empty() && axes.back().dstStride == axis.extent * axis.dstStride &&
            axes.back().srcStride == axis.extent * axis.srcStride) {
            axes.back() = {axes.back().extent * axis.extent, axis.dstStride, axis.srcStride};
        } else if (axis.extent != 1) {
            axes.push_back(axis);
        }
    }
    if (axes.empty()) {
        axes.push_back({1, 1, 1});
    }
    CopyAxes(dst, to.first, src, from.first, {axes.data(), axes.size()}, bits);
}

std::vector<units::Range> RangesOf(uint64_t offset, const Walk& walk, uint32_t bits)
{
    std::vector<units::Range> ranges;
    if (CountOf(walk.extents) == 0) {
        return ranges;
    }
    // In bits, at first.
    boost::container::static_vector<units::Loop, kMostAxes> loops;
    uint64_t start = offset * 8 + walk.first * bits;
    for (size_t axis = 0; axis < walk.extents.size(); ++axis) {
        const int64_t step = walk.strides[axis] * bits;
        start += std::min<int64_t>(step, 0) * (walk.extents[axis] - 1);
        if (walk.extents[axis] != 1 && step != 0) {
            const units::Loop loop{static_cast<uint64_t>(walk.extents[axis]), std::abs(step)};
            loops.insert(std::ranges::upper_bound(loops, loop.step, {}, &units::Loop::step), loop);
        }
    }
    uint64_t run = bits;
    const auto splitsBytes = [](const units::Loop& loop) { return loop.step % 8 != 0; };
    while (!loops.empty() && (static_cast<uint64_t>(loops[0].step) <= run || std::ranges::any_of(loops, splitsBytes))) {
        run += (loops[0].count - 1) * loops[0].step;
        loops.erase(loops.begin());
    }
    for (units::Loop& loop : loops) {
        loop.step /= 8;
    }
    AddRanges(ranges, start / 8, DivideUp(start % 8 + run, 8U), {loops.data(), loops.size()});
    return ranges;
}

} // namespace fractile::routines

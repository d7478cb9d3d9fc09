// The scratch space of the softmaxes, norms and quantisers, for both the host's calls and the kernel's.
#pragma once

#include <algorithm>

#include <fractile/highlevel/softmax_tiling.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::networks {

// A call that works in rounds of whole rows needs room for one, and can use room for all.
struct RowScratch {
    int64_t rows;
    int64_t rowBytes;
    int64_t fixedBytes = 0;

    uint64_t BytesFor(int64_t someRows) const
    {
        const int64_t counted = std::max<int64_t>(std::min(someRows, rows), 1);
        return static_cast<uint64_t>(routines::CountOf({counted, rowBytes})) + fixedBytes;
    }

    // A device follows the tiling, so it overruns a space that is smaller than the one which the host planned for.
    ScratchSizes Sizes(int64_t rowsInRound = 1) const { return {BytesFor(rowsInRound), BytesFor(rows)}; }

    // For at least BytesFor(1).
    int64_t RowsIn(int64_t bytes) const
    {
        return std::max<int64_t>(std::min((bytes - fixedBytes) / rowBytes, rows), 1);
    }
};

inline constexpr int64_t kFloatBytes = sizeof(float);
inline constexpr int64_t kFloatsInBlock = kLineBytes / kFloatBytes;

inline RowScratch SoftmaxScratch(int64_t rows, int64_t columns, uint32_t elementBytes)
{
    return {rows, static_cast<int64_t>(SoftmaxRowBytes(columns, elementBytes))};
}

inline RowScratch NormScratch(int64_t rows, int64_t columns)
{
    return {rows, routines::CountOf({DivideUp(columns, kFloatsInBlock), kLineBytes})};
}

// As the vendor's example of RmsNorm reckons it: the squares, a row of half in float, and a block of sums.
inline RowScratch RmsNormScratch(int64_t rows, int64_t columns, uint32_t elementBytes)
{
    return {rows, columns * kFloatBytes * (elementBytes < kFloatBytes ? 2 : 1), kLineBytes};
}

// A round takes some blocks of columns from the whole batch.
inline RowScratch BatchNormScratch(int64_t batch, int64_t columns)
{
    return NormScratch(DivideUp(columns, kFloatsInBlock), batch * kFloatsInBlock);
}

inline ScratchSizes WelfordScratch(int64_t count) { return ElementwiseScratch(count, kFloatBytes); }
inline ScratchSizes QuantScratch(int64_t count) { return ElementwiseScratch(count, BitsOf(DataType::Half) / 8); }
inline ScratchSizes DequantScratch(int64_t count) { return ElementwiseScratch(count, kFloatBytes); }

// A result in half is computed where it lies.
inline ScratchSizes AntiQuantScratch(int64_t scales, bool givesHalf)
{
    return givesHalf ? ScratchSizes() : ElementwiseScratch(scales, kFloatBytes);
}

inline constexpr int64_t kMostDeepNormColumns = 2040;

// The shapes for which a call may be told isBasicBlock.
inline bool IsBasicBlock(int64_t rows, int64_t columns, int64_t leastColumns = 1)
{
    return rows % 8 == 0 && columns % 64 == 0 && columns >= leastColumns && columns < 2048;
}

} // namespace fractile::highlevel::networks

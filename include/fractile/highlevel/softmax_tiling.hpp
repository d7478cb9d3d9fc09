// The tilings of the softmax family.
#pragma once

#include <fractile/highlevel/tiling_struct.hpp>

// clang-format off
#define FRACTILE_SOFTMAX_TILING(Field)                                                                                 \
    Field(uint32_t, srcM) Field(uint32_t, srcK) Field(uint32_t, srcSize)                                               \
    Field(uint32_t, outMaxM) Field(uint32_t, outMaxK) Field(uint32_t, outMaxSize)                                      \
    Field(uint32_t, splitM) Field(uint32_t, splitK) Field(uint32_t, splitSize)                                         \
    Field(uint32_t, reduceM) Field(uint32_t, reduceK) Field(uint32_t, reduceSize)                                      \
    Field(uint32_t, rangeM) Field(uint32_t, tailM) Field(uint32_t, tailSplitSize) Field(uint32_t, tailReduceSize)

FRACTILE_TILING_STRUCT(SoftMaxTiling, FRACTILE_SOFTMAX_TILING)
FRACTILE_TILING_STRUCT(LogSoftMaxTiling, FRACTILE_SOFTMAX_TILING)
// clang-format on

namespace fractile::highlevel::networks {

// The scratch space of one row: a repeat of partial results, or the row in float if it has to be widened.
constexpr uint64_t SoftmaxRowBytes(uint64_t columns, uint32_t elementBytes)
{
    constexpr uint64_t kRepeat = 256;
    const uint64_t widened = elementBytes < sizeof(float) ? (columns + 7) / 8 * 8 * sizeof(float) : 0;
    return widened > kRepeat ? widened : kRepeat;
}

// Rounds of as many rows as the scratch space holds. `resultsInRow` counts the copies of a row's sum.
template <class Tiling>
constexpr Tiling PlanSoftmax(uint32_t rows, uint32_t columns, uint32_t elementBytes, uint32_t resultsInRow,
                             uint32_t scratchBytes)
{
    const auto fitting = static_cast<uint32_t>(scratchBytes / SoftmaxRowBytes(columns, elementBytes));
    const uint32_t split = fitting >= rows ? rows : fitting >= 8 ? fitting / 8 * 8 : fitting;
    const uint32_t rounds = split != 0 ? rows / split : 0;
    const uint32_t tail = rows - rounds * split;
    // clang-format off
    return {rows, columns, rows * columns,
            rows, resultsInRow, rows * resultsInRow,
            split, columns, split * columns,
            split, resultsInRow, split * resultsInRow,
            rounds, tail, tail * columns, tail * resultsInRow};
    // clang-format on
}

constexpr uint32_t SoftmaxResultsInRow(uint32_t resultBytes, bool isSingle = false)
{
    return isSingle || resultBytes == 0 ? 1 : 32 / resultBytes;
}

} // namespace fractile::highlevel::networks

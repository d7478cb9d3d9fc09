// The parameters of LoadData, LoadDataWithTranspose and Fill. Braces follow the constructors, not the fields.
#pragma once

#include <cstdint>

#include <fractile/isa/fields.hpp>

namespace AscendC {

// Indices, strides and gaps count fractals.
struct LoadData2DParams {
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(fractile::Field16 start, fractile::Field8 repeats, fractile::Field16 srcStrideIn,
                               uint8_t sidIn, fractile::Field16 dstGapIn, bool transpose, uint8_t descending)
        : startIndex(start), dstGap(dstGapIn), srcStride(srcStrideIn), ifTranspose(transpose), repeatTimes(repeats),
          sid(sidIn), addrMode(descending)
    {
    }

    fractile::Field16 startIndex = 0;
    fractile::Field16 dstGap = 0;
    fractile::Field16 srcStride = 0;
    bool ifTranspose = false;
    fractile::Field8 repeatTimes = 0;
    uint8_t sid = 0;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// m counts 16 lines, k counts 32 bytes, and the strides count fractals from one strip to the next.
struct LoadData2DParamsV2 {
    constexpr LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, fractile::Field16 m, fractile::Field16 k,
                                 int32_t srcStrideIn, fractile::Field16 dstStrideIn, bool transpose, uint8_t sidIn)
        : mStartPosition(mStart), kStartPosition(kStart), mStep(m), kStep(k), srcStride(srcStrideIn),
          dstStride(dstStrideIn), ifTranspose(transpose), sid(sidIn)
    {
    }

    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    fractile::Field16 mStep = 0;
    fractile::Field16 kStep = 0;
    int32_t srcStride = 0;
    fractile::Field16 dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

// Everything counts units of 32 bytes: two scales for each of 16 rows of A, or columns of B.
struct LoadData2DMxParams {
    constexpr LoadData2DMxParams() = default;
    constexpr LoadData2DMxParams(fractile::Field16 xStart, fractile::Field16 yStart, fractile::Field8 x,
                                 fractile::Field8 y, fractile::Field16 srcStrideIn, fractile::Field16 dstStrideIn)
        : xStartPosition(xStart), yStartPosition(yStart), xStep(x), yStep(y), srcStride(srcStrideIn),
          dstStride(dstStrideIn)
    {
    }

    fractile::Field16 xStartPosition = 0;
    fractile::Field16 yStartPosition = 0;
    fractile::Field8 xStep = 0;
    fractile::Field8 yStep = 0;
    fractile::Field16 srcStride = 0;
    fractile::Field16 dstStride = 0;
};

// `startIndex` and `srcStride` count whole squares, and the gaps fractals.
struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(fractile::Field16 start, fractile::Field8 repeats,
                                        fractile::Field16 srcStrideIn, fractile::Field16 dstGapIn,
                                        fractile::Field16 dstFracGapIn, uint8_t descending = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(srcStrideIn), dstGap(dstGapIn), dstFracGap(dstFracGapIn),
          addrMode(descending)
    {
    }

    fractile::Field16 startIndex = 0;
    fractile::Field8 repeatTimes = 0;
    fractile::Field16 srcStride = 0;
    fractile::Field16 dstGap = 0;
    fractile::Field16 dstFracGap = 0;
    uint8_t addrMode = 0;
};

// Everything counts fractals.
struct LoadData2dTransposeParamsV2 {
    constexpr LoadData2dTransposeParamsV2() = default;
    constexpr LoadData2dTransposeParamsV2(fractile::Field16 start, fractile::Field8 repeats,
                                          fractile::Field16 srcStrideIn, fractile::Field16 dstGapIn,
                                          fractile::Field16 dstFracGapIn, fractile::Field16 srcFracGapIn,
                                          uint8_t descending = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(srcStrideIn), dstGap(dstGapIn), dstFracGap(dstFracGapIn),
          srcFracGap(srcFracGapIn), addrMode(descending)
    {
    }

    fractile::Field16 startIndex = 0;
    fractile::Field8 repeatTimes = 0;
    fractile::Field16 srcStride = 0;
    fractile::Field16 dstGap = 0;
    fractile::Field16 dstFracGap = 0;
    fractile::Field16 srcFracGap = 0;
    uint8_t addrMode = 0;
};

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
template <class Element>
struct InitConstValueParams {
    constexpr InitConstValueParams() = default;
    constexpr InitConstValueParams(fractile::Field16 repeats, fractile::Field16 blocks, fractile::Field16 gap,
                                   Element value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value)
    {
    }
    constexpr InitConstValueParams(fractile::Field16 repeats, Element value) : repeatTimes(repeats), initValue(value) {}

    fractile::Field16 repeatTimes = 0;
    fractile::Field16 blockNum = 0;
    fractile::Field16 dstGap = 0;
    Element initValue = {};
};

} // namespace AscendC

// The parameters of LoadData, LoadDataWithTranspose and Fill. Braces follow the constructors, not the fields.
#pragma once

#include <cstdint>

namespace AscendC {

// Indices, strides and gaps count fractals.
struct LoadData2DParams {
    constexpr LoadData2DParams() = default;
    constexpr LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t srcStrideIn, uint8_t sidIn, uint16_t dstGapIn,
                               bool transpose, uint8_t descending)
        : startIndex(start), dstGap(dstGapIn), srcStride(srcStrideIn), ifTranspose(transpose), repeatTimes(repeats),
          sid(sidIn), addrMode(descending)
    {
    }

    uint16_t startIndex = 0;
    uint16_t dstGap = 0;
    uint16_t srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0;
    uint8_t sid = 0;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// m counts 16 lines, k counts 32 bytes, and the strides count fractals from one strip to the next.
struct LoadData2DParamsV2 {
    constexpr LoadData2DParamsV2() = default;
    constexpr LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t m, uint16_t k, int32_t srcStrideIn,
                                 uint16_t dstStrideIn, bool transpose, uint8_t sidIn)
        : mStartPosition(mStart), kStartPosition(kStart), mStep(m), kStep(k), srcStride(srcStrideIn),
          dstStride(dstStrideIn), ifTranspose(transpose), sid(sidIn)
    {
    }

    uint32_t mStartPosition = 0;
    uint32_t kStartPosition = 0;
    uint16_t mStep = 0;
    uint16_t kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

// Everything counts units of 32 bytes: two scales for each of 16 rows of A, or columns of B.
struct LoadData2DMxParams {
    constexpr LoadData2DMxParams() = default;
    constexpr LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t x, uint8_t y, uint16_t srcStrideIn,
                                 uint16_t dstStrideIn)
        : xStartPosition(xStart), yStartPosition(yStart), xStep(x), yStep(y), srcStride(srcStrideIn),
          dstStride(dstStrideIn)
    {
    }

    uint16_t xStartPosition = 0;
    uint16_t yStartPosition = 0;
    uint8_t xStep = 0;
    uint8_t yStep = 0;
    uint16_t srcStride = 0;
    uint16_t dstStride = 0;
};

// `startIndex` and `srcStride` count whole squares, and the gaps fractals.
struct LoadData2dTransposeParams {
    constexpr LoadData2dTransposeParams() = default;
    constexpr LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t srcStrideIn, uint16_t dstGapIn,
                                        uint16_t dstFracGapIn, uint8_t descending = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(srcStrideIn), dstGap(dstGapIn), dstFracGap(dstFracGapIn),
          addrMode(descending)
    {
    }

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint8_t addrMode = 0;
};

// Everything counts fractals.
struct LoadData2dTransposeParamsV2 {
    constexpr LoadData2dTransposeParamsV2() = default;
    constexpr LoadData2dTransposeParamsV2(uint16_t start, uint8_t repeats, uint16_t srcStrideIn, uint16_t dstGapIn,
                                          uint16_t dstFracGapIn, uint16_t srcFracGapIn, uint8_t descending = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(srcStrideIn), dstGap(dstGapIn), dstFracGap(dstFracGapIn),
          srcFracGap(srcFracGapIn), addrMode(descending)
    {
    }

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint16_t srcFracGap = 0;
    uint8_t addrMode = 0;
};

// A block is 32 bytes in L1, and a fractal in L0A and L0B.
template <class Element>
struct InitConstValueParams {
    constexpr InitConstValueParams() = default;
    constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, Element value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value)
    {
    }
    constexpr InitConstValueParams(uint16_t repeats, Element value) : repeatTimes(repeats), initValue(value) {}

    uint16_t repeatTimes = 0;
    uint16_t blockNum = 0;
    uint16_t dstGap = 0;
    Element initValue = {};
};

} // namespace AscendC

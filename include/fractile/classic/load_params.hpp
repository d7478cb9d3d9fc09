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

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

// Where a flag is false, the values last set on this core apply instead of the parameters'.
struct IsResetLoad3dConfig {
    bool isSetFMatrix = true; // l1H, l1W and padList
    bool isSetPadding = true; // padValue
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

// `padList` is left, right, top, bottom.
template <class Element>
struct LoadData3DParamsV2 {
    constexpr LoadData3DParamsV2() = default;
    constexpr LoadData3DParamsV2(const uint8_t* pads, uint16_t height, uint16_t width, uint16_t channels, uint16_t k,
                                 uint16_t m, uint16_t kStart, uint16_t mStart, uint8_t strideX, uint8_t strideY,
                                 uint8_t filterX, uint8_t filterY, uint8_t dilationX, uint8_t dilationY, bool transpose,
                                 bool smallK, Element pad, bool wideFilter = false, bool tallFilter = false,
                                 bool rightMatrix = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels), kExtension(k),
          mExtension(m), kStartPt(kStart), mStartPt(mStart), strideW(strideX), strideH(strideY), filterW(filterX),
          filterH(filterY), dilationFilterW(dilationX), dilationFilterH(dilationY), enTranspose(transpose),
          enSmallK(smallK), padValue(pad), filterSizeW(wideFilter), filterSizeH(tallFilter), fMatrixCtrl(rightMatrix)
    {
    }

    uint8_t padList[4] = {};
    uint16_t l1H = 0;
    uint16_t l1W = 0;
    uint16_t channelSize = 0;
    uint16_t kExtension = 0;
    uint16_t mExtension = 0;
    uint16_t kStartPt = 0;
    uint16_t mStartPt = 0;
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    Element padValue = {};
    bool filterSizeW = false; // adds 256 to filterW
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
};

// `dstStride` counts fractals from one strip to the next.
struct LoadDataRepeatParamWithStride {
    constexpr LoadDataRepeatParamWithStride() = default;
    constexpr LoadDataRepeatParamWithStride(uint16_t stride, uint8_t repeats, uint8_t mode, uint16_t dstStrideIn)
        : repeatStride(stride), repeatTime(repeats), repeatMode(mode), dstStride(dstStrideIn)
    {
    }

    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1;
    uint8_t repeatMode = 0;
    uint16_t dstStride = 0;
};

template <class Element>
struct LoadData3DParamsV1 {
    constexpr LoadData3DParamsV1() = default;
    constexpr LoadData3DParamsV1(const uint8_t* pads, uint16_t height, uint16_t width, uint16_t c1, uint8_t tapX,
                                 uint8_t tapY, int16_t left, int16_t top, uint8_t strideX, uint8_t strideY,
                                 uint8_t filterX, uint8_t filterY, uint8_t dilationX, uint8_t dilationY, uint8_t jump,
                                 uint8_t mode, uint8_t repeats, uint8_t packing, Element pad)
        : padList{pads[0], pads[1], pads[2], pads[3]}, strideW(strideX), strideH(strideY), filterW(filterX),
          filterH(filterY), dilationFilterW(dilationX), dilationFilterH(dilationY), jumpStride(jump), repeatMode(mode),
          repeatTime(repeats), cSize(packing), padValue(pad), fetchFilterW(tapX), fetchFilterH(tapY), l1H(height),
          l1W(width), c1Index(c1), leftTopW(left), leftTopH(top)
    {
    }

    uint8_t padList[4] = {};
    uint8_t strideW = 0;
    uint8_t strideH = 0;
    uint8_t filterW = 0;
    uint8_t filterH = 0;
    uint8_t dilationFilterW = 0;
    uint8_t dilationFilterH = 0;
    uint8_t jumpStride = 0;
    uint8_t repeatMode = 0; // repeats go along k (0) or along m (1)
    uint8_t repeatTime = 0;
    uint8_t cSize = 0;
    Element padValue = {};
    uint8_t fetchFilterW = 0;
    uint8_t fetchFilterH = 0;
    uint16_t l1H = 0;
    uint16_t l1W = 0;
    uint16_t c1Index = 0;
    int16_t leftTopW = 0;
    int16_t leftTopH = 0;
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

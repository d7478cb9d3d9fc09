// The parameters of the 3D load. Braces follow the constructors, not the fields.
#pragma once

#include <cstdint>

#include <fractile/isa/fields.hpp>

namespace AscendC {

inline constexpr int32_t PAD_SIZE = 4; // entries of a padList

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
    constexpr LoadData3DParamsV2(const uint8_t* pads, fractile::Field16 height, fractile::Field16 width,
                                 fractile::Field16 channels, fractile::Field16 k, fractile::Field16 m,
                                 fractile::Field16 kStart, fractile::Field16 mStart, fractile::Field8 strideX,
                                 fractile::Field8 strideY, fractile::Field8 filterX, fractile::Field8 filterY,
                                 fractile::Field8 dilationX, fractile::Field8 dilationY, bool transpose, bool smallK,
                                 Element pad, bool wideFilter = false, bool tallFilter = false,
                                 bool rightMatrix = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels), kExtension(k),
          mExtension(m), kStartPt(kStart), mStartPt(mStart), strideW(strideX), strideH(strideY), filterW(filterX),
          filterH(filterY), dilationFilterW(dilationX), dilationFilterH(dilationY), enTranspose(transpose),
          enSmallK(smallK), padValue(pad), filterSizeW(wideFilter), filterSizeH(tallFilter), fMatrixCtrl(rightMatrix)
    {
    }

    uint8_t padList[PAD_SIZE] = {};
    fractile::Field16 l1H = 0;
    fractile::Field16 l1W = 0;
    fractile::Field16 channelSize = 0;
    fractile::Field16 kExtension = 0;
    fractile::Field16 mExtension = 0;
    fractile::Field16 kStartPt = 0;
    fractile::Field16 mStartPt = 0;
    fractile::Field8 strideW = 1;
    fractile::Field8 strideH = 1;
    fractile::Field8 filterW = 1;
    fractile::Field8 filterH = 1;
    fractile::Field8 dilationFilterW = 1;
    fractile::Field8 dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    Element padValue = {};
    bool filterSizeW = false; // adds 256 to filterW
    bool filterSizeH = false;
    bool fMatrixCtrl = false; // takes the image that SetFmatrix gave with FMATRIX_RIGHT
};

// The image and the pad value are those last set on this core.
struct LoadData3DParamsV2Pro {
    constexpr LoadData3DParamsV2Pro() = default;
    constexpr LoadData3DParamsV2Pro(fractile::Field16 channels, bool transpose, bool smallK, bool wideFilter,
                                    bool tallFilter, bool rightMatrix, uint64_t extents, uint64_t filter)
        : channelSize(channels), enTranspose(transpose), enSmallK(smallK), filterSizeW(wideFilter),
          filterSizeH(tallFilter), fMatrixCtrl(rightMatrix), extConfig(extents), filterConfig(filter)
    {
    }

    fractile::Field16 channelSize = 0;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;                 // 16 bits each, from the lowest: kExtension, mExtension, kStartPt, mStartPt
    uint64_t filterConfig = 0x010101010101; // 8 bits each for W, then H: the stride, the filter and the dilation
};

// Repeats go along m (mode 0), where the stride counts 16 rows, or along k (mode 1), where it counts 32 bytes.
// `dstStride` counts fractals from one strip to the next, on 3510 alone.
struct LoadDataRepeatParam {
    constexpr LoadDataRepeatParam() = default;
    constexpr LoadDataRepeatParam(fractile::Field16 stride, fractile::Field8 repeats, uint8_t mode,
                                  fractile::Field16 dstStrideIn = 0)
        : repeatStride(stride), repeatTime(repeats), repeatMode(mode), dstStride(dstStrideIn)
    {
    }

    fractile::Field16 repeatStride = 0;
    fractile::Field8 repeatTime = 1;
    uint8_t repeatMode = 0;
    uint8_t reserved = 0;
    fractile::Field16 dstStride = 0;
};

struct LoadDataRepeatParamWithStride {
    constexpr LoadDataRepeatParamWithStride() = default;
    constexpr LoadDataRepeatParamWithStride(fractile::Field16 stride, fractile::Field8 repeats, uint8_t mode,
                                            fractile::Field16 dstStrideIn)
        : repeatStride(stride), repeatTime(repeats), repeatMode(mode), dstStride(dstStrideIn)
    {
    }

    fractile::Field16 repeatStride = 0;
    fractile::Field8 repeatTime = 1;
    uint8_t repeatMode = 0;
    fractile::Field16 dstStride = 0;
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

    uint8_t padList[PAD_SIZE] = {};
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

} // namespace AscendC

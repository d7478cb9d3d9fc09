// The calls of a cube core that Fractile does not run. Each is one compile error.
#pragma once

#include <cstdint>

#include <fractile/numeric.hpp>

#define FRACTILE_REFUSED(Name, why)                                                                                    \
    template <class T = void, class U = void, class First, class... Rest>                                              \
    void Name(const First& /*first*/, const Rest&... /*rest*/)                                                         \
    {                                                                                                                  \
        static_assert(sizeof(First) == 0, #Name ": " why);                                                             \
    }

namespace AscendC {

FRACTILE_REFUSED(Conv2D, "neither 2201 nor 3510 has this call; use the 3D LoadData and Mmad")
FRACTILE_REFUSED(BroadCastVecToMM, "neither 2201 nor 3510 has this call; give Mmad a bias")
FRACTILE_REFUSED(LoadUnzipIndex, "neither 2201 nor 3510 has this call; store the matrix uncompressed")
FRACTILE_REFUSED(LoadDataUnzip, "neither 2201 nor 3510 has this call; store the matrix uncompressed")
FRACTILE_REFUSED(SetFixPipeClipRelu, "neither 2201 nor 3510 has this call; clip with Mins on a vector core")
FRACTILE_REFUSED(SetFixPipeAddr, "neither 2201 nor 3510 has this call; add or subtract on a vector core")
FRACTILE_REFUSED(SetAippFunctions, "image preprocessing is not supported; prepare the image on the host")
FRACTILE_REFUSED(LoadImageToLocal, "image preprocessing is not supported; prepare the image on the host")

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <class Element>
struct AippPaddingParams {
    uint32_t paddingMode = 0;
    Element paddingValueCh0 = {}, paddingValueCh1 = {}, paddingValueCh2 = {}, paddingValueCh3 = {};
};

struct AippSwapParams {
    bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
    bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
    uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
    half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
    half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
    uint32_t dtcRoundMode = 0;
};

template <class Element>
struct AippChannelPaddingParams {
    uint32_t cPaddingMode = 0;
    Element cPaddingValue = {};
};

struct AippColorSpaceConvParams {
    bool isEnableCsc = false;
    int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
    int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
    int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
    uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
    uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <class Element>
struct AippParams {
    AippPaddingParams<Element> paddingParams;
    AippSwapParams swapParams;
    AippSingleLineParams singleLineParams;
    AippDataTypeConvParams dtcParams;
    AippChannelPaddingParams<Element> cPaddingParams;
    AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
    uint16_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
    uint8_t topPadSize = 0, botPadSize = 0;
    uint16_t leftPadSize = 0, rightPadSize = 0;
    uint8_t sid = 0;
};

} // namespace AscendC

#undef FRACTILE_REFUSED

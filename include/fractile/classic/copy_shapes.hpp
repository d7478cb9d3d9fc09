// The vector core's copies of more than rows: slices, NZ to ND, several dimensions, and loops around any copy.
#pragma once

#include <cstdint>

#include <fractile/classic/copy.hpp>
#include <fractile/classic/nd_copy.hpp>
#include <fractile/isa/fields.hpp>

namespace AscendC {

inline constexpr int32_t K_MAX_DIM = 8;

// Pieces from `startIndex` to `endIndex`, which is included, with `stride` elements between them. A piece is `burstLen`
// times 32 bytes in the first dimension, and one element in any other.
struct SliceInfo {
    constexpr SliceInfo() = default;
    constexpr SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t length, uint32_t extent = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(length), shapeValue(extent)
    {
    }

    uint32_t startIndex = 0;
    uint32_t endIndex = 31;
    uint32_t stride = 0;
    uint32_t burstLen = 32;
    uint32_t shapeValue = 0;
};

// Strips are 16 elements wide. `srcNdMatrixStride` counts 256 elements, `srcNStride` 16, and the rest elements.
struct Nz2NdParamsFull {
    constexpr Nz2NdParamsFull() = default;
    constexpr Nz2NdParamsFull(fractile::Field16 matrices, fractile::Field16 rows, fractile::Field16 columns,
                              fractile::Field16 srcMatrixStride, fractile::Field16 srcStripStride,
                              fractile::Field16 dstPitch, fractile::Field16 dstMatrixStride)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(srcMatrixStride),
          srcNStride(srcStripStride), dstDStride(dstPitch), dstNdMatrixStride(dstMatrixStride)
    {
    }

    fractile::Field16 ndNum = 1;
    fractile::Field16 nValue = 0;
    fractile::Field16 dValue = 0;
    fractile::Field16 srcNdMatrixStride = 1;
    fractile::Field16 srcNStride = 0;
    fractile::Field16 dstDStride = 0;
    fractile::Field16 dstNdMatrixStride = 1;
};

// A pad that is set here holds for every dimension.
struct NdDmaConfig {
    static constexpr uint16_t unsetPad = 0xFFFF;

    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad;
    uint16_t loopRpSize = unsetPad;
    bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig = {};

template <uint8_t dimensions>
struct MultiCopyLoopInfo {
    static_assert(dimensions >= 1 && dimensions <= 5, "NdDmaLoopInfo: there must be 1 to 5 dimensions");

    uint64_t loopSrcStride[dimensions] = {};
    uint32_t loopDstStride[dimensions] = {};
    uint32_t loopSize[dimensions] = {};
    fractile::Field8 loopLpSize[dimensions] = {};
    fractile::Field8 loopRpSize[dimensions] = {};
};

template <class Element, uint8_t dimensions>
struct MultiCopyParams {
    MultiCopyLoopInfo<dimensions> loopInfo;
    Element constantValue;
};

using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultMultiCopyConfig = {};
template <uint8_t dimensions>
using NdDmaLoopInfo = MultiCopyLoopInfo<dimensions>;
template <class Element, uint8_t dimensions>
using NdDmaParams = MultiCopyParams<Element, dimensions>;

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

// Loop 1 is the inner one. The strides count bytes from start to start.
struct LoopModeParams {
    constexpr LoopModeParams() = default;
    constexpr LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrcStride, uint64_t innerDstStride,
                             uint64_t outerSrcStride, uint64_t outerDstStride)
        : loop1Size(inner), loop2Size(outer), loop1SrcStride(innerSrcStride), loop1DstStride(innerDstStride),
          loop2SrcStride(outerSrcStride), loop2DstStride(outerDstStride)
    {
    }

    uint32_t loop1Size = 0;
    uint32_t loop2Size = 0;
    uint64_t loop1SrcStride = 0;
    uint64_t loop1DstStride = 0;
    uint64_t loop2SrcStride = 0;
    uint64_t loop2DstStride = 0;
};

} // namespace AscendC

namespace fractile::classic {

FRACTILE_VECTOR_WORK void CopySlices(const View& dst, const View& src, const AscendC::SliceInfo* dstSlices,
                                     const AscendC::SliceInfo* srcSlices, uint32_t dimensions);
FRACTILE_VECTOR_WORK void CopyToNd(const View& dst, const View& src, const AscendC::Nz2NdParamsFull& params);
FRACTILE_VECTOR_WORK void CopyTensorDimensions(const View& dst, const View& src, const NdCopy& copy);
FRACTILE_KEEP_CALL_SITE void SetCopyLoops(const char* call, const AscendC::LoopModeParams& loops, bool toUb);

template <uint32_t version>
constexpr void RequireLoopedCopies()
{
    static_assert(ArchitectureOf(version).Has(Quirk::LoopedCopies),
                  "SetLoopModePara, and DataCopy with NdDmaParams, exist on 3510 only; on 2201 loop over DataCopyPad");
}

} // namespace fractile::classic

namespace AscendC {

template <class Element>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, const SliceInfo* dstSlices,
              const SliceInfo* srcSlices, uint32_t dimensions = 1)
{
    fractile::classic::CopySlices(dst.Untyped(), src.Untyped(), dstSlices, srcSlices, dimensions);
}

template <class Element>
void DataCopy(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, const SliceInfo* dstSlices,
              const SliceInfo* srcSlices, uint32_t dimensions = 1)
{
    fractile::classic::CopySlices(dst.Untyped(), src.Untyped(), dstSlices, srcSlices, dimensions);
}

template <class Element>
void DataCopy(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, const Nz2NdParamsFull& params)
{
    fractile::classic::CopyToNd(dst.Untyped(), src.Untyped(), params);
}

inline void NdDmaDci() { fractile::classic::RefreshNdCache(); }

inline namespace FRACTILE_ARCH_NAMESPACE {

// DataCopy<Element, false> is the copy to NZ, and must not be tried as one of no dimensions.
template <class Element, uint8_t dimensions, const NdDmaConfig& config = kDefaultNdDmaConfig,
          std::enable_if_t<dimensions != 0, int> = 0>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src,
              const MultiCopyParams<Element, dimensions>& params)
{
    constexpr auto isPad = [](uint16_t pad) { return pad < 256 || pad == NdDmaConfig::unsetPad; };
    static_assert(isPad(config.loopLpSize) && isPad(config.loopRpSize),
                  "NdDmaConfig: loopLpSize and loopRpSize must be in 0..255, or unsetPad");
    fractile::classic::RequireLoopedCopies<sizeof(Element) == 0 ? 0 : fractile::kTarget.version>();
    fractile::classic::NdCopy copy{
        sizeof(Element), {}, config.isNearestValueMode, fractile::detail::ScalarBits(params.constantValue)};
    const MultiCopyLoopInfo<dimensions>& loops = params.loopInfo;
    const auto padOf = [](uint32_t ofAll, uint32_t own) { return ofAll == NdDmaConfig::unsetPad ? own : ofAll; };
    for (uint8_t at = 0; at < dimensions; ++at) {
        copy.dimensions[at] = {loops.loopSize[at], loops.loopSrcStride[at], loops.loopDstStride[at],
                               padOf(config.loopLpSize, loops.loopLpSize[at]),
                               padOf(config.loopRpSize, loops.loopRpSize[at])};
    }
    fractile::classic::CopyTensorDimensions(dst.Untyped(), src.Untyped(), copy);
}

// Until it is reset, each DataCopy and DataCopyPad in that direction is repeated by both loops.
template <uint32_t version = FRACTILE_TARGET_ARCH>
void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction)
{
    fractile::classic::RequireLoopedCopies<version>();
    fractile::classic::SetCopyLoops("SetLoopModePara", loops, direction == DataCopyMVType::OUT_TO_UB);
}

template <uint32_t version = FRACTILE_TARGET_ARCH>
void ResetLoopModePara(DataCopyMVType direction)
{
    SetLoopModePara<version>({1, 1, 0, 0, 0, 0}, direction);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

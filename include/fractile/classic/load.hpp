// LoadData, LoadDataWithTranspose and Fill: whole fractals on their way to L0A and L0B.
#pragma once

#include <cstdint>

#include <fractile/arch/target.hpp>
#include <fractile/classic/load_params.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/ops/vector.hpp>

namespace fractile::classic {

// Each carries its element's bits in place of an element.
using Window = AscendC::LoadData3DParamsV2<uint32_t>;
using Constant = AscendC::InitConstValueParams<uint64_t>;

FRACTILE_CUBE_WORK void LoadFractals(const char* call, const View& dst, const View& src,
                                     const AscendC::LoadData2DParams& params);
FRACTILE_CUBE_WORK void LoadMatrix(const char* call, const View& dst, const View& src,
                                   const AscendC::LoadData2DParamsV2& params);
FRACTILE_CUBE_WORK void LoadScales(const char* call, const isa::Address& dst, const isa::Address& src,
                                   const AscendC::LoadData2DMxParams& window);
FRACTILE_CUBE_WORK void LoadScaledMatrix(const View& dst, const View& src, const View& scales,
                                         const AscendC::LoadData2DParamsV2& params,
                                         const AscendC::LoadData2DMxParams& window);
FRACTILE_CUBE_WORK void LoadSquares(const char* call, const View& dst, const View& src,
                                    const AscendC::LoadData2dTransposeParamsV2& params, bool countsSquares);
FRACTILE_CUBE_WORK void LoadWindow(const char* call, const View& dst, const View& src, const Window& params,
                                   const AscendC::IsResetLoad3dConfig& config, bool withStride);
FRACTILE_KEEP_CALL_SITE void RefusePatches();
FRACTILE_CUBE_WORK void FillBlocks(const View& dst, const Constant& params);

template <class Element>
uint32_t PadBits(const Element& value)
{
    static_assert(sizeof(Element) <= sizeof(uint32_t),
                  "LoadData 3D, SetLoadDataPaddingValue: the elements must have at most 32 bits");
    return static_cast<uint32_t>(detail::ScalarBits(value));
}

template <class Element>
Window WindowOf(const AscendC::LoadData3DParamsV2<Element>& params)
{
    return {params.padList,
            params.l1H,
            params.l1W,
            params.channelSize,
            params.kExtension,
            params.mExtension,
            params.kStartPt,
            params.mStartPt,
            params.strideW,
            params.strideH,
            params.filterW,
            params.filterH,
            params.dilationFilterW,
            params.dilationFilterH,
            params.enTranspose,
            params.enSmallK,
            PadBits(params.padValue),
            params.filterSizeW,
            params.filterSizeH,
            params.fMatrixCtrl};
}

template <uint32_t version, class Dst, class Src>
constexpr void RequireMatrixLoad()
{
    if constexpr (!ArchitectureOf(version).Has(Quirk::LoadsMatrices)) {
        static_assert(sizeof(Dst) == 0,
                      "LoadData with LoadData2DParamsV2 exists on 3510 only; on 2201 use LoadData2DParams");
    } else {
        static_assert(kDataTypeOf<Dst> == kDataTypeOf<Src> && sizeof(Dst) == sizeof(Src),
                      "LoadData: both tensors must have one element type, or its mx_ twin");
    }
}

} // namespace fractile::classic

namespace AscendC {

template <class Element, template <class> class Source>
void LoadData(const LocalTensor<Element>& dst, const Source<Element>& src, const LoadData2DParams& params)
{
    fractile::classic::LoadFractals("LoadData", dst.Untyped(), src.Untyped(), params);
}

template <class Element>
void LoadDataWithTranspose(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
                           const LoadData2dTransposeParams& params)
{
    fractile::classic::LoadSquares(
        "LoadDataWithTranspose", dst.Untyped(), src.Untyped(),
        {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, params.dstFracGap, 0, params.addrMode},
        true);
}

template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
              const LoadData3DParamsV2<PrimT<Element>>& params)
{
    fractile::classic::LoadWindow("LoadData", dst.Untyped(), src.Untyped(), fractile::classic::WindowOf(params), config,
                                  false);
}

template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<Element>& /*dst*/, const LocalTensor<Element>& /*src*/,
              const LoadData3DParamsV1<PrimT<Element>>& /*params*/)
{
    using fractile::DataType;
    static_assert(fractile::EnumSet<DataType>{DataType::Int8, DataType::UInt8, DataType::Half}.Has(
                      fractile::kDataTypeOf<Element>),
                  "LoadData with LoadData3DParamsV1: the tensors must hold int8_t, uint8_t or half");
    fractile::classic::RefusePatches();
}

// `padList` is left, right, top, bottom. Both modes set the one image that loads read.
inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t* padList, const FmatrixMode& /*mode*/)
{
    fractile::CoreState& core = fractile::CurrentCore();
    core.imageHeight = {l1H, 1, 1, 1, padList[2], padList[3]};
    core.imageWidth = {l1W, 1, 1, 1, padList[0], padList[1]};
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params)
{
    fractile::CurrentCore().windowRepeats = params.repeatTime;
    fractile::CurrentCore().windowStripStride = params.dstStride;
}

template <class Element>
void SetLoadDataPaddingValue(const Element& value)
{
    fractile::CurrentCore().convolutionPadValue = fractile::classic::PadBits(value);
}

template <class Element>
void Fill(const LocalTensor<Element>& dst, const InitConstValueParams<PrimT<Element>>& params)
{
    static_assert(sizeof(PrimT<Element>) == 2 || sizeof(PrimT<Element>) == 4,
                  "Fill, InitConstValue: the elements must have 16 or 32 bits; fill others through ReinterpretCast");
    fractile::classic::FillBlocks(dst.Untyped(), {params.repeatTimes, params.blockNum, params.dstGap,
                                                  fractile::detail::ScalarBits(params.initValue)});
}

template <class Element>
void InitConstValue(const LocalTensor<Element>& dst, const InitConstValueParams<PrimT<Element>>& params)
{
    Fill(dst, params);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Dst, class Src = Dst, template <class> class Source>
void LoadData(const LocalTensor<Dst>& dst, const Source<Src>& src, const LoadData2DParamsV2& params)
{
    fractile::classic::RequireMatrixLoad<fractile::kTarget.version, Dst, Src>();
    fractile::classic::LoadMatrix("LoadData", dst.Untyped(), src.Untyped(), params);
}

// The 3D load, with the stride between its strips from SetLoadDataRepeatWithStride.
template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadDataWithStride(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
                        const LoadData3DParamsV2<PrimT<Element>>& params)
{
    static_assert(fractile::kTarget.Has(fractile::Quirk::LoadsMatrices) || sizeof(Element) == 0,
                  "LoadDataWithStride exists on 3510 only; on 2201 use LoadData");
    fractile::classic::LoadWindow("LoadDataWithStride", dst.Untyped(), src.Untyped(),
                                  fractile::classic::WindowOf(params), config, true);
}

// The scales go to the scale buffer behind `dst`, at its address / 16.
template <class Dst, class Src = Dst>
void LoadData(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& window)
{
    fractile::classic::RequireMatrixLoad<fractile::kTarget.version, Dst, Src>();
    fractile::classic::LoadScaledMatrix(dst.Untyped(), src.Untyped(), scales.Untyped(), params, window);
}

// A template in its parameters too, so that bare braces mean the first form.
template <class Element, class Params, std::enable_if_t<std::is_same_v<Params, LoadData2dTransposeParamsV2>, int> = 0>
void LoadDataWithTranspose(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const Params& params)
{
    static_assert(fractile::kTarget.Has(fractile::Quirk::LoadsMatrices) || sizeof(Params) == 0,
                  "LoadDataWithTranspose with LoadData2dTransposeParamsV2 exists on 3510 only; on 2201 use "
                  "LoadData2dTransposeParams");
    fractile::classic::LoadSquares("LoadDataWithTranspose", dst.Untyped(), src.Untyped(), params, false);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

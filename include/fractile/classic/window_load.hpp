// The 3D load, which turns an image in L1 into a part of a convolution's patch matrix, and the registers that it reads.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/classic/window_params.hpp>
#include <fractile/ops/scalar_bits.hpp>

namespace fractile::classic {

// The parameters for any element type: the value field holds the bits of one element.
using Window = AscendC::LoadData3DParamsV2<uint32_t>;

// Where a load on 3510 finds the stride between the strips that it stores.
enum class StripStride : uint8_t { OfWindow, OfRegisterIfSet, OfRegister };

FRACTILE_KEEP_CALL_SITE void SetImage(const char* call, Field16 height, Field16 width, const uint8_t* pads,
                                      AscendC::FmatrixMode side);
FRACTILE_KEEP_CALL_SITE void SetImageBoundary(const char* call, int64_t bytes);
FRACTILE_KEEP_CALL_SITE void SetWindowRepeats(const char* call, const AscendC::LoadDataRepeatParam& repeats,
                                              bool withStride);
FRACTILE_CUBE_WORK void LoadWindow(const char* call, const View& dst, const View& src, const Window& params,
                                   const AscendC::IsResetLoad3dConfig& config, StripStride stride);
FRACTILE_CUBE_WORK void LoadPackedWindow(const View& dst, const View& src,
                                         const AscendC::LoadData3DParamsV2Pro& params);
FRACTILE_KEEP_CALL_SITE void RefuseFirst3DForm();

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

} // namespace fractile::classic

namespace AscendC {

template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          class Value = PrimT<Element>>
void LoadData(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
              const LoadData3DParamsV2<PrimT<Element>>& params)
{
    fractile::classic::LoadWindow("LoadData", dst.Untyped(), src.Untyped(), fractile::classic::WindowOf(params), config,
                                  fractile::classic::StripStride::OfWindow);
}

// A template in its parameters too, so that eight values in braces mean LoadData2DParamsV2.
template <class Element, class Params, std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV2Pro>, int> = 0>
void LoadData(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const Params& params)
{
    static_assert(sizeof(PrimT<Element>) <= sizeof(uint32_t), "LoadData 3D: the elements must have at most 32 bits");
    fractile::classic::LoadPackedWindow(dst.Untyped(), src.Untyped(), params);
}

template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          class Value = PrimT<Element>>
void LoadData(const LocalTensor<Element>& /*dst*/, const LocalTensor<Element>& /*src*/,
              const LoadData3DParamsV1<PrimT<Element>>& /*params*/)
{
    using fractile::DataType;
    static_assert(fractile::EnumSet<DataType>{DataType::Int8, DataType::UInt8, DataType::Half}.Has(
                      fractile::kDataTypeOf<Element>),
                  "LoadData with LoadData3DParamsV1: the tensors must hold int8_t, uint8_t or half");
    fractile::classic::RefuseFirst3DForm();
}

// `padList` is left, right, top, bottom. A load reads the right image if its fMatrixCtrl is true.
inline void SetFmatrix(fractile::Field16 l1H, fractile::Field16 l1W, const uint8_t* padList, const FmatrixMode& mode)
{
    fractile::classic::SetImage("SetFmatrix", l1H, l1W, padList, mode);
}

inline void Load3DSetFMatrixCal(fractile::Field16 l1H, fractile::Field16 l1W, const uint8_t* padList)
{
    fractile::classic::SetImage("Load3DSetFMatrixCal", l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}

// An image that reaches this byte of L1 goes on at byte 0. A boundary of 0 is none.
inline void SetLoadDataBoundary(uint32_t bytes) { fractile::classic::SetImageBoundary("SetLoadDataBoundary", bytes); }

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params)
{
    fractile::classic::SetWindowRepeats("SetLoadDataRepeat", params, false);
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params)
{
    fractile::classic::SetWindowRepeats("SetLoadDataRepeatWithStride",
                                        {params.repeatStride, params.repeatTime, params.repeatMode, params.dstStride},
                                        true);
}

template <class Element>
void SetLoadDataPaddingValue(const Element& value)
{
    fractile::CurrentCore().convolutionPadValue = fractile::classic::PadBits(value);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

// With the stride between its strips from SetLoadDataRepeatWithStride.
template <class Element, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          class Value = PrimT<Element>>
void LoadDataWithStride(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
                        const LoadData3DParamsV2<PrimT<Element>>& params)
{
    static_assert(fractile::kTarget.Has(fractile::Quirk::LoadsMatrices) || sizeof(Element) == 0,
                  "LoadDataWithStride exists on 3510 only; on 2201 use LoadData");
    fractile::classic::LoadWindow("LoadDataWithStride", dst.Untyped(), src.Untyped(),
                                  fractile::classic::WindowOf(params), config,
                                  fractile::classic::StripStride::OfRegister);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

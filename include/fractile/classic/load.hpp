// LoadData, LoadDataWithTranspose and Fill: whole fractals on their way to L0A and L0B.
#pragma once

#include <cstdint>

#include <fractile/arch/target.hpp>
#include <fractile/classic/load_params.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/ops/scalar_bits.hpp>

namespace fractile::classic {

// The parameters for any element type: the value field holds the bits of one element.
using FillParams = AscendC::InitConstValueParams<uint64_t>;

FRACTILE_CUBE_WORK void LoadFractals(const char* call, const View& dst, const View& src,
                                     const AscendC::LoadData2DParams& params);
FRACTILE_CUBE_WORK void LoadMatrix(const char* call, const View& dst, const View& src,
                                   const AscendC::LoadData2DParamsV2& params);
FRACTILE_CUBE_WORK void LoadScales(const char* call, const isa::Address& dst, const isa::Address& src,
                                   const AscendC::LoadData2DMxParams& window);
FRACTILE_CUBE_WORK void LoadScaledMatrix(const View& dst, const View& src, const View& scales,
                                         const AscendC::LoadData2DParamsV2& params,
                                         const AscendC::LoadData2DMxParams& window);

// With `countsSquares`, startIndex and srcStride count whole squares, and otherwise fractals.
FRACTILE_CUBE_WORK void LoadSquares(const char* call, const View& dst, const View& src,
                                    const AscendC::LoadData2dTransposeParamsV2& params, bool countsSquares);
FRACTILE_CUBE_WORK void LoadSparse(const char* call, const View& dst, const View& src, const View& indices,
                                   Field16 first, Field8 count);
FRACTILE_CUBE_WORK void FillBlocks(const View& dst, const FillParams& params);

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

template <class Element, class Value = PrimT<Element>>
void Fill(const LocalTensor<Element>& dst, const InitConstValueParams<PrimT<Element>>& params)
{
    static_assert(sizeof(PrimT<Element>) == 2 || sizeof(PrimT<Element>) == 4,
                  "Fill, InitConstValue: the elements must have 16 or 32 bits; fill others through ReinterpretCast");
    fractile::classic::FillBlocks(dst.Untyped(), {params.repeatTimes, params.blockNum, params.dstGap,
                                                  fractile::detail::ScalarBits(params.initValue)});
}

template <class Element, class Value = PrimT<Element>>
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

// Consecutive fractals of a B that keeps two of every four weights, and 128 bytes of indices for each.
template <class Element = int8_t, class Index = uint8_t>
void LoadDataWithSparse(const LocalTensor<Element>& dst, const LocalTensor<Element>& src,
                        const LocalTensor<Index>& indices, const LoadData2DParams& params)
{
    static_assert(fractile::kTarget.cube.multipliesSparse && std::is_same_v<PrimT<Element>, int8_t> &&
                      std::is_same_v<PrimT<Index>, uint8_t>,
                  "LoadDataWithSparse exists on 2201 only; dst and src must hold int8_t, and idx uint8_t");
    fractile::classic::LoadSparse("LoadDataWithSparse", dst.Untyped(), src.Untyped(), indices.Untyped(),
                                  params.startIndex, params.repeatTimes);
}

// The scales go to the scale buffer behind `dst`, at its address / 16.
template <class Src, class Dst = Src>
void LoadData(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const LocalTensor<fp8_e8m0_t>& scales,
              const LoadData2DParamsV2& params, const LoadData2DMxParams& window)
{
    static_assert(!fractile::kTarget.Has(fractile::Quirk::LoadsMatrices) ||
                      fractile::kTarget.cube.mxTypes.Has(fractile::kDataTypeOf<Src>),
                  "LoadData with scales: the tensors must hold fp8_e4m3fn_t, fp8_e5m2_t or one of the fp4 types");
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

// DataCopy and DataCopyPad. The tensors' positions choose the path, and so the pipe and the kind of core.
#pragma once

#include <cstdint>

#include <fractile/classic/copy_params.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/ops/scalar_bits.hpp>

namespace fractile::classic {

// DataCopyExtParams and DataCopyPadExtParams in the widest types that any architecture has.
struct PaddedBlocks {
    int64_t count;
    int64_t bytes;
    int64_t srcGap;
    int64_t dstGap;
    bool compact;
    AscendC::DataCopyPadParams pad;
    bool hasShortFields; // it comes from DataCopyParams, whose fields have 16 bits
};

FRACTILE_KEEP_CALL_SITE void CopyElements(const View& dst, const View& src, uint32_t count);
FRACTILE_KEEP_CALL_SITE void CopyBlocks(const View& dst, const View& src, const AscendC::DataCopyParams& params);
FRACTILE_KEEP_CALL_SITE void CopyEnhanced(const View& dst, const View& src, const AscendC::DataCopyParams& params,
                                          const AscendC::DataCopyEnhancedParams& enhanced);
FRACTILE_KEEP_CALL_SITE void CopyToNz(const View& dst, const View& src, const AscendC::Dn2NzParams& params,
                                      bool columnMajor, bool smallC0 = false);
FRACTILE_VECTOR_WORK void CopyPadded(const View& dst, const View& src, const PaddedBlocks& blocks);
FRACTILE_VECTOR_WORK void CopyPaddedToNz(const View& dst, const View& src, const PaddedBlocks& blocks,
                                         const AscendC::Dn2NzParams& params);

// From DataCopyParams or DataCopyExtParams.
template <class Params>
PaddedBlocks PaddedBlocksOf(const Params& params, AscendC::PaddingMode mode = AscendC::PaddingMode::Normal,
                            const AscendC::DataCopyPadParams& pad = {})
{
    const bool compact = mode == AscendC::PaddingMode::Compact;
    constexpr bool hasShortFields = std::is_same_v<Params, AscendC::DataCopyParams>;
    return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, compact, pad, hasShortFields};
}

template <class Params>
constexpr AscendC::Dn2NzParams InWidestTypes(const Params& params)
{
    return AscendC::Dn2NzParams(params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride, params.srcDValue,
                                params.dstNzC0Stride, params.dstNzNStride, params.dstNzMatrixStride);
}

template <class Dst, class Src>
constexpr void RequireCopyTypes()
{
    constexpr DataType from = kDataTypeOf<Src>;
    constexpr bool widens = std::is_same_v<Dst, float> && (from == DataType::Half || from == DataType::BFloat16);
    static_assert(std::is_same_v<Dst, Src> || widens,
                  "DataCopy: both tensors must have one element type, except that half or bfloat16_t may become float "
                  "in the bias table; use ReinterpretCast or Cast");
}

template <class Dst, class Src>
constexpr void RequireNzTypes()
{
    static_assert(std::is_same_v<Dst, Src> && (sizeof(AscendC::PrimT<Dst>) <= 2 || sizeof(AscendC::PrimT<Dst>) == 4),
                  "DataCopy to NZ: both tensors must have one element type, of at most 32 bits");
}

} // namespace fractile::classic

namespace AscendC {

// `count` elements, rounded down to 32 bytes.
template <class Element>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, uint32_t count)
{
    fractile::classic::CopyElements(dst.Untyped(), src.Untyped(), count);
}

template <class Element>
void DataCopy(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, uint32_t count)
{
    fractile::classic::CopyElements(dst.Untyped(), src.Untyped(), count);
}

template <class Dst, class Src>
void DataCopy(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, uint32_t count)
{
    fractile::classic::RequireCopyTypes<Dst, Src>();
    fractile::classic::CopyElements(dst.Untyped(), src.Untyped(), count);
}

template <class Element>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, const DataCopyParams& params)
{
    fractile::classic::CopyBlocks(dst.Untyped(), src.Untyped(), params);
}

template <class Element>
void DataCopy(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, const DataCopyParams& params)
{
    fractile::classic::CopyBlocks(dst.Untyped(), src.Untyped(), params);
}

template <class Dst, class Src>
void DataCopy(const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, const DataCopyParams& params)
{
    fractile::classic::RequireCopyTypes<Dst, Src>();
    fractile::classic::CopyBlocks(dst.Untyped(), src.Untyped(), params);
}

template <class Dst, class Src = Dst, template <class> class To, template <class> class From>
void DataCopy(const To<Dst>& dst, const From<Src>& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& enhanced)
{
    fractile::classic::RequireCopyTypes<Dst, Src>();
    fractile::classic::CopyEnhanced(dst.Untyped(), src.Untyped(), params, enhanced);
}

// These two take the older parameters, and read `blockLen` as bytes.
template <class Element, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad)
{
    fractile::classic::CopyPadded(dst.Untyped(), src.Untyped(), fractile::classic::PaddedBlocksOf(params, mode, pad));
}

template <class Element, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, const DataCopyParams& params)
{
    fractile::classic::CopyPadded(dst.Untyped(), src.Untyped(), fractile::classic::PaddedBlocksOf(params, mode));
}

// What DataCopyPad pads with when `isPad` is false.
template <class Element, TPosition position = TPosition::MAX>
void SetPadValue(Element value)
{
    static_assert(position == TPosition::MAX || position == TPosition::VECIN || position == TPosition::VECOUT,
                  "SetPadValue: the position must be VECIN, VECOUT or MAX; into L1, DataCopyPad pads with isPad");
    fractile::CurrentCore().UseCopyPadValue(fractile::detail::ScalarBits(value));
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Element, template <class> class Source, class From>
void DataCopy(const LocalTensor<Element>& dst, const Source<From>& src, const Nd2NzParams& params)
{
    fractile::classic::RequireNzTypes<Element, From>();
    fractile::classic::CopyToNz(dst.Untyped(), src.Untyped(), fractile::classic::InWidestTypes(params), false);
}

// With enableSmallC0, a matrix of at most 4 columns gets rows of 4 elements, one after another.
template <class Element, bool enableSmallC0, class Params = Nd2NzParams>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, const Params& params)
{
    constexpr bool columnMajor = std::is_same_v<Params, Dn2NzParams>;
    static_assert(fractile::kTarget.Has(fractile::Quirk::LoadsColumnMajor) || sizeof(Params) == 0,
                  "DataCopy: enableSmallC0 exists on 3510 only; on 2201 leave that template argument out");
    fractile::classic::RequireNzTypes<Element, Element>();
    if constexpr (columnMajor) {
        fractile::classic::CopyToNz(dst.Untyped(), src.Untyped(), params, true, enableSmallC0);
    } else {
        fractile::classic::CopyToNz(dst.Untyped(), src.Untyped(), fractile::classic::InWidestTypes(params), false,
                                    enableSmallC0);
    }
}

// A template in its parameters too, so that bare braces mean Nd2NzParams.
template <class Element, class From, class Params, std::enable_if_t<std::is_same_v<Params, Dn2NzParams>, int> = 0>
void DataCopy(const LocalTensor<Element>& dst, const GlobalTensor<From>& src, const Params& params)
{
    if constexpr (!fractile::kTarget.Has(fractile::Quirk::LoadsColumnMajor)) {
        static_assert(sizeof(Params) == 0, "DataCopy with Dn2NzParams exists on 3510 only; on 2201 copy with "
                                           "Nd2NzParams and transpose in LoadData");
    } else {
        fractile::classic::RequireNzTypes<Element, From>();
    }
    fractile::classic::CopyToNz(dst.Untyped(), src.Untyped(), params, true);
}

// By a count or DataCopyParams, into the UB of either vector core.
template <class Element, uint8_t vectorCore = 0, class Amount = DataCopyParams>
void DataCopyL1ToUB(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const Amount& amount)
{
    static_assert(fractile::kTarget.cube.storesToUb && vectorCore < 2,
                  "DataCopyL1ToUB exists on 3510 only, and its subBlockId must be 0 or 1");
    fractile::classic::View inUb = dst.Untyped();
    inUb.address.vectorCore = vectorCore;
    DataCopy(LocalTensor<Element>(inUb), src, amount);
}

// Blocks of any length in bytes. In UB each is rounded up to 32 bytes, unless the mode is Compact.
template <class Element, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<Element>& dst, const GlobalTensor<Element>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<PrimT<Element>>& pad)
{
    const DataCopyPadParams padBits(pad.isPad, pad.leftPadding, pad.rightPadding,
                                    fractile::detail::ScalarBits(pad.paddingValue));
    fractile::classic::CopyPadded(dst.Untyped(), src.Untyped(),
                                  fractile::classic::PaddedBlocksOf(params, mode, padBits));
}

template <class Element, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<Element>& dst, const LocalTensor<Element>& src, const DataCopyExtParams& params)
{
    fractile::classic::CopyPadded(dst.Untyped(), src.Untyped(), fractile::classic::PaddedBlocksOf(params, mode));
}

// From UB to L1. A device stores the blocks in GM, and fetches from there the matrix that `toNz` describes.
template <class Element>
void DataCopyPad(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const DataCopyExtParams& params,
                 const Nd2NzParams& toNz)
{
    fractile::classic::CopyPaddedToNz(dst.Untyped(), src.Untyped(), fractile::classic::PaddedBlocksOf(params),
                                      fractile::classic::InWidestTypes(toNz));
}

template <class Element>
void DataCopyPad(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const DataCopyParams& params,
                 const Nd2NzParams& toNz)
{
    fractile::classic::CopyPaddedToNz(dst.Untyped(), src.Untyped(), fractile::classic::PaddedBlocksOf(params),
                                      fractile::classic::InWidestTypes(toNz));
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

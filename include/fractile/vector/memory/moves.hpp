// Duplicate and Copy: the vector calls that store values as they are.
#pragma once

#include <fractile/vector/memory/typed.hpp>

namespace fractile::classic {

inline constexpr Operation kDuplicate = {"Duplicate", vector::Op::Duplicate, {vector::Scalar::First}};

} // namespace fractile::classic

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Element>
void Duplicate(const LocalTensor<Element>& dst, const PrimT<Element>& value, int64_t count)
{
    using namespace fractile::classic;
    fractile::vector::Require<fractile::vector::Op::Duplicate, fractile::vector::Form::Count, PrimT<Element>>();
    Compute(kDuplicate, dst.Untyped(), SourceOf<PrimT<Element>>(value), {}, Extent::Count(count));
}

// Repeats src[0].
template <class Element>
void Duplicate(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, int64_t count)
{
    using namespace fractile::classic;
    static_assert(kIsBuiltOnRegisters<Element>, "Duplicate: on 2201 the value is a number; read it with GetValue");
    fractile::vector::Require<fractile::vector::Op::Duplicate, fractile::vector::Form::Count, PrimT<Element>>();
    Compute(kDuplicate, dst.Untyped(), Source::Of(src.Untyped()), {}, Extent::Count(count));
}

template <class Element, bool isSetMask = true>
void Duplicate(const LocalTensor<Element>& dst, const PrimT<Element>& value, fractile::classic::MaskArgument mask,
               int64_t repeatTime, int64_t dstBlockStride, int64_t dstRepeatStride)
{
    using namespace fractile::classic;
    fractile::vector::Require<fractile::vector::Op::Duplicate, fractile::vector::Form::Repeats, PrimT<Element>>();
    Compute(kDuplicate, dst.Untyped(), SourceOf<PrimT<Element>>(value), {},
            Extent::Repeats(mask, repeatTime, isSetMask), {{dstBlockStride, dstRepeatStride}, {}, {}, UINT16_MAX});
}

// In counter mode the mask counts the elements of each repeat, and repeatTime is obeyed.
template <class Element, bool isSetMask = true>
void Copy(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, fractile::classic::MaskArgument mask,
          int64_t repeatTime, const CopyRepeatParams& params)
{
    using namespace fractile::classic;
    constexpr int64_t kMostRepeatStride = 4095;
    fractile::vector::Require<fractile::vector::Op::Copy, fractile::vector::Form::Repeats, PrimT<Element>>();
    MoveLanes("Copy", dst.Untyped(), src.Untyped(), Extent::Repeats(mask, repeatTime, isSetMask),
              {{params.dstStride, params.dstRepeatSize},
               {params.srcStride, params.srcRepeatSize},
               {},
               UINT16_MAX,
               kMostRepeatStride});
}

// isSetMask has no effect on a device either.
template <class Element, bool isSetMask = true>
void Copy(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, int64_t count)
{
    using namespace fractile::classic;
    static_assert(kIsBuiltOnRegisters<Element>,
                  "Copy: on 2201 it takes a mask and repeats; with a count, use DataCopy");
    fractile::vector::Require<fractile::vector::Op::Copy, fractile::vector::Form::Count, PrimT<Element>>();
    MoveLanes("Copy", dst.Untyped(), src.Untyped(), Extent::Count(count));
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

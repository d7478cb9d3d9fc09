// The calls that filter a matrix by a mask: DropOut, and the Select whose mask has a whole element for each element.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace AscendC {

// The rows, and the elements in a row of the source and of the mask.
struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

} // namespace AscendC

namespace fractile::highlevel::shaping {

struct MaskedChoice {
    uint64_t scalarBits;
    bool isScalarFirst;
    bool isMaskReused;
};

FRACTILE_VECTOR_WORK void SelectByElements(const View& dst, const View& src, const View& mask, MaskedChoice choice,
                                           const AscendC::SelectWithBytesMaskShapeInfo& info, Scratch scratch);
FRACTILE_VECTOR_WORK void DropByMask(const View& dst, const View& src, const View& mask, float keepProb, uint32_t mode,
                                     const AscendC::DropOutShapeInfo& info, Scratch scratch);

template <class Element, class Mask>
MaskedChoice MaskedChoiceOf(const AscendC::PrimT<Element>& scalar, bool isScalarFirst, bool isMaskReused)
{
    static_assert(kIsHalfOrFloat<Element> &&
                      kIsAmong<Mask, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>,
                  "Select with a mask of bytes: the elements must be half or float, and those of the mask bool or "
                  "integers of 8 to 32 bits");
    return {fractile::detail::ScalarBits(scalar), isScalarFirst, isMaskReused};
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

// Where the mask is 0 it takes src0, and elsewhere src1.
template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, PrimT<T> src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SelectByElements(dst.Untyped(), src0.Untyped(), mask.Untyped(),
                              shaping::MaskedChoiceOf<T, U>(src1, false, isReuseMask), info, sharedTmpBuffer);
}

template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T>& dst, PrimT<T> src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,
            const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info)
{
    namespace shaping = fractile::highlevel::shaping;
    shaping::SelectByElements(dst.Untyped(), src1.Untyped(), mask.Untyped(),
                              shaping::MaskedChoiceOf<T, U>(src0, true, isReuseMask), info, sharedTmpBuffer);
}

// Their older name.
template <class T, class U, bool isReuseMask = true, class First, class Second>
void SelectWithBytesMask(const LocalTensor<T>& dst, const First& src0, const Second& src1, const LocalTensor<U>& mask,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info)
{
    AscendC::Select<T, U, isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info);
}

// src / keepProb where the mask is set, and 0 elsewhere. Modes 1 and 2 have a byte for each element, and 3 and 4 a bit;
// in 1 and 4 the mask's rows are padded. Mode 0 tells them apart by the shapes.
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& maskLocal,
             fractile::highlevel::Scratch sharedTmpBuffer, float keepProb, const DropOutShapeInfo& info)
{
    namespace shaping = fractile::highlevel::shaping;
    static_assert(fractile::highlevel::kIsHalfOrFloat<T> ||
                      (fractile::classic::kIsBuiltOnRegisters<T> && fractile::highlevel::kIsAmong<T, bfloat16_t>),
                  "DropOut: the elements must be half or float, or on 3510 bfloat16_t");
    static_assert(dropOutMode <= 4, "DropOut: dropOutMode must be 0 to 4");
    shaping::DropByMask(dstLocal.Untyped(), srcLocal.Untyped(), maskLocal.Untyped(), keepProb, dropOutMode, info,
                        sharedTmpBuffer);
}

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const LocalTensor<uint8_t>& maskLocal,
             float keepProb, const DropOutShapeInfo& info)
{
    AscendC::DropOut<T, isInitBitMode, dropOutMode>(dstLocal, srcLocal, maskLocal, {}, keepProb, info);
}

} // namespace AscendC

// Pad and UnPad: widen the rows of a matrix to whole blocks of 32 bytes, and narrow them again.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/pad_tiling.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/isa/fields.hpp>

namespace AscendC {

// The pads count columns.
struct PadParams {
    constexpr PadParams() = default;
    constexpr PadParams(fractile::Field16 left, fractile::Field16 right, int32_t value)
        : leftPad(left), rightPad(right), padValue(value)
    {
    }

    fractile::Field16 leftPad = 0;
    fractile::Field16 rightPad = 0;
    int32_t padValue = 0;
};

struct UnPadParams {
    constexpr UnPadParams() = default;
    constexpr UnPadParams(fractile::Field16 left, fractile::Field16 right) : leftPad(left), rightPad(right) {}

    fractile::Field16 leftPad = 0; // it has no effect
    fractile::Field16 rightPad = 0;
};

} // namespace AscendC

namespace fractile::highlevel::shaping {

template <class Element>
inline constexpr bool kIsPaddable = kIsAmong<Element, int16_t, uint16_t, half, int32_t, uint32_t, float>;

FRACTILE_VECTOR_WORK void PadRows(const View& dst, const View& src, const AscendC::PadParams& params,
                                  const AscendC::tiling::PadTiling& tiling, Scratch scratch);
FRACTILE_VECTOR_WORK void UnPadRows(const View& dst, const View& src, const AscendC::UnPadParams& params,
                                    const AscendC::tiling::UnPadTiling& tiling);

} // namespace fractile::highlevel::shaping

namespace AscendC {

template <class T>
void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const PadParams& padParams,
         fractile::highlevel::Scratch sharedTmpBuffer, const tiling::PadTiling& tiling)
{
    static_assert(fractile::highlevel::shaping::kIsPaddable<T>,
                  "Pad: the elements must be half, float, or integers of 16 or 32 bits");
    fractile::highlevel::shaping::PadRows(dstTensor.Untyped(), srcTensor.Untyped(), padParams, tiling, sharedTmpBuffer);
}

template <class T>
void Pad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const PadParams& padParams,
         const tiling::PadTiling& tiling)
{
    AscendC::Pad(dstTensor, srcTensor, padParams, {}, tiling);
}

template <class T>
void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const UnPadParams& unPadParams,
           const tiling::UnPadTiling& tiling)
{
    static_assert(fractile::highlevel::shaping::kIsPaddable<T>,
                  "UnPad: the elements must be half, float, or integers of 16 or 32 bits");
    fractile::highlevel::shaping::UnPadRows(dstTensor.Untyped(), srcTensor.Untyped(), unPadParams, tiling);
}

// Both chips drop lanes without scratch space.
template <class T>
void UnPad(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const UnPadParams& unPadParams,
           const LocalTensor<uint8_t>& /*sharedTmpBuffer*/, const tiling::UnPadTiling& tiling)
{
    AscendC::UnPad(dstTensor, srcTensor, unPadParams, tiling);
}

} // namespace AscendC

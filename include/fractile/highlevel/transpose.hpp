// The high-level Transpose, which permutes axes and changes between ND and NZ.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/highlevel/transpose_tiling.hpp>
#include <fractile/vector/memory/transposes.hpp>

namespace fractile::highlevel::shaping {

FRACTILE_VECTOR_WORK void TransposeScene(const View& dst, const View& src, AscendC::TransposeType type,
                                         const AscendC::tiling::ConfusionTransposeTiling& tiling, Scratch scratch);

} // namespace fractile::highlevel::shaping

namespace AscendC {

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, fractile::highlevel::Scratch sharedTmpBuffer,
               TransposeType transposeType, const tiling::ConfusionTransposeTiling& tiling)
{
    static_assert(fractile::highlevel::kIsOrdinaryNumber<T> && sizeof(PrimT<T>) <= 4,
                  "Transpose: the elements must be half, bfloat16_t, float, or integers of 8 to 32 bits");
    fractile::highlevel::shaping::TransposeScene(dst.Untyped(), src.Untyped(), transposeType, tiling, sharedTmpBuffer);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, TransposeType transposeType,
               const tiling::ConfusionTransposeTiling& tiling)
{
    AscendC::Transpose(dst, src, {}, transposeType, tiling);
}

// Its older name.
template <class T, class... Rest>
void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Rest&... rest)
{
    AscendC::Transpose(dst, src, rest...);
}

} // namespace AscendC

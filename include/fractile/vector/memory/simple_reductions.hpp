// Reductions over the first `count` elements of a tensor.
#pragma once

#include <fractile/vector/memory/typed.hpp>

namespace fractile::classic {

FRACTILE_KEEP_CALL_SITE void Reduce(const char* call, vector::Op op, const View& dst, const View& src, int64_t count,
                                    bool withIndex);

} // namespace fractile::classic

namespace AscendC {

template <class Element, bool isSetMask = true>
void ReduceSum(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const LocalTensor<Element>&,
               int32_t count)
{
    fractile::classic::Reduce("ReduceSum", fractile::vector::Op::Add, dst.Untyped(), src.Untyped(), count, false);
}

template <class Element>
void ReduceMax(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const LocalTensor<Element>&,
               int32_t count, bool withIndex = false)
{
    fractile::classic::Reduce("ReduceMax", fractile::vector::Op::Max, dst.Untyped(), src.Untyped(), count, withIndex);
}

} // namespace AscendC

// Operands for the mistakes in calls of Mmad and of the copies out of L0C.
#pragma once

#include "tensors.hpp"

using Location::BIAS, Location::GM, Location::L0A, Location::L0B, Location::L0C, Location::L1, Location::UB;

template <class Element = float, class... Batches>
auto Sums(Batches... batches)
{
    return TensorOf<L0C, NZLayoutPtn, Element, _16>(batches..., 64, 64);
}

template <class Element = half, class Pattern = NZLayoutPtn>
auto Left()
{
    return Matrix<L0A, Pattern, Element>();
}

template <class Element = half>
auto Right()
{
    return Matrix<L0B, ZNLayoutPtn, Element>();
}

template <class Element = float, class Pattern = NDLayoutPtn, class... Batches>
auto InGm(Batches... batches)
{
    return TensorOf<GM, Pattern, Element>(batches..., 64, 64);
}

template <class... Batches>
auto QuantRows(Batches... batches)
{
    return TensorOf<L1, NDLayoutPtn, uint64_t>(batches..., 64, 64);
}

struct Mx {
    using TraitType = MmadTrait;
    static constexpr TraitType value = {0, false, false, true, MmadType::MX};
};

constexpr auto kMultiply = MakeMmad(MmadOperation{}).with(MmadParams{});
constexpr auto kMultiplyMx = MakeMmad(MmadOperation{}, Mx{}).with(MmadParams{});
constexpr auto kToGm = MakeCopy(CopyL0C2GM{});
constexpr auto kToUb = MakeCopy(CopyL0C2UB{});
constexpr auto kToL1 = MakeCopy(CopyL0C2L1{});
constexpr uint64_t kScale = 0x3F800000;

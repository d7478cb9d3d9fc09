// Operands for the mistakes in calls of Mmad and of the copies out of L0C.
#pragma once

#include <fractile/tensor_api.hpp>

using namespace AscendC::Te;
using Location::BIAS, Location::GM, Location::L0A, Location::L0B, Location::L0C, Location::L1, Location::UB;

template <class Where, class Element, class Pattern, class C0 = Element, class... Batches>
auto Matrix(Batches... batches)
{
    return MakeTensor(MakeMemPtr<Where, Element>(0), MakeFrameLayout<Pattern, C0>(batches..., 64, 64));
}

template <class Element = float, class... Batches>
auto Sums(Batches... batches)
{
    return Matrix<L0C, Element, NZLayoutPtn, _16>(batches...);
}

template <class Element = half, class Pattern = NZLayoutPtn>
auto Left()
{
    return Matrix<L0A, Element, Pattern>();
}

template <class Element = half>
auto Right()
{
    return Matrix<L0B, Element, ZNLayoutPtn>();
}

template <class Element = float, class Pattern = NDLayoutPtn, class... Batches>
auto InGm(Batches... batches)
{
    return Matrix<GM, Element, Pattern>(batches...);
}

template <class... Batches>
auto Scales(Batches... batches)
{
    return Matrix<L1, uint64_t, NDLayoutPtn>(batches...);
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

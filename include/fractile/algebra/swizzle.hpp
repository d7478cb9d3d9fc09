// XOR swizzles, and layouts whose offsets pass through one.
#pragma once

#include <fractile/algebra/compact.hpp>
#include <fractile/algebra/composed.hpp>

#define FRACTILE_SWIZZLE_RULE "needs B >= 0, M >= 0, abs(S) >= B and B + M + abs(S) <= 63"

namespace fractile::algebra {

// The bit of weight 2^63 is a sign, so a swizzle stays below it.
FRACTILE_AICORE constexpr bool IsSwizzle(int64_t bits, int64_t base, int64_t shift)
{
    const int64_t distance = shift < 0 ? -shift : shift;
    return bits >= 0 && base >= 0 && distance >= bits && bits + base + distance <= 63;
}

FRACTILE_AICORE constexpr uint64_t Swizzled(uint64_t offset, int bits, int base, int shift)
{
    const uint64_t moved = offset & ((uint64_t{1} << bits) - 1) << (base + (shift > 0 ? shift : 0));
    return offset ^ (shift > 0 ? moved >> shift : moved << -shift);
}

} // namespace fractile::algebra

namespace AscendC::Te {

// XORs `Bits` bits into those `Shift` places below them (above, if negative), and keeps the low `Base` bits. It is its
// own inverse.
template <int Bits, int Base, int Shift>
struct Swizzle {
    static constexpr bool valid = fractile::algebra::IsSwizzle(Bits, Base, Shift);
    static_assert(valid, "Swizzle<B, M, S>: " FRACTILE_SWIZZLE_RULE);

    template <size_t Offset>
    FRACTILE_AICORE constexpr auto operator()(Int<Offset>) const
    {
        return Int<(valid ? fractile::algebra::Swizzled(Offset, Bits, Base, Shift) : 0)>{};
    }

    // The result has 64 bits, since a negative shift can set a bit that a narrower type lacks.
    template <class Integer>
    FRACTILE_AICORE constexpr auto operator()(Integer offset) const
    {
        using Result = std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>;
        return static_cast<Result>(valid ? fractile::algebra::Swizzled(offset, Bits, Base, Shift) : 0);
    }
};

} // namespace AscendC::Te

namespace fractile {

template <int Bits, int Base, int Shift, class Offset, class Inner>
using SwizzledLayout = ComposedLayout<Te::Swizzle<Bits, Base, Shift>, Offset, Inner>;

namespace algebra {

// A swizzle permutes each aligned block of this many offsets.
FRACTILE_AICORE constexpr Number BlockOfSwizzle(int bits, int base, int shift)
{
    const int width = bits + base + (shift < 0 ? -shift : 0);
    return Number{1} << (width < 62 ? width : 62);
}

template <size_t Count>
struct LeafList {
    Number extents[Count];
    Number strides[Count];
};

// One more than the highest swizzled offset, where `top` is the offset at which the inner layout starts. A swizzle
// keeps each offset in its block, so this counts down from the inner layout's highest offset, and tries only those in
// that offset's block.
template <int Bits, int Base, int Shift, size_t Count>
FRACTILE_AICORE constexpr size_t SwizzledCosize(const LeafList<Count>& leaves, Number top)
{
    for (size_t leaf = 0; leaf < Count; ++leaf) {
        if (leaves.extents[leaf] == 0) {
            return 0;
        }
        Number reach = 0;
        if ((leaves.extents[leaf] | leaves.strides[leaf] | top) < 0 ||
            detail::MultiplyOverflows(leaves.extents[leaf] - 1, leaves.strides[leaf], reach) ||
            reach > INT64_MAX - top) {
            detail::Refuse("Cosize of a swizzled layout got the leaf %lld:%lld after the offset %lld; each offset must "
                           "be from 0 to 2^63 - 1",
                           detail::Printable(leaves.extents[leaf]), detail::Printable(leaves.strides[leaf]),
                           detail::Printable(top));
            return 0;
        }
        top += reach;
    }
    const Number block = BlockOfSwizzle(Bits, Base, Shift);
    const Number start = top - top % block;
    const auto last = static_cast<uint64_t>(start + (block - 1));
    Number steps[Count] = {};
    uint64_t highest = Swizzled(top, Bits, Base, Shift);
    for (size_t leaf = 0; Bits != 0 && leaf < Count && highest != last;) {
        const Number stride = leaves.strides[leaf];
        if (stride != 0 && steps[leaf] + 1 < leaves.extents[leaf] && top - stride >= start) {
            ++steps[leaf];
            top -= stride;
            const uint64_t offset = Swizzled(top, Bits, Base, Shift);
            highest = offset > highest ? offset : highest;
            leaf = 0;
        } else {
            top += steps[leaf] * stride;
            steps[leaf++] = 0;
        }
    }
    return highest + 1;
}

template <int Bits, int Base, int Shift, class... Extents, class... Steps, class Offset, size_t... Leaves>
FRACTILE_AICORE constexpr auto SwizzledCosize([[maybe_unused]] const Std::tuple<Extents...>& shape,
                                              [[maybe_unused]] const Std::tuple<Steps...>& stride,
                                              [[maybe_unused]] Offset offset, std::index_sequence<Leaves...>)
{
    using List = LeafList<sizeof...(Leaves)>;
    if constexpr (detail::kIsAllStatic<Std::tuple<Offset, Extents..., Steps...>>) {
        return Std::Int<SwizzledCosize<Bits, Base, Shift>(List{{Extents::value...}, {Steps::value...}},
                                                          Offset::value)>{};
    } else {
        return SwizzledCosize<Bits, Base, Shift>(List{{static_cast<Number>(detail::At<Leaves>(shape))...},
                                                      {static_cast<Number>(detail::At<Leaves>(stride))...}},
                                                 static_cast<Number>(offset));
    }
}

// The first offset that the swizzle takes to `limit` or beyond, or `limit`.
FRACTILE_AICORE constexpr size_t FirstSwizzledBeyond(size_t limit, int bits, int base, int shift)
{
    size_t offset = limit - limit % BlockOfSwizzle(bits, base, shift);
    while (offset < limit && Swizzled(offset, bits, base, shift) < limit) {
        ++offset;
    }
    return offset;
}

} // namespace algebra
} // namespace fractile

namespace AscendC::Te {

// R(c) = swizzle(A(c)).
template <int Bits, int Base, int Shift, class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Composition(Swizzle<Bits, Base, Shift> swizzle, const A& a)
{
    namespace algebra = fractile::algebra;
    if constexpr (algebra::Holder<A>::isTensor) {
        return algebra::Holder<A>::With(a, Te::Composition(swizzle, a.Layout()));
    } else if constexpr (algebra::Holder<A>::holds) {
        return algebra::Composed(algebra::Chain<decltype(swizzle), decltype(a.outer)>{swizzle, a.outer}, a.offset,
                                 a.inner);
    } else {
        return algebra::Composed(swizzle, _0{}, a);
    }
}

// R(i) = A(swizzle(i)), in A's shape.
template <class A, int Bits, int Base, int Shift, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Composition(const A& a, Swizzle<Bits, Base, Shift> swizzle)
{
    return Te::Composition(a, Te::Composition(swizzle, Te::MakeOrderedLayout(a.Shape())));
}

// One more than the highest offset. For an offset of 0 and whole blocks of the swizzle, it is that of the inner layout.
template <int Bits, int Base, int Shift, class Offset, class Inner>
FRACTILE_AICORE constexpr auto Cosize(const fractile::SwizzledLayout<Bits, Base, Shift, Offset, Inner>& a)
{
    namespace algebra = fractile::algebra;
    if constexpr (fractile::detail::kAnyIsDynamic<Inner>) {
        return algebra::SwizzledCosize<Bits, Base, Shift>(
            algebra::DynamicModes<Inner>::template Leaves<algebra::LeafList<fractile::kMaxLayoutNodes>>(a.inner),
            static_cast<algebra::Number>(a.offset));
    } else {
        using Leaves = std::make_index_sequence<fractile::detail::kLeafCount<fractile::detail::ShapeOf<Inner>>>;
        return algebra::SwizzledCosize<Bits, Base, Shift>(fractile::detail::LeavesOf(a.inner.Shape()),
                                                          fractile::detail::LeavesOf(a.inner.Stride()), a.offset,
                                                          Leaves{});
    }
}

// Any other function is tried at every index.
template <class Outer, class Offset, class Inner>
FRACTILE_AICORE constexpr size_t Cosize(const fractile::ComposedLayout<Outer, Offset, Inner>& a)
{
    size_t cosize = 0;
    for (size_t index = 0, size = a.Size(); index < size; ++index) {
        cosize = Std::max(cosize, fractile::detail::AsCount(a(index)) + 1);
    }
    return cosize;
}

// A(R(i)) = i.
template <int Bits, int Base, int Shift, class Inner>
FRACTILE_AICORE constexpr auto RightInverse(const fractile::SwizzledLayout<Bits, Base, Shift, _0, Inner>& a)
{
    namespace algebra = fractile::algebra;
    const auto inverse = Te::RightInverse(a.inner);
    auto size = inverse.Size();
    if constexpr (fractile::detail::kIsStatic<decltype(size)>) {
        const Int<algebra::FirstSwizzledBeyond(decltype(size)::value, Bits, Base, Shift)> count;
        return Te::Composition(inverse, Te::Composition(a.outer, fractile::detail::LayoutOf(count, _1{})));
    } else {
        const size_t count = algebra::FirstSwizzledBeyond(size, Bits, Base, Shift);
        return Te::Composition(inverse, Te::Composition(a.outer, fractile::detail::LayoutOf(count, _1{})));
    }
}

// R(A(i)) = i.
template <int Bits, int Base, int Shift, class Inner>
FRACTILE_AICORE constexpr auto LeftInverse(const fractile::SwizzledLayout<Bits, Base, Shift, _0, Inner>& a)
{
    const auto inverse = Te::LeftInverse(a.inner);
    return Te::Composition(inverse, Te::Composition(a.outer, fractile::detail::LayoutOf(inverse.Size(), _1{})));
}

} // namespace AscendC::Te

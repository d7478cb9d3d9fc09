// Runs of neighbouring offsets: a layout under another element size, and the longest run that two layouts share.
#pragma once

#include <fractile/algebra/swizzle.hpp>

namespace fractile::algebra {

FRACTILE_AICORE constexpr int Log2Of(size_t power)
{
    int bits = 0;
    for (; power > 1; power /= 2) {
        ++bits;
    }
    return bits;
}

// How much of a run of offsets stays contiguous under the swizzle of `a`, which keeps only the low `Base` bits.
template <int Bits, int Base, int Shift, class Offset, class Inner, class Count>
FRACTILE_AICORE constexpr auto
RunBeforeSwizzle([[maybe_unused]] const SwizzledLayout<Bits, Base, Shift, Offset, Inner>& a, Count run)
{
    if constexpr (Bits == 0) {
        return run;
    } else {
        const Std::Int<size_t{1} << Base> line;
        return Std::min(run, line - detail::AsCount(a.offset) % line);
    }
}

template <class A, class Count>
FRACTILE_AICORE constexpr auto RunBeforeSwizzle([[maybe_unused]] const A& a, Count run)
{
    if constexpr (Holder<A>::isTensor) {
        return algebra::RunBeforeSwizzle(a.Layout(), run);
    } else {
        static_assert(kIsPlainLayout<A>, "MaxCommonLayout, MaxCommonVector: each layout must be plain or swizzled");
        return run;
    }
}

} // namespace fractile::algebra

namespace AscendC::Te {

// A in elements that are Factor times as wide: the offsets Factor * R(j) + k, for k below Factor, are those of A, each
// as often. R is nested like A.
template <size_t Factor, class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Upcast(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Upcast>(a, Int<Factor>{});
}

// The converse: the offsets of R are Factor * A(i) + k. A leaf of stride 1 grows.
template <size_t Factor, class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto Downcast(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::Downcast>(a, Int<Factor>{});
}

// A(R(i)) = B(R(i)) = i. For injective layouts no such R is longer.
template <class A, class B, fractile::algebra::IfPlainLayout<A> = 0, fractile::algebra::IfPlainLayout<B> = 0>
FRACTILE_AICORE constexpr auto MaxCommonLayout(const A& a, const B& b)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::MaxCommonLayout>(a, b);
}

// The largest N for which the offsets of an injective A make up whole runs of N that start at multiples of N.
template <class A, fractile::algebra::IfPlainLayout<A> = 0>
FRACTILE_AICORE constexpr auto MaxAlignment(const A& a)
{
    return fractile::algebra::Apply<fractile::algebra::LayoutOp::MaxAlignment>(a).Size();
}

// The swizzle must keep each wide element together.
template <size_t Factor, int Bits, int Base, int Shift, class Offset, class Inner>
FRACTILE_AICORE constexpr auto Upcast(const fractile::SwizzledLayout<Bits, Base, Shift, Offset, Inner>& a)
{
    constexpr int bits = fractile::algebra::Log2Of(Factor);
    constexpr bool fits = Factor == size_t{1} << bits && bits <= Base;
    static_assert(fits, "Upcast<N>: under Swizzle<B, M, S>, N must be a power of two of at most 2^M");
    const Int<(fits ? Factor : 1)> factor;
    if constexpr (fractile::detail::kIsStatic<Offset>) {
        static_assert(Offset::value % factor.value == 0, "Upcast<N>: a slice must start at a multiple of N");
    } else if (a.offset % factor != 0) {
        fractile::detail::Refuse("Upcast<%zu> got a slice that starts at %lld; it must start at a multiple of that",
                                 Factor, fractile::detail::Printable(a.offset));
    }
    return fractile::algebra::Composed(Swizzle<Bits, (fits ? Base - bits : 0), Shift>{}, a.offset / factor,
                                       Te::Upcast<decltype(factor)::value>(a.inner));
}

template <size_t Factor, int Bits, int Base, int Shift, class Offset, class Inner>
FRACTILE_AICORE constexpr auto Downcast(const fractile::SwizzledLayout<Bits, Base, Shift, Offset, Inner>& a)
{
    constexpr int bits = fractile::algebra::Log2Of(Factor);
    static_assert(Factor == size_t{1} << bits, "Downcast<N>: under a swizzle, N must be a power of two");
    return fractile::algebra::Composed(Swizzle<Bits, Base + bits, Shift>{},
                                       fractile::detail::MultiplyOffsets(a.offset, Int<Factor>{}),
                                       Te::Downcast<Factor>(a.inner));
}

// Of tensors and swizzled layouts: A(R(i)) = A(0) + i, and likewise B. A swizzle ends the run at a multiple of 2^M.
template <class A, class B,
          std::enable_if_t<fractile::algebra::kHasLayout<A> && fractile::algebra::kHasLayout<B> &&
                               !(fractile::algebra::kIsPlainLayout<A> && fractile::algebra::kIsPlainLayout<B>),
                           int> = 0>
FRACTILE_AICORE constexpr auto MaxCommonLayout(const A& a, const B& b)
{
    namespace algebra = fractile::algebra;
    const auto common = Te::MaxCommonLayout(algebra::PlainLayoutOf(a), algebra::PlainLayoutOf(b));
    return Te::Composition(common, algebra::RunBeforeSwizzle(a, algebra::RunBeforeSwizzle(b, common.Size())));
}

// Size(MaxCommonLayout(A, B)): how many elements, from the first on, can move between A and B as one run.
template <class A, class B, fractile::algebra::IfLayout<A> = 0, fractile::algebra::IfLayout<B> = 0>
FRACTILE_AICORE constexpr auto MaxCommonVector(const A& a, const B& b)
{
    namespace algebra = fractile::algebra;
    const auto common = Te::MaxCommonLayout(algebra::PlainLayoutOf(a), algebra::PlainLayoutOf(b));
    return algebra::RunBeforeSwizzle(a, algebra::RunBeforeSwizzle(b, common.Size()));
}

} // namespace AscendC::Te

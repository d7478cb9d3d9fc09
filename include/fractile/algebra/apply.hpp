// Sends an operation to the form of its operand: a typed layout, a DynamicLayout, or something that holds a layout.
#pragma once

#include <fractile/algebra/plan.hpp>

namespace fractile {
class DynamicTiler;
} // namespace fractile

namespace fractile::algebra {

// The algebra of DynamicLayout, and its operations on modes. Only host/dynamic_operations.hpp defines them, so they are
// templates, which a card never instantiates.
template <class... Operands>
struct DynamicAlgebra;
template <class... Operands>
struct DynamicModes;

// How an operation reaches the layout inside something else. A composed layout holds a plain layout, and a tensor holds
// a plain or a composed one. A specialisation has:
//   canRepeat                            whether a product of the layout still means something
//   Inner(a)                             the layout that `a` holds
//   With(a, layout)                      `a` with another layout in its place
//   Moved(call, a, placer, coord, part)  `a` with `part` as its plain layout, starting placer(coord) further on
template <class T, class = void>
struct Holder {
    static constexpr bool holds = false;
    static constexpr bool isTensor = false;
};

template <class T>
inline constexpr bool kIsPlainLayout = detail::LayoutParts<T>::isLayout || std::is_same_v<T, DynamicLayout>;

template <class T>
inline constexpr bool kHasLayout = Holder<T>::holds || std::is_same_v<T, DynamicLayout>;
template <class Shape, class Stride, class Info>
inline constexpr bool kHasLayout<Te::Layout<Shape, Stride, Info>> = true;

// These keep the algebra's plain names from competing with a program's own functions.
template <class T>
using IfLayout = std::enable_if_t<kHasLayout<T>, int>;
template <class T>
using IfPlainLayout = std::enable_if_t<kIsPlainLayout<T>, int>;
template <class T>
using IfTensor = std::enable_if_t<Holder<T>::isTensor, int>;
template <class T>
using IfTupleOrLayout = std::enable_if_t<detail::kIsTuple<T> || kHasLayout<T>, int>;

// The plain layout inside a tensor or a composed layout, or the layout itself.
template <class A>
FRACTILE_AICORE constexpr auto PlainLayoutOf(const A& a)
{
    if constexpr (Holder<A>::holds) {
        return algebra::PlainLayoutOf(Holder<A>::Inner(a));
    } else {
        return a;
    }
}

template <LayoutOp Call, class A, class B = Nothing>
FRACTILE_AICORE constexpr auto Apply(const A& a, const B& b = {})
{
    constexpr bool dynamicB = std::is_same_v<B, DynamicLayout> || std::is_same_v<B, DynamicTiler>;
    constexpr bool needsLayout = Call == LayoutOp::BlockedProduct || Call == LayoutOp::RakedProduct;
    if constexpr (Call == LayoutOp::Complement && !detail::kIsInteger<B>) {
        static_assert(detail::kNever<B>, "Complement: the second argument must be an integer or a shape");
        return a;
    } else if constexpr (needsLayout && !kIsPlainLayout<B> && !detail::kIsInteger<B>) {
        static_assert(detail::kNever<B>,
                      "BlockedProduct, RakedProduct: the second argument must be a layout or an integer");
        return a;
    } else if constexpr (!IsUnary(Call) && !dynamicB && !kIsTiler<B>) {
        static_assert(detail::kNever<B>, "Composition, divides and products: the second argument must be a layout, an "
                                         "integer, or a tuple of them from MakeTile or MakeShape");
        return a;
    } else if constexpr (detail::LayoutParts<A>::isLayout && !dynamicB) {
        return ApplyTyped<Call>(a, b);
    } else if constexpr (!Holder<A>::holds) {
        return DynamicAlgebra<A>::Evaluate(Call, a, b);
    } else if constexpr (Rearranges(Call) || (Repeats(Call) && Holder<A>::canRepeat)) {
        return Holder<A>::With(a, algebra::Apply<Call>(Holder<A>::Inner(a), b));
    } else {
        static_assert(detail::kNever<A>,
                      "layout algebra: this operation needs a plain layout; a tensor, a swizzled layout or an identity "
                      "layout can be coalesced, filtered, composed and divided, and a swizzled layout repeated");
        return a;
    }
}

} // namespace fractile::algebra

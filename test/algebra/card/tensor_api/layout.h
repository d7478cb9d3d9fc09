// The layouts of the stand-in for the vendor's library.
#pragma once

#include "kernel_operator.h"

namespace AscendC::Te {

using Std::Int;
using _0 = Int<0>;
using _1 = Int<1>;
inline constexpr struct Wildcard {
} _ = {};

// clang-format off
template <class... Ts> using Shape = Std::tuple<Ts...>;
template <class... Ts> using Stride = Std::tuple<Ts...>;
template <class... Ts> using Coord = Std::tuple<Ts...>;
template <class... Ts> __aicore__ inline constexpr Shape<Ts...> MakeShape(const Ts&... t) { return {t...}; }
template <class... Ts> __aicore__ inline constexpr Stride<Ts...> MakeStride(const Ts&... t) { return {t...}; }
template <class... Ts> __aicore__ inline constexpr Coord<Ts...> MakeCoord(const Ts&... t) { return {t...}; }

template <class T> inline constexpr size_t kEntries = 0;
template <class... Ts> inline constexpr size_t kEntries<Std::tuple<Ts...>> = sizeof...(Ts);
template <class T> using IfTuple = std::enable_if_t<kEntries<std::decay_t<T>> != 0>;
// clang-format on

template <class Tuple, class Enable = IfTuple<Tuple>>
__aicore__ inline constexpr auto Get(Tuple&& t)
{
    return t;
}

template <size_t I, class Tuple, class Enable = IfTuple<Tuple>>
__aicore__ inline constexpr auto Get(Tuple&& t)
{
    if constexpr (I == 0) {
        return t.first;
    } else {
        return Get<I - 1>(t.rest);
    }
}

template <class T>
__aicore__ auto ProductOfLeaves(const T& shape)
{
    if constexpr (kEntries<T> == 0) {
        return shape;
    } else if constexpr (kEntries<T> == 1) {
        return ProductOfLeaves(shape.first);
    } else {
        return ProductOfLeaves(shape.first) * ProductOfLeaves(shape.rest);
    }
}

template <class T, class Shape, class Stride>
__aicore__ inline constexpr auto Crd2Idx(const T& coord, const Shape& shape, const Stride& stride)
{
    if constexpr (kEntries<Shape> == 0) {
        return coord * stride;
    } else if constexpr (kEntries<Shape> == 1 && kEntries<T> == 0) {
        return Crd2Idx(coord, shape.first, stride.first);
    } else if constexpr (kEntries<Shape> == 1) {
        return Crd2Idx(coord.first, shape.first, stride.first);
    } else if constexpr (kEntries<T> == 0) {
        const auto span = ProductOfLeaves(shape.first);
        return Crd2Idx(coord % span, shape.first, stride.first) + Crd2Idx(coord / span, shape.rest, stride.rest);
    } else {
        return Crd2Idx(coord.first, shape.first, stride.first) + Crd2Idx(coord.rest, shape.rest, stride.rest);
    }
}

template <class T, class U, class Info = Std::ignore_t>
struct Layout : private Std::tuple<T, U> {
    static constexpr size_t rank = kEntries<T>;

    __aicore__ Layout(const T& shape = {}, const U& stride = {}) : Std::tuple<T, U>(shape, stride) {}

    // clang-format off
    template <size_t... I> __aicore__ auto Shape() const { return Te::Get<I...>(this->first); }
    template <size_t... I> __aicore__ auto Stride() const { return Te::Get<I...>(this->rest.first); }
    template <size_t... I> __aicore__ auto Size() const { return ProductOfLeaves(Shape<I...>()); }
    template <class S> __aicore__ auto operator()(const S& coord) const { return Crd2Idx(coord, Shape(), Stride()); }
    // clang-format on
};

template <class T>
inline constexpr bool IsLayoutV = false;
template <class T, class U, class Info>
inline constexpr bool IsLayoutV<Layout<T, U, Info>> = true;

struct NDLayoutPtn {};

template <class T>
inline constexpr bool kIsRowMajor = false;
template <class Rows, class Columns, class Pitch, class Info>
inline constexpr bool kIsRowMajor<Layout<Shape<Rows, Columns>, Stride<Pitch, _1>, Info>> = kEntries<Rows> == 0;

template <class T>
struct PatternIn : std::conditional<kIsRowMajor<T>, NDLayoutPtn, Std::ignore_t> {
};
template <class T, class U, class Pattern, class Trait>
struct PatternIn<Layout<T, U, Std::tuple<Pattern, Trait>>> : std::common_type<Pattern> {
};

template <class T>
using GetLayoutPattern = typename PatternIn<T>::type;

template <class T, class U>
__aicore__ inline constexpr auto MakeLayout(const T& shape, const U& stride)
{
    static_assert(kEntries<T> != 0 && kEntries<T> == kEntries<U>);
    return Layout<T, U>(shape, stride);
}

template <class T>
__aicore__ inline constexpr auto MakeLayout(const T& shape)
{
    return MakeLayout(shape, MakeStride(Get<1>(shape), _1{}));
}

template <class LayoutPattern, class TraitType, class... Args>
__aicore__ inline constexpr decltype(auto) MakeFrameLayout(const Args&... args)
{
    return MakeLayout(MakeShape(args...));
}

template <size_t... Is, class LayoutType, class Enable = std::enable_if_t<IsLayoutV<LayoutType>>>
__aicore__ inline constexpr auto Get(const LayoutType& layout)
{
    if constexpr (kEntries<decltype(layout.template Shape<Is...>())> == 0) {
        return MakeLayout(MakeShape(layout.template Shape<Is...>()), MakeStride(layout.template Stride<Is...>()));
    } else {
        return MakeLayout(layout.template Shape<Is...>(), layout.template Stride<Is...>());
    }
}

template <size_t... Is, class LayoutType, class Enable = std::enable_if_t<IsLayoutV<LayoutType>>>
__aicore__ inline constexpr auto Size(const LayoutType& layout)
{
    return layout.template Size<Is...>();
}

} // namespace AscendC::Te

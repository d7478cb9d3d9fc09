// The vendor's questions about a typed layout, asked of a tuple, a DynamicLayout, a composed layout or a tensor.
#pragma once

#include <fractile/algebra/modes.hpp>

namespace fractile::algebra {

template <class T>
using IfHolder = std::enable_if_t<Holder<T>::holds, int>;

template <class T>
using IfHolderOrDynamic = std::enable_if_t<Holder<T>::holds || detail::kAnyIsDynamic<T>, int>;

} // namespace fractile::algebra

namespace AscendC::Te {

// The mode at the end of the path, with the coordinates of the others held at 0.
template <size_t... Path, class A, fractile::algebra::IfHolderOrDynamic<A> = 0>
FRACTILE_AICORE constexpr auto Get(const A& a)
{
    using Holder = fractile::algebra::Holder<A>;
    if constexpr (Holder::holds) {
        return Holder::With(a, Get<Path...>(Holder::Inner(a)));
    } else {
        return fractile::algebra::DynamicModes<A>::ModeAt(a, Path...);
    }
}

template <size_t... Modes, class... Entries>
FRACTILE_AICORE constexpr auto Select(const Std::tuple<Entries...>& entries)
{
    static_assert(((Modes < sizeof...(Entries)) && ...), "Select: each index must be less than the tuple's rank");
    return fractile::detail::TupleOf(fractile::detail::At<(Modes < sizeof...(Entries) ? Modes : 0)>(entries)...);
}

template <size_t... Modes, class A, fractile::algebra::IfHolderOrDynamic<A> = 0>
FRACTILE_AICORE constexpr auto Select(const A& a)
{
    using Holder = fractile::algebra::Holder<A>;
    if constexpr (Holder::holds) {
        return Holder::With(a, Select<Modes...>(Holder::Inner(a)));
    } else if constexpr (sizeof...(Modes) <= 1) {
        return fractile::algebra::DynamicModes<A>::ModeAt(a, Modes...);
    } else {
        return fractile::algebra::DynamicModes<A>::Concatenated(a.Mode(Modes)...);
    }
}

template <size_t... Path, class... Entries>
FRACTILE_AICORE constexpr auto Size(const Std::tuple<Entries...>& shape)
{
    return fractile::detail::ProductOf(Te::Get<Path...>(shape));
}

template <size_t... Path, class A, fractile::algebra::IfHolderOrDynamic<A> = 0>
FRACTILE_AICORE constexpr auto Size(const A& a)
{
    return Te::Get<Path...>(fractile::algebra::PlainLayoutOf(a)).Size();
}

template <size_t... Path, class... Entries>
FRACTILE_AICORE constexpr auto Rank(const Std::tuple<Entries...>& entries)
{
    return Int<fractile::detail::kRankOf<decltype(Te::Get<Path...>(entries))>>{};
}

template <size_t... Path, class A, fractile::algebra::IfHolderOrDynamic<A> = 0>
FRACTILE_AICORE constexpr auto Rank(const A& a)
{
    return Te::Get<Path...>(fractile::algebra::PlainLayoutOf(a)).Rank();
}

template <size_t... Modes, class A, fractile::algebra::IfHolder<A> = 0>
FRACTILE_AICORE constexpr auto GetShape(const A& a)
{
    return fractile::algebra::PlainLayoutOf(a).template Shape<Modes...>();
}

template <size_t... Modes, class TensorType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto GetStride(const TensorType& tensor)
{
    return tensor.Layout().template Stride<Modes...>();
}

template <class A,
          std::enable_if_t<fractile::algebra::Holder<A>::isTensor || fractile::detail::kAnyIsDynamic<A>, int> = 0>
FRACTILE_AICORE constexpr auto Cosize(const A& a)
{
    if constexpr (fractile::detail::kAnyIsDynamic<A>) {
        return a.Cosize();
    } else {
        return Cosize(a.Layout());
    }
}

} // namespace AscendC::Te

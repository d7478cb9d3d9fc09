// Tensors that the vendor lacks: over a swizzled layout, of coordinates, and of the same bytes under another type.
#pragma once

#include <fractile/algebra/runs.hpp>
#include <fractile/tensor/view.hpp>

namespace fractile::detail {

// The engine, and the pointer, of an identity tensor. It has no memory: an element is whatever the layout gives.
template <class Value>
struct CoordinateEngine {
    using iterator = CoordinateEngine;
    using reference = Value;
    using elementType = Value;
    using valueType = Value;

    FRACTILE_AICORE constexpr CoordinateEngine Begin() const { return {}; }
    FRACTILE_AICORE constexpr Value operator[](const Value& value) const { return value; }
};

} // namespace fractile::detail

namespace AscendC::Te {

#if FRACTILE_ON_CARD
template <class Pointer, class Outer, class Offset, class Inner>
FRACTILE_AICORE constexpr auto MakeTensor(const Pointer& pointer,
                                          const fractile::ComposedLayout<Outer, Offset, Inner>& layout)
{
    auto plain = Te::MakeTensor(pointer, layout.inner);
    return fractile::algebra::Holder<decltype(plain)>::With(plain, layout);
}
#endif

// R[c] is the coordinate c, nested like `shape`. Tiled and sliced like a tensor of data, it tells where each element
// of a part lies, and ElemLess(part[c], shape) whether that is inside.
template <class ShapeType, std::enable_if_t<fractile::detail::kHoldsIntegers<ShapeType>, int> = 0>
FRACTILE_AICORE constexpr auto MakeIdentityTensor(const ShapeType& shape)
{
    auto layout = Te::MakeIdentityLayout(shape);
    return fractile::detail::TensorType<fractile::detail::CoordinateEngine<decltype(layout(0))>, decltype(layout)>(
        {}, layout);
}

// The view with the same shape and strides that starts at `coord`. Nothing is bounded.
template <class CoordType, class TensorType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto DomainOffset(const CoordType& coord, const TensorType& tensor)
{
    const auto plain = fractile::algebra::PlainLayoutOf(tensor);
    return fractile::algebra::Holder<TensorType>::Moved("DomainOffset", tensor, plain, coord, plain);
}

// The layout of the same bytes, when its elements of type From are read as To.
template <class From, class To, class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto RecastLayout(const A& a)
{
    constexpr size_t from = fractile::detail::BitsPerElement<From>();
    constexpr size_t to = fractile::detail::BitsPerElement<To>();
    constexpr size_t common = fractile::algebra::GreatestCommonDivisor(from, to);
    if constexpr (from == to) {
        return a;
    } else if constexpr (from == common) {
        return Te::Upcast<to / common>(a);
    } else if constexpr (to == common) {
        return Te::Downcast<from / common>(a);
    } else {
        return Te::Upcast<to / common>(Te::Downcast<from / common>(a));
    }
}

// The same bytes as elements of type T. It keeps the location and the cache mode.
template <class T, class TensorType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE auto Recast(const TensorType& tensor)
{
    namespace detail = fractile::detail;
    if (const uint64_t excess = detail::BitsOfAddress(tensor.Data()) % alignof(T); excess != 0) {
        detail::Refuse(
            "Recast got a tensor that starts %llu bytes past a multiple of %zu; the new type needs that alignment",
            static_cast<unsigned long long>(excess), alignof(T));
    }
    auto engine = detail::EngineAs<T>(tensor.Engine());
    auto layout = Te::RecastLayout<typename TensorType::valueType, T>(tensor.Layout());
    return detail::TensorType<decltype(engine), decltype(layout)>(engine, layout);
}

} // namespace AscendC::Te

// A tensor with its logical shape. A fractal layout rounds its extents up, and the vendor's Layout has no room for the
// true ones, so they travel beside it.
#pragma once

#include <fractile/tensor/view.hpp>

#if !FRACTILE_ON_CARD
#include <fractile/tensor/tensor.hpp>
#endif

namespace fractile {

template <class Plain, class Logical>
class SizedTensor;

namespace detail {

template <class Plain, class Logical>
std::true_type DerivesFromSized(const SizedTensor<Plain, Logical>*);
std::false_type DerivesFromSized(const void*);

template <class T>
inline constexpr bool kIsSized = decltype(detail::DerivesFromSized(static_cast<const T*>(nullptr)))::value;

template <class Plain, class Logical>
FRACTILE_AICORE constexpr SizedTensor<Plain, Logical> Sized(const Plain& tensor, const Logical& shape)
{
    return SizedTensor<Plain, Logical>(tensor, shape);
}

struct ClampToLogical {
    template <class Extent, class Origin, class Wanted>
    FRACTILE_AICORE constexpr auto operator()(Extent extent, Origin origin, Wanted wanted) const
    {
        SliceFault unheeded{false};
        return detail::ClampedExtent(extent, origin, wanted, unheeded);
    }
};

struct FitsInPadded {
    template <class Extent, class Padded>
    FRACTILE_AICORE constexpr bool operator()([[maybe_unused]] Extent extent, [[maybe_unused]] Padded padded) const
    {
        if constexpr (kIsStatic<Extent> && kIsStatic<Padded>) {
            static_assert(Extent::value <= Padded::value, "WithLogicalShape: no extent may be above the tensor's");
        } else if (static_cast<size_t>(extent) > padded) {
            Refuse("WithLogicalShape got the extent %lld for a mode of %zu; it must be from 0 to that",
                   Printable(extent), size_t{padded});
        }
        return true;
    }
};

} // namespace detail

// Slices and tiles of it are sized too. Any other view of it is a plain tensor, padding included.
template <class Plain, class Logical>
class SizedTensor : public Plain {
public:
    SizedTensor() = default;
    FRACTILE_AICORE constexpr SizedTensor(const Plain& tensor, const Logical& shape) : Plain(tensor), shape_(shape) {}

    // What the vendor's calls take.
    FRACTILE_AICORE constexpr const Plain& Tensor() const { return *this; }
    FRACTILE_AICORE constexpr Logical LogicalShape() const { return shape_; }

    template <class Coord, class Wanted>
    FRACTILE_AICORE constexpr auto Slice(const Coord& origin, const Wanted& wanted) const
    {
        if constexpr (detail::kSameNesting<Coord, Logical> && detail::kSameNesting<Wanted, Logical>) {
            return detail::Sized(Tensor().Slice(origin, wanted),
                                 detail::MapLeaves(detail::ClampToLogical{}, shape_, origin, wanted));
        } else {
            static_assert(
                detail::kNever<Coord>,
                "Slice: coord and shape must be nested like the logical shape; Tensor() gives the tensor without one");
            return *this;
        }
    }

private:
    Logical shape_;
};

} // namespace fractile

namespace AscendC::Te {

// (rows, columns), or (batches, (rows, columns)). Without a logical shape of its own, a tensor or a layout has the
// size of each mode, which for fractals includes the padding.
template <class A, fractile::algebra::IfLayout<A> = 0>
FRACTILE_AICORE constexpr auto LogicalShape(const A& a)
{
    namespace detail = fractile::detail;
    if constexpr (detail::kIsSized<A>) {
        return a.LogicalShape();
    } else if constexpr (detail::kIsBatchShape<fractile::algebra::ShapeTypeOf<A>>) {
        return detail::TupleOf(detail::AsCount(detail::At<0>(a.Shape())), Te::ProductEach(detail::At<1>(a.Shape())));
    } else {
        return Te::ProductEach(a.Shape());
    }
}

// The same tensor, of which only `shape` holds data.
template <class TensorType, class ShapeType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_AICORE constexpr auto WithLogicalShape(const TensorType& tensor, [[maybe_unused]] const ShapeType& shape)
{
    namespace detail = fractile::detail;
    const auto plain = fractile::algebra::Holder<TensorType>::With(tensor, tensor.Layout());
    auto padded = Te::LogicalShape(plain);
    if constexpr (detail::kHoldsIntegers<ShapeType> && detail::kSameNesting<ShapeType, decltype(padded)>) {
        detail::AllLeaves(detail::FitsInPadded{}, shape, padded);
        return detail::Sized(plain, shape);
    } else {
        static_assert(
            detail::kNever<ShapeType>,
            "WithLogicalShape: shape must have an extent for each mode, or be (batches, (rows, columns)) for a batch");
        return detail::Sized(plain, padded);
    }
}

// A tensor over MakeFrameLayout<Pattern, C0Source>(extents...) that keeps those extents as its logical shape.
template <class Pattern, class C0Source = Std::ignore_t, class Pointer, class... Extents>
FRACTILE_AICORE constexpr auto MakeFrameTensor(const Pointer& pointer, const Extents&... extents)
{
    const auto tensor = Te::MakeTensor(pointer, Te::MakeFrameLayout<Pattern, C0Source>(extents...));
    return fractile::detail::Sized(tensor,
                                   Te::Unflatten(fractile::detail::TupleOf(extents...), Te::LogicalShape(tensor)));
}

} // namespace AscendC::Te

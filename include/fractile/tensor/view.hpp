// A tensor is an engine and a layout. It is a view, so the elements of a const tensor are writable.
#pragma once

#include <fractile/algebra/composed.hpp>
#include <fractile/tensor/platform.hpp>

namespace fractile::detail {

namespace storage {
template <class EngineType, class LayoutType>
class TensorView;
} // namespace storage

template <class T>
inline constexpr bool kIsComposed = false;
template <class Outer, class Offset, class Inner>
inline constexpr bool kIsComposed<ComposedLayout<Outer, Offset, Inner>> = true;

template <class Engine, class Layout, bool = kIsMemPtr<typename Engine::iterator> && !kIsComposed<Layout>>
struct TensorOf {
    using type = storage::TensorView<Engine, Layout>;
};
template <class Engine, class Layout>
struct TensorOf<Engine, Layout, true> {
    using type = VendorTensor<Engine, Layout>;
};

template <class Engine, class Layout>
using TensorType = typename TensorOf<Engine, Layout>::type;

// The view with `layout` that starts `offset` elements into `engine`. It keeps the location and the cache mode.
template <class Engine, class Offset, class Layout>
FRACTILE_AICORE constexpr TensorType<Engine, Layout> ViewAt([[maybe_unused]] CallName call, const Engine& engine,
                                                            Offset offset, const Layout& layout)
{
    if constexpr (kIsFourBit<typename Engine::elementType>) {
        if (offset % 2 != 0 && detail::AsksForElements(layout.Shape())) {
            Refuse("%s starts %lld elements into a 4-bit tensor, in the middle of a byte; the offset must be even",
                   call, Printable(offset));
        }
    }
    return TensorType<Engine, Layout>(engine + offset, layout);
}

// The view with the plain layout `part` that starts placer(coord) into a tensor. Under a composed layout the step goes
// into the layout's offset and not into the pointer, since the layout's function must see it.
template <class Engine, class Layout, class Placer, class Coord, class Part>
FRACTILE_AICORE constexpr auto PartAt(CallName call, const Engine& engine, [[maybe_unused]] const Layout& layout,
                                      const Placer& placer, const Coord& coord, const Part& part)
{
    if constexpr (kIsComposed<Layout>) {
        auto moved = algebra::Holder<Layout>::Moved(call, layout, placer, coord, part);
        return TensorType<Engine, decltype(moved)>(engine, moved);
    } else {
        return detail::ViewAt(call, engine, placer(coord), part);
    }
}

template <size_t Coordinate, size_t Count>
FRACTILE_AICORE constexpr auto RequireStaticInRange()
{
    static_assert(
        Coordinate < Count,
        "LocalTile, LocalPartition, Slice: a coordinate must be less than the count of tiles, workers or positions");
}

struct RangeCheck {
    template <class Position, class Mode>
    FRACTILE_AICORE constexpr bool operator()([[maybe_unused]] Position position,
                                              [[maybe_unused]] const Mode& mode) const
    {
        if constexpr (kIsStatic<Position> && kIsAllStatic<Mode>) {
            RequireStaticInRange<Position::value, decltype(detail::ProductOf(mode))::value>();
        } else if constexpr (!kIsMark<Position>) {
            if (const size_t count = detail::ProductOf(mode); static_cast<size_t>(position) >= count) {
                Refuse("%s got the coordinate %lld where there are %zu %s; it must be from 0 to %lld", call,
                       Printable(position), count, things, Printable(count) - 1);
            }
        }
        return true;
    }

    CallName call;
    CallName things;
};

template <class Coord, class Shape>
FRACTILE_AICORE constexpr void RequireInRange(CallName call, CallName things, const Coord& coord, const Shape& shape)
{
    detail::AllLeaves(RangeCheck{call, things}, coord, shape);
}

namespace storage {

// The vendor's tensors derive from this. It is the whole of a tensor that the vendor lacks: over the host's memory,
// over a composed layout, or of coordinates.
template <class EngineType, class LayoutType>
class TensorView {
public:
    using engineType = EngineType;
    using layoutType = LayoutType;
    using iterator = typename EngineType::iterator;
    using reference = typename EngineType::reference;
    using elementType = typename EngineType::elementType;
    using valueType = typename EngineType::valueType;
    static constexpr size_t rank = LayoutType::rank;

    FRACTILE_AICORE constexpr TensorView() = default;
    FRACTILE_AICORE constexpr TensorView(const EngineType& engine, const LayoutType& layout)
        : engine_(engine), layout_(layout)
    {
    }

    FRACTILE_AICORE constexpr const EngineType& Engine() const { return engine_; }
    FRACTILE_AICORE constexpr EngineType& Engine() { return engine_; }
    FRACTILE_AICORE constexpr iterator Data() const { return engine_.Begin(); }
    FRACTILE_AICORE constexpr LayoutType Layout() const { return layout_; }
    FRACTILE_AICORE constexpr const auto& Tensor() const
    {
        return static_cast<const TensorType<EngineType, LayoutType>&>(*this);
    }

    FRACTILE_AICORE constexpr auto Shape() const { return layout_.Shape(); }
    FRACTILE_AICORE constexpr auto Stride() const { return layout_.Stride(); }
    FRACTILE_AICORE constexpr auto Size() const { return layout_.Size(); }
    FRACTILE_AICORE constexpr auto Capacity() const { return layout_.Capacity(); }

    template <class Coord>
    FRACTILE_AICORE constexpr reference operator[](const Coord& coord) const
    {
        return Data()[layout_(coord)];
    }

    // The view of the modes under the marks `_`, which Te::Slice(coord, tensor) gives on the card too.
    template <class... Entries, std::enable_if_t<(kHasMark<Entries> || ...), int> = 0>
    FRACTILE_ONLY FRACTILE_AICORE constexpr auto operator()(const Entries&... entries) const
    {
        return algebra::SlicedHolder(detail::CoordFrom(entries...), Tensor());
    }

    // The part from the coordinate to the end.
    template <class First, class... Rest, std::enable_if_t<!(kHasMark<First> || ... || kHasMark<Rest>), int> = 0>
    FRACTILE_AICORE constexpr auto operator()(const First& first, const Rest&... rest) const
    {
        if constexpr (sizeof...(Rest) != 0 || !kIsTuple<First>) {
            return (*this)(detail::TupleOf(first, rest...));
        } else if constexpr (kSameNesting<First, decltype(Shape())>) {
            return Slice(first, Shape());
        } else {
            static_assert(kNever<First>, "tensor(coord): coord must be nested exactly like the shape; "
                                         "Slice(coord, shape) takes a row and a column");
            return Tensor();
        }
    }

    // `wanted` is a shape, or a layout that lends its own. It is clamped to what the tensor has.
    template <class Coord, class Wanted>
    FRACTILE_AICORE constexpr auto Slice(const Coord& origin, const Wanted& wanted) const
    {
        if constexpr (SliceRuleFor<decltype(Shape()), Coord, Wanted>() == SliceRule::None) {
            static_assert(kNever<Coord>,
                          "Slice: coord and shape must both be nested like the tensor's shape, or both be (row, "
                          "column) for a matrix, or both be (batch, (row, column)) for a batch");
            return Tensor();
        } else {
            SliceFault fault{detail::AsksForElements(wanted)};
            const auto plain = algebra::PlainLayoutOf(layout_);
            const auto view = detail::PartAt("Slice", engine_, layout_, plain, origin,
                                             detail::SlicedLayout(plain, origin, wanted, fault));
            if (fault.kind != SliceFault::None) {
                detail::ReportSlice(view.Data(), fault);
            }
            return view;
        }
    }

private:
    EngineType engine_;
    [[no_unique_address]] LayoutType layout_;
};

} // namespace storage

} // namespace fractile::detail

namespace fractile::algebra {

// Any tensor, the vendor's own included.
template <class Tensor>
struct Holder<Tensor, std::void_t<typename Tensor::engineType, typename Tensor::layoutType>> {
    static constexpr bool holds = true;
    static constexpr bool isTensor = true;
    static constexpr bool canRepeat = false;

    static FRACTILE_AICORE constexpr typename Tensor::layoutType Inner(const Tensor& tensor) { return tensor.Layout(); }

    template <class Layout>
    static FRACTILE_AICORE constexpr auto With(const Tensor& tensor, const Layout& layout)
    {
        static_assert(!detail::kAnyIsDynamic<decltype(algebra::PlainLayoutOf(layout))>,
                      "layout algebra: a tensor needs a typed layout, so its tiler must be typed too");
        return detail::TensorType<typename Tensor::engineType, Layout>(tensor.Engine(), layout);
    }

    template <class Placer, class Coord, class Part>
    static FRACTILE_AICORE constexpr auto Moved(detail::CallName call, const Tensor& tensor, const Placer& placer,
                                                const Coord& coord, const Part& part)
    {
        return detail::PartAt(call, tensor.Engine(), tensor.Layout(), placer, coord, part);
    }

    template <class Coord>
    static FRACTILE_AICORE constexpr void RequireInRange(const Tensor& tensor, const Coord& coord)
    {
        detail::RequireInRange("Slice", "positions", coord, tensor.Shape());
    }
};

} // namespace fractile::algebra

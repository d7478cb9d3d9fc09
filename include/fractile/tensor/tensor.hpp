// Tensors: an engine and a layout. They are views, so the elements of a const tensor are writable.
#pragma once

#include <fractile/layout/slice.hpp>
#include <fractile/layout/squeeze.hpp>
#include <fractile/tensor/engine.hpp>

namespace fractile::detail {

template <class Engine, class Layout>
using TensorType = std::conditional_t<std::is_same_v<Te::GetMemLocation<Engine>, Te::Location::GM>,
                                      AscendC::GlobalTensor<AscendC::TensorAttribute<Engine, Layout>>,
                                      AscendC::LocalTensor<AscendC::TensorAttribute<Engine, Layout>>>;

// The view with `layout` that starts `offset` elements into `engine`. It keeps the location and the cache mode.
template <class Engine, class Offset, class Layout>
constexpr TensorType<Engine, Layout> ViewAt(const char* call, const Engine& engine, Offset offset, const Layout& layout)
{
    if constexpr (kIsFourBit<typename Engine::elementType>) {
        if (offset % 2 != 0 && detail::AsksForElements(layout.Shape())) {
            Refuse("%s starts %lld elements into a 4-bit tensor, in the middle of a byte; the offset must be even",
                   call, Printable(offset));
        }
    }
    return {engine + offset, layout};
}

[[gnu::cold, gnu::noinline]] inline void ReportSlice(const volatile void* start, SliceFault::Kind kind,
                                                     long long wanted, long long origin, long long limit)
{
    if (kind == SliceFault::PastEnd) {
        ReportStrayView(start, true, false,
                        "Slice asks for %lld elements from %lld on, along an extent of %lld, which the vendor's "
                        "library does not cut off; the origin must not lie past the end, nor the count be negative",
                        wanted, origin, limit);
    } else {
        ReportStrayView(start, false, true,
                        "Slice multiplies the origin %lld by the stride %lld, which wraps in the vendor's library, "
                        "since both have 32 bits; make one an int64_t",
                        origin, limit);
    }
}

namespace storage {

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

    constexpr TensorView() = default;
    constexpr TensorView(const EngineType& engine, const LayoutType& layout) : engine_(engine), layout_(layout) {}

    constexpr const EngineType& Engine() const { return engine_; }
    constexpr EngineType& Engine() { return engine_; }
    constexpr iterator Data() const { return engine_.Begin(); }
    constexpr LayoutType Layout() const { return layout_; }
    constexpr const auto& Tensor() const { return static_cast<const TensorType<EngineType, LayoutType>&>(*this); }

    constexpr auto Shape() const { return layout_.Shape(); }
    constexpr auto Stride() const { return layout_.Stride(); }
    constexpr auto Size() const { return layout_.Size(); }
    constexpr auto Capacity() const { return layout_.Capacity(); }

    template <class Coord>
    constexpr reference operator[](const Coord& coord) const
    {
        return Data()[layout_(coord)];
    }

    // The part from the coordinate to the end.
    template <class First, class... Rest>
    constexpr auto operator()(const First& first, const Rest&... rest) const
    {
        if constexpr (sizeof...(Rest) != 0 || !kIsTuple<First>) {
            return (*this)(detail::TupleOf(first, rest...));
        } else if constexpr (kSameNesting<First, ShapeOf<LayoutType>>) {
            return Slice(first, Shape());
        } else {
            static_assert(kNever<First>, "tensor(coord): coord must be nested exactly like the shape; "
                                         "Slice(coord, shape) takes a row and a column");
            return Tensor();
        }
    }

    // `wanted` is a shape, or a layout that lends its own. It is clamped to what the tensor has.
    template <class Coord, class Wanted>
    constexpr auto Slice(const Coord& origin, const Wanted& wanted) const
    {
        if constexpr (SliceRuleFor<ShapeOf<LayoutType>, Coord, Wanted>() == SliceRule::None) {
            static_assert(kNever<Coord>,
                          "Slice: coord and shape must both be nested like the tensor's shape, or both be (row, "
                          "column) for a matrix, or both be (batch, (row, column)) for a batch");
            return Tensor();
        } else {
            SliceFault fault{detail::AsksForElements(wanted)};
            const auto layout = detail::SlicedLayout(layout_, origin, wanted, fault);
            const auto view = detail::ViewAt("Slice", engine_, layout_(origin), layout);
            if (fault.kind != SliceFault::None) {
                detail::ReportSlice(detail::RawPointer(view.Data()), fault.kind, fault.wanted, fault.origin,
                                    fault.limit);
            }
            return view;
        }
    }

private:
    EngineType engine_;
    [[no_unique_address]] LayoutType layout_;
};

} // namespace storage

template <class T>
inline constexpr bool kIsTensor = false;
template <class Engine, class Layout>
inline constexpr bool kIsTensor<AscendC::GlobalTensor<AscendC::TensorAttribute<Engine, Layout>>> = true;
template <class Engine, class Layout>
inline constexpr bool kIsTensor<AscendC::LocalTensor<AscendC::TensorAttribute<Engine, Layout>>> = true;

} // namespace fractile::detail

namespace AscendC {

template <class EngineType, class LayoutType>
class GlobalTensor<TensorAttribute<EngineType, LayoutType>>
    : public fractile::detail::storage::TensorView<EngineType, LayoutType> {
public:
    using fractile::detail::storage::TensorView<EngineType, LayoutType>::TensorView;

    constexpr void SetL2CacheHint(CacheMode mode) { this->Engine().SetCacheMode(mode); }
};

template <class EngineType, class LayoutType>
class LocalTensor<TensorAttribute<EngineType, LayoutType>>
    : public fractile::detail::storage::TensorView<EngineType, LayoutType> {
public:
    using fractile::detail::storage::TensorView<EngineType, LayoutType>::TensorView;
};

} // namespace AscendC

namespace AscendC::Te {

template <class T>
inline constexpr bool IsAttrTensorV = fractile::detail::kIsTensor<Std::remove_cvref_t<T>>;

// The arguments after the pointer are a layout, or those of MakeLayout.
template <class Pointer, class First, class... Rest>
constexpr auto MakeTensor(const Pointer& pointer, const First& first, const Rest&... rest)
{
    if constexpr (!IsHardwareMemPtrV<Pointer>) {
        static_assert(fractile::detail::kNever<Pointer>,
                      "MakeTensor: the first argument must come from MakeMemPtr; a raw pointer has no location");
        return Te::MakeTensor(HardwareMemPtr<Location::GM, uint8_t*>(), first, rest...);
    } else if constexpr (IsLayoutV<First> && sizeof...(Rest) == 0) {
        return fractile::detail::TensorType<ViewEngine<Pointer>, First>(ViewEngine<Pointer>(pointer), first);
    } else if constexpr (Std::is_tuple_v<First> && sizeof...(Rest) <= 1) {
        return Te::MakeTensor(pointer, Te::MakeLayout(first, rest...));
    } else {
        static_assert(fractile::detail::kNever<Pointer>,
                      "MakeTensor: after the pointer must come a layout, a shape, or a shape and a stride");
        return Te::MakeTensor(pointer, fractile::detail::PlaceholderLayout{});
    }
}

template <class TensorType, class CoordType, class Wanted, Std::enable_if_t<IsAttrTensorV<TensorType>, int> = 0>
constexpr auto Slice(const TensorType& tensor, const CoordType& origin, const Wanted& wanted)
{
    return tensor.Slice(origin, wanted);
}

template <size_t... Modes, class TensorType, class... Marks, Std::enable_if_t<IsAttrTensorV<TensorType>, int> = 0>
constexpr auto Squeeze(const TensorType& tensor, const Marks&... marks)
{
    return fractile::detail::ViewAt("Squeeze", tensor.Engine(), _0{}, Te::Squeeze<Modes...>(tensor.Layout(), marks...));
}

template <class TensorType, class Index>
constexpr auto MakeSingleBatchSubTensor(const TensorType& tensor, Index batch)
{
    namespace detail = fractile::detail;
    if constexpr (detail::kIsBatched<typename TensorType::layoutType>) {
        const auto layout = tensor.Layout();
        const size_t batches = layout.template Size<0>();
        const auto view =
            detail::ViewAt("MakeSingleBatchSubTensor", tensor.Engine(),
                           detail::MultiplyOffsets(batch, layout.template Stride<0>()), detail::MatrixOf(layout));
        if (static_cast<size_t>(batch) >= batches) {
            detail::ReportStrayView(
                detail::RawPointer(view.Data()), false, false,
                "MakeSingleBatchSubTensor asks for matrix %lld of a batch of %zu; it must be less than that",
                detail::Printable(batch), batches);
        }
        return view;
    } else {
        static_assert(detail::kNever<TensorType>, "MakeSingleBatchSubTensor: tensor must be a batch of matrices, as "
                                                  "from MakeFrameLayout<Pattern>(batches, rows, columns)");
        return tensor;
    }
}

} // namespace AscendC::Te

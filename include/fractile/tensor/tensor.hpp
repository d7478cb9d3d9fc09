// The vendor's two kinds of tensor, and its calls on them.
#pragma once

#include <fractile/layout/squeeze.hpp>
#include <fractile/tensor/view.hpp>

namespace fractile::detail {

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
template <class Pointer, class First, class... Rest,
          Std::enable_if_t<!Std::is_pointer_v<Std::decay_t<Pointer>>, int> = 0>
constexpr auto MakeTensor(const Pointer& pointer, const First& first, const Rest&... rest)
{
    if constexpr (!IsHardwareMemPtrV<Pointer> && !fractile::detail::kIsHostPointer<Pointer>) {
        static_assert(
            fractile::detail::kNever<Pointer>,
            "MakeTensor: the first argument must come from MakeMemPtr, or be a pointer into the memory of the host");
        return Te::MakeTensor(fractile::HostPointer<uint8_t>(), first, rest...);
    } else if constexpr ((IsLayoutV<First> || fractile::detail::kIsComposed<First>)&&sizeof...(Rest) == 0) {
        return fractile::detail::TensorType<ViewEngine<Pointer>, First>(ViewEngine<Pointer>(pointer), first);
    } else if constexpr (Std::is_tuple_v<First> && sizeof...(Rest) <= 1) {
        return Te::MakeTensor(pointer, Te::MakeLayout(first, rest...));
    } else {
        static_assert(fractile::detail::kNever<Pointer>,
                      "MakeTensor: after the pointer must come a layout, a shape, or a shape and a stride");
        return Te::MakeTensor(pointer, fractile::detail::PlaceholderLayout{});
    }
}

// A tensor over the host's memory. It has no location, so no copy takes it.
template <class T, class... Arguments>
FRACTILE_ONLY constexpr auto MakeTensor(T* pointer, const Arguments&... arguments)
{
    return Te::MakeTensor(fractile::HostPointer<T>(pointer), arguments...);
}

template <class TensorType, class CoordType, class Wanted, fractile::algebra::IfTensor<TensorType> = 0>
constexpr auto Slice(const TensorType& tensor, const CoordType& origin, const Wanted& wanted)
{
    return tensor.Slice(origin, wanted);
}

template <size_t... Modes, class TensorType, class... Marks, fractile::algebra::IfTensor<TensorType> = 0>
constexpr auto Squeeze(const TensorType& tensor, const Marks&... marks)
{
    return fractile::algebra::Holder<TensorType>::With(tensor, Te::Squeeze<Modes...>(tensor.Layout(), marks...));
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

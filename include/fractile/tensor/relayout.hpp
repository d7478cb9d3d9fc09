// A copy between any two layouts, for host code that prepares or checks a kernel's data.
#pragma once

#include <fractile/algebra/host/dynamic_layout.hpp>
#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

namespace fractile::detail {

// One logical dimension of a tensor. Its size is a multiple of `padding`, to which the true extent was rounded up.
struct RelayoutAxis {
    DynamicLayout layout;
    int64_t padding;
};

void RelayoutBytes(void* dst, const RelayoutAxis* dstAxes, const void* src, const RelayoutAxis* srcAxes, int rank,
                   uint32_t bits);

template <bool Fractal, class Mode>
RelayoutAxis AxisOf(const Mode& mode)
{
    if constexpr (Fractal) {
        return {mode, static_cast<int64_t>(mode.template Size<0>())};
    } else {
        return {mode, 1};
    }
}

template <size_t Rank>
struct RelayoutAxes {
    RelayoutAxis axes[Rank];
};

// The axes are the modes. If `Unnests`, the rows and the columns of a batch's matrix count as one each.
template <bool Unnests, class Layout, size_t... Modes>
RelayoutAxes<sizeof...(Modes)> AxesOf(const Layout& layout, std::index_sequence<Modes...>)
{
    constexpr bool fractal =
        kIsTwoByTwo<ShapeOf<MatrixType<Layout>>> && IsMatrixPattern(kPatternOf<Te::GetLayoutPattern<Layout>>);
    if constexpr (Unnests) {
        return {{detail::AxisOf<false>(Te::Get<0>(layout)), detail::AxisOf<fractal>(Te::Get<1, 0>(layout)),
                 detail::AxisOf<fractal>(Te::Get<1, 1>(layout))}};
    } else {
        return {{detail::AxisOf<(fractal && !kIsBatched<Layout>)>(Te::Get<Modes>(layout))...}};
    }
}

// Whether (batch, (rows, columns)) counts as three axes, as it must to match the layout on the other side.
template <class Layout, class Other>
inline constexpr bool kUnnestsBatch = kIsBatched<Layout> &&
                                      (Other::rank == 3 ||
                                       (kIsBatched<Other> && (kIsTuple<InfoOf<Layout>> || kIsTuple<InfoOf<Other>>)));

template <class Dst, class Src>
void RelayoutTensors(const Dst& dst, const Src& src)
{
    using To = typename Dst::layoutType;
    using From = typename Src::layoutType;
    constexpr size_t rank = kUnnestsBatch<To, From> ? 3 : To::rank;
    if constexpr (!std::is_same_v<typename Dst::elementType, typename Src::valueType>) {
        static_assert(kNever<Dst>, "Relayout: dst must be writable and have the element type of src");
    } else if constexpr (rank != (kUnnestsBatch<From, To> ? 3 : From::rank)) {
        static_assert(kNever<Dst>, "Relayout: dst and src must have the same number of modes");
    } else if (dst.Size() != 0 || src.Size() != 0) {
        const auto to = detail::AxesOf<kUnnestsBatch<To, From>>(dst.Layout(), std::make_index_sequence<rank>{});
        const auto from = detail::AxesOf<kUnnestsBatch<From, To>>(src.Layout(), std::make_index_sequence<rank>{});
        RelayoutBytes(detail::RawPointer(dst.Data()), to.axes, detail::RawPointer(src.Data()), from.axes, rank,
                      BitsPerElement<typename Dst::valueType>());
    }
}

} // namespace fractile::detail

namespace AscendC::Te {

// dst[c] = src[c] at every coordinate c, given as one integer for each mode. The modes must have equal sizes, except
// for the padding of fractals, which is neither read nor written. The tensors may overlap.
template <class Dst, class Src, fractile::algebra::IfTensor<Dst> = 0, fractile::algebra::IfTensor<Src> = 0>
FRACTILE_ONLY void Relayout(const Dst& dst, const Src& src)
{
    if constexpr (IsLayoutV<typename Dst::layoutType> && IsLayoutV<typename Src::layoutType>) {
        fractile::detail::RelayoutTensors(dst, src);
    } else {
        static_assert(fractile::detail::kNever<Dst>,
                      "Relayout: both layouts must be plain; copy a swizzled tensor with dst[i] = src[i]");
    }
}

} // namespace AscendC::Te

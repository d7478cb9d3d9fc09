// A tensor that knows its logical size, which a layout of fractals rounds away, and that spans can cut.
#pragma once

#include <fractile/kernel/span.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

template <class X>
using PlainTensorOf = typename Std::remove_cvref<decltype(Std::declval<const X&>().Tensor())>::type;

// A tensor of the Tensor API, or anything derived from one.
template <class X, class = void>
inline constexpr bool kIsTensor = false;
template <class X>
inline constexpr bool kIsTensor<X, decltype(void(sizeof(typename X::layoutType)))> = true;

template <class Pointer>
struct PlaceOf;
template <class Memory, class Pointer>
struct PlaceOf<Te::HardwareMemPtr<Memory, Pointer>> {
    using type = Memory;
};

template <class X>
using MemoryOf = typename PlaceOf<typename X::iterator>::type;
template <class X>
using PatternOf = Te::GetLayoutPattern<typename X::layoutType>;

template <class Pattern>
inline constexpr bool kIsFractal = kIsAnyOf<Pattern, Te::NZLayoutPtn, Te::ZNLayoutPtn, Te::ZZLayoutPtn, Te::NNLayoutPtn>;

// A plain tensor of fractals only knows its size with the padding.
template <class X>
inline constexpr bool kKnowsItsSize = !kIsAnyOf<X, PlainTensorOf<X>> || !kIsFractal<PatternOf<X>>;

// What a subscript picks of an axis: a span, cut off at the end; one index; or everything, for `_`.
template <class Subscript>
FRACTILE_AICORE Span Picked(CallName axis, [[maybe_unused]] const Subscript& subscript, int64_t extent)
{
    if constexpr (kIsAnyOf<const Subscript, decltype(_)>) {
        return {0, extent};
    } else if constexpr (kIsAnyOf<Subscript, Span>) {
        if (subscript.start < 0 || subscript.start > extent || subscript.size < 0) {
            Refuse("a matrix of %lld %s is asked for %lld from %lld on; the span must start inside it", Figure{extent},
                   axis, Figure{subscript.size}, Figure{subscript.start});
        }
        return {subscript.start, Least(subscript.size, extent - subscript.start)};
    } else {
        const auto index = static_cast<int64_t>(subscript);
        if (index < 0 || index >= extent) {
            Refuse("a matrix of %lld %s is asked for number %lld; the index must be less than that count",
                   Figure{extent}, axis, Figure{index});
        }
        return {index, 1};
    }
}

} // namespace detail

template <class TensorType>
class Matrix : public SizedTensor<TensorType, Te::Shape<int64_t, int64_t>> {
public:
    FRACTILE_AICORE Matrix(const TensorType& tensor, int64_t rows, int64_t columns)
        : SizedTensor<TensorType, Te::Shape<int64_t, int64_t>>(tensor, MakeShape(rows, columns))
    {
    }

    FRACTILE_AICORE int64_t Rows() const { return Te::Get<0>(Te::LogicalShape(*this)); }
    FRACTILE_AICORE int64_t Columns() const { return Te::Get<1>(Te::LogicalShape(*this)); }

    // Each subscript is a Span, an index or `_`. The result is always a matrix.
    template <class RowSubscript, class ColumnSubscript>
    FRACTILE_AICORE auto operator()(const RowSubscript& rows, const ColumnSubscript& columns) const
    {
        return Cut(detail::Picked("rows", rows, Rows()), detail::Picked("columns", columns, Columns()));
    }

private:
    FRACTILE_AICORE auto Cut(Span rows, Span columns) const
    {
        auto part = this->Tensor().Slice(Te::MakeCoord(rows.start, columns.start), MakeShape(rows.size, columns.size));
        return Matrix<decltype(part)>(part, rows.size, columns.size);
    }
};

// Of any tensor with two modes. A plain one of fractals counts its padding.
template <class X>
FRACTILE_AICORE Matrix<detail::PlainTensorOf<X>> AsMatrix(const X& tensor)
{
    const auto shape = Te::LogicalShape(tensor);
    return {tensor.Tensor(), static_cast<int64_t>(Te::Get<0>(shape)), static_cast<int64_t>(Te::Get<1>(shape))};
}

// A dense matrix in GM. That of a pattern of fractals is padded to whole ones.
template <class Pattern, class T>
FRACTILE_AICORE auto InGm(T* start, int64_t rows, int64_t columns)
{
    using Element = typename Std::remove_const<T>::type;
    using C0Source = typename Std::conditional<detail::kIsFractal<Pattern>, Element, Te::_1>::type;
    auto tensor = Te::MakeTensor(Te::MakeMemPtr<GM>(start), Te::MakeFrameLayout<Pattern, C0Source>(rows, columns));
    return Matrix<decltype(tensor)>(tensor, rows, columns);
}

template <class T>
FRACTILE_AICORE auto RowMajor(T* start, int64_t rows, int64_t columns)
{
    return kernel::InGm<Te::NDExtLayoutPtn>(start, rows, columns);
}

template <class T>
FRACTILE_AICORE auto ColumnMajor(T* start, int64_t rows, int64_t columns)
{
    return kernel::InGm<Te::DNExtLayoutPtn>(start, rows, columns);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

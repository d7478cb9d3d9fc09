// A tensor that knows its logical size, which a layout of fractals rounds away, and that spans can cut.
#pragma once

#include <fractile/kernel/span.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

template <class X>
using PlainTensorOf = std::decay_t<decltype(std::declval<const X&>().Tensor())>;

// A tensor of the Tensor API, or anything derived from one.
template <class X>
inline constexpr bool kIsTensor = algebra::Holder<X>::isTensor;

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
inline constexpr bool kIsFractal =
    Std::is_one_of_v<Pattern, Te::NZLayoutPtn, Te::ZNLayoutPtn, Te::ZZLayoutPtn, Te::NNLayoutPtn>;

// A plain tensor of fractals only knows its size with the padding.
template <class X>
inline constexpr bool kKnowsItsSize = !std::is_same_v<X, PlainTensorOf<X>> || !kIsFractal<PatternOf<X>>;

struct Extents {
    int64_t rows;
    int64_t columns;
};

// Of a shape, or of the logical shape of a tensor.
template <class Like>
FRACTILE_AICORE Extents ExtentsOf(const Like& like)
{
    if constexpr (kIsTensor<Like>) {
        return detail::ExtentsOf(Te::LogicalShape(like));
    } else {
        return {static_cast<int64_t>(Te::Get<0>(like)), static_cast<int64_t>(Te::Get<1>(like))};
    }
}

// What a subscript picks of an axis: a span, cut off at the end; one index; or everything, for `_`.
template <class Subscript>
FRACTILE_AICORE Span SpanOfSubscript(CallName axis, [[maybe_unused]] const Subscript& subscript, int64_t extent)
{
    if constexpr (std::is_same_v<const Subscript, decltype(_)>) {
        return {0, extent};
    } else if constexpr (std::is_same_v<Subscript, Span>) {
        if (subscript.start < 0 || subscript.start > extent || subscript.size < 0) {
            Refuse("a matrix of %lld %s is asked for %lld from %lld on; the span must start inside it",
                   Printable(extent), axis, Printable(subscript.size), Printable(subscript.start));
        }
        return {subscript.start, Smaller(subscript.size, extent - subscript.start)};
    } else {
        const auto index = static_cast<int64_t>(subscript);
        if (index < 0 || index >= extent) {
            Refuse("a matrix of %lld %s is asked for number %lld; the index must be less than that count",
                   Printable(extent), axis, Printable(index));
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

    FRACTILE_AICORE int64_t Rows() const { return Te::Get<0>(this->LogicalShape()); }
    FRACTILE_AICORE int64_t Columns() const { return Te::Get<1>(this->LogicalShape()); }

    // Each subscript is a Span, an index or `_`. The result is always a matrix.
    template <class RowSubscript, class ColumnSubscript>
    FRACTILE_AICORE auto operator()(const RowSubscript& rows, const ColumnSubscript& columns) const
    {
        return Cut(detail::SpanOfSubscript("rows", rows, Rows()),
                   detail::SpanOfSubscript("columns", columns, Columns()));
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
    const detail::Extents size = detail::ExtentsOf(tensor);
    return {tensor.Tensor(), size.rows, size.columns};
}

// A dense matrix in GM. That of a pattern of fractals is padded to whole ones.
template <class Pattern, class T>
FRACTILE_AICORE auto InGm(T* start, int64_t rows, int64_t columns)
{
    using Element = std::remove_const_t<T>;
    using C0Source = std::conditional_t<detail::kIsFractal<Pattern>, Element, Te::_1>;
    if (rows < 0 || columns < 0) {
        detail::Refuse("a matrix in GM got the size %lld x %lld; an extent must not be negative",
                       detail::Printable(rows), detail::Printable(columns));
    }
    // With extents of size_t its slices have its own type, which spares the compiler a second one.
    auto tensor =
        Te::MakeTensor(Te::MakeMemPtr<GM>(start),
                       Te::MakeFrameLayout<Pattern, C0Source>(static_cast<size_t>(rows), static_cast<size_t>(columns)));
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

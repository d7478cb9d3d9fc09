// The type of a tile, the pattern that each memory wants for it, and the matrices that lie in a slot.
#pragma once

#include <fractile/kernel/matrix.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Room for a matrix of at most this size. With no pattern it gets the OperandPattern of its memory.
template <class T, int64_t Rows, int64_t Columns, class PatternTag = void>
struct TileOf {
    using Element = T;
    using Pattern = PatternTag;
    static constexpr int64_t kRows = Rows;
    static constexpr int64_t kColumns = Columns;
};

// A bias, scales or quantisation parameters: one for each column.
template <class T, int64_t Columns>
using RowOf = TileOf<T, 1, Columns, Te::NDExtLayoutPtn>;

// What the cube unit adds products of T up in.
template <class T>
using SumOf = std::conditional_t<Std::is_one_of_v<T, int8_t, AscendC::int4b_t>, int32_t, float>;

namespace detail {

#if FRACTILE_ON_CARD
// The vendor has the Tensor API only where L0A is NZ.
inline constexpr uint32_t kThisChip = 3510;
template <uint32_t Version>
inline constexpr bool kLeftIsZz = false;
#else
inline constexpr uint32_t kThisChip = FRACTILE_TARGET_ARCH;
template <uint32_t Version>
inline constexpr bool kLeftIsZz = ArchitectureOf(Version).l0aFormat == LeftFormat::ZZ;
#endif

template <class Memory, class Source, uint32_t Version>
FRACTILE_AICORE constexpr auto PatternIn()
{
    constexpr bool byColumns = Std::is_one_of_v<Source, Te::DNLayoutPtn, Te::DNExtLayoutPtn, Te::ZNLayoutPtn>;
    if constexpr (std::is_same_v<Memory, L0A> && kLeftIsZz<Version>) {
        return Te::ZZLayoutPtn{};
    } else if constexpr (std::is_same_v<Memory, L0B> || (std::is_same_v<Memory, L1> && byColumns)) {
        return Te::ZNLayoutPtn{};
    } else if constexpr (Std::is_one_of_v<Memory, L1, L0A, L0C>) {
        return Te::NZLayoutPtn{};
    } else if constexpr (std::is_same_v<Memory, UB> &&
                         Std::is_one_of_v<Source, Te::DNExtLayoutPtn, Te::NZLayoutPtn, Te::ZNLayoutPtn>) {
        return Source{};
    } else {
        return Te::NDExtLayoutPtn{};
    }
}

} // namespace detail

// The pattern of an operand in that memory of that chip. In L1 and UB it is the one that the copy from `Source` makes
// without transposing.
template <class Memory, class Source = Te::NDExtLayoutPtn, uint32_t Version = detail::kThisChip>
using OperandPattern = decltype(detail::PatternIn<Memory, Source, Version>());

// A matrix in L0C that holds nothing yet: the first Gemm starts it, and each later one adds to it.
template <class TensorType>
class Accumulator : public Matrix<TensorType> {
public:
    FRACTILE_AICORE explicit Accumulator(const Matrix<TensorType>& cells, bool isEmpty = true)
        : Matrix<TensorType>(cells), isEmpty_(isEmpty)
    {
    }

    // A copy would not learn that the original has been started.
    FRACTILE_AICORE Accumulator(Accumulator&& other) noexcept : Matrix<TensorType>(other), isEmpty_(other.isEmpty_) {}

    FRACTILE_AICORE bool IsEmpty() const { return isEmpty_; }

    // True the first time: the `cmatrixInitVal` of a product.
    FRACTILE_AICORE bool Start() const
    {
        const bool wasEmpty = isEmpty_;
        isEmpty_ = false;
        return wasEmpty;
    }

private:
    mutable bool isEmpty_; // like its elements, since a tensor is a view
};

template <class X>
FRACTILE_AICORE auto MakeAccumulator(const X& cells)
{
    return Accumulator<detail::PlainTensorOf<X>>(kernel::AsMatrix(cells));
}

// A matrix in UB. Its lines lie as far apart as those of its TileOf, whatever its own size.
template <class T, class TensorType>
class UbTile : public Matrix<TensorType> {
public:
    FRACTILE_AICORE UbTile(const Matrix<TensorType>& cells, uint32_t byteOffset, uint32_t elements)
        : Matrix<TensorType>(cells), byteOffset_(byteOffset), elements_(elements)
    {
    }

    // Its lines, with the gap after each, as the vector calls take them.
    FRACTILE_AICORE AscendC::LocalTensor<T> Flat() const
    {
        return AscendC::LocalTensor<T>(AscendC::TPosition::VECCALC, byteOffset_, elements_);
    }
    FRACTILE_AICORE uint32_t FlatSize() const { return elements_; }

private:
    uint32_t byteOffset_;
    uint32_t elements_;
};

// What a cube core sees of a tile whose rows are shared between the UBs of its two vector cores.
template <class TensorType>
struct SharedTile : Matrix<TensorType> {
};

namespace detail {

template <class T>
inline constexpr int64_t kPerLine =
    decltype(Te::Get<1, 0>(Te::MakeFrameLayout<Te::NZLayoutPtn, T>(1, 1).Shape()))::value;

// How a tile lies in a memory when it is copied from a tensor of the pattern `Source`.
template <class Memory, class Tile, class Source = Te::NDExtLayoutPtn>
struct Frame {
    using T = typename Tile::Element;
    using Pattern = std::conditional_t<std::is_same_v<typename Tile::Pattern, void>, OperandPattern<Memory, Source>,
                                       typename Tile::Pattern>;

    static constexpr int64_t kC0 = std::is_same_v<Memory, L0C> ? 16 : kPerLine<T>;
    static constexpr int64_t kSquare = kC0 < 16 ? 16 : kC0;
    static constexpr bool kByColumns = Std::is_one_of_v<Pattern, Te::ZNLayoutPtn, Te::DNLayoutPtn, Te::DNExtLayoutPtn>;
    static constexpr bool kTransposed = (std::is_same_v<Memory, L0A> && std::is_same_v<Source, Te::ZNLayoutPtn>) ||
                                        (std::is_same_v<Memory, L0B> && std::is_same_v<Source, Te::NZLayoutPtn>);
    static constexpr int64_t kLines = kByColumns ? Tile::kColumns : Tile::kRows;
    static constexpr int64_t kLength = kByColumns ? Tile::kRows : Tile::kColumns;
    static constexpr int64_t kBytes = Tile::kRows * Tile::kColumns * 32 / kPerLine<T>;

    // Copies write whole units of these, so a tile that is not made of them would spill into its neighbour.
    static constexpr int64_t kLinesUnit = kTransposed ? kSquare : kIsFractal<Pattern> ? 16 : 1;
    static constexpr int64_t kLengthUnit =
        kTransposed || (Std::is_one_of_v<Memory, L1, BIAS> && !kIsFractal<Pattern>) ? kSquare : kC0;

    FRACTILE_AICORE static void Check()
    {
        static_assert(
            kLines > 0 && kLength > 0 && kLines % kLinesUnit == 0 && kLength % kLengthUnit == 0,
            "TileOf: a tile is whole fractals of 16 lines by 32 bytes, and whole squares of them if its load "
            "transposes; a line of UB is a multiple of 32 bytes, and a RowOf in L1 of 16 elements too. Round the "
            "tile up: it also holds any smaller matrix");
    }

    // The cube unit takes fractals to be dense at their own size. Lines keep the tile's pitch, for the vector calls.
    FRACTILE_AICORE static auto TensorAt(uint64_t byteOffset, int64_t rows, int64_t columns)
    {
        Check();
        const auto start = Te::MakeMemPtr<Memory, T>(byteOffset);
        if constexpr (kIsFractal<Pattern>) {
            return Te::MakeTensor(start, Te::MakeFrameLayout<Pattern, Std::Int<kC0>>(rows, columns));
        } else {
            return Te::MakeTensor(start, Te::MakeFrameLayout<Pattern>(size_t{Tile::kRows}, size_t{Tile::kColumns}))
                .Slice(Te::MakeCoord(int64_t{0}, int64_t{0}), MakeShape(rows, columns));
        }
    }

    FRACTILE_AICORE static auto MatrixAt(uint64_t byteOffset, int64_t rows, int64_t columns)
    {
        auto tensor = TensorAt(byteOffset, rows, columns);
        const Matrix<decltype(tensor)> cells(tensor, rows, columns);
        if constexpr (std::is_same_v<Memory, UB>) {
            const int64_t lines = kByColumns ? columns : rows;
            const int64_t elements =
                kIsFractal<Pattern> ? static_cast<int64_t>(tensor.Layout().Size()) : lines * kLength;
            return UbTile<T, decltype(tensor)>(cells, byteOffset, elements);
        } else {
            return cells;
        }
    }
};

} // namespace detail
} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

// The 15 frame patterns: the ways in which the hardware stores a matrix, its scales or an image.
#pragma once

#include <fractile/layout/layout.hpp>
#include <fractile/layout/traits.hpp>

namespace AscendC::Te {

struct NZLayoutPtn {};
struct ZNLayoutPtn {};
struct ZZLayoutPtn {};
struct NNLayoutPtn {};
struct NDLayoutPtn {};
struct DNLayoutPtn {};
struct NDExtLayoutPtn {};
struct DNExtLayoutPtn {};
struct ScaleANDLayoutPtn {};
struct ScaleADNLayoutPtn {};
struct ScaleBNDLayoutPtn {};
struct ScaleBDNLayoutPtn {};
struct NCHWLayoutPtn {};
struct NHWCLayoutPtn {};
struct NC1HWC0LayoutPtn {};

} // namespace AscendC::Te

namespace fractile {

// The patterns as values, for code that is not a template. Code compares them, so the order matters: those whose C0
// follows the element type come first, up to ZZ, and the scales and the images last.
// clang-format off
enum class Pattern : uint8_t {
    NZ, ZN, ZZ, NN, ND, DN, NDExt, DNExt, ScaleAND, ScaleADN, ScaleBND, ScaleBDN, NCHW, NHWC, NC1HWC0, None
};
// clang-format on

constexpr bool IsMatrixPattern(Pattern pattern) { return pattern < Pattern::NCHW; }
constexpr bool IsImagePattern(Pattern pattern) { return pattern >= Pattern::NCHW && pattern != Pattern::None; }
constexpr bool IsScalePattern(Pattern pattern) { return pattern >= Pattern::ScaleAND && IsMatrixPattern(pattern); }

namespace detail {

// The position of T in the list, or the length of the list.
template <class T, class... Candidates>
constexpr size_t PositionAmong()
{
    size_t position = 0;
    (void)((std::is_same_v<T, Candidates> || (++position, false)) || ...);
    return position;
}

} // namespace detail

template <class Tag>
inline constexpr Pattern kPatternOf = static_cast<Pattern>(
    detail::PositionAmong<Tag, Te::NZLayoutPtn, Te::ZNLayoutPtn, Te::ZZLayoutPtn, Te::NNLayoutPtn, Te::NDLayoutPtn,
                          Te::DNLayoutPtn, Te::NDExtLayoutPtn, Te::DNExtLayoutPtn, Te::ScaleANDLayoutPtn,
                          Te::ScaleADNLayoutPtn, Te::ScaleBNDLayoutPtn, Te::ScaleBDNLayoutPtn, Te::NCHWLayoutPtn,
                          Te::NHWCLayoutPtn, Te::NC1HWC0LayoutPtn>());

constexpr size_t DefaultC0(Pattern pattern)
{
    if (pattern <= Pattern::ZZ) {
        return kFractalLines;
    }
    return pattern == Pattern::NN || IsScalePattern(pattern) ? Te::MX_SCALE_K0 : 1;
}

// Whether C0 must be 2. ScaleBDN has that default too, but its layout does not depend on C0.
constexpr bool HoldsOnlyPairs(Pattern pattern)
{
    return DefaultC0(pattern) == Te::MX_SCALE_K0 && pattern != Pattern::ScaleBDN;
}

namespace detail {

// How many pairs of scales lie along K.
template <class Extent>
constexpr auto PairsIn(Extent scales)
{
    if constexpr (kIsStatic<Extent>) {
        static_assert(Extent::value % 2 == 0,
                      "MakeFrameLayout: scales come in pairs, so their count along K must be even");
    } else if (scales % 2 != 0) {
        Refuse("MakeFrameLayout got %lld scales along K; they come in pairs, so the count must be even",
               Printable(scales));
    }
    return detail::AsCount(scales) / Std::_2{};
}

// The layout ((i, o), (j, p)): a fractal has i rows and j columns, and the matrix has o by p fractals.
template <class Info, class I, class O, class J, class P, class SI, class SO, class SJ, class SP>
constexpr auto FractalLayout(I i, O o, J j, P p, SI strideI, SO strideO, SJ strideJ, SP strideP)
{
    using Std::tuple;
    return Te::Layout<tuple<tuple<I, O>, tuple<J, P>>, tuple<tuple<SI, SO>, tuple<SJ, SP>>, Info>(
        {tuple<I, O>(i, o), tuple<J, P>(j, p)}, {tuple<SI, SO>(strideI, strideO), tuple<SJ, SP>(strideJ, strideP)});
}

// The one definition of each matrix pattern. Checks and deduction read its static entries off the result's type.
template <Pattern Kind, class Info = Std::ignore_t, class C0, class Rows, class Columns>
constexpr auto MatrixFrame([[maybe_unused]] C0 c0, Rows rows, Columns columns)
{
    using Std::_0, Std::_1, Std::_2, Std::_16, Std::_32, Std::ceil_division;
    [[maybe_unused]] const auto rowCount = detail::AsCount(rows);
    [[maybe_unused]] const auto columnCount = detail::AsCount(columns);
    [[maybe_unused]] const auto fractal = _16{} * c0;
    if constexpr (Kind == Pattern::NZ) {
        const auto down = ceil_division(rowCount, _16{});
        return FractalLayout<Info>(_16{}, down, c0, ceil_division(columnCount, c0), c0, fractal, _1{},
                                   MultiplyCounts(down, fractal));
    } else if constexpr (Kind == Pattern::ZN) {
        const auto across = ceil_division(columnCount, _16{});
        return FractalLayout<Info>(c0, ceil_division(rowCount, c0), _16{}, across, _1{},
                                   MultiplyCounts(across, fractal), c0, fractal);
    } else if constexpr (Kind == Pattern::ZZ) {
        const auto across = ceil_division(columnCount, c0);
        return FractalLayout<Info>(_16{}, ceil_division(rowCount, _16{}), c0, across, c0,
                                   MultiplyCounts(across, fractal), _1{}, fractal);
    } else if constexpr (Kind == Pattern::NN) {
        return FractalLayout<Info>(_2{}, PairsIn(rows), _16{}, ceil_division(columnCount, _16{}), _1{}, _32{}, _2{},
                                   MultiplyCounts(_16{}, rowCount));
    } else if constexpr (Kind == Pattern::ND) {
        return LayoutOf<Info>(TupleOf(rows, columns), TupleOf(columns, _1{}));
    } else if constexpr (Kind == Pattern::DN) {
        return LayoutOf<Info>(TupleOf(rows, columns), TupleOf(_1{}, rows));
    } else if constexpr (Kind == Pattern::NDExt || Kind == Pattern::ScaleAND) {
        return FractalLayout<Info>(_1{}, rows, _1{}, columns, _0{}, columns, _0{}, _1{});
    } else if constexpr (Kind == Pattern::DNExt || Kind == Pattern::ScaleBDN) {
        return FractalLayout<Info>(_1{}, rows, _1{}, columns, _0{}, _1{}, _0{}, rows);
    } else if constexpr (Kind == Pattern::ScaleADN) {
        return FractalLayout<Info>(_1{}, rows, _2{}, PairsIn(columns), _0{}, _2{}, _1{},
                                   MultiplyCounts(_2{}, rowCount));
    } else {
        static_assert(Kind == Pattern::ScaleBND);
        return FractalLayout<Info>(_2{}, PairsIn(rows), _1{}, columns, _1{}, MultiplyCounts(_2{}, columnCount), _0{},
                                   _2{});
    }
}

template <class T, class = void>
inline constexpr bool kIsLayoutTrait = false;
template <class T>
inline constexpr bool kIsLayoutTrait<T, std::void_t<decltype(T::C0_ELEMENT)>> = true;

template <class T>
struct TypeTag {
    using type = T;
};

// The trait that the second template argument of MakeFrameLayout stands for, or void.
template <Pattern Kind, class Source>
constexpr auto TraitFrom()
{
    if constexpr (std::is_same_v<Source, Std::ignore_t>) {
        return TypeTag<Te::LayoutTrait<Std::ignore_t, Std::Int<DefaultC0(Kind)>>>{};
    } else if constexpr (kIsStatic<Source>) {
        return TypeTag<Te::LayoutTrait<Std::ignore_t, Source>>{};
    } else if constexpr (kDataTypeOf<Source> != DataType::Other || std::is_arithmetic_v<Source>) {
        return TypeTag<Te::LayoutTraitDefault<Source>>{};
    } else {
        return TypeTag<std::conditional_t<kIsLayoutTrait<Source>, Source, void>>{};
    }
}

template <class Trait>
using C0Of = Std::Int<static_cast<size_t>(Trait::C0_ELEMENT)>;

template <Pattern Kind, class Info, class C0, class Batches, class Rows, class Columns>
constexpr auto MatrixFrame(C0 c0, Batches batches, Rows rows, Columns columns)
{
    const auto matrix = detail::MatrixFrame<Kind>(c0, rows, columns);
    detail::AsCount(batches); // refuses a negative count
    return LayoutOf<Info>(TupleOf(batches, matrix.Shape()), TupleOf(matrix.Capacity(), matrix.Stride()));
}

} // namespace detail
} // namespace fractile

namespace AscendC::Te {

// C0 comes from C0Source and never from a tensor's element type.
template <class PatternTag, class C0Source = Std::ignore_t, class... Extents>
constexpr auto MakeFrameLayout(Extents... extents)
{
    using fractile::Pattern;
    namespace detail = fractile::detail;
    constexpr Pattern kind = fractile::kPatternOf<PatternTag>;
    using Trait = typename decltype(detail::TraitFrom<kind, Std::remove_cv_t<C0Source>>())::type;
    using Info = Std::tuple<PatternTag, Trait>;
    constexpr size_t count = sizeof...(Extents);

    if constexpr (kind == Pattern::None) {
        static_assert(detail::kNever<PatternTag>,
                      "MakeFrameLayout: the first template argument must be a pattern, such as NZLayoutPtn");
        return detail::PlaceholderLayout{};
    } else if constexpr (Std::is_void_v<Trait>) {
        static_assert(detail::kNever<PatternTag>, "MakeFrameLayout: the second template argument must be a number, an "
                                                  "Int, an element type or a trait with a static C0_ELEMENT");
        return detail::PlaceholderLayout{};
    } else if constexpr (!(detail::kIsInteger<Extents> && ...)) {
        static_assert(detail::kNever<PatternTag>, "MakeFrameLayout: each argument must be an integer or an Int");
        return detail::PlaceholderLayout{};
    } else if constexpr (fractile::IsImagePattern(kind)) {
        static_assert(count == (kind == Pattern::NC1HWC0 ? 5 : 4),
                      "MakeFrameLayout: NCHW and NHWC take four extents, and NC1HWC0 takes five");
        (detail::AsCount(extents), ...); // refuses a negative extent
        const auto dense = Te::MakeLayout(detail::TupleOf(extents...));
        return detail::LayoutOf<Info>(dense.Shape(), dense.Stride());
    } else if constexpr (count != 2 && count != 3) {
        static_assert(detail::kNever<PatternTag>,
                      "MakeFrameLayout: a matrix pattern takes (rows, columns) or (batches, rows, columns)");
        return detail::PlaceholderLayout{};
    } else {
        constexpr size_t c0 = detail::C0Of<Trait>::value;
        constexpr bool pairsOnly = fractile::HoldsOnlyPairs(kind);
        static_assert(!pairsOnly || c0 == MX_SCALE_K0,
                      "MakeFrameLayout: NN, ScaleAND, ScaleADN and ScaleBND need C0 = 2; "
                      "omit the second template argument, or pass 2 or LayoutTraitScale");
        static_assert(pairsOnly || c0 != 0, "MakeFrameLayout: C0 must be at least 1");
        return detail::MatrixFrame<kind, Info>(Int<(c0 == 0 ? 1 : c0)>{}, extents...);
    }
}

template <class PatternTag, size_t C0, class... Extents>
constexpr auto MakeFrameLayout(Extents... extents)
{
    return Te::MakeFrameLayout<PatternTag, Int<C0>>(extents...);
}

template <class PatternTag, class Trait = LayoutTraitDefault<>>
struct FrameLayoutFormat {
    template <class... Extents>
    constexpr auto operator()(Extents... extents) const
    {
        return Te::MakeFrameLayout<PatternTag, Trait>(extents...);
    }
};

} // namespace AscendC::Te

// What pattern a layout has, and the extents and strides of the matrix that it holds.
#pragma once

#include <fractile/layout/frames.hpp>

namespace fractile::detail {

// One matrix of a batch, or the layout itself.
template <class Shape, class Stride, class Info>
constexpr auto MatrixOf(const Te::Layout<Shape, Stride, Info>& layout)
{
    if constexpr (kIsBatchShape<Shape>) {
        return detail::LayoutOf<Info>(layout.template Shape<1>(), layout.template Stride<1>());
    } else {
        return layout;
    }
}

template <class Layout>
using MatrixType = decltype(detail::MatrixOf(std::declval<Layout>()));

// Whether `Actual`, which is nested like `Model`, has each static entry of `Model`.
template <class Model, class Actual>
inline constexpr bool kHasStaticEntries = !kIsStatic<Model> || std::is_same_v<Model, Actual>;
template <class... Models, class... Actuals>
inline constexpr bool
    kHasStaticEntries<Std::tuple<Models...>, Std::tuple<Actuals...>> = (kHasStaticEntries<Models, Actuals> && ...);

// Whether the first `Modes` modes of `Matrix` have the static entries that MakeFrameLayout gives this pattern. A copy
// accepts any last stride in ZN and ZZ, but the deduction of a pattern does not.
template <Pattern Kind, class C0, class Matrix, bool FreeLastStride = false, size_t Modes = 2>
constexpr bool FitsPattern()
{
    using Model = decltype(detail::MatrixFrame<Kind>(C0{}, size_t{}, size_t{}));
    using Strides = StrideOf<Matrix>;
    if constexpr (!kSameNesting<ShapeOf<Model>, ShapeOf<Matrix>> || !kSameNesting<StrideOf<Model>, Strides>) {
        return false;
    } else if constexpr (Modes < 2) {
        return Modes == 0 || (kHasStaticEntries<EntryType<ShapeOf<Model>, 0>, EntryType<ShapeOf<Matrix>, 0>> &&
                              kHasStaticEntries<EntryType<StrideOf<Model>, 0>, EntryType<Strides, 0>>);
    } else if constexpr (FreeLastStride && (Kind == Pattern::ZN || Kind == Pattern::ZZ)) {
        return kHasStaticEntries<ShapeOf<Model>, ShapeOf<Matrix>> &&
               kHasStaticEntries<EntryType<StrideOf<Model>, 0>, EntryType<Strides, 0>> &&
               std::is_same_v<EntryType<EntryType<StrideOf<Model>, 1>, 0>, EntryType<EntryType<Strides, 1>, 0>>;
    } else {
        return kHasStaticEntries<ShapeOf<Model>, ShapeOf<Matrix>> && kHasStaticEntries<StrideOf<Model>, Strides>;
    }
}

// The C0 that a matrix would have in this pattern. NZ, ZN and ZZ show it as an inner extent.
template <Pattern Kind, class Matrix>
constexpr auto CandidateC0()
{
    if constexpr (Kind > Pattern::ZZ) {
        return Std::Int<DefaultC0(Kind)>{};
    } else {
        using Inner = EntryType<EntryType<ShapeOf<Matrix>, Kind == Pattern::ZN ? 0 : 1>, 0>;
        return std::conditional_t<(kIsStatic<Inner> && !std::is_same_v<Inner, Std::_0>), Inner, Std::_1>{};
    }
}

template <class Matrix>
constexpr auto FirstFittingPattern()
{
    return TypeTag<NoPattern>{};
}

template <class Matrix, class Tag, class... Rest>
constexpr auto FirstFittingPattern()
{
    constexpr Pattern kind = kPatternOf<Tag>;
    using C0 = decltype(CandidateC0<kind, Matrix>());
    if constexpr (FitsPattern<kind, C0, Matrix>()) {
        return TypeTag<Std::tuple<Tag, Te::LayoutTrait<Std::ignore_t, C0>>>{};
    } else {
        return FirstFittingPattern<Matrix, Rest...>();
    }
}

// The pair (pattern, trait). Without a tag it is deduced, from types alone.
template <class Layout>
constexpr auto PatternAndTrait()
{
    using Matrix = MatrixType<Layout>;
    if constexpr (kIsTuple<InfoOf<Layout>>) {
        return TypeTag<InfoOf<Layout>>{};
    } else if constexpr (kIsPair<ShapeOf<Matrix>>) {
        return FirstFittingPattern<Matrix, Te::NDLayoutPtn, Te::DNLayoutPtn>();
    } else if constexpr (kIsTwoByTwo<ShapeOf<Matrix>>) {
        return FirstFittingPattern<Matrix, Te::NDExtLayoutPtn, Te::DNExtLayoutPtn, Te::NNLayoutPtn, Te::NZLayoutPtn,
                                   Te::ZZLayoutPtn, Te::ZNLayoutPtn, Te::ScaleADNLayoutPtn, Te::ScaleBNDLayoutPtn>();
    } else {
        return TypeTag<NoPattern>{};
    }
}

template <class Layout>
using PatternAndTraitOf = typename decltype(PatternAndTrait<Std::remove_cvref_t<Layout>>())::type;

template <class Tensor>
using LayoutTypeOf = typename Std::remove_cvref_t<Tensor>::layoutType;

} // namespace fractile::detail

namespace AscendC::Te {

template <class LayoutType>
using GetLayoutPattern = Std::tuple_element_t<0, fractile::detail::PatternAndTraitOf<LayoutType>>;

template <class LayoutType>
using GetLayoutTrait = Std::tuple_element_t<1, fractile::detail::PatternAndTraitOf<LayoutType>>;

template <class TensorType, class PatternTag>
inline constexpr bool IsSatisfiedPtnFormatV =
    Std::is_same_v<GetLayoutPattern<fractile::detail::LayoutTypeOf<TensorType>>, PatternTag>;

template <class TensorType, class PatternTag>
struct IsSatisfiedPtnFormat : Std::bool_constant<IsSatisfiedPtnFormatV<TensorType, PatternTag>> {
};

namespace AttrInfo {
struct Shape {};
struct Stride {};
struct Row {};
struct Column {};
} // namespace AttrInfo

} // namespace AscendC::Te

namespace fractile::detail {

// Whether the layout has a matrix pattern, and the static entries which that pattern prescribes for its first modes.
template <class Layout, size_t Modes = 2>
constexpr bool IsWellFormedMatrix()
{
    constexpr Pattern kind = kPatternOf<Te::GetLayoutPattern<Layout>>;
    if constexpr (!IsMatrixPattern(kind)) {
        return false;
    } else if constexpr (kind > Pattern::ZZ) {
        return FitsPattern<kind, Std::Int<DefaultC0(kind)>, MatrixType<Layout>, false, Modes>();
    } else {
        // MakePatternLayout stores its trait as given, which may be an Int or an element type.
        using Trait = typename decltype(TraitFrom<kind, Te::GetLayoutTrait<Layout>>())::type;
        if constexpr (std::is_void_v<Trait>) {
            return false;
        } else {
            return FitsPattern<kind, C0Of<Trait>, MatrixType<Layout>, true, Modes>();
        }
    }
}

template <size_t Mode, class Layout>
constexpr uint32_t TotalExtent(const char* call, const Layout& layout)
{
    using Shape = ShapeOf<Layout>;
    if constexpr (kIsPair<Shape> || kIsTwoByTwo<Shape>) {
        const size_t extent = layout.template Size<Mode>();
        if (extent > UINT32_MAX) {
            Refuse("%s: the extent %zu does not fit in its uint32_t result; use Size<%zu>", call, extent, Mode);
        }
        return static_cast<uint32_t>(extent);
    } else {
        static_assert(kNever<Layout>, "GetTotalRowShape, GetTotalColumnShape: layout must be a matrix, (R, C) or "
                                      "((i, o), (j, p)); of a batch, take RemoveBatchDim first");
        return 0;
    }
}

template <class Part, class Axis, class Layout>
constexpr auto ModeByTags(const Layout& layout)
{
    static_assert(
        Std::is_one_of_v<Part, Te::AttrInfo::Shape, Te::AttrInfo::Stride> &&
            Std::is_one_of_v<Axis, Te::AttrInfo::Row, Te::AttrInfo::Column>,
        "GetElement: the first tag must be AttrInfo::Shape or Stride, and the second AttrInfo::Row or Column");
    constexpr size_t mode = std::is_same_v<Axis, Te::AttrInfo::Row> ? 0 : 1;
    if constexpr (std::is_same_v<Part, Te::AttrInfo::Shape>) {
        return layout.template Shape<mode>();
    } else {
        return layout.template Stride<mode>();
    }
}

} // namespace fractile::detail

namespace AscendC::Te {

template <class... TensorTypes>
constexpr void CheckLayoutPattern()
{
    static_assert((fractile::detail::IsWellFormedMatrix<fractile::detail::LayoutTypeOf<TensorTypes>>() && ...),
                  "CheckLayoutPattern: each tensor must have a matrix pattern, with the static inner extents and "
                  "strides that MakeFrameLayout gives that pattern");
}

template <class Part, class Axis, class ShapeType, class StrideType, class Info>
constexpr auto GetElement(const Layout<ShapeType, StrideType, Info>& layout)
{
    return fractile::detail::ModeByTags<Part, Axis>(layout);
}

// Level 0 is inside a fractal, and level 1 counts fractals.
template <class Part, class Axis, size_t Level, class ShapeType, class StrideType, class Info>
constexpr auto GetElement(const Layout<ShapeType, StrideType, Info>& layout)
{
    auto mode = fractile::detail::ModeByTags<Part, Axis>(layout);
    if constexpr (fractile::detail::kHasPath<decltype(mode), Level>) {
        return fractile::detail::AtPath<Level>(mode);
    } else {
        static_assert(fractile::detail::kNever<ShapeType>,
                      "GetElement: the level must be 0 or 1 of a nested mode; leave it out for ND and DN");
        return _1{};
    }
}

template <class TensorType, class Part, class Axis, size_t Level>
struct GetNDimType {
    using type = Std::tuple_element_t<
        Level, decltype(fractile::detail::AsTuple(fractile::detail::ModeByTags<Part, Axis>(
                   Std::declval<fractile::detail::MatrixType<fractile::detail::LayoutTypeOf<TensorType>>>())))>;
};

// The totals include the padding of the last fractal.
template <class ShapeType, class StrideType, class Info>
constexpr uint32_t GetTotalRowShape(const Layout<ShapeType, StrideType, Info>& layout)
{
    return fractile::detail::TotalExtent<0>("GetTotalRowShape", layout);
}

template <class ShapeType, class StrideType, class Info>
constexpr uint32_t GetTotalColumnShape(const Layout<ShapeType, StrideType, Info>& layout)
{
    return fractile::detail::TotalExtent<1>("GetTotalColumnShape", layout);
}

template <class ShapeType, class StrideType, class Info>
constexpr auto RemoveBatchDim(const Layout<ShapeType, StrideType, Info>& layout)
{
    static_assert(fractile::detail::kIsBatchShape<ShapeType>,
                  "RemoveBatchDim: layout must be a batch of matrices, (B, (R, C)) or (B, ((i, o), (j, p)))");
    return fractile::detail::MatrixOf(layout);
}

} // namespace AscendC::Te

// What layouts promise at compile time. Every check here is a static_assert.
#include <fractile/layout.hpp>

#include "support/layouts.hpp"

namespace {

using namespace AscendC;
using namespace AscendC::Te;
using fractile::test::Is;
using Std::is_same_v;

template <class Expected, class Actual>
constexpr bool HasType(const Actual&)
{
    return is_same_v<Expected, Actual>;
}

template <class LayoutType>
struct Holding {
    using layoutType = LayoutType;
};

// Static integers.
static_assert(HasType<_6>(_2{} * _3{}) && HasType<_5>(_2{} + _3{}) && HasType<_1>(_3{} - _2{}));
static_assert(HasType<_3>(_7{} / _2{}) && HasType<_1>(_7{} % _2{}) && HasType<size_t>(_2{} * 3));
static_assert(HasType<bool>(_2{} < _3{}) && _16{}() == 16 && is_same_v<Std::_16, Te::_16>);
static_assert(HasType<_2>(Std::min(_2{}, _3{})) && HasType<_3>(Std::max(_2{}, _3{})) && Std::min(_4{}, -1) == 4);
static_assert(HasType<_3>(Std::ceil_division(_5{}, _2{})) && HasType<_6>(Std::ceil_align(_5{}, _2{})));
static_assert(HasType<_2>(Std::divide(_5{}, _2{})) && HasType<int64_t>(Std::min(int64_t{1}, 2)));
static_assert(Std::ceil_division(UINT32_MAX, 2U) == 1U << 31 && Std::ceil_align(17, 16) == 32);
static_assert(Std::abs(-3) == 3 && Std::abs(-1.5F) == 1.5F);
static_assert(IsIntegralConstantV<_4> && !IsIntegralConstantV<size_t>);
static_assert(Std::is_constant<4, const _4&>::value && !Std::is_constant<4, _5>::value);
static_assert(!Std::is_constant<4, int>::value && Std::is_integral_v<_4> && Std::is_floating_point_v<half>);
static_assert(Std::is_one_of_v<int, char, int> && !Std::is_one_of_v<int> && Std::is_one_of_value_v<int, 2, 1, 2>);

// Tuples.
static_assert(std::is_empty_v<Shape<Shape<_2, _2>, Shape<_2, _2>>> && sizeof(Shape<_2, int, _2>) == sizeof(int));
static_assert(Std::is_tuple_v<Coord<int>> && !Std::is_tuple_v<int> && Std::tuple_size_v<Tile<int, _2>> == 2);
static_assert(is_same_v<Std::tuple_element<1, Std::tuple<void, half>>::type, half>);
static_assert(Is(Shape<int, int>{}, "(0,0)") && Get<1, 0>(MakeShape(2, MakeShape(3, 4))) == 3);
static_assert(HasType<Shape<Shape<int>>>(MakeShape(MakeShape(2))));
static_assert([] {
    Shape<int64_t, uint16_t> shape;
    int rows = 2;
    int columns = 3;
    shape = {rows, columns};
    const auto [first, second] = shape;
    shape = decltype(shape)(MakeShape(_5{}, 7));
    Std::tie(rows, Std::ignore) = shape;
    Std::tie(columns) = Std::forward_as_tuple(9);
    return first == 2 && second == 3 && Is(shape, "(5,7)") && rows == 5 && columns == 9;
}());

// Layout.
constexpr auto kNested = MakeLayout(MakeShape(MakeShape(2, 3), MakeShape(4, 5)));
constexpr auto kStatic = MakeLayout(MakeShape(MakeShape(_2{}, _3{}), MakeShape(_4{}, _5{})));
static_assert(Is(kNested, "((2,3),(4,5)):((1,8),(2,24))") && Is(kStatic, "((2,3),(4,5)):((1,8),(2,24))"));
static_assert(Is(MakeLayout(MakeShape(2, 3, 4)), "(2,3,4):(12,4,1)") && Is(MakeLayout(MakeShape(5)), "(5):(1)"));
static_assert(std::is_empty_v<decltype(kStatic)> && std::is_trivially_copyable_v<decltype(kNested)>);
static_assert(IsLayoutV<decltype(kNested)> && !IsLayoutV<Shape<int>> && kNested.depth == 4 && kNested.rank == 2);
static_assert(Is(kNested.Shape<1, 0>(), "((4,5),(2,3))") && Is(GetStride<1>(kNested), "(2,24)"));
static_assert(kNested.Get<0, 1, 0>() == 4 && Is(kNested.Get<1>(), "((1,8),(2,24))"));
static_assert(Is(Get<1, 0>(kNested), "(4):(2)") && Is(Select<1, 0>(kNested), "((4,5),(2,3)):((2,24),(1,8))"));
static_assert(Is(Select<0>(kNested), "(2,3):(1,8)") && HasType<_2>(Rank(kNested)) && HasType<_1>(Rank<0, 0>(kNested)));
static_assert(Size(kNested) == 120 && Size<1, 0>(kNested) == 4 && Capacity<0>(kNested) == 24);
static_assert(Cosize<0>(kNested) == 18 && Coshape(kNested) == 120);
static_assert(HasType<Int<120>>(Size(kStatic)) && HasType<Int<120>>(Capacity(kStatic)));
static_assert(HasType<Int<120>>(Cosize(kStatic)) && HasType<_3>(kStatic(_7{})));
static_assert(kNested(7) == 3 && kNested(MakeCoord(5, 7)) == 47 && kNested(1000) == 1004 && kStatic(1000U) == 1004);
static_assert(Crd2Idx(MakeCoord(MakeCoord(1, 2), 7), kNested) == 47 && MakeLayout(MakeShape(4, 8))(1) == 8);
static_assert(Capacity(MakeLayout(MakeShape(4, 4), MakeStride(1, 1))) == 4);
static_assert(Cosize(MakeLayout(MakeShape(4, 4), MakeStride(-1, 1))) == 7 && Cosize(MakeLayout(MakeShape(0, 4))) == 0);

// Offsets neither wrap at 32 bits nor turn a negative value into a huge one.
static_assert(MakeLayout(MakeShape(536870913, 4), MakeStride(4, 1))(MakeCoord(536870912, 0)) == 2147483648);
static_assert(MakeLayout(MakeShape(65536U, 65536U, 2U))(MakeCoord(65535U, 0U, 0U)) == 65535LL * 131072);
static_assert(MakeLayout(MakeShape(_4{}, _8{}))(MakeCoord(-1, 0)) == -8);

// Squeeze.
static_assert(Is(Squeeze<0>(MakeFrameLayout<NDLayoutPtn>(1, 4, 8)), "(4,8):(8,1)"));
static_assert(Is(Squeeze<0>(MakeLayout(MakeShape(1, 8))), "(8):(1)"));
static_assert(Is(Squeeze<0, 1>(MakeLayout(MakeShape(_1{}, _3{}, 8))), "(3,8):(8,1)"));
constexpr auto kSqueezed =
    Squeeze(MakeFrameLayout<NDExtLayoutPtn>(4, 8), MakeCoord(MakeCoord(_1{}, _), MakeCoord(_1{}, _)));
static_assert(Is(kSqueezed, "(4,8):(8,1)") && is_same_v<GetLayoutPattern<decltype(kSqueezed)>, NDExtLayoutPtn>);
static_assert(Is(Squeeze(MakeLayout(MakeShape(1, 8)), MakeCoord(_1{}, _)), "(8):(1)"));

// C0 and traits.
static_assert(IsB4Type<fp4x2_e2m1_t> && IsB4Type<fp4x2_e1m2_t> && !IsB4Type<int4x2_t> && !IsB4Type<int8_t>);
static_assert(C0_SIZE<> == 32 && C0_SIZE<Holding<int>> == 32 && C0_SIZE<fp4x2_e2m1_t> == 64);
static_assert(C0_ELEMENT<fp4x2_e2m1_t> == 64 && C0_ELEMENT<int8_t> == 32 && C0_ELEMENT<half> == 16);
static_assert(C0_ELEMENT<float> == 8 && C0_ELEMENT<uint64_t> == 4);
static_assert(HasType<_16>(LayoutTraitDefault<>::C0_ELEMENT) && HasType<_2>(LayoutTraitScale::C0_ELEMENT));
static_assert(HasType<_64>(LayoutTraitFP4::C0_ELEMENT));

template <class Source>
using NzTrait = GetLayoutTrait<decltype(MakeFrameLayout<NZLayoutPtn, Source>(0, 0))>;
static_assert(is_same_v<NzTrait<_8>, LayoutTrait<Std::ignore_t, _8>> && NzTrait<Std::ignore_t>::C0_ELEMENT == 16);
static_assert(is_same_v<NzTrait<float>, LayoutTraitDefault<float>> && NzTrait<fp8_e8m0_t>::C0_ELEMENT == 32);
static_assert(is_same_v<NzTrait<LayoutTraitFP4>, LayoutTraitFP4>);

constexpr LoadDataTrait kPlainLoad;
static_assert(TransTrait<kPlainLoad, true>.transposed && !TransTrait<TransTrait<kPlainLoad, true>, false>.transposed);
static_assert(TransTrait<TransTrait<kPlainLoad, true>, true>.transposed && !kPlainLoad.transposed);

// Frames.
constexpr auto kNz = MakeFrameLayout<NZLayoutPtn>(33, 40);
constexpr auto kBatch = MakeFrameLayout<NZLayoutPtn>(3, 33, 40);
constexpr FrameLayoutFormat<ZNLayoutPtn> kZnFormat;
static_assert(Is(kNz, "((16,3),(16,3)):((16,256),(1,768))") &&
              Is(kZnFormat(16, 32), "((16,1),(16,2)):((1,512),(16,256))"));
static_assert(HasType<decltype(MakeFrameLayout<NZLayoutPtn>(uint16_t{1}, int64_t{1}))>(kNz));
static_assert(std::is_empty_v<decltype(MakeFrameLayout<NZLayoutPtn, 8>(_3{}, Int<33>{}, Int<40>{}))>);
static_assert(std::is_empty_v<decltype(MakeFrameLayout<ScaleADNLayoutPtn>(_3{}, _4{}))>);
static_assert(HasType<Shape<int16_t, _4>>(MakeFrameLayout<NDLayoutPtn>(int16_t{3}, _4{}).Shape()));
static_assert(Is(kBatch, "(3,((16,3),(16,3))):(2304,((16,256),(1,768)))") && kBatch.depth == 5);
static_assert(HasType<Std::remove_cv_t<decltype(kNz)>>(RemoveBatchDim(kBatch)));
static_assert(kBatch(MakeCoord(2, MakeCoord(1, 16))) == 2 * 2304 + 16 + 768);
static_assert(Is(MakeFrameLayout<NCHWLayoutPtn>(1, 3, 4, 5), "(1,3,4,5):(60,20,5,1)"));
static_assert(Is(MakeFrameLayout<NHWCLayoutPtn>(1, 4, 5, 3), "(1,4,5,3):(60,15,3,1)"));
static_assert(Is(MakeFrameLayout<NC1HWC0LayoutPtn>(1, 2, 4, 5, 16), "(1,2,4,5,16):(640,320,80,16,1)"));

// Queries.
static_assert(GetTotalRowShape(kNz) == 48 && GetTotalColumnShape(MakeFrameLayout<NZLayoutPtn, 8>(33, 40)) == 40);
static_assert(GetTotalRowShape(RemoveBatchDim(kBatch)) == 48 &&
              GetTotalColumnShape(MakeFrameLayout<NDLayoutPtn>(3, 5)) == 5);
static_assert(HasType<uint32_t>(GetTotalRowShape(MakeFrameLayout<DNLayoutPtn>(3, 5))));
static_assert(Is(GetElement<AttrInfo::Shape, AttrInfo::Row>(kNz), "(16,3)"));
static_assert(HasType<_16>(GetElement<AttrInfo::Shape, AttrInfo::Column, 0>(kNz)));
static_assert(GetElement<AttrInfo::Stride, AttrInfo::Column, 1>(kNz) == 768);
static_assert(GetElement<AttrInfo::Shape, AttrInfo::Row>(kBatch) == 3);
static_assert(
    is_same_v<GetNDimType<Holding<Std::remove_cv_t<decltype(kBatch)>>, AttrInfo::Stride, AttrInfo::Row, 1>::type,
              _256>);
using Nd = Holding<decltype(MakeFrameLayout<NDLayoutPtn>(3, 5))>;
static_assert(is_same_v<GetNDimType<Nd, AttrInfo::Stride, AttrInfo::Column, 0>::type, _1>);
static_assert(IsSatisfiedPtnFormatV<Nd, NDLayoutPtn> && !IsSatisfiedPtnFormat<Nd, NDExtLayoutPtn>::value);

template <class PatternTag, class Deduced = PatternTag, size_t C0 = 2>
constexpr bool DeducesTo()
{
    using Tagged = decltype(MakeFrameLayout<PatternTag, C0>(4, 4));
    using TaggedBatch = decltype(MakeFrameLayout<PatternTag, C0>(3, 4, 4));
    CheckLayoutPattern<Holding<Tagged>, Holding<TaggedBatch>>();
    return is_same_v<GetLayoutPattern<const Tagged&>, PatternTag> &&
           is_same_v<GetLayoutPattern<decltype(Select(Tagged{}))>, Deduced> &&
           is_same_v<GetLayoutPattern<decltype(Select(TaggedBatch{}))>, Deduced>;
}
static_assert(DeducesTo<NZLayoutPtn, NZLayoutPtn, 8>() && DeducesTo<ZNLayoutPtn, ZNLayoutPtn, 32>());
static_assert(DeducesTo<ZZLayoutPtn>() && DeducesTo<NNLayoutPtn>() && DeducesTo<NDLayoutPtn>());
static_assert(DeducesTo<DNLayoutPtn>() && DeducesTo<NDExtLayoutPtn>() && DeducesTo<DNExtLayoutPtn>());
static_assert(DeducesTo<ScaleADNLayoutPtn>() && DeducesTo<ScaleBNDLayoutPtn>());
static_assert(DeducesTo<ScaleANDLayoutPtn, NDExtLayoutPtn>() && DeducesTo<ScaleBDNLayoutPtn, DNExtLayoutPtn>());
static_assert(is_same_v<GetLayoutTrait<decltype(Select(kNz))>, LayoutTrait<Std::ignore_t, _16>>);
static_assert(is_same_v<GetLayoutPattern<decltype(MakeLayout(MakeShape(3, 4), MakeStride(4, 1)))>, Std::ignore_t>);

// The classic API's spellings, with constants of another type than Int's.
template <uint32_t Value>
using Constant = Std::integral_constant<uint32_t, Value>;
constexpr AscendC::Layout<Shape<Constant<4>, Constant<8>>, Stride<Constant<8>, Constant<1>>> kClassic =
    AscendC::MakeLayout(MakeShape(Constant<4>{}, Constant<8>{}), MakeStride(Constant<8>{}, Constant<1>{}));
static_assert(Is(kClassic.GetShape(), "(4,8)") && Is(kClassic.GetStride(), "(8,1)"));
static_assert(kClassic.Size() == 32 && kClassic(5) == 9 && Cosize(kClassic) == 32);
static_assert(AscendC::is_layout<decltype(kClassic)>::value && !AscendC::is_layout<Shape<int>>::value);

} // namespace

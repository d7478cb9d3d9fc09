// Each operation on static operands, with answers worked out by hand, and the arithmetic of tuples against plain loops.
#include <random>

#include "algebra/refused.hpp"
#include "algebra/typed.hpp"
#include "support/layouts.hpp"
#include "support/text.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

// The text, and every value in it static.
template <class Value>
constexpr bool Gives(const Value& value, std::string_view text)
{
    return std::is_empty_v<Value> && Is(value, text);
}

constexpr auto kMatrix = "(4,8):(8,1)"_s;
constexpr auto kFour = "(2,3,5,7):(1,2,6,30)"_s;

static_assert(kMatrix(2, 3) == 19 && kMatrix(_2{}, _3{}).value == 19);
static_assert(Gives(kMatrix(_, 3), "(4):(8)") && Gives(kFour(1, _, 2, _), "(3,7):(2,30)"));
static_assert(Gives(MakeLayout(_8{}, _2{}), "(8):(2)") && Gives(MakeLayout(_8{}), "(8):(1)"));
static_assert(Gives(MakeLayout(kMatrix, "2:32"_s), "((4,8),2):((8,1),32)"));
static_assert(Gives(MakeLayout(kMatrix), "((4,8)):((8,1))"));
static_assert(Gives(MakeLayout("2:1"_s, "3:2"_s, "5:6"_s), "(2,3,5):(1,2,6)"));
static_assert(Gives(Append(kMatrix, "2:32"_s), "(4,8,2):(8,1,32)") && Gives(Append<4>(kMatrix), "(4,8,1,1):(8,1,0,0)"));
static_assert(Gives(Prepend(kMatrix, "2:32"_s), "(2,4,8):(32,8,1)") && Gives(Prepend<2>(kMatrix), "(4,8):(8,1)"));
static_assert(Gives(Replace<1>(kMatrix, "(2,4):(4,1)"_s), "(4,(2,4)):(8,(4,1))"));
static_assert(Gives(Insert<1>(kMatrix, "2:32"_s), "(4,2,8):(8,32,1)") && Gives(Remove<0>(kMatrix), "(8):(1)"));
static_assert(Gives(Group<1, 3>(kFour), "(2,(3,5),7):(1,(2,6),30)") && Gives(Take<1, 3>(kFour), "(3,5):(2,6)"));
static_assert(Gives(Dice(MakeCoord(1, _, 2, _), kFour), "(2,5):(1,6)"));
static_assert(Gives(Zip(kMatrix, "(2,3):(32,64)"_s), "((4,2),(8,3)):((8,32),(1,64))"));
static_assert(Gives(Reverse(kMatrix), "(8,4):(1,8)"));
static_assert(Gives(Unflatten(kFour, MakeShape(MakeShape(0, 0, 0), 0)), "((2,3,5),7):((1,2,6),30)"));
static_assert(Std::get<1>(SliceAndOffset(MakeCoord(2, _), kMatrix)) == 16);

static_assert(Is(Append(MakeShape(1, 2), 3), "(1,2,3)") && Is(Prepend<4>(MakeShape(1, 2), 0), "(0,0,1,2)"));
static_assert(Is(Replace<0>(MakeShape(1, 2), MakeShape(3, 4)), "((3,4),2)") &&
              Is(Select<1, 0>(MakeShape(1, 2)), "(2,1)"));
static_assert(Gives(Group<0, 2>(kFour.Shape()), "((2,3),5,7)") && Gives(Take<3, 4>(kFour.Shape()), "(7)"));
static_assert(Is(Dice(MakeCoord(_1{}, _, _1{}), MakeShape(4, 5, 6)), "(4,6)"));
static_assert(Is(Slice(MakeCoord(MakeCoord(_, 0), _), MakeShape(MakeShape(2, 3), MakeShape(4, 5))), "(2,(4,5))"));

static_assert(Gives(Coalesce("(2,(1,6)):(1,(6,2))"_s, MakeShape(_1{}, _1{})), "(2,6):(1,2)"));
static_assert(Gives(Filter("((2,3),(4,5)):((0,1),(3,0))"_s, MakeShape(1, 1)), "(3,4):(1,3)"));
static_assert(Gives(FilterZeros("(2,(3,4)):(1,(0,2))"_s), "(2,(1,4)):(1,(0,2))"));
static_assert(Gives(Nullspace("(2,3,4):(1,0,2)"_s), "(3):(2)"));
static_assert(Gives(FlatProduct("(2,2):(1,2)"_s, "(3,4):(1,3)"_s), "(2,2,3,4):(1,2,4,12)"));
static_assert(Gives(Complement("4:2"_s, MakeShape(_4{}, _4{})), "(2,2):(1,8)"));
static_assert(Gives(LeftInverse("(3,4):(5,1)"_s), "(5,3):(3,1)"));
static_assert(Gives(Composition("1:3"_s, _4{}), "(4):(3)"));
static_assert(Gives(TileToShape("(2,2):(2,1)"_s, MakeShape(_4{}, _6{})), "((2,2),(2,3)):((2,4),(1,8))"));
static_assert(Gives(TileToShape("(2,2):(2,1)"_s, MakeShape(_3{}, _6{}), RowOrder{}), "((2,2),(2,3)):((2,12),(1,4))"));
static_assert(Gives(MakeOrderedLayout(Shape<_2, _3, _4>{}, Coord<_2, _0, _1>{}), "(2,3,4):(12,1,3)"));
static_assert(Gives(MakeOrderedLayout(Shape<Shape<_2, _3>, _4>{}, Coord<_1, _0>{}), "((2,3),4):((4,8),1)"));
static_assert(Gives(MakeOrderedLayout(Shape<Shape<_2, _3>, _4>{}, RowOrder{}), "((2,3),4):((12,4),1)"));
static_assert(Gives(MakeLayoutLike("(2,3,4):(100,0,7)"_s), "(2,3,4):(4,0,1)"));
static_assert(Gives(DomainDistribute(Shape<_9, _10>{}, _6{}), "(3,2):(1,9)"));
static_assert(Gives(Upcast<2>(kMatrix), "(4,4):(4,1)") && Gives(Downcast<2>(kMatrix), "(4,16):(16,1)"));
static_assert(Gives(RecastLayout<int16_t, int64_t>(kMatrix), "(4,2):(2,1)"));
static_assert(Gives(MaxCommonLayout(kMatrix, "(4,8):(16,1)"_s), "(8):(4)"));
static_assert(MaxCommonVector(kMatrix, kMatrix).value == 32 && MaxCommonVector(kMatrix, "(4,8):(1,4)"_s).value == 1);
static_assert(MaxAlignment("(4,8):(12,1)"_s).value == 4);

static_assert(Size(Shape<_2, Shape<_3, _4>>{}).value == 24 && Size<1>(MakeShape(2, MakeShape(3, 4))) == 12);
static_assert(Rank(kFour.Shape()).value == 4 && Gives(ProductEach(Shape<_2, Shape<_3, _4>>{}), "(2,12)"));
static_assert(Is(ProductLike(MakeShape(MakeShape(2, 3), MakeShape(4, 5)), MakeShape(1, MakeShape(1, 1))), "(6,(4,5))"));
static_assert(Gives(ElemScale(Coord<_2, _3>{}, Shape<_4, Shape<_2, _5>>{}), "(8,30)"));
static_assert(InnerProduct(MakeCoord(2, 3), MakeCoord(4, 5)) == 23 && Is(RepeatLike(kMatrix.Shape(), 7), "(7,7)"));
static_assert(Is(TransformLeaves(MakeShape(1, MakeShape(2, 3)), [](int leaf) { return 2 * leaf; }), "(2,(4,6))"));
static_assert(Gives(CeilDivide(Shape<_10, _6, _5>{}, Shape<_4, _4>{}), "(3,2,5)"));
static_assert(Gives(ShapeDiv(Shape<_4, _5, _6>{}, Int<40>{}), "(1,1,3)"));
static_assert(ElemLess(MakeCoord(9, 5), MakeShape(10, 6)) && !ElemLess(MakeCoord(3, 6), MakeShape(10, 6)));
static_assert(LexLess(MakeCoord(0, 9), MakeCoord(1, 0)) && ColexLess(MakeCoord(9, 0), MakeCoord(0, 1)));
static_assert(IsWeaklyCongruent(MakeShape(1, 1), MakeShape(2, MakeShape(3, 4))) && !IsWeaklyCongruent(kMatrix, 32));
static_assert(IsCompatible(32, kMatrix) && IsCompatible("32:1"_s, kMatrix) && !IsCompatible(MakeShape(8, 4), kMatrix));
static_assert(EvenlyDivides(kMatrix, MakeShape(2, 4)) && !EvenlyDivides(kMatrix, MakeTile("2:1"_s, "2:3"_s)));

constexpr auto kSwizzled = Composition(Swizzle<2, 0, 3>{}, kMatrix);
static_assert(Cosize(kSwizzled).value == 32 && Cosize(Composition(Swizzle<2, 0, 3>{}, "9:1"_s)).value == 10);
static_assert(kSwizzled(1, _)(0) == 9 && ZippedDivide(kSwizzled, Shape<_2, _2>{})(5) == 27);
static_assert(MaxCommonVector(Composition(Swizzle<2, 1, 2>{}, kMatrix), kMatrix).value == 2);
static_assert(MakeIdentityTensor(MakeShape(10, 6))[23] == MakeCoord(3, 2));
static_assert(LogicalShape(MakeFrameLayout<NZLayoutPtn>(33, 40)) == MakeShape(48, 48));

TEST_CASE("what a run-time leading dimension cannot change stays static")
{
    const auto padded = MakeLayout(MakeShape(_16{}, _64{}), MakeStride(72, _1{}));
    static_assert(std::is_same_v<decltype(Upcast<2>(padded).Shape()), Shape<_16, _32>>);
    static_assert(std::is_same_v<GetLayoutPattern<decltype(Downcast<2>(padded))>, NDLayoutPtn>);
    static_assert(std::is_same_v<GetLayoutPattern<decltype(MakeLayoutLike(padded))>, NDLayoutPtn>);
    CHECK(TextOf(Upcast<2>(padded)) == "(16,32):(36,1)");
    CHECK(TextOf(MakeLayoutLike(padded)) == "(16,64):(64,1)");
    CHECK(MaxCommonVector(padded, MakeLayout(padded.Shape())) == 64);
    CHECK(MaxCommonVector(MakeLayout(MakeShape(16, 64)), MakeLayout(padded.Shape())) == 1024);
    CHECK_REFUSED(Upcast<16>(padded), "Upcast((16,64):(72,1), 16): a stride that leaves a wide element");
}

TEST_CASE("the arithmetic of tuples agrees with plain loops")
{
    std::mt19937 random(1);
    const auto draw = [&] { return static_cast<int>(1 + random() % 4); };
    for (int round = 0; round < 20; ++round) {
        const int a = draw();
        const int b = draw();
        const int tile = draw();
        const auto shape = MakeShape(a, MakeShape(_3{}, b));
        const auto rows = MakeOrderedLayout(shape, RowOrder{});
        CHECK(CeilDivide(shape, MakeShape(tile)) == MakeShape((a + tile - 1) / tile, MakeShape(3, b)));
        CHECK(EvenlyDivides(shape, MakeShape(tile, tile)) == (a % tile == 0 && 3 * b % tile == 0));
        CHECK(Size(ShapeDiv(shape, 3 * a)) == static_cast<size_t>(b));
        CHECK(IsCompatible(MakeShape(a, 3 * tile), shape) == (tile == b));
        for (int i = 0; i < 3 * a * b; ++i) {
            const auto x = Idx2Crd(i, shape);
            CHECK(InnerProduct(x, rows.Stride()) == (i % a * 3 + i / a % 3) * b + i / a / 3);
            CHECK(ElemLess(x, MakeShape(tile, MakeShape(2, 9))) == (i % a < tile && i / a % 3 < 2));
            for (int j = 0; j < 3 * a * b; ++j) {
                CHECK(ColexLess(x, Idx2Crd(j, shape)) == (i < j));
                CHECK(LexLess(x, Idx2Crd(j, shape)) == (rows(i) < rows(j)));
            }
        }
    }
    CHECK_REFUSED(ShapeDiv(MakeShape(6, 2), 4), "the extent 6 with the divisor 4");
}

TEST_CASE("marks and composed layouts can be printed")
{
    CHECK(Shown(MakeCoord(1, _)) == "(1,_)");
    CHECK(Shown(kSwizzled) == "Swizzle<2,0,3> o (4,8):(8,1)");
    CHECK(Shown(kSwizzled(2, _)) == "Swizzle<2,0,3> o 16 + (8):(1)");
    CHECK(Shown(MakeIdentityLayout(MakeShape(4, 8))(_, 3)) == "Coord o (0,3) + (4):(1@0)");
}

} // namespace
} // namespace fractile::test

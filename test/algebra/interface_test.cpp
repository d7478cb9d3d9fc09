// The algebra as a user meets it: what stays static, what a refusal says, text, and the smaller tools.
#include <doctest/doctest.h>

#include "algebra/laws.hpp"
#include "algebra/refused.hpp"
#include "algebra/typed.hpp"
#include "support/layouts.hpp"
#include "tools/layout/calculator.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

static_assert(Is(LogicalDivide("10:3"_s, _4{}), "(4,3):(3,12)"));
static_assert(Is(FlatDivide("(8,6,5):(1,8,48)"_s, MakeShape(_4{}, _2{})), "(4,2,2,3,5):(1,8,4,16,48)"));
static_assert(Is(BlockedProduct("(2,2):(1,2)"_s, "(2,3):(3,1)"_s), "((2,2),(2,3)):((1,12),(2,4))"));
static_assert(Is(RakedProduct("(2,2):(1,2)"_s, "(2,3):(3,1)"_s), "((2,2),(3,2)):((12,1),(4,2))"));
static_assert(Is(Flatten("(2,(3,4)):(1,(2,6))"_s), "(2,3,4):(1,2,6)"));
static_assert(Is(Flatten(MakeShape(2, MakeShape(_3{}, 4))), "(2,3,4)"));
static_assert(Is(Idx2Crd(7, MakeShape(2, MakeShape(3, 4))), "(1,(0,1))"));
static_assert(Std::is_same_v<decltype(Idx2Crd(_7{}, MakeShape(_2{}, _4{}), MakeStride(_4{}, _1{}))), Coord<_1, _3>>);
static_assert(Std::is_same_v<decltype(Idx2Crd(_4{}, MakeShape(_3{}, _2{}), MakeStride(_2{}, _3{}))), Coord<_2, _0>>);

static_assert(IsInjective("(2,3):(3,2)"_s) && !IsInjective("(3,4):(3,2)"_s) && !IsInjective("(2,2):(1,0)"_s));
static_assert(IsCompact("(2,3):(3,1)"_s) && !IsCompact("(2,3):(4,1)"_s));
static_assert(IsCongruent("(2,(3,4)):(1,(2,6))"_s, MakeShape(1, MakeShape(1, 1))) &&
              !IsCongruent("(2,3):(1,2)"_s, _6{}));
static_assert("(2,3):(3,1)"_s == MakeFrameLayout<NDLayoutPtn>(2, 3) && "(2,3):(3,1)"_s != "(2,3):(1,2)"_r);
static_assert("6:1"_s != "(2,3):(1,2)"_s && ParseLayout("6:1") == Coalesce("(2,3):(1,2)"_s));

TEST_CASE("what depends only on static values stays static")
{
    const auto tiles = ZippedDivide(MakeLayout(MakeShape(100, 70)), MakeShape(_16{}, _32{}));
    static_assert(Std::is_same_v<decltype(tiles.Shape<0>()), Shape<_16, _32>>);
    static_assert(Std::is_same_v<decltype(tiles.Get<1, 0, 1>()), _1>);
    static_assert(Std::is_same_v<decltype(tiles.Get<1, 1, 1>()), _32>);
    CHECK(TextOf(tiles) == "((16,32),(7,3)):((70,1),(1120,32))");

    const auto fractals = ZippedDivide(MakeFrameLayout<NZLayoutPtn>(64, 64), MakeShape(_32{}, _32{}));
    static_assert(Std::is_same_v<decltype(fractals.Shape<0>()), Shape<_32, Shape<_16, _2>>>);
    CHECK(TextOf(fractals) == "((32,(16,2)),(2,2)):((16,(1,1024)),(512,2048))");
}

TEST_CASE("a run-time divisor is checked like a static one")
{
    const auto a = "(12,(4,8)):(7,(1,30))"_s;
    static_assert(algebra::kIsRefused<LayoutOp::LogicalDivide, std::remove_const_t<decltype(a)>, _128>);
    CHECK_REFUSED(LogicalDivide(a, 128), "LogicalDivide((12,(4,8)):(7,(1,30)), 128): the shape condition fails");
    CHECK_REFUSED(LogicalDivide(DynamicLayout(a), 128), "(extent = 128, taken = 12)");
}

TEST_CASE("a composition that no layout represents is refused")
{
    static_assert(algebra::kIsRefused<LayoutOp::Composition, decltype("(4,6,8):(2,3,5)"_s), decltype("6:3"_s)>);
    CHECK_REFUSED(Composition("(4,6,8):(2,3,5)"_r, "6:3"_r), "the stride condition fails");
    CHECK_REFUSED(Composition(ParseLayout("(4,6,8):(2,3,5)"), ParseTiler("6:3")), "(stride = 3, extent = 4)");
    CHECK_REFUSED(Composition("(4,3):(1,10)"_r, "(3,3):(1,1)"_r), "the carry condition fails");
}

TEST_CASE("tiles of one element are as many as the elements")
{
    static_assert(Size<1>(LogicalDivide("33:1"_s, _1{})) == 33);
    CHECK(Size<1>(LogicalDivide("33:1"_r, 1)) == 33);
    CHECK(Size<1>(ZippedDivide("33:1"_r, MakeShape(_1{}))) == 33);
    CHECK(LogicalDivide(ParseLayout("33:1"), 1).Mode(1).Size() == 33);
}

TEST_CASE("a product by an integer repeats the whole layout")
{
    static_assert(Is(LogicalProduct("(2,5):(5,1)"_s, _4{}), "((2,5),4):((5,1),10)"));
    CHECK(TextOf(LogicalProduct("(2,5):(5,1)"_s, 4)) == "((2,5),4):((5,1),10)");
    CHECK(LogicalProduct(ParseLayout("(2,5):(5,1)"), 4) == ParseLayout("((2,5),4):((5,1),10)"));
}

TEST_CASE("a refusal gives the condition and the values")
{
    CHECK_REFUSED(Complement("(2,2):(1,5)"_r, 20), "there is no complement");
    CHECK_REFUSED(LeftInverse("(2,2):(1,0)"_r), "not injective");
    CHECK_REFUSED(Coalesce(MakeLayout(MakeShape(0, 4))), "(extent = 0, least = 1)");
    CHECK_REFUSED(Coalesce(MakeLayout(MakeShape(4), MakeStride(-2))), "(value = -2, least = 0)");
    CHECK_REFUSED(Idx2Crd(-1, MakeShape(2, 3)), "Idx2Crd(-1, (2,3))");
    CHECK_REFUSED(Composition(ParseLayout("8:1"), MakeShape(2, 2)), "(entries = 2, modes = 1)");
    CHECK_REFUSED(ParseLayout("(2,3):(1,2)").Mode(2), "from 0 to 1");
    CHECK_REFUSED(Composition(MakeLayout(MakeShape(_4{}, 3), MakeStride(_1{}, 4)), 6), "does not merge");
}

TEST_CASE("Idx2Crd with run-time strides inverts Crd2Idx, and refuses an offset in a gap or past the end")
{
    const auto shape = MakeShape(4, MakeShape(_3{}, 1, 2));
    for (const auto& stride : {MakeStride(10, MakeStride(1, 0, 4)), MakeStride(2, MakeStride(9, 5, 31)),
                               MakeStride(6, MakeStride(2, 7, 1))}) {
        const auto layout = MakeLayout(shape, stride);
        const DynamicLayout offsets(layout);
        for (int64_t offset = 0; offset < 2 * offsets.Cosize(); ++offset) {
            int64_t index = 0;
            for (; index < offsets.Size() && offsets(index) != offset; ++index) {
            }
            if (index < offsets.Size()) {
                CHECK(TextOf(Idx2Crd(offset, shape, stride)) == TextOf(Idx2Crd(index, shape)));
            } else {
                CHECK_REFUSED(Idx2Crd(offset, shape, stride), "one that the layout reaches");
            }
        }
    }
}

TEST_CASE("overflow is refused, and anything below it is exact")
{
    const int64_t large = int64_t{1} << 40;
    CHECK_REFUSED(LogicalProduct(MakeLayout(MakeShape(large)), large), "overflow");
    CHECK_REFUSED(Composition(MakeLayout(MakeShape(large), MakeStride(large)), large), "overflow");
    CHECK_REFUSED(Coalesce(MakeLayout(MakeShape(UINT64_MAX))), "2^63");
    CHECK_REFUSED(ParseLayout("(4294967296,4294967296):(1,1)"), "overflow");
    CHECK_REFUSED(ParseLayout("2:4611686018427387904")(2), "overflow");
    CHECK(LogicalProduct(MakeLayout(MakeShape(65536)), 65536).Size() == size_t{1} << 32);
    CHECK(LogicalDivide(MakeLayout(MakeShape(INT32_MAX)), 2).Size<1>() == 1 << 30);
}

TEST_CASE("text may have spaces, static marks and line ends")
{
    const DynamicLayout plain = ParseLayout("(2,(3,4)):(1,(2,6))");
    CHECK(ParseLayout(" ( _2 , ( 3,_4 ) ) :\t(_1,(2,6))\r\n") == plain);
    CHECK(ParseLayout("(8):(1)") == ParseLayout("8"));
    CHECK(layout::TextOf(ParseTiler("(4,(2,8))")) == "[4:1,[2:1,8:1]]");
    CHECK(layout::TextOf("(2,(3,4)):(1,(2,6))"_s) == "(2,(3,4)):(1,(2,6))");
    CHECK(layout::TextOf(ParseTiler(layout::TextOf("[4:1,(2,2):(1,4)]"_r))) == "[4:1,(2,2):(1,4)]");
}

TEST_CASE("malformed text is refused at its column")
{
    const std::pair<const char*, const char*> cases[] = {
        {"", "column 1: expected an extent"},
        {"(4,x):(1,4)", "column 4: expected an extent or '(', but found 'x'\n  (4,x):(1,4)\n     ^"},
        {"(4,8)", "column 6: expected ':' and a stride"},
        {"(4,8:(1,4)", "column 5: expected ',' or ')'"},
        {"(4,8):(1)", "column 9: expected ','"},
        {"(4,8):(1,4,2)", "column 11: expected ')'"},
        {"(4,8):1", "column 7: expected '('"},
        {"()", "column 2"},
        {"4:-1", "column 3: a number must not be negative"},
        {"0:1", "column 1: this number must be at least 1"},
        {"1 6:1", "column 3: expected the end"},
        {"1.5:1", "column 2"},
        {"4:_", "column 4: expected a digit"},
        {"4:9223372036854775808", "column 3: overflow"},
        {"4\xEF\xBC\x9A", "column 2: expected the end of the text, but found the byte 0xEF"},
    };
    for (const auto& malformed : cases) {
        CHECK_REFUSED(ParseLayout(malformed.first), malformed.second);
    }
    CHECK_REFUSED(ParseTiler("[4:1,8:2"), "column 9: expected ',' or ']'");
}

std::string Repeated(const std::string& text, int count)
{
    std::string whole;
    for (int i = 0; i < count; ++i) {
        whole += text;
    }
    return whole;
}

TEST_CASE("layouts up to the limits work, and larger ones are refused")
{
    const auto nested = [](int depth) { return Repeated("(", depth) + "2" + Repeated(")", depth); };
    const auto wide = [](int leaves) { return "(2" + Repeated(",1", leaves - 1) + ")"; };
    const auto square = [](const std::string& tuple) { return ParseLayout(tuple + ":" + tuple); };
    CHECK(Coalesce(square(nested(kMaxLayoutDepth))) == ParseLayout("2:2"));
    CHECK(Coalesce(square(wide(kMaxLayoutNodes - 1))) == ParseLayout("2:2"));
    CHECK_REFUSED(square(nested(kMaxLayoutDepth + 1)), "the nesting depth passes the limit of 32");
    CHECK_REFUSED(square(nested(100000)), "column 33");
    CHECK_REFUSED(square(wide(kMaxLayoutNodes)), "passes the limit of 256");
    CHECK_REFUSED(LogicalProduct(square(wide(200)), square(wide(200))), "limit = 256");
}

template <int Bits, int Base, int Shift>
void CheckSwizzle()
{
    constexpr Swizzle<Bits, Base, Shift> swizzle;
    constexpr int distance = Shift < 0 ? -Shift : Shift;
    constexpr int block = 1 << (Bits + Base + distance);
    for (int offset = 0; offset < 3 * block; ++offset) {
        int expected = offset;
        for (int bit = Base; bit < Base + Bits; ++bit) {
            const int from = Shift < 0 ? bit : bit + distance;
            expected ^= (offset >> from & 1) << (from - Shift);
        }
        CHECK(swizzle(offset) == expected);
        CHECK(swizzle(swizzle(offset)) == offset);
        CHECK(swizzle(offset) / block == offset / block);
    }
}

TEST_CASE("a swizzle flips the bits that it names, and composes with a layout")
{
    CheckSwizzle<3, 0, 3>();
    CheckSwizzle<2, 1, -3>();
    CheckSwizzle<0, 2, 0>();
    constexpr auto swizzled = Composition(Swizzle<2, 0, 2>{}, "(4,4):(4,1)"_s);
    static_assert(swizzled(MakeCoord(_3{}, _1{})).value == 14 && Size(swizzled) == 16);
    CHECK(swizzled(MakeCoord(2, 3)) == 9);
}

TEST_CASE("a layout serves as a mapping of mdspan")
{
    const auto mapping = MakeMapping(MakeFrameLayout<NZLayoutPtn>(33, 40));
    CHECK(mapping.extents().extent(0) == 48);
    CHECK(mapping(17, 18) == 17 * 16 + 2 + 768);
    CHECK(mapping.required_span_size() == 2304);
    CHECK((mapping.is_unique() && mapping.is_exhaustive() && !mapping.is_strided()));
    CHECK(mapping.stride(0) == 16);
    CHECK_REFUSED(mapping.stride(1), "no single stride");
    constexpr auto padded = MakeMapping("(2,3):(4,1)"_s);
    constexpr auto copy = padded;
    static_assert(padded.is_always_strided() && !padded.is_exhaustive() && padded == copy);
}

} // namespace
} // namespace fractile::test

// The laws of the operations on modes, and of swizzled layouts, at every coordinate of seeded layouts in each form.
#include <random>

#include "algebra/refused.hpp"
#include "algebra/typed.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

// Calls `check` with the layout as static, as mixed, at run time and as a DynamicLayout. Each run-time value is drawn
// anew.
template <Literal Text, class Check>
void InEachForm(const Check& check)
{
    std::mt19937 random(1);
    check(Typed<Parsed<Text>>());
    for (int round = 0; round < 10; ++round) {
        algebra::Tree values = Parsed<Text>::tree;
        for (int i = 0; i < values.count; ++i) {
            if (values.nodes[i].kind == algebra::Kind::Leaf) {
                values.nodes[i].extent = static_cast<int64_t>(1 + random() % 3);
                values.nodes[i].stride = static_cast<int64_t>(random() % 40);
            }
        }
        check(Typed<Parsed<Text>, 0x9D39D39D39D39D39>(values));
        check(Typed<Parsed<Text>, ~uint64_t{0}>(values));
        check(DynamicLayout(values));
    }
}

template <class A, class Visit>
void ForEachCoordinate(const A& a, const Visit& visit)
{
    const auto rows = static_cast<int>(Size<0>(a));
    const auto columns = static_cast<int>(Size<1>(a));
    for (int index = 0; index < static_cast<int>(Size(a)); ++index) {
        visit(index % rows, index / rows % columns, index / rows / columns, static_cast<int64_t>(a(index)));
    }
}

TEST_CASE("modes are picked, moved and regrouped as their laws say")
{
    InEachForm<"(2,(3,2),3):(5,(1,30),7)">([](const auto& a) {
        const auto extra = MakeLayout(2, _1024{});
        const auto joined = MakeLayout(Get<2>(a), Get<0>(a), Get<1>(a));
        const auto replaced = Replace<1>(a, extra);
        ForEachCoordinate(a, [&](int i, int j, int k, int64_t offset) {
            const int64_t across = a(0, j, 0);
            CHECK(a(i, j, k) == offset);
            CHECK(joined(k, i, j) == offset);
            CHECK(Append(a, extra)(i, j, k, 1) == offset + 1024);
            CHECK(Prepend<5>(a, extra)(1, 1, i, j, k) == offset + 2048);
            CHECK(Insert<2>(a, extra)(i, j, 1, k) == offset + 1024);
            CHECK(replaced(i, 1, k) == offset - across + 1024);
            CHECK(Remove<1>(a)(i, k) == offset - across);
            CHECK(Group<0, 2>(a)(MakeCoord(i, j), k) == offset);
            CHECK(Take<1, 3>(a)(j, k) == a(0, j, k));
            CHECK(a(i, _, k)(j) == across);
            CHECK(Dice(MakeCoord(0, _, 0), a)(i, k) == offset - across);
            if constexpr (!std::is_same_v<decltype(a), const DynamicLayout&>) {
                CHECK(Reverse(a)(k, j, i) == offset);
                CHECK(Zip(a, a)(MakeCoord(i, 0), MakeCoord(0, j), MakeCoord(k, 0)) == offset);
                CHECK(Unflatten(Flatten(a), a.Shape())(i, j, k) == offset);
            }
        });
    });
}

TEST_CASE("a DynamicLayout refuses modes that it lacks")
{
    const DynamicLayout a = ParseLayout("(2,3):(1,2)");
    CHECK_REFUSED((Take<1, 3>(a)), "the modes [1, 3) of (2,3):(1,2): the modes must lie within the rank");
    CHECK_REFUSED(Remove<0>(Get<0>(a)), "a mode must be left");
    CHECK_REFUSED(Append<1>(a), "must not be above that already");
    CHECK_REFUSED(a(_, 1, 1), "a coordinate of rank 3 does not fit (2,3):(1,2)");
    CHECK_REFUSED(Dice(MakeCoord(_, _), a), "chooses no mode");
}

TEST_CASE("a swizzled layout is sliced, divided and measured under its swizzle")
{
    InEachForm<"(3,2,2):(9,1,20)">([](const auto& a) {
        const Swizzle<2, 1, 2> swizzle;
        const auto swizzled = Composition(swizzle, a);
        const auto rows = ZippedDivide(swizzled, MakeShape(_1{}));
        const auto lastPlane = swizzled(_, _, Size<2>(a) - 1);
        int64_t highest = 0;
        int64_t highestOfPlane = 0;
        ForEachCoordinate(a, [&](int i, int j, int k, int64_t offset) {
            CHECK(swizzled(i, j, k) == swizzle(offset));
            CHECK(swizzled(_, j, k)(i) == swizzle(offset));
            CHECK(rows(0, MakeCoord(i, j, k)) == swizzle(offset));
            highest = std::max(highest, swizzle(offset));
            highestOfPlane = std::max<int64_t>(highestOfPlane, lastPlane(i, j));
        });
        CHECK(Cosize(swizzled) == static_cast<size_t>(highest + 1));
        CHECK(Cosize(lastPlane) == static_cast<size_t>(highestOfPlane + 1));
    });
}

template <class A>
void CheckSwizzledBlock(const A& block)
{
    const Swizzle<2, 1, -2> swizzle;
    const auto a = Composition(swizzle, block);
    const auto right = RightInverse(a);
    const auto left = LeftInverse(a);
    const auto tiled = TileToShape(a, MakeShape(12, 8));
    const auto wide = Upcast<2>(a);
    const auto twice = Composition(swizzle, a);
    const auto outside = Composition(MakeLayout(_64{}, _3{}), a);
    for (int index = 0; index < 48; ++index) {
        const int i = index % 6;
        const int j = index / 6;
        CHECK(left(a(index)) == index);
        CHECK(tiled(i + 6, j) == swizzle(48 + block(i, j)));
        CHECK(2 * wide(i, j / 2) + j % 2 == a(i, j));
        CHECK(Downcast<2>(wide)(i, j) == a(i, j));
        CHECK(twice(index) == block(index));
        CHECK(outside(index) == 3 * a(index));
    }
    for (int offset = 0; offset < static_cast<int>(Size(right)); ++offset) {
        CHECK(a(right(offset)) == offset);
    }
    CHECK(swizzle(static_cast<int>(Size(right))) >= 48);
    CHECK(Cosize(outside) == 3 * (Cosize(a) - 1) + 1);
}

TEST_CASE("a swizzled layout is inverted, repeated, recast and composed")
{
    CheckSwizzledBlock("(6,8):(8,1)"_s);
    CheckSwizzledBlock("(6,8):(8,1)"_r);
    CHECK_REFUSED(Cosize(Composition(Swizzle<1, 1, 1>{}, MakeLayout(4, -1))), "got the leaf 4:-1");
    CHECK_REFUSED(Upcast<2>(Composition(Swizzle<1, 1, 1>{}, "(4,2,2):(1,5,16)"_r)(_, 1, _)), "starts at 5");
}

} // namespace
} // namespace fractile::test

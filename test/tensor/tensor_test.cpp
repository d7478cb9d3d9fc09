// Pointers, engines, tensors and their slices.
#include <doctest/doctest.h>

#include <fractile/numeric.hpp>
#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

#include "support/layouts.hpp"

namespace {

using namespace AscendC::Te;
using AscendC::Std::is_same_v;
using fractile::LayoutError;
using fractile::test::Is;
using fractile::test::TextOf;

constexpr int kTable[6] = {0, 1, 2, 3, 4, 5};
constexpr auto kConstant = MakeTensor(MakeMemPtr(kTable), MakeShape(_2{}, _3{}));
static_assert(kConstant[MakeCoord(1, 1)] == 4 && kConstant(1, 2)[0] == 5 && Is(kConstant(1, 1).Shape(), "(1,2)"));
static_assert(std::is_empty_v<decltype(kConstant.Slice(MakeCoord(_1{}, _0{}), MakeShape(_4{}, _2{})).Layout())>);
static_assert(sizeof(kConstant) == sizeof(kConstant.Engine()) && IsAttrTensorV<decltype(kConstant)>);
static_assert(is_same_v<decltype(kConstant)::elementType, const int> && is_same_v<decltype(kConstant)::valueType, int>);
static_assert(is_same_v<GetMemLocation<decltype(kConstant)>, Location::GM> && decltype(kConstant)::rank == 2);
static_assert(IsHardwareV<Location::L0ScaleB> && IsHardwareV<Location::INVALID> && !IsHardwareV<int>);
static_assert(IsHardwareMemPtrV<decltype(kConstant.Data())> && !IsHardwareMemPtrV<int*> && !IsAttrTensorV<int>);

using L1Pointer = decltype(MakeMemPtr<Location::L1, half>(0));
static_assert(is_same_v<L1Pointer, HardwareMemPtr<Location::L1, half*>>);
static_assert(is_same_v<L1Pointer, decltype(MakeMemPtr(std::declval<L1Pointer>()))>);
static_assert(is_same_v<decltype(MakeMemPtr<Location::L1, half, uint64_t>(0)), L1Pointer>);
static_assert(is_same_v<decltype(MakeMemPtr(std::declval<L1Pointer>())), L1Pointer>);
static_assert(is_same_v<decltype(MakeMemPtr<Location::L1>(static_cast<half*>(nullptr))), L1Pointer>);
using Nz = decltype(MakeFrameLayout<NZLayoutPtn>(1, 1));
static_assert(is_same_v<decltype(MakeTensor(L1Pointer{}, Nz{})),
                        AscendC::LocalTensor<TensorAttribute<ViewEngine<L1Pointer>, Nz>>>);

// A kernel's own Get must not meet ours.
namespace program {
template <size_t Index, class Tuple>
constexpr int Get(const Tuple&)
{
    return -1;
}
static_assert(Get<0>(AscendC::MakeShape(7)) == -1);
} // namespace program

template <class Pattern, class Element = int8_t>
auto Framed(int rows, int columns)
{
    static Element memory[4096];
    return MakeTensor(MakeMemPtr(memory), MakeFrameLayout<Pattern>(rows, columns));
}

TEST_CASE("pointers step in elements and compare by address")
{
    alignas(16) int32_t words[8] = {10, 11, 12, 13, 14};
    const auto pointer = MakeMemPtr(words);
    CHECK(*pointer == 10);
    CHECK((pointer + 2)[1] == 13);
    CHECK((pointer < pointer + 1 && pointer <= pointer && pointer + 1 > pointer && pointer >= pointer));
    CHECK((pointer != pointer + 1 && ((pointer + 3) & ~uint64_t{15}) == pointer && (pointer | 4) == pointer + 1));
    const auto wrapped = MakeMemPtr<Location::UB>(pointer);
    CHECK((wrapped.Get() == pointer && (wrapped + 1)[3] == 14));

    fp4x2_e2m1_t pairs[4] = {};
    const auto nibbles = MakeMemPtr(pairs);
    CHECK(((nibbles + 5).Get() == pairs + 2 && (nibbles + 1) + 1 == nibbles && &nibbles[7] == pairs + 3));
}

TEST_CASE("later views inherit a cache hint, and earlier ones do not")
{
    auto tensor = Framed<NDLayoutPtn>(1, 8);
    const auto earlier = tensor(0, 1);
    tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    CHECK(earlier.Engine().GetCacheMode() == 0);
    CHECK(tensor(0, 1).Engine().GetCacheMode() == 4);
    CHECK(Squeeze<0>(tensor).Engine().GetCacheMode() == 4);
    CHECK(MakeTensor(tensor.Data(), tensor.Layout()).Engine().GetCacheMode() == 0);
}

TEST_CASE("a slice is clamped, and rounded up to whole fractals")
{
    auto tensor = Framed<NZLayoutPtn>(40, 40);
    const int8_t* start = tensor.Data().Get();
    const auto byLayout =
        tensor.Slice(MakeCoord(MakeCoord(_0{}, 1), MakeCoord(_0{}, 2)), MakeFrameLayout<NZLayoutPtn>(16, 32));
    CHECK(TextOf(byLayout.Layout()) == "((16,1),(16,1)):((16,256),(1,768))");
    tensor = Slice(tensor, MakeCoord(16, 16), MakeShape(100, 5));
    CHECK(TextOf(tensor.Layout()) == "((16,2),(16,1)):((16,256),(1,768))");
    CHECK(tensor.Data().Get() - start == 1024);
}

TEST_CASE("batches are sliced, and taken apart")
{
    static int8_t memory[3 * 2304];
    const auto batch = MakeTensor(MakeMemPtr(memory), MakeFrameLayout<NZLayoutPtn>(3, 33, 40));
    const auto part = batch.Slice(MakeCoord(1, MakeCoord(16, 32)), MakeShape(5, MakeShape(17, 40)));
    CHECK(TextOf(part.Layout()) == "(2,((16,2),(16,1))):(2304,((16,256),(1,768)))");
    CHECK(MakeSingleBatchSubTensor(part, 1).Data().Get() - memory == 2 * 2304 + 256 + 2 * 768);

    const auto image = MakeTensor(MakeMemPtr(memory), MakeFrameLayout<NCHWLayoutPtn>(1, 3, 4, 5));
    CHECK(TextOf(image.Slice(MakeCoord(0, 1, 0, 3), MakeShape(1, 9, 2, 9)).Layout()) == "(1,2,2,2):(60,20,5,1)");
}

TEST_CASE("a slice at the end is empty, and outside a kernel one past the end is refused")
{
    CHECK(Framed<NZLayoutPtn>(40, 40).Slice(MakeCoord(48, 0), MakeShape(16, 16)).Size() == 0);
    CHECK(Framed<NDLayoutPtn>(48, 40).Slice(MakeCoord(48, 0), MakeShape(16, 16)).Size() == 0);
    for (const int row : {49, 1000}) {
        CHECK_THROWS_WITH_AS(Framed<NZLayoutPtn>(40, 40).Slice(MakeCoord(row, 0), MakeShape(16, 16)),
                             doctest::Contains("along an extent of 48"), LayoutError);
        CHECK_THROWS_AS(Framed<NDLayoutPtn>(48, 40).Slice(MakeCoord(row, 0), MakeShape(16, 16)), LayoutError);
        CHECK(Framed<NDLayoutPtn>(48, 40).Slice(MakeCoord(row, 0), MakeShape(0, 16)).Size() == 0);
    }
    CHECK_THROWS_WITH_AS(Framed<NDExtLayoutPtn>(48, 40).Slice(MakeCoord(0, 0), MakeShape(-16, 16)),
                         doctest::Contains("asks for -16 elements"), LayoutError);
    CHECK_THROWS_AS(MakeSingleBatchSubTensor(
                        MakeTensor(Framed<NDLayoutPtn>(8, 4).Data(), MakeFrameLayout<NDLayoutPtn>(2, 4, 4)), 2),
                    LayoutError);
}

TEST_CASE("a slice whose addresses would be wrong is refused")
{
    const auto nz = Framed<NZLayoutPtn>(40, 40);
    CHECK_THROWS_WITH_AS(nz.Slice(MakeCoord(0, 8), MakeShape(16, 9)), doctest::Contains("multiple of 16"), LayoutError);
    CHECK(nz.Slice(MakeCoord(0, 8), MakeShape(16, 8)).Data() == nz.Data() + 8);
    CHECK(nz.Slice(MakeCoord(5, 0), MakeShape(32, 16)).Data() == nz.Data() + 80);
    CHECK_THROWS_AS(Framed<ZZLayoutPtn>(40, 40).Slice(MakeCoord(5, 0), MakeShape(32, 16)), LayoutError);
    CHECK_THROWS_WITH_AS(nz.Slice(MakeCoord(-1, 0), MakeShape(1, 1)), doctest::Contains("origin -1"), LayoutError);

    const auto nibbles = Framed<NDLayoutPtn, fp4x2_e1m2_t>(4, 7);
    CHECK_THROWS_WITH_AS(nibbles.Slice(MakeCoord(1, 0), MakeShape(1, 2)), doctest::Contains("4-bit"), LayoutError);
    CHECK(nibbles.Slice(MakeCoord(2, 0), MakeShape(1, 2)).Data().Get() == nibbles.Data().Get() + 7);
}

} // namespace

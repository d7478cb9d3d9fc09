// Views of tensors over the host's memory. Each element holds its own offset.
#include <cstring>
#include <numeric>
#include <ostream>
#include <random>
#include <vector>

#include <fractile/numeric.hpp>

#include "algebra/refused.hpp"
#include "algebra/typed.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

int* Numbers()
{
    static std::vector<int> numbers(1 << 14);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers.data();
}

template <class Tensor>
using PatternOf = GetLayoutPattern<typename Tensor::layoutType>;

TEST_CASE("marks choose the modes of a view, and without one a coordinate is still an origin")
{
    const auto tensor = MakeTensor(Numbers(), "((2,3),4):((1,20),3)"_m);
    for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 3; ++j) {
            for (int k = 0; k < 4; ++k) {
                const int offset = i + 20 * j + 3 * k;
                CHECK(tensor(_, k)[i + 2 * j] == offset);
                CHECK(tensor(MakeCoord(i, _), k)[j] == offset);
                CHECK(tensor(MakeCoord(_, j), _)[MakeCoord(i, k)] == offset);
                CHECK(tensor(MakeCoord(i, j), k)[0] == offset);
                CHECK(DomainOffset(MakeCoord(MakeCoord(0, j), 0), tensor)[MakeCoord(i, k)] == offset);
                CHECK(Group<1, 3>(Flatten(tensor))[MakeCoord(i, MakeCoord(j, k))] == offset);
            }
        }
    }
    CHECK((Size<0>(tensor) == 6 && Rank(tensor) == 2 && Cosize(tensor) == 51 && GetStride<1>(tensor) == 3));
    CHECK_REFUSED(tensor(_, 4), "Slice got the coordinate 4 where there are 4 positions");
    CHECK_REFUSED(tensor(MakeCoord(-1, _), 0), "the coordinate -1");
}

TEST_CASE("one matrix of a batch keeps its pattern")
{
    const auto batch = MakeTensor(Numbers(), MakeFrameLayout<ScaleANDLayoutPtn>(3, 4, 6));
    const auto matrix = batch(2, MakeCoord(_, _));
    static_assert(std::is_same_v<PatternOf<decltype(matrix)>, ScaleANDLayoutPtn>);
    CHECK(matrix[MakeCoord(1, 5)] == 2 * 24 + 6 + 5);
}

// Whatever lies inside the matrix is found, once, where the identity tensor says.
template <class Rows, class Columns>
void CheckIdentity(Rows rows, Columns columns)
{
    const auto shape = MakeShape(rows, columns);
    const auto data = MakeTensor(Numbers(), shape);
    const auto places = MakeIdentityTensor(shape);
    const auto tiler = MakeShape(_4{}, _6{});
    const auto workers = MakeLayout(MakeShape(_2{}, _3{}));
    const auto grid = CeilDivide(shape, tiler);
    std::vector<int> visits(Size(shape));
    for (size_t tile = 0; tile < Size(grid); ++tile) {
        const auto corner = ElemScale(Idx2Crd(tile, grid), tiler);
        CHECK(LocalTile(places, tiler, tile)[MakeCoord(3, 5)] == MakeCoord(Get<0>(corner) + 3, Get<1>(corner) + 5));
        for (int worker = 0; worker < 6; ++worker) {
            const auto mine = LocalPartition(LocalTile(data, tiler, tile), workers, worker);
            const auto where = LocalPartition(LocalTile(places, tiler, tile), workers, worker);
            for (size_t i = 0; i < Size(mine); ++i) {
                if (ElemLess(where[i], shape)) {
                    CHECK(mine[i] == data[where[i]]);
                    ++visits[mine[i]];
                }
            }
        }
    }
    CHECK(visits == std::vector<int>(Size(shape), 1));
}

TEST_CASE("an identity tensor tiles like data, and counts on past the edge")
{
    CheckIdentity(_10{}, _7{});
    CheckIdentity(_1{}, 8);
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
        const auto rows = static_cast<int>(1 + random() % 9);
        CheckIdentity(rows, static_cast<int>(1 + random() % 14));
    }
    const auto nested = MakeIdentityTensor(MakeShape(MakeShape(2, 3), 4));
    CHECK(nested(MakeCoord(1, _), 3)[2] == MakeCoord(MakeCoord(1, 2), 3));
    CHECK(Composition(nested, MakeLayout(3, 2))[2] == MakeCoord(MakeCoord(0, 2), 0));
    CHECK(MakeIdentityTensor(9)[4] == 4);
    CHECK(MakeIdentityTensor(MakeShape(9, 9)).Slice(MakeCoord(7, 2), MakeShape(4, 4))[3] == MakeCoord(8, 3));
}

TEST_CASE("LocalTile keeps the marked modes of the grid, and projects a tiler")
{
    const auto a = MakeTensor(Numbers(), MakeShape(8, 12));
    const auto tiler = MakeShape(_4{}, _5{}, _3{});
    const auto panel = LocalTile(a, tiler, MakeCoord(1, 9, _), MakeCoord(_1{}, _, _1{}));
    CHECK(panel.Shape() == MakeShape(4, 3, 4));
    CHECK(panel(_, _, 2)[MakeCoord(1, 2)] == 5 * 12 + 8);
    static_assert(std::is_same_v<PatternOf<decltype(panel(_, _, 2))>, NDLayoutPtn>);
    CHECK(LocalTile(a, MakeShape(_2{}), MakeCoord(3))[MakeCoord(1, 7)] == 7 * 12 + 7);

    const auto share = LocalPartition(a, MakeLayout(MakeShape(_2{}, _4{})), 6, MakeCoord(_, _1{}));
    CHECK(share.Shape() == MakeShape(2, 12));
    CHECK(share[MakeCoord(1, 3)] == 6 * 12 + 3);
}

TEST_CASE("a tensor over a swizzled layout is tiled and sliced under the swizzle")
{
    const Swizzle<3, 0, 3> swizzle;
    const auto tensor = MakeTensor(Numbers(), Composition(swizzle, MakeFrameLayout<NDLayoutPtn>(8, _8{})));
    for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j) {
            const int offset = 8 * i + (i ^ j);
            CHECK(tensor[MakeCoord(i, j)] == offset);
            CHECK(tensor(i, _)[j] == offset);
            CHECK(tensor.Slice(MakeCoord(i, j), MakeShape(2, 2))[0] == offset);
            CHECK(LocalTile(tensor, MakeShape(2, _4{}), MakeCoord(i / 2, j / 4))[MakeCoord(i % 2, j % 4)] == offset);
        }
    }
    const int rows[] = {5, 0, 2};
    const auto gather =
        MakeComposedLayout([&](int64_t at) { return 8 * rows[at / 8] + at % 8; }, _0{}, "(3,8):(8,1)"_s);
    CHECK(MakeTensor(Numbers(), gather)(2, _)[3] == 19);
}

TEST_CASE("Recast sees the same bytes")
{
    alignas(8) uint8_t bytes[4][24];
    std::iota(&bytes[0][0], &bytes[0][0] + sizeof bytes, 0);
    const auto tensor = MakeTensor(&bytes[0][0], MakeShape(4, 16), MakeStride(24, _1{}));
    const auto words = Recast<uint32_t>(tensor);
    CHECK(words.Layout() == "(4,4):(6,1)"_s);
    CHECK(std::memcmp(&words[MakeCoord(3, 2)], &bytes[3][8], 4) == 0);
    CHECK(Recast<uint8_t>(words).Layout() == tensor.Layout());
    CHECK(Recast<fp4x2_e2m1_t>(tensor).Layout() == "(4,32):(48,1)"_s);
    CHECK_REFUSED(Recast<uint32_t>(tensor.Slice(MakeCoord(0, 2), MakeShape(4, 8))), "2 bytes past a multiple of 4");
    CHECK_REFUSED(Recast<uint32_t>(tensor(_, 0)), "must fill a wide element");

    const auto halves = Recast<int16_t>(MakeTensor(Numbers(), MakeFrameLayout<NZLayoutPtn, int>(32, 16)));
    static_assert(std::is_same_v<PatternOf<decltype(halves)>, NZLayoutPtn>);
    CHECK(halves.Layout() == MakeFrameLayout<NZLayoutPtn, int16_t>(32, 32));
}

TEST_CASE("the logical shape follows slices and tiles")
{
    const auto nz = MakeFrameTensor<NZLayoutPtn>(Numbers(), 33, _24{});
    CHECK(LogicalShape(nz) == MakeShape(33, 24));
    CHECK(LogicalShape(nz.Tensor()) == MakeShape(48, 32));
    for (int row = 0; row <= 48; row += 16) {
        const auto slice = nz.Slice(MakeCoord(row, 16), MakeShape(16, 16));
        CHECK(LogicalShape(slice) == MakeShape(std::max(0, std::min(16, 33 - row)), 8));
        CHECK(slice.Layout() == nz.Tensor().Slice(MakeCoord(row, 16), MakeShape(16, 16)).Layout());
    }
    CHECK(LogicalShape(LocalTile(nz, MakeShape(_32{}, _16{}), MakeCoord(1, 1))) == MakeShape(1, 8));
    CHECK(LogicalShape(MakeFrameTensor<ZNLayoutPtn>(Numbers(), 2, 5, 7)) == MakeShape(2, MakeShape(5, 7)));
    CHECK_REFUSED(WithLogicalShape(nz, MakeShape(49, 8)), "the extent 49 for a mode of 48");
}

} // namespace
} // namespace fractile::test

// LocalTile, LocalPartition and the ranges of tiles. Each element holds its own offset.
#include <numeric>
#include <vector>

#include <fractile/tiles.hpp>

#include "algebra/refused.hpp"
#include "support/layouts.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

template <class Layout>
auto Numbered(const Layout& layout)
{
    static std::vector<int> numbers(1 << 15);
    std::iota(numbers.begin(), numbers.end(), 0);
    return MakeTensor(MakeMemPtr<Location::GM>(numbers.data()), layout);
}

template <class Tensor>
using PatternOf = GetLayoutPattern<typename Tensor::layoutType>;

template <class Tile, class Tensor>
bool ShowsPartOf(const Tile& tile, const Tensor& tensor, size_t top, size_t left)
{
    bool same = true;
    for (size_t row = 0; row < Size<0>(tile.Layout()); ++row) {
        for (size_t column = 0; column < Size<1>(tile.Layout()); ++column) {
            same = same && tile[MakeCoord(row, column)] == tensor[MakeCoord(top + row, left + column)];
        }
    }
    return same;
}

template <class Pattern, class Tensor, class Rows, class Columns>
void CheckLocalTiles(const Tensor& tensor, Rows rows, Columns columns)
{
    for (size_t down = 0; down < Size<0>(tensor.Layout()) / rows; ++down) {
        for (size_t across = 0; across < Size<1>(tensor.Layout()) / columns; ++across) {
            auto tile = LocalTile(tensor, MakeShape(rows, columns), MakeCoord(down, across));
            static_assert(Std::is_same_v<PatternOf<decltype(tile)>, Pattern>);
            CHECK(tile.Size() == rows * columns);
            CHECK(ShowsPartOf(tile, tensor, down * rows, across * columns));
            if constexpr (!Std::is_same_v<Pattern, Std::ignore_t>) {
                CheckLayoutPattern<decltype(tile)>();
                CHECK(tile.Layout() == tensor.Slice(MakeCoord(0, 0), MakeShape(rows, columns)).Layout());
            }
        }
    }
}

TEST_CASE("a tile that ends in the last fractal covers its mode")
{
    const auto weights = Numbered(MakeFrameLayout<NZLayoutPtn, int8_t>(75, 200));
    const auto panel = weights.Slice(MakeCoord(0, 0), MakeShape(75, 128)).Layout();
    const auto panels = Tiles(weights, MakeShape(75, 128));
    CHECK(panels.size() == 2);
    CHECK(panels[0].tile.Layout() == panel);
    CHECK(LocalTile(weights, MakeShape(75, 128), MakeCoord(0, 1)).Layout() == panel);
    CHECK(LocalTile(weights, MakeShape(16, 200), MakeCoord(4, 0))[MakeCoord(1, 199)] == weights[MakeCoord(65, 199)]);
    CHECK_REFUSED(Tiles(weights, MakeShape(63, 128)), "splits fractals of 16");
}

TEST_CASE("the tiles of a sized tensor and of an identity tensor end where the data does")
{
    const auto nz = WithLogicalShape(Numbered(MakeFrameLayout<NZLayoutPtn>(40, 70)), MakeShape(40, 70));
    const auto places = Tiles(MakeIdentityTensor(MakeShape(40, 70)), MakeShape(32, _32{}));
    size_t index = 0;
    size_t elements = 0;
    for (const auto& [tile, coord] : Tiles(nz, MakeShape(32, _32{}))) {
        const auto place = places[index++].tile;
        CHECK(LogicalShape(tile) == place.Shape());
        for (const auto& inside : Coords(LogicalShape(tile))) {
            CHECK(tile[inside] == nz[place[inside]]);
            ++elements;
        }
    }
    CHECK(elements == 40 * 70);
    CHECK(Tiles(nz, MakeShape(40, 64)).size() == 2);
    CHECK_REFUSED(Tiles(nz, MakeShape(39, 64)), "splits fractals of 16");
}

TEST_CASE("LocalTile by a shape keeps the pattern, unless it splits a fractal")
{
    const auto nz = Numbered(MakeFrameLayout<NZLayoutPtn>(64, 96));
    CheckLocalTiles<NZLayoutPtn>(nz, _32{}, _32{});
    CheckLocalTiles<NZLayoutPtn>(nz, 16, 48);
    CheckLocalTiles<Std::ignore_t>(nz, _8{}, _4{});
    CheckLocalTiles<ZNLayoutPtn>(Numbered(MakeFrameLayout<ZNLayoutPtn, float>(_32{}, _64{})), _8{}, _32{});
    CheckLocalTiles<NDExtLayoutPtn>(Numbered(MakeFrameLayout<NDExtLayoutPtn>(9, 10)), 3, _5{});
    CheckLocalTiles<DNLayoutPtn>(Numbered(MakeFrameLayout<DNLayoutPtn>(9, 10)), _3{}, 2);
    CHECK_REFUSED(LocalTile(nz, MakeShape(8, 16), MakeCoord(0, 0)), "splits fractals of 16");

    const auto batch = Numbered(MakeFrameLayout<NZLayoutPtn>(4, 32, 32));
    auto part = LocalTile(batch, MakeShape(2, MakeShape(16, 32)), MakeCoord(1, MakeCoord(1, 0)));
    static_assert(Std::is_same_v<PatternOf<decltype(part)>, NZLayoutPtn>);
    CHECK(TextOf(part.Layout()) == "(2,((16,1),(16,2))):(1024,((16,256),(1,512)))");
    CHECK(part[0] == 2 * 1024 + 256);
}

TEST_CASE("LocalTile takes any tiler, overhangs, keeps the cache mode and refuses a tile that does not exist")
{
    auto matrix = Numbered(MakeLayout(MakeShape(8, 10)));
    matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    const auto comb = LocalTile(matrix, MakeTile(MakeLayout(MakeShape(_4{}), MakeStride(_2{})), _4{}), MakeCoord(1, 2));
    CHECK(TextOf(comb.Layout()) == "(4,4):(20,1)");
    CHECK(comb[0] == 18);
    CHECK(comb.Engine().GetCacheMode() == matrix.Engine().GetCacheMode());
    CHECK(LocalTile(matrix, MakeShape(4, 5), 3)[0] == 45);
    CHECK(LocalTile(matrix, MakeShape(4), MakeCoord(1, 7))[3] == 77);
    CHECK_REFUSED(LocalTile(matrix, MakeShape(4, 4), MakeCoord(0, 3)), "coordinate 3 where there are 3 tiles");
    CHECK_REFUSED(LocalTile(matrix, MakeShape(4, 4), MakeCoord(-1, 0)), "coordinate -1");
}

TEST_CASE("LocalPartition gives each worker the elements under its cell")
{
    const auto matrix = Numbered(MakeLayout(MakeShape(8, 6)));
    const auto check = [&](const auto& workers) {
        for (int row = 0; row < 8; ++row) {
            for (int column = 0; column < 6; ++column) {
                const auto share = LocalPartition(matrix, workers, workers(MakeCoord(row % 2, column % 3)));
                CHECK(share.Size() == 8);
                CHECK(share[MakeCoord(row / 2, column / 3)] == row * 6 + column);
            }
        }
    };
    check(MakeLayout(MakeShape(_2{}, _3{})));
    check(MakeLayout(MakeShape(2, 3), MakeStride(1, 2)));
    CHECK_REFUSED(LocalPartition(matrix, MakeLayout(MakeShape(2, 3)), 6), "6 workers");
    CHECK_REFUSED(LocalPartition(matrix, MakeLayout(MakeShape(2, 3), MakeStride(4, 1)), 0), "one-to-one");
}

template <class Range>
std::string Listed(Range&& coords)
{
    std::string text;
    for (const auto& coord : coords) {
        text += TextOf(coord);
    }
    return text;
}

TEST_CASE("coordinates come in row, column and swizzled order")
{
    CHECK(Listed(Coords(MakeShape(2, 3))) == "(0,0)(0,1)(0,2)(1,0)(1,1)(1,2)");
    CHECK(Listed(Coords(MakeShape(_2{}, 3), ColumnOrder{})) == "(0,0)(1,0)(0,1)(1,1)(0,2)(1,2)");
    CHECK(Listed(Coords(MakeShape(4, 2), SwizzledOrder{3, 0})) == "(0,0)(1,0)(2,0)(0,1)(1,1)(2,1)(3,1)(3,0)");
    CHECK(Listed(Coords(MakeShape(2, 4), SwizzledOrder{3, 1})) == "(0,0)(0,1)(0,2)(1,0)(1,1)(1,2)(1,3)(0,3)");
    CHECK(Listed(Coords(MakeShape(2, MakeShape(1, 2)))) == "(0,(0,0))(0,(0,1))(1,(0,0))(1,(0,1))");
    CHECK(Listed(Coords(3)) == "012");
    CHECK(Listed(Coords(MakeShape(3, 0))) == "");
    CHECK(Listed(Coords(MakeShape(0, 3))) == "");
    CHECK(Listed(Coords(MakeShape(3, 0), SwizzledOrder{})) == "");
    CHECK_REFUSED(Coords(MakeShape(2, -1)), "negative");
    CHECK_REFUSED(Coords(MakeShape(2, 2), SwizzledOrder{0, 0}), "at least 1");
}

// Stepping, jumping and Slice must agree, and the tiles must cover each element once.
template <class Tensor, class Order>
void CheckTiles(const Tensor& tensor, size_t rows, size_t columns, Order order)
{
    const auto tiles = Tiles(tensor, MakeShape(rows, columns), order);
    using Range = std::remove_const_t<decltype(tiles)>;
    static_assert(ranges::random_access_range<Range> && ranges::sized_range<Range> && ranges::view_<Range>);
    std::vector<int> visits(Cosize(tensor.Layout()));
    std::ptrdiff_t index = 0;
    for (const auto& [tile, coord] : tiles) {
        const auto slice =
            tensor.Slice(MakeCoord(Get<0>(coord) * rows, Get<1>(coord) * columns), MakeShape(rows, columns));
        CHECK((tile.Data() == slice.Data() && tile.Layout() == slice.Layout()));
        CHECK(tiles[index].tile.Data() == tile.Data());
        CHECK((*(tiles.end() - (tiles.size() - index))).coord == coord);
        for (size_t i = 0; i < tile.Size(); ++i) {
            ++visits[tile[i]];
        }
        ++index;
    }
    CHECK(index == tiles.size());
    CHECK(visits == std::vector<int>(visits.size(), 1));
}

TEST_CASE("tiles are clamped slices that cover the tensor once")
{
    for (const int rows : {0, 1, 7, 12}) {
        for (const int columns : {0, 1, 10, 11}) {
            const auto matrix = Numbered(MakeFrameLayout<NDExtLayoutPtn>(rows, columns));
            CheckTiles(matrix, 3, 5, RowOrder{});
            CheckTiles(matrix, 1, 20, RowOrder{});
            CheckTiles(matrix, 3, 5, ColumnOrder{});
            CheckTiles(matrix, 2, 3, SwizzledOrder{4, 0});
            CheckTiles(matrix, 2, 2, SwizzledOrder{2, 1});
        }
    }
    const auto nz = Numbered(MakeFrameLayout<NZLayoutPtn>(40, 70));
    CheckTiles(nz, 32, 48, RowOrder{});
    CHECK_REFUSED(Tiles(nz, MakeShape(16, 24)), "splits fractals of 16");
    CHECK_REFUSED(Tiles(nz, MakeShape(0, 16)), "at least 1");

    const auto batches = Tiles(Numbered(MakeFrameLayout<NDLayoutPtn>(3, 4, 5)), MakeShape(_2{}, MakeShape(_3{}, _5{})));
    CHECK(batches.size() == 4);
    CHECK(TextOf(batches.back().tile.Layout()) == "(1,(1,5)):(20,(5,1))");
    CHECK(batches.back().tile[0] == 55);
}

TEST_CASE("ranges of tiles compose with zip, stride and drop")
{
    namespace views = ranges::views;
    CHECK(Listed(Coords(MakeShape(3, 3)) | views::drop(1) | views::stride(3)) == "(0,1)(1,1)(2,1)");
    CHECK(Listed(Coords(MakeShape(3, 3)) | views::drop(2) | views::stride(4)) == "(0,2)(2,0)");
    CHECK(Listed(Coords(MakeShape(2, 2)) | views::drop(9) | views::stride(2)) == "");
    const auto a = Numbered(MakeLayout(MakeShape(2, 10)));
    const auto b = Numbered(MakeLayout(MakeShape(10, 3)));
    std::string text;
    for (const auto& [left, right] : views::zip(Tiles(a, MakeShape(2, 4)), Tiles(b, MakeShape(4, 3)))) {
        text += TextOf(left.tile.Shape()) + TextOf(right.tile.Shape()) + std::to_string(right.tile[0]) + " ";
    }
    CHECK(text == "(2,4)(4,3)0 (2,4)(4,3)12 (2,2)(2,3)24 ");
}

} // namespace
} // namespace fractile::test

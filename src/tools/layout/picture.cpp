// Finds the offset, the tile, the fractal and the owner of each cell of a picture.
#include "tools/layout/picture.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/algebra/host/dynamic_operations.hpp>
#include <fractile/algebra/host/predicates.hpp>
#include <fractile/algebra/operations.hpp>

#include "tools/layout/calculator.hpp"

namespace fractile::layout {
namespace {

namespace Te = AscendC::Te;
using algebra::Kind;
using algebra::Node;

// Which tile or fractal a cell lies in. Neighbours differ in `colour`, and in `odd` as the squares of a chessboard do.
struct Place {
    void AddAxis(int64_t position, int64_t count)
    {
        number += position * places;
        places *= count;
        colour = static_cast<int>((colour * 3 + position) % kColours);
        odd = odd != (position % 2 == 1);
    }

    int64_t number = 0;
    int64_t places = 1;
    int colour = 0;
    bool odd = false;
};

// Which tile holds each index below `size`, by a tiler that is one layout.
std::vector<int64_t> TileOfEachIndex(int64_t size, const Node* tiler)
{
    // A tile and its complement reach each index once, so the inverse splits an index into a cell and a tile.
    const DynamicLayout cells = Te::Filter(DynamicLayout(algebra::TreeAt(tiler)));
    const DynamicLayout split = Te::LeftInverse(cells);
    const int64_t perTile = cells.Size();
    const int64_t span = split.Size();
    const int64_t startsInSpan = span / perTile;
    std::vector<int64_t> tiles(size);
    for (int64_t index = 0; index < size; ++index) {
        tiles[index] = index / span * startsInSpan + split(index % span) / perTile;
    }
    return tiles;
}

// `weight` is the distance in the layout's indices between neighbours along `mode`.
void PlaceInTiles(std::vector<Place>& places, const Node* mode, const Node* tiler, int64_t weight)
{
    if (tiler->kind == Kind::ByMode) {
        const Node* part = algebra::FirstMode(mode);
        for (const Node* entry = tiler + 1; entry != Next(tiler); entry = Next(entry), part = Next(part)) {
            PlaceInTiles(places, part, entry, weight);
            weight *= SizeOf(part);
        }
        return;
    }
    const std::vector<int64_t> tiles = TileOfEachIndex(SizeOf(mode), tiler);
    const int64_t count = std::ranges::max(tiles) + 1;
    for (size_t index = 0; index < places.size(); ++index) {
        places[index].AddAxis(tiles[index / weight % tiles.size()], count);
    }
}

// The shape of a fractal as a tiler. A mode with no inner part lies in one fractal from end to end.
algebra::Tree FractalOf(const Node* layout)
{
    algebra::Tree fractal{};
    const int tuple = fractal.Open(Kind::ByMode);
    for (const Node* mode = algebra::FirstMode(layout); mode != Next(layout); mode = Next(mode)) {
        const int64_t inner = SizeOf(algebra::FirstMode(mode));
        fractal.AddLeaf(inner > 1 ? inner : SizeOf(mode), 1);
    }
    fractal.Close(tuple);
    return fractal;
}

// Tiles depend on the shape alone, so they can be drawn even where no layout gives their offsets.
void RequireModes(const Node* mode, const Node* tiler)
{
    if (tiler->kind != Kind::ByMode) {
        return;
    }
    if (RankOf(tiler) > RankOf(mode)) {
        algebra::RefuseCall("Tile", algebra::ShortText(mode).Get(), algebra::ShortText(tiler).Get(),
                            {algebra::Condition::TilerRank, false, RankOf(tiler), RankOf(mode)});
    }
    for (int entry = 0; entry < RankOf(tiler); ++entry) {
        RequireModes(ModeOf(mode, entry), ModeOf(tiler, entry));
    }
}

// Where each cell lies along one mode of the grid of tiles. A mode that the tiler leaves alone counts elements.
std::vector<Place> PlacesAlong(int mode, const DynamicLayout& layout, const Node* tiler)
{
    const Node* root = layout.Nodes().Root();
    std::vector<Place> places(layout.Size());
    if (tiler != nullptr && tiler->kind != Kind::ByMode) {
        PlaceInTiles(places, root, tiler, 1);
        return places;
    }
    int64_t weight = 1;
    for (int earlier = 0; earlier < mode; ++earlier) {
        weight *= SizeOf(ModeOf(root, earlier));
    }
    constexpr Node kElement = {Kind::Leaf, 0, 1, 1, 1};
    PlaceInTiles(places, ModeOf(root, mode), tiler != nullptr && mode < RankOf(tiler) ? ModeOf(tiler, mode) : &kElement,
                 weight);
    return places;
}

void RequireWorkers(const DynamicLayout& workers, int modes)
{
    if (!Te::IsCompact(workers)) {
        detail::Refuse("--partition got %s; the workers must map one-to-one onto [0, %lld)",
                       algebra::ShortText(workers.Nodes().Root()).Get(), detail::Printable(workers.Size()));
    }
    if (workers.Rank() > modes) {
        detail::Refuse("--partition got %s, which has %d modes; what it shares out has only %d",
                       algebra::ShortText(workers.Nodes().Root()).Get(), workers.Rank(), modes);
    }
}

std::string SharesOf(const Picture& picture, int64_t workers)
{
    std::map<int64_t, int64_t> shares;
    for (const Cell& cell : picture.cells) {
        ++shares[cell.number];
    }
    int64_t fewest = std::ssize(shares) < workers ? 0 : INT64_MAX;
    int64_t most = 0;
    for (const auto& [worker, share] : shares) {
        fewest = std::min(fewest, share);
        most = std::max(most, share);
    }
    return fmt::format("Workers: {}; elements for each: {}{}", workers, fewest,
                       fewest == most ? "" : fmt::format(" to {}", most));
}

} // namespace

int Picture::CellDigits() const
{
    const int64_t largest = std::max(std::ranges::max(cells, {}, &Cell::number).number, (columns - 1) * columnStep);
    return static_cast<int>(fmt::formatted_size("{}", largest));
}

Picture MakePicture(const DynamicLayout& layout, const std::optional<DynamicTiler>& tiler)
{
    const int64_t size = layout.Size();
    if (size > kMaxPictureCells) {
        throw std::invalid_argument(fmt::format("a picture has at most {} cells, and this layout has {}; draw one tile "
                                                "of it, from `fractile layout composition LAYOUT TILER`",
                                                kMaxPictureCells, size));
    }
    const Node* root = layout.Nodes().Root();
    const int64_t rows = layout.Rank() == 1 ? 1 : layout.Mode(0).Size();
    Picture picture = {.title = TextOf(layout), .rows = rows, .columns = size / rows, .cells = {}};

    std::vector<Place> fractals(size);
    std::vector<Place> tiles(size);
    PlaceInTiles(fractals, root, FractalOf(root).Root(), 1);
    if (tiler) {
        RequireModes(root, tiler->Nodes().Root());
        PlaceInTiles(tiles, root, tiler->Nodes().Root(), 1);
        picture.title += " in tiles of " + TextOf(*tiler);
    }
    for (int64_t index = 0; index < size; ++index) {
        picture.cells.push_back({.number = layout(index),
                                 .tile = tiles[index].number,
                                 .fractal = fractals[index].number,
                                 .colour = tiler ? tiles[index].colour : fractals[index].colour,
                                 .shaded = tiler && fractals[index].odd});
    }
    return picture;
}

void ShowOwners(Picture& picture, const DynamicLayout& layout, const std::optional<DynamicTiler>& tiler,
                const DynamicLayout& workers)
{
    const Node* tile = tiler ? tiler->Nodes().Root() : nullptr;
    RequireWorkers(workers, tile != nullptr && tile->kind != Kind::ByMode ? 1 : layout.Rank());
    std::vector<int64_t> owners(picture.cells.size());
    for (int mode = 0; mode < workers.Rank(); ++mode) {
        const DynamicLayout along = workers.Mode(mode);
        const std::vector<Place> places = PlacesAlong(mode, layout, tile);
        for (size_t index = 0; index < owners.size(); ++index) {
            owners[index] += along(places[index].number % along.Size());
        }
    }
    for (size_t index = 0; index < owners.size(); ++index) {
        picture.cells[index].Label(owners[index], owners[index]);
    }
    picture.title += ", by owner among " + TextOf(workers);
    picture.notes.push_back(SharesOf(picture, workers.Size()));
}

} // namespace fractile::layout

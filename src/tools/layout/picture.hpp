// A layout as a grid of numbers, and the two ways of drawing one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fractile/algebra/host/dynamic_layout.hpp>

namespace fractile::layout {

inline constexpr int64_t kMaxPictureCells = 65536;
inline constexpr int kColours = 8;

struct Cell {
    // Shows `shown` in the fill numbered `fill`. Any 2 * kColours consecutive fills differ.
    void Label(int64_t shown, int64_t fill)
    {
        number = shown;
        colour = static_cast<int>(fill % kColours);
        shaded = fill / kColours % 2 != 0;
    }

    int64_t number;  // its offset, until it is labelled with its owner or its bank
    int64_t tile;    // 0 without a tiler
    int64_t fractal; // 0 without fractals
    int colour;      // of the tile, or without a tiler of the fractal; below kColours
    bool shaded;     // every other fractal of a tile
};

enum class Border : uint8_t { None, Fractal, Tile };

constexpr Border BorderBetween(const Cell& a, const Cell& b)
{
    if (a.tile != b.tile) {
        return Border::Tile;
    }
    return a.fractal != b.fractal ? Border::Fractal : Border::None;
}

// Mode 0 runs down and the other modes across; a single mode runs across. The first entry of a nested mode is one side
// of a fractal.
struct Picture {
    const Cell& At(int64_t row, int64_t column) const { return cells[column * rows + row]; }

    // The most digits that the number of a cell or of a column has.
    int CellDigits() const;

    std::string title;
    int64_t rows;
    int64_t columns;
    std::vector<Cell> cells; // column by column
    int64_t rowStep = 1;     // how many of the layout's rows and columns one cell stands for
    int64_t columnStep = 1;
    std::vector<std::string> notes = {}; // lines under the grid
};

// Throws std::invalid_argument past kMaxPictureCells, and LayoutError if the tiler does not divide the shape.
Picture MakePicture(const DynamicLayout& layout, const std::optional<DynamicTiler>& tiler);

// Labels each cell of that picture with the worker to whom LocalPartition gives it or, with a tiler, its whole tile.
void ShowOwners(Picture& picture, const DynamicLayout& layout, const std::optional<DynamicTiler>& tiler,
                const DynamicLayout& workers);

std::string DrawForTerminal(const Picture& picture, bool coloured);
std::string DrawSvg(const Picture& picture);

} // namespace fractile::layout

// A layout as a grid of offsets, and the two ways of drawing one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fractile/algebra/dynamic_layout.hpp>

namespace fractile::layout {

inline constexpr int64_t kMaxPictureCells = 65536;

struct Cell {
    int64_t offset;
    int64_t tile;    // 0 without a tiler
    int64_t fractal; // 0 without fractals
    int colour;      // of the tile, or without a tiler of the fractal; below kColours
    bool shaded;     // every other fractal of a tile
};

inline constexpr int kColours = 8;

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

    // The most digits that an offset or a column's number has.
    int CellDigits() const;

    std::string title;
    int64_t rows;
    int64_t columns;
    std::vector<Cell> cells; // by index into the layout
};

// Throws std::invalid_argument past kMaxPictureCells, and LayoutError if the tiler does not divide the shape.
Picture MakePicture(const DynamicLayout& layout, const std::optional<DynamicTiler>& tiler);

std::string DrawForTerminal(const Picture& picture, bool coloured);
std::string DrawSvg(const Picture& picture);

} // namespace fractile::layout

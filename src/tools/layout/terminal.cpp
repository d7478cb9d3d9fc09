// A picture as lines of text: `|` and `-` part tiles, or fractals if there are no tiles; else `:` and `.` part those.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "tools/layout/picture.hpp"

namespace fractile::layout {
namespace {

// Pale colours of the 256-colour palette, plain and shaded.
constexpr std::array<std::array<int, 2>, kColours> kBackgrounds = {
    {{153, 111}, {223, 216}, {194, 151}, {225, 218}, {230, 229}, {189, 147}, {195, 116}, {254, 251}}};

class Terminal {
public:
    Terminal(const Picture& picture, bool coloured)
        : picture_(picture), coloured_(coloured), width_(picture.CellDigits()),
          margin_(static_cast<int>(fmt::formatted_size("{}", (picture.rows - 1) * picture.rowStep))),
          tiled_(std::ranges::max(picture.cells, {}, &Cell::tile).tile > 0)
    {
        // A rule runs from edge to edge, so it takes the strongest border along it.
        before_.assign(picture.columns + 1, Border::None);
        above_.assign(picture.rows + 1, Border::None);
        for (int64_t column = 0; column < picture.columns; ++column) {
            for (int64_t row = 0; row < picture.rows; ++row) {
                const Cell& cell = picture.At(row, column);
                Raise(before_[column], column == 0 ? Border::Tile : BorderBetween(cell, picture.At(row, column - 1)));
                Raise(above_[row], row == 0 ? Border::Tile : BorderBetween(cell, picture.At(row - 1, column)));
            }
        }
        before_.back() = Border::Tile;
        above_.back() = Border::Tile;
    }

    std::string Draw() const
    {
        std::string text = picture_.title + "\n";
        text += Line(
            "", [&](int64_t column) { return fmt::format(" {:>{}}", column * picture_.columnStep, width_); }, "  ",
            "  ");
        for (int64_t row = 0; row < picture_.rows; ++row) {
            text += Rule(above_[row]);
            text += Line(
                std::to_string(row * picture_.rowStep), [&](int64_t column) { return Entry(picture_.At(row, column)); },
                " |", " :");
        }
        text += Rule(above_.back());
        for (const std::string& note : picture_.notes) {
            text += note + "\n";
        }
        return text;
    }

private:
    void Raise(Border& rule, Border border) const
    {
        rule = std::max(rule, border == Border::Fractal && !tiled_ ? Border::Tile : border);
    }

    template <class EntryAt>
    std::string Line(const std::string& label, const EntryAt& entryAt, const char* strong, const char* weak) const
    {
        std::string line = fmt::format("{:>{}} {}", label, margin_, strong[1]);
        for (int64_t column = 0; column < picture_.columns; ++column) {
            line += entryAt(column);
            if (before_[column + 1] != Border::None) {
                line += before_[column + 1] == Border::Tile ? strong : weak;
            }
        }
        line.erase(line.find_last_not_of(' ') + 1);
        return line + "\n";
    }

    std::string Rule(Border border) const
    {
        if (border == Border::None) {
            return "";
        }
        const bool strong = border == Border::Tile;
        const auto dashes = [&](int64_t) { return std::string(width_ + 1, strong ? '-' : '.'); };
        return Line("", dashes, strong ? "-+" : ".|", strong ? "--" : ".:");
    }

    std::string Entry(const Cell& cell) const
    {
        const std::string number = fmt::format(" {:>{}}", cell.number, width_);
        return coloured_ ? fmt::format("\x1b[30;48;5;{}m{}\x1b[0m", kBackgrounds[cell.colour][cell.shaded], number)
                         : number;
    }

    const Picture& picture_;
    bool coloured_;
    int width_;
    int margin_;
    bool tiled_;
    std::vector<Border> before_; // each column, and the right edge
    std::vector<Border> above_;  // each row, and the bottom edge
};

} // namespace

std::string DrawForTerminal(const Picture& picture, bool coloured) { return Terminal(picture, coloured).Draw(); }

} // namespace fractile::layout

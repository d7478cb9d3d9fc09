// A picture as SVG. Its text is printed from numbers and parsed layouts, never copied from the user, so needs no
// escapes.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "tools/layout/picture.hpp"

namespace fractile::layout {
namespace {

// Plain and shaded.
constexpr std::array<std::array<const char*, 2>, kColours> kFills = {{{"#cfe3f7", "#a9cbee"},
                                                                      {"#fde0c2", "#f9c792"},
                                                                      {"#d3eecb", "#b0dea3"},
                                                                      {"#f8d3dd", "#f0b1c3"},
                                                                      {"#fbf3bf", "#f2e48c"},
                                                                      {"#e0d7f3", "#c7b8e8"},
                                                                      {"#c9eeea", "#9cded7"},
                                                                      {"#e8e4de", "#d2cbc1"}}};

// In pixels, for a monospaced font of 12.
constexpr int64_t kDigitWidth = 8;
constexpr int64_t kCellHeight = 22;
constexpr int64_t kBaseline = 15;
constexpr int64_t kPadding = 8;

class Svg {
public:
    explicit Svg(const Picture& picture)
        : picture_(picture), cellWidth_(std::max(kCellHeight, kDigitWidth * picture.CellDigits() + kPadding)),
          left_(kDigitWidth * static_cast<int64_t>(fmt::formatted_size("{}", (picture.rows - 1) * picture.rowStep)) +
                2 * kPadding)
    {
    }

    std::string Draw() const
    {
        int64_t letters = std::ssize(picture_.title);
        int64_t row = picture_.rows;
        std::string notes;
        for (const std::string& note : picture_.notes) {
            letters = std::max(letters, std::ssize(note));
            notes += fmt::format("<text x='{}' y='{}'>{}</text>\n", left_, Y(row++) + kBaseline + 2, note);
        }
        return fmt::format("<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
                           "font-family='monospace' font-size='12'>\n"
                           "<title>{2}</title>\n"
                           "<rect width='{0}' height='{1}' fill='white'/>\n"
                           "<text x='{3}' y='{4}' font-weight='bold'>{2}</text>\n",
                           std::max(X(picture_.columns), left_ + kDigitWidth * letters) + kPadding, Y(row) + kPadding,
                           picture_.title, left_, kBaseline + 2) +
               Fills() + Lines(Border::None, "white", 1) + Lines(Border::Fractal, "#555", 1) +
               Lines(Border::Tile, "black", 2) + Numbers() + notes + "</svg>\n";
    }

private:
    int64_t X(int64_t column) const { return left_ + column * cellWidth_; }
    static int64_t Y(int64_t row) { return (row + 2) * kCellHeight; }

    // Calls visit(first, end) for each longest stretch of [0, count) along which `key` stays the same.
    template <class Key, class Visit>
    static void ForEachStretch(int64_t count, const Key& key, const Visit& visit)
    {
        for (int64_t first = 0, end = 1; first < count; ++end) {
            if (end == count || key(end) != key(first)) {
                visit(first, end);
                first = end;
            }
        }
    }

    std::string Fills() const
    {
        std::string text;
        for (int64_t row = 0; row < picture_.rows; ++row) {
            const auto fill = [&](int64_t column) {
                const Cell& cell = picture_.At(row, column);
                return kFills[cell.colour][cell.shaded];
            };
            ForEachStretch(picture_.columns, fill, [&](int64_t first, int64_t end) {
                text += fmt::format("<rect x='{}' y='{}' width='{}' height='{}' fill='{}'/>\n", X(first), Y(row),
                                    X(end) - X(first), kCellHeight, fill(first));
            });
        }
        return text;
    }

    Border Above(int64_t row, int64_t column) const
    {
        const bool edge = row == 0 || row == picture_.rows;
        return edge ? Border::Tile : BorderBetween(picture_.At(row - 1, column), picture_.At(row, column));
    }

    Border Before(int64_t row, int64_t column) const
    {
        const bool edge = column == 0 || column == picture_.columns;
        return edge ? Border::Tile : BorderBetween(picture_.At(row, column - 1), picture_.At(row, column));
    }

    std::string Lines(Border border, const char* colour, int width) const
    {
        std::string path;
        for (int64_t row = 0; row <= picture_.rows; ++row) {
            const auto drawn = [&](int64_t column) { return Above(row, column) == border; };
            ForEachStretch(picture_.columns, drawn, [&](int64_t first, int64_t end) {
                path += drawn(first) ? fmt::format("M{} {}H{}", X(first), Y(row), X(end)) : "";
            });
        }
        for (int64_t column = 0; column <= picture_.columns; ++column) {
            const auto drawn = [&](int64_t row) { return Before(row, column) == border; };
            ForEachStretch(picture_.rows, drawn, [&](int64_t first, int64_t end) {
                path += drawn(first) ? fmt::format("M{} {}V{}", X(column), Y(first), Y(end)) : "";
            });
        }
        return fmt::format("<path stroke='{}' stroke-width='{}' stroke-linecap='square' d='{}'/>\n", colour, width,
                           path);
    }

    static std::string Number(int64_t x, int64_t row, int64_t number)
    {
        return fmt::format("<text x='{}' y='{}'>{}</text>", x, Y(row) + kBaseline, number);
    }

    std::string Numbers() const
    {
        std::string labels;
        std::string numbers;
        for (int64_t column = 0; column < picture_.columns; ++column) {
            labels += Number(X(column) + cellWidth_ / 2, -1, column * picture_.columnStep);
        }
        for (int64_t row = 0; row < picture_.rows; ++row) {
            labels += Number(left_ / 2, row, row * picture_.rowStep);
            for (int64_t column = 0; column < picture_.columns; ++column) {
                numbers += Number(X(column) + cellWidth_ / 2, row, picture_.At(row, column).number);
            }
            numbers += "\n";
        }
        return fmt::format("<g text-anchor='middle' fill='#777'>{}</g>\n<g text-anchor='middle'>\n{}</g>\n", labels,
                           numbers);
    }

    const Picture& picture_;
    int64_t cellWidth_;
    int64_t left_;
};

} // namespace

std::string DrawSvg(const Picture& picture) { return Svg(picture).Draw(); }

} // namespace fractile::layout

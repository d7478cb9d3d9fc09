// Follows each line of a fetch to its destination.
#include "device/check/extents/landing.hpp"

#include <algorithm>

namespace fractile::check {
namespace {

uint64_t BytesBefore(uint64_t end, uint64_t from) { return end - std::min(from, end); }

void AddLineToNz(std::vector<units::Range>& ranges, const isa::NdToNz& copy, isa::Address matrix, int64_t line,
                 int64_t inside)
{
    const int64_t size = copy.elementBytes;
    const int64_t c0 = kLineBytes / size;
    if (copy.columnMajor) {
        ranges.push_back(
            units::Range::Of(matrix + (line / c0 * copy.dstStripStep + line % c0 * size + inside * copy.dstRowStep),
                             size, {units::Loop{copy.rows - inside, copy.dstRowStep}}));
        return;
    }
    const auto columns = static_cast<int64_t>(copy.columns);
    for (int64_t column = inside; column < columns; column = (column / c0 + 1) * c0) {
        ranges.push_back(
            units::Range::Of(matrix + (column / c0 * copy.dstStripStep + line * copy.dstRowStep + column % c0 * size),
                             std::min(c0 - column % c0, columns - column) * size));
    }
}

std::vector<units::Range> LandingInNz(const isa::NdToNz& copy, uint64_t end)
{
    std::vector<units::Range> ranges;
    const auto lines = static_cast<int64_t>(copy.columnMajor ? copy.columns : copy.rows);
    const uint64_t length = copy.columnMajor ? copy.rows : copy.columns;
    for (int64_t matrix = 0; matrix < static_cast<int64_t>(copy.matrices.count); ++matrix) {
        for (int64_t line = 0; line < lines; ++line) {
            const uint64_t from = copy.src.offset + matrix * copy.matrices.srcStep + line * copy.srcPitch;
            if (const uint64_t inside = BytesBefore(end, from) / copy.elementBytes; inside < length) {
                AddLineToNz(ranges, copy, copy.dst + matrix * copy.matrices.dstStep, line,
                            static_cast<int64_t>(inside));
            }
        }
    }
    return ranges;
}

// A load from GM neither transposes nor repeats.
std::vector<units::Range> LandingOfFractals(const isa::Load2D& load, uint64_t end)
{
    std::vector<units::Range> ranges;
    for (int64_t column = 0; column < load.columns; ++column) {
        const std::vector<units::Range> strip = LandingOf(isa::Burst{load.dst + column * load.dstSteps.column,
                                                                     load.src + column * load.srcSteps.column,
                                                                     kFractalBytes,
                                                                     {load.rows, load.dstSteps.row, load.srcSteps.row}},
                                                          end);
        ranges.insert(ranges.end(), strip.begin(), strip.end());
    }
    return ranges;
}

} // namespace

std::vector<units::Range> LandingOf(const isa::Burst& fetch, uint64_t end)
{
    std::vector<units::Range> ranges;
    for (int64_t batch = 0; batch < static_cast<int64_t>(fetch.batches.count); ++batch) {
        for (int64_t line = 0; line < static_cast<int64_t>(fetch.lines.count); ++line) {
            const uint64_t from = fetch.src.offset + batch * fetch.batches.srcStep + line * fetch.lines.srcStep;
            if (const uint64_t inside = BytesBefore(end, from); inside < fetch.bytes) {
                const int64_t to = batch * fetch.batches.dstStep + line * fetch.lines.dstStep + fetch.padding.left;
                ranges.push_back(
                    units::Range::Of(fetch.dst + (to + static_cast<int64_t>(inside)), fetch.bytes - inside));
            }
        }
    }
    return ranges;
}

std::vector<units::Range> LandingOf(const units::Instruction& fetch, uint64_t end)
{
    if (const auto* burst = std::get_if<isa::Burst>(&fetch)) {
        return LandingOf(*burst, end);
    }
    if (const auto* copy = std::get_if<isa::NdToNz>(&fetch)) {
        return LandingInNz(*copy, end);
    }
    const auto* load = std::get_if<isa::Load2D>(&fetch);
    return load != nullptr ? LandingOfFractals(*load, end) : std::vector<units::Range>();
}

} // namespace fractile::check

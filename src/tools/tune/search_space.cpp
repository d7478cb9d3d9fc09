// Enumerates the tiles that a kernel may be built with.
#include <range/v3/view/cartesian_product.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>

#include <fractile/arch/table.hpp>
#include <fractile/numeric/integer.hpp>

#include "tools/tune/operations.hpp"

namespace fractile::tune {
namespace {

bool Fits(const Tile& tile, const Kernel& kernel, const Architecture& chip)
{
    constexpr uint64_t geluBytesPerResult = 5;
    constexpr uint64_t geluRoom = 192 * 1024;
    const uint64_t element = BitsOf(kernel.a.type) / 8;
    const uint64_t results = uint64_t{tile.m} * tile.n;
    return tile.l0K <= tile.l1K && 2 * element * tile.l1K * (tile.m + tile.n) <= chip.BytesOf(Space::L1) &&
           kernel.l0aStages * element * tile.m * tile.l0K <= chip.BytesOf(Space::L0A) &&
           2 * element * tile.n * tile.l0K <= chip.BytesOf(Space::L0B) &&
           sizeof(float) * results <= chip.BytesOf(Space::L0C) &&
           (kernel.kind != GemmKind::MatmulGelu || geluBytesPerResult * results <= geluRoom);
}

} // namespace

std::vector<Tile> TilesOf(const Kernel& kernel, const SearchSpace& space, uint32_t architecture)
{
    namespace views = ranges::views;
    const uint32_t step = StepOf(kernel);
    const auto steps = [&](const Interval& sizes) {
        return views::iota(DivideUp(sizes.least, step), sizes.most / step + 1);
    };
    const auto toTile = [&](const auto& point) {
        const auto [m, n, l1K, l0K] = std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>(point);
        return Tile{m * step, n * step, l1K * step, l0K * step};
    };
    const Architecture& chip = ArchitectureOf(architecture);
    std::vector<Tile> tiles;
    for (const Tile tile :
         views::cartesian_product(steps(space[0]), steps(space[1]), steps(space[2]), steps(space[3])) |
             views::transform(toTile) |
             views::filter([&](const Tile& candidate) { return Fits(candidate, kernel, chip); })) {
        tiles.push_back(tile);
    }
    return tiles;
}

} // namespace fractile::tune

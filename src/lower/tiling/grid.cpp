// Tries each way to share the axes among the cores.
#include "lower/tiling/grid.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include <fractile/numeric/integer.hpp>

namespace fractile {
namespace {

// One axis of the product, and the extents that a block may have along it.
class BlockAxis {
public:
    BlockAxis(const GridRequest& request, int32_t Extents::*axis)
        : extent(request.shape.*axis), tile_(request.tile.*axis), fixed_(request.plan.block.*axis),
          tileIsFixed_(request.plan.tile.*axis != kChoose), alignment_(std::max(request.plan.blockUnit.*axis, 1)),
          unit_(request.unit.*axis), least_(std::clamp<int64_t>(request.plan.leastBlock.*axis, 1, extent)),
          most_(request.plan.mostBlock.*axis == kChoose ? extent : request.plan.mostBlock.*axis)
    {
    }

    bool IsFixed() const { return fixed_ != kChoose; }
    bool IsCapped() const { return !IsFixed() && most_ < extent; }

    bool Allows(int64_t block) const
    {
        return IsFixed() || (block >= least_ && block <= most_ && (block == extent || block % alignment_ == 0));
    }

    // The extent of a block if at most `cores` share the axis: whole tiles, as far as the bounds allow.
    int64_t ShareOf(int64_t cores) const
    {
        if (IsFixed()) {
            return fixed_;
        }
        const int64_t step = std::lcm(alignment_, unit_);
        const int64_t tiles = DivideUp(DivideUp(extent, tile_), cores) * tile_;
        const int64_t wanted =
            tiles >= least_ && tiles % alignment_ == 0 ? tiles : RoundUp(std::max(tiles, least_), step);
        for (const int64_t block : {std::min(extent, wanted), most_ / step * step, most_ / alignment_ * alignment_}) {
            if (Allows(block)) {
                return block;
            }
        }
        throw PlanError(fmt::format("no block of {} to {} elements is a multiple of {}; widen the range", least_, most_,
                                    alignment_));
    }

    // The blocks that divide the axis among at most `cores`. If `present` already divides it, only those of at
    // least half a tile count.
    std::vector<int64_t> EvenShares(int64_t present, int64_t cores) const
    {
        if (IsFixed()) {
            return {present};
        }
        const int64_t least = tileIsFixed_ ? tile_ : extent % present == 0 ? tile_ / 2 : 1;
        const int64_t unit = tileIsFixed_ && extent % tile_ == 0 ? tile_ : unit_;
        std::vector<int64_t> blocks;
        for (int64_t parts = 1; parts <= cores; ++parts) {
            const int64_t block = extent / parts;
            if (extent % parts == 0 && Allows(block) && (parts == 1 || (block >= least && block % unit == 0))) {
                blocks.push_back(block);
            }
        }
        return blocks;
    }

    const int64_t extent;

private:
    int64_t tile_;
    int64_t fixed_;
    bool tileIsFixed_;
    int64_t alignment_;
    int64_t unit_;
    int64_t least_;
    int64_t most_;
};

// Of two grids that are otherwise as good, the one that splits M wins, or N if C is in UB.
int64_t FavouredSplits(const TilingCase& product, int64_t rows, int64_t columns)
{
    return SpaceOf(product.c.position) == Space::UB ? columns : rows;
}

} // namespace

Grid GridOfTiles(const GridRequest& request)
{
    const TilingCase& product = request.plan.product;
    const BlockAxis m(request, &Extents::m), n(request, &Extents::n), k(request, &Extents::k);
    const int64_t cores = product.coreCount;
    const int64_t mostRows = product.a.InGm() ? std::min<int64_t>(cores, DivideUp(m.extent, request.tile.m)) : 1;
    Grid best;
    // Best is a grid whose blocks each get a core; then the most cores, the fewest parts of K, and the favoured split.
    std::tuple<bool, int64_t, int64_t, int64_t> bestRank;
    for (int64_t parts = 1; parts <= request.mostPartsOfK; ++parts) {
        const int64_t depth = k.IsFixed() ? k.ShareOf(1) : k.extent / parts;
        if ((parts > 1 && k.extent % (parts * request.unit.k) != 0) || !k.Allows(depth)) {
            continue;
        }
        for (int64_t down = 1; down <= std::min(mostRows, cores / parts); ++down) {
            Grid grid = {.m = m.ShareOf(down), .k = depth};
            const int64_t rows = DivideUp(m.extent, grid.m);
            const int64_t slices = DivideUp(k.extent, depth);
            grid.n = n.ShareOf(product.b.InGm() ? std::max<int64_t>(cores / slices / rows, 1) : 1);
            const int64_t columns = DivideUp(n.extent, grid.n);
            const bool fits = rows * columns <= cores / slices;
            grid.cores = fits ? rows * columns * slices : cores;
            const std::tuple rank(fits, fits ? grid.cores : -rows * columns, -parts,
                                  FavouredSplits(product, rows, columns));
            if (best.cores == 0 || rank > bestRank) {
                best = grid;
                bestRank = rank;
            }
        }
    }
    if (best.cores == 0) {
        throw PlanError(fmt::format("K is {}, and no equal part of it lies in the range for singleCoreK; widen the "
                                    "range, or let more cores split K",
                                    k.extent));
    }
    if (!std::get<0>(bestRank) && (m.IsCapped() || n.IsCapped())) {
        throw PlanError(fmt::format("{} blocks of {} x {} do not cover {} x {}; allow larger blocks or more cores",
                                    cores, best.m, best.n, m.extent, n.extent));
    }
    return best;
}

Grid EvenedOut(const GridRequest& request, const Grid& ragged)
{
    const TilingCase& product = request.plan.product;
    const BlockAxis m(request, &Extents::m), n(request, &Extents::n);
    if ((m.IsFixed() || m.extent % ragged.m == 0) && (n.IsFixed() || n.extent % ragged.n == 0)) {
        return ragged;
    }
    const int64_t slices = DivideUp(int64_t{request.shape.k}, ragged.k);
    const int64_t most = product.coreCount / slices;
    const std::vector<int64_t> widths = n.EvenShares(ragged.n, product.b.InGm() ? most : 1);
    Grid best = ragged;
    std::tuple<int64_t, int64_t, int64_t> bestRank = {ragged.cores / 2 + 1, INT64_MIN, 0};
    for (const int64_t height : m.EvenShares(ragged.m, product.a.InGm() ? most : 1)) {
        for (const int64_t width : widths) {
            const int64_t rows = DivideUp(m.extent, height);
            const int64_t columns = DivideUp(n.extent, width);
            if (rows * columns > most) {
                continue;
            }
            // More cores than the ragged grid has would only make the blocks thinner than a tile.
            const int64_t cores = rows * columns * slices;
            const std::tuple rank(std::min(cores, ragged.cores), -cores, FavouredSplits(product, rows, columns));
            if (rank > bestRank) {
                best = {height, width, ragged.k, cores};
                bestRank = rank;
            }
        }
    }
    return best;
}

} // namespace fractile

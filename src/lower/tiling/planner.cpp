// The planner's recipe: the tile, then the blocks, then the loads into L1.
#include "lower/tiling/planner.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>

#include <fmt/format.h>

#include <fractile/ops/cube.hpp>
#include <fractile/tiling/rules.hpp>
#include <fractile/tiling/tile_size.hpp>

#include "lower/tiling/describe.hpp"

namespace fractile {
namespace {

constexpr int64_t kPreferredRows = 128;
constexpr int64_t kPreferredColumns = 256;
constexpr int64_t kNBufferTiles = 3;

struct Grid {
    int64_t m = 0; // of a block
    int64_t n = 0;
    int64_t k = 0;
    int64_t cores = 0;
};

class Planner {
public:
    explicit Planner(const PlanRequest& request)
        : request_(request), product_(request.product), tiling_(product_.tiling),
          architecture_(ArchitectureOf(product_.architecture)), a_(TileSizeOf(product_.a, true)),
          b_(TileSizeOf(product_.b, false))
    {
    }

    TilingCase Run()
    {
        RequireTypes();
        ResolveShape();
        ChooseTile(kPreferredRows);
        Grid grid = ChooseGrid();
        if (grid.cores == 1 && product_.coreCount > 1 && request_.tile.m == kChoose && request_.block.m == kChoose &&
            product_.a.InGm() && tiling_.baseM > RowUnit()) {
            ChooseTile(Halved(tiling_.baseM, RowUnit()));
            grid = ChooseGrid();
        }
        tiling_.singleCoreM = static_cast<int32_t>(grid.m);
        tiling_.singleCoreN = static_cast<int32_t>(grid.n);
        tiling_.singleCoreK = static_cast<int32_t>(grid.k);
        const bool fixedBlock = request_.block.m != kChoose && request_.block.n != kChoose;
        tiling_.usedCoreNum = fixedBlock ? product_.coreCount : static_cast<int32_t>(grid.cores);
        ChooseDepth();
        ChooseLoads();
        RequireRules();
        return product_;
    }

private:
    bool NBuffer() const { return product_.policy == PolicyKind::NBuffer33; }
    bool OutputInUb() const { return SpaceOf(product_.c.position) == Space::UB; }
    int64_t OutputTiles() const { return product_.OuterProduct() ? 2 : 1; }

    int64_t Room(Space space, int32_t limit = kChoose) const
    {
        const uint32_t usableUb = architecture_.usableUbKiB * 1024;
        const int64_t all = space == Space::UB && usableUb != 0 ? usableUb : architecture_.BytesOf(space);
        return limit == kChoose ? all : std::min<int64_t>(all, limit);
    }

    // A tile of an operand that is NZ or on the chip has to start at a whole line.
    static bool NeedsWholeLines(const OperandType& operand)
    {
        return operand.format == CubeFormat::NZ || !operand.InGm();
    }
    int64_t RowUnit() const { return NeedsWholeLines(product_.a) ? a_.WidthUnit() : kFractalLines; }
    int64_t ColumnUnit() const
    {
        return std::max<int64_t>(NeedsWholeLines(product_.b) ? b_.WidthUnit() : kFractalLines,
                                 NeedsWholeLines(product_.c) ? ElementsPerLine(product_.c.type) : 0);
    }
    int64_t DepthUnit() const { return std::max({a_.DepthUnit(), b_.DepthUnit(), int64_t{product_.KUnit()}}); }
    static int64_t Halved(int64_t extent, int64_t unit) { return RoundUp(extent / 2, unit); }

    void RequireTypes() const
    {
        if (architecture_.version == 0) {
            throw PlanError(fmt::format("there is no architecture {}", product_.architecture));
        }
        if (!SupportsInputs(product_)) {
            throw PlanError(fmt::format("{} cannot multiply {} by {}{}: {}", architecture_.version,
                                        NameOf(product_.a.type), NameOf(product_.b.type),
                                        product_.Scaled() ? " with scales" : "", FRACTILE_MATMUL_INPUTS));
        }
    }

    static int32_t Resolve(const char* axis, int32_t wanted, int32_t& stored)
    {
        const int32_t extent = wanted == kChoose ? stored : wanted;
        if (extent < 1) {
            throw PlanError(fmt::format("{} is {}; give a shape of at least 1 each way", axis, extent));
        }
        stored = stored > 0 ? stored : extent;
        return extent;
    }

    void ResolveShape()
    {
        shape_.m = Resolve("M", request_.shape.m, tiling_.M);
        shape_.n = Resolve("N", request_.shape.n, tiling_.N);
        shape_.k = std::min(Resolve("K", request_.shape.k, tiling_.Ka), Resolve("K", request_.shape.k, tiling_.Kb));
        tiling_.singleCoreK = request_.block.k == kChoose ? shape_.k : request_.block.k;
        tiling_.stepM = product_.OuterProduct() && tiling_.iterateOrder == 1 ? 2 : 1;
        tiling_.stepN = product_.OuterProduct() && tiling_.iterateOrder == 0 ? 2 : 1;
    }

    // The least baseK that the request and its schedule allow.
    int64_t LeastDepth() const
    {
        if (request_.tile.k != kChoose) {
            return request_.tile.k;
        }
        if (product_.OuterProduct()) {
            return RoundUp(int64_t{tiling_.singleCoreK}, product_.KUnit());
        }
        const bool threeTilesCoverK = NBuffer() && !MaySplitK();
        return RoundUp(threeTilesCoverK ? DivideUp(tiling_.singleCoreK, kNBufferTiles) : 1, DepthUnit());
    }

    // L1 that the loads of A and B cannot have.
    int64_t SetAside() const
    {
        const auto resident = [&](const OperandType& input, const TileSize& size, int64_t width) {
            return input.InL1() ? std::min(size.Bytes(width, tiling_.singleCoreK), Room(Space::L1)) : 0;
        };
        return (tiling_.isBias != 0 ? BiasBytes(product_) : 0) + (NeedsQuant(product_) ? QuantBytes(product_) : 0) +
               resident(product_.a, a_, Extent(request_.block.m, shape_.m)) +
               resident(product_.b, b_, Extent(request_.block.n, shape_.n));
    }

    int64_t L1OfEach() const
    {
        const int64_t all = Room(Space::L1, request_.l1Limit);
        const bool oneLoads = product_.a.InL1() || product_.b.InL1();
        return std::min(all / 2, (all - SetAside()) / (oneLoads ? 1 : 2));
    }

    static int64_t Extent(int32_t fixed, int32_t otherwise) { return fixed == kChoose ? otherwise : fixed; }

    // A buffer that the tile overflows, and the extents whose shrinking helps.
    struct Excess {
        const char* buffer = nullptr;
        int64_t bytes = 0;
        int64_t room = 0;
        bool rows = false;
        bool columns = false;
    };

    Excess FindExcess(int64_t depth, int64_t l0Buffers) const
    {
        const int64_t m = tiling_.baseM;
        const int64_t n = tiling_.baseN;
        if (std::max({m, n, depth}) > isa::kLargestCount) {
            throw PlanError(fmt::format("a tile of {} x {} x {} is too large: no extent may exceed {}", m, n, depth,
                                        isa::kLargestCount));
        }
        const auto inL1 = [&](const OperandType& input, const TileSize& size, int64_t width) {
            return input.InL1() ? 0 : size.Bytes(width, depth) + size.ScaleBytes(width, depth);
        };
        const bool biased = tiling_.isBias != 0 && Room(Space::Bias) != 0;
        const int64_t l1 = std::max<int64_t>(L1OfEach(), 0);
        const std::array<Excess, 6> demands = {{
            {"the bias table", biased ? n * 4 : 0, Room(Space::Bias, request_.biasLimit), false, true},
            {"L0A", a_.Bytes(m, depth) * l0Buffers, Room(Space::L0A), true, false},
            {"L0B", b_.Bytes(n, depth) * l0Buffers, Room(Space::L0B), false, true},
            {"L0C", m * n * 4 * OutputTiles(), Room(Space::L0C, request_.l0cLimit), true, true},
            {"A's share of L1", inL1(product_.a, a_, m) * tiling_.stepM, l1, true, false},
            {"B's share of L1", inL1(product_.b, b_, n) * tiling_.stepN, l1, false, true},
        }};
        const auto* found = std::ranges::find_if(demands, [](const Excess& one) { return one.bytes > one.room; });
        return found == demands.end() ? Excess{} : *found;
    }

    void ChooseTile(int64_t rows)
    {
        const auto cut = [](int32_t fixed, int64_t preferred, int64_t extent, int64_t unit) {
            return fixed != kChoose ? fixed : static_cast<int32_t>(std::min(preferred, RoundUp(extent, unit)));
        };
        int32_t& m = tiling_.baseM;
        int32_t& n = tiling_.baseN;
        m = cut(request_.tile.m, rows, Extent(request_.block.m, shape_.m), RowUnit());
        n = cut(request_.tile.n, kPreferredColumns, Extent(request_.block.n, shape_.n), ColumnUnit());
        const auto rowsShrink = [&] { return request_.tile.m == kChoose && m > RowUnit(); };
        const auto columnsShrink = [&] { return request_.tile.n == kChoose && n > ColumnUnit(); };

        const int64_t ubElements = Room(Space::UB, request_.ubLimit) * 8 / BitsOf(product_.c.type);
        while (OutputInUb() && columnsShrink() && int64_t{m} * n > ubElements / 2) {
            n = static_cast<int32_t>(Halved(n, ColumnUnit()));
        }
        for (Excess excess; (excess = FindExcess(LeastDepth(), 1)).buffer != nullptr;) {
            const bool shrinkRows = excess.rows && rowsShrink();
            if (excess.columns && columnsShrink() && (!shrinkRows || n >= m)) {
                n = static_cast<int32_t>(Halved(n, ColumnUnit()));
            } else if (shrinkRows) {
                m = static_cast<int32_t>(Halved(m, RowUnit()));
            } else {
                throw PlanError(fmt::format("a tile of {} x {} x {} needs {} bytes of {}, which has {}; fix a smaller "
                                            "tile or allow more space",
                                            m, n, LeastDepth(), excess.bytes, excess.buffer, excess.room));
            }
        }
    }

    // The largest baseK that double-buffers, up to the block's K.
    void ChooseDepth()
    {
        int64_t depth = LeastDepth();
        if (request_.tile.k == kChoose) {
            const int64_t whole = RoundUp(int64_t{tiling_.singleCoreK}, product_.KUnit());
            const int64_t unit = DepthUnit();
            while (depth < whole && depth + unit <= isa::kLargestCount &&
                   FindExcess(depth + unit, 2).buffer == nullptr) {
                depth += unit;
            }
            depth = std::min(depth, whole);
        }
        tiling_.baseK = static_cast<int32_t>(depth);
        tiling_.dbL0A = BuffersThatFit(a_.Bytes(tiling_.baseM, depth), Room(Space::L0A));
        tiling_.dbL0B = BuffersThatFit(b_.Bytes(tiling_.baseN, depth), Room(Space::L0B));

        // Programs enlarge the tile afterwards, which two buffers in L0C would not survive.
        tiling_.dbL0C = static_cast<int32_t>(OutputTiles());
    }

    bool MaySplitK() const
    {
        return request_.splitK && request_.block.k == kChoose && tiling_.isBias == 0 && product_.a.InGm() &&
               product_.b.InGm();
    }

    bool SplitsEvenly(int64_t parts) const
    {
        const bool wholeFractals = product_.Scaled() || BitsOf(product_.a.type) == 4 ||
                                   product_.a.format == CubeFormat::NZ || product_.b.format == CubeFormat::NZ;
        return parts == 1 || shape_.k % (parts * (wholeFractals ? DepthUnit() : 1)) == 0;
    }

    // The extent of a block if at most `cores` share an axis.
    static int64_t BlockExtent(int32_t fixed, int64_t extent, int64_t tile, int64_t cores)
    {
        return fixed != kChoose ? fixed : std::min(extent, DivideUp(DivideUp(extent, tile), cores) * tile);
    }

    Grid ChooseGrid() const
    {
        const int64_t cores = product_.coreCount;
        const int64_t mostParts = MaySplitK() ? std::min<int64_t>(cores, shape_.k / product_.KUnit()) : 1;
        const int64_t mostRows = product_.a.InGm() ? std::min(cores, DivideUp(int64_t{shape_.m}, tiling_.baseM)) : 1;
        Grid best;
        std::tuple<bool, int64_t, int64_t, int64_t> bestRank;
        for (int64_t parts = 1; parts == 1 || parts <= mostParts; ++parts) {
            for (int64_t down = 1; down <= std::min(mostRows, cores / parts) && SplitsEvenly(parts); ++down) {
                Grid grid = {.m = BlockExtent(request_.block.m, shape_.m, tiling_.baseM, down),
                             .k = tiling_.singleCoreK / parts};
                const int64_t rows = DivideUp(shape_.m, grid.m);
                const int64_t slices = request_.block.k == kChoose ? parts : DivideUp(shape_.k, grid.k);
                const int64_t across = product_.b.InGm() ? std::max<int64_t>(cores / slices / rows, 1) : 1;
                grid.n = BlockExtent(request_.block.n, shape_.n, tiling_.baseN, across);
                const int64_t columns = DivideUp(shape_.n, grid.n);
                const bool fits = rows * columns <= cores / slices;
                grid.cores = fits ? rows * columns * slices : cores;
                const std::tuple rank(fits, fits ? grid.cores : -rows * columns, -parts, OutputInUb() ? columns : rows);
                if (best.cores == 0 || rank > bestRank) {
                    best = grid;
                    bestRank = rank;
                }
            }
        }
        return best;
    }

    void ChooseLoads()
    {
        if (NBuffer()) {
            const int32_t tiles = DivideUp(tiling_.singleCoreK, tiling_.baseK);
            if (tiles > kNBufferTiles) {
                throw PlanError(
                    fmt::format("N_BUFFER_33 takes at most 3 tiles along K, but {} is {} tiles of {}; split "
                                "K over more cores or fix a larger baseK",
                                tiling_.singleCoreK, tiles, tiling_.baseK));
            }
            const int64_t room = Room(Space::L1, request_.l1Limit) - SetAside();
            const int64_t rowOfA = a_.Bytes(tiling_.baseM, tiling_.baseK) * tiles;
            const int64_t columnOfB = b_.Bytes(tiling_.baseN, tiling_.baseK) * tiles;
            const int64_t rows = std::min(
                {kNBufferTiles, DivideUp(int64_t{tiling_.singleCoreM}, tiling_.baseM), (room - columnOfB) / rowOfA});
            if (rows < 1) {
                throw PlanError(fmt::format("N_BUFFER_33 needs {} bytes of L1 for one row of tiles of A and one column "
                                            "of B, but has {}; allow more space",
                                            rowOfA + columnOfB, room));
            }
            tiling_.stepKa = tiling_.stepKb = tiles;
            tiling_.stepM = static_cast<int32_t>(rows);
            tiling_.depthA1 = tiling_.stepM * tiles;
            tiling_.depthB1 = tiles * BuffersThatFit(columnOfB, room - rows * rowOfA);
        } else {
            ChooseKSteps(product_, L1OfEach());
        }
        if (product_.Scaled()) {
            tiling_.mxTypePara = kUnitScaleFactors;
        }

        // Where one core has both units, the vector unit converts formats in UB.
        if (SpaceOf(AscendC::TPosition::CO2, architecture_.version) == Space::UB) {
            tiling_.transLength = static_cast<int32_t>(
                std::max(a_.Bytes(tiling_.baseM, tiling_.baseK), b_.Bytes(tiling_.baseN, tiling_.baseK)));
        }
    }

    void RequireRules() const
    {
        const Violations violations = CheckTiling(product_);
        if (violations.HasErrorInKernel()) {
            throw PlanError("these options allow no valid tiling:" + Describe(violations));
        }
    }

    const PlanRequest& request_;
    TilingCase product_;
    TCubeTiling& tiling_;
    const Architecture& architecture_;
    TileSize a_;
    TileSize b_;
    Extents shape_;
};

} // namespace

TilingCase Plan(const PlanRequest& request) { return Planner(request).Run(); }

} // namespace fractile

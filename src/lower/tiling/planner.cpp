// The planner's recipe: the tile, then the blocks, then the loads into L1.
#include "lower/tiling/planner.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <fractile/ops/cube.hpp>
#include <fractile/tiling/rules.hpp>
#include <fractile/tiling/tile_size.hpp>

#include "lower/tiling/describe.hpp"
#include "lower/tiling/grid.hpp"

namespace fractile {
namespace {

constexpr int64_t kPreferredRows = 128;
constexpr int64_t kPreferredColumns = 256;
constexpr int64_t kNBufferTiles = 3;

class Planner {
public:
    explicit Planner(const PlanRequest& request)
        : request_(request), product_(request.product), tiling_(product_.tiling), architecture_(product_.Chip()),
          a_(TileSizeOf(product_.a, true)), b_(TileSizeOf(product_.b, false))
    {
    }

    TilingCase Run()
    {
        RequireTypes();
        ResolveShape();
        ChooseTile(kPreferredRows);
        const Grid grid = ChooseGrid();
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

    // The least of the chip's size, the size that a PlatformInfo states, and `limit`.
    int64_t Room(Space space, int32_t limit = kChoose) const
    {
        const uint32_t usableUb = architecture_.usableUbKiB * 1024;
        const int64_t own = space == Space::UB && usableUb != 0 ? usableUb : architecture_.BytesOf(space);
        const int64_t stated = request_.chipBytes[static_cast<size_t>(space)];
        const int64_t all = stated != 0 ? std::min(own, stated) : own;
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
        if (!SupportsInputs(product_)) {
            throw PlanError(fmt::format("{} cannot multiply {} by {}{}: {}", architecture_.version,
                                        NameOf(product_.a.type), NameOf(product_.b.type),
                                        product_.Scaled() ? " with scales" : "", FRACTILE_MATMUL_INPUTS));
        }
        if (product_.b.sparse && !(architecture_.cube.multipliesSparse && product_.b.type == DataType::Int8)) {
            throw PlanError(fmt::format("{} cannot multiply a sparse B of {}; that needs 2201 and int8_t",
                                        architecture_.version, NameOf(product_.b.type)));
        }
    }

    // The extent to compute along one axis. It and the stored extent each default to the other.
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
        ChooseMNSteps(product_);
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
        const int64_t least = std::clamp(request_.leastTile.k, 1, tiling_.singleCoreK);
        return RoundUp(std::max(threeTilesCoverK ? DivideUp(int64_t{tiling_.singleCoreK}, kNBufferTiles) : 1, least),
                       DepthUnit());
    }

    // The L1 that loads cannot use: the bias, the quantisation words, and any input that the kernel keeps there.
    int64_t ReservedL1() const
    {
        const auto resident = [&](const OperandType& input, const TileSize& size, int64_t width) {
            return input.InL1() ? std::min(size.Bytes(width, tiling_.singleCoreK), Room(Space::L1)) : 0;
        };
        return BiasAndQuantBytes(product_) + resident(product_.a, a_, GivenOr(request_.block.m, shape_.m)) +
               resident(product_.b, b_, GivenOr(request_.block.n, shape_.n));
    }

    int64_t L1ForEachInput() const
    {
        const int64_t all = Room(Space::L1, request_.l1Limit);
        const bool onlyOneIsLoaded = product_.a.InL1() || product_.b.InL1();
        return std::min(all / 2, (all - ReservedL1()) / (onlyOneIsLoaded ? 1 : 2));
    }

    static int64_t GivenOr(int32_t fixed, int64_t otherwise) { return fixed == kChoose ? otherwise : fixed; }
    static int64_t AtMost(int32_t bound, int64_t extent) { return std::min(extent, GivenOr(bound, extent)); }

    // A buffer that the tile overflows, and the extents whose shrinking helps.
    struct Overflow {
        const char* buffer = nullptr;
        int64_t bytes = 0;
        int64_t room = 0;
        bool rows = false;
        bool columns = false;
    };

    Overflow FindOverflow(int64_t depth, int64_t l0Buffers) const
    {
        const int64_t m = tiling_.baseM;
        const int64_t n = tiling_.baseN;
        if (std::max({m, n, depth}) > isa::kLargestCount) {
            throw PlanError(fmt::format("a tile of {} x {} x {} is too large: no extent may exceed {}", m, n, depth,
                                        isa::kLargestCount));
        }
        const auto inL1 = [&](const OperandType& input, const TileSize& size, int64_t width) {
            return input.InL1() ? 0 : size.BytesWithScales(width, depth);
        };
        const bool biased = tiling_.isBias != 0 && Room(Space::Bias) != 0;
        const int64_t l1 = std::max<int64_t>(L1ForEachInput(), 0);
        const std::array<Overflow, 6> demands = {{
            {"the bias table", biased ? n * kBytesOfSum : 0, Room(Space::Bias, request_.biasLimit), false, true},
            {"L0A", a_.Bytes(m, depth) * l0Buffers, Room(Space::L0A), true, false},
            {"L0B", b_.Bytes(n, depth) * l0Buffers, Room(Space::L0B), false, true},
            {"L0C", m * n * kBytesOfSum * OutputTiles(), Room(Space::L0C, request_.l0cLimit), true, true},
            {"A's share of L1", inL1(product_.a, a_, m) * tiling_.stepM, l1, true, false},
            {"B's share of L1", inL1(product_.b, b_, n) * tiling_.stepN, l1, false, true},
        }};
        const auto* found = std::ranges::find_if(demands, [](const Overflow& one) { return one.bytes > one.room; });
        return found == demands.end() ? Overflow{} : *found;
    }

    // Starts from the preferred tile, and halves its sides until it fits every buffer at the least baseK.
    void ChooseTile(int64_t rows)
    {
        const auto firstSide = [&](int32_t Extents::*axis, int64_t preferred, int64_t unit) {
            const int64_t block = GivenOr(request_.block.*axis, AtMost(request_.mostBlock.*axis, shape_.*axis));
            const int64_t side =
                AtMost(request_.mostTile.*axis, std::max<int64_t>(preferred, request_.leastTile.*axis));
            return static_cast<int32_t>(GivenOr(request_.tile.*axis, RoundUp(std::min(side, block), unit)));
        };
        int32_t& m = tiling_.baseM;
        int32_t& n = tiling_.baseN;
        m = firstSide(&Extents::m, rows, RowUnit());
        n = firstSide(&Extents::n, kPreferredColumns, ColumnUnit());
        const auto rowsMayShrink = [&] { return request_.tile.m == kChoose && m > RowUnit(); };
        const auto columnsMayShrink = [&] { return request_.tile.n == kChoose && n > ColumnUnit(); };

        const int64_t ubElements = Room(Space::UB, request_.ubLimit) * 8 / BitsOf(product_.c.type);
        while (OutputInUb() && columnsMayShrink() && int64_t{m} * n > ubElements / 2) {
            n = static_cast<int32_t>(Halved(n, ColumnUnit()));
        }
        for (Overflow overflow; (overflow = FindOverflow(LeastDepth(), 1)).buffer != nullptr;) {
            const bool shrinkRows = overflow.rows && rowsMayShrink();
            if (overflow.columns && columnsMayShrink() && (!shrinkRows || n >= m)) {
                n = static_cast<int32_t>(Halved(n, ColumnUnit()));
            } else if (shrinkRows) {
                m = static_cast<int32_t>(Halved(m, RowUnit()));
            } else {
                throw PlanError(fmt::format("a tile of {} x {} x {} needs {} bytes of {}, which has {}; fix a smaller "
                                            "tile or allow more space",
                                            m, n, LeastDepth(), overflow.bytes, overflow.buffer, overflow.room));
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
            while (depth < AtMost(request_.mostTile.k, whole) && depth + unit <= isa::kLargestCount &&
                   FindOverflow(depth + unit, 2).buffer == nullptr) {
                depth += unit;
            }
            depth = std::min(depth, whole);
        }
        tiling_.baseK = static_cast<int32_t>(depth);
        tiling_.dbL0A =
            std::min(BuffersThatFit(a_.Bytes(tiling_.baseM, depth), Room(Space::L0A)), request_.mostBuffersOfA);
        tiling_.dbL0B =
            std::min(BuffersThatFit(b_.Bytes(tiling_.baseN, depth), Room(Space::L0B)), request_.mostBuffersOfB);

        // Programs enlarge the tile afterwards, which two buffers in L0C would not survive.
        tiling_.dbL0C = static_cast<int32_t>(OutputTiles());
    }

    bool MaySplitK() const
    {
        return request_.splitK && request_.block.k == kChoose && tiling_.isBias == 0 && product_.a.InGm() &&
               product_.b.InGm();
    }

    GridRequest MakeGridRequest() const
    {
        const bool wholeFractals = product_.Scaled() || product_.b.sparse || BitsOf(product_.a.type) == 4 ||
                                   product_.a.format == CubeFormat::NZ || product_.b.format == CubeFormat::NZ;
        const Extents unit = {static_cast<int32_t>(RowUnit()), static_cast<int32_t>(ColumnUnit()),
                              static_cast<int32_t>(wholeFractals ? DepthUnit() : 1)};
        return {request_,
                shape_,
                {tiling_.baseM, tiling_.baseN},
                unit,
                MaySplitK() ? std::clamp(shape_.k / product_.KUnit(), 1, product_.coreCount) : 1};
    }

    // For a block that is not whole tiles. A kernel takes the tiles of a C in UB one by one, often at full size, so
    // there a somewhat smaller tile that divides the block is better.
    int32_t FittedSide(int32_t Extents::*axis, int32_t side, int64_t block, int64_t unit) const
    {
        if (request_.tile.*axis != kChoose) {
            return side;
        }
        const int64_t most = std::min<int64_t>(side, RoundUp(block, unit));
        const int64_t least = std::max<int64_t>(most / 2, request_.leastTile.*axis);
        for (int64_t smaller = most; OutputInUb() && smaller >= least; smaller -= unit) {
            if (block % smaller == 0) {
                return static_cast<int32_t>(smaller);
            }
        }
        return static_cast<int32_t>(most);
    }

    Grid ChooseGrid()
    {
        Grid grid = GridOfTiles(MakeGridRequest());
        // If the whole product is one tile, tiles of half the height give a second core work.
        if (grid.cores == 1 && product_.coreCount > 1 && request_.tile.m == kChoose && request_.block.m == kChoose &&
            product_.a.InGm() && tiling_.baseM > RowUnit()) {
            ChooseTile(Halved(tiling_.baseM, RowUnit()));
            grid = GridOfTiles(MakeGridRequest());
        }
        const Grid even = EvenedOut(MakeGridRequest(), grid);
        if (even.m != grid.m || even.n != grid.n) {
            tiling_.baseM = FittedSide(&Extents::m, tiling_.baseM, even.m, RowUnit());
            tiling_.baseN = FittedSide(&Extents::n, tiling_.baseN, even.n, ColumnUnit());
        }
        return even;
    }

    // One load covers K. L1 holds up to three rows of tiles of A, and B gets the rest.
    void ChooseNBufferLoads()
    {
        const int32_t tiles = DivideUp(tiling_.singleCoreK, tiling_.baseK);
        if (tiles > kNBufferTiles) {
            throw PlanError(fmt::format("N_BUFFER_33 takes at most 3 tiles along K, but {} is {} tiles of {}; split "
                                        "K over more cores or fix a larger baseK",
                                        tiling_.singleCoreK, tiles, tiling_.baseK));
        }
        const int64_t room = Room(Space::L1, request_.l1Limit) - ReservedL1();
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
    }

    void ChooseLoads()
    {
        if (NBuffer()) {
            ChooseNBufferLoads();
        } else {
            ChooseKSteps(product_, L1ForEachInput());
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

// Counts the cycles of each repeat of a vector operand by the rules in UbBanks, and tries each padding in turn.
#include "tools/layout/banks.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include <fractile/algebra/host/predicates.hpp>
#include <fractile/isa/lanes.hpp>

#include "device/timing/ub_banks.hpp"

namespace fractile::layout {
namespace {

// The blocks of UB that a layout's offsets fall in.
class BankMap : public timing::BankRules {
public:
    explicit BankMap(const PlaceInUb& place)
        : BankRules(ArchitectureOf(place.architecture).ubBanks), first_(place.address / kLineBytes),
          blocks_(ArchitectureOf(place.architecture).BytesOf(Space::UB) / kLineBytes),
          elementsInBlock_(ElementsPerLine(place.elementBits))
    {
    }

    int64_t Blocks() const { return blocks_; }
    int64_t ElementsInBlock() const { return elementsInBlock_; }
    int64_t BlockOf(int64_t offset) const { return first_ + offset / elementsInBlock_; }

private:
    int64_t first_;
    int64_t blocks_;
    int64_t elementsInBlock_;
};

// The indices into the layout that one vector call takes, by ascending offset.
using CallIndices = std::vector<int64_t>;

// A conflict is a cycle that a repeat takes beyond its one.
struct Conflicts {
    int64_t Total() const { return reading + writing; }

    int64_t repeats = 0;
    int64_t reading = 0;
    int64_t writing = 0;
};

// None if the layout leaves UB.
std::optional<Conflicts> ConflictsOf(const DynamicLayout& layout, const Swizzler& swizzle, const BankMap& map,
                                     std::span<const CallIndices> calls)
{
    Conflicts conflicts;
    std::vector<const CallIndices*> lastTakenBy(map.Blocks());
    std::vector<int64_t> blocks;
    for (const CallIndices& call : calls) {
        blocks.clear();
        for (const int64_t index : call) {
            const int64_t block = map.BlockOf(swizzle(layout(index)));
            if (block >= map.Blocks()) {
                return {};
            }
            if (std::exchange(lastTakenBy[block], &call) != &call) {
                blocks.push_back(block);
            }
        }
        for (size_t first = 0; first < blocks.size(); first += isa::kRepeatBlocks) {
            const std::span repeat(&blocks[first], std::min<size_t>(isa::kRepeatBlocks, blocks.size() - first));
            ++conflicts.repeats;
            conflicts.reading += map.CyclesToRead(repeat) - 1;
            conflicts.writing += map.CyclesToWrite(repeat) - 1;
        }
    }
    return conflicts;
}

// The layout with `gap` more elements after every `period`.
DynamicLayout WithGaps(const DynamicLayout& layout, int64_t period, int64_t gap)
{
    auto tree = layout.Nodes();
    for (algebra::Node& node : std::span(tree.nodes, tree.count)) {
        node.stride += node.extent > 1 ? node.stride / period * gap : 0;
    }
    return DynamicLayout(tree);
}

// Of the gaps that make one stride a whole number of blocks, the one that leaves the fewest conflicts, and then takes
// the least room. After a block for each group, gaps only repeat themselves.
std::string BestPadding(const DynamicLayout& layout, const Swizzler& swizzle, const BankMap& map,
                        std::span<const CallIndices> calls, const Conflicts& unpadded)
{
    const int64_t block = map.ElementsInBlock();
    std::set<int64_t> periods;
    for (const algebra::Node& node : std::span(layout.Nodes().nodes, layout.Nodes().count)) {
        if (node.extent > 1 && node.stride >= block) {
            periods.insert(node.stride);
        }
    }
    std::string advice = "no gap that fits in UB leaves fewer conflicts";
    std::pair best = {unpadded.Total(), int64_t{0}};
    for (const int64_t period : periods) {
        for (int64_t gap = block - period % block; gap <= map.Groups() * block; gap += block) {
            const DynamicLayout padded = WithGaps(layout, period, gap);
            const std::optional<Conflicts> left = ConflictsOf(padded, swizzle, map, calls);
            if (!left || std::pair(left->Total(), padded.Cosize()) >= best ||
                AscendC::Te::IsInjective(padded) != AscendC::Te::IsInjective(layout)) {
                continue;
            }
            best = {left->Total(), padded.Cosize()};
            advice = fmt::format("{} elements after every {} {}: {}", gap, period,
                                 left->Total() == 0
                                     ? "remove them"
                                     : fmt::format("leave {} to read and {} to write", left->reading, left->writing),
                                 TextOf(padded));
        }
    }
    return advice;
}

// How many neighbours along one side of the picture always lie in one block, one tile and one fractal. `distance`
// leads from a cell to its neighbour.
int64_t CellsInBlock(const Picture& picture, const BankMap& map, int64_t distance, int64_t side)
{
    const auto together = [&](int64_t a, int64_t b) {
        return map.BlockOf(picture.cells[a].number) == map.BlockOf(picture.cells[b].number) &&
               BorderBetween(picture.cells[a], picture.cells[b]) == Border::None;
    };
    int64_t step = 1;
    while (step < side && together(0, step * distance)) {
        ++step;
    }
    for (int64_t index = 0; index < std::ssize(picture.cells); ++index) {
        if (!together(index, index - index / distance % side % step * distance)) {
            return 1;
        }
    }
    return step;
}

// The picture has its steps, but still a cell for each element.
std::vector<CallIndices> CallsOf(Access access, const Picture& picture, const DynamicLayout& layout)
{
    std::vector<CallIndices> calls;
    std::vector<int64_t> offsets;
    for (int64_t index = 0; index < std::ssize(picture.cells); ++index) {
        const int64_t call = access == Access::Rows      ? index % picture.rows / picture.rowStep
                             : access == Access::Columns ? index / picture.rows / picture.columnStep
                                                         : picture.cells[index].tile;
        calls.resize(std::max(call + 1, std::ssize(calls)));
        calls[call].push_back(index);
        offsets.push_back(layout(index));
    }
    for (CallIndices& call : calls) {
        std::ranges::sort(call, {}, [&](int64_t index) { return offsets[index]; });
    }
    return calls;
}

void KeepCellOfEachBlock(Picture& picture, const BankMap& map)
{
    std::vector<Cell> cells;
    for (int64_t column = 0; column < picture.columns; column += picture.columnStep) {
        for (int64_t row = 0; row < picture.rows; row += picture.rowStep) {
            Cell& cell = cells.emplace_back(picture.At(row, column));
            // With 16 groups the fill tells the group, and with 8 its shade also tells the bank.
            const int64_t bank = map.BankOf(map.BlockOf(cell.number));
            cell.Label(bank, bank);
        }
    }
    picture.cells = std::move(cells);
    picture.rows = DivideUp(picture.rows, picture.rowStep);
    picture.columns = DivideUp(picture.columns, picture.columnStep);
}

} // namespace

void ShowBanks(Picture& picture, const DynamicLayout& layout, const Swizzler& swizzle, const PlaceInUb& place,
               std::optional<Access> access)
{
    const BankMap map(place);
    const int64_t last = std::ranges::max(picture.cells, {}, &Cell::number).number;
    if (const int64_t room = std::max<int64_t>(map.Blocks() - map.BlockOf(0), 0) * map.ElementsInBlock();
        last >= room || layout.Cosize() > room) {
        throw std::invalid_argument(fmt::format("--banks: the layout reaches offset {}, but from byte {} the UB of {} "
                                                "has room for {} elements of {} bits",
                                                std::max(last, layout.Cosize() - 1), place.address, place.architecture,
                                                room, place.elementBits));
    }
    picture.title += fmt::format(", by UB bank of {}", place.architecture);
    picture.notes.push_back(fmt::format("Bank b is in group b % {}", map.Groups()));
    picture.rowStep = CellsInBlock(picture, map, 1, picture.rows);
    picture.columnStep = CellsInBlock(picture, map, picture.rows, picture.columns);
    if (access) {
        const std::vector<CallIndices> calls = CallsOf(*access, picture, layout);
        const Conflicts conflicts = ConflictsOf(layout, swizzle, map, calls).value_or(Conflicts{});
        picture.notes.push_back(fmt::format("Repeats: {}; conflicts: {} to read, {} to write", conflicts.repeats,
                                            conflicts.reading, conflicts.writing));
        if (conflicts.Total() != 0) {
            picture.notes.push_back("Padding: " + BestPadding(layout, swizzle, map, calls, conflicts));
        }
    }
    KeepCellOfEachBlock(picture, map);
}

} // namespace fractile::layout

// Which blocks an instruction waits for, and what it leaves in them.
#include "device/pipes/unit_flags.hpp"

#include <algorithm>
#include <numeric>

#include <fractile/numeric/integer.hpp>

namespace fractile::device {
namespace {

void AddBlocks(std::vector<uint16_t>& blocks, const units::Range& range)
{
    range.ForEachRun([&](uint64_t start) {
        uint64_t first = start / UnitFlags::kBlockBytes;
        const uint64_t end = DivideUp(start + range.bytes, UnitFlags::kBlockBytes);
        if (!blocks.empty() && blocks.back() == first) {
            ++first;
        }
        if (first < end) {
            blocks.resize(blocks.size() + (end - first));
            std::iota(blocks.end() - static_cast<ptrdiff_t>(end - first), blocks.end(), static_cast<uint16_t>(first));
        }
    });
}

} // namespace

UnitFlags::Use UnitFlags::UseOf(const isa::Mmad& mmad, const units::Footprint& footprint)
{
    Use use{true, mmad.unitFlag == isa::UnitFlag::HandOver, {}, {}};
    AddBlocks(use.blocks, (footprint.end() - 1)->range);
    return use;
}

UnitFlags::Use UnitFlags::UseOf(const isa::Fixpipe& copy, const units::Footprint& footprint)
{
    Use use{false, copy.unitFlag == isa::UnitFlag::HandOver, {}, {}};
    for (const units::Access& access : footprint) {
        if (access.range.start.space == Space::L0C) {
            AddBlocks(use.blocks, access.range);
        }
    }
    if (use.handsOver && copy.m % kFractalLines != 0) {
        const int64_t lastRow = (RoundUp(copy.m, kFractalLines) - 1) * copy.srcRowStep;
        AddBlocks(use.padding, units::Range::Of(copy.src + lastRow, 1,
                                                {units::Loop{DivideUp(copy.n, kFractalLines), copy.srcStripStep},
                                                 units::Loop{copy.batches.count, copy.batches.srcStep}}));
    }
    return use;
}

UnitFlags::Use UnitFlags::DrainOfAllBefore(uint32_t instruction) const
{
    Use use{false, false, {}, {}};
    for (size_t index = 0; index < blocks_.size(); ++index) {
        if (blocks_[index].state == State::Full && blocks_[index].filled->event < instruction) {
            use.blocks.push_back(static_cast<uint16_t>(index));
        }
    }
    use.handsOver = !use.blocks.empty();
    return use;
}

std::optional<uint32_t> UnitFlags::AwaitedBlock(const Use& use) const
{
    const State awaitedEnd = use.fills ? State::Full : State::Empty;
    const auto found = std::ranges::find_if(use.blocks, [&](uint16_t index) {
        return (index < blocks_.size() ? blocks_[index].state : State::Empty) == awaitedEnd;
    });
    return found == use.blocks.end() ? std::nullopt : std::optional<uint32_t>(*found);
}

std::optional<std::pair<size_t, const Signal*>> UnitFlags::FirstFullBlock() const
{
    const auto full = std::ranges::find(blocks_, State::Full, &Block::state);
    if (full == blocks_.end()) {
        return std::nullopt;
    }
    return {{full - blocks_.begin(), full->filled.get()}};
}

void UnitFlags::HandOver(const Use& use, const Signal& signal)
{
    const auto shared = std::make_shared<const Signal>(signal);
    blocks_.resize(std::max<size_t>(blocks_.size(), std::ranges::max(use.blocks) + 1));
    for (const uint16_t index : use.blocks) {
        Block& block = blocks_[index];
        block.state = use.fills ? State::Full : State::Empty;
        (use.fills ? block.filled : block.drained) = shared;
    }
    for (const uint16_t index : use.padding) {
        if (index < blocks_.size() && blocks_[index].state == State::Full) {
            blocks_[index].state = State::Padding;
            blocks_[index].drained = shared;
        }
    }
}

} // namespace fractile::device

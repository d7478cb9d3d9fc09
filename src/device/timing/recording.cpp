// Turns each instruction into an event.
#include "device/timing/recording.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/timing/costs.hpp"

namespace fractile::timing {
namespace {

void SetCost(CoreRecording& core, uint32_t index, const OnChipCost& cost)
{
    core.events[index].kind = Event::Kind::OnChip;
    core.events[index].work = static_cast<uint32_t>(std::min<double>(std::round(cost.cycles), UINT32_MAX));
    core.cyclesAtPeak += cost.atPeak;
    if (index < core.origins.size()) {
        core.origins[index].conflictCycles = static_cast<float>(cost.conflicts);
    }
}

Event::Kind KindOfSync(const units::Instruction& instruction)
{
    if (const auto* barrier = std::get_if<isa::Barrier>(&instruction)) {
        return barrier->allPipes ? Event::Kind::BarrierOfAll : Event::Kind::BarrierOfPipe;
    }
    const bool signals = std::holds_alternative<isa::SetFlag>(instruction) ||
                         std::holds_alternative<isa::Unlock>(instruction) ||
                         std::holds_alternative<isa::CrossCoreSet>(instruction);
    return signals ? Event::Kind::Signal : Event::Kind::Sync;
}

} // namespace

Recording::Recording(const units::Grid& launchGrid, Detail detail, size_t mostEvents, const Speeds* ownSpeeds)
    : grid(launchGrid), cores(launchGrid.Cores()),
      speeds(ownSpeeds != nullptr ? ownSpeeds : &SpeedsOf(launchGrid.architecture)), detail_(detail),
      mostEventsOfCore_(mostEvents / launchGrid.blocks)
{
}

void Recording::Add(uint32_t core, const units::Issued& issued, const units::Instruction& instruction,
                    const units::Footprint* footprint)
{
    CoreRecording& recorded = cores[core];
    if (recorded.events.size() == mostEventsOfCore_) {
        ++recorded.eventsLeftOut;
        recorded.scalarAccesses = 0;
        return;
    }
    const auto index = static_cast<uint32_t>(recorded.events.size());
    Event& event = recorded.events.emplace_back();
    event.pipe = issued.pipe;
    event.scalarAccesses = std::exchange(recorded.scalarAccesses, 0);
    if (HasOrigins()) {
        recorded.origins.push_back({issued.call, issued.site});
    }
    const auto spaceOf = [](const units::Access& access) { return access.range.start.space; };
    if (footprint == nullptr) {
        event.kind = KindOfSync(instruction);
        event.ofLibrary = units::IsOfLibrary(instruction);
    } else if (const auto* inGm = std::ranges::find(*footprint, Space::GM, spaceOf); inGm != footprint->end()) {
        event.kind = inGm->use == units::Use::Read ? Event::Kind::Load : Event::Kind::Store;
        event.work = recorded.transfers.size();
        recorded.transfers.push_back(TrafficOf(inGm->range, speeds->published));
    } else {
        SetCost(recorded, index, CostOnChip(issued, instruction, *footprint, grid.architecture, *speeds));
    }

    const auto pipe = static_cast<size_t>(issued.pipe);
    const uint32_t previous = std::exchange(recorded.lastOnPipe[pipe], index);
    (previous == kNone ? recorded.firstOnPipe[pipe] : recorded.events[previous].nextOnPipe) = index;
}

void Recording::AddWait(uint32_t core, uint32_t event, uint32_t awaitedCore, uint32_t awaitedEvent)
{
    CoreRecording& recorded = cores[core];
    if (std::max(event, awaitedEvent) >= mostEventsOfCore_) {
        return;
    }
    const uint32_t next = std::exchange(recorded.events[event].firstWait, recorded.waits.size());
    recorded.waits.push_back({awaitedCore, awaitedEvent, next});
}

void Recording::SetFunctionCost(uint32_t core, uint32_t event, const OnChipCost& cost)
{
    if (event < mostEventsOfCore_) {
        SetCost(cores[core], event, cost);
    }
}

void Recording::AddScalarAccesses(uint32_t core, uint32_t count)
{
    uint32_t& accesses = cores[core].scalarAccesses;
    accesses += std::min(count, UINT32_MAX - accesses);
}

} // namespace fractile::timing

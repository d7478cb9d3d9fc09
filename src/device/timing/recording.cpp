// Turns each instruction into an event.
#include "device/timing/recording.hpp"

#include <algorithm>
#include <utility>

#include "device/timing/costs.hpp"

namespace fractile::timing {
namespace {

void DescribeData(Event& event, CoreRecording& core, const units::Issued& issued, const units::Instruction& instruction,
                  const units::Footprint& footprint, const Architecture& architecture)
{
    const PublishedSpeeds& speeds = SpeedsOf(architecture).published;
    const auto* inGm =
        std::ranges::find(footprint, Space::GM, [](const units::Access& access) { return access.range.start.space; });
    if (inGm != footprint.end()) {
        event.kind = inGm->use == units::Use::Read ? Event::Kind::Load : Event::Kind::Store;
        event.work = core.transfers.size();
        core.transfers.push_back(TrafficOf(inGm->range, speeds));
        return;
    }
    event.kind = Event::Kind::OnChip;
    event.work = std::min<uint64_t>(OnChipCycles(issued, instruction, footprint, architecture), UINT32_MAX);
    if (const auto* mmad = std::get_if<isa::Mmad>(&instruction)) {
        core.cyclesAtPeak += CyclesAtPeak(*mmad, issued.modes, speeds);
    }
}

} // namespace

void Recording::Add(uint32_t core, const units::Issued& issued, const units::Instruction& instruction,
                    const units::Footprint* footprint)
{
    CoreRecording& recorded = cores[core];
    if (recorded.events.size() == mostOfCore_) {
        ++recorded.eventsLeftOut;
        recorded.scalarAccesses = 0;
        return;
    }
    const auto index = static_cast<uint32_t>(recorded.events.size());
    Event& event = recorded.events.emplace_back();
    event.pipe = issued.pipe;
    event.scalarAccesses = std::exchange(recorded.scalarAccesses, 0);
    if (footprint != nullptr) {
        DescribeData(event, recorded, issued, instruction, *footprint, grid.architecture);
    } else if (const auto* barrier = std::get_if<isa::Barrier>(&instruction); barrier && barrier->allPipes) {
        event.kind = Event::Kind::BarrierOfAll;
    } else {
        event.ofLibrary = units::IsOfLibrary(instruction);
    }

    const auto pipe = static_cast<size_t>(issued.pipe);
    const uint32_t previous = std::exchange(recorded.lastOnPipe[pipe], index);
    (previous == kNone ? recorded.firstOnPipe[pipe] : recorded.events[previous].nextOnPipe) = index;
    if (HasOrigins()) {
        recorded.origins.push_back({issued.call, issued.site});
    }
}

void Recording::AddWait(uint32_t core, uint32_t event, uint32_t awaitedCore, uint32_t awaitedEvent)
{
    CoreRecording& recorded = cores[core];
    if (std::max(event, awaitedEvent) >= mostOfCore_) {
        return;
    }
    const uint32_t next = std::exchange(recorded.events[event].firstWait, recorded.waits.size());
    recorded.waits.push_back({awaitedCore, awaitedEvent, next});
}

void Recording::SetFunctionCycles(uint32_t core, uint32_t event, uint64_t cycles)
{
    if (event < mostOfCore_) {
        Event& function = cores[core].events[event];
        function.kind = Event::Kind::OnChip;
        function.work = std::min<uint64_t>(SpeedsOf(grid.architecture).published.startUpCycles + cycles, UINT32_MAX);
    }
}

void Recording::AddScalarAccess(uint32_t core)
{
    uint32_t& accesses = cores[core].scalarAccesses;
    accesses += accesses != UINT32_MAX ? 1 : 0;
}

} // namespace fractile::timing

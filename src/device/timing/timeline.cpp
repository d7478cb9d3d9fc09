// Picks from a schedule what is worth drawing: work, waits that took time, and what ended them.
#include "device/timing/timeline.hpp"

#include <fractile/arch/speeds.hpp>

namespace fractile::timing {
namespace {

constexpr size_t kNoSlice = SIZE_MAX;

Track TrackOf(const units::Grid& grid, const Schedule& schedule, uint32_t core, const Event& event)
{
    const uint32_t group = schedule.cores[core].group;
    if (grid.KindOf(core) == CoreKind::Cube) {
        return {CoreKind::Cube, group, event.pipe};
    }
    return {CoreKind::Vector, group * grid.vectorsPerBlock + grid.SubBlockOf(core), event.pipe};
}

} // namespace

// Returns for each event its own slice or, if it took no time, the latest one on its pipe.
std::vector<size_t> Timeline::AddSlices(const Recording& recording, const Schedule& schedule, uint32_t core,
                                        double origin, const ChargedLines& charged)
{
    const double clock = recording.speeds->published.cyclesPerMicrosecond;
    const CoreRecording& recorded = recording.cores[core];
    std::vector<size_t> sliceOf(recorded.events.size(), kNoSlice);
    std::array<size_t, kPipeCount> latest;
    latest.fill(kNoSlice);
    for (size_t index = 0; index < recorded.events.size(); ++index) {
        const Event& event = recorded.events[index];
        const Span& span = schedule.cores[core].spans[index];
        size_t& onPipe = latest[static_cast<size_t>(event.pipe)];
        // A vector core's waits on the cube's behalf have no track of their own.
        if (span.end > span.start && (event.MovesData() || HasPipe(recording.grid.KindOf(core), event.pipe))) {
            if (slices.size() == kMostSlices) {
                isCutShort = true;
                break;
            }
            onPipe = slices.size();
            slices.push_back({TrackOf(recording.grid, schedule, core, event), !event.MovesData(),
                              origin + span.start / clock, origin + span.end / clock, recorded.origins[index].call,
                              &*lines_.insert(charged.NameOf(recorded.origins[index].site)).first});
        }
        sliceOf[index] = onPipe;
    }
    return sliceOf;
}

void Timeline::Add(const Recording& recording, const Schedule& schedule, uint32_t mostBlocks)
{
    const units::Grid& grid = recording.grid;
    const double origin = launches.empty() ? 0 : launches.back().end;
    const ChargedLines charged(recording);
    const size_t firstSlice = slices.size();
    std::vector<std::vector<size_t>> sliceOf;
    uint32_t blocks = 0;
    for (; blocks < std::min(grid.blocks, mostBlocks); ++blocks) {
        // Half of the room is left for later launches.
        if (blocks != 0 && slices.size() - firstSlice > (kMostSlices - firstSlice) / 2) {
            isCutShort = true;
            break;
        }
        while (sliceOf.size() < (blocks + 1) * grid.CoresPerBlock()) {
            sliceOf.push_back(AddSlices(recording, schedule, sliceOf.size(), origin, charged));
        }
    }
    launches.push_back({origin, origin + schedule.microseconds, grid.architecture.version, grid.blocks, blocks});

    for (uint32_t core = 0; core < sliceOf.size(); ++core) {
        for (uint32_t event = 0; event < sliceOf[core].size(); ++event) {
            const Span& span = schedule.cores[core].spans[event];
            const Wait* wait = span.end > span.start ? LastAwaited(recording, schedule, core, event) : nullptr;
            if (wait == nullptr || wait->core >= sliceOf.size()) {
                continue;
            }
            const Arrow arrow = {sliceOf[wait->core][wait->event], sliceOf[core][event]};
            if (arrow.from != kNoSlice && arrow.to != kNoSlice && slices[arrow.from].start < slices[arrow.to].end) {
                arrows.push_back(arrow);
            }
        }
    }
}

} // namespace fractile::timing

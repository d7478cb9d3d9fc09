// The warning about SyncAll on several streams.
#include "host/meetings.hpp"

#include <algorithm>

#include "device/report/publish.hpp"

namespace fractile::host {

bool Meetings::Entry::HasEndedBy(const check::StreamClock& other) const
{
    const auto known = other.find(stream);
    return known != other.end() && known->second >= clock.at(stream);
}

void Meetings::Forget(const check::StreamClock& awaited)
{
    for (auto& [number, entries] : streams_) {
        std::erase_if(entries, [&](const Entry& entry) { return entry.HasEndedBy(awaited); });
    }
    std::erase_if(streams_, [](const auto& stream) { return stream.second.empty(); });
}

void Meetings::Add(int32_t card, uint64_t stream, const check::StreamClock& clock, const units::Grid& grid,
                   const device::Meeting& meeting)
{
    const uint32_t blocks = std::min(grid.blocks, grid.BlocksAtOnce());
    const Entry added = {card, stream, clock, blocks * grid.cubesPerBlock, blocks * grid.vectorsPerBlock, meeting};
    std::vector<const Entry*> together = {&added};
    uint32_t cubeCores = added.cubeCores;
    uint32_t vectorCores = added.vectorCores;
    for (const auto& [number, entries] : streams_) {
        const auto rival = std::ranges::find_if(entries, [&](const Entry& entry) {
            return entry.card == card && std::ranges::none_of(together, [&](const Entry* other) {
                       return entry.HasEndedBy(other->clock) || other->HasEndedBy(entry.clock);
                   });
        });
        if (rival != entries.end()) {
            together.push_back(&*rival);
            cubeCores += rival->cubeCores;
            vectorCores += rival->vectorCores;
        }
    }
    const uint32_t cubesOfChip = grid.architecture.cubeCores;
    if (const bool lacksCubes = cubeCores > cubesOfChip; lacksCubes || vectorCores > 2 * cubesOfChip) {
        report::Publish(
            {Severity::Warning,
             FindingKind::Deadlock,
             meeting.site,
             report::Say("{} may wait for ever: launches on {} streams wait for all their own blocks, and "
                         "together need {} {} cores of the {}; declare the kernels __schedmode__(1), or order "
                         "the launches",
                         meeting.call, together.size(), lacksCubes ? cubeCores : vectorCores,
                         lacksCubes ? "cube" : "vector", lacksCubes ? cubesOfChip : 2 * cubesOfChip),
             {{report::UnwindSite(), "the kernel is launched here"},
              {together[1]->meeting.site, "an earlier launch on another stream waits here"}}});
    }
    std::vector<Entry>& own = streams_[stream];
    std::erase_if(own, [&](const Entry& entry) {
        return entry.cubeCores <= added.cubeCores && entry.vectorCores <= added.vectorCores;
    });
    own.push_back(added);
}

} // namespace fractile::host

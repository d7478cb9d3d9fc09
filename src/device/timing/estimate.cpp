// Sums a schedule up.
#include "device/timing/estimate.hpp"

#include <algorithm>

namespace fractile::timing {
namespace {

CoreTimes TimesOf(CoreKind kind, const units::Grid& grid, const Schedule& schedule)
{
    const double clock = SpeedsOf(grid.architecture).published.cyclesPerMicrosecond;
    CoreTimes times{.cores = std::min(grid.blocks, grid.BlocksAtOnce()) * grid.PerBlock(kind)};
    for (uint32_t core = 0; core < grid.Cores(); ++core) {
        if (grid.KindOf(core) != kind) {
            continue;
        }
        const CoreSchedule& scheduled = schedule.cores[core];
        times.total += (scheduled.life.end - scheduled.life.start) / clock / times.cores;
        times.longest = std::max(times.longest, (scheduled.life.end - schedule.cores.front().life.start) / clock);
        for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
            times.pipes[pipe] += scheduled.busy[pipe] / clock / times.cores;
        }
    }
    return times;
}

} // namespace

Estimate Summarise(const Recording& recording, const Schedule& schedule)
{
    const Architecture& chip = recording.grid.architecture;
    const PublishedSpeeds& speeds = SpeedsOf(chip).published;
    double cyclesAtPeak = 0;
    for (const CoreRecording& core : recording.cores) {
        cyclesAtPeak += core.cyclesAtPeak * core.Scale();
    }
    const double time = schedule.microseconds;
    return {.microseconds = time,
            .cube = TimesOf(CoreKind::Cube, recording.grid, schedule),
            .vector = TimesOf(CoreKind::Vector, recording.grid, schedule),
            .shareOfCubePeak = cyclesAtPeak / (time * speeds.cyclesPerMicrosecond * chip.cubeCores),
            .shareOfL2Bandwidth = schedule.traffic.l2Bytes / (time * speeds.l2BytesPerMicrosecond),
            .shareOfGmBandwidth = schedule.traffic.gmBytes / (time * speeds.gmBytesPerMicrosecond),
            .traffic = schedule.traffic};
}

Estimate EstimateOf(const Recording& recording)
{
    return Summarise(recording, Replay(recording, SpeedsOf(recording.grid.architecture)));
}

RecordingRequest*& CurrentRecordingRequest()
{
    thread_local RecordingRequest* request = nullptr;
    return request;
}

} // namespace fractile::timing

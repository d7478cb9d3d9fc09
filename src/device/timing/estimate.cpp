// Sums a schedule up.
#include "device/timing/estimate.hpp"

#include <algorithm>

#include <fractile/arch/speeds.hpp>

namespace fractile::timing {
namespace {

CoreTimes TimesOf(CoreKind kind, const Recording& recording, const Schedule& schedule)
{
    const units::Grid& grid = recording.grid;
    const double clock = recording.speeds->published.cyclesPerMicrosecond;
    CoreTimes times{.cores = grid.CoresInUse(kind)};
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

double MicrosecondsInL2(const Traffic& traffic, const PublishedSpeeds& speeds)
{
    const double oneWay = std::max(traffic.storedBytes, traffic.l2Bytes - traffic.storedBytes);
    return std::max(oneWay / speeds.l2BytesPerMicrosecond, traffic.l2Bytes / speeds.l2MixedBytesPerMicrosecond);
}

} // namespace

Estimate Summarise(const Recording& recording, const Schedule& schedule)
{
    const Architecture& chip = recording.grid.architecture;
    const PublishedSpeeds& speeds = recording.speeds->published;
    double cubeCycles = 0;
    double vectorCycles = 0;
    for (uint32_t core = 0; core < recording.cores.size(); ++core) {
        (recording.grid.KindOf(core) == CoreKind::Cube ? cubeCycles : vectorCycles) +=
            recording.cores[core].cyclesAtPeak * recording.cores[core].Scale();
    }
    const double time = schedule.microseconds;
    return {.microseconds = time,
            .startMicroseconds = StartCycles(recording.grid, *recording.speeds) / speeds.cyclesPerMicrosecond,
            .cube = TimesOf(CoreKind::Cube, recording, schedule),
            .vector = TimesOf(CoreKind::Vector, recording, schedule),
            .shareOfCubePeak = cubeCycles / (time * speeds.cyclesPerMicrosecond * chip.cubeCores),
            .shareOfVectorPeak = vectorCycles / (time * speeds.cyclesPerMicrosecond * chip.cubeCores * 2),
            .shareOfL2Bandwidth = MicrosecondsInL2(schedule.traffic, speeds) / time,
            .shareOfGmBandwidth = schedule.traffic.gmBytes / (time * speeds.gmBytesPerMicrosecond),
            .traffic = schedule.traffic};
}

Estimate EstimateOf(const Recording& recording) { return Summarise(recording, Replay(recording, *recording.speeds)); }

RecordingRequest*& CurrentRecordingRequest()
{
    thread_local RecordingRequest* request = nullptr;
    return request;
}

} // namespace fractile::timing

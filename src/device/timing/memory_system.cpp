// A transfer occupies its pipe until its port, L2 and GM have all carried it, and ends a latency later.
#include "device/timing/memory_system.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace fractile::timing {
namespace {

constexpr double kCyclesOfRecentLoad = 2000;

// Each core can load and store at once.
double PortsOf(const units::Grid& grid) { return 2.0 * grid.BlocksInFirstRound() * grid.CoresPerBlock(); }

bool Bypasses(const GmTraffic& transfer, bool stores)
{
    const isa::L2Bypass bypass = transfer.range.start.bypass;
    return bypass == isa::L2Bypass::Both || bypass == (stores ? isa::L2Bypass::Stores : isa::L2Bypass::Loads);
}

} // namespace

// Requests of all ports interleave, so a short transfer does not wait for the whole of the long ones before it.
double MemorySystem::Channel::Carry(double bytes, double start)
{
    if (bytes == 0) {
        return start;
    }
    const double cycles = bytes / bytesPerCycle;
    freeAt = std::max(freeAt, start) + cycles;
    return std::min(freeAt, start + cycles * ports);
}

double MemorySystem::Channel::LoadAt(double time) const
{
    return load * std::exp((loadTakenAt - time) / kCyclesOfRecentLoad);
}

MemorySystem::MemorySystem(const Recording& recording, const Speeds& speeds)
    : recording_(recording), grid_(recording.grid), speeds_(speeds),
      cache_(uint64_t{grid_.architecture.l2MiB} << 20, speeds.published.l2SectorBytes),
      l2Loads_{speeds.published.l2BytesPerMicrosecond / speeds.published.cyclesPerMicrosecond, PortsOf(grid_)},
      l2Stores_(l2Loads_), l2_{speeds.published.l2MixedBytesPerMicrosecond / speeds.published.cyclesPerMicrosecond,
                               PortsOf(grid_)},
      gm_{speeds.fitted.gmShare * speeds.published.gmBytesPerMicrosecond / speeds.published.cyclesPerMicrosecond,
          PortsOf(grid_)}
{
}

L2Cache::Lookup MemorySystem::LookUp(const GmTraffic& transfer, bool stores, bool bypasses)
{
    if (!bypasses) {
        return cache_.Admit(transfer.range, stores);
    }
    L2Cache::Lookup lookup;
    const uint64_t bytes = transfer.range.TotalBytes();
    if (stores) {
        lookup.writtenBack = bytes;
    } else if (!cache_.Holds(transfer.range, lookup.readyAt)) {
        lookup.newBytes = std::max(bytes, static_cast<uint64_t>(transfer.Rows() * speeds_.fitted.narrowRow));
    }
    return lookup;
}

// Requests for one line are served one at a time. Two cores that run together are taken to compete if the n-th
// transfer of each starts in the same line. Returns 0 if the turns cannot take longer than `enough`.
double MemorySystem::CyclesInTurn(uint32_t core, uint32_t index, bool fromGm, double enough) const
{
    const FittedSpeeds& fitted = speeds_.fitted;
    const CoreKind kind = grid_.KindOf(core);
    const GmTraffic& transfer = recording_.cores[core].transfers[index];
    const double each = transfer.requests * (fromGm ? fitted.sameLineInGm : fitted.sameLine) *
                        (kind == CoreKind::Vector ? fitted.sameLineShare : 1);
    if (each * grid_.CoresInUse(kind) <= enough) {
        return 0;
    }
    const uint64_t withinLine = speeds_.published.l2LineBytes - 1;
    const uint32_t together = grid_.BlocksAtOnce() * grid_.CoresPerBlock();
    const uint32_t first = core / together * together;
    const auto meets = [&](const CoreRecording& other) {
        return index < other.transfers.size() &&
               (other.transfers[index].range.start.offset ^ transfer.range.start.offset) <= withinLine;
    };
    const auto cores = std::span(recording_.cores).subspan(first, std::min(together, grid_.Cores() - first));
    return each * static_cast<double>(std::ranges::count_if(cores, meets));
}

MemorySystem::Served MemorySystem::Serve(uint32_t core, const Event& event, double start)
{
    const GmTraffic& transfer = recording_.cores[core].transfers[event.work];
    const bool stores = event.kind == Event::Kind::Store;
    const PublishedSpeeds& published = speeds_.published;
    const FittedSpeeds& fitted = speeds_.fitted;
    const bool bypasses = Bypasses(transfer, stores);
    const L2Cache::Lookup lookup = LookUp(transfer, stores, bypasses);
    const double bytes = transfer.range.TotalBytes();
    const double fetched = stores ? 0 : lookup.newBytes;
    const double missedShare = std::min(fetched / bytes, 1.0);
    traffic_.l2Bytes += bytes;
    traffic_.storedBytes += stores ? bytes : 0;
    traffic_.gmBytes += fetched + lookup.writtenBack;

    const double wastedBytes = fitted.waste * transfer.splitRows * published.gmRowAlignment;
    const double rowCycles = fitted.row * transfer.Rows() + fitted.miss * missedShare * transfer.requests;
    const double perSplitRow = grid_.KindOf(core) != CoreKind::Cube ? 0 : stores ? fitted.splitStore : fitted.split;
    const double splitCycles = wastedBytes / published.portRate + perSplitRow * transfer.splitRows;
    const double portCycles = bytes / published.portRate + rowCycles + splitCycles;
    const double gmBytes = fetched + missedShare * wastedBytes + fitted.writeBack * lookup.writtenBack;

    double latency = fitted.hitLatency + (grid_.KindOf(core) == CoreKind::Vector ? fitted.vectorLatency : 0);
    if (gmBytes != 0) {
        const double load = gm_.LoadAt(start);
        latency += missedShare * fitted.missLatency * (1 + fitted.crowding * std::min(load, 1.0));
        gm_.load = load + gmBytes / gm_.bytesPerCycle / kCyclesOfRecentLoad;
        gm_.loadTakenAt = start;
    }
    const double carriedAt = std::max({start + std::max(portCycles, fitted.transfer),
                                       (stores ? l2Stores_ : l2Loads_).Carry(bytes + wastedBytes, start),
                                       l2_.Carry(bytes + wastedBytes, start), gm_.Carry(gmBytes, start)});
    const double inTurn = CyclesInTurn(core, event.work, bypasses && gmBytes != 0, carriedAt - start);
    Served served = {std::max(carriedAt, start + inTurn), 0, {}};
    served.end = std::max(served.freeAt + latency, lookup.readyAt);
    if (fetched != 0 && !bypasses) {
        cache_.SetArrival(served.end);
    }

    const auto loss = [&](Loss kind) -> double& { return served.losses[static_cast<size_t>(kind)]; };
    loss(Loss::SmallTransfers) = std::max(fitted.transfer - portCycles, 0.0);
    loss(Loss::NarrowRows) = transfer.range.bytes < published.l2LineBytes && transfer.Rows() > 1 ? rowCycles : 0;
    loss(Loss::MisalignedRows) = splitCycles + missedShare * wastedBytes / gm_.bytesPerCycle * gm_.ports / 2;
    loss(Loss::SameLines) = served.freeAt - carriedAt;
    loss(Loss::WriteBacks) = bypasses ? 0 : fitted.writeBack * lookup.writtenBack / gm_.bytesPerCycle;
    loss(Loss::Refetches) = stores ? 0 : lookup.droppedBefore / gm_.bytesPerCycle;
    return served;
}

} // namespace fractile::timing

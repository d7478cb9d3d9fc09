// Tracks which lines L2 holds, and queues transfers on the two shared channels.
#include "device/timing/memory_system.hpp"

#include <algorithm>
#include <bit>

namespace fractile::timing {
namespace {

constexpr int kPageBits = 12;

// The bounds check has refused a range as wide as this, and walking it would never end.
constexpr uint64_t kWidestRange = uint64_t{1} << 40;

} // namespace

double MemorySystem::Channel::Carry(double bytes, double start)
{
    if (bytes == 0) {
        return start;
    }
    freeAt = std::max(freeAt, start) + bytes / bytesPerCycle;
    return freeAt;
}

MemorySystem::MemorySystem(const Architecture& architecture, const Speeds& speeds)
    : speeds_(speeds), lineBits_(std::countr_zero(speeds.published.l2LineBytes)),
      capacity_(uint64_t{architecture.l2MiB} << 20), l2_{speeds.published.l2BytesPerMicrosecond /
                                                         speeds.published.cyclesPerMicrosecond},
      gm_{speeds.published.gmBytesPerMicrosecond / speeds.published.cyclesPerMicrosecond}
{
}

uint32_t& MemorySystem::FillOfLine(uint64_t line)
{
    if (line >> kPageBits != lastPage_) {
        lastPage_ = line >> kPageBits;
        linesOfLastPage_ = pages_.try_emplace(lastPage_, size_t{1} << kPageBits).first->second.data();
    }
    return linesOfLastPage_[line & ((1U << kPageBits) - 1)];
}

// Lines that are absent join the next fill.
MemorySystem::Lookup MemorySystem::Admit(const units::Range& range)
{
    // Tiles come and go whole, so one whose two ends and middle row are there is taken to be there.
    const uint64_t first = range.start.offset;
    const uint64_t middle = first + range.loops[0].count / 2 * range.loops[0].step + range.bytes / 2;
    const auto [oldest, newest] = std::minmax({FillOfLine(first >> lineBits_), FillOfLine(middle >> lineBits_),
                                               FillOfLine((first + range.span - 1) >> lineBits_)});
    if (oldest >= oldestResidentFill_) {
        return {0, std::max(fills_[oldest].readyAt, fills_[newest].readyAt)};
    }
    Lookup lookup;
    const auto nextFill = static_cast<uint32_t>(fills_.size());
    range.ForEachRun([&](uint64_t start) {
        for (uint64_t line = start >> lineBits_; line <= (start + range.bytes - 1) >> lineBits_; ++line) {
            uint32_t& fill = FillOfLine(line);
            if (fill < oldestResidentFill_) {
                fill = nextFill;
                ++lookup.newLines;
            } else if (fill != nextFill) {
                lookup.readyAt = std::max(lookup.readyAt, fills_[fill].readyAt);
            }
        }
    });
    return lookup;
}

// Returns the bytes that must be written back.
uint64_t MemorySystem::MakeRoom()
{
    uint64_t dirtyBytes = 0;
    while (residentBytes_ > capacity_) {
        const Fill& oldest = fills_[oldestResidentFill_++];
        residentBytes_ -= oldest.bytes;
        dirtyBytes += oldest.dirty ? oldest.bytes : 0;
    }
    return dirtyBytes;
}

double MemorySystem::Serve(const GmTraffic& transfer, bool stores, double start)
{
    const PublishedSpeeds& published = speeds_.published;
    const FittedSpeeds& fitted = speeds_.fitted;
    const Lookup lookup = transfer.range.span < kWidestRange ? Admit(transfer.range) : Lookup{};
    const uint64_t newBytes = lookup.newLines << lineBits_;
    const uint64_t misses = stores ? 0 : lookup.newLines;
    if (newBytes != 0) {
        fills_.push_back({newBytes, start, stores});
        residentBytes_ += newBytes;
    }
    const double l2Bytes = transfer.range.TotalBytes();
    const double gmBytes = (misses << lineBits_) + MakeRoom();
    traffic_.l2Bytes += l2Bytes;
    traffic_.gmBytes += gmBytes;

    const double onCore = fitted.transfer + l2Bytes / published.portRate + transfer.requests * fitted.request +
                          transfer.splitRows * published.splitRowCycles + misses * fitted.miss;
    const double end = std::max({start + onCore, l2_.Carry(l2Bytes, start), gm_.Carry(gmBytes, start), lookup.readyAt});
    if (misses != 0) {
        fills_.back().readyAt = end;
    }
    return end;
}

} // namespace fractile::timing

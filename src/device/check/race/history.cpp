// The rules by which two accesses race.
#include "device/check/race/history.hpp"

#include <algorithm>

namespace fractile::check {
namespace {

// Bounds the checker's memory for a kernel that scatters accesses over a buffer without any pattern.
constexpr size_t kMostRangesOnChip = 1024;

// The other pipes finish their work in the order of issue.
bool MayReorder(Pipe pipe) { return pipe == Pipe::MTE2 || pipe == Pipe::MTE3; }

// The vendor's compiler orders classic scalar accessors against these, on vector cores.
bool CompilerOrders(Pipe pipe) { return pipe == Pipe::V || MayReorder(pipe); }

void CompareOnOnePipe(const Log& log, const Touch& touch, Tick known, RaceReports& reports)
{
    if (!MayReorder(touch.pipe) || !log.writes || !touch.Writes()) {
        return;
    }
    // Kernels clear a tile and then copy over part of it, with no barrier.
    log.ForEachOverlap(touch.range, known, [&](const Touch& entry) {
        if (entry.effect != Effect::Fill && entry.tick != touch.tick && Conflict(entry.effect, touch.effect)) {
            reports.Add(Hazard::OverlappingCopies, entry, touch);
        }
    });
}

void CompareWithScalarCode(const Log& log, const Touch& touch, const Clock& clock, RaceReports& reports)
{
    const Tick issued = clock.local[IndexOf(Pipe::S)];
    log.ForEachOverlap(touch.range, log.writes ? clock.local[kLandedStores] : issued, [&](const Touch& entry) {
        if (!entry.compilerSynchronised || !CompilerOrders(touch.pipe)) {
            reports.Add(entry.tick > issued ? Hazard::Unordered : Hazard::ScalarStore, entry, touch);
        }
    });
}

void Compare(const Log& log, const Touch& touch, Order& order, RaceReports& reports)
{
    const Clock& clock = order.ClockOf(touch.pipe);
    const bool sameCore = log.core == touch.core;
    const Tick known = sameCore ? clock.local[IndexOf(log.pipe)] : KnownTick(clock.remote, log.core, log.pipe);
    if (sameCore && log.pipe == touch.pipe) {
        CompareOnOnePipe(log, touch, known, reports);
    } else if (sameCore && log.pipe == Pipe::S) {
        CompareWithScalarCode(log, touch, clock, reports);
    } else if (!sameCore || !touch.compilerSynchronised || !CompilerOrders(log.pipe)) {
        log.ForEachOverlap(touch.range, known, [&](const Touch& entry) {
            if (Conflict(entry.effect, touch.effect)) {
                reports.Add(Hazard::Unordered, entry, touch);
            }
        });
    }
}

} // namespace

void History::Add(const Touch& touch, Order& order, RaceReports& reports)
{
    const auto matters = [&](const Log& log) { return log.writes || touch.Writes(); };
    if (touch.compilerSynchronised) {
        for (const Log& log : logs_) {
            if (matters(log) && log.core == touch.core && CompilerOrders(log.pipe)) {
                log.ForEachOverlap(touch.range, order.ClockOf(Pipe::S).local[IndexOf(log.pipe)],
                                   [&](const Touch& entry) { order.AwaitedByScalar(entry.pipe, entry.tick); });
            }
        }
    }
    Log* own = nullptr;
    for (Log& log : logs_) {
        own = log.Takes(touch) ? &log : own;
        if (matters(log)) {
            Compare(log, touch, order, reports);
        }
    }
    if (own == nullptr) {
        own = &logs_.emplace_back(touch);
    }
    own->Add(touch);
    if (!own->IsDue()) {
        return;
    }
    if (touch.range.start.space == Space::GM) {
        own->Compact(order.CutsOf(touch.pipe, own->SettledTick()));
    } else {
        // A buffer is used over and over, so dropping repeats is enough.
        own->Compact({});
        own->Limit(kMostRangesOnChip);
    }
}

} // namespace fractile::check

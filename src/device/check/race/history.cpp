// The rules by which two accesses race.
#include "device/check/race/history.hpp"

#include <algorithm>

namespace fractile::check {
namespace {

// The other pipes finish their work in the order of issue.
bool MayReorder(Pipe pipe) { return pipe == Pipe::MTE2 || pipe == Pipe::MTE3; }

// The vendor's compiler orders classic scalar accessors against these, on vector cores.
bool CompilerOrders(Pipe pipe) { return pipe == Pipe::V || MayReorder(pipe); }

void CompareOnOnePipe(Log& log, const Touch& touch, Tick known, RaceReports& reports)
{
    if (!MayReorder(touch.pipe) || !log.writes || !touch.Writes()) {
        return;
    }
    // Kernels clear a tile and then copy over part of it, with no barrier.
    log.ForEachOverlap(touch.range, known, [&](const Touch& entry) {
        if (entry.effect != Effect::Fill && entry.tick != touch.tick && Conflict(entry.effect, touch.effect)) {
            reports.Add(Hazard::OverlappingCopies, entry, touch);
        }
        return entry.tick != touch.tick;
    });
}

void CompareWithScalarCode(Log& log, const Touch& touch, const Clock& clock, RaceReports& reports)
{
    if (log.compilerSynchronised && CompilerOrders(touch.pipe)) {
        return;
    }
    const Tick issued = clock.local[IndexOf(Pipe::S)];
    log.ForEachOverlap(touch.range, log.writes ? clock.local[kLandedStores] : issued, [&](const Touch& entry) {
        reports.Add(entry.tick > issued ? Hazard::Unordered : Hazard::ScalarStore, entry, touch);
        return entry.tick > issued || log.Newest() <= issued;
    });
}

void Compare(Log& log, const Touch& touch, Order& order, RaceReports& reports)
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
            return true;
        });
    }
}

} // namespace

void History::Add(const Touch& touch, Order& order, RaceReports& reports)
{
    const auto matters = [&](const Log& log) { return log.writes || touch.Writes(); };
    if (touch.compilerSynchronised) {
        for (Log& log : logs_) {
            if (matters(log) && log.core == touch.core && CompilerOrders(log.pipe)) {
                log.ForEachOverlap(touch.range, order.ClockOf(Pipe::S).local[IndexOf(log.pipe)],
                                   [&](const Touch& entry) {
                                       order.AwaitedByScalar(entry.pipe, entry.tick);
                                       return false;
                                   });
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
    // A buffer on chip is used over and over, so there it is enough that repeats take no room.
    if (touch.range.start.space == Space::GM && own->IsDue()) {
        own->Compact(order.CutsOf(touch.pipe, own->SettledTick()));
    }
}

} // namespace fractile::check

// The rules by which two accesses race.
#include "device/check/race/history.hpp"

#include <algorithm>
#include <utility>

#include "device/check/race/rivals.hpp"

namespace fractile::check {
namespace {

// The other pipes finish their work in the order of issue.
bool MayReorder(Pipe pipe) { return pipe == Pipe::MTE2 || pipe == Pipe::MTE3; }

// The vendor's compiler orders classic scalar accessors against these, on vector cores.
bool CompilerOrders(Pipe pipe) { return pipe == Pipe::V || MayReorder(pipe); }

// The entries of `log` up to this tick cannot race with an access.
[[gnu::always_inline]] inline Tick SafeUntil(const Log& log, Accessor who, bool writes, const Clock& clock)
{
    constexpr Tick kAll = UINT64_MAX;
    const Pipe pipe = log.who.pipe;
    if (!log.writes && !writes) {
        return kAll;
    }
    if (log.who.core != who.core) {
        return KnownTick(clock.remote, log.who.core, pipe);
    }
    if (pipe == who.pipe) {
        return MayReorder(pipe) && log.writes && writes ? clock.local[IndexOf(pipe)] : kAll;
    }
    if (log.who.compilerSynchronised && CompilerOrders(who.pipe)) {
        return kAll;
    }
    return clock.local[pipe == Pipe::S && log.writes ? kLandedStores : IndexOf(pipe)];
}

// Which entries the search may skip once one has been judged, since they could add nothing worse: only that one, those
// of its site, or the whole log.
enum class Skip : uint8_t { Entry, Site, Log };

Skip JudgeRace(const Log& log, const Touch& entry, const Touch& touch, const Order& order, RaceReports& reports)
{
    const Clock& clock = order.ClockOf(touch.pipe);
    const bool sameCore = log.who.core == touch.core;
    if (!Conflict(entry.effect, touch.effect)) {
        return Skip::Site;
    }
    if (sameCore && log.who.pipe == touch.pipe) {
        // Kernels clear a tile and then copy over part of it, with no barrier.
        if (!IsFill(entry.effect) && entry.tick != touch.tick) {
            reports.Add(Hazard::OverlappingCopies, entry, touch);
            return Skip::Log;
        }
        return entry.tick != touch.tick ? Skip::Site : Skip::Entry;
    }
    if (const Tick issued = clock.local[IndexOf(Pipe::S)];
        sameCore && log.who.pipe == Pipe::S && entry.tick <= issued) {
        const bool isDemanded = !order.hasAutoSync && touch.range.start.space == Space::UB;
        reports.Add(isDemanded ? Hazard::StoreWithoutAutoSync : Hazard::ScalarStore, entry, touch);
        return log.Newest() <= issued ? Skip::Log : Skip::Entry;
    }
    // The manual has a fill of L1 on MTE2, but working kernels wait for it as if it ran on MTE1.
    if (const Tick complete = clock.local[IndexOf(Pipe::MTE1)];
        sameCore && entry.effect == Effect::Fill && touch.pipe == Pipe::MTE1 && entry.tick <= complete) {
        reports.Add(Hazard::FillAsOnMte1, entry, touch);
        return log.Newest() <= complete ? Skip::Site : Skip::Entry;
    }
    const Tick refresh = order.LastBeforeCacheRefresh();
    const Tick lastFetch = touch.pipe == Pipe::MTE2 ? touch.tick : clock.local[IndexOf(Pipe::MTE2)];
    if (sameCore && log.who.pipe == Pipe::V && entry.Writes() && entry.tick <= refresh && refresh < lastFetch) {
        reports.Add(Hazard::AcrossCacheRefresh, entry, touch);
        return Skip::Entry;
    }
    reports.Add(Hazard::Unordered, entry, touch);
    return Skip::Log;
}

} // namespace

void History::Add(const Touch& touch, Order& order, RaceReports& reports)
{
    const Shortcut& shortcut = ShortcutFor(touch.Who(), touch.Writes(), order);
    if (shortcut.MayRace(touch.range.start.offset, touch.range.span)) {
        CompareWithAll(touch, order, reports);
    }
    Log& log = *shortcut.log;
    log.Add(touch);
    // A buffer on chip is used over and over, so there it is enough that repeats take no room.
    if (touch.range.start.space == Space::GM && log.IsDue()) {
        log.Compact(order.CutsOf(touch.pipe, log.SettledTick()));
    }
}

void History::UpdateShortcut(Accessor who, bool writes, const Order& order)
{
    if (std::exchange(last_, who) != who) {
        DropShortcuts();
    }
    const Clock& clock = order.ClockOf(who.pipe);
    Shortcut& shortcut = shortcuts_[writes ? 1 : 0];
    shortcut.log = nullptr;
    shortcut.count = 0;
    for (Log& log : logs_) {
        shortcut.log = log.who == who && log.writes == writes ? &log : shortcut.log;
        log.ForEachSpan(SafeUntil(log, who, writes, clock), [&](uint64_t begin, uint64_t end) {
            if (shortcut.count < shortcut.suspects.size()) {
                shortcut.suspects[shortcut.count++] = {begin, end};
            } else {
                Span& last = shortcut.suspects.back();
                last = {std::min(last.begin, begin), std::max(last.end, end)};
            }
        });
    }
    if (shortcut.log == nullptr) {
        DropShortcuts();
        shortcut.log = &logs_.emplace_back(who, writes);
    }
    shortcut.isValid = !writes || !MayReorder(who.pipe); // such writes race with one another too
}

void History::CompareWithAll(const Touch& touch, Order& order, RaceReports& reports)
{
    DropShortcuts(); // the pipe may have waited for the suspects since they were listed
    const Clock& clock = order.ClockOf(touch.pipe);
    const auto isAwaited = [&](const Log& log) {
        return touch.compilerSynchronised && log.who.core == touch.core && CompilerOrders(log.who.pipe);
    };
    for (Log& log : logs_) {
        if (isAwaited(log)) {
            log.ForEachOverlap(touch.range, SafeUntil(log, touch.Who(), touch.Writes(), clock),
                               [&](const Touch& entry) {
                                   order.AwaitedByScalar(entry.pipe, entry.tick);
                                   return false;
                               });
        }
    }
    for (Log& log : logs_) {
        Tick known = SafeUntil(log, touch.Who(), touch.Writes(), clock);
        Rivals rivals;
        log.ForEachOverlap(touch.range, known, [&](const Touch& entry) {
            const Skip skip = JudgeRace(log, entry, touch, order, reports);
            // Only these races may end the search. One with a later entry is reported at that entry's line, and one
            // with another core must be found whichever core ran first.
            if (skip == Skip::Log && entry.core == touch.core && entry.tick < touch.tick) {
                rivals.Add(entry.site);
                known = rivals.AreEnough() ? std::max(known, touch.tick - 1) : known;
            }
            return skip != Skip::Entry;
        });
    }
}

} // namespace fractile::check

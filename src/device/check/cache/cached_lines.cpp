// Follows each line from its fetch to its flush.
#include "device/check/cache/cached_lines.hpp"

#include <utility>

#include "device/memory/global_memory.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

// Four times what the largest cache holds. A line that has not been used for this many fetches has left it.
constexpr uint64_t kFetchesUntilEviction = 2048;

constexpr size_t kMostStoresUnderWay = 16;

constexpr uint64_t LineAt(uint64_t address) { return address / kCachedLineBytes * kCachedLineBytes; }

// The store that first made one of these bytes dirty. There must be one.
Party StoreTo(const CachedLine& line, LineMask bytes)
{
    return std::ranges::find_if(line.uses, [&](const auto& use) { return use.stores && (use.bytes & bytes) != 0; })->by;
}

} // namespace

void CachedLines::Access(const Touch& touch, const Clock& clock)
{
    const uint64_t begin = touch.range.start.offset;
    const uint64_t end = begin + touch.range.bytes;
    for (uint64_t address = LineAt(begin); address < end && begin != end; address += kCachedLineBytes) {
        if (latest_ == nullptr || latest_->line.address != address) {
            const auto found = held_.find(address);
            latest_ = found != held_.end() ? &found->second : &Fetch(address, touch, clock);
        }
        Held& held = *latest_;
        held.lastUse = fetches_;
        const LineMask bytes = MaskOf(address, begin, end);
        if (!touch.Writes()) {
            Read(held, bytes, touch, clock.remote);
            continue;
        }
        held.outdated &= ~bytes;
        CachedLine& line = held.line;
        line.isReadBack = false;
        const LineMask fresh = bytes & ~line.dirty;
        if (fresh == 0) {
            continue;
        }
        dirtyLines_ += std::exchange(line.dirty, line.dirty | fresh) == 0 ? 1 : 0;
        if (auto* last = line.uses.empty() ? nullptr : &line.uses.back();
            last != nullptr && last->stores && last->tick == touch.tick && last->by.site == touch.site) {
            last->bytes |= fresh;
        } else {
            line.uses.push_back({fresh, {touch.call, touch.site}, touch.tick, clock.remote, true});
        }
    }
}

// A later read knows all that an earlier one did, so the last of each byte is enough.
void CachedLines::Read(Held& held, LineMask bytes, const Touch& touch, const RemoteTicks& known)
{
    CachedLine& line = held.line;
    const Party reader = {touch.call, touch.site};
    if ((held.outdated & bytes) != 0) {
        drafts_.Add(CacheHazard{CacheHazard::Kind::StaleRead, line, reader, held.writer}.Describe(
            held.isSure ? Severity::Error : Severity::Warning));
    }
    line.isReadBack = line.isReadBack || (bytes & line.dirty) != 0;
    bytes &= ~line.dirty;
    if (known == line.knownAtFetch || bytes == 0) {
        return;
    }
    if (auto* last = line.uses.empty() ? nullptr : &line.uses.back();
        last != nullptr && !last->stores && last->known == known && last->by.site == touch.site) {
        last->bytes |= bytes;
        return;
    }
    std::erase_if(line.uses, [&](const auto& use) { return !use.stores && (use.bytes & ~bytes) == 0; });
    for (CachedLine::Use& use : line.uses) {
        use.bytes &= use.stores ? use.bytes : ~bytes;
    }
    line.uses.push_back({bytes, reader, touch.tick, known, false});
}

CachedLines::Held& CachedLines::Fetch(uint64_t address, const Touch& touch, const Clock& clock)
{
    if (++fetches_ % kFetchesUntilEviction == 0) {
        DropIf(touch.tick, [&](const Held& held) { return held.lastUse + kFetchesUntilEviction <= fetches_; });
    }
    ExtendSpan(address);
    Held& held = held_.emplace(address, Held{{address, touch.core, touch.site, clock.remote}, fetches_}).first->second;
    const units::Range whole = units::Range::Of({Space::GM, address}, kCachedLineBytes);
    for (const Store& store : stores_) {
        // One that shares a byte with this access is a race.
        if (store.tick <= clock.local[IndexOf(store.pipe)] || !units::SpansOverlap(store.range, whole) ||
            !units::Overlap(store.range, whole) || units::Overlap(store.range, touch.range)) {
            continue;
        }
        store.range.ForEachRun([&](uint64_t begin) {
            if (begin < address + kCachedLineBytes && address < begin + store.range.bytes) {
                held.outdated |= MaskOf(address, begin, begin + store.range.bytes);
            }
        });
        held.writer = store.by;
        held.isSure = false;
    }
    return held;
}

void CachedLines::ExtendSpan(uint64_t address)
{
    auto found = spans_.upper_bound(address);
    if (found == spans_.end() || found->second.allocationStart > address) {
        const memory::Allocation near = memory::AllocationNear(address).value_or(memory::Allocation{address, 1});
        found = spans_.try_emplace(near.start + near.bytes, Span{near.start, address, address}).first;
    }
    Span& span = found->second;
    span.begin = std::min(span.begin, address);
    span.end = std::max(span.end, address + kCachedLineBytes);
}

void CachedLines::Bypass(const units::Range& range, bool writes, Party by, Pipe pipe, Tick tick)
{
    if (writes && pipe != Pipe::S) {
        stores_.resize(std::min(storeCount_ + 1, kMostStoresUnderWay));
        stores_[storeCount_++ % kMostStoresUnderWay] = {range, by, pipe, tick};
    }
    if (writes ? held_.empty() : dirtyLines_ == 0) {
        return;
    }
    const auto found = spans_.upper_bound(range.start.offset);
    if (found == spans_.end() || found->second.begin >= range.start.offset + range.span) {
        return;
    }
    const Span& span = found->second;
    range.ForEachRun([&](uint64_t begin) {
        const uint64_t end = std::min(begin + range.bytes, span.end);
        for (uint64_t address = std::max(LineAt(begin), span.begin); address < end; address += kCachedLineBytes) {
            if (const auto held = held_.find(address); held != held_.end()) {
                Bypass(held->second, MaskOf(address, begin, begin + range.bytes), writes, by);
            }
        }
    });
}

void CachedLines::Bypass(Held& held, LineMask bytes, bool writes, Party by)
{
    if (writes) {
        held.outdated |= bytes;
        held.writer = by;
        held.isSure = true;
    } else if (const LineMask unseen = bytes & held.line.dirty & ~held.outdated; unseen != 0) {
        drafts_.Add(CacheHazard{CacheHazard::Kind::UnseenStore, held.line, StoreTo(held.line, unseen), by}.Describe(
            Severity::Error));
    }
}

void CachedLines::Drop(Held& held, Tick tick)
{
    CachedLine& line = held.line;
    if (line.dirty != 0 && held.outdated != 0) {
        drafts_.Add(CacheHazard{CacheHazard::Kind::LostWrite, line, StoreTo(line, line.dirty), held.writer}.Describe(
            held.isSure ? Severity::Error : Severity::Warning));
    }
    dirtyLines_ -= line.dirty != 0 ? 1 : 0;
    if (!line.uses.empty()) {
        line.flushTick = tick;
        dropped_.push_back(std::move(line));
    }
    latest_ = nullptr;
}

// In the order of their fetches, since that of the table depends on where the allocations happen to lie.
template <class Condition>
void CachedLines::DropIf(Tick tick, Condition&& holds)
{
    std::vector<Held*> leaving;
    for (auto& [address, held] : held_) {
        if (holds(held)) {
            leaving.push_back(&held);
        }
    }
    std::ranges::sort(leaving, {}, &Held::fetch);
    for (Held* held : leaving) {
        const uint64_t address = held->line.address;
        Drop(*held, tick);
        held_.erase(address);
    }
}

void CachedLines::Flush(uint64_t address, Tick tick)
{
    if (address == 0) {
        DropIf(tick, [](const Held& /*held*/) { return true; });
    } else if (const auto found = held_.find(LineAt(address)); found != held_.end()) {
        Drop(found->second, tick);
        held_.erase(found);
    }
}

void CachedLines::NoteSignalAtFetch(uint64_t address, const RemoteTicks& before, const RemoteTicks& after)
{
    if (const auto found = held_.find(LineAt(address));
        found != held_.end() && found->second.line.knownAtFetch == before) {
        found->second.line.knownAtFetch = after;
    }
}

void CachedLines::ReportUnflushed()
{
    std::map<uint64_t, const CachedLine*> dirty; // by fetch
    for (const auto& [address, held] : held_) {
        if (held.line.dirty != 0) {
            dirty[held.fetch] = &held.line;
        }
    }
    for (const auto& [fetch, line] : dirty) {
        const Party store = StoreTo(*line, line->dirty);
        drafts_.Add({Severity::Error, FindingKind::Race, store.site,
                     report::Say("{} stores into {}, which is still in the data cache at exit, where "
                                 "--cce-no-dcache-flush drops it; call DataCacheCleanAndInvalid after the store",
                                 store.call, NameOfLine(line->address))});
    }
}

void CachedLines::Finish(std::vector<CachedLine>& lines)
{
    Flush(0, UINT64_MAX);
    lines.insert(lines.end(), std::make_move_iterator(dropped_.begin()), std::make_move_iterator(dropped_.end()));
    dropped_.clear();
}

} // namespace fractile::check

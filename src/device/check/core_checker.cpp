// Logs each access of a core for the race checks, and has the taints of its bytes follow the data.
#include "device/check/core_checker.hpp"

#include <cstring>
#include <utility>

#include "device/check/race/digest.hpp"
#include "device/check/unwritten/flow.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

// A reference that is still unchanged after this many later ones counts as a read, and as a write too if it changes
// before the next instruction.
constexpr size_t kMostUnsettled = 256;

// Bytes of a result that every block may store whole. Hashing larger ones would slow all kernels.
constexpr uint64_t kLargestSharedResult = 64 * 1024;

Effect StoreToGm(isa::Atomic atomic, Effect plain)
{
    constexpr Effect effects[] = {Effect::AtomicAdd, Effect::AtomicMax, Effect::AtomicMin};
    return atomic == isa::Atomic::None ? plain : effects[static_cast<size_t>(atomic) - 1];
}

} // namespace

CoreChecker::CoreChecker(const units::Grid& grid, uint32_t core, Block& block, bool followsData, report::Drafts& drafts)
    : order(core), pairing(drafts), fillStaging(drafts), extents(core % grid.CoresPerBlock(), drafts),
      cachedLines(drafts), core_(core), block_(block), sharesBlock_(grid.CoresPerBlock() > 1),
      hasTwin_(grid.KindOf(core) == CoreKind::Vector && grid.vectorsPerBlock == 2),
      hasPeers_(grid.KindOf(core) == CoreKind::Vector && grid.blocks > 1), followsData_(followsData),
      vectorCalls_(grid.architecture, core), drafts_(drafts), overruns_(extents, drafts), gmRaces_(grid)
{
}

CoreChecker::GmHistory& CoreChecker::HistoryOf(uint64_t address)
{
    const auto after = gm_.upper_bound(address);
    if (after != gm_.begin() && std::prev(after)->second.allocation.Holds(address, 1)) {
        return std::prev(after)->second;
    }
    const memory::Allocation allocation = memory::AllocationNear(address).value_or(memory::Allocation{address, 1});
    return gm_.try_emplace(allocation.start, GmHistory{allocation, {}, {}}).first->second;
}

CoreChecker::GmHistory& CoreChecker::RecordInGm(Touch& touch)
{
    touch.remote = order.ClockOf(touch.pipe).remote;
    GmHistory& gm = HistoryOf(touch.range.start.offset);
    gm.history.Add(touch, order, gmRaces_);
    if (!gm.marks.IsEmpty() && Overwrites(touch.effect)) {
        gm.marks.Clear(touch.range);
    }
    return gm;
}

bool CoreChecker::NeedsDigest(const GmHistory& gm) const
{
    return hasTwin_ || (hasPeers_ && gm.allocation.bytes <= kLargestSharedResult);
}

void CoreChecker::Record(Touch& touch, const memory::AddressMap& addresses)
{
    if (touch.range.start.space == Space::GM) {
        RecordInGm(touch);
    } else {
        BufferAt(addresses, touch.range.start).history.Add(touch, order, block_.races);
    }
}

void CoreChecker::CheckProductBarrier(const units::Issued& issued, const isa::Mmad& mmad,
                                      const units::Footprint& footprint)
{
    const units::Access& sums = *(footprint.end() - 1);
    const Touch touch{sums.range, issued.tick, issued.site, issued.call, core_, Pipe::M, Effect::Write};
    if (smallProduct_ && sums.use == units::Use::Update && units::Overlap(smallProduct_->range, sums.range) &&
        smallProduct_->tick > order.ClockOf(Pipe::M).local[IndexOf(Pipe::M)]) {
        block_.races.Add(Hazard::SmallProduct, *smallProduct_, touch);
    }
    smallProduct_ = mmad.needsBarrier ? std::optional(touch) : std::nullopt;
}

void CoreChecker::Digest(const units::Range& store, const report::Site* site, uint64_t values)
{
    uint64_t& digest = HistoryOf(store.start.offset).digests[site];
    digest = Mix(Mix(Mix(digest, store.start.offset), store.span), values);
}

void CoreChecker::DigestInL1(const report::Site* site, const units::Footprint& footprint,
                             const memory::AddressMap& addresses)
{
    uint64_t& digest = block_.races.DigestOf(core_, site);
    for (const units::Access& access : footprint) {
        digest = access.use != units::Use::Read ? Mix(Mix(digest, access.range.start.offset), access.range.span)
                                                : Mix(digest, followsData_ ? HashOf(access.range, addresses) : 0);
    }
}

bool CoreChecker::Record(const units::Issued& issued, Effect store, const units::Footprint& footprint, uint32_t chosen,
                         const memory::AddressMap& addresses)
{
    bool isPlain = true;
    uint32_t bit = 1;
    for (const units::Access& access : footprint) {
        if ((std::exchange(bit, NextBit(bit)) & chosen) == 0) {
            continue;
        }
        const bool reads = access.use == units::Use::Read;
        Touch touch{
            access.range, issued.tick, issued.site, issued.call, core_, issued.pipe, reads ? Effect::Read : store};
        if (access.range.start.space == Space::GM) {
            touch.effect = reads ? Effect::Read : rewrites ? Effect::Rewrite : StoreToGm(issued.modes.atomic, store);
            const GmHistory& gm = RecordInGm(touch);
            isPlain = gmFlow.Follow(touch) && isPlain && (reads || !NeedsDigest(gm));
        } else {
            Buffer& buffer = BufferAt(addresses, access.range.start);
            buffer.history.Add(touch, order, block_.races);
            isPlain = isPlain && buffer.shadow.IsSurelyWritten(access.range);
        }
    }
    return isPlain;
}

void CoreChecker::Follow(const units::Issued& issued, const units::Instruction& instruction,
                         const units::Footprint& footprint, const units::Context& context)
{
    for (const units::Access& access : footprint) {
        if (access.range.start.space == Space::GM && access.use != units::Use::Read &&
            issued.modes.atomic == isa::Atomic::None && !rewrites &&
            NeedsDigest(HistoryOf(access.range.start.offset))) {
            const auto* fill = std::get_if<isa::Fill>(&instruction);
            Digest(access.range, issued.site,
                   fill != nullptr ? fill->value
                   : followsData_  ? HashOf(footprint.begin()->range, context.memory)
                                   : 0);
        }
    }
    if (followsData_) {
        Flow(block_, context, issued.call, issued.site, unwritten_, gmFlow).Follow(instruction, footprint);
    }
}

void CoreChecker::NoteIssuedCopy(Party by, Pipe pipe, const units::Footprint& footprint)
{
    for (const units::Access& access : footprint) {
        if (access.range.start.space == Space::GM) {
            cachedLines.Bypass(access.range, access.use != units::Use::Read, by, pipe, order.ScalarTick() - 1);
        }
    }
}

void CoreChecker::FlushDataCache(uint64_t address)
{
    SettleScalarAccesses();
    cachedLines.Flush(address, order.ScalarTick());
}

void CoreChecker::ApplyMark(const Mark& mark, const memory::AddressMap& addresses)
{
    SettleScalarAccesses();
    const std::unique_lock lock = LockBlock();
    for (const units::Range& range : mark.ranges) {
        // The bytes that a call drops have passed no bounds check, so they are cut to the memory here.
        const auto forEachRunBefore = [&](uint64_t end, auto visit) {
            if (followsData_ && range.span <= INT64_MAX &&
                range.TotalBytes() / std::max<uint64_t>(range.bytes, 1) <= units::kMostRuns) {
                range.ForEachRun([&](uint64_t start) {
                    if (start < end && range.bytes != 0) {
                        visit(start, std::min(range.bytes, end - start));
                    }
                });
            }
        };
        if (range.start.space == Space::L0C) {
            repeatedSums_.NoteWrite(range); // the mark gives the better finding
        }
        if (range.start.space != Space::GM) {
            Shadow& shadow = BufferAt(addresses, range.start).shadow;
            const Taint taint = block_.origins.TaintFor(mark.cause);
            forEachRunBefore(memory::CoreMemory::BytesOf(range.start.space), [&](uint64_t start, uint64_t bytes) {
                mark.cause->severity == Severity::Error ? shadow.Set(start, bytes, taint)
                                                        : shadow.SetWhereWritten(start, bytes, taint);
            });
        } else if (GmHistory& gm = HistoryOf(range.start.offset);
                   gm.allocation.Holds(range.start.offset, 1) && gm.allocation.bytes > 1 && !gm.allocation.freed) {
            const bool known =
                mark.dropped && mark.dropped->offset + range.bytes <= memory::CoreMemory::BytesOf(mark.dropped->space);
            const uint8_t* meant = known ? addresses.At(*mark.dropped) : nullptr;
            forEachRunBefore(gm.allocation.start + gm.allocation.bytes,
                             [&](uint64_t start, uint64_t bytes) { gm.marks.Add(start, bytes, mark.cause, meant); });
        }
    }
}

std::vector<Mark> CoreChecker::JudgeOverrun(const Overrun& overrun)
{
    if (overrun.isLate ? extents.ContainsLate(overrun.access.range) : extents.Contain(overrun.access)) {
        return {};
    }
    Trespasses& trespasses = trespasses_[overrun.tick];
    overruns_.Judge(overrun, trespasses);
    std::vector<Mark> marks = std::exchange(trespasses.inGm, {});
    if (trespasses.IsEmpty() || !followsData_) {
        trespasses_.erase(overrun.tick);
    }
    return marks;
}

bool CoreChecker::BeginTrespasses(Tick tick, const memory::AddressMap& addresses)
{
    const auto found = trespasses_.find(tick);
    if (found != trespasses_.end()) {
        found->second.Begin(block_, addresses);
    }
    return found != trespasses_.end();
}

bool CoreChecker::BeginScalarTrespass(const Touch& touch, const units::Access& element,
                                      const memory::AddressMap& addresses)
{
    Trespasses trespasses;
    overruns_.Judge({.call = touch.call, .site = touch.site, .access = element, .tick = touch.tick, .isScalar = true},
                    trespasses);
    if (trespasses.IsEmpty() || !followsData_) {
        return false;
    }
    trespasses_[kScalarTrespass] = std::move(trespasses);
    return BeginTrespasses(kScalarTrespass, addresses);
}

void CoreChecker::EndTrespasses(Tick tick, const units::Footprint& footprint, const memory::AddressMap& addresses)
{
    trespasses_.extract(tick).mapped().End(block_, addresses, footprint);
}

void CoreChecker::ScalarAccess(const char* call, const report::Site* site, const units::Range& range, ScalarUse use,
                               bool compilerSynchronised, const units::Context& context, uint64_t valueBytes)
{
    if (!walks.IsEmpty()) {
        SettleWalks();
    }
    if (!scalarContext_) {
        scalarContext_.emplace(context);
    }
    if (unsettled_.size() == kMostUnsettled) {
        const std::unique_lock lock = LockBlock();
        Unsettled& oldest = unsettled_.front();
        Settle(oldest);
        if (oldest.use == ScalarUse::Reference && !oldest.touch.Writes()) {
            held_.Watch(oldest.touch, oldest.context.memory);
        }
        unsettled_.pop_front();
    }
    Unsettled access{{range, order.ScalarTick(), site, call, core_, Pipe::S, Effect::Read, compilerSynchronised},
                     use,
                     context,
                     {},
                     scalarPath,
                     valueBytes};
    const bool needsStoredValue = use == ScalarUse::Write && hasTwin_ && range.start.space == Space::GM;
    if (use != ScalarUse::Reference && !needsStoredValue && unsettled_.empty()) {
        const std::unique_lock lock = LockBlock();
        Settle(access);
        return;
    }
    if (use == ScalarUse::Reference) {
        access.before.assign(reinterpret_cast<const char*>(context.memory.At(range.start)), range.bytes);
    }
    unsettled_.push_back(std::move(access));
}

void CoreChecker::Settle(Unsettled& access)
{
    auto& [touch, use, context, before, path, valueBytes] = access;
    const units::Range& range = touch.range;
    const uint8_t* bytes = context.memory.At(range.start);
    const bool changed = use == ScalarUse::Reference && std::memcmp(before.data(), bytes, range.bytes) != 0;
    touch.effect = changed || use == ScalarUse::Write ? Effect::Write : Effect::Read;
    const units::Access element{range, touch.Writes() ? units::Use::Write : units::Use::Read, "element"};
    const bool trespasses = !extents.Contain(element) && BeginScalarTrespass(touch, element, context.memory);
    Record(touch, context.memory);
    if (touch.Writes()) {
        held_.NoteKnownWrite(bytes, range.bytes);
    }
    if (range.start.space == Space::GM) {
        FollowScalarInGm(touch, use, path, valueBytes);
        if (hasTwin_ && touch.Writes()) {
            Digest(range, touch.site, HashOf(range, context.memory));
        }
    } else if (followsData_ && touch.Writes()) {
        BufferAt(context.memory, range.start).shadow.MarkWritten(range);
    } else if (followsData_) {
        // A struct may be copied with its padding.
        const bool isStruct = touch.call == kRawCall && range.bytes > sizeof(uint64_t);
        Flow(block_, context, touch.call, touch.site, unwritten_, gmFlow)
            .ScalarRead(isStruct ? units::Range::Of(range.start, 1) : range);
    }
    if (trespasses) {
        EndTrespasses(kScalarTrespass, {}, context.memory);
    }
}

void CoreChecker::FollowScalarInGm(const Touch& touch, ScalarUse use, ScalarPath path, uint64_t valueBytes)
{
    Touch run{{}, touch.tick, touch.site, touch.call, core_, Pipe::S, touch.effect};
    touch.range.ForEachRun([&](uint64_t begin) {
        run.range = units::Range::Of({Space::GM, begin}, touch.range.bytes);
        gmFlow.FollowScalar(run, use == ScalarUse::Reference, path, valueBytes);
        if (path == ScalarPath::Cached) {
            cachedLines.Access(run, order.ClockOf(Pipe::S));
        } else if (path != ScalarPath::Dump) {
            cachedLines.Bypass(run.range, run.Writes(), {run.call, run.site}, Pipe::S, run.tick);
        }
    });
}

void CoreChecker::SettleWalks()
{
    const ScalarPath path = std::exchange(scalarPath, ScalarPath::Cached);
    walks.Take([&](const ScalarWalks::Walk& walk) {
        ScalarAccess(kRawCall, walk.site, walk.Pending(), walk.writes ? ScalarUse::Write : ScalarUse::Read, false,
                     *scalarContext_, walk.bytes);
    });
    scalarPath = path;
}

void CoreChecker::SettleAll()
{
    SettleWalks();
    const std::unique_lock lock = LockBlock();
    for (; !unsettled_.empty(); unsettled_.pop_front()) {
        Settle(unsettled_.front());
    }
    held_.TakeWrites([&](Touch& write, const memory::AddressMap& addresses) { Record(write, addresses); });
}

void CoreChecker::Finish(GmUse& use)
{
    gmRaces_.MoveTo(drafts_);
    for (auto& [start, gm] : gm_) {
        AllocationUse& used = use[start];
        for (Log& log : gm.history.Logs()) {
            // From now on only the ticks that other cores were told can tell two accesses apart.
            std::vector<Tick> cuts = order.ExportedTicksOf(log.who.pipe);
            cuts.push_back(UINT64_MAX);
            log.Compact(cuts);
            std::ranges::move(log.Entries(), std::back_inserter(used.touches));
        }
        if (!gm.marks.IsEmpty()) {
            used.marks[core_] = std::move(gm.marks);
        }
        for (const auto& [site, digest] : gm.digests) {
            used.digests[{core_, site}] = digest;
        }
    }
}

} // namespace fractile::check

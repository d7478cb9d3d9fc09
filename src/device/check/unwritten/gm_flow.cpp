// Unwritten GM on its way into the chip and out again.
#include "device/check/unwritten/gm_flow.hpp"

#include <cstring>
#include <utility>

#include "device/check/race/scalar_walks.hpp"
#include "device/memory/card.hpp"
#include "device/report/spelling.hpp"

namespace fractile::check {
namespace {

constexpr const char* kClearItFirst = "a device does not clear new memory, so copy to it or call aclrtMemset first";

// A kernel may well fetch a whole struct and use only part of it.
Severity SeverityOfRead(const units::Range& range)
{
    return range.bytes <= sizeof(uint64_t) ? Severity::Error : Severity::Warning;
}

uint64_t BytesIn(const std::vector<memory::UnwrittenRun>& runs)
{
    uint64_t bytes = 0;
    for (const memory::UnwrittenRun& run : runs) {
        bytes += run.end - run.begin;
    }
    return bytes;
}

} // namespace

const GmFlow::Tracked& GmFlow::TrackedAt(uint64_t address)
{
    if (const auto known = allocations_.upper_bound(address);
        known != allocations_.end() && known->second.start <= address) {
        return known->second;
    }
    static const Tracked kNone;
    const auto near = memory::AllocationNear(address);
    if (!near || !near->Holds(address, 1)) {
        return kNone;
    }
    return allocations_[near->start + near->bytes] = {
               near->start, near->bytes, memory::Card::Current().unwritten.BytesOf(near->start, near->bytes)};
}

bool GmFlow::Follow(const Touch& touch)
{
    const units::Range& range = touch.range;
    const Tracked& tracked = TrackedAt(range.start.offset);
    if (!tracked.bytes || !tracked.bytes->MayExist()) {
        return true;
    }
    if (Overwrites(touch.effect) || touch.effect == Effect::Rewrite) {
        range.ForEachRun([&](uint64_t begin) { tracked.bytes->MarkWritten(begin, begin + range.bytes); });
        return true;
    }
    // A copy may read past the end, into the bytes by which aclrtMalloc rounds a size up.
    const uint64_t end = tracked.start + tracked.size;
    bool written = true;
    range.ForEachRun([&](uint64_t begin) {
        written = written && tracked.bytes->AreWritten(begin, std::min(begin + range.bytes, end));
    });
    if (!written && touch.Writes()) {
        CheckAtomic(touch);
    }
    return written || touch.Writes();
}

bool GmFlow::Inspect(const units::Range& range)
{
    runs_.clear();
    const Tracked& tracked = TrackedAt(range.start.offset);
    const uint64_t end = tracked.start + tracked.size;
    bool isKnown = tracked.bytes && tracked.bytes->MayExist();
    if (isKnown) {
        range.ForEachRun([&](uint64_t begin) {
            isKnown = isKnown && tracked.bytes->Find(begin, std::min(begin + range.bytes, end), runs_);
        });
    }
    return isKnown && !runs_.empty();
}

// The bytes stay unwritten, so each core finds the same whichever comes first.
void GmFlow::CheckAtomic(const Touch& touch)
{
    const units::Range& range = touch.range;
    if (!Inspect(range)) {
        return;
    }
    const Tracked& tracked = TrackedAt(range.start.offset);
    tracked.bytes->ExpectChanges();
    // Bytes that only round a line up to 32 do not count here. They are reported later, if anything uses them.
    const auto counts = [&](const memory::UnwrittenRun& run) {
        return !run.derivation && (run.end - run.begin >= kLineBytes || run.end - run.begin == range.bytes);
    };
    if (const auto run = std::ranges::find_if(runs_, counts); run != runs_.end()) {
        report::Draft draft{Severity::Error, FindingKind::Uninitialised, touch.site,
                            report::Say("{} combines its values atomically with GM bytes {}..{} of a {}-byte "
                                        "allocation, which nothing has written; {}",
                                        touch.call, run->begin - tracked.start, run->end - 1 - tracked.start,
                                        tracked.size, kClearItFirst)};
        if (touch.pipe != Pipe::S) {
            draft.notes.push_back(
                {touch.site, fmt::format("if it is meant to replace them, call {} before it",
                                         report::Spelt(touch.call, "DisableDmaAtomic", "asc_set_atomic_none"))});
        }
        drafts.Add(std::move(draft));
    }
}

bool GmFlow::MayBeUnwritten(uint64_t begin, uint64_t end)
{
    memory::UnwrittenBytes* bytes = TrackedAt(begin).bytes.get();
    return bytes != nullptr && bytes->MayExist() && !bytes->AreWritten(begin, end);
}

void GmFlow::FollowScalar(const Touch& touch, bool mayStore, ScalarPath path, uint64_t valueBytes)
{
    const uint64_t begin = touch.range.start.offset;
    const uint64_t end = begin + touch.range.bytes;
    memory::UnwrittenBytes* bytes = TrackedAt(begin).bytes.get();
    if (bytes == nullptr || !bytes->MayExist() || path == ScalarPath::Dump || bytes->AreWritten(begin, end)) {
        return;
    }
    if (path == ScalarPath::Atomic) {
        if (!touch.Writes()) { // each update starts as a read
            CheckAtomic(touch);
        }
    } else if (touch.Writes() || mayStore || path == ScalarPath::Exchange) {
        bytes->MarkWritten(begin, end);
        firstStores_[firstStoreCount_++ % firstStores_.size()] = {begin, touch.tick};
    } else {
        CheckScalarRead(touch, valueBytes);
    }
}

// A struct is read with its padding, so among written bytes only a whole word of unwritten ones counts.
void GmFlow::CheckScalarRead(const Touch& touch, uint64_t valueBytes)
{
    if (!Inspect(touch.range)) {
        return;
    }
    const auto run = std::ranges::find_if(runs_, [&](const memory::UnwrittenRun& found) {
        return found.end - found.begin >= std::min(touch.range.bytes, valueBytes);
    });
    if (run == runs_.end()) {
        return;
    }
    if (const auto& derivation = run->derivation) {
        drafts.Add(derivation->UsedAt(SeverityOfRead(touch.range),
                                      {touch.site, fmt::format("{} reads that value", touch.call)}));
    } else {
        ReportScalarRead(touch.call, touch.site, touch.range);
    }
}

void GmFlow::ReportScalarRead(const char* call, const report::Site* site, const units::Range& range)
{
    if (reportedReads_.insert(site).second) {
        // Kernels fetch their tiling word by word, also the last fields, which the host may have left out.
        const Tracked& allocation = TrackedAt(range.start.offset);
        const bool mayBeUnused = std::string_view(call) == kRawCall && !IsNeverWritten(allocation.start, 1);
        drafts.Add({mayBeUnused ? Severity::Warning : SeverityOfRead(range), FindingKind::Uninitialised, site,
                    report::Say("{} reads a value of a {}-byte allocation in GM before anything has written it; {}",
                                call, allocation.size, kClearItFirst)});
    }
}

uint8_t* GmFlow::TaintsOf(const units::Range& range, const char* call, const report::Site* site, Origins& origins)
{
    // Only the pages that the runs touch take up room.
    if (range.span > taintBytes_) {
        taintBytes_ = std::max(range.span, 2 * taintBytes_);
        taints_ = std::make_unique_for_overwrite<Taint[]>(taintBytes_);
    }
    const auto taintsAt = [&](uint64_t address) { return taints_.get() + (address - range.start.offset); };
    range.ForEachRun([&](uint64_t begin) { std::memset(taintsAt(begin), kWritten, range.bytes); });
    Taint taint = kWritten;
    const memory::Derivation* previous = nullptr;
    for (const auto& [begin, end, derivation] : runs_) {
        if (std::exchange(previous, derivation.get()) != derivation.get() || taint == kWritten) {
            taint = origins.TaintFor(std::make_shared<const Cause>(Cause{
                .site = derivation ? derivation->readSite : site,
                .message = derivation ? derivation->read
                                      : report::Say("{} reads bytes of a {}-byte allocation in GM that nothing has "
                                                    "written; {}",
                                                    call, TrackedAt(begin).size, kClearItFirst),
                .kind = FindingKind::Uninitialised,
                .isUnwrittenGm = true}));
        }
        std::memset(taintsAt(begin), taint, end - begin);
    }
    return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(taints_.get()) - range.start.offset);
}

void GmFlow::NoteDerivedStore(uint64_t address, uint64_t bytes, const Cause& cause, const char* call,
                              const report::Site* site)
{
    const bool isAlike = &cause == derivedCause_ && site == derived_.derivation->storeSite;
    if (!isAlike || address != derived_.end) {
        CommitDerivedStores();
        derived_.begin = address;
    }
    if (!isAlike) {
        derivedCause_ = &cause;
        derived_.derivation =
            std::make_shared<const memory::Derivation>(memory::Derivation{cause.site, cause.message, site, call});
    }
    derived_.end = address + bytes;
}

void GmFlow::CommitDerivedStores()
{
    if (derived_.begin == derived_.end) {
        return;
    }
    if (const auto& bytes = TrackedAt(derived_.begin).bytes) {
        bytes->MarkUnwritten(derived_);
    } else {
        const memory::Derivation& derivation = *derived_.derivation;
        drafts.Add(derivation.UsedAt(Severity::Warning, {derivation.storeSite, "the host may read it from there"}));
    }
    derived_.begin = derived_.end;
}

bool IsNeverWritten(uint64_t address, uint64_t bytes)
{
    const auto state = memory::UnwrittenBytesNear(address);
    std::vector<memory::UnwrittenRun> runs;
    return state && state->Find(address, address + bytes, runs) && BytesIn(runs) == bytes;
}

} // namespace fractile::check

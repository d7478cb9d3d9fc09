// Keeps the bits of unwritten GM, and the runs that hold values derived from it.
#include "device/memory/unwritten_bytes.hpp"

#include <algorithm>
#include <bit>

#include <fractile/numeric/integer.hpp>

#include "device/memory/card.hpp"

namespace fractile::memory {
namespace {

constexpr uint64_t kBitsInWord = 64;

// Another core may be storing these bytes. That is a race, or an atomic store, and neither depends on the answer.
__attribute__((no_sanitize("thread"))) bool HoldZeros(uint64_t begin, uint64_t end)
{
    using Word = uint64_t __attribute__((aligned(1), may_alias));
    uint64_t bits = 0;
    for (; bits == 0 && begin + sizeof(Word) <= end; begin += sizeof(Word)) {
        bits = *reinterpret_cast<const volatile Word*>(begin);
    }
    for (; bits == 0 && begin < end; ++begin) {
        bits = *reinterpret_cast<const volatile uint8_t*>(begin);
    }
    return bits == 0;
}

} // namespace

report::Draft Derivation::UsedAt(Severity severity, report::DraftNote use) const
{
    return {severity,
            FindingKind::Uninitialised,
            readSite,
            read,
            {{storeSite, fmt::format("{} stores to GM a value that comes from them", storeCall)}, std::move(use)}};
}

UnwrittenBytes::UnwrittenBytes(uint64_t start, uint64_t bytes, bool areWritten)
    : start_(start), startsWritten_(areWritten), mayExist_(!areWritten),
      changed_(static_cast<uint64_t*>(std::calloc(DivideUp(bytes, kBitsInWord), sizeof(uint64_t))))
{
    if (!changed_) {
        throw std::bad_alloc();
    }
}

uint64_t UnwrittenBytes::Next(bool written, uint64_t begin, uint64_t end) const
{
    const uint64_t flip = written == startsWritten_ ? UINT64_MAX : 0;
    for (uint64_t bit = begin - start_; bit < end - start_; bit += kBitsInWord - bit % kBitsInWord) {
        const uint64_t word = std::atomic_ref(changed_[bit / kBitsInWord]).load(std::memory_order_relaxed);
        if (const uint64_t found = (word ^ flip) >> bit % kBitsInWord; found != 0) {
            return std::min(end, start_ + bit + std::countr_zero(found));
        }
    }
    return end;
}

void UnwrittenBytes::Mark(bool written, uint64_t begin, uint64_t end)
{
    const uint64_t wanted = written == startsWritten_ ? 0 : UINT64_MAX;
    for (uint64_t bit = begin - start_, count = 0; bit < end - start_; bit += count) {
        count = std::min(end - start_ - bit, kBitsInWord - bit % kBitsInWord);
        const uint64_t mask = UINT64_MAX >> (kBitsInWord - count) << bit % kBitsInWord;
        const std::atomic_ref word(changed_[bit / kBitsInWord]);
        if (((word.load(std::memory_order_relaxed) ^ wanted) & mask) == 0) {
            continue;
        }
        if (count == kBitsInWord) {
            word.store(wanted, std::memory_order_relaxed);
        } else if (wanted != 0) {
            word.fetch_or(mask, std::memory_order_relaxed);
        } else {
            word.fetch_and(~mask, std::memory_order_relaxed);
        }
    }
}

void UnwrittenBytes::MarkUnwritten(const UnwrittenRun& run)
{
    const std::lock_guard lock(mutex_);
    auto next = derived_.lower_bound(run.begin);
    for (next = next == derived_.begin() ? next : std::prev(next); next != derived_.end() && next->first < run.end;) {
        UnwrittenRun& old = next->second;
        if (old.end > run.end) {
            derived_[run.end] = {run.end, old.end, old.derivation};
        }
        old.end = std::min(old.end, run.begin);
        next = old.begin >= run.begin ? derived_.erase(next) : std::next(next);
    }
    UnwrittenRun* before = next == derived_.begin() ? nullptr : &std::prev(next)->second;
    if (before != nullptr && before->end == run.begin && before->derivation == run.derivation) {
        before->end = run.end;
    } else if (run.derivation) {
        derived_.emplace_hint(next, run.begin, run);
    }
    mayExist_ = true;
    Mark(false, run.begin, run.end);
}

bool UnwrittenBytes::Find(uint64_t begin, uint64_t end, std::vector<UnwrittenRun>& runs) const
{
    const std::lock_guard lock(mutex_);
    for (uint64_t unwrittenEnd = begin; (begin = Next(false, begin, end)) != end; begin = runs.back().end) {
        unwrittenEnd = begin < unwrittenEnd ? unwrittenEnd : std::max(begin + 1, Next(true, begin, end));
        const auto after = derived_.upper_bound(begin);
        if (after != derived_.begin() && std::prev(after)->second.end > begin) {
            const UnwrittenRun& known = std::prev(after)->second;
            runs.push_back({begin, std::min(unwrittenEnd, known.end), known.derivation});
            continue;
        }
        runs.push_back({begin, after == derived_.end() ? unwrittenEnd : std::min(unwrittenEnd, after->first), nullptr});
        // In this order, since a core announces its change before it makes it.
        if (!HoldZeros(begin, runs.back().end) && !changesAreExpected_) {
            return false;
        }
    }
    return true;
}

void UnwrittenTable::Track(uint64_t start)
try {
    const std::lock_guard lock(mutex_);
    entries_[start] = {false, nullptr};
} catch (const std::bad_alloc&) {
    Forget(start);
}

void UnwrittenTable::Forget(uint64_t start)
{
    const std::lock_guard lock(mutex_);
    entries_.erase(start);
}

// `clear` would take as long as the table was ever large, at every launch.
void UnwrittenTable::ForgetAll()
{
    const std::lock_guard lock(mutex_);
    entries_ = decltype(entries_)();
}

void UnwrittenTable::MarkWritten(uint64_t start)
{
    const std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(start); found != entries_.end()) {
        found->second = {true, nullptr};
    }
}

std::shared_ptr<UnwrittenBytes> UnwrittenTable::BytesOf(uint64_t start, uint64_t bytes)
try {
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(start);
    if (found == entries_.end()) {
        return nullptr;
    }
    Entry& entry = found->second;
    if (!entry.bytes) {
        entry.bytes = std::make_shared<UnwrittenBytes>(start, bytes, entry.startsWritten);
    }
    return entry.bytes;
} catch (const std::bad_alloc&) {
    Forget(start);
    return nullptr;
}

std::shared_ptr<UnwrittenBytes> UnwrittenBytesNear(uint64_t address)
{
    const std::optional<Allocation> near = AllocationNear(address);
    return near ? Card::Current().unwritten.BytesOf(near->start, near->bytes) : nullptr;
}

} // namespace fractile::memory

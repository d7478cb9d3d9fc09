// Compares the bytes before and after a store that meets one of the other vector core's.
#include "lower/matmul/server/store_watch.hpp"

#include <algorithm>
#include <string>

#include "device/cores/mistakes.hpp"
#include "device/memory/global_memory.hpp"
#include "device/units/overlap.hpp"

namespace fractile {
namespace {

// Empty for a range that the bounds check will refuse.
std::string BytesIn(const units::Range& range)
{
    std::string bytes;
    const auto allocation = memory::AllocationNear(range.start.offset);
    if (allocation && !allocation->freed && allocation->Holds(range.start.offset, range.span)) {
        range.ForEachRun([&](uint64_t start) { bytes.append(reinterpret_cast<const char*>(start), range.bytes); });
    }
    return bytes;
}

} // namespace

void StoreWatch::Begin(uint8_t vectorCore, const device::Request& request)
{
    core_ = vectorCore;
    call_ = request.call;
    tick_ = request.tick;
    std::vector<Stored>& others = stored_[1 - core_];
    others.erase(others.begin(), std::ranges::upper_bound(others, request.knownTickOfOther, {}, &Stored::tick));
}

void StoreWatch::Watch(const units::Range& range, bool atomic, const std::function<void()>& store)
{
    if (tick_ == 0) {
        return store();
    }
    const auto isSame = [&](const Stored& other) {
        return other.range.start.offset == range.start.offset && other.range.bytes == range.bytes &&
               other.range.loops == range.loops && other.atomic == atomic;
    };
    const std::vector<Stored>& others = stored_[1 - core_];
    const auto rival = std::ranges::find_if(others, [&](const Stored& other) {
        return !(atomic && other.atomic) && units::SpansOverlap(other.range, range) &&
               units::Overlap(other.range, range);
    });
    const std::string before = rival != others.end() ? BytesIn(range) : "";

    // Either the values turn out the same, and the other core may read them meanwhile, or the race is reported below.
    device::ExpectRewrites(rival != others.end() && isSame(*rival));
    store();
    device::ExpectRewrites(false);
    if (!before.empty() && before != BytesIn(range)) {
        Report(
            Severity::Error, FindingKind::Race,
            report::Say("{} writes other values over what {} of the block's other vector core writes, and their cube "
                        "core may serve either first; give each vector core its own part of C (GetBlockIdx counts "
                        "vector cores), or order the two with SyncAll",
                        call_, rival->call));
    }
    std::erase_if(stored_[core_], isSame);
    stored_[core_].push_back({range, atomic, call_, tick_});
}

} // namespace fractile

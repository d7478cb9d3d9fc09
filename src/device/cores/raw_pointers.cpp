// Accesses through raw pointers: finds the memory that each one means, and hands it to the scalar path.
#include "device/cores/core.hpp"
#include "device/memory/constants.hpp"

namespace fractile::device {
namespace {

using check::kRawCall;
using detail::RawUse;

constexpr uint64_t kHostPageBytes = 4096;

// Only one access in so many is tested for polling. The number is prime, so that each access of a loop gets its turn.
constexpr uint64_t kAccessesPerLook = 61;

} // namespace

// The rewriter goes by names, so its hint counts only where the addresses tell nothing.
std::optional<isa::Address> Core::Locate(uint64_t base, uint64_t element, int hint)
{
    const auto hinted = static_cast<Space>(std::max(hint, 0));
    const auto inBuffer = [&](Space space) {
        return isa::Address{space, element - reinterpret_cast<uintptr_t>(buffers[static_cast<size_t>(space)])};
    };
    if (hinted != Space::GM && std::min(base, element) <= detail::kLargestOffset) {
        return isa::Address{hinted, element};
    }
    // No program lies at addresses as low as the offsets that GetPhyAddr gives.
    if (base < architecture->BytesOf(Space::UB)) {
        return isa::Address{hint == detail::kAnyMemoryOrOffset ? Space::UB : Space::GM, element};
    }
    for (const uint64_t address : {element, base}) {
        for (size_t index = 1; index < kSpaceCount; ++index) {
            if (const auto space = static_cast<Space>(index);
                address - reinterpret_cast<uintptr_t>(buffers[index]) < architecture->BytesOf(space)) {
                return inBuffer(hinted != Space::GM &&
                                        inBuffer(hinted).offset - (element - base) < architecture->BytesOf(hinted)
                                    ? hinted
                                    : space);
            }
        }
    }
    if (hint < 0 && element / kHostPageBytes == raw_.hostPage) {
        return {};
    }
    for (const uint64_t address : {element, base}) {
        if (const std::optional<memory::Allocation> near = memory::AllocationNear(address)) {
            if (near->owner == memory::Owner::Device && !near->freed) {
                raw_.allocations[raw_.replaced++ % raw_.allocations.size()] = {near->start, near->bytes};
            }
            return isa::Address{Space::GM, element};
        }
    }
    if (hint >= 0 && !memory::IsConstantOfProgram(element, 1)) {
        return inBuffer(hinted);
    }
    // Just past the end of a buffer, where the next does not yet start.
    for (size_t index = 1; hint < 0 && index < kSpaceCount; ++index) {
        if (const auto space = static_cast<Space>(index);
            inBuffer(space).offset < uint64_t{architecture->BytesOf(space)} * 5 / 4) {
            return inBuffer(space);
        }
    }
    raw_.hostPage = element / kHostPageBytes;
    return {};
}

void* Core::AccessRaw(const isa::Address& address, size_t bytes, ScalarUse use)
{
    // Both kinds of core run a mixed kernel's scalar code, and each has a stand-in for the other's buffers.
    if (!Reaches(address.space) && launch_.grid.PerBlock(OwnerOf(address.space)) != 0 &&
        memory::Allocation{0, architecture->BytesOf(address.space)}.Holds(address.offset, bytes)) {
        return PointerTo(address);
    }
    return Access(kRawCall, address, bytes, use, false, true);
}

// Inside an allocation of GM.
[[gnu::always_inline]] inline void* Core::WalkRaw(uint64_t allocation, uint64_t address, size_t bytes, ScalarUse use)
{
    const bool writes = use == ScalarUse::Write;
    const report::Site* site = dataCache_.lastSite = FollowsSignals() ? Site() : nullptr;
    // Once a store has changed them, bytes count as written; so such a read cannot be checked later.
    if (checker_ && ((!writes && checker_->gmFlow.MayBeUnwritten(address, address + bytes)) ||
                     !checker_->walks.Continues(site, writes, allocation, address, bytes))) {
        checker_->SettleWalks();
        void* place = Access(kRawCall, {Space::GM, address}, bytes, use, false, true);
        checker_->walks.Restart(site, writes, allocation, address, bytes);
        return place;
    }
    void* place = reinterpret_cast<void*>(address);
    if (repeatedReads_ != 0 || ++raw_.accesses % kAccessesPerLook == 0) {
        live_.HaltIfAsked();
        WatchForPolling(kRawCall, place, bytes, use);
    }
    return FollowsSignals() ? ThroughDataCache(kRawCall, address, bytes, use) : place;
}

void* Core::FollowRaw(uint64_t base, uint64_t element, size_t bytes, RawUse use, int hint)
{
    void* place = reinterpret_cast<void*>(element);
    if (element >= reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) && place < outermostFrame_) {
        return place;
    }
    const auto allocation = std::ranges::find_if(
        raw_.allocations, [&](const RawPointers::Extent& extent) { return extent.Holds(element, bytes); });
    const bool isInside = allocation != raw_.allocations.end();
    std::optional<isa::Address> address = isInside ? isa::Address{Space::GM, element} : Locate(base, element, hint);
    if (!address) {
        return place;
    }
    // An index belongs to the buffer in which its pointer lies. A pointer to an end may look like one to the next.
    if (checker_ && address->space != Space::GM && element > base && Reaches(address->space)) {
        const check::Extent* own = checker_->extents.At(*address + static_cast<int64_t>(base - element), UINT64_MAX);
        address->owner = own != nullptr ? own->owner : 0;
    }
    if (use == RawUse::Reference) {
        return AccessRaw(*address, bytes, ScalarUse::Reference);
    }
    const bool walks = isInside && bytes <= sizeof(uint64_t) && !pipes_.IsInFunction() && !IsAbandoned();
    for (const ScalarUse part : {ScalarUse::Read, ScalarUse::Write}) {
        if (use != (part == ScalarUse::Read ? RawUse::Write : RawUse::Read)) {
            place = walks ? WalkRaw(allocation->start, element, bytes, part) : AccessRaw(*address, bytes, part);
        }
    }
    if (place == &dataCache_.lastRead) {
        place = &(raw_.polledWords[raw_.polls++ % raw_.polledWords.size()] = dataCache_.lastRead);
    }
    return place;
}

} // namespace fractile::device

void* fractile::detail::AnnounceRaw(const volatile void* base, const volatile void* element, size_t bytes, RawUse use,
                                    int hint)
{
    return device::Core::Current().FollowRaw(reinterpret_cast<uintptr_t>(base), reinterpret_cast<uintptr_t>(element),
                                             bytes, use, hint);
}

// A table of allocations, each in a mapping of its own.
#include "device/memory/global_memory.hpp"

#include <unistd.h>

#include <algorithm>

#include <fractile/numeric/integer.hpp>

#include "device/memory/card.hpp"
#include "device/memory/pages.hpp"

namespace fractile::memory {
namespace {

constexpr uint64_t kSmallestMargin = uint64_t{64} << 10;
constexpr uint64_t kLargestMargin = uint64_t{256} << 20;
constexpr size_t kRememberedFrees = 256;

} // namespace

GlobalMemory::~GlobalMemory()
{
    for (const auto& [start, mapping] : mappings_) {
        UnmapPages(start, mapping.bytes);
    }
}

std::map<uint8_t*, GlobalMemory::Mapping>::iterator GlobalMemory::Find(uint64_t address)
{
    const auto after = mappings_.upper_bound(reinterpret_cast<uint8_t*>(address));
    if (after == mappings_.begin()) {
        return mappings_.end();
    }
    const auto found = std::prev(after);
    return address - reinterpret_cast<uint64_t>(found->first) < found->second.bytes ? found : mappings_.end();
}

uint64_t LargestAllocation() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

void* GlobalMemory::Allocate(uint64_t bytes, Owner owner, int32_t card)
{
    if (bytes > LargestAllocation()) {
        return nullptr;
    }
    const uint64_t alignment = bytes >= kHugePageBytes ? kHugePageBytes : kSmallestMargin;
    const uint64_t margin = RoundUp(std::clamp(bytes, kSmallestMargin, kLargestMargin), alignment);
    const uint64_t total = alignment + RoundUp(bytes, alignment) + margin;
    uint8_t* mapped = MapPages(total, alignment);
    if (mapped == nullptr) {
        return nullptr;
    }
    uint8_t* start = mapped + alignment;
    if (bytes >= kHugePageBytes) {
        PreferHugePages(start, bytes / kHugePageBytes * kHugePageBytes);
    }
    const std::lock_guard lock(mutex_);
    mappings_[mapped] = {total, {reinterpret_cast<uint64_t>(start), bytes, owner, card}};
    return start;
}

bool GlobalMemory::Free(void* pointer, Owner owner)
{
    const std::lock_guard lock(mutex_);
    const auto found = Find(reinterpret_cast<uint64_t>(pointer));
    if (found == mappings_.end()) {
        return false;
    }
    Allocation& allocation = found->second.allocation;
    if (allocation.start != reinterpret_cast<uint64_t>(pointer) || allocation.owner != owner || allocation.freed) {
        return false;
    }
    allocation.freed = true;
    DiscardPages(found->first, found->second.bytes);
    freed_.push_back(found->first);
    if (freed_.size() > kRememberedFrees) {
        const auto oldest = mappings_.extract(freed_.front());
        UnmapPages(oldest.key(), oldest.mapped().bytes);
        freed_.pop_front();
    }
    return true;
}

std::optional<Allocation> GlobalMemory::Near(uint64_t address)
{
    const std::lock_guard lock(mutex_);
    const auto found = Find(address);
    return found == mappings_.end() ? std::nullopt : std::optional(found->second.allocation);
}

std::optional<Allocation> AllocationNear(uint64_t address)
{
    const Card& card = Card::Current();
    const std::optional<Allocation> near = card.gm.Near(address);
    return near && near->owner == Owner::Device && near->card != card.number ? std::nullopt : near;
}

} // namespace fractile::memory

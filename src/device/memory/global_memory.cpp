// A table of allocations, each in a mapping of its own.
#include "device/memory/global_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include <fractile/numeric/integer.hpp>

#include "device/memory/pages.hpp"

namespace fractile::memory {
namespace {

constexpr uint64_t kSmallestMargin = uint64_t{64} << 10;
constexpr uint64_t kLargestMargin = uint64_t{256} << 20;
constexpr size_t kRememberedFrees = 256;

struct Mapping {
    uint64_t bytes;
    Allocation allocation;
};

struct Table {
    std::mutex mutex;
    std::map<uint8_t*, Mapping> mappings;
    std::deque<uint8_t*> freed;

    auto Find(uint64_t address)
    {
        auto after = mappings.upper_bound(reinterpret_cast<uint8_t*>(address));
        if (after == mappings.begin()) {
            return mappings.end();
        }
        const auto found = std::prev(after);
        return address - reinterpret_cast<uint64_t>(found->first) < found->second.bytes ? found : mappings.end();
    }
};

// Never destroyed: programs free memory from static destructors.
Table& TheTable()
{
    static auto& table = *new Table;
    return table;
}

} // namespace

uint64_t LargestAllocation() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE); }

void* Allocate(uint64_t bytes, Owner owner)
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
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    table.mappings[mapped] = {total, {reinterpret_cast<uint64_t>(start), bytes, owner}};
    return start;
}

bool Free(void* pointer, Owner owner)
{
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    const auto found = table.Find(reinterpret_cast<uint64_t>(pointer));
    if (found == table.mappings.end()) {
        return false;
    }
    Allocation& allocation = found->second.allocation;
    if (allocation.start != reinterpret_cast<uint64_t>(pointer) || allocation.owner != owner || allocation.freed) {
        return false;
    }
    allocation.freed = true;
    DiscardPages(found->first, found->second.bytes);
    table.freed.push_back(found->first);
    if (table.freed.size() > kRememberedFrees) {
        const auto oldest = table.mappings.extract(table.freed.front());
        UnmapPages(oldest.key(), oldest.mapped().bytes);
        table.freed.pop_front();
    }
    return true;
}

std::optional<Allocation> AllocationNear(uint64_t address)
{
    Table& table = TheTable();
    const std::lock_guard lock(table.mutex);
    const auto found = table.Find(address);
    return found == table.mappings.end() ? std::nullopt : std::optional(found->second.allocation);
}

} // namespace fractile::memory

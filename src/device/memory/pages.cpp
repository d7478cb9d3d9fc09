// Aligned anonymous mappings.
#include "device/memory/pages.hpp"

#include <sys/mman.h>

#include <atomic>

#include <fractile/numeric/integer.hpp>
#include <fractile/runtime/core.hpp>

namespace fractile::memory {
namespace {

// A pointer below 4 GiB would be taken for an offset, and Valgrind hands those out first.
void* MapAboveOffsets(size_t bytes)
{
    const auto mapNear = [bytes](uintptr_t hint) {
        return mmap(reinterpret_cast<void*>(hint), bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    };
    void* mapped = mapNear(0);
    if (reinterpret_cast<uintptr_t>(mapped) > detail::kLargestOffset) {
        return mapped;
    }
    munmap(mapped, bytes);
    static std::atomic<uintptr_t> unused = 2 * (detail::kLargestOffset + 1);
    return mapNear(unused.fetch_add(RoundUp(bytes, kHugePageBytes)));
}

} // namespace

uint8_t* MapPages(size_t bytes, size_t alignment)
{
    void* mapped = MapAboveOffsets(bytes + alignment);
    if (mapped == MAP_FAILED) {
        return nullptr;
    }
    const auto address = reinterpret_cast<uintptr_t>(mapped);
    const size_t before = RoundUp(address, alignment) - address;
    uint8_t* start = static_cast<uint8_t*>(mapped) + before;
    if (before != 0) {
        munmap(mapped, before);
    }
    munmap(start + bytes, alignment - before);
    return start;
}

void UnmapPages(uint8_t* start, size_t bytes) { munmap(start, bytes); }

bool CanMap(size_t bytes)
{
    void* mapped = MapAboveOffsets(bytes);
    return mapped != MAP_FAILED && munmap(mapped, bytes) == 0;
}

void PreferHugePages(uint8_t* start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void DiscardPages(uint8_t* start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

} // namespace fractile::memory

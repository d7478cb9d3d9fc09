// Aligned anonymous mappings.
#include "device/memory/pages.hpp"

#include <sys/mman.h>

#include <fractile/numeric/integer.hpp>

namespace fractile::memory {

uint8_t* MapPages(size_t bytes, size_t alignment)
{
    void* mapped =
        mmap(nullptr, bytes + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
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

void PreferHugePages(uint8_t* start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void DiscardPages(uint8_t* start, size_t bytes) { madvise(start, bytes, MADV_DONTNEED); }

} // namespace fractile::memory

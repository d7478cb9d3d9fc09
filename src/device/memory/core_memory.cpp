// Lays a core's buffers out in one pooled arena.
#include "device/memory/core_memory.hpp"

#include <algorithm>
#include <new>

#include <fractile/runtime/core.hpp>

#include "device/memory/card.hpp"
#include "device/memory/pages.hpp"

namespace fractile::memory {
namespace {

constexpr size_t kArenaBytes = kHugePageBytes;

// In the order of Space.
constexpr size_t kStartKiB[kSpaceCount] = {0, 1152, 128, 0, 1024, 704, 1472, 1488, 1504, 1520, 1536, 64};

constexpr size_t StartOf(Space space) { return kStartKiB[static_cast<size_t>(space)] * 1024; }

constexpr uint32_t LargestSizeOf(Space space)
{
    uint32_t bytes = 0;
    for (const Architecture& architecture : kArchitectures) {
        bytes = std::max(bytes, architecture.RunsKernels() ? architecture.BytesOf(space) : 0);
    }
    return bytes;
}

constexpr bool BuffersAreDisjoint()
{
    for (size_t first = 1; first < kSpaceCount; ++first) {
        const size_t start = StartOf(static_cast<Space>(first));
        const size_t end = start + LargestSizeOf(static_cast<Space>(first));
        for (size_t second = 1; second < kSpaceCount; ++second) {
            const size_t other = StartOf(static_cast<Space>(second));
            if (end > kArenaBytes || (second != first && other >= start && other < end)) {
                return false;
            }
        }
    }
    return true;
}

static_assert(BuffersAreDisjoint());
static_assert(StartOf(Space::L0A) % detail::kL0Alignment == 0 && StartOf(Space::L0B) % detail::kL0Alignment == 0);

} // namespace

CoreMemory::Pool::~Pool()
{
    for (const Arena& arena : idle) {
        UnmapPages(arena.start, kArenaBytes);
    }
}

CoreMemory::CoreMemory(Purpose purpose) : pool_(Card::Current().pools[static_cast<size_t>(purpose)])
{
    const std::lock_guard lock(pool_.mutex);
    if (!pool_.idle.empty()) {
        arena_ = pool_.idle.back();
        pool_.idle.pop_back();
        return;
    }
    arena_.start = MapPages(kArenaBytes, kArenaBytes);
    if (arena_.start == nullptr) {
        throw std::bad_alloc();
    }
    if (purpose == Purpose::CubeCore) {
        PreferHugePages(arena_.start, kArenaBytes);
    }
}

CoreMemory::~CoreMemory()
{
    const std::lock_guard lock(pool_.mutex);
    pool_.idle.push_back(arena_);
}

uint8_t* CoreMemory::BaseOf(Space space) const { return space == Space::GM ? nullptr : arena_.start + StartOf(space); }

uint32_t CoreMemory::BytesOf(Space space) { return LargestSizeOf(space); }

} // namespace fractile::memory

// Zeroed memory straight from the operating system. It takes up room only once it is touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fractile::memory {

inline constexpr size_t kHugePageBytes = size_t{2} << 20;

// Null on failure. `alignment` is a power of two, and both it and `bytes` are multiples of 64 KiB.
uint8_t* MapPages(size_t bytes, size_t alignment);
void UnmapPages(uint8_t* start, size_t bytes);

// Whether the limits on this process leave it that many more bytes.
bool CanMap(size_t bytes);

// Strided tile traffic misses the TLB on every row of small pages.
void PreferHugePages(uint8_t* start, size_t bytes);

// Gives the memory back, but keeps the addresses.
void DiscardPages(uint8_t* start, size_t bytes);

} // namespace fractile::memory

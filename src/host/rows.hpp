// The memory that a host call copies or fills: `height` rows of `width` bytes, which start `pitch` bytes apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace fractile::host {

struct Rows {
    Rows(const void* first, size_t rowBytes, size_t count = 1, size_t step = 0)
        : start(static_cast<uint8_t*>(const_cast<void*>(first))), width(rowBytes), height(count), pitch(step)
    {
    }

    uintptr_t Address() const { return reinterpret_cast<uintptr_t>(start); }

    // From the first byte to past the last; SIZE_MAX if that overflows.
    size_t Span() const
    {
        size_t span = 0;
        if (__builtin_mul_overflow(height - 1, pitch, &span) || __builtin_add_overflow(span, width, &span)) {
            return SIZE_MAX;
        }
        return span;
    }

    bool Holds(uintptr_t address) const
    {
        const uintptr_t offset = address - Address();
        return offset < Span() && (height == 1 || offset % pitch < width);
    }

    uint8_t* start;
    size_t width;
    size_t height;
    size_t pitch;
};

inline void CopyRows(const Rows& dst, const Rows& src)
{
    for (size_t row = 0; row < dst.height; ++row) {
        std::memmove(dst.start + row * dst.pitch, src.start + row * src.pitch, dst.width);
    }
}

} // namespace fractile::host

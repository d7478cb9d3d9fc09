// The toolkit's copies and fills of host memory that are told the size of their destination, after C11's Annex K.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>

using errno_t = int;

#ifndef EOK
#define EOK 0
#endif

// A fill that is too long still fills the destination.
inline errno_t memset_s(void* dst, size_t dstBytes, int byte, size_t count)
{
    if (dst == nullptr) {
        return EINVAL;
    }
    std::memset(dst, byte, count < dstBytes ? count : dstBytes);
    return count <= dstBytes ? EOK : ERANGE;
}

// A copy that fails clears the destination.
inline errno_t memmove_s(void* dst, size_t dstBytes, const void* src, size_t count)
{
    if (dst == nullptr || src == nullptr || count > dstBytes) {
        memset_s(dst, dstBytes, 0, dstBytes);
        return dst == nullptr || src == nullptr ? EINVAL : ERANGE;
    }
    std::memmove(dst, src, count);
    return EOK;
}

// It also fails if the two overlap in part.
inline errno_t memcpy_s(void* dst, size_t dstBytes, const void* src, size_t count)
{
    const auto to = reinterpret_cast<uintptr_t>(dst);
    const auto from = reinterpret_cast<uintptr_t>(src);
    const bool overlap = to != from && (to < from ? from - to : to - from) < count && count <= dstBytes;
    return memmove_s(dst, dstBytes, overlap ? nullptr : src, count);
}

// Follows each thread's run of stores to GM.
#include "device/units/move/streaming.hpp"

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "device/units/move/lines.hpp"

namespace fractile::units {

#ifdef __SSE2__
namespace {

class StoreRun {
public:
    // Whether the run was long before this store.
    bool Extend(const uint8_t* dst, uint64_t bytes)
    {
        if (dst != start_ + bytes_) {
            isRing_ = dst == start_ && bytes_ <= kLargestRing;
            start_ = dst;
            bytes_ = 0;
        }
        bytes_ += bytes;
        return bytes_ - bytes >= (isRing_ ? kLargestRing : kLongRun);
    }

private:
    static constexpr uint64_t kLongRun = uint64_t{64} << 10;
    static constexpr uint64_t kLargestRing = uint64_t{2} << 20; // a workspace that is filled again should stay cached

    const uint8_t* start_ = nullptr;
    uint64_t bytes_ = 0;
    bool isRing_ = false;
};

} // namespace

bool TryToStream(uint8_t* dst, const uint8_t* src, uint64_t bytes)
{
    thread_local StoreRun run;
    if (!run.Extend(dst, bytes)) {
        return false;
    }
    uint64_t at = -reinterpret_cast<uintptr_t>(dst) % kCacheLineBytes;
    std::memcpy(dst, src, at);
    for (; at + kCacheLineBytes <= bytes; at += kCacheLineBytes) {
#pragma GCC unroll 4
        for (uint64_t part = at; part < at + kCacheLineBytes; part += sizeof(__m128i)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(dst + part),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(src + part)));
        }
    }
    std::memcpy(dst + at, src + at, bytes - at);
    _mm_sfence(); // no lock or flag orders these stores
    return true;
}
#else
// Arm's cores notice such runs by themselves.
bool TryToStream(uint8_t* /*dst*/, const uint8_t* /*src*/, uint64_t /*bytes*/) { return false; }
#endif

} // namespace fractile::units

#include "device/cores/kernel_frames.hpp"

#include <algorithm>
#include <exception>

// Null unless the program runs under AddressSanitizer, whose picture of the stack fits only the present frames.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, size_t bytes);

namespace fractile::device {
namespace {

void OpenToAllAccess(const uint8_t* start, size_t bytes)
{
    if (__asan_unpoison_memory_region != nullptr) {
        __asan_unpoison_memory_region(start, bytes);
    }
}

} // namespace

KernelFrames::KernelFrames(const void* innermost, const void* outermost)
    : start_(static_cast<uint8_t*>(const_cast<void*>(innermost)))
{
    const auto* end = static_cast<const uint8_t*>(outermost);
    OpenToAllAccess(start_, end - start_);
    bytes_.assign(static_cast<const uint8_t*>(start_), end);
}

[[gnu::noinline]] void KernelFrames::Revisit(const std::function<void()>& body)
{
    // The stack may have been deeper then than it is now.
    const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    const auto start = reinterpret_cast<uintptr_t>(start_);
    void* const gap = __builtin_alloca(std::max(here, start) - start + 1);
    RunBelow(body);
    asm volatile("" : : "r"(gap) : "memory");
}

[[gnu::noinline]] void KernelFrames::RunBelow(const std::function<void()>& body)
{
    const std::function<void()> own = body; // NOLINT(performance-unnecessary-copy-initialization): `body` will vanish
    std::exception_ptr exception;           // the unwinder must not meet the old frames
    Exchange();
    try {
        own();
    } catch (...) {
        exception = std::current_exception();
    }
    Exchange();
    if (exception) {
        std::rethrow_exception(exception);
    }
}

[[gnu::noinline]] void KernelFrames::Exchange()
{
    OpenToAllAccess(start_, bytes_.size());
    std::swap_ranges(bytes_.begin(), bytes_.end(), start_);
}

} // namespace fractile::device

// Copies of strided runs, and atomic stores to GM.
#include "device/units/move/lines.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

#include <fractile/numeric/integer.hpp>

#include "device/units/move/streaming.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {
namespace {

constexpr uint64_t kLockedBytes = 4096;

// Guards the elements that start in one aligned run of kLockedBytes, so that whole vectors can be updated at once.
std::mutex& LockFor(uintptr_t address)
{
    struct alignas(kCacheLineBytes) Stripe {
        std::mutex lock;
    };
    static std::array<Stripe, 251> stripes; // a prime, so that no pitch keeps to a few of them
    return stripes[address / kLockedBytes % stripes.size()].lock;
}

void Combine(const Context& context, uint8_t* dst, const uint8_t* src, uint64_t bytes)
{
    using vector::Op;
    const isa::Atomic atomic = context.modes.atomic;
    const DataType type = context.modes.atomicType;
    const uint64_t elementBytes = DivideUp(BitsOf(type), 8U);
    const Op op = atomic == isa::Atomic::Add ? Op::Add : (atomic == isa::Atomic::Max ? Op::Max : Op::Min);
    const lanes::Loop combine = lanes::Find(context.instructionSet, op, type, type);

    while (bytes >= elementBytes) {
        const auto address = reinterpret_cast<uintptr_t>(dst);
        const uint64_t count =
            std::min(bytes / elementBytes, DivideUp(kLockedBytes - address % kLockedBytes, elementBytes));
        const std::lock_guard guard(LockFor(address));
        combine(dst, dst, src, nullptr, count, {.saturatesHalf = context.modes.saturate && !context.modes.castsChoose});
        dst += count * elementBytes;
        src += count * elementBytes;
        bytes -= count * elementBytes;
    }
    std::memcpy(dst, src, bytes);
}

bool HaveNoGaps(uint64_t bytes, const isa::Repeat& lines)
{
    return lines.count == 1 || (lines.dstStep == lines.srcStep && lines.dstStep == static_cast<int64_t>(bytes));
}

} // namespace

void CopyLines(uint8_t* dst, const uint8_t* src, uint64_t bytes, const isa::Repeat& lines)
{
    const auto [count, dstStep, srcStep] = lines;
    if (HaveNoGaps(bytes, lines)) {
        std::memmove(dst, src, bytes * count);
    } else if (bytes == kLineBytes) {
        // A call would cost more than the copy.
        for (uint64_t line = 0; line < count; ++line) {
            uint8_t held[kLineBytes];
            std::memcpy(held, src + Stride(line, srcStep), kLineBytes);
            std::memcpy(dst + Stride(line, dstStep), held, kLineBytes);
        }
    } else {
        for (uint64_t line = 0; line < count; ++line) {
            std::memmove(dst + Stride(line, dstStep), src + Stride(line, srcStep), bytes);
        }
    }
}

void StoreLines(const Context& context, const isa::Address& dst, const uint8_t* src, uint64_t bytes,
                const isa::Repeat& lines)
{
    uint8_t* start = context.memory.At(dst);
    if (!IsAtomic(context, dst)) {
        const uint64_t total = bytes * lines.count;
        const bool isLong = dst.space == Space::GM && total >= kLeastStreamedBytes && HaveNoGaps(bytes, lines);
        if (!isLong || !TryToStream(start, src, total)) {
            CopyLines(start, src, bytes, lines);
        }
        return;
    }
    for (uint64_t line = 0; line < lines.count; ++line) {
        Combine(context, start + Stride(line, lines.dstStep), src + Stride(line, lines.srcStep), bytes);
    }
}

} // namespace fractile::units

// The moves that keep the order of their bytes. They gain nothing from an instruction set, so there is only one path.
#include <algorithm>
#include <cstring>

#include "device/units/elements.hpp"
#include "device/units/move/lines.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {
namespace {

void FillBytes(uint8_t* dst, uint64_t bytes, uint64_t pattern)
{
    const uint64_t line[] = {pattern, pattern, pattern, pattern};
    for (; bytes >= sizeof line; bytes -= sizeof line, dst += sizeof line) {
        std::memcpy(dst, line, sizeof line);
    }
    if (bytes != 0) {
        std::memcpy(dst, line, bytes);
    }
}

void CopyPadded(const Context& context, const isa::Burst& burst, const isa::Address& dst, const uint8_t* src)
{
    const isa::Padding& padding = burst.padding;
    const bool repeatsFirst = padding.filler == isa::Padding::Filler::FirstElement;
    const auto firstBits = static_cast<uint32_t>(std::min<uint64_t>(padding.elementBytes, burst.bytes) * 8);
    for (uint64_t line = 0; line < burst.lines.count; ++line) {
        const isa::Address to = dst + Stride(line, burst.lines.dstStep);
        const uint8_t* from = src + Stride(line, burst.lines.srcStep);
        const uint64_t filler =
            Repeated(repeatsFirst ? ReadElement(from, 0, firstBits) : padding.value, padding.elementBytes * 8);
        const uint64_t after = uint64_t{padding.right} + (line + 1 == burst.lines.count ? padding.tail : 0);
        StoreLines(context, to + padding.left, from, burst.bytes, {});
        FillBytes(context.memory.At(to), padding.left, filler);
        FillBytes(context.memory.At(to) + padding.left + burst.bytes, after, filler);
    }
}

} // namespace

void Execute(const Context& context, const isa::Burst& burst)
{
    const bool padded = burst.padding.left != 0 || burst.padding.right != 0 || burst.padding.tail != 0;
    for (uint64_t batch = 0; batch < burst.batches.count; ++batch) {
        const isa::Address dst = burst.dst + Stride(batch, burst.batches.dstStep);
        const uint8_t* src = context.memory.At(burst.src + Stride(batch, burst.batches.srcStep));
        if (padded) {
            CopyPadded(context, burst, dst, src);
        } else {
            StoreLines(context, dst, src, burst.bytes, burst.lines);
        }
    }
}

void Execute(const Context& context, const isa::Widen& widen)
{
    const lanes::Loop cast = lanes::Find(context.instructionSet, vector::Op::Cast, DataType::Float, widen.srcType);
    for (uint64_t line = 0; line < widen.lines.count; ++line) {
        cast(context.memory.At(widen.dst + Stride(line, widen.lines.dstStep)),
             context.memory.At(widen.src + Stride(line, widen.lines.srcStep)), nullptr, nullptr, widen.elements, {});
    }
}

void Execute(const Context& context, const isa::Fill& fill)
{
    alignas(kCacheLineBytes) uint8_t source[2048];
    FillBytes(source, std::min(fill.bytes, sizeof source), Repeated(fill.value, fill.elementBytes * 8));
    if (fill.bytes <= sizeof source) {
        StoreLines(context, fill.dst, source, fill.bytes, {fill.lines.count, fill.lines.dstStep, 0});
        return;
    }
    const uint64_t rest = fill.bytes % sizeof source;
    for (uint64_t line = 0; line < fill.lines.count; ++line) {
        const isa::Address dst = fill.dst + Stride(line, fill.lines.dstStep);
        StoreLines(context, dst, source, sizeof source, {fill.bytes / sizeof source, sizeof source, 0});
        StoreLines(context, dst + static_cast<int64_t>(fill.bytes - rest), source, rest, {});
    }
}

} // namespace fractile::units

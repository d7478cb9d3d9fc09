// Loop mode: two loops in a core's registers that repeat each copy between GM and UB, or from GM to L1.
#pragma once

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

#include "device/cores/core.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {

inline constexpr int64_t kMostLoopTurns = MaxOfBits(21);

// For GM, UB or L1.
inline CopyLoops& LoopsInto(Space dst) { return CurrentCore().copyLoops[static_cast<size_t>(dst)]; }

// The same, and notes the user's line for the warning about loops that are left on.
inline CopyLoops& LoopsToResize(Space dst)
{
    device::Core& core = device::Core::Current();
    core.copyLoopSites[static_cast<size_t>(dst)] = core.Site();
    return LoopsInto(dst);
}

// The side in GM has 40 bits. The side on the chip has 21, and steps by whole blocks.
inline bool LoopStridesFit(const char* call, Space dst, const char* srcName, const char* dstName,
                           const isa::Repeat& loop)
{
    const auto fits = [call](const char* name, int64_t bytes, bool inGm) {
        return InRange(call, name, bytes, 0, MaxOfBits(inGm ? 40 : 21)) &&
               (inGm || IsMultiple(call, name, bytes, kLineBytes));
    };
    return fits(srcName, loop.srcStep, dst != Space::GM) && fits(dstName, loop.dstStep, dst == Space::GM);
}

inline bool IsLooped(Space dst, Space src)
{
    const bool hasLoops =
        src == Space::GM ? dst == Space::UB || dst == Space::L1 : dst == Space::GM && src == Space::UB;
    return hasLoops && (LoopsInto(dst).inner.count != 1 || LoopsInto(dst).outer.count != 1);
}

// The padding that a copy from GM adds around its data.
inline WrongBytes PaddingOf(const isa::Burst& burst)
{
    const isa::Padding& padding = burst.padding;
    const units::Loop lines{burst.lines.count, burst.lines.dstStep};
    const isa::Address end = burst.dst + static_cast<int64_t>(padding.left + burst.bytes);
    const units::Loop batches{burst.batches.count, burst.batches.dstStep};
    const isa::Address tail = end + static_cast<int64_t>((lines.count - 1) * lines.step + padding.right);
    return {Pipe::MTE2,
            {units::Range::Of(burst.dst, padding.left, {lines, batches}),
             units::Range::Of(end, padding.right, {lines, batches}), units::Range::Of(tail, padding.tail, {batches})}};
}

// `burst` has no batches. The inner loop becomes them, and each turn of the outer one is an instruction.
template <class Visit>
void ForEachLoopedBurst(const isa::Burst& burst, Visit&& visit)
{
    if (!IsLooped(burst.dst.space, burst.src.space)) {
        visit(burst);
        return;
    }
    const auto [inner, outer] = LoopsInto(burst.dst.space);
    isa::Burst part = burst;
    part.batches = inner;
    for (uint64_t turn = 0; turn < outer.count && inner.count != 0; ++turn) {
        visit(part);
        part.dst = part.dst + outer.dstStep;
        part.src = part.src + outer.srcStep;
    }
}

inline void IssueLooped(const char* call, const isa::Burst& burst)
{
    ForEachLoopedBurst(burst, [call](const isa::Burst& part) { Issue(call, part); });
}

} // namespace fractile::classic

// Loop mode: two loops in a core's registers that repeat each copy between GM and UB.
#pragma once

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

inline const CopyLoops& LoopsInto(Space dst) { return CurrentCore().copyLoops[dst == Space::UB ? 1 : 0]; }

inline bool IsLooped(Space dst, Space src)
{
    const CopyLoops& loops = LoopsInto(dst);
    return (loops.inner.count != 1 || loops.outer.count != 1) &&
           (dst == Space::UB ? src == Space::GM : dst == Space::GM && src == Space::UB);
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

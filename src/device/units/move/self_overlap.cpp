// Whether a copy overwrites itself. The hardware promises no order among the runs of one instruction.
#include <algorithm>
#include <vector>

#include "device/units/overlap.hpp"

namespace fractile::units {
namespace {

[[gnu::noinline]] bool UnorderedRunsOverlap(uint64_t bytes, std::array<Loop, 3> loops)
{
    for (Loop& loop : loops) {
        loop.step = std::abs(loop.step);
    }
    for (const size_t first : {0, 1, 0}) { // a sort, at a fraction of the library's cost
        if (loops[first].step > loops[first + 1].step) {
            std::swap(loops[first], loops[first + 1]);
        }
    }
    uint64_t span = bytes;
    uint64_t runs = 1;
    bool nested = true;
    for (const Loop& loop : loops) {
        nested = nested && (loop.count == 1 || static_cast<uint64_t>(loop.step) >= span);
        span += (loop.count - 1) * loop.step;
        runs = std::min(runs * std::min(loop.count, kMostRuns), kMostRuns);
    }
    if (nested || runs == kMostRuns) {
        return !nested && span / bytes < runs;
    }
    std::vector<uint64_t> starts;
    Range{{}, bytes, loops}.ForEachRun([&](uint64_t start) { starts.push_back(start); });
    std::ranges::sort(starts);
    return std::ranges::adjacent_find(starts, [&](uint64_t low, uint64_t high) { return high - low < bytes; }) !=
           starts.end();
}

// The short path: runs cannot meet if each loop steps over all that the inner ones reach. The first two may be in
// either order.
[[gnu::always_inline]] inline bool RunsOverlap(uint64_t bytes, const std::array<Loop, 3>& loops)
{
    const auto areNested = [&](const Loop& inner, const Loop& middle) {
        uint64_t span = bytes;
        const auto clears = [&](const Loop& loop) {
            const bool steps = loop.step >= 0 && static_cast<uint64_t>(loop.step) >= span;
            span += (loop.count - 1) * loop.step;
            return loop.count == 1 || steps;
        };
        return clears(inner) && clears(middle) && clears(loops[2]);
    };
    return !areNested(loops[0], loops[1]) && !areNested(loops[1], loops[0]) && UnorderedRunsOverlap(bytes, loops);
}

bool StepsAlike(const isa::Repeat& repeat) { return repeat.count == 1 || repeat.dstStep == repeat.srcStep; }

} // namespace

SelfOverlap SelfOverlapOf(const isa::Burst& copy)
{
    const uint64_t stored = copy.padding.left + copy.bytes + copy.padding.right;
    // Runs that keep their distance store the same values wherever they meet.
    const bool keepsDistance = stored == copy.bytes && StepsAlike(copy.lines) && StepsAlike(copy.batches);
    // One run goes in ascending order, so it may move down: it has read each byte before it comes to overwrite it.
    const bool movesDown = copy.lines.count == 1 && copy.batches.count == 1 && copy.dst.offset < copy.src.offset;
    if (copy.dst.space == copy.src.space && !(keepsDistance && (movesDown || copy.dst.offset == copy.src.offset))) {
        const Footprint footprint = FootprintOf(copy);
        if (Overlap(footprint.begin()[0].range, footprint.begin()[1].range)) {
            return SelfOverlap::Source;
        }
    }
    return !keepsDistance && RunsOverlap(stored, {DstLoop(copy.lines), DstLoop(copy.batches)})
               ? SelfOverlap::Destination
               : SelfOverlap::None;
}

SelfOverlap SelfOverlapOf(const isa::NdToNz& copy)
{
    const Loop strips{DivideUp(copy.columns * copy.elementBytes, kLineBytes), copy.dstStripStep};
    return RunsOverlap(kLineBytes, {Loop{copy.rows, copy.dstRowStep}, strips, DstLoop(copy.matrices)})
               ? SelfOverlap::Destination
               : SelfOverlap::None;
}

// A transpose moves whole squares in ascending order, and kernels count on a later one to repair what one spills.
SelfOverlap SelfOverlapOf(const isa::Load2D& load)
{
    const Loop rows{load.rows, load.dstSteps.row};
    return !load.transpose &&
                   RunsOverlap(kFractalBytes, {rows, {load.columns, load.dstSteps.column}, DstLoop(load.repeats)})
               ? SelfOverlap::Destination
               : SelfOverlap::None;
}

} // namespace fractile::units

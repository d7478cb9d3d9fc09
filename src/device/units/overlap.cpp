// Peels the outer loops off two ranges until two plain runs are left.
#include "device/units/overlap.hpp"

#include <algorithm>

namespace fractile::units {
namespace {

// A range cut down to its inner `depth` loops.
struct Part {
    const Range* range;
    int depth;
    int64_t span;

    Loop Outer() const { return depth == 0 ? Loop{} : range->loops[depth - 1]; }
    Part Inner() const { return {range, depth - 1, span - static_cast<int64_t>(Outer().count - 1) * Outer().step}; }
};

Part WholeOf(const Range& range)
{
    const auto depth = std::ranges::count_if(range.loops, [](const Loop& loop) { return loop.count > 1; });
    return {&range, static_cast<int>(depth), static_cast<int64_t>(range.span)};
}

int64_t DivideDown(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

// `second` starts `distance` bytes after `first`.
bool Overlap(const Part& first, const Part& second, int64_t distance)
{
    if (distance >= first.span || -distance >= second.span) {
        return false;
    }
    if (first.depth == 0 && second.depth == 0) {
        return true;
    }
    if (first.Outer().step < second.Outer().step) {
        return Overlap(second, first, -distance);
    }
    // With equal steps only the difference of the two indices matters.
    const Loop outer = first.Outer();
    const bool lockstep = second.Outer().step == outer.step;
    const Part left = first.Inner();
    const Part right = lockstep ? second.Inner() : second;
    const int64_t least = std::max(lockstep ? 1 - static_cast<int64_t>(second.Outer().count) : 0,
                                   DivideDown(distance - left.span, outer.step) + 1);
    const int64_t most =
        std::min(static_cast<int64_t>(outer.count) - 1, DivideDown(distance + right.span - 1, outer.step));
    for (int64_t index = least; index <= most; ++index) {
        if (Overlap(left, right, distance - index * outer.step)) {
            return true;
        }
    }
    return false;
}

} // namespace

bool Overlap(const Range& first, const Range& second)
{
    return SpansOverlap(first, second) &&
           Overlap(WholeOf(first), WholeOf(second), static_cast<int64_t>(second.start.offset - first.start.offset));
}

} // namespace fractile::units

// Brings strided ranges into one form.
#include "device/units/footprint.hpp"

namespace fractile::units {

Range Range::Strided(const isa::Address& start, uint64_t bytes, std::array<Loop, 3> loops)
{
    // Every path returns this one object, so that it is built in place.
    Range range{start, bytes, {}, bytes};
    size_t used = 0;
    for (Loop loop : loops) {
        if (loop.count == 0 || bytes == 0) {
            range = {start};
            return range;
        }
        if (loop.count == 1 || loop.step == 0) {
            continue;
        }
        const uint64_t step = loop.step < 0 ? -static_cast<uint64_t>(loop.step) : loop.step;
        uint64_t reach = 0;
        if (__builtin_mul_overflow(loop.count - 1, step, &reach) ||
            __builtin_add_overflow(range.span, reach, &range.span) || range.span > INT64_MAX) {
            range = {start, bytes, {}, UINT64_MAX};
            return range;
        }
        range.start.offset -= loop.step < 0 ? reach : 0;
        loop.step = static_cast<int64_t>(step);
        size_t position = used++;
        for (; position > 0 && loops[position - 1].step > loop.step; --position) {
            loops[position] = loops[position - 1];
        }
        loops[position] = loop;
    }

    size_t kept = 0;
    for (size_t i = 0; i < used; ++i) {
        const Loop& loop = loops[i];
        if (kept == 0 && static_cast<uint64_t>(loop.step) <= range.bytes) {
            range.bytes += (loop.count - 1) * loop.step;
        } else if (kept != 0 &&
                   range.loops[kept - 1].count * range.loops[kept - 1].step == static_cast<uint64_t>(loop.step)) {
            range.loops[kept - 1].count *= loop.count;
        } else {
            range.loops[kept++] = loop;
        }
    }
    return range;
}

Access* Footprint::Spill()
{
    if (spilled_.empty()) {
        spilled_.reserve(size_t{4} * kInPlace);
        spilled_.assign(storage_.accesses, storage_.accesses + kInPlace);
    }
    return &spilled_.emplace_back();
}

} // namespace fractile::units

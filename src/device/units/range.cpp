// Brings strided ranges into one form.
#include "device/units/range.hpp"

#include <utility>

namespace fractile::units {

void Range::Assign(const isa::Address& first, uint64_t runBytes, const std::array<Loop, 3>& repeats)
{
    const bool isEmpty = IsEmptyRange(runBytes, repeats);
    uint64_t offset = first.offset;
    uint64_t total = runBytes;
    bool overflows = false;

    // Three named loops stay in registers, where an array would not. A loop that repeats nothing gets a step of 0.
    const auto forwards = [&](const Loop& loop) -> Loop {
        if (isEmpty || loop.count == 1 || loop.step == 0) {
            return {};
        }
        const uint64_t step = loop.step < 0 ? -static_cast<uint64_t>(loop.step) : loop.step;
        uint64_t reach = 0;
        overflows = overflows || __builtin_mul_overflow(loop.count - 1, step, &reach) ||
                    __builtin_add_overflow(total, reach, &total) || total > INT64_MAX;
        offset -= loop.step < 0 ? reach : 0;
        return {loop.count, static_cast<int64_t>(step)};
    };
    Loop inner = forwards(repeats[0]);
    Loop middle = forwards(repeats[1]);
    Loop outer = forwards(repeats[2]);

    start.space = first.space;
    start.offset = overflows ? first.offset : offset;
    start.vectorCore = first.vectorCore;
    start.bypass = first.bypass;
    start.owner = first.owner;
    loops = {};
    bytes = isEmpty ? 0 : runBytes;
    span = isEmpty ? 0 : overflows ? UINT64_MAX : total;
    if (overflows) {
        return;
    }

    const auto order = [](Loop& low, Loop& high) {
        if (low.step > high.step) {
            std::swap(low.count, high.count);
            std::swap(low.step, high.step);
        }
    };
    order(inner, middle);
    order(middle, outer);
    order(inner, middle);

    size_t kept = 0;
    const auto append = [&](uint64_t count, int64_t step) {
        if (step == 0) {
            return;
        }
        if (kept == 0 && static_cast<uint64_t>(step) <= bytes) {
            bytes += (count - 1) * step;
        } else if (kept != 0 && loops[kept - 1].count * loops[kept - 1].step == static_cast<uint64_t>(step)) {
            loops[kept - 1].count *= count;
        } else {
            loops[kept].count = count;
            loops[kept++].step = step;
        }
    };
    append(inner.count, inner.step);
    append(middle.count, middle.step);
    append(outer.count, outer.step);
}

} // namespace fractile::units

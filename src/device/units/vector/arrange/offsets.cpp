// Turns offsets that lie in UB into ranges.
#include "device/units/vector/arrange/offsets.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fractile::units {

Places::Places(const Context& context, const Offsets& offsets)
    : offsets_(offsets), copy_(offsets.lanes.count * sizeof(uint32_t))
{
    const isa::VectorLanes& lanes = offsets.lanes;
    uint32_t* copy = copy_.Words();
    std::memcpy(copy, UbOf(context) + offsets.offset, lanes.count * sizeof(uint32_t));
    if (lanes.leading != lanes.width || lanes.HasHoles()) {
        const uint32_t last = copy[lanes.count - 1];
        for (uint32_t lane = 0; lane < lanes.width; ++lane) {
            for (uint64_t at = lane; at < lanes.count && (lane >= lanes.leading || lanes.IsHole(lane));
                 at += lanes.width) {
                copy[at] = last;
            }
        }
    }
    survey_ = KernelsOf(context).survey(copy, lanes.count);
    areInUb_ = offsets.base <= UbBytesOf(context) && offsets.base + survey_.most + offsets.bytes <= UbBytesOf(context);
}

MaybeError Places::Describe(const char* call, Footprint& footprint, const char* name, Use use)
{
    const uint64_t base = offsets_.base;
    const uint32_t bytes = offsets_.bytes;
    if (!areInUb_) {
        footprint.Add(name, use, InUb(base + survey_.most, bytes), 1);
        return {};
    }
    if ((base | survey_.bits) % bytes == 0) {
        DescribeRuns(footprint, name, use);
    } else {
        const uint32_t* end = All() + offsets_.lanes.count;
        const uint32_t* misaligned =
            std::find_if(All(), end, [&](uint32_t offset) { return (base + offset) % bytes != 0; });
        footprint.Add(name, use, InUb(base + (misaligned != end ? *misaligned : survey_.least), bytes), bytes);
        footprint.Add(name, use, InUb(base + survey_.least, survey_.most - survey_.least + bytes), 1);
    }
    if (survey_.most <= offsets_.most) {
        return {};
    }
    return report::Say("{}: an offset is {}, but for elements of {} bits it must be at most {} on this architecture; "
                       "start the tensor further on",
                       call, survey_.most, bytes * 8, offsets_.most);
}

void Places::DescribeRuns(Footprint& footprint, const char* name, Use use)
{
    const uint64_t bytes = offsets_.bytes;
    const int shift = std::countr_zero(bytes);
    const uint32_t least = survey_.least;
    const uint64_t elements = ((survey_.most - least) >> shift) + 1;
    Staging flags(elements);
    uint8_t* const first = flags.Bytes();
    uint8_t* const end = first + elements;
    std::memset(first, 0, elements);
    std::for_each(All(), All() + offsets_.lanes.count, [=](uint32_t offset) { first[(offset - least) >> shift] = 1; });

    const auto next = [end](uint8_t* from, uint8_t flag) {
        void* found = std::memchr(from, flag, end - from);
        return found != nullptr ? static_cast<uint8_t*>(found) : end;
    };
    RunJoiner runs(footprint, name, use, bytes);
    for (uint8_t* start = first; start != end;) {
        uint8_t* stop = next(start, 0);
        runs.Add(offsets_.base + least + (start - first) * bytes, (stop - start) * bytes);
        start = next(stop, 1);
    }
    runs.Finish();
}

} // namespace fractile::units

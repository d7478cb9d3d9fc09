// Finds where a destination meets a source: at once for the usual operands, and otherwise block by block.
#include "device/units/vector/shapes/lane_overlap.hpp"

#include <algorithm>
#include <vector>

#include "device/units/overlap.hpp"
#include "device/units/vector/shapes/walk.hpp"

namespace fractile::units {
namespace {

// From the first byte of a repeat to past its last.
uint64_t ReachOfRepeat(const isa::VectorOperand& operand, uint32_t leading)
{
    const uint64_t bytes = operand.BytesOf(leading);
    const uint64_t before = (bytes - 1) / operand.blockBytes;
    return std::max(before * operand.blockStep + bytes - before * operand.blockBytes,
                    std::min<uint64_t>(bytes, operand.blockBytes));
}

// Holds every lane, and perhaps more.
Range HullOf(const isa::VectorOperand& operand, const isa::VectorLanes& lanes)
{
    return Range::Of(operand.Start(), ReachOfRepeat(operand, lanes.LeadingOf(0)),
                     {Loop{lanes.Repeats(), operand.repeatStep}});
}

// Within one repeat. Elements of different widths cannot lie lane on lane, so there it is enough that no lane
// overwrites the source of a later one: a Cast may narrow in place, and widen from the upper part of its destination.
bool IsSafeInRepeat(const isa::VectorOperand& dst, const isa::VectorOperand& src, uint64_t repeat, uint32_t leading)
{
    const uint64_t to = dst.OffsetOf(repeat, 0);
    const uint64_t from = src.OffsetOf(repeat, 0);
    if (dst.LanesInBlock() == src.LanesInBlock()) {
        return to / kLineBytes == from / kLineBytes &&
               (dst.blockStep == src.blockStep || leading <= dst.LanesInBlock());
    }
    if (dst.bits < src.bits) {
        return to <= from && dst.blockStep <= src.blockStep;
    }
    return dst.IsPacked() && src.IsPacked() && from + src.BytesOf(leading - 1) >= to + dst.BytesOf(leading - 1);
}

// The bytes of one repeat of an operand, by the blocks of UB that they lie in.
class RepeatBlocks {
public:
    RepeatBlocks(const isa::VectorOperand& operand, const isa::VectorLanes& lanes)
        : operand_(operand), last_(lanes.Repeats() - 1), usual_(PatternsOf(operand, lanes, lanes.leading)),
          ofLast_(PatternsOf(operand, lanes, lanes.LeadingOf(last_)))
    {
    }

    // Calls visit(block, bytes), with a bit for each byte.
    template <class Visit>
    void ForEach(uint64_t repeat, Visit&& visit) const
    {
        uint64_t offset = operand_.offset + repeat * operand_.repeatStep;
        const BlockPatterns& patterns = repeat == last_ ? ofLast_ : usual_;
        for (uint32_t block = 0; block < patterns.blocks; ++block, offset += operand_.blockStep) {
            if (patterns.bytes[block] != 0) {
                visit(offset / kLineBytes, patterns.bytes[block] << offset % kLineBytes);
            }
        }
    }

private:
    const isa::VectorOperand& operand_;
    uint64_t last_;
    BlockPatterns usual_;
    BlockPatterns ofLast_;
};

// `first` to `end` are the blocks that both operands reach into.
LaneOverlap OverlapByBlocks(const isa::VectorOperand& dst, const isa::VectorOperand& src, const isa::VectorLanes& lanes,
                            uint64_t first, uint64_t end)
{
    struct Written {
        uint32_t earlier = 0;
        uint32_t now = 0;
    };
    std::vector<Written> written(end - first + 1); // the last stands for all other blocks
    const auto at = [&](uint64_t block) -> Written& { return written[std::min(block - first, end - first)]; };
    const RepeatBlocks writes(dst, lanes);
    const RepeatBlocks reads(src, lanes);
    LaneOverlap found = LaneOverlap::Harmless;
    for (uint64_t repeat = 0, repeats = lanes.Repeats(); repeat < repeats; ++repeat) {
        writes.ForEach(repeat, [&](uint64_t block, uint32_t bytes) { at(block).now |= bytes; });
        written.back() = {};
        Written met;
        reads.ForEach(repeat, [&](uint64_t block, uint32_t bytes) {
            met.earlier |= at(block).earlier & bytes;
            met.now |= at(block).now & bytes;
        });
        if (met.now != 0 && !IsSafeInRepeat(dst, src, repeat, lanes.LeadingOf(repeat))) {
            return LaneOverlap::InOneRepeat;
        }
        found = met.earlier != 0 ? LaneOverlap::LaterRepeat : found;
        writes.ForEach(repeat, [&](uint64_t block, uint32_t) { at(block) = {at(block).earlier | at(block).now, 0}; });
    }
    return found;
}

} // namespace

LaneOverlap OverlapOf(const isa::VectorOperand& dst, const isa::VectorOperand& src, const isa::VectorLanes& lanes)
{
    // No buffer is so large, and the bounds check has said so.
    constexpr uint64_t kFar = uint64_t{1} << 20;
    if (lanes.count == 0 || lanes.count > kFar || dst.offset > kFar || src.offset > kFar) {
        return LaneOverlap::Harmless;
    }
    if (lanes.IsContiguous()) {
        const uint32_t width = isa::WidthFor(std::max(dst.bits, src.bits));
        return AreSurelyHarmless(dst, src, lanes.count) ? LaneOverlap::Harmless
                                                        : OverlapOf(dst.Consecutive(width), src.Consecutive(width),
                                                                    isa::VectorLanes::Counted(lanes.count, width));
    }
    const uint32_t leading = lanes.LeadingOf(0);
    const uint64_t reach = ReachOfRepeat(src, leading);
    if (dst.offset == src.offset && dst.bits <= src.bits && dst.blockStep == src.blockStep &&
        (lanes.count <= lanes.width ||
         (src.repeatStep >= reach && dst.repeatStep * src.bits == src.repeatStep * dst.bits &&
          (dst.bits == src.bits || src.repeatStep == reach)))) {
        return LaneOverlap::Harmless;
    }
    const Range to = HullOf(dst, lanes);
    const Range from = HullOf(src, lanes);
    if (to.span > kFar || from.span > kFar || !Overlap(to, from)) {
        return LaneOverlap::Harmless;
    }
    const uint64_t end = std::min(dst.offset + to.span, src.offset + from.span);
    return OverlapByBlocks(dst, src, lanes, std::max(dst.offset, src.offset) / kLineBytes, end / kLineBytes + 1);
}

bool Covers(const isa::VectorOperand& operand, const isa::VectorLanes& lanes, const Range& range)
{
    Footprint footprint;
    AddLanes(footprint, "", Use::Read, operand, lanes);
    return std::ranges::any_of(footprint, [&](const Access& access) { return Overlap(access.range, range); });
}

report::Message DescribeOverlap(const char* call, const char* source, LaneOverlap overlap,
                                const isa::VectorOperand& dst, const isa::VectorOperand& src)
{
    return report::Say("{}: dst (from UB byte {}) {} {} (from byte {}){}; {}", call, dst.offset,
                       overlap == LaneOverlap::InOneRepeat ? "overlaps part of" : "overwrites", source, src.offset,
                       overlap == LaneOverlap::InOneRepeat ? " within one repeat" : " before a later repeat reads it",
                       dst.bits > src.bits ? "put the wider result elsewhere, or the source at its upper end"
                                           : "keep them apart, or lane on lane with no two repeats on the same bytes");
}

} // namespace fractile::units

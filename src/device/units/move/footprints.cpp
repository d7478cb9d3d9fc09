// What the moves touch.
#include <algorithm>

#include <fractile/numeric/integer.hpp>

#include "device/units/footprint.hpp"

namespace fractile::units {
namespace {

// One side of a move.
struct Side {
    const isa::Address& start;
    uint64_t bytes;
    std::array<Loop, 3> loops;
};

[[gnu::always_inline]] inline Footprint Move(const Side& dst, const Side& src, uint32_t alignment = 0)
{
    Footprint footprint;
    if (!IsEmptyRange(dst.bytes, dst.loops) && !IsEmptyRange(src.bytes, src.loops)) {
        footprint.Add("source", Use::Read, src.start, src.bytes, src.loops, alignment);
        footprint.Add("destination", Use::Write, dst.start, dst.bytes, dst.loops, alignment);
    }
    return footprint;
}

std::array<Loop, 3> Fractals(uint64_t rows, uint64_t columns, const isa::FractalSteps& steps, Loop repeats = {})
{
    return {Loop{rows, steps.row}, Loop{columns, steps.column}, repeats};
}

struct Interval {
    int64_t first;
    int64_t end;
};

// The pixels that the windows of the wanted rows cover: exactly for a plain 2D load, else in whole image rows.
Interval PixelsRead(const isa::Img2Col& load)
{
    const auto isPlain = [](const isa::WindowAxis& axis) {
        return axis.filter == 1 && axis.stride == 1 && axis.padBefore == 0 && axis.padAfter == 0;
    };
    const int64_t across = load.width.Outputs();
    const int64_t end = std::min(int64_t{load.mStart} + load.m, across * load.height.Outputs());
    if (end <= load.mStart || (isPlain(load.height) && isPlain(load.width))) {
        return {load.mStart, std::max<int64_t>(end, load.mStart)};
    }
    const isa::WindowAxis& height = load.height;
    const int64_t top = load.mStart / across * height.stride - height.padBefore;
    const int64_t bottom =
        (end - 1) / across * height.stride - height.padBefore + int64_t{height.dilation} * (height.filter - 1) + 1;
    return {std::clamp<int64_t>(top, 0, height.extent) * load.width.extent,
            std::clamp<int64_t>(bottom, 0, height.extent) * load.width.extent};
}

// What lies past the boundary is read from the start of L1.
void AddImage(Footprint& footprint, const isa::Img2Col& load, const Range& image, uint32_t alignment = 0)
{
    if (load.boundary == 0 || image.start.offset + image.span <= load.boundary) {
        footprint.Add("source", Use::Read, image, alignment);
        return;
    }
    image.ForEachRun([&](uint64_t offset) {
        const uint64_t start = offset % load.boundary;
        const uint64_t before = std::min(image.bytes, load.boundary - start);
        footprint.Add("source", Use::Read, Range::Of({Space::L1, start}, before), 1);
        footprint.Add("source", Use::Read, Range::Of({Space::L1, 0}, std::min(image.bytes - before, start)), 1);
    });
}

} // namespace

Footprint FootprintOf(const isa::Burst& burst)
{
    const isa::Padding& padding = burst.padding;
    const uint64_t lineBytes = padding.left + burst.bytes + padding.right;
    Footprint footprint =
        Move({burst.dst, lineBytes, {DstLoop(burst.lines), DstLoop(burst.batches)}},
             {burst.src, burst.bytes, {SrcLoop(burst.lines), SrcLoop(burst.batches)}}, burst.unaligned ? 1 : 0);
    if (padding.tail != 0 && !footprint.IsEmpty()) {
        const isa::Address end =
            burst.dst + static_cast<int64_t>((burst.lines.count - 1) * burst.lines.dstStep + lineBytes);
        footprint.Add("destination", Use::Write, Range::Of(end, padding.tail, {DstLoop(burst.batches)}), 1);
    }
    return footprint;
}

Footprint FootprintOf(const isa::Widen& widen)
{
    return Move({widen.dst, widen.elements * sizeof(float), {DstLoop(widen.lines)}},
                {widen.src, widen.elements * BitsOf(widen.srcType) / 8, {SrcLoop(widen.lines)}});
}

Footprint FootprintOf(const isa::NdToNz& copy)
{
    const uint64_t strips = DivideUp(copy.columns * copy.elementBytes, kLineBytes);
    const uint64_t lines = copy.columnMajor ? copy.columns : copy.rows;
    const uint64_t length = copy.columnMajor ? copy.rows : copy.columns;
    return Move({copy.dst,
                 kLineBytes,
                 {Loop{copy.rows, copy.dstRowStep}, Loop{strips, copy.dstStripStep}, DstLoop(copy.matrices)}},
                {copy.src, length * copy.elementBytes, {Loop{lines, copy.srcPitch}, SrcLoop(copy.matrices)}});
}

Footprint FootprintOf(const isa::Load2D& load)
{
    return Move(
        {load.dst, kFractalBytes, Fractals(load.DstRows(), load.DstColumns(), load.dstSteps, DstLoop(load.repeats))},
        {load.src, kFractalBytes, Fractals(load.rows, load.columns, load.srcSteps, SrcLoop(load.repeats))});
}

Footprint FootprintOf(const isa::Img2Col& load)
{
    Footprint footprint;
    const uint64_t window = uint64_t{load.height.filter} * load.width.filter;
    if (load.m == 0 || load.k == 0 || window == 0) {
        return footprint;
    }
    const uint64_t c0 = ElementsPerLine(load.elementBits);
    const uint64_t wholeGroups = load.channels / c0;
    const uint64_t firstGroup = std::min(load.kStart / (window * c0), wholeGroups);
    const uint64_t endGroup = DivideUp(uint64_t{load.kStart} + load.k, window * c0);
    const int64_t groupBytes = int64_t{load.height.extent} * load.width.extent * kLineBytes;
    const Interval pixels = PixelsRead(load);
    AddImage(footprint, load,
             Range::Of(load.src + static_cast<int64_t>(firstGroup * groupBytes + pixels.first * kLineBytes),
                       (pixels.end - pixels.first) * kLineBytes,
                       {Loop{std::min(endGroup, wholeGroups) - firstGroup, groupBytes}}));
    if (endGroup > wholeGroups) {
        const uint64_t pixelBytes = load.channels % c0 * load.elementBits / 8;
        AddImage(footprint, load,
                 Range::Of(load.src + static_cast<int64_t>(wholeGroups * groupBytes + pixels.first * pixelBytes),
                           (pixels.end - pixels.first) * pixelBytes),
                 1);
    }
    const uint64_t rows = load.transpose ? load.k : load.m;
    const uint64_t columns = load.transpose ? load.m : load.k;
    footprint.Add("destination", Use::Write, load.dst, kFractalBytes,
                  Fractals(DivideUp(rows, kFractalLines), DivideUp(columns, c0), load.dstSteps));
    return footprint;
}

Footprint FootprintOf(const isa::Fill& fill)
{
    Footprint footprint;
    footprint.Add("destination", Use::Write, Range::Of(fill.dst, fill.bytes, {DstLoop(fill.lines)}),
                  fill.padsLoad ? 1 : 0);
    return footprint;
}

} // namespace fractile::units

// Lowers the loads of Mmad's operands and scales. Whole fractals move, with whatever their padding holds.
#include <algorithm>
#include <cinttypes>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

constexpr int64_t kFractal = kFractalBytes;
constexpr int64_t kMostFractals = UINT8_MAX;

// A is M x K, and B is K x N.
struct Axes {
    Axis width;
    Axis depth;
};

Axes AxesOf(const Operand& tensor, Space buffer)
{
    const bool left = buffer == Space::L0A || buffer == Space::ScaleA;
    return left ? Axes{tensor.rows, tensor.columns} : Axes{tensor.columns, tensor.rows};
}

bool Transposes(const Operand& dst, const Operand& src)
{
    return src.pattern == (dst.space == Space::L0A ? Pattern::ZN : Pattern::NZ);
}

bool FitsFields(const char* call, int64_t widthFractals, const char* depthName, int64_t depthFractals,
                int64_t srcStride, int64_t unit)
{
    return widthFractals != 0 && depthFractals != 0 &&
           InRange(call, "the count of fractals along M or N", widthFractals, 0, kMostFractals) &&
           InRange(call, depthName, depthFractals, 0, kMostFractals) &&
           IsMultiple(call, "the strip stride of src in bytes", srcStride, unit) &&
           InRange(call, "the strip stride of src, in fractals,", srcStride / unit, 0, INT16_MAX);
}

void DoubtBatchCounts(const char* call, const Operand& dst, const Operand& src)
{
    if (dst.batches.count != src.batches.count) {
        Doubt("%s: dst is a batch of %" PRId64 ", which is how many matrices move, but src is one of %" PRId64, call,
              dst.batches.count, src.batches.count);
    }
}

void LoadAsStored(const char* call, isa::Load2D load, const Operand& dst, const Operand& src)
{
    const Axes to = AxesOf(dst, dst.space);
    const Axes from = AxesOf(src, dst.space);
    const int64_t batches = dst.batches.count;
    const bool asOneMatrix = batches > 1 && dst.pattern != Pattern::ZZ;
    const int64_t strips = asOneMatrix ? batches * to.depth.count : to.depth.count;
    load.srcSteps = {kFractal, src.BytesOf(from.depth.stride)};
    if (!FitsFields(call, to.width.count,
                    asOneMatrix ? "the count of fractals along K, over the whole batch,"
                                : "the count of fractals along K",
                    strips, load.srcSteps.column, kFractal)) {
        return;
    }
    if (asOneMatrix && (dst.batches.stride != to.depth.count * to.depth.stride ||
                        src.batches.stride != to.depth.count * from.depth.stride)) {
        Doubt("%s: the batch strides of dst and src are %" PRId64 " and %" PRId64
              ", but without a transpose each matrix follows on from the last strip of the one before; copy one matrix "
              "at a time",
              call, dst.batches.stride, src.batches.stride);
    }
    load.rows = static_cast<uint32_t>(to.width.count);
    load.columns = static_cast<uint32_t>(strips);
    load.repeats = asOneMatrix ? isa::Repeat{} : load.repeats;
    Issue(call, load);
}

// Whole squares move, and the two formats pad different axes, so a transpose can run past either tensor.
void LoadTransposed(const char* call, isa::Load2D load, const Operand& dst, const Operand& src)
{
    const Axes to = AxesOf(dst, dst.space);
    const Axes from = AxesOf(src, dst.space);
    const int64_t c0 = load.ElementsPerLine();
    const int64_t side = std::max<int64_t>(c0, kFractalLines);
    const bool narrow = load.elementBits <= 8;
    int64_t width = RoundUp((narrow ? from : to).width.Extent(), side);
    int64_t depth = RoundUp((narrow ? to : from).depth.Extent(), side);
    if (dst.pattern == Pattern::ZZ) {
        width = std::min(width, RoundUp(to.width.Extent(), side));
        depth = std::min(depth, RoundUp(to.depth.Extent(), side));
    }
    load.transpose = true;
    load.srcSteps = {kFractal, src.BytesOf(from.width.stride)};
    if (!FitsFields(call, width / c0, "the count of fractals along K", depth / kFractalLines, load.srcSteps.column,
                    kFractal)) {
        return;
    }
    load.rows = static_cast<uint32_t>(depth / kFractalLines);
    load.columns = static_cast<uint32_t>(width / c0);
    if (dst.pattern != Pattern::ZZ || depth <= to.depth.Extent()) {
        Issue(call, load);
        return;
    }

    // In ZZ a surplus along K lands on the next row of fractals, so the rows go in ascending order and repair it.
    const isa::Repeat batches = load.repeats;
    load.columns = static_cast<uint32_t>(side / c0);
    load.repeats = Repeated(width / side, load.dstSteps.row, load.columns * load.srcSteps.column);
    for (uint64_t batch = 0; batch < batches.count; ++batch) {
        Issue(call, load);
        load.dst = load.dst + batches.dstStep;
        load.src = load.src + batches.srcStep;
    }
}

bool IsWindow(const char* call, const isa::Img2Col& load, const PatchWindow& window)
{
    constexpr int64_t kLongestStride = 63;
    if (!InRange(call, "strideW", load.width.stride, 1, kLongestStride) ||
        !InRange(call, "strideH", load.height.stride, 1, kLongestStride) ||
        !InRange(call, "dilationFilterW", load.width.dilation, 1, UINT8_MAX) ||
        !InRange(call, "dilationFilterH", load.height.dilation, 1, UINT8_MAX) ||
        !InRange(call, "fMatrixCtrl", window.fMatrixCtrl ? 1 : 0, 0, 0)) {
        return false;
    }
    const int64_t c0 = kLine * 8 / load.elementBits;
    const int64_t pixels = load.height.Outputs() * load.width.Outputs();
    const int64_t taps = int64_t{load.height.filter} * load.width.filter * load.channels;
    return (load.elementBits == 32 || RoundUp(load.m, kFractalLines) >= pixels ||
            IsMultiple(call, "mExtension, short of the last fractal,", load.m, kFractalLines)) &&
           (RoundUp(load.k, c0) >= taps || IsMultiple(call, "kExtension, short of the last fractal,", load.k, c0));
}

// Steps over whole fractals, or whole pairs of scales.
int64_t Skip(const char* call, Axis& axis, int64_t origin, bool roundUp)
{
    const int64_t skipped = roundUp ? DivideUp(origin, axis.inner) : origin / axis.inner;
    if (skipped * axis.inner != origin) {
        Doubt("%s: the origin %" PRId64 " is no multiple of %" PRId64 ", so the load starts at %" PRId64, call, origin,
              axis.inner, skipped * axis.inner);
    }
    axis.count = std::max<int64_t>(axis.count - skipped, 0);
    return skipped * axis.stride;
}

} // namespace

void L1ToL0(const char* call, const Operand& dst, const Operand& src)
{
    const Axes to = AxesOf(dst, dst.space);
    const Axes from = AxesOf(src, dst.space);
    const bool transposes = Transposes(dst, src);
    DoubtC0(call, "dst", dst, to.depth.inner);
    DoubtC0(call, "src", src, (transposes ? from.width : from.depth).inner);
    DoubtBatchCounts(call, dst, src);
    if (!InRange(call, "the batch count of dst", dst.batches.count, 0, UINT16_MAX)) {
        return;
    }
    const isa::Load2D load{.dst = dst.Start(),
                           .src = src.Start(),
                           .elementBits = dst.elementBits,
                           .dstSteps = dst.pattern == Pattern::ZZ
                                           ? isa::FractalSteps{dst.BytesOf(to.width.stride), kFractal}
                                           : isa::FractalSteps{kFractal, dst.BytesOf(to.depth.stride)},
                           .repeats = BatchesOf(dst, src, dst.batches.count)};
    if (transposes) {
        LoadTransposed(call, load, dst, src);
    } else {
        LoadAsStored(call, load, dst, src);
    }
}

// A fractal of scales has 32 bytes. The destination is dense, whatever its layout says.
void L1ToScaleBuffer(const char* call, const Operand& dst, const Operand& src)
{
    const Axes to = AxesOf(dst, dst.space);
    const Axes from = AxesOf(src, dst.space);
    DoubtC0(call, "dst", dst, to.depth.inner);
    DoubtC0(call, "src", src, from.depth.inner);
    DoubtBatchCounts(call, dst, src);
    if (FitsFields(call, to.width.count, "the count of pairs along K", to.depth.count, from.width.stride, kLine)) {
        const int64_t bytes = to.depth.count * kLine;
        Issue(call,
              isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(bytes),
                         Repeated(to.width.count, bytes, from.width.stride), BatchesOf(dst, src, dst.batches.count)});
    }
}

// The image is read as dense, and the result is stored as dense.
void L1ToPatches(const char* call, const Operand& dst, const Operand& src, const PatchWindow& window)
{
    const int64_t c0 = kLine * 8 / src.elementBits;
    if (window.m == 0 || window.k == 0 || window.height.filter == 0 || window.width.filter == 0 ||
        !InRange(call, "H of src", src.rows.count, 1, INT16_MAX) ||
        !InRange(call, "W of src", src.columns.count, 1, INT16_MAX) ||
        !InRange(call, "C1 * C0 of src", src.channels.count * c0, 1, UINT16_MAX)) {
        return;
    }
    isa::Img2Col load{.dst = dst.Start(),
                      .src = src.Start(),
                      .elementBits = src.elementBits,
                      .height = window.height,
                      .width = window.width,
                      .channels = static_cast<uint32_t>(src.channels.count * c0),
                      .m = window.m,
                      .k = window.k,
                      .transpose = window.transpose,
                      .dstSteps = {kFractal, DivideUp(window.m, kFractalLines) * kFractal},
                      .padValue = static_cast<uint32_t>(window.padValue & (UINT32_MAX >> (32 - src.elementBits)))};
    load.height.extent = static_cast<uint32_t>(src.rows.count);
    load.width.extent = static_cast<uint32_t>(src.columns.count);
    if (dst.pattern == Pattern::ZZ) {
        load.dstSteps = {DivideUp(window.transpose ? window.m : window.k, c0) * kFractal, kFractal};
    }
    DoubtC0(call, "src", src, src.channels.inner);
    if (window.padType != src.type && window.padValue != 0) {
        Doubt("%s: padValue is %s, and its bits are stored unconverted among %s; use Img2ColParams<%s>", call,
              NameOf(window.padType), NameOf(src.type), NameOf(src.type));
    }
    if (IsWindow(call, load, window)) {
        Issue(call, load);
    }
}

Operand StartingAt(const char* call, const Operand& dst, Operand src, int64_t row, int64_t column)
{
    const bool scales = src.type == DataType::Fp8E8M0;
    const int64_t depth = dst.space == Space::L0A ? column : row;
    if (!scales && depth != 0 && src.elementBits <= 8 && Transposes(dst, src)) {
        Doubt("%s: the origin is %" PRId64 " along K, by which the vendor's library also shortens a transposed load "
              "of %s; slice src instead",
              call, depth, NameOf(src.type));
    } else if (depth != 0 && src.elementBits == 4 && dst.space == Space::L0A) {
        Doubt("%s: the origin is %" PRId64 " along K, which the vendor's library halves in a load of %s to L0A; slice "
              "src instead",
              call, depth, NameOf(src.type));
    }
    const int64_t skipped = Skip(call, src.rows, row, scales) + Skip(call, src.columns, column, scales);
    src.data = PointerTo(src.Start() + src.BytesOf(skipped));
    return src;
}

} // namespace fractile::ops

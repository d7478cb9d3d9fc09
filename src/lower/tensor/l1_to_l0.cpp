// Lowers the loads of Mmad's operands and scales. Whole fractals move, with whatever their padding holds.
#include <algorithm>
#include <utility>

#include <fractile/ops/cube.hpp>

#include "lower/tensor/transfers.hpp"

namespace fractile::ops {
namespace {

constexpr int64_t kFractal = kFractalBytes;
constexpr int64_t kMostFractals = UINT8_MAX;

// A is M x K, and B is K x N. The depth of either is K, and its width is M or N.
struct WidthAndDepth {
    Axis width;
    Axis depth;
};

bool IsLeft(Space buffer) { return buffer == Space::L0A || buffer == Space::ScaleA; }

WidthAndDepth WidthAndDepthOf(const Operand& tensor, Space buffer)
{
    return IsLeft(buffer) ? WidthAndDepth{tensor.rows, tensor.columns} : WidthAndDepth{tensor.columns, tensor.rows};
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

// Marks what a layout with the wrong C0, or a src with too few matrices, puts into dst.
void CheckOperands(const char* call, const Operand& dst, const Operand& src, int64_t dstC0, int64_t srcC0)
{
    if (dstC0 != C0Of(dst) || srcC0 != C0Of(src)) {
        // The first strip is where Mmad expects it, if it is loaded as it is stored.
        const WidthAndDepth to = WidthAndDepthOf(dst, dst.space);
        WrongBytes bytes = WrittenBy(BurstOver(dst, src.space));
        if (!Transposes(dst, src) && dst.type != DataType::Fp8E8M0 && dst.pattern != Pattern::ZZ && !dst.batched) {
            const int64_t stripBytes = to.width.count * kFractal;
            const int64_t end = std::max(dst.BytesOf(to.depth.count * to.depth.stride), to.depth.count * stripBytes);
            bytes =
                WrittenBy(isa::Burst{dst.Start() + stripBytes, src.Start(), static_cast<uint64_t>(end - stripBytes)});
        }
        MarkWrong(std::move(bytes),
                  dstC0 != C0Of(dst) ? WrongC0(call, "dst", dst, dstC0) : WrongC0(call, "src", src, srcC0));
    } else if (dst.batches.count > src.batches.count) {
        isa::Burst wrong = BurstOver(dst, src.space);
        wrong.dst = wrong.dst + src.batches.count * wrong.batches.dstStep;
        wrong.batches.count -= src.batches.count;
        MarkWrong(WrittenBy(wrong),
                  Say("{}: dst is a batch of {}, which is how many matrices move, but src is one of {}", call,
                      dst.batches.count, src.batches.count));
    }
}

// Without a transpose the device takes a batch, other than of ZZ, for one matrix that is longer along K.
void LoadAsStored(const char* call, isa::Load2D& load, const Operand& dst, const Operand& src)
{
    const WidthAndDepth to = WidthAndDepthOf(dst, dst.space);
    const int64_t batches = dst.batches.count;
    const bool asOneMatrix = batches > 1 && dst.pattern != Pattern::ZZ;
    const int64_t strips = asOneMatrix ? batches * to.depth.count : to.depth.count;
    if (!FitsFields(call, to.width.count,
                    asOneMatrix ? "the count of fractals along K, over the whole batch,"
                                : "the count of fractals along K",
                    strips, load.srcSteps.column, kFractal)) {
        return;
    }
    load.rows = static_cast<uint32_t>(to.width.count);
    load.columns = static_cast<uint32_t>(strips);
    if (!asOneMatrix) {
        Issue(call, load);
        return;
    }
    isa::Load2D joined = load;
    joined.repeats = {};
    Issue(call, joined);
    const isa::Burst meant{load.dst, load.src, uint64_t{load.rows} * kFractal,
                           Repeated(to.depth.count, load.dstSteps.column, load.srcSteps.column), load.repeats};
    CheckJoinedBatches(call, dst, src, IsLeft(dst.space) ? &Operand::columns : &Operand::rows, meant,
                       "without a transpose");
}

// Whole squares move, and the two formats pad different axes, so a transpose can run past either tensor.
void LoadTransposed(const char* call, isa::Load2D& load, const Operand& dst, const Operand& src)
{
    const WidthAndDepth to = WidthAndDepthOf(dst, dst.space);
    const WidthAndDepth from = WidthAndDepthOf(src, dst.space);
    const int64_t c0 = load.ElementsPerLine();
    const int64_t side = std::max<int64_t>(c0, kFractalLines);
    const bool narrow = load.elementBits <= 8;
    int64_t width = RoundUp((narrow ? from : to).width.Extent(), side);
    int64_t depth = RoundUp((narrow ? to : from).depth.Extent(), side);
    if (dst.pattern == Pattern::ZZ) {
        width = std::min(width, RoundUp(to.width.Extent(), side));
        depth = std::min(depth, RoundUp(to.depth.Extent(), side));
    }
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
    isa::Load2D matrix = load;
    matrix.columns = static_cast<uint32_t>(side / c0);
    matrix.repeats = Repeated(width / side, load.dstSteps.row, matrix.columns * load.srcSteps.column);
    for (uint64_t batch = 0; batch < load.repeats.count; ++batch) {
        Issue(call, matrix);
        matrix.dst = matrix.dst + load.repeats.dstStep;
        matrix.src = matrix.src + load.repeats.srcStep;
    }
}

bool IsValidWindow(const char* call, const isa::Img2Col& load, const PatchWindow& window)
{
    constexpr int64_t kLongestStride = 63;
    return InRange(call, "strideW", load.width.stride, 1, kLongestStride) &&
           InRange(call, "strideH", load.height.stride, 1, kLongestStride) &&
           InRange(call, "dilationFilterW", load.width.dilation, 1, UINT8_MAX) &&
           InRange(call, "dilationFilterH", load.height.dilation, 1, UINT8_MAX) &&
           InRange(call, "fMatrixCtrl", window.fMatrixCtrl ? 1 : 0, 0, 0) &&
           IsMultiple(call, "mExtension, short of the last fractal,", load.m, load.UnitOfM()) &&
           IsMultiple(call, "kExtension, short of the last fractal,", load.k, load.UnitOfK());
}

// A load steps over whole fractals, or whole pairs of scales.
int64_t FractalsSkipped(const Operand& src, const Axis& axis, int64_t origin)
{
    return src.type == DataType::Fp8E8M0 ? DivideUp(origin, axis.inner) : origin / axis.inner;
}

} // namespace

void L1ToL0(const char* call, const Operand& dst, const Operand& src)
{
    const WidthAndDepth to = WidthAndDepthOf(dst, dst.space);
    const WidthAndDepth from = WidthAndDepthOf(src, dst.space);
    const bool transposes = Transposes(dst, src);
    if (!InRange(call, "the batch count of dst", dst.batches.count, 0, UINT16_MAX)) {
        return;
    }
    const bool isZz = dst.pattern == Pattern::ZZ;
    // With a field left out, g++ would first clear it all with a slow string instruction.
    isa::Load2D load{
        .dst = dst.Start(),
        .src = src.Start(),
        .elementBits = dst.elementBits,
        .rows = 0,
        .columns = 0,
        .dstSteps = {isZz ? dst.BytesOf(to.width.stride) : kFractal, isZz ? kFractal : dst.BytesOf(to.depth.stride)},
        .srcSteps = {kFractal, src.BytesOf((transposes ? from.width : from.depth).stride)},
        .transpose = transposes,
        .repeats = BatchesOf(dst, src, dst.batches.count),
        .bySquares = false};
    if (transposes) {
        LoadTransposed(call, load, dst, src);
    } else {
        LoadAsStored(call, load, dst, src);
    }
    CheckOperands(call, dst, src, to.depth.inner, (transposes ? from.width : from.depth).inner);
    for (int64_t batch = 0; batch < std::min(dst.batches.count, kFractalsInL0); ++batch) {
        LoadedStepAt(load.dst + batch * load.repeats.dstStep) =
            static_cast<int32_t>(isZz ? load.dstSteps.row : load.dstSteps.column);
    }
}

// A fractal of scales has 32 bytes. The destination is dense, whatever its layout says.
void L1ToScaleBuffer(const char* call, const Operand& dst, const Operand& src)
{
    const WidthAndDepth to = WidthAndDepthOf(dst, dst.space);
    const WidthAndDepth from = WidthAndDepthOf(src, dst.space);
    if (FitsFields(call, to.width.count, "the count of pairs along K", to.depth.count, from.width.stride, kLine)) {
        const int64_t bytes = to.depth.count * kLine;
        Issue(call,
              isa::Burst{dst.Start(), src.Start(), static_cast<uint64_t>(bytes),
                         Repeated(to.width.count, bytes, from.width.stride), BatchesOf(dst, src, dst.batches.count)});
        CheckOperands(call, dst, src, to.depth.inner, from.depth.inner);
    }
}

// The image is read as dense, and the result is stored as dense.
void L1ToPatches(const char* call, const Operand& dst, const Operand& src, const PatchWindow& window)
{
    const int64_t c0 = C0Of(src);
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
    if (!IsValidWindow(call, load, window)) {
        return;
    }
    Issue(call, load);
    LoadedStepAt(load.dst) =
        static_cast<int32_t>(dst.pattern == Pattern::ZZ ? load.dstSteps.row : load.dstSteps.column);
    const bool pads = load.height.padBefore + load.height.padAfter + load.width.padBefore + load.width.padAfter != 0;
    if (src.channels.inner != c0) {
        MarkWrong(WrittenBy(load), WrongC0(call, "src", src, src.channels.inner));
    } else if (pads && window.padType != src.type && window.padValue != 0) {
        MarkWrong(WrittenBy(load),
                  Say("{0}: padValue is {1}, and its bits are stored unconverted among {2}; use Img2ColParams<{2}>",
                      call, NameOf(window.padType), NameOf(src.type)));
    } else if (const auto found = BreakInImage({"src", &src})) {
        MarkWrong(
            WrittenBy(load),
            Say("{}: an image of {} x {} pixels is read with no gap, but {}; copy it into a tensor of that H and W",
                call, src.rows.count, src.columns.count, Explain(*found)));
    }
}

Operand StartingAt(Operand src, int64_t row, int64_t column)
{
    const int64_t rows = FractalsSkipped(src, src.rows, row);
    const int64_t columns = FractalsSkipped(src, src.columns, column);
    src.rows.count = std::max<int64_t>(src.rows.count - rows, 0);
    src.columns.count = std::max<int64_t>(src.columns.count - columns, 0);
    src.data = PointerTo(src.Start() + src.BytesOf(rows * src.rows.stride + columns * src.columns.stride));
    return src;
}

void CheckOrigin(const char* call, const Operand& dst, const Operand& src, int64_t row, int64_t column)
{
    const int64_t depth = dst.space == Space::L0A ? column : row;
    isa::Burst loaded = BurstOver(dst, src.space);
    if (row % src.rows.inner != 0 || column % src.columns.inner != 0) {
        MarkWrong(WrittenBy(loaded),
                  Say("{}: the origin ({}, {}) is no multiple of ({}, {}), so the load starts at ({}, {})", call, row,
                      column, src.rows.inner, src.columns.inner, FractalsSkipped(src, src.rows, row) * src.rows.inner,
                      FractalsSkipped(src, src.columns, column) * src.columns.inner));
    } else if (depth != 0 && src.type != DataType::Fp8E8M0 && src.elementBits <= 8 && Transposes(dst, src)) {
        const auto missing =
            std::min<uint64_t>(loaded.lines.count, dst.pattern == Pattern::ZZ ? INT64_MAX : DivideUp(depth, C0Of(dst)));
        loaded.dst = loaded.dst + static_cast<int64_t>(loaded.lines.count - missing) * loaded.lines.dstStep;
        loaded.lines.count = missing;
        MarkWrong(WrittenBy(loaded), Say("{}: the origin is {} along K, by which the vendor's library also shortens a "
                                         "transposed load of {}; slice src instead",
                                         call, depth, NameOf(src.type)));
    } else if (depth != 0 && src.elementBits == 4 && dst.space == Space::L0A) {
        MarkWrong(WrittenBy(loaded), Say("{}: the origin is {} along K, which the vendor's library halves in a load of "
                                         "{} to L0A; slice src instead",
                                         call, depth, NameOf(src.type)));
    }
}

} // namespace fractile::ops

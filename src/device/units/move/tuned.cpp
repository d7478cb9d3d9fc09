// The tuned moves that produce fractals: from a matrix in GM, from other fractals, and from an image.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/move/tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"
#include "device/units/lookahead.hpp"
#include "device/units/move/lines.hpp"
#include "device/units/move/patch.hpp"
#include "device/units/plain.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/move/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

using Widest = hn::ScalableTag<uint8_t>;

// A tile's rows lie pages apart, where the processor's own prefetcher does not follow.
constexpr int64_t kPrefetchedLines = 64;

// The sizes of a copy of rows, where no store can be thought to change them.
struct RowSteps {
    int64_t bytes;
    int64_t pitch;
    int64_t rowStep;
    int64_t stripStep;
};

// kRows rows together, so that each strip receives whole cache lines.
template <int kRows>
HWY_INLINE void CopyRows(uint8_t* dst, const uint8_t* src, const RowSteps& steps)
{
    const auto [bytes, pitch, rowStep, stripStep] = steps;
    int64_t offset = 0;
#if HWY_TARGET == HWY_AVX3
    // Two lines of two rows make a cache line in each of two strips.
    if (kRows > 1 && rowStep == kLineBytes) {
        for (; offset + kCacheLineBytes <= bytes; offset += kCacheLineBytes, dst += 2 * stripStep) {
#pragma GCC unroll 4
            for (int64_t row = 0; row < kRows; row += 2) {
                const auto upper = Get<uint8_t, Widest>(src + row * pitch + offset);
                const auto lower = Get<uint8_t, Widest>(src + (row + 1) * pitch + offset);
                Put(dst + row * kLineBytes, hn::ConcatLowerLower(Widest(), lower, upper));
                Put(dst + row * kLineBytes + stripStep, hn::ConcatUpperUpper(Widest(), lower, upper));
            }
        }
    }
#endif
    for (; offset + kLineBytes <= bytes; offset += kLineBytes, dst += stripStep) {
#pragma GCC unroll 4
        for (int row = 0; row < kRows; ++row) {
            CopyLine(dst + row * rowStep, src + row * pitch + offset);
        }
    }
    for (int row = 0; offset != bytes && row < kRows; ++row) {
        std::memset(dst + row * rowStep, 0, kLineBytes);
        std::memcpy(dst + row * rowStep, src + row * pitch + offset, bytes - offset);
    }
}

void RowsToNz(uint8_t* dst, const uint8_t* src, const isa::NdToNz& copy)
{
    constexpr int kTogether = 4;
    const RowSteps steps = {static_cast<int64_t>(copy.columns * copy.elementBytes), copy.srcPitch, copy.dstRowStep,
                            copy.dstStripStep};
    const int64_t rows = copy.rows;
    const int64_t rowsAhead = DivideUp(kPrefetchedLines * kCacheLineBytes, steps.bytes);
    int64_t row = 0;
    for (; row + kTogether <= rows; row += kTogether) {
        for (int64_t later = row + rowsAhead; later < std::min(rows, row + rowsAhead + kTogether); ++later) {
            Prefetch(reinterpret_cast<uintptr_t>(src + later * steps.pitch), steps.bytes);
        }
        CopyRows<kTogether>(dst + row * steps.rowStep, src + row * steps.pitch, steps);
    }
    for (; row < rows; ++row) {
        CopyRows<1>(dst + row * steps.rowStep, src + row * steps.pitch, steps);
    }
}

// Columns a power of two apart would evict each other between blocks, so a piece of each is first copied out whole.
void ColumnsToNz(uint8_t* dst, const uint8_t* src, const isa::NdToNz& copy)
{
    constexpr int64_t kPiece = 256;
    alignas(kCacheLineBytes) uint8_t pieces[kLineBytes * kPiece];
    alignas(kCacheLineBytes) uint8_t lastLines[kBlockBytes * kLineBytes];
    const int64_t size = copy.elementBytes;
    const int64_t c0 = kLineBytes / size;
    const int64_t length = copy.rows * size;
    const int64_t allColumns = copy.columns;
    const int64_t columnsAhead = std::max(c0, kPrefetchedLines * kCacheLineBytes / length);
    for (int64_t first = 0; first < allColumns; first += c0, dst += copy.dstStripStep) {
        const int64_t columns = std::min(c0, allColumns - first);
        std::fill(pieces + columns * kPiece, pieces + c0 * kPiece, 0);
        for (int64_t offset = 0; offset < length; offset += kPiece) {
            const int64_t bytes = std::min(kPiece, length - offset);
            const int64_t ahead = offset + kPiece < length ? kPiece : columnsAhead * copy.srcPitch - offset;
            for (int64_t column = 0; column < columns; ++column) {
                const uint8_t* piece = src + (first + column) * copy.srcPitch + offset;
                uint8_t* staged = pieces + column * kPiece;
                int64_t at = 0;
                for (; at + kCacheLineBytes <= bytes; at += kCacheLineBytes) {
                    __builtin_prefetch(piece + at + ahead);
                    CopyLine(staged + at, piece + at);
                    CopyLine(staged + at + kLineBytes, piece + at + kLineBytes);
                }
                if (at != bytes) {
                    __builtin_prefetch(piece + at + ahead);
                    std::memcpy(staged + at, piece + at, bytes - at);
                }
            }
            const int64_t whole = bytes / kBlockBytes * kBlockBytes;
            TransposeRows(dst + offset / size * copy.dstRowStep, copy.dstRowStep, pieces, kPiece, whole, size * 8);
            if (whole != bytes) {
                TransposeRows(lastLines, kLineBytes, pieces + whole, kPiece, kBlockBytes, size * 8);
                CopyLines(dst + (offset + whole) / size * copy.dstRowStep, lastLines, kLineBytes,
                          {static_cast<uint64_t>((bytes - whole) / size), copy.dstRowStep, kLineBytes});
            }
        }
    }
}

void NdToNz(uint8_t* dst, const uint8_t* src, const isa::NdToNz& copy)
{
    copy.columnMajor ? ColumnsToNz(dst, src, copy) : RowsToNz(dst, src, copy);
    if (copy.src.space == Space::GM) {
        const int64_t length = copy.columnMajor ? copy.rows : copy.columns;
        const int64_t lines = copy.columnMajor ? copy.columns : copy.rows;
        Lookahead::OfThisThread().Fetched(src, length * copy.elementBytes, lines, copy.srcPitch);
    }
}

// Where a line lies in a column of fractals.
constexpr int64_t LineOffset(uint64_t line, int64_t fractalStep)
{
    return Stride(line / kFractalLines, fractalStep) + line % kFractalLines * kLineBytes;
}

template <int kBits>
void LoadTransposed(uint8_t* dst, const uint8_t* src, const isa::Load2D& load)
{
    constexpr uint64_t kC0 = ElementsPerLine(kBits);
    const isa::FractalSteps to = load.dstSteps;
    const isa::FractalSteps from = load.srcSteps;
    const uint64_t squares = uint64_t{load.DstRows()} * kFractalLines / kC0;
    const uint64_t columns = load.DstColumns();
    for (uint64_t column = 0; column < columns; ++column) {
        const uint8_t* rows = src + LineOffset(column * kC0, from.row);
        for (uint64_t square = 0; square < squares; ++square, rows += from.column) {
            uint8_t* lines = dst + Stride(column, to.column) + LineOffset(square * kC0, to.row);
            TransposeLines<kBits>([=](int line) { return lines + LineOffset(line, to.row); },
                                  [=](int row) { return rows + LineOffset(row, from.row); });
        }
    }
}

void Load2D(uint8_t* dst, const uint8_t* src, const isa::Load2D& load)
{
    if (load.transpose) {
        WithBits(load.elementBits, [&](auto bits) HWY_ATTR { LoadTransposed<bits>(dst, src, load); });
        return;
    }
    const uint64_t rows = load.rows;
    const int64_t dstStep = load.dstSteps.row;
    const int64_t srcStep = load.srcSteps.row;
    for (uint64_t column = 0; column < load.columns; ++column) {
        uint8_t* to = dst + Stride(column, load.dstSteps.column);
        const uint8_t* from = src + Stride(column, load.srcSteps.column);
        for (uint64_t row = 0; row < rows; ++row, to += dstStep, from += srcStep) {
#pragma GCC unroll 16
            for (uint32_t offset = 0; offset < kFractalBytes; offset += hn::Lanes(Widest())) {
                Put(to + offset, Get<uint8_t, Widest>(from + offset));
            }
        }
    }
}

// Builds a convolution's patch matrix from the runs of channels that lie side by side in the image.
class Patches {
public:
    Patches(const uint8_t* image, const isa::Img2Col& load)
        : image_(image), load_(load), across_(load.width.Outputs()),
          rows_(std::min<int64_t>(load.m, across_ * load.height.Outputs() - load.mStart))
    {
        const uint64_t pattern = Repeated(load.padValue, load.elementBits);
        std::fill(std::begin(padding_), std::end(padding_), pattern);
    }

    // Stores `rows` lines of the strip that starts at (firstRow, firstColumn), as a column of fractals.
    void Gather(uint8_t* dst, int64_t fractalStep, int64_t firstRow, int64_t rows, int64_t firstColumn) const
    {
        const int64_t bits = load_.elementBits;
        const int64_t c0 = ElementsPerLine(bits);
        const int64_t columns = std::min(c0, load_.k - firstColumn);
        const int64_t realRows = std::clamp<int64_t>(rows_ - firstRow, 0, rows);
        PatchColumn source = LocateColumn(load_, load_.kStart + firstColumn);
        const bool wholeLines = source.run == c0 && columns == c0;
        for (int64_t row = wholeLines ? realRows : 0; row < rows; ++row) {
            CopyLine(dst + LineOffset(row, fractalStep), Padding());
        }
        if (wholeLines) {
            CopyRuns(dst, fractalStep, firstRow, realRows, source,
                     [](uint8_t* to, const uint8_t* from) HWY_ATTR { CopyLine(to, from); });
            return;
        }
        for (int64_t column = 0; column < columns && source.run != 0;) {
            const int64_t bytes = std::min(source.run, columns - column) * bits / 8;
            CopyRuns(dst + column * bits / 8, fractalStep, firstRow, realRows, source,
                     [bytes](uint8_t* to, const uint8_t* from) { std::memcpy(to, from, bytes); });
            column += source.run;
            source = LocateColumn(load_, load_.kStart + firstColumn + column);
        }
    }

private:
    const uint8_t* Padding() const { return reinterpret_cast<const uint8_t*>(padding_); }

    template <class Copy>
    HWY_INLINE void CopyRuns(uint8_t* dst, int64_t fractalStep, int64_t firstRow, int64_t rows,
                             const PatchColumn& source, const Copy& copy) const
    {
        const isa::WindowAxis height = load_.height;
        const isa::WindowAxis width = load_.width;
        const uint8_t* channel = image_ + source.offset * load_.elementBits / 8;
        const int64_t pixelBytes = source.channels * load_.elementBits / 8;
        for (int64_t row = 0; row < rows;) {
            const int64_t pixel = load_.mStart + firstRow + row;
            const int64_t end = std::min(rows, row + across_ - pixel % across_);
            const uint64_t y = pixel / across_ * height.stride + source.dy;
            const uint64_t extent = y < height.extent ? width.extent : 0;
            for (uint64_t x = pixel % across_ * width.stride + source.dx; row < end; ++row, x += width.stride) {
                copy(dst + LineOffset(row, fractalStep),
                     x < extent ? channel + (y * extent + x) * pixelBytes : Padding());
            }
        }
    }

    const uint8_t* image_;
    const isa::Img2Col& load_;
    int64_t across_;
    int64_t rows_; // that the image yields; may be negative
    uint64_t padding_[kLineBytes / sizeof(uint64_t)];
};

void Img2Col(uint8_t* dst, const uint8_t* src, const isa::Img2Col& load)
{
    // No device splits a byte between runs.
    if (load.elementBits == 4 && (load.channels | load.kStart | load.k) % 2 != 0) {
        plain::Img2Col(dst, src, load);
        return;
    }
    const Patches patches(src, load);
    const isa::FractalSteps steps = load.dstSteps;
    const int64_t c0 = ElementsPerLine(load.elementBits);
    if (!load.transpose) {
        for (int64_t column = 0; column < load.k; column += c0, dst += steps.column) {
            patches.Gather(dst, steps.row, 0, RoundUp(load.m, kFractalLines), column);
        }
        return;
    }
    constexpr int64_t kMostLines = 2 * kLineBytes;
    alignas(kCacheLineBytes) uint8_t square[kMostLines * kLineBytes];
    alignas(kCacheLineBytes) uint8_t transposed[kMostLines * kLineBytes];
    const int64_t lines = RoundUp(load.k, kFractalLines);
    for (int64_t row = 0; row < load.m; row += c0, dst += steps.column) {
        for (int64_t column = 0; column < lines; column += c0) {
            patches.Gather(square, kFractalBytes, row, c0, column);
            TransposeRows(transposed, kLineBytes, square, kLineBytes, kLineBytes, load.elementBits);
            for (int64_t line = column; line < std::min(lines, column + c0); ++line) {
                CopyLine(dst + LineOffset(line, steps.row), transposed + (line - column) * kLineBytes);
            }
        }
    }
}

} // namespace
} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace fractile::units {

void Execute(const Context& context, const isa::NdToNz& copy)
{
    const auto move = FRACTILE_SIMD_PICK(context.instructionSet, plain::NdToNz, NdToNz);
    for (uint64_t matrix = 0; matrix < copy.matrices.count; ++matrix) {
        move(context.memory.At(copy.dst + Stride(matrix, copy.matrices.dstStep)),
             context.memory.At(copy.src + Stride(matrix, copy.matrices.srcStep)), copy);
    }
}

void Execute(const Context& context, const isa::Load2D& load)
{
    const auto move = FRACTILE_SIMD_PICK(context.instructionSet, plain::Load2D, Load2D);
    for (uint64_t repeat = 0; repeat < load.repeats.count; ++repeat) {
        move(context.memory.At(load.dst + Stride(repeat, load.repeats.dstStep)),
             context.memory.At(load.src + Stride(repeat, load.repeats.srcStep)), load);
    }
}

void Execute(const Context& context, const isa::Img2Col& load)
{
    const auto move =
        load.boundary != 0 ? plain::Img2Col : FRACTILE_SIMD_PICK(context.instructionSet, plain::Img2Col, Img2Col);
    move(context.memory.At(load.dst), context.memory.At(load.src), load);
}

} // namespace fractile::units
#endif

// Instructions that move bytes. The two spaces decide the pipe. A count of 0 makes any of them do nothing.
#pragma once

#include <fractile/isa/operands.hpp>
#include <fractile/numeric/integer.hpp>

namespace fractile::isa {

struct Padding {
    enum class Filler : uint8_t { Value, FirstElement };

    uint32_t left = 0;  // before each line, which then starts this far into its destination
    uint32_t right = 0; // after each line
    uint32_t tail = 0;  // after the last line of each batch, and after its `right`
    Filler filler = Filler::Value;
    uint8_t elementBytes = 1; // the period of the filler
    uint64_t value = 0;
};

// batches x lines runs of `bytes`, in ascending order.
struct Burst {
    Address dst;
    Address src;
    uint64_t bytes = 0;
    Repeat lines = {};
    Repeat batches = {};
    Padding padding = {};
    bool unaligned = false; // it may start anywhere in UB

    // Rounds the padded lines up to 32 bytes: each of them or, if they are packed, only the last.
    constexpr void PadToLines(bool packed)
    {
        const uint64_t line = padding.left + bytes + padding.right;
        const uint64_t end = packed ? (lines.count - 1) * lines.dstStep + line : line;
        (packed ? padding.tail : padding.right) += static_cast<uint32_t>(RoundUp(end, kLineBytes) - end);
    }
};

// Lines of half or bfloat16_t become lines of float, on the way to the bias table.
struct Widen {
    Address dst;
    Address src;
    DataType srcType = DataType::Half;
    uint64_t elements = 0;
    Repeat lines = {};
};

// Element (r, c) goes to (c / C0) * dstStripStep + r * dstRowStep + (c % C0) * elementBytes, and the rest of the last
// strip's rows becomes zero. A ZN destination is the NZ of the transpose; 4-bit data moves as bytes, MX scales as
// pairs.
struct NdToNz {
    Address dst;
    Address src;
    uint32_t elementBytes = 0; // 1, 2 or 4
    uint64_t rows = 0;
    uint64_t columns = 0;
    bool columnMajor = false; // of the source
    int64_t srcPitch = 0;     // between rows, or between columns if columnMajor
    int64_t dstStripStep = 0;
    int64_t dstRowStep = kLineBytes;
    Repeat matrices = {};
};

// Where fractal (i, j) of a matrix lies: i counts 16 lines, and j counts 32 bytes.
struct FractalSteps {
    int64_t row = kFractalBytes;
    int64_t column = 0;
};

// Moves the matrix X of rows x columns fractals, or stores its transpose, column of fractals by column in ascending
// order. A transpose moves whole squares: rows is a multiple of 4 (4-bit) or 2 (8-bit), columns of 2 (32-bit).
struct Load2D {
    Address dst;
    Address src;
    uint32_t elementBits = 0;
    uint32_t rows = 0;
    uint32_t columns = 0;
    FractalSteps dstSteps = {}; // of what is stored, so of the transpose if `transpose`
    FractalSteps srcSteps = {};
    bool transpose = false;
    Repeat repeats = {};
    bool bySquares = false; // an instruction that takes one square at each repeat; only its speed differs

    constexpr uint32_t ElementsPerLine() const { return fractile::ElementsPerLine(elementBits); }
    constexpr uint32_t DstRows() const { return transpose ? columns * ElementsPerLine() / kFractalLines : rows; }
    constexpr uint32_t DstColumns() const { return transpose ? rows * kFractalLines / ElementsPerLine() : columns; }
};

// One axis of a convolution's window.
struct WindowAxis {
    uint32_t extent = 1; // of the image
    uint32_t filter = 1;
    uint32_t stride = 1;
    uint32_t dilation = 1;
    uint32_t padBefore = 0;
    uint32_t padAfter = 0;

    constexpr int64_t Outputs() const
    {
        const int64_t room = int64_t{extent} + padBefore + padAfter - int64_t{dilation} * (filter - 1) - 1;
        return room < 0 || stride == 0 ? 0 : room / stride + 1;
    }
};

// Stores rows mStart.. and columns kStart.. of the patch matrix of a dense C1 x H x W x C0 image, or their transpose.
// A row is an output pixel, and the columns run over (C1, filter row, filter column, C0).
struct Img2Col {
    Address dst;
    Address src;
    uint32_t elementBits = 0;
    WindowAxis height = {};
    WindowAxis width = {};
    uint32_t channels = 0; // a last group narrower than C0 is packed, in the image and along k
    uint32_t mStart = 0;
    uint32_t kStart = 0;
    uint32_t m = 0;
    uint32_t k = 0;
    bool transpose = false;
    FractalSteps dstSteps = {};
    uint32_t padValue = 0; // the bits of one element
    uint32_t boundary = 0; // unless 0, the image goes on at the start of L1 when it reaches this offset

    // What m and k must be multiples of: rules L20 and L21. A window that reaches the last fractal of the patch matrix
    // may end within it.
    constexpr uint32_t UnitOfM() const
    {
        const int64_t rows = height.Outputs() * width.Outputs();
        return elementBits < 32 && RoundUp(mStart + m, kFractalLines) < rows ? kFractalLines : 1;
    }

    constexpr uint32_t UnitOfK() const
    {
        const int64_t columns = int64_t{height.filter} * width.filter * channels;
        const uint32_t c0 = ElementsPerLine(elementBits);
        return RoundUp(kStart + k, c0) < columns ? c0 : 1;
    }
};

struct Fill {
    Address dst;
    uint64_t bytes = 0;
    Repeat lines = {};
    uint8_t elementBytes = 1;
    uint64_t value = 0;
    bool padsLoad = false; // part of a copy from GM, so on MTE2, and it may start anywhere
};

} // namespace fractile::isa

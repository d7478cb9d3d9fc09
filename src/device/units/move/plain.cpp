// The reference for the moves that produce fractals.
#include "device/units/plain.hpp"

#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"
#include "device/units/move/lines.hpp"
#include "device/units/move/patch.hpp"

namespace fractile::units::plain {
namespace {

// Stores elementAt(row, column) in each place of rows x columns fractals, one column of fractals after another.
template <class ElementAt>
void StoreFractals(uint8_t* dst, const isa::FractalSteps& steps, uint64_t rows, uint64_t columns, uint32_t bits,
                   const ElementAt& elementAt)
{
    const uint64_t c0 = ElementsPerLine(bits);
    for (uint64_t j = 0; j < columns; ++j) {
        for (uint64_t i = 0; i < rows; ++i) {
            uint8_t* fractal = dst + Stride(i, steps.row) + Stride(j, steps.column);
            for (uint64_t place = 0; place < kFractalLines * c0; ++place) {
                WriteElement(fractal, place, bits, elementAt(i * kFractalLines + place / c0, j * c0 + place % c0));
            }
        }
    }
}

uint64_t PatchElement(const uint8_t* image, const isa::Img2Col& load, int64_t row, int64_t column)
{
    const int64_t across = load.width.Outputs();
    const int64_t pixel = load.mStart + row;
    if (row >= load.m || column >= load.k || pixel >= across * load.height.Outputs()) {
        return load.padValue;
    }
    const PatchColumn source = LocateColumn(load, load.kStart + column);
    const int64_t y = pixel / across * load.height.stride + source.dy;
    const int64_t x = pixel % across * load.width.stride + source.dx;
    if (source.channels == 0 || y < 0 || y >= load.height.extent || x < 0 || x >= load.width.extent) {
        return load.padValue;
    }
    const uint64_t element = source.offset + (y * load.width.extent + x) * source.channels;
    if (load.boundary == 0) {
        return ReadElement(image, element, load.elementBits);
    }
    const uint64_t bitInL1 = (load.src.offset * 8 + element * load.elementBits) % (uint64_t{load.boundary} * 8);
    return ReadElement(image - load.src.offset, bitInL1 / load.elementBits, load.elementBits);
}

} // namespace

void NdToNz(uint8_t* dst, const uint8_t* src, const isa::NdToNz& copy)
{
    const uint32_t bits = copy.elementBytes * 8;
    const uint64_t c0 = kLineBytes / copy.elementBytes;
    for (uint64_t row = 0; row < copy.rows; ++row) {
        for (uint64_t column = 0; column < RoundUp(copy.columns, c0); ++column) {
            uint64_t element = 0;
            if (column < copy.columns) {
                element = copy.columnMajor ? ReadElement(src + Stride(column, copy.srcPitch), row, bits)
                                           : ReadElement(src + Stride(row, copy.srcPitch), column, bits);
            }
            uint8_t* line = dst + Stride(column / c0, copy.dstStripStep) + Stride(row, copy.dstRowStep);
            WriteElement(line, column % c0, bits, element);
        }
    }
}

void Load2D(uint8_t* dst, const uint8_t* src, const isa::Load2D& load)
{
    const uint64_t c0 = load.ElementsPerLine();
    const auto sourceAt = [&](uint64_t row, uint64_t column) {
        const uint8_t* fractal =
            src + Stride(row / kFractalLines, load.srcSteps.row) + Stride(column / c0, load.srcSteps.column);
        return ReadElement(fractal, row % kFractalLines * c0 + column % c0, load.elementBits);
    };
    StoreFractals(dst, load.dstSteps, load.DstRows(), load.DstColumns(), load.elementBits,
                  [&](uint64_t i, uint64_t j) { return load.transpose ? sourceAt(j, i) : sourceAt(i, j); });
}

void Img2Col(uint8_t* dst, const uint8_t* src, const isa::Img2Col& load)
{
    const uint64_t rows = DivideUp(load.transpose ? load.k : load.m, kFractalLines);
    const uint64_t columns = DivideUp(load.transpose ? load.m : load.k, ElementsPerLine(load.elementBits));
    StoreFractals(dst, load.dstSteps, rows, columns, load.elementBits, [&](int64_t i, int64_t j) {
        return load.transpose ? PatchElement(src, load, j, i) : PatchElement(src, load, i, j);
    });
}

} // namespace fractile::units::plain

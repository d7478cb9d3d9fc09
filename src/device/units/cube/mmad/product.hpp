// An Mmad with its operands found in host memory: what the reference and the tuned kernels both start from.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/hardware.hpp>
#include <fractile/numeric/data_type.hpp>
#include <fractile/numeric/rounding.hpp>

#include "device/units/execute.hpp"

namespace fractile::units::mmad {

// A, or the transpose of B. In both, a row runs along k in lines of 32 bytes, and a fractal has a line of 16 rows.
struct Factor {
    const uint8_t* data;
    DataType type;
    size_t lineStep;       // from one line of a row to its next
    size_t fractalStep;    // from a row to the one 16 below
    const uint8_t* scales; // null unless MX
    size_t scaleFractalStep;

    const uint8_t* Line(size_t row, size_t line) const
    {
        return data + row / kFractalLines * fractalStep + row % kFractalLines * kLineBytes + line * lineStep;
    }

    // Whether it lies in whole fractals, with the lines of one depth one after the other.
    bool IsNz(size_t rows) const
    {
        return lineStep >= kFractalBytes && (fractalStep == kFractalBytes || rows <= kFractalLines);
    }

    // Scales lie in fractals of 16 rows by 2 groups.
    const uint8_t& Scale(size_t row, size_t group) const
    {
        return scales[row / kFractalLines * scaleFractalStep + group / 2 * kLineBytes + row % kFractalLines * 2 +
                      group % 2];
    }
};

// Cells in strips of 16 columns. A step of 0 repeats a row or a strip.
template <class Byte>
struct Strips {
    Byte* data;
    size_t rowStep;
    size_t stripStep;

    Byte* At(size_t row, size_t column) const
    {
        return data + row * rowStep + column / kFractalLines * stripStep + column % kFractalLines * kBytesOfSum;
    }
    Strips From(size_t row, size_t column) const { return {At(row, column), rowStep, stripStep}; }
    Strips<const uint8_t> ReadOnly() const { return {data, rowStep, stripStep}; }
};

// c = start + a x transposed b. The last strip of c is written whole, and the rows below `rows` not at all.
struct Product {
    Strips<uint8_t> c;
    Strips<const uint8_t> start; // c itself, or apart from it
    Factor a;
    Factor b;
    uint32_t rows;
    uint32_t columns;
    uint32_t depth;
    uint32_t hf32MantissaBits; // 0 unless floats are to be rounded first
    Rounding hf32Rounding;
    bool saturates; // the sums are floats, and are to end with SaturateSums
};

// If the start is a matrix of its own, this copies it into C.
Product Prepare(const Context& context, const isa::Mmad& mmad);

// In a C of floats, an infinity becomes the largest number of its sign, and a NaN becomes 0.
void SaturateSums(const Product& product);

} // namespace fractile::units::mmad

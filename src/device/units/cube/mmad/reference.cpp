// The definition of Mmad's result, as plain loops.
#include "device/units/cube/mmad/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"

namespace fractile::units::mmad {
namespace {

std::vector<double> Values(const Product& product, const Factor& factor, size_t rows)
{
    std::vector<double> values;
    values.reserve(rows * product.depth);
    for (size_t row = 0; row < rows; ++row) {
        for (uint32_t p = 0; p < product.depth; ++p) {
            values.push_back(ValueOf(product, factor, row, p));
        }
    }
    return values;
}

uint32_t AddIntegers(uint32_t start, const double* a, const double* b, size_t depth)
{
    double sum = BitCast<int32_t>(start);
    for (size_t p = 0; p < depth; ++p) {
        sum += a[p] * b[p];
    }
    return static_cast<int32_t>(std::clamp<double>(sum, INT32_MIN, INT32_MAX));
}

uint32_t AddFloats(uint32_t start, const double* a, const double* b, size_t depth, bool scaled)
{
    auto sum = BitCast<float>(start);
    for (size_t p = 0; p < depth; ++p) {
        // A product of MX elements has at most 8 bits, so rounding this sum to a double first changes nothing.
        sum = scaled ? static_cast<float>(sum + a[p] * b[p])
                     : std::fma(static_cast<float>(a[p]), static_cast<float>(b[p]), sum);
    }
    return std::isnan(sum) ? kFloatNaN : BitCast<uint32_t>(sum);
}

} // namespace

double ValueOf(const Product& product, const Factor& factor, size_t row, uint32_t p)
{
    const uint32_t bits = BitsOf(factor.type);
    const uint32_t perLine = ElementsPerLine(bits);
    float value = Decode(factor.type, ReadElement(factor.Line(row, p / perLine), p % perLine, bits));
    if (product.hf32MantissaBits != 0) {
        value = RoundToHf32(value, product.hf32MantissaBits, product.hf32Rounding);
    }
    const double scale = factor.scales ? Decode(DataType::Fp8E8M0, factor.Scale(row, p / kElementsPerScale)) : 1;
    return value * scale;
}

void MultiplyPlainly(const Product& product)
{
    const size_t columns = RoundUp(product.columns, kFractalLines);
    const std::vector<double> left = Values(product, product.a, product.rows);
    const std::vector<double> right = Values(product, product.b, columns);
    for (size_t i = 0; i < product.rows; ++i) {
        for (size_t j = 0; j < columns; ++j) {
            const double* a = &left[i * product.depth];
            const double* b = &right[j * product.depth];
            uint32_t cell = 0;
            std::memcpy(&cell, product.start.At(i, j), kBytesOfSum);
            cell = IsInteger(product.a.type) ? AddIntegers(cell, a, b, product.depth)
                                             : AddFloats(cell, a, b, product.depth, product.a.scales != nullptr);
            std::memcpy(product.c.At(i, j), &cell, kBytesOfSum);
        }
    }
    if (product.saturates) {
        SaturateSums(product);
    }
}

} // namespace fractile::units::mmad

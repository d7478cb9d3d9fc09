// Matrices on the host, their plain product, and the storage formats written out as formulas.
#pragma once

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/tiling/case.hpp>

namespace fractile::test {

struct Matrix {
    int64_t rows;
    int64_t columns;
    std::vector<float> values = std::vector<float>(rows * columns);

    float& operator()(int64_t row, int64_t column) { return values[row * columns + column]; }
    float operator()(int64_t row, int64_t column) const { return values[row * columns + column]; }
};

inline Matrix Generate(int64_t rows, int64_t columns, const std::function<float(int64_t, int64_t)>& valueAt)
{
    Matrix matrix = {rows, columns};
    for (int64_t index = 0; index < rows * columns; ++index) {
        matrix.values[index] = valueAt(index / columns, index % columns);
    }
    return matrix;
}

// Whole numbers in -most..most, so that every sum is exact in any order.
inline Matrix Integers(int64_t rows, int64_t columns, int most, uint32_t seed)
{
    std::mt19937 engine(seed);
    return Generate(rows, columns,
                    [&](int64_t, int64_t) { return static_cast<int>(engine() % (2 * most + 1)) - most; });
}

inline Matrix Part(const Matrix& matrix, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    return Generate(rows, columns, [&](int64_t i, int64_t j) { return matrix(row + i, column + j); });
}

inline Matrix Transposed(const Matrix& matrix)
{
    return Generate(matrix.columns, matrix.rows, [&](int64_t i, int64_t j) { return matrix(j, i); });
}

inline Matrix Product(const Matrix& a, const Matrix& b, const Matrix* bias = nullptr)
{
    Matrix c = {a.rows, b.columns};
    for (int64_t i = 0; i < a.rows; ++i) {
        float* row = &c(i, 0);
        for (int64_t j = 0; j < b.columns && bias != nullptr; ++j) {
            row[j] = (*bias)(0, j);
        }
        for (int64_t p = 0; p < a.columns; ++p) {
            const float left = a(i, p);
            const float* right = &b.values[p * b.columns];
            for (int64_t j = 0; j < b.columns; ++j) {
                row[j] += left * right[j];
            }
        }
    }
    return c;
}

// Where element (row, column) of a stored matrix lies. `c0` is the width of an NZ strip.
inline int64_t IndexIn(CubeFormat format, const Matrix& stored, int64_t c0, int64_t row, int64_t column)
{
    switch (format) {
    case CubeFormat::NZ: return column / c0 * RoundUp(stored.rows, 16) * c0 + row * c0 + column % c0;
    case CubeFormat::ND_ALIGN: return row * RoundUp(stored.columns, c0) + column;
    case CubeFormat::COLUMN_MAJOR: return column * stored.rows + row;
    default: return row * stored.columns + column;
    }
}

inline uint64_t CodeOf(DataType type, float value)
{
    const uint64_t code = IsInteger(type) ? static_cast<int64_t>(value) : Encode(type, value);
    return code & ~uint64_t{0} >> (64 - BitsOf(type));
}

inline void Put(uint8_t* bytes, DataType type, int64_t index, float value)
{
    const uint64_t code = CodeOf(type, value);
    if (BitsOf(type) == 4) {
        bytes[index / 2] |= code << index % 2 * 4;
    } else {
        std::memcpy(bytes + index * BitsOf(type) / 8, &code, BitsOf(type) / 8);
    }
}

inline float Take(const uint8_t* bytes, DataType type, int64_t index)
{
    uint64_t code = 0;
    std::memcpy(&code, bytes + index * BitsOf(type) / 8, BitsOf(type) / 8);
    return Decode(type, code);
}

// Into bytes that are zero.
inline void Store(uint8_t* bytes, DataType type, CubeFormat format, const Matrix& stored)
{
    for (int64_t row = 0; row < stored.rows; ++row) {
        for (int64_t column = 0; column < stored.columns; ++column) {
            Put(bytes, type, IndexIn(format, stored, ElementsPerLine(type), row, column), stored(row, column));
        }
    }
}

} // namespace fractile::test

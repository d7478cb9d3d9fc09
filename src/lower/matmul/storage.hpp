// How the operands of a Matmul object lie in the tensors that the kernel passed.
#pragma once

#include <fractile/matmul/modules.hpp>

#include "device/units/footprint.hpp"

namespace fractile {

// A part of a stored matrix.
struct StoredWindow {
    int64_t row = 0;
    int64_t column = 0;
    int64_t rows = 0;
    int64_t columns = 0;
};

// A layout whose element type is a run-time value. Scales count as a matrix of 16-bit pairs, with a row for each 64
// of K.
struct StoredMatrix {
    enum class Order : uint8_t { RowMajor, ColumnMajor, Strips };

    isa::Address start;
    int64_t bits = 0; // of an element
    Order order = Order::RowMajor;
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t pitch = 0;      // in elements, between rows, columns or strips
    int64_t stripWidth = 1; // in elements

    int64_t OffsetOf(int64_t row, int64_t column) const;
    int64_t Elements() const;
    units::Range RangeOf(const StoredWindow& part) const;
    int64_t PitchBytes() const { return pitch * bits / 8; }
    isa::Address At(int64_t row, int64_t column) const { return start + OffsetOf(row, column) * bits / 8; }
};

StoredMatrix StoredInput(const MatmulContext& context, MatmulInput input);
StoredWindow StoredWindowOf(const MatmulContext& context, MatmulInput input, const InputWindow& window);

// All of C, or for a sequential write a matrix of `rows` x `columns`.
StoredMatrix StoredOutput(const MatmulContext& context, const MatmulOutput& output, int64_t rows = 0,
                          int64_t columns = 0);

// The part of that matrix which a tile fills. A sequential write puts it at the corner.
StoredWindow WindowOfTile(const MatmulContext& context, const MatmulOutput& output, const SummedTile& sums);

// Each matrix of a batch has the shape of the block.
MatmulContext ContextOfBatch(MatmulContext context);

// The matrix that a window has become in L1.
StoredMatrix StagedMatrix(const MatmulContext& context, MatmulInput input, const StagedWindow& staged);

constexpr isa::Address Advanced(const isa::Address& address, int64_t elements, DataType type)
{
    return address + elements * BitsOf(type) / 8;
}

} // namespace fractile

// A routine of the softmax family: it knows the shape and the format of its matrices, and of their totals.
#pragma once

#include <fractile/highlevel/softmax.hpp>

#include "lower/highlevel/networks/rows.hpp"

namespace fractile::highlevel::networks {

// Which parts of a SoftmaxConfig a call reads.
struct ConfigUse {
    bool takesShape = !classic::ChipHas(Quirk::VectorRegisters);
    bool takesMode = false;
};

class SoftmaxRoutine : public Routine {
public:
    SoftmaxRoutine(const char* call, const SoftmaxSource& source, ConfigUse use = {});

    // False on a cube core, and after a finding about the shape.
    bool IsReady() const { return isReady_; }
    const Rows& Shape() const { return rows_; }
    int64_t LiveRows() const { return liveRows_; }

    // Row by row, whatever the format, and with the padding, which a device computes too.
    Array Source() { return Matrix("srcTensor", source_.tensor).AsFloat(); }
    Array Matrix(const char* name, const View& tensor);
    void StoreMatrix(const char* name, const View& tensor, const Array& matrix);

    // Of the live columns.
    Array MaxOf(const Array& matrix) const { return Fold(Op::Max, matrix.Slice(1, 0, rows_.live), 1); }
    Array SumOf(const Array& matrix) const { return Fold(Op::Add, matrix.Slice(1, 0, rows_.live), 1); }

    // One value for each row, which a tensor repeats over a block.
    int64_t CopiesIn(const View& tensor) const { return repeatsTotals_ ? ElementsInBlock(tensor) : 1; }
    Array Column(const char* name, const View& tensor);
    void StoreColumn(const char* name, const View& tensor, const Array& column);
    void StoreTotals(const SoftmaxTotals& totals, const Array& sum, const Array& max);

    // Issues the routine. The scratch space depends on the size of one type, and `sized` is the operand whose type the
    // manual has the kernel pass to the host call.
    void Finish(const View& sized, bool mayBeInPlace = true);

private:
    bool FindShape(ConfigUse use);
    bool SuitsTiling() const;

    const SoftmaxSource& source_;
    Rows rows_ = {};
    int64_t liveRows_ = 0;
    bool repeatsTotals_;
    bool isReady_;
};

} // namespace fractile::highlevel::networks

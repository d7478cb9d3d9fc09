// Matrices in GM and in UB, and the blocks of them that the kernels work on.
#pragma once

#include <algorithm>

#include <fractile/basic_api.hpp>
#include <fractile/tensor_api.hpp>

namespace fractile::tune {
inline namespace FRACTILE_ARCH_NAMESPACE {

namespace Te = AscendC::Te;
using AscendC::HardEvent;
using AscendC::SetFlag;
using AscendC::WaitFlag;
using RowMajor = Te::NDExtLayoutPtn;
using ColumnMajor = Te::DNExtLayoutPtn;

struct Rectangle {
    int64_t row;
    int64_t column;
    int64_t rows;
    int64_t columns;

    // The part of it that starts so far down and across, and has at most this size.
    Rectangle Part(int64_t down, int64_t across, int64_t mostRows, int64_t mostColumns) const
    {
        return {row + down, column + across, std::min(mostRows, rows - down), std::min(mostColumns, columns - across)};
    }
};

template <class Tensor>
auto PartOf(const Tensor& tensor, const Rectangle& part)
{
    return tensor.Slice(Te::MakeCoord(part.row, part.column), Te::MakeShape(part.rows, part.columns));
}

template <class Element, class Pattern = RowMajor>
struct Matrix {
    // With a `width`, the matrix is stored as panels of that many columns, one after another.
    Matrix(void* start, int64_t rowCount, int64_t columnCount, int64_t width = 0)
        : data(static_cast<Element*>(start)), rows(rowCount), panelWidth(width != 0 ? width : columnCount)
    {
    }

    // A part never lies across two panels.
    auto operator[](Rectangle part) const
    {
        const int64_t panel = part.column / panelWidth;
        part.column %= panelWidth;
        return PartOf(Te::MakeTensor(Te::MakeMemPtr<Te::Location::GM>(data + panel * rows * panelWidth),
                                     Te::MakeFrameLayout<Pattern>(rows, panelWidth)),
                      part);
    }

    Element* data;
    int64_t rows;
    int64_t panelWidth;
};

// The first rows x columns of a row-major matrix in UB.
template <class Element>
auto InUb(uint64_t offset, int64_t rows, int64_t columns, int64_t pitch)
{
    return PartOf(
        Te::MakeTensor(Te::MakeMemPtr<Te::Location::UB, Element>(offset), Te::MakeFrameLayout<RowMajor>(rows, pitch)),
        {0, 0, rows, columns});
}

// Buffers that a producer fills and a consumer empties in turn. `freed` is the event from the consumer back.
template <HardEvent freed>
class Ring {
public:
    explicit Ring(int32_t stages, int32_t firstFlag = 0) : stages_(stages), firstFlag_(firstFlag)
    {
        for (int32_t stage = 0; stage < stages_; ++stage) {
            Release(stage);
        }
    }
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;

    // No flag may be left set when the kernel ends.
    ~Ring()
    {
        for (int32_t stage = 0; stage < stages_; ++stage) {
            Acquire();
        }
    }

    // Makes the producer wait until the next stage is free, and returns it.
    int32_t Acquire()
    {
        const int32_t stage = next_;
        next_ = stage + 1 == stages_ ? 0 : stage + 1;
        WaitFlag<freed>(firstFlag_ + stage);
        return stage;
    }

    void Release(int32_t stage) const { SetFlag<freed>(firstFlag_ + stage); }

private:
    int32_t stages_;
    int32_t firstFlag_;
    int32_t next_ = 0;
};

template <HardEvent event>
void HandOver(int32_t flag)
{
    SetFlag<event>(flag);
    WaitFlag<event>(flag);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::tune

// A tensor of either API as plain data, and its elements as a matrix of text. Nothing here needs linking.
#pragma once

#include <cstdint>
#include <cstdio>

#include <fractile/arch/hardware.hpp>
#include <fractile/numeric/codec.hpp>

namespace fractile::detail {

// A logical shape. An element's index counts in row-major order.
struct Axes {
    static constexpr size_t kMost = 8;

    size_t count = 0;
    int64_t extents[kMost] = {};

    int64_t Size() const
    {
        int64_t size = 1;
        for (size_t axis = 0; axis < count; ++axis) {
            size *= extents[axis];
        }
        return size;
    }

    void Split(int64_t index, int64_t* coordinate) const
    {
        for (size_t axis = count; axis-- != 0; index /= extents[axis]) {
            coordinate[axis] = index % extents[axis];
        }
    }
};

// The elements of a tensor, with its type erased. It points to the tensor, and so must not outlive the call that made
// it.
struct Cells {
    Axes axes;
    DataType type = DataType::Other;
    uint32_t bits = 0; // of one element
    const volatile void* data = nullptr;
    bool oddNibble = false;
    bool isOnHost = true; // or else in `space`
    Space space = Space::GM;
    const void* tensor = nullptr;
    int64_t (*offsetOf)(const Cells& cells, int64_t index) = nullptr; // in elements; null if that is the index

    int64_t FirstBitOf(int64_t index) const
    {
        const auto offset = static_cast<uint64_t>(offsetOf != nullptr ? offsetOf(*this, index) : index);
        return static_cast<int64_t>(offset * bits + (oddNibble ? 4 : 0));
    }

    // The bits of the element that starts there, or its first 64.
    uint64_t BitsAt(int64_t firstBit) const
    {
        uint64_t code = 0;
        const auto* start = static_cast<const uint8_t*>(const_cast<const void*>(data));
        __builtin_memcpy(&code, start + (firstBit >> 3), bits < 64 ? (bits + 7) / 8 : sizeof code);
        return bits == 4 ? code >> (firstBit & 4) & 0xF : code;
    }
};

struct CellText {
    template <class... Values>
    static CellText Of(const char* format, Values... values)
    {
        CellText cell;
        std::snprintf(cell.text, sizeof cell.text, format, values...);
        return cell;
    }

    char text[64];
};

// How floating-point numbers are written. The defaults are those of a new stream.
struct Notation {
    template <class Stream>
    static Notation Of(const Stream& stream)
    {
        const auto field = stream.flags() & Stream::floatfield;
        return {static_cast<int>(stream.precision()), field == Stream::fixed, field == Stream::scientific};
    }

    // Each number fits in 30 characters.
    CellText TextOf(double value) const
    {
        const char* format = isFixed && __builtin_fabs(value) < 1e10 ? "%.*f"
                             : isFixed || isScientific               ? "%.*e"
                                                                     : "%.*g";
        return CellText::Of(format, digits < 17 ? digits : 17, __builtin_isnan(value) ? __builtin_nan("") : value);
    }

    int digits = 6;
    bool isFixed = false;
    bool isScientific = false;
};

// A type that the device can only move is shown as its bits.
inline CellText TextOfElement(DataType type, uint64_t code, const Notation& notation = {})
{
    if (type == DataType::Complex32 || type == DataType::Complex64) {
        const DataType part = type == DataType::Complex32 ? DataType::Half : DataType::Float;
        const CellText real = TextOfElement(part, code & ((uint64_t{1} << BitsOf(part)) - 1), notation);
        const CellText imaginary = TextOfElement(part, code >> BitsOf(part), notation);
        return CellText::Of("%.30s%s%.30si", real.text, *imaginary.text == '-' ? "" : "+", imaginary.text);
    }
    if (IsSignedInteger(type)) {
        return CellText::Of("%lld", static_cast<long long>(DecodeInteger(type, code)));
    }
    if (IsInteger(type) || type == DataType::Bool || type == DataType::Other) {
        return CellText::Of(type == DataType::Other ? "0x%llx" : "%llu", static_cast<unsigned long long>(code));
    }
    return notation.TextOf(type == DataType::Double ? BitCast<double>(code) : Decode(type, code));
}

// Dots stand for the bits past the first 64.
inline CellText TextOfCell(const Cells& cells, int64_t index, const Notation& notation)
{
    const CellText first = TextOfElement(cells.type, cells.BitsAt(cells.FirstBitOf(index)), notation);
    return cells.bits > 64 ? CellText::Of("%.30s...", first.text) : first;
}

// As `3 x 4 float`. Text goes to put(const char*).
template <class Put>
void WriteKind(const Put& put, const Axes& axes, const char* element)
{
    for (size_t axis = 0; axis < axes.count; ++axis) {
        put(CellText::Of(axis + 1 < axes.count || axis == 0 ? "%lld x " : "%lld ",
                         static_cast<long long>(axes.extents[axis]))
                .text);
    }
    put(element);
}

// Rows in brackets, in columns of one width, with textOf(index) in each cell. Of more than kMostElements, only
// the edges are written.
template <class Put, class TextOf>
class MatrixWriter {
public:
    MatrixWriter(const Put& put, const Axes& axes, const TextOf& textOf) : put_(put), axes_(axes), textOf_(textOf) {}

    void Write()
    {
        if (axes_.Size() == 0) {
            put_("[]");
            return;
        }
        WriteFrom(0, 0); // writes nothing, and finds the widest cell
        isMeasured_ = true;
        WriteFrom(0, 0);
    }

private:
    static constexpr int64_t kMostElements = 256;
    static constexpr int64_t kEdge = 4;
    static constexpr int64_t kListLine = 16;

    void Emit(const char* text) const
    {
        if (isMeasured_) {
            put_(text);
        }
    }

    void Separate(size_t axis, bool wraps) const
    {
        const size_t breaks = axes_.count - 1 - axis + (wraps ? 1 : 0);
        Emit(breaks == 0 ? ", "
                         : CellText::Of(breaks == 1 ? ",\n%*s" : ",\n\n%*s", static_cast<int>(axis + 1), "").text);
    }

    // `outer` is the index among the axes before this one.
    void WriteFrom(size_t axis, int64_t outer)
    {
        if (axis == axes_.count) {
            const CellText cell = textOf_(outer);
            const auto length = static_cast<int>(__builtin_strlen(cell.text));
            width_ = length > width_ ? length : width_;
            Emit(CellText::Of("%*s", width_, cell.text).text);
            return;
        }
        const int64_t extent = axes_.extents[axis];
        const bool skips = axes_.Size() > kMostElements && extent > 2 * kEdge;
        Emit("[");
        for (int64_t at = 0; at < extent; ++at) {
            if (at != 0) {
                Separate(axis, axes_.count == 1 && !skips && at % kListLine == 0);
            }
            if (skips && at == kEdge) {
                Emit("...");
                Separate(axis, false);
                at = extent - kEdge;
            }
            WriteFrom(axis + 1, outer * extent + at);
        }
        Emit("]");
    }

    const Put& put_;
    const Axes& axes_;
    const TextOf& textOf_;
    bool isMeasured_ = false;
    int width_ = 0;
};

} // namespace fractile::detail

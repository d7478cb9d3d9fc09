// What both paths of the copy out of L0C read from its fields: the arithmetic asked for, and where results go.
#pragma once

#include <cstdint>

#include <fractile/numeric/codec.hpp>

#include "device/units/elements.hpp"
#include "device/units/execute.hpp"

namespace fractile::units {

// The fields of a 64-bit quantisation parameter.
struct QuantParameter {
    static constexpr uint32_t kScaleMask = 0xFFFFE000;
    static constexpr int kShiftAt = 32; // 4 bits, less 1
    static constexpr int kShiftOnAt = 36;
    static constexpr int kOffsetAt = 37; // 9 bits, signed
    static constexpr int kSignedAt = 46;

    // A result is clamped to 9 bits before its offset is added, and a shifted source to 16.
    static constexpr int32_t kResultLimit = 256;
    static constexpr int32_t kShiftedLimit = 32768;

    uint64_t bits;

    constexpr float Scale() const { return BitCast<float>(static_cast<uint32_t>(bits) & kScaleMask); }
    constexpr int Shift() const { return (bits >> kShiftOnAt & 1) != 0 ? (bits >> kShiftAt & 0xF) + 1 : 0; }
    constexpr int32_t Offset() const { return static_cast<int64_t>(bits << (64 - kSignedAt)) >> (64 - 9); }
    constexpr int32_t Least() const { return (bits >> kSignedAt & 1) != 0 ? -128 : 0; }
};

struct Quantisation {
    bool perColumn;
    bool scaled;
    bool integerSource;
    bool mayShift;
    bool relu;
    Rounding rounding;
    Saturation saturation;

    Quantisation(const Context& context, const isa::Fixpipe& copy)
        : perColumn(context.architecture.quantModes.vector.Has(copy.mode)),
          scaled(perColumn || context.architecture.quantModes.scalar.Has(copy.mode)),
          integerSource(copy.srcType == DataType::Int32),
          mayShift(scaled && integerSource && context.architecture.Has(Quirk::ShiftsIntegerSums)), relu(copy.relu),
          rounding(copy.mode == QF322HIF8_PRE_HYBRID || copy.mode == VQF322HIF8_PRE_HYBRID ? Rounding::Hybrid
                                                                                           : Rounding::NearestEven),
          saturation(SaturationFor(copy.dstType, context.modes.saturate, context.modes))
    {
    }
};

// The bytes from one row to the next in the strip of an NZ destination that holds `column`.
constexpr int64_t NzRowBytes(const isa::Fixpipe& copy, int64_t column)
{
    const int64_t width = copy.StripWidth();
    const bool staysNarrow = width > kFractalLines && copy.n - column / width * width <= kFractalLines;
    return (staysNarrow ? kFractalLines : width) * BitsOf(copy.dstType) / 8;
}

constexpr isa::Address PlaceOf(const isa::Fixpipe& copy, int64_t row, int64_t column)
{
    const int64_t elementBytes = BitsOf(copy.dstType) / 8;
    const int64_t width = copy.StripWidth();
    switch (copy.format) {
    case isa::Fixpipe::Format::ND: return copy.dst + (row * copy.dstPitch + column * elementBytes);
    case isa::Fixpipe::Format::DN: return copy.dst + (column * copy.dstPitch + row * elementBytes);
    default:
        return copy.dst +
               (column / width * copy.dstPitch + row * NzRowBytes(copy, column) + column % width * elementBytes);
    }
}

} // namespace fractile::units

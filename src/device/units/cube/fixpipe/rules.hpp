// What both paths of the copy out of L0C read from its fields: the arithmetic asked for, and where results go.
#pragma once

#include <cstdint>

#include <fractile/numeric/codec.hpp>

#include "device/units/elements.hpp"
#include "device/units/execute.hpp"
#include "device/units/quant_parameter.hpp"

namespace fractile::units {

// What the core's control bits ask of a conversion to `type`. A float never saturates.
constexpr Saturation SaturationFor(DataType type, const isa::Modes& modes)
{
    if (!modes.saturate || type == DataType::Float) {
        return Saturation::Off;
    }
    return modes.keepFp8NaN ? Saturation::OnKeepingFp8NaN : Saturation::On;
}

// What a copy does to each sum.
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
          saturation(SaturationFor(copy.dstType, context.modes))
    {
    }
};

// The bytes from one row to the next in the strip of an NZ destination that holds `column`.
constexpr int64_t NzRowBytes(const isa::Fixpipe& copy, int64_t column)
{
    return copy.WidthOfStrip(column / copy.StripWidth()) * BitsOf(copy.dstType) / 8;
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

// Spreads a scale or an offset over the elements that share it.
#pragma once

#include <fractile/highlevel/quantization.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::networks {

// A matrix, and how its elements share their factors, which lie densely.
struct FactorGrid {
    int64_t rows;
    int64_t columns;
    Sharing sharing;
    int64_t groupSize = 1;
    int32_t groupAxis = 0;
};

// `type` is half or float.
Array InArithmeticType(const Array& array, DataType type);

// These give what lines up with the matrix, or with `count` elements that take `period` factors again and again.
Array FactorsOver(Routine& routine, const char* name, const QuantFactor& factor, DataType type, const FactorGrid& grid);
Array FactorsCycled(Routine& routine, const char* name, const QuantFactor& factor, DataType type, int64_t period,
                    int64_t count);

// Empty on a cube core, and after a finding.
std::optional<FactorGrid> GridOf(const Routine& routine, const QuantOperands& operands, const QuantMatrix& matrix,
                                 Sharing sharing);

// A finding, and false, if a tensor that knows its size has fewer elements.
bool HasFactors(const char* call, const char* field, int64_t count, const QuantFactor& factor);

} // namespace fractile::highlevel::networks

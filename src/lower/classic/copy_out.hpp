// What the classic API's and the C API's copies out of L0C have in common.
#pragma once

#include <fractile/isa/cube.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {

// 2201 counts the stride between matrices in L0C in fractals, where 3510 counts lines, and allows it a smaller range.
inline bool HasCoarseStrides() { return CurrentArchitecture().l0aFormat == LeftFormat::ZZ; }
inline int64_t MatrixStrideUnit() { return HasCoarseStrides() ? kFractalLines * kSumLineBytes : kSumLineBytes; }
inline constexpr int64_t kMostCoarseMatrixStride = 512;

// A finding about `field`, and false, unless this architecture has the copy's mode for its two types.
bool HasModeFor(const char* call, const char* field, const isa::Fixpipe& copy);

} // namespace fractile::classic

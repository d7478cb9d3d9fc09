// The tiling of the high-level Transpose.
#pragma once

#include <fractile/highlevel/tiling_struct.hpp>

// The vendor does not say what the fields mean. Here param0 to param3 are the extents, and param17 is the
// TransposeType.
// clang-format off
#define FRACTILE_TRANSPOSE_TILING(Field) \
    Field(uint32_t, param0) Field(uint32_t, param1) Field(uint32_t, param2) Field(uint32_t, param3) \
    Field(uint32_t, param4) Field(uint32_t, param5) Field(uint32_t, param6) Field(uint32_t, param7) \
    Field(uint32_t, param8) Field(uint32_t, param9) Field(uint32_t, param10) Field(uint32_t, param11) \
    Field(uint32_t, param12) Field(uint32_t, param13) Field(uint32_t, param14) Field(uint32_t, param15) \
    Field(uint32_t, param16) Field(uint32_t, param17)
// clang-format on
FRACTILE_TILING_STRUCT(ConfusionTransposeTiling, FRACTILE_TRANSPOSE_TILING)

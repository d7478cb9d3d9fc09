// What the host calls of the reductions, sorts, rearrangements and filters share.
#pragma once

#include <optional>

#include <fractile/highlevel/host_types.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::shaping {

// These give a finding, and nothing, unless each extent is known and an element has 1, 2, 4 or 8 bytes.
std::optional<Dims> ExtentsOfShape(const char* call, const char* name, const AscendC::TensorShape& shape,
                                   size_t leastRank = 1, size_t mostRank = routines::kMostAxes);
bool IsElementSize(const char* call, uint32_t bytes);

// 0 for a type that is no integer, half, bfloat16_t or float.
uint32_t BytesOfElement(AscendC::TensorDataType type);

void AnswerWith(const char* call, ScratchSizes sizes, uint32_t& most, uint32_t& least);

// A finding unless the scratch space that a tiling is made for will do.
void RequireStack(const char* call, uint32_t stackBufferSize, ScratchSizes sizes);

// For a call that does no better with more. It is rounded up to whole blocks.
ScratchSizes FixedScratch(int64_t bytes);

// How many elements a row of so many takes once it is padded to whole blocks.
inline int64_t PaddedToBlocks(int64_t elements, uint32_t bits) { return RoundUp(elements, 8 * kLineBytes / bits); }

} // namespace fractile::highlevel::shaping

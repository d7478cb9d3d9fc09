// What the host calls of the high-level library share: the checks of their arguments, and the return of their sizes.
#pragma once

#include <optional>

#include <fractile/highlevel/host_types.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel {

// Each of these gives a finding, and nothing or false, unless the argument will do.

// Every extent must be known.
std::optional<Dims> ExtentsOfShape(const char* call, const char* name, const AscendC::TensorShape& shape,
                                   size_t leastRank = 1, size_t mostRank = routines::kMostAxes);
bool IsElementSize(const char* call, uint32_t bytes, const char* name = "typeSize");
// `bytes` is the scratch space that a tiling is to be made for.
bool IsEnoughScratch(const char* call, uint32_t bytes, ScratchSizes sizes);

// 0 for a type that is no integer, half, bfloat16_t or float.
uint32_t BytesOfElement(AscendC::TensorDataType type);
// The same, and that 0 comes with a finding.
uint32_t BytesOfElement(const char* call, const char* name, AscendC::TensorDataType type);

// The results of a host call are uint32_t. A size that is larger is an error at the user's line, and gives UINT32_MAX.
uint32_t ReportedSize(const char* call, uint64_t bytes);
void ReportSizes(const char* call, ScratchSizes sizes, uint32_t& most, uint32_t& least);

} // namespace fractile::highlevel

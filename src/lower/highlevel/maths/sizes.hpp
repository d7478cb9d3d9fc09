// The scratch space of the mathematical calls, and the sizes of their tensors.
#pragma once

#include <fractile/highlevel/maths/table.hpp>

#include "lower/highlevel/routine.hpp"

namespace fractile::highlevel::maths {

ScratchUse ScratchUseOf(Function function);

// With the sizes that the host calls report for so many elements.
void IssueWithScratch(Routine& routine, ScratchUse use, Scratch scratch, int64_t count, uint32_t elementBytes);

// A finding, and false, if the tensor has a size, and its blocks do not hold so many elements.
bool HasRoomFor(const char* call, const char* name, const View& tensor, int64_t count);

} // namespace fractile::highlevel::maths

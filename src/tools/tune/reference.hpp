// Inputs for the tuner's kernels, and a plain loop that judges their results.
#pragma once

#include <string>

#include "tools/tune/kernels/launch.hpp"

namespace fractile::tune {

void FillInputs(const Kernel& kernel, const GemmArguments& arguments);

// Fills C with NaN, so that an element which a kernel leaves out is wrong.
void FillResultsWithNan(const Kernel& kernel, const GemmArguments& arguments);

// Compares every element of C. Empty if all are right.
std::string FirstWrongResult(const Kernel& kernel, const GemmArguments& arguments);

} // namespace fractile::tune

// Says what is wrong with a program without running it: the slow, plain counterpart of the checker.
#pragma once

#include "device/mutation/conflicts.hpp"

namespace fractile::mutation {

// A program that deadlocks is judged no further.
Verdict Judge(const Program& program, const Conflicts& conflicts);

} // namespace fractile::mutation

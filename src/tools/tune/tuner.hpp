// `fractile tune`, in its two forms. Each throws for bad input, and returns false if what it ran was wrong.
#pragma once

#include <string>
#include <vector>

#include "tools/tune/flags.hpp"

namespace fractile::tune {

// Times the built-in GEMM operations that the flags select, and checks the fastest.
bool TuneGemm(Flags& flags);

// Builds the user's program with each combination of its --param values, and ranks those that pass.
bool TuneProgram(const std::vector<std::string>& words);

} // namespace fractile::tune

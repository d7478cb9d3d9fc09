// Compiles the rewritten texts of one source into one output.
#pragma once

#include "tools/driver/unit.hpp"

namespace fractile::driver {

// The first half holds the host's code and that of one kind of core. A second, if there is one, holds the vector
// cores'. With `usesPieces` they are compiled through `request.reuse`. Adds to `messages`, and throws CompilerFailed.
void CompileHalves(Compiler& compiler, const UnitRequest& request, const std::vector<Rewritten>& halves,
                   bool usesPieces, std::string& messages);

} // namespace fractile::driver

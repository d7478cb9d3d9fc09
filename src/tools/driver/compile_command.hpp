// `fractile c++`: a compiler's command line, in which the sources may be in the vendor's dialect.
#pragma once

#include <cstdint>

#include "tools/driver/arguments.hpp"

namespace fractile::driver {

// Throws CompileError if the compiler fails.
void RunCompileCommand(const Words& arguments);

// The flags for a Build that stand for these options of `fractile c++`. Throws if one is not for a single source that
// is compiled for `architecture`.
Words FlagsOfBuild(const Words& options, uint32_t architecture);

} // namespace fractile::driver

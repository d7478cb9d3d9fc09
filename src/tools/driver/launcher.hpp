// Stands before a project's own compiler, as ccache does, and takes over the sources that need the driver.
#pragma once

#include "tools/driver/arguments.hpp"

namespace fractile::driver {

// The words are any launcher of the project's own, then `--`, the compiler and its arguments. A source needs the driver
// if it is compiled with -DFRACTILE_USE_DRIVER and reads the dialect's header; for any other this becomes that command.
void RunAsLauncher(const Words& words);

} // namespace fractile::driver

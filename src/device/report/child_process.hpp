// Runs another program. The library links no part of the driver, and so not its Boost.Process.
#pragma once

#include <string>
#include <vector>

namespace fractile::report {

enum class StandardError : bool { Discarded, Included };

// Waits for the program, which is sought on the PATH, and returns what it printed. `environment` ends with a null
// pointer. Throws std::system_error if the program cannot be started.
std::string OutputOf(const std::vector<std::string>& words, char* const* environment, StandardError errors);

} // namespace fractile::report

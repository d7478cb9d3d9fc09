// The mistakes that an author can make in a program's synchronisation, one at a time.
#pragma once

#include <functional>

#include "device/mutation/program.hpp"

namespace fractile::mutation {

// Changes each call of the source in turn, wherever it is executed: drops it, renumbers it, or moves it past the
// instruction before or after it, on any pipe or on its own. Then drops each flag or mutex with all of its calls, and
// changes each unit flag.
void ForEachMutant(const Program& program, const std::function<void(const std::string&, const Program&)>& visit);

} // namespace fractile::mutation

// Connects launches to the timing model.
#include "device/profiling.hpp"

namespace fractile::device {

std::unique_ptr<Profiling> StartProfiling(const access::Grid& /*grid*/, const Options& /*options*/) { return nullptr; }

} // namespace fractile::device

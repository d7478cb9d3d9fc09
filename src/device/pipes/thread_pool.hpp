// Threads that are kept between launches. A blocked core holds one, so the pool grows as far as it is asked to.
#pragma once

#include <functional>

namespace fractile::device {

void RunOnPooledThread(std::function<void()> job);

} // namespace fractile::device

// What can be said of a core that waits for ever.
#pragma once

#include "device/pipes/queue.hpp"

namespace fractile::device {

// The finding for a core whose queues can never advance.
report::Draft DescribeDeadlock(const PipeQueues& queues, const Synchroniser& synchroniser, const SharedByCores& shared,
                               uint32_t core);

// "vector cores 1 to 3 had already returned". Empty if none had.
std::string DescribeReturned(CrossCore& crossCore, const units::Grid& grid);

} // namespace fractile::device

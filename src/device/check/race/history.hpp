// All the logs of one buffer, or of one core's use of one allocation. Each access is compared as it runs.
#pragma once

#include "device/check/order.hpp"
#include "device/check/race/log.hpp"
#include "device/check/race/race_reports.hpp"

namespace fractile::check {

class History {
public:
    // Reports the earlier accesses that `touch` conflicts with and is not ordered after, then logs it.
    void Add(const Touch& touch, Order& order, RaceReports& reports);

    std::vector<Log>& Logs() { return logs_; }

private:
    std::vector<Log> logs_;
};

} // namespace fractile::check

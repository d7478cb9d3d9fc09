// Where findings end up: a FindingCapture, or standard error and the program's exit status.
#pragma once

#include "device/report/drafts.hpp"

namespace fractile::report {

inline constexpr int kUsageStatus = 2;
inline constexpr int kFindingStatus = 3;

void Publish(const Drafts& drafts);

// Publishes one finding at the host code that called into Fractile.
void PublishFromHost(Severity severity, FindingKind kind, Message message);

// Those that no capture took, in order.
std::vector<Finding> PublishedFindings();

} // namespace fractile::report

// Findings as JSON, for --report.
#pragma once

#include <fractile/runtime/findings.hpp>

namespace fractile::report {

std::string ToJson(const std::vector<Finding>& findings, const std::vector<LaunchEstimate>& launches = {});

// So that a run which fails early does not leave an earlier verdict. A file that is not a report stays.
void RemoveOldReport(const std::string& path);

} // namespace fractile::report

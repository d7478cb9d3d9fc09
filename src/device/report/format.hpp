// Findings as JSON, for --report.
#pragma once

#include <fractile/runtime/findings.hpp>

namespace fractile::report {

std::string ToJson(const std::vector<Finding>& findings);

} // namespace fractile::report

// Findings as data, for --report.
#pragma once

#include <fractile/runtime/findings.hpp>

namespace fractile {

constexpr const char* NameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

} // namespace fractile

namespace fractile::report {

std::string ToJson(const std::vector<Finding>& findings, const std::vector<LaunchEstimate>& launches = {});

// What goes into the file at `path`: SARIF if it ends in .sarif or .sarif.json, and otherwise that JSON.
std::string ToReport(std::string path, const std::vector<Finding>& findings, size_t suppressed,
                     const std::vector<LaunchEstimate>& launches = {});

// So that a run which fails early does not leave an earlier verdict. A file that is not a report stays.
void RemoveOldReport(const std::string& path);

} // namespace fractile::report

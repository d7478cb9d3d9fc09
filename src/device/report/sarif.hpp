// Findings as SARIF 2.1.0, in the form that GitHub's code scanning takes.
#pragma once

#include <string_view>

#include <fractile/runtime/findings.hpp>

namespace fractile::report {

// How each such file of ours begins.
inline constexpr std::string_view kSarifStart = R"({
  "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
  "version": "2.1.0",
  "runs": [
    {
      "tool": {
        "driver": {
          "name": "Fractile")";

// Suppressed findings are only counted, since a result would become an alert.
std::string ToSarif(const std::vector<Finding>& findings, size_t suppressed);

} // namespace fractile::report

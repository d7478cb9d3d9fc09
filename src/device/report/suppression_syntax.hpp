// Reads the two ways to suppress findings: a comment in a source, and a file of rules.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fractile/runtime/report.hpp>

namespace fractile::report {

using KindSet = std::set<FindingKind>;

inline constexpr std::string_view kIgnoreWord = "fractile-ignore";

// The kinds that `fractile-ignore(KINDS)` names in the comments of one line of C++. Throws std::invalid_argument if
// that is malformed.
KindSet KindsIgnoredOn(std::string_view sourceLine);

struct SuppressionRule {
    KindSet kinds;
    std::string pattern; // for fnmatch, of a full path
    int line = 0;        // 0 for all
};

// One for each line `KINDS FILE[:LINE]`. Throws with the file, the line and what would work.
std::vector<SuppressionRule> ReadSuppressionFile(const std::string& path);

} // namespace fractile::report

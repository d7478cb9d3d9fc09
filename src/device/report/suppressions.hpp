// Decides whether the user has asked not to hear of a finding.
#pragma once

#include <map>

#include <fractile/runtime/findings.hpp>

#include "device/report/suppression_syntax.hpp"

namespace fractile::report {

class Suppressions {
public:
    // Whether a rule or a comment names the finding's kind at its line, or at that of a caller. A malformed comment
    // there adds an error to `syntaxErrors`, once.
    bool Cover(const Finding& finding, std::vector<Finding>& syntaxErrors);

    std::vector<SuppressionRule> rules;

private:
    bool Cover(FindingKind kind, const SourceLine& where, std::vector<Finding>& syntaxErrors);

    std::map<std::string, std::map<int, std::string>> markedLines_; // those with kIgnoreWord, by file and number
};

} // namespace fractile::report

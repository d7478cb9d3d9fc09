// Matches findings with rules, and with the comments of their sources, which are read at a file's first finding.
#include "device/report/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "device/report/message.hpp"
#include "device/report/source_paths.hpp"

namespace fractile::report {
namespace {

std::map<int, std::string> MarkedLinesOf(const std::string& path)
{
    std::map<int, std::string> marked;
    std::error_code ignored;
    std::ifstream source(std::filesystem::is_regular_file(path, ignored) ? path : "");
    std::string line;
    for (int number = 1; std::getline(source, line); ++number) {
        if (line.find(kIgnoreWord) != line.npos) {
            marked[number] = line;
        }
    }
    return marked;
}

} // namespace

bool Suppressions::Cover(FindingKind kind, const SourceLine& where, std::vector<Finding>& syntaxErrors)
{
    if (where.file.empty()) {
        return false;
    }
    const std::string path = FullPathOf(where.file);
    const auto [source, isNew] = markedLines_.try_emplace(path);
    if (isNew) {
        source->second = MarkedLinesOf(path);
    }
    if (const auto marked = source->second.find(where.line); marked != source->second.end()) {
        try {
            if (KindsIgnoredOn(marked->second).contains(kind)) {
                return true;
            }
        } catch (const std::invalid_argument& error) {
            const Message why = Say("{}: {}", kIgnoreWord, error.what());
            syntaxErrors.push_back({Severity::Error, FindingKind::Parameter, where, why.text, {}, {}, 1, {why.topic}});
            source->second.erase(marked);
        }
    }
    return std::ranges::any_of(rules, [&](const SuppressionRule& rule) {
        return rule.kinds.contains(kind) && (rule.line == 0 || rule.line == where.line) &&
               fnmatch(rule.pattern.c_str(), path.c_str(), 0) == 0;
    });
}

bool Suppressions::Cover(const Finding& finding, std::vector<Finding>& syntaxErrors)
{
    const auto covers = [&](const SourceLine& where) { return Cover(finding.kind, where, syntaxErrors); };
    return covers(finding.where) || std::ranges::any_of(finding.callers, covers);
}

} // namespace fractile::report

// One run, with a rule for each kind and a result for each finding.
#include "device/report/sarif.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "device/report/format.hpp"
#include "device/report/kinds.hpp"
#include "device/report/source_paths.hpp"
#include "device/report/version.hpp"

namespace fractile::report {
namespace {

using Sarif = nlohmann::ordered_json;

// In a message, braces are placeholders and [text](target) is a link.
std::string AsPlainText(std::string_view text, bool isInLink = false)
{
    const bool escapes = isInLink || text.find("](") != text.npos;
    std::string plain;
    for (const char letter : text) {
        if (letter == '{' || letter == '}') {
            plain += letter;
        } else if (escapes && (letter == '[' || letter == ']' || letter == '\\')) {
            plain += '\\';
        }
        plain += letter;
    }
    return plain;
}

std::string AsUriPath(std::string_view path)
{
    constexpr std::string_view kUnreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    std::string uri;
    for (const char letter : path) {
        uri += kUnreserved.find(letter) != kUnreserved.npos ? std::string(1, letter)
                                                            : fmt::format("%{:02X}", static_cast<uint8_t>(letter));
    }
    return uri;
}

// Code scanning counts paths from the top of the repository, and tests mostly run in a folder below it.
std::filesystem::path SourceRoot()
{
    std::error_code ignored;
    std::filesystem::path current = std::filesystem::current_path(ignored);
    for (std::filesystem::path folder = current; folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::filesystem::exists(folder / ".git", ignored)) {
            return folder;
        }
    }
    return current;
}

// Code scanning refuses a whole file if one result has no place, so such a finding stands at the program's name.
Sarif LocationOf(const SourceLine& where, const std::filesystem::path& root)
{
    const std::filesystem::path path =
        where.file.empty() ? root / program_invocation_short_name : std::filesystem::path(FullPathOf(where.file));
    const std::filesystem::path relative = path.lexically_relative(root);
    const Sarif artifact = relative.empty() || *relative.begin() == ".."
                               ? Sarif{{"uri", "file://" + AsUriPath(path.native())}}
                               : Sarif{{"uri", AsUriPath(relative.native())}, {"uriBaseId", "%SRCROOT%"}};
    return {
        {"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", std::max(where.line, 1)}}}}}};
}

Sarif RuleOf(const KindFacts& kind)
{
    const std::string help =
        fmt::format("{}. Fractile's manual describes '{}' in docs/reference/checker.md.", kind.meaning, kind.name);
    return {{"id", kind.name},
            {"shortDescription", {{"text", kind.meaning}}},
            {"fullDescription", {{"text", fmt::format("{}.", kind.meaning)}}},
            {"help", {{"text", help}}}};
}

// Code scanning shows a related location only where the message links to it.
Sarif ResultOf(const Finding& finding, const std::filesystem::path& root)
{
    std::vector<Note> notes;
    notes.reserve(finding.callers.size() + finding.notes.size());
    for (const SourceLine& caller : finding.callers) {
        notes.push_back({caller, "called from here"});
    }
    notes.insert(notes.end(), finding.notes.begin(), finding.notes.end());
    std::string text = AsPlainText(finding.text);
    Sarif related = Sarif::array();
    for (const Note& note : notes) {
        if (note.where.file.empty()) {
            text += '\n' + AsPlainText(note.text);
            continue;
        }
        Sarif& location = related.emplace_back(LocationOf(note.where, root));
        location["id"] = related.size();
        location["message"]["text"] = AsPlainText(note.text);
        text += fmt::format("\n[{}]({})", AsPlainText(note.text, true), related.size());
    }
    return {{"ruleId", NameOf(finding.kind)},
            {"ruleIndex", static_cast<int>(finding.kind)},
            {"level", NameOf(finding.severity)},
            {"message", {{"text", text}}},
            {"locations", Sarif::array({LocationOf(finding.where, root)})},
            {"relatedLocations", related},
            {"occurrenceCount", finding.count}};
}

} // namespace

std::string ToSarif(const std::vector<Finding>& findings, size_t suppressed)
{
    Sarif driver = {{"name", "Fractile"}, {"version", FRACTILE_RELEASE}};
    for (const KindFacts& kind : AllKinds()) {
        driver["rules"].push_back(RuleOf(kind));
    }
    const std::filesystem::path root = SourceRoot();
    Sarif results = Sarif::array();
    for (const Finding& finding : findings) {
        results.push_back(ResultOf(finding, root));
    }
    const Sarif invocation = {
        {"executionSuccessful", std::ranges::count(findings, FindingKind::Unfinished, &Finding::kind) == 0}};
    Sarif run = {{"tool", {{"driver", std::move(driver)}}},
                 {"invocations", Sarif::array({invocation})},
                 {"results", std::move(results)},
                 {"properties", {{"suppressed", suppressed}}}};
    const Sarif log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                       {"version", "2.1.0"},
                       {"runs", Sarif::array({std::move(run)})}};
    return log.dump(2, ' ', false, Sarif::error_handler_t::replace) + '\n';
}

} // namespace fractile::report

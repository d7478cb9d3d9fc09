// Findings as text that editors parse, and as JSON.
#include "device/report/format.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "device/report/output_file.hpp"
#include "device/report/sarif.hpp"

namespace fractile {
namespace {

std::string Prefix(const SourceLine& where)
{
    return where.file.empty() ? "fractile" : fmt::format("{}:{}", where.file, where.line);
}

nlohmann::ordered_json JsonOf(const SourceLine& where) { return {{"file", where.file}, {"line", where.line}}; }

} // namespace

std::string ToText(const Finding& finding)
{
    std::string text = fmt::format("{}: {}: {} [{}]\n", Prefix(finding.where), NameOf(finding.severity), finding.text,
                                   NameOf(finding.kind));
    for (const SourceLine& caller : finding.callers) {
        text += fmt::format("{}: note: called from here\n", Prefix(caller));
    }
    for (const Note& note : finding.notes) {
        text += fmt::format("{}: note: {}\n", Prefix(note.where), note.text);
    }
    if (finding.count > 1) {
        text += fmt::format("{}: note: this happened {} times\n", Prefix(finding.where), finding.count);
    }
    return text;
}

std::string report::ToJson(const std::vector<Finding>& findings, const std::vector<LaunchEstimate>& launches)
{
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json entry = {{"kind", NameOf(finding.kind)}, {"severity", NameOf(finding.severity)}};
        entry.update(JsonOf(finding.where));
        entry.update({{"message", finding.text},
                      {"count", finding.count},
                      {"callers", Json::array()},
                      {"notes", Json::array()}});
        for (const SourceLine& caller : finding.callers) {
            entry["callers"].push_back(JsonOf(caller));
        }
        for (const Note& note : finding.notes) {
            Json& added = entry["notes"].emplace_back(JsonOf(note.where));
            added["message"] = note.text;
        }
        list.push_back(std::move(entry));
    }
    Json report = {{"version", 1}, {"findings", std::move(list)}};
    for (const LaunchEstimate& launch : launches) {
        report["launches"].push_back({{"time_us", launch.microseconds}});
    }
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string report::ToReport(std::string path, const std::vector<Finding>& findings, size_t suppressed,
                             const std::vector<LaunchEstimate>& launches)
{
    std::ranges::transform(path, path.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return path.ends_with(".sarif") || path.ends_with(".sarif.json") ? ToSarif(findings, suppressed)
                                                                     : ToJson(findings, launches);
}

void report::RemoveOldReport(const std::string& path)
{
    constexpr std::string_view kJsonStart = "{\n  \"version\": 1,\n  \"findings\": [";
    std::string start(std::max(kJsonStart.size(), kSarifStart.size()), '\0');
    if (!IsStream(path)) {
        std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
    }
    if (start.starts_with(kJsonStart) || start.starts_with(kSarifStart)) {
        std::error_code ignored;
        std::filesystem::remove(std::filesystem::canonical(path, ignored), ignored);
    }
}

} // namespace fractile

// Lays the results out, and writes their file.
#include "tools/tune/results.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "device/report/output_file.hpp"
#include "tools/tune/interrupts.hpp"
#include "tools/tune/log.hpp"

namespace fractile::tune {
namespace {

constexpr std::string_view kRule = "================================\n";

using Fields = std::vector<std::pair<const char*, std::string>>;

struct Extra {
    const char* name;
    std::optional<uint32_t> Problem::*value;
};
constexpr Extra kExtras[] = {{"element_size", &Problem::elementSize}, {"group_count", &Problem::groupCount}};

std::vector<Extra> ExtrasOf(std::span<const Result> results)
{
    std::vector<Extra> extras;
    for (const Extra& extra : kExtras) {
        if (std::ranges::any_of(results, [&](const Result& result) { return !!(result.problem.*extra.value); })) {
            extras.push_back(extra);
        }
    }
    return extras;
}

constexpr const char* kColumns = "case_id,task_duration(us),device_id,operation,description,m,n,k,A,B,C";

Fields FieldsOf(const Result& result, const std::vector<Extra>& extras)
{
    const Kernel& kernel = *result.operation.kernel;
    Fields fields = {{"case_id", std::to_string(result.caseId)},
                     {"task_duration(us)", fmt::format("{:.3f}", result.microseconds)},
                     {"device_id", std::to_string(result.deviceId)},
                     {"operation", "Gemm"},
                     {"description", result.operation.Name()},
                     {"m", std::to_string(result.problem.m)},
                     {"n", std::to_string(result.problem.n)},
                     {"k", std::to_string(result.problem.k)},
                     {"A", kernel.a.Text()},
                     {"B", kernel.b.Text()},
                     {"C", kernel.ReportedC().Text()}};
    for (const Extra& extra : extras) {
        const std::optional<uint32_t>& value = result.problem.*extra.value;
        fields.emplace_back(extra.name, value ? std::to_string(*value) : "");
    }
    return fields;
}

std::string Table(const std::vector<Result>& rows, const std::vector<Extra>& extras)
{
    std::string text = kColumns;
    for (const Extra& extra : extras) {
        text += fmt::format(",{}", extra.name);
    }
    for (const Result& row : rows) {
        char separator = '\n';
        for (const auto& [key, value] : FieldsOf(row, extras)) {
            text += std::exchange(separator, ',') + value;
        }
    }
    return text + '\n';
}

} // namespace

std::string CaseText(const Result& result)
{
    const TiledKernel& operation = result.operation;
    Fields fields = FieldsOf(result, ExtrasOf({&result, 1}));
    fields.insert(std::ranges::find(fields, std::string_view("m"), &Fields::value_type::first),
                  {{"l0_tile_shape", operation.L0Shape()},
                   {"l1_tile_shape", operation.L1Shape()},
                   {"swizzle", operation.Swizzle()}});
    std::string text = fmt::format("{}\n", kRule);
    for (const auto& [key, value] : fields) {
        text += fmt::format("{:>20} : {}\n", key, value);
    }
    return text;
}

std::vector<Result> Fastest(std::vector<Result> results, size_t count)
{
    std::erase_if(results, [](const Result& result) { return result.microseconds == 0; });
    std::ranges::stable_sort(results, {}, &Result::microseconds);
    results.resize(std::min(results.size(), count));
    return results;
}

std::string TopTenText(const std::vector<Result>& results)
{
    return fmt::format("{}Top 10:\n{}", kRule, Table(Fastest(results, 10), ExtrasOf(results)));
}

std::string CsvText(const std::vector<Result>& results) { return Table(results, ExtrasOf(results)); }

std::string CsvCell(const std::string& text)
{
    double number = 0;
    const bool isNumber =
        std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size();
    const bool isFormula = !isNumber && text.find_first_of("=+-@\t\r") == 0;
    if (!isFormula && text.find_first_of(",\"\r\n") == text.npos) {
        return text;
    }
    std::string cell = isFormula ? "\"'" : "\"";
    for (const char character : text) {
        cell.append(character == '"' ? 2 : 1, character);
    }
    return cell + '"';
}

void PrepareOutput(const std::string& path)
{
    try {
        std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
        report::RequireWritable(path);
    } catch (const std::system_error& error) {
        throw std::invalid_argument(
            fmt::format("--output got '{}', which cannot be written: {}", path, error.code().message()));
    }
}

bool WriteResults(const std::string& file, const std::string& text)
{
    if (IsInterrupted() && std::filesystem::exists(file)) {
        Log(Level::Warning, file + " keeps its earlier results, since these are not complete");
        return false;
    }
    report::WriteFileAtomically(file, text);
    return true;
}

} // namespace fractile::tune

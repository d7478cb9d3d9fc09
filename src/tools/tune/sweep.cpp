// Tunes the user's own program: one build and one checked run for each combination of its parameters.
#include <algorithm>
#include <cmath>
#include <future>
#include <map>
#include <thread>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "device/report/output_file.hpp"
#include "tools/driver/build.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/results.hpp"
#include "tools/tune/tuner.hpp"

namespace fractile::tune {
namespace {

using driver::Words;

constexpr size_t kMostCombinations = 10000;

struct Trial {
    Words values; // one for each parameter
    double microseconds = 0;
    std::string fault = {}; // why it is dropped
    size_t digest = 0;      // of the program, if it compiles
};

// The last parameter changes fastest.
std::vector<Trial> CombinationsOf(const std::vector<Parameter>& parameters)
{
    std::vector<Trial> trials(1);
    for (const Parameter& parameter : parameters) {
        if (trials.size() * parameter.values.size() > kMostCombinations) {
            throw std::invalid_argument(
                fmt::format("--param gives more than {} combinations; list fewer values", kMostCombinations));
        }
        for (const Trial& shorter : std::exchange(trials, {})) {
            for (const std::string& value : parameter.values) {
                trials.emplace_back(shorter).values.push_back(value);
            }
        }
    }
    return trials;
}

Words Definitions(const Sweep& sweep, const Trial& trial)
{
    Words definitions;
    for (size_t index = 0; index < trial.values.size(); ++index) {
        definitions.push_back(fmt::format("{}={}", sweep.parameters[index].name, trial.values[index]));
    }
    return definitions;
}

driver::Program BuildFor(const Sweep& sweep, const Trial& trial)
{
    driver::BuildRequest request = sweep.request;
    for (const std::string& definition : Definitions(sweep, trial)) {
        request.flags.push_back("-D" + definition);
    }
    return driver::Build(request);
}

// The first error finding or, without one, the status and the last words of the program.
std::string FaultOf(const driver::Outcome& outcome, nlohmann::json& report)
{
    for (const nlohmann::json& finding : report["findings"]) {
        if (finding.at("severity") == "error") {
            const std::string file = finding.at("file");
            return fmt::format("{}error: {} [{}]",
                               file.empty() ? "" : fmt::format("{}:{}: ", file, finding.value("line", 0)),
                               finding.value("message", ""), finding.value("kind", ""));
        }
    }
    if (outcome.status == 0) {
        return report["launches"].empty() ? "it launches no kernel" : "";
    }
    const std::string output = Trimmed(outcome.output);
    const std::string lastLine = output.substr(output.find_last_of('\n') + 1);
    return fmt::format("it exits with status {}{}", outcome.status,
                       lastLine.empty() ? "" : fmt::format(" after printing '{}'", lastLine));
}

void Run(Trial& trial, const Sweep& sweep, std::future<driver::Program>& build)
try {
    const driver::Program program = build.get();
    trial.digest = std::hash<std::string>()(driver::ReadFile(program.path));
    const driver::ScratchFolder scratch;
    const driver::Path file = scratch.Get() / "report.json";
    driver::Invocation invocation = {
        {program.path},
        {{"FRACTILE_REPORT", file}, {"FRACTILE_PROFILE", "1"}, {"FRACTILE_CHECK", "1"}, {"FRACTILE_TIMING_ONLY", "0"}},
        true,
        true};
    driver::Append(invocation.words, sweep.arguments);
    const driver::Outcome outcome = driver::Execute(invocation);
    nlohmann::json report = nlohmann::json::parse(driver::ReadIfPresent(file).value_or("{}"));
    for (const nlohmann::json& launch : report["launches"]) {
        trial.microseconds += launch.at("time_us").get<double>();
    }
    trial.fault = FaultOf(outcome, report);
} catch (const driver::CompileError&) {
    trial.fault = "it does not compile";
}

// Builds go on in the background. Runs take turns, since programs write files into the current folder.
void RunAll(std::vector<Trial>& trials, const Sweep& sweep)
{
    const size_t ahead = std::max(std::thread::hardware_concurrency(), 1U);
    std::vector<std::future<driver::Program>> builds;
    for (size_t index = 0; index < trials.size(); ++index) {
        while (builds.size() < std::min(index + ahead, trials.size())) {
            builds.push_back(std::async(std::launch::async, BuildFor, std::cref(sweep), trials[builds.size()]));
        }
        Trial& trial = trials[index];
        Run(trial, sweep, builds[index]);
        Log(trial.fault.empty() ? Level::Info : Level::Warning,
            fmt::format("{} of {}: {}: {}", index + 1, trials.size(), fmt::join(Definitions(sweep, trial), " "),
                        trial.fault.empty() ? fmt::format("{:.3f} us", trial.microseconds) : "dropped"));
    }
}

// Such a parameter is usually misspelt, or defined again by the source.
void WarnOfIdleParameters(const Sweep& sweep, const std::vector<Trial>& trials)
{
    for (size_t index = 0; index < sweep.parameters.size(); ++index) {
        std::map<Words, size_t> digestByOtherValues;
        const auto changesNothing = [&](Trial trial) {
            trial.values[index].clear();
            return trial.digest != 0 &&
                   digestByOtherValues.emplace(trial.values, trial.digest).first->second == trial.digest;
        };
        if (const Parameter& parameter = sweep.parameters[index];
            parameter.values.size() > 1 && std::ranges::all_of(trials, changesNothing)) {
            Log(Level::Warning, fmt::format("every value of {0} gives the same program; check the name, and put any "
                                            "#define of it under #ifndef {0}",
                                            parameter.name));
        }
    }
}

std::string CsvOf(const Sweep& sweep, const std::vector<Trial>& trials)
{
    std::string text;
    for (const Parameter& parameter : sweep.parameters) {
        text += parameter.name + ',';
    }
    text += "task_duration(us),dropped\n";
    for (const Trial& trial : trials) {
        for (const std::string& value : trial.values) {
            text += CsvCell(value) + ',';
        }
        text += trial.fault.empty() ? fmt::format("{:.3f},\n", trial.microseconds)
                                    : fmt::format(",{}\n", CsvCell(trial.fault));
    }
    return text;
}

} // namespace

bool TuneProgram(const Sweep& sweep, const std::string& output)
{
    const Words& flags = sweep.request.flags;
    for (size_t index = 0; index + 1 < flags.size(); index += 2) {
        const std::string name = flags[index + 1].substr(0, flags[index + 1].find('='));
        if (flags[index] == "-D" && std::ranges::count(sweep.parameters, name, &Parameter::name) != 0) {
            throw std::invalid_argument(fmt::format("-D and --param both give {}; leave out the -D", name));
        }
    }
    std::vector<Trial> trials = CombinationsOf(sweep.parameters);
    if (!output.empty()) {
        PrepareOutput(output);
        report::RequireDistinct(output, sweep.request.source);
    }
    RunAll(trials, sweep);
    WarnOfIdleParameters(sweep, trials);
    std::ranges::stable_sort(trials, {},
                             [](const Trial& trial) { return trial.fault.empty() ? trial.microseconds : HUGE_VAL; });

    fmt::print("{:>7}  {:>14}  parameters\n", "rank", "estimated us");
    for (size_t index = 0; index < trials.size(); ++index) {
        const Trial& trial = trials[index];
        const std::string parameters = fmt::format("{}", fmt::join(Definitions(sweep, trial), " "));
        if (trial.fault.empty()) {
            fmt::print("{:>7}  {:>14.3f}  {}\n", index + 1, trial.microseconds, parameters);
        } else {
            fmt::print("{:>7}  {:>14}  {}: {}\n", "dropped", "", parameters, trial.fault);
        }
    }
    if (!trials.front().fault.empty()) {
        Log(Level::Error, "every combination was dropped");
        return false;
    }
    if (!output.empty()) {
        report::WriteFileAtomically(output, CsvOf(sweep, trials));
    }
    return true;
}

} // namespace fractile::tune

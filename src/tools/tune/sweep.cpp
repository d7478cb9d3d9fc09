// Tunes the user's own program: one build and one checked run for each combination of its parameters.
#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <sstream>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "device/report/output_file.hpp"
#include "device/timing/profile.hpp"
#include "tools/driver/build.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/results.hpp"
#include "tools/tune/tuner.hpp"

namespace fractile::tune {
namespace {

using driver::Words;

constexpr size_t kMostCombinations = 10000;

struct Parameter {
    std::string name;
    Words values;
};

struct Sweep {
    driver::BuildRequest request;
    std::vector<Parameter> parameters;
    Words arguments;
    std::optional<std::string> output;
};

struct Trial {
    Words values; // one for each parameter
    double microseconds = 0;
    std::string fault = {}; // why it is dropped
};

bool IsIdentifier(const std::string& name)
{
    return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
           std::ranges::all_of(name, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; });
}

void AddParameter(std::vector<Parameter>& parameters, const std::string& text)
{
    const size_t equals = text.find('=');
    Parameter parameter = {Trimmed(text.substr(0, equals)), {}};
    std::istringstream list(equals == text.npos ? "," : text.substr(equals + 1) + ",");
    for (std::string value; std::getline(list, value, ',');) {
        if (std::ranges::count(parameter.values, Trimmed(value)) == 0) {
            parameter.values.push_back(Trimmed(value));
        }
    }
    if (!IsIdentifier(parameter.name) || std::ranges::count(parameter.values, "") != 0) {
        throw std::invalid_argument(
            fmt::format("--param got '{}'; it takes a macro's name and its values, as in BASE_M=64,128,256", text));
    }
    if (std::ranges::count(parameters, parameter.name, &Parameter::name) != 0) {
        throw std::invalid_argument(fmt::format("--param names {} twice; list all its values once", parameter.name));
    }
    parameters.push_back(std::move(parameter));
}

Sweep SweepFrom(const Words& words)
{
    Sweep sweep;
    Words sharedFlags; // which mean what they do for the built-in kernels
    const auto dashes = std::ranges::find(words, "--");
    sweep.arguments.assign(dashes == words.end() ? dashes : dashes + 1, words.end());
    for (auto word = words.begin(); word != dashes; ++word) {
        const bool isShort = word->starts_with("-I") || word->starts_with("-D");
        const std::string option = word->substr(0, isShort ? 2 : word->find('='));
        if (!word->starts_with('-') && sweep.request.source.empty()) {
            sweep.request.source = *word;
            continue;
        }
        if (!isShort && option != "--param" && option != "--arch" && option != "--output") {
            throw std::invalid_argument(fmt::format(
                "got '{}'; with --param it takes one FILE, -I, -D, --arch, --output, and -- ARGS for the program",
                *word));
        }
        if (*word == option && word + 1 == dashes) {
            throw std::invalid_argument(fmt::format("{} needs a value", option));
        }
        const std::string value = *word == option ? *++word : word->substr(option.size() + (isShort ? 0 : 1));
        if (isShort) {
            driver::Append(sweep.request.flags, {option, value});
        } else if (option == "--param") {
            AddParameter(sweep.parameters, value);
        } else {
            sharedFlags.push_back(fmt::format("{}={}", option, value));
        }
    }
    if (sweep.request.source.empty() || sweep.parameters.empty()) {
        throw std::invalid_argument("FILE and --param go together, as in `fractile tune gemm.asc --param TILE=64,128`");
    }
    Flags flags(sharedFlags);
    sweep.request.architecture = flags.ArchitectureVersion();
    sweep.output = flags.OutputFile();
    return sweep;
}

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
std::string FaultOf(const driver::Outcome& outcome)
{
    std::istringstream errors(outcome.errors);
    for (std::string line; std::getline(errors, line);) {
        if (line.find("error: ") != line.npos) {
            return line;
        }
    }
    const std::string output = Trimmed(outcome.output);
    const std::string lastLine = output.substr(output.find_last_of('\n') + 1);
    return fmt::format("it exits with status {}{}", outcome.status,
                       lastLine.empty() ? "" : fmt::format(" after printing '{}'", lastLine));
}

void Run(Trial& trial, const Sweep& sweep, std::future<driver::Program>& build)
try {
    const driver::Program program = build.get();
    driver::Invocation invocation = {
        {program.path},
        {{"FRACTILE_PROFILE", "1"}, {"FRACTILE_CHECK", "1"}, {"FRACTILE_TIMING_ONLY", "0"}},
        true,
        true};
    driver::Append(invocation.words, sweep.arguments);
    const driver::Outcome outcome = driver::Execute(invocation);
    const std::vector<double> durations = timing::DurationsIn(outcome.errors);
    trial.microseconds = std::accumulate(durations.begin(), durations.end(), 0.0);
    trial.fault = outcome.status != 0 ? FaultOf(outcome) : durations.empty() ? "it launches no kernel" : "";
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

bool TuneProgram(const Words& words)
{
    const Sweep sweep = SweepFrom(words);
    std::vector<Trial> trials = CombinationsOf(sweep.parameters);
    if (sweep.output) {
        PrepareOutput(*sweep.output);
    }
    RunAll(trials, sweep);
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
    if (sweep.output) {
        report::WriteFileAtomically(*sweep.output, CsvOf(sweep, trials));
    }
    return true;
}

} // namespace fractile::tune

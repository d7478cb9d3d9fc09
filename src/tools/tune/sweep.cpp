// Tunes the user's own program: tries each combination of its parameters, verifies the winners, and ranks them.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "device/report/output_file.hpp"
#include "tools/tune/interrupts.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/results.hpp"
#include "tools/tune/trials.hpp"

namespace fractile::tune {
namespace {

using driver::Words;

constexpr size_t kMostCombinations = 10000;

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

bool AnyCompiles(const std::vector<Trial>& trials)
{
    return std::ranges::any_of(trials, [](const Trial& trial) { return !trial.digest.empty(); });
}

// Only the built programs show that a parameter is unused if its name stands in a comment, or in an unused template.
void RequireEachToMatter(const Sweep& sweep, const std::vector<Trial>& trials)
{
    for (size_t index = 0; index < sweep.parameters.size(); ++index) {
        std::map<Words, std::string> digestByOtherValues;
        const auto changesNothing = [&](Trial trial) {
            trial.values[index].clear();
            return digestByOtherValues.emplace(trial.values, trial.digest).first->second == trial.digest;
        };
        if (const Parameter& parameter = sweep.parameters[index];
            parameter.values.size() > 1 && std::ranges::all_of(trials, changesNothing)) {
            throw std::invalid_argument(fmt::format("--param got {}, and each of its values gives the same program; "
                                                    "leave it out, or make the source use it",
                                                    parameter.label));
        }
    }
}

// A macro with the name of an enumerator, say, breaks its declaration, and the compiler's error does not say why.
void WarnOfAssumedMacros(const Sweep& sweep)
{
    for (const Parameter& parameter : sweep.parameters) {
        if (parameter.isAssumedMacro) {
            Log(Level::Warning,
                fmt::format("{0} was passed as a macro; if it is none, define it as `constexpr TYPE {0} = VALUE;`, "
                            "as an alias, or as a template parameter with a default",
                            parameter.label));
        }
    }
}

void Rank(std::vector<Trial>& trials)
{
    std::ranges::stable_sort(trials, {},
                             [](const Trial& trial) { return trial.fault.empty() ? trial.microseconds : HUGE_VAL; });
}

// A run with arithmetic may drop a trial, or take another path, and so bring others to the top.
void VerifyWinners(std::vector<Trial>& trials, const Sweep& sweep)
{
    while (!IsInterrupted()) {
        const auto isDone = [](const Trial& trial) { return trial.isVerified || !trial.fault.empty(); };
        const std::span top = std::span(trials).first(std::min(sweep.winners, trials.size()));
        const std::span open(std::stable_partition(top.begin(), top.end(), isDone), top.end());
        if (open.empty()) {
            return;
        }
        Log(Level::Info, fmt::format("running {} of the fastest for real", open.size()));
        RunTrials(open, sweep, false);
        Rank(trials);
    }
}

void PrintRanking(const Sweep& sweep, const std::vector<Trial>& trials)
{
    fmt::print("{:>7}  {:>14}  parameters\n", "rank", "estimated us");
    std::map<std::string, size_t> rankByDigest;
    for (size_t index = 0; index < trials.size(); ++index) {
        if (const Trial& trial = trials[index]; trial.fault.empty()) {
            const auto [first, isNew] = rankByDigest.emplace(trial.digest, index + 1);
            fmt::print("{:>7}  {:>14.3f}  {}{}{}\n", index + 1, trial.microseconds, trial.Label(sweep),
                       isNew ? "" : fmt::format("  (the same program as rank {})", first->second),
                       trial.isVerified ? "" : "  (not verified)");
        } else {
            fmt::print("{:>7}  {:>14}  {}: {}\n", "dropped", "", trial.Label(sweep), trial.fault);
        }
    }
}

std::string CsvOf(const Sweep& sweep, const std::vector<Trial>& trials)
{
    std::string text;
    for (const Parameter& parameter : sweep.parameters) {
        text += CsvCell(parameter.label) + ',';
    }
    text += sweep.timingOnly ? "task_duration(us),dropped,verified\n" : "task_duration(us),dropped\n";
    for (const Trial& trial : trials) {
        for (const std::string& value : trial.values) {
            text += CsvCell(value) + ',';
        }
        text += trial.fault.empty() ? fmt::format("{:.3f},", trial.microseconds) : ',' + CsvCell(trial.fault);
        if (sweep.timingOnly) {
            text += trial.fault.empty() && trial.isVerified ? ",yes" : ",no";
        }
        text += '\n';
    }
    return text;
}

} // namespace

bool TuneProgram(Sweep sweep, const std::string& output)
{
    const Words& flags = sweep.request.flags;
    for (size_t index = 0; index + 1 < flags.size(); index += 2) {
        const std::string name = flags[index + 1].substr(0, flags[index + 1].find('='));
        if (flags[index] == "-D" && std::ranges::count(sweep.parameters, name, &Parameter::label) != 0) {
            throw std::invalid_argument(fmt::format("-D and --param both give {}; leave out the -D", name));
        }
    }
    std::vector<Trial> trials = CombinationsOf(sweep.parameters);
    if (!output.empty()) {
        PrepareOutput(output);
        report::RequireDistinct(output, sweep.request.source);
    }
    FindInSource(sweep.parameters, sweep.request);
    NoteInterrupts();
    RunTrials(trials, sweep, sweep.timingOnly);
    if (!IsInterrupted()) {
        if (AnyCompiles(trials)) {
            RequireEachToMatter(sweep, trials);
        } else {
            WarnOfAssumedMacros(sweep);
        }
    }
    Rank(trials);
    VerifyWinners(trials, sweep);
    PrintRanking(sweep, trials);
    if (!trials.front().fault.empty()) {
        Log(Level::Error,
            IsInterrupted() ? "interrupted before any combination had passed" : "every combination was dropped");
        return false;
    }
    if (!output.empty()) {
        WriteResults(output, CsvOf(sweep, trials));
    }
    return true;
}

} // namespace fractile::tune

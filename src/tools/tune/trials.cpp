// Builds go on in the background. Runs take turns, since programs write files into the current folder.
#include "tools/tune/trials.hpp"

#include <deque>
#include <thread>
#include <utility>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tools/driver/objects/object_file.hpp"
#include "tools/tune/interrupts.hpp"
#include "tools/tune/job.hpp"
#include "tools/tune/log.hpp"

namespace fractile::tune {
namespace {

using driver::Outcome;
using driver::Path;

constexpr std::chrono::milliseconds kPollInterval(5);

std::string FirstErrorIn(nlohmann::json& report)
{
    for (const nlohmann::json& finding : report["findings"]) {
        if (finding.at("severity") == "error") {
            const std::string file = finding.at("file");
            return fmt::format("{}error: {} [{}]",
                               file.empty() ? "" : fmt::format("{}:{}: ", file, finding.value("line", 0)),
                               finding.value("message", ""), finding.value("kind", ""));
        }
    }
    return {};
}

// The profiles share standard error with the program's own words. Each is a heading and the indented lines below it.
std::string WithoutProfiles(std::string_view errors)
{
    std::string own;
    for (size_t start = 0; (start = errors.find("fractile: launch ")) != errors.npos;) {
        own += errors.substr(0, start);
        errors.remove_prefix(start);
        do {
            errors.remove_prefix(std::min(errors.find('\n'), errors.size() - 1) + 1);
        } while (errors.starts_with("  "));
    }
    return own += errors;
}

// With the last line of each stream, since either may say what went wrong.
std::string EndingOf(const Outcome& outcome)
{
    std::string ending = fmt::format("it exits with status {}", outcome.status);
    const char* link = "after printing";
    for (const std::string& text : {boost::trim_copy(outcome.output), boost::trim_copy(outcome.errors)}) {
        if (!text.empty()) {
            ending += fmt::format(" {} '{}'", std::exchange(link, "and"), text.substr(text.rfind('\n') + 1));
        }
    }
    return ending;
}

// Of what is loaded. The line table, and so the build's ID, also change with the number of characters in a value.
std::string DigestOfProgram(const Path& program)
{
    const driver::ObjectFile file(program);
    std::string digests;
    for (const driver::ObjectFile::Section& section : file.sections) {
        if ((section.header.sh_flags & SHF_ALLOC) != 0 && section.header.sh_type != SHT_NOTE) {
            digests += fmt::format("{} {} ", section.header.sh_size, driver::DigestOf(section.bytes));
        }
    }
    return driver::DigestOf(digests);
}

// The build of one trial, into a folder of its own.
struct Build {
    Build(const Sweep& sweep, const Trial& trial)
        : program(folder.Get() / sweep.request.source.stem()),
          job([&] { return Make(RequestFor(sweep.request, sweep.parameters, trial.values)); }, sweep.timeLimit)
    {
    }

    int Make(const driver::BuildRequest& request) const
    try {
        std::filesystem::copy_file(driver::Build(request).path, program);
        return 0;
    } catch (const driver::CompileError&) {
        return 1;
    }

    driver::ScratchFolder folder;
    Path program;
    Job job;
};

class Runner {
public:
    Runner(std::span<Trial> trials, const Sweep& sweep, bool timingOnly)
        : trials_(trials), sweep_(sweep), timingOnly_(timingOnly)
    {
    }

    void RunAll()
    {
        for (size_t index = 0; index < trials_.size(); ++index, builds_.pop_front()) {
            while (builds_.size() < std::min(sweep_.jobs, trials_.size() - index)) {
                builds_.emplace_back(sweep_, trials_[index + builds_.size()]);
            }
            Trial trial = trials_[index];
            trial.fault = Try(trial, builds_.front());
            if (IsInterrupted()) {
                if (!trials_[index].fault.empty()) { // one that is being verified keeps its time
                    trials_[index].fault = "the search was interrupted during its turn";
                }
                return;
            }
            trial.isVerified = !timingOnly_;
            trials_[index] = trial;
            Log(trial.fault.empty() ? Level::Info : Level::Warning,
                fmt::format("{} of {}: {}: {}", index + 1, trials_.size(), trial.Label(sweep_),
                            trial.fault.empty() ? fmt::format("{:.3f} us", trial.microseconds) : "dropped"));
        }
    }

private:
    // Empty after the time limit or an interrupt.
    std::optional<Outcome> Await(Job& job)
    {
        while (!job.IsOver()) {
            if (IsInterrupted()) {
                return {};
            }
            for (Build& build : builds_) {
                build.job.IsOver(); // ends one that is past its time limit
            }
            std::this_thread::sleep_for(kPollInterval);
        }
        return job.Result();
    }

    std::string TooLong(const char* step) const
    {
        return fmt::format("it takes more than {} s to {}; see --time-limit", sweep_.timeLimit.count(), step);
    }

    // This and Run return the reason to drop the trial, or nothing.
    std::string Try(Trial& trial, Build& build)
    {
        const std::optional<Outcome> built = Await(build.job);
        if (!built) {
            return TooLong("compile");
        }
        if (built->status == kJobThrew) {
            throw std::runtime_error(boost::trim_copy(built->errors));
        }
        if (built->status != 0) {
            return "it does not compile: " + driver::FirstErrorLine(built->errors);
        }
        std::cerr << built->errors;
        trial.digest = DigestOfProgram(build.program);
        // The same program need not run twice, unless it was only timed and is now to be verified.
        const auto twin = std::ranges::find(trials_, trial.digest, &Trial::digest);
        if (twin != trials_.end() && twin->isVerified != timingOnly_) {
            trial.microseconds = twin->microseconds;
            return twin->fault;
        }
        return Run(trial, build);
    }

    std::string Run(Trial& trial, const Build& build)
    {
        const Path file = Path(build.program) += ".json";
        driver::Invocation invocation = {{build.program},
                                         {{"FRACTILE_REPORT", file},
                                          {"FRACTILE_PROFILE", "1"},
                                          {"FRACTILE_CHECK", "1"},
                                          {"FRACTILE_TIMING_ONLY", timingOnly_ ? "1" : "0"}}};
        driver::Append(invocation.words, sweep_.arguments);
        Job job([&]() -> int { driver::ReplaceProcess(invocation); }, sweep_.timeLimit);
        std::optional<Outcome> outcome = Await(job);
        if (!outcome) {
            return TooLong("run");
        }
        outcome->errors = WithoutProfiles(outcome->errors);
        nlohmann::json report = nlohmann::json::parse(driver::ReadIfPresent(file).value_or("{}"));
        trial.microseconds = 0;
        for (const nlohmann::json& launch : report["launches"]) {
            trial.microseconds += launch.at("time_us").get<double>();
        }
        if (std::string error = FirstErrorIn(report); !error.empty()) {
            return error;
        }
        // With no arithmetic the program's own check fails, so its status says nothing once it has launched a kernel.
        const bool isJudged = !timingOnly_ || report["launches"].empty();
        if (outcome->status != 0 && isJudged) {
            return EndingOf(*outcome);
        }
        if (report["launches"].empty()) {
            return "it launches no kernel";
        }
        const bool says = (outcome->output + outcome->errors).find(sweep_.expected) != std::string::npos;
        return says || timingOnly_ ? "" : fmt::format("it does not print '{}'", sweep_.expected);
    }

    std::span<Trial> trials_;
    const Sweep& sweep_;
    bool timingOnly_;
    std::deque<Build> builds_;
};

} // namespace

std::string Trial::Label(const Sweep& sweep) const
{
    driver::Words settings;
    for (size_t index = 0; index < values.size(); ++index) {
        settings.push_back(fmt::format("{}={}", sweep.parameters[index].label, values[index]));
    }
    return fmt::format("{}", fmt::join(settings, " "));
}

void RunTrials(std::span<Trial> trials, const Sweep& sweep, bool timingOnly)
{
    Runner(trials, sweep, timingOnly).RunAll();
}

} // namespace fractile::tune

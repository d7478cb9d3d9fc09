// The options that a program takes from its environment.
#include <sched.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "device/report/output_file.hpp"
#include "device/report/suppression_syntax.hpp"

namespace fractile {
namespace {

[[noreturn]] void RefuseVariable(const char* name, const char* value, std::string_view accepted)
{
    throw std::invalid_argument(fmt::format("{} is \"{}\"; it must be {}", name, value, accepted));
}

// Null if unset or empty.
const char* Variable(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : nullptr;
}

bool Switch(const char* name, bool fallback)
{
    const char* value = Variable(name);
    if (value != nullptr && std::strcmp(value, "0") != 0 && std::strcmp(value, "1") != 0) {
        RefuseVariable(name, value, "0 or 1");
    }
    return value == nullptr ? fallback : *value == '1';
}

uint32_t Threads()
{
    const char* value = Variable("FRACTILE_THREADS");
    if (value == nullptr) {
        return AvailableCpus();
    }
    uint32_t threads = 0;
    const auto [end, error] = std::from_chars(value, value + std::strlen(value), threads);
    if (error != std::errc{} || *end != '\0' || threads < 1 || threads > kMostThreads) {
        RefuseVariable("FRACTILE_THREADS", value, fmt::format("a number in 1..{}", kMostThreads));
    }
    return threads;
}

InstructionSet ChosenInstructionSet()
{
    const char* value = Variable("FRACTILE_ISA");
    if (value == nullptr) {
        return BestInstructionSet();
    }
    std::vector<const char*> available;
    for (const auto set : kInstructionSets) {
        if (IsAvailable(set)) {
            if (strcasecmp(value, NameOf(set)) == 0) {
                return set;
            }
            available.push_back(NameOf(set));
        }
    }
    RefuseVariable("FRACTILE_ISA", value, fmt::format("one that this CPU has: {}", fmt::join(available, ", ")));
}

// Null if unset. A file that cannot be written is refused before the work rather than after.
const char* OutputFile(const char* name)
{
    const char* file = Variable(name);
    if (file != nullptr) {
        report::RequireWritable(file);
    }
    return file;
}

// The same for a malformed file, unless it is a pipe, which can be read only once.
const char* SuppressionFile()
{
    const char* file = Variable("FRACTILE_SUPPRESSIONS");
    if (file != nullptr && !report::IsStream(file)) {
        report::ReadSuppressionFile(file);
    }
    return file;
}

} // namespace

uint32_t AvailableCpus()
{
    // The call fails if the mask is smaller than the machine's, and one set holds only 1024.
    cpu_set_t allowed[8];
    const bool isKnown = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    return isKnown ? std::min<uint32_t>(CPU_COUNT_S(sizeof allowed, allowed), kMostThreads) : 1;
}

Options OptionsFromEnvironment()
{
    const bool profilesSource = Switch("FRACTILE_PROFILE_SOURCE", false);
    const Options options = {.check = Switch("FRACTILE_CHECK", true),
                             .threads = Threads(),
                             .instructionSet = ChosenInstructionSet(),
                             .profile = Switch("FRACTILE_PROFILE", false) || profilesSource,
                             .timingOnly = Switch("FRACTILE_TIMING_ONLY", false),
                             .reportFile = OutputFile("FRACTILE_REPORT"),
                             .traceFile = OutputFile("FRACTILE_TRACE"),
                             .warningsAsErrors = Switch("FRACTILE_WARNINGS_AS_ERRORS", false),
                             .suppressionFile = SuppressionFile(),
                             .trapNan = Switch("FRACTILE_TRAP_NAN", false),
                             .waitsForPipes = Switch("FRACTILE_WAIT_FOR_PIPES", false),
                             .profilesSource = profilesSource};
    for (const char* output : {options.reportFile, options.traceFile}) {
        if (output != nullptr && options.suppressionFile != nullptr) {
            report::RequireDistinct(output, options.suppressionFile);
        }
    }
    if (options.reportFile != nullptr && options.traceFile != nullptr) {
        report::RequireDistinct(options.traceFile, options.reportFile);
    }
    return options;
}

} // namespace fractile

// What a program takes from its environment, and what it leaves at its exit.
#include <sched.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "device/cores/profiling.hpp"
#include "device/report/format.hpp"
#include "device/report/output_file.hpp"
#include "device/report/publish.hpp"

namespace fractile {
namespace {

constexpr uint32_t kMostThreads = 4096;

std::atomic<const Options*> optionsInUse = nullptr;

[[noreturn]] void ExitNow(int status)
{
    std::cout.flush();
    std::fflush(nullptr);
    _exit(status);
}

[[noreturn]] void RefuseVariable(const char* name, const char* value, std::string_view accepted)
{
    fmt::print(stderr, "fractile: error: {} is \"{}\"; it must be {}\n", name, value, accepted);
    ExitNow(report::kUsageStatus);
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
        cpu_set_t allowed;
        return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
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
    for (const auto set :
         {InstructionSet::Reference, InstructionSet::Avx2, InstructionSet::Avx512, InstructionSet::Neon}) {
        if (IsAvailable(set)) {
            if (strcasecmp(value, NameOf(set)) == 0) {
                return set;
            }
            available.push_back(NameOf(set));
        }
    }
    RefuseVariable("FRACTILE_ISA", value, fmt::format("one that this CPU has: {}", fmt::join(available, ", ")));
}

template <class Action>
void ExitIfThrows(const Action& action)
try {
    action();
} catch (const std::system_error& error) {
    fmt::print(stderr, "fractile: error: {}\n", error.what());
    ExitNow(report::kUsageStatus);
}

// Null if unset. A file that cannot be written ends the program before its work rather than after.
const char* OutputFile(const char* name)
{
    const char* file = Variable(name);
    if (file != nullptr) {
        ExitIfThrows([&] { report::RequireWritable(file); });
    }
    return file;
}

// Runs after the program's own exit handlers and static destructors, which may still launch or free.
[[gnu::destructor]] void Conclude()
{
    const std::vector<Finding> findings = report::PublishedFindings();
    const Options* options = optionsInUse;
    if (options != nullptr && options->reportFile != nullptr) {
        ExitIfThrows([&] { report::WriteFileAtomically(options->reportFile, report::ToJson(findings)); });
    }
    const bool hasErrors = std::ranges::count(findings, Severity::Error, &Finding::severity) != 0;
    if (options != nullptr && options->traceFile != nullptr) {
        ExitIfThrows([&] { device::WriteTrace(*options, hasErrors); });
    }
    if (hasErrors) {
        ExitNow(report::kFindingStatus);
    }
}

} // namespace

Options& CurrentOptions()
{
    static Options options = [] {
        optionsInUse = &options;
        return Options{.check = Switch("FRACTILE_CHECK", true),
                       .threads = Threads(),
                       .instructionSet = ChosenInstructionSet(),
                       .profile = Switch("FRACTILE_PROFILE", false),
                       .timingOnly = Switch("FRACTILE_TIMING_ONLY", false),
                       .reportFile = OutputFile("FRACTILE_REPORT"),
                       .traceFile = OutputFile("FRACTILE_TRACE")};
    }();
    return options;
}

} // namespace fractile

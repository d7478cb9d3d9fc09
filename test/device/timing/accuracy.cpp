// The model against the published times, with constants from a fit that has not seen the rows that judge it.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "device/timing/fit/published_runs.hpp"
#include "device/timing/fit/trial_speeds.hpp"

namespace fractile::test {
namespace {

const std::vector<PublishedRun>& Runs()
{
    static const std::vector<PublishedRun> runs = PublishedRuns();
    return runs;
}

double Estimated(const PublishedRun& run)
{
    static std::map<std::string, double> known;
    const auto [found, isNew] = known.try_emplace(run.Text("id"));
    if (isNew) {
        found->second =
            run.MicrosecondsOf(timing::EstimateOf(run.Record({.speeds = &TrialSpeedsOf(run.ArchitectureVersion())})));
    }
    return found->second;
}

TEST_CASE("the errors on rows that no fit has seen are within those that the manual states")
{
    struct Limits {
        KindOfRun kind;
        double median;
        int64_t beyond30Percent;
    };
    for (const Limits& limits :
         {Limits{KindOfRun::Cube, 0.08, 2}, Limits{KindOfRun::Vector, 0.08, 1}, Limits{KindOfRun::Fused, 0.08, 0}}) {
        std::vector<double> errors;
        for (const PublishedRun& run : Runs()) {
            if (run.IsSetAside() && run.Kind() == limits.kind) {
                errors.push_back(std::abs(Estimated(run) / run.Number("time_us") - 1));
            }
        }
        INFO(std::string(kKindsOfRun[static_cast<size_t>(limits.kind)]));
        CHECK(errors.size() >= 9);
        CHECK(MedianOf(errors) <= limits.median);
        CHECK(std::ranges::count_if(errors, [](double error) { return error > 0.3; }) <= limits.beyond30Percent);
    }
}

TEST_CASE("the constants of the architecture table, which have seen those rows too, are within 30% of the vector ones")
{
    for (const PublishedRun& run : Runs()) {
        if (run.Kind() == KindOfRun::Vector && run.IsSetAside()) {
            INFO(run.Text("id"));
            CHECK(std::abs(run.MicrosecondsOf(timing::EstimateOf(run.Record())) / run.Number("time_us") - 1) < 0.3);
        }
    }
}

TEST_CASE("a published change that makes a clear difference is estimated to make it in the same direction")
{
    int pairs = 0;
    std::string wrong;
    for (const PublishedRun& after : Runs()) {
        const PublishedRun* before = RunBefore(after, Runs());
        const double ratio = before != nullptr ? after.Number("time_us") / before->Number("time_us") : 1;
        if (IsClearGap(ratio)) {
            ++pairs;
            wrong += (ratio - 1) * (Estimated(after) - Estimated(*before)) > 0 ? "" : after.Text("id") + " ";
        }
    }
    CHECK(pairs > 50);
    CHECK(wrong == "asc-mxfp4-case2 "); // the one that the manual names
}

} // namespace
} // namespace fractile::test

// The constants in the architecture table against the published times. fit/fit.cpp has the errors on unseen pages.
#include <doctest/doctest.h>

#include "device/timing/fit/published_runs.hpp"

namespace fractile::test {
namespace {

TEST_CASE("the model meets its accuracy targets on the published rows")
{
    const std::vector<PublishedRun> runs = PublishedRuns();
    std::vector<Prediction> predictions;
    predictions.reserve(runs.size());
    for (const PublishedRun& run : runs) {
        predictions.push_back({&run, run.MicrosecondsOf(timing::EstimateOf(run.Record()))});
    }
    const Accuracy accuracy = AccuracyOf(predictions);
    CAPTURE(accuracy.medianOfFull);
    CAPTURE(accuracy.medianOfPartial);
    CAPTURE(accuracy.fullBeyond30Percent);
    CAPTURE(accuracy.pairsInOrder);
    CHECK(accuracy.pairs > 10);
    CHECK(accuracy.MeetsTargets());
}

} // namespace
} // namespace fractile::test

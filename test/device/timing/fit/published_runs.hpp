// The kernel times in test/data/device-timings.tsv, and for each a kernel that does what its row says.
#pragma once

#include <string>
#include <vector>

#include "device/timing/estimate.hpp"
#include "support/vectors.hpp"

namespace fractile::test {

class PublishedRun {
public:
    explicit PublishedRun(Row row) : row_(std::move(row)) {}

    const std::string& Text(const char* column) const { return row_.at(column); }
    double Number(const char* column, double ifEmpty = 0) const;
    bool NotesSay(const char* phrase) const;
    DataType TypeIn(const char* column) const;

    uint32_t ArchitectureVersion() const { return static_cast<uint32_t>(Number("arch")); }
    bool IsFull() const { return Text("config") == "full"; }

    // A run of millions of steps on one core is modelled on the first rows of C alone, and its times are scaled up.
    uint32_t Shortening() const;

    timing::Recording Record() const;

    // The figure of an estimate that answers to time_us.
    double MicrosecondsOf(const timing::Estimate& estimate) const;

private:
    Row row_;
};

// The `full` and `partial` rows.
std::vector<PublishedRun> PublishedRuns();

// For a row that drives the tile operations itself.
timing::Recording RecordPipeline(const PublishedRun& run);

struct Prediction {
    const PublishedRun* run;
    double microseconds;

    double Error() const { return microseconds / run->Number("time_us") - 1; }
};

struct Accuracy {
    double medianOfFull;
    double medianOfPartial;
    size_t fullBeyond30Percent;
    size_t pairs; // of `full` rows that differ only in tiling, and by more than 10% in time
    size_t pairsInOrder;

    bool MeetsTargets() const;
};

Accuracy AccuracyOf(const std::vector<Prediction>& predictions);

} // namespace fractile::test

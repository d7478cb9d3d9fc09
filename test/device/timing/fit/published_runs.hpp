// The times in test/data/device-timings.tsv and vector-timings.tsv, and for each a kernel that does what its row says.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <fractile/arch/speeds.hpp>

#include "device/timing/estimate.hpp"
#include "support/vectors.hpp"

namespace fractile::test {

enum class KindOfRun : uint8_t { Cube, Vector, Fused };
inline constexpr const char* kKindsOfRun[] = {"cube", "vector", "fused"};

class PublishedRun {
public:
    explicit PublishedRun(Row row) : row_(std::move(row)) {}

    // A column that only the other file has is empty.
    std::string Text(const char* column) const { return row_.contains(column) ? row_.at(column) : ""; }
    double Number(const char* column, double ifEmpty = 0) const;
    int64_t Integer(const char* column, int64_t ifEmpty = 0) const;
    bool NotesSay(const char* phrase) const;
    DataType TypeIn(const char* column) const;

    uint32_t ArchitectureVersion() const { return static_cast<uint32_t>(Number("arch")); }
    KindOfRun Kind() const;
    bool IsFull() const { return Text("config") == "full"; }

    // The fit of trial_speeds.hpp does not see such a row.
    bool IsSetAside() const { return Text("use") == "aside"; }

    // A run of millions of steps is modelled on its first part alone, and its times are scaled up.
    uint32_t Shortening() const;

    timing::Recording Record(const timing::RecordingRequest& request = {}) const;

    // The figure of an estimate that answers to time_us.
    double MicrosecondsOf(const timing::Estimate& estimate) const;

private:
    Row row_;
};

// The `full` and `partial` rows.
std::vector<PublishedRun> PublishedRuns();

// For a product that drives the tile operations itself, with its epilogue if it has one.
timing::Recording RecordPipeline(const PublishedRun& run, const timing::RecordingRequest& request);

timing::Recording RecordVectorKernel(const PublishedRun& run, const timing::RecordingRequest& request);

// The row that this one was published as a change of; null if there is none.
const PublishedRun* RunBefore(const PublishedRun& after, std::span<const PublishedRun> runs);

double MedianOf(std::vector<double> values);

// Of a published time to the one before it. The same kernel is published with times that differ by 3%.
inline bool IsClearGap(double ratio) { return ratio < 0.95 || ratio > 1.05; }

} // namespace fractile::test

// Fits the timing model's constants to the published times, and reports its errors.
//
//     fit-timing trial    prints the constants for trial_speeds.hpp, from the rows that are not set aside
//     fit-timing report   prints the errors of those constants on the rows that are set aside, and the pairs
//     fit-timing final    prints the constants for arch/speeds.hpp, from every row
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "device/timing/fit/published_runs.hpp"
#include "device/timing/fit/trial_speeds.hpp"

namespace fractile::test {
namespace {

struct Constant {
    const char* name;
    double FittedSpeeds::*field;
    double guess; // an order of magnitude, the same for every chip, where it stays if the rows say nothing about it
};

#define FRACTILE_CONSTANT(name, guess)                                                                                 \
    Constant { #name, &FittedSpeeds::name, guess }
constexpr std::array kConstants = {FRACTILE_CONSTANT(start, 1000),
                                   FRACTILE_CONSTANT(startOfChip, 3000),
                                   FRACTILE_CONSTANT(startOfMixed, 1000),
                                   FRACTILE_CONSTANT(issue, 4),
                                   FRACTILE_CONSTANT(library, 10),
                                   FRACTILE_CONSTANT(access, 10),
                                   FRACTILE_CONSTANT(latency, 30),
                                   FRACTILE_CONSTANT(crossCore, 300),
                                   FRACTILE_CONSTANT(transfer, 30),
                                   FRACTILE_CONSTANT(row, 1),
                                   FRACTILE_CONSTANT(miss, 3),
                                   FRACTILE_CONSTANT(split, 10),
                                   FRACTILE_CONSTANT(splitStore, 10),
                                   FRACTILE_CONSTANT(sameLine, 0.3),
                                   FRACTILE_CONSTANT(sameLineInGm, 0.3),
                                   FRACTILE_CONSTANT(sameLineShare, 1),
                                   FRACTILE_CONSTANT(hitLatency, 300),
                                   FRACTILE_CONSTANT(vectorLatency, 100),
                                   FRACTILE_CONSTANT(missLatency, 300),
                                   FRACTILE_CONSTANT(crowding, 1),
                                   FRACTILE_CONSTANT(gmShare, 1),
                                   FRACTILE_CONSTANT(writeBack, 1),
                                   FRACTILE_CONSTANT(waste, 0.5),
                                   FRACTILE_CONSTANT(narrowRow, 128),
                                   FRACTILE_CONSTANT(vectorStart, 20),
                                   FRACTILE_CONSTANT(registerLatency, 4),
                                   FRACTILE_CONSTANT(loop, 4),
                                   FRACTILE_CONSTANT(fence, 10)};
#undef FRACTILE_CONSTANT
static_assert(sizeof(FittedSpeeds) == kConstants.size() * sizeof(double));

// The last ones are fitted first, to the times of the vector pipe alone. They act as a kernel is recorded.
constexpr size_t kConstantsOfVectorUnit = 4;

// A row's duration, and the times of those of its pipes that it gives.
using Figures = Eigen::Array<double, 6, 1>;
constexpr std::array kColumns = {"time_us", "vec_us", "scalar_us", "mte2_us", "mac_us", "mte3_us"};
const Figures kWeightsOfVectorUnit{1, 1, 0, 0, 0, 0};
const Figures kWeightsOfRest{1, 0, 0.01, 0.1, 0.1, 0.1};
constexpr double kWeightOfPartial = 0.3;
constexpr double kWeightOfGuess = 0.0005;

// Errors beyond this count for less and less, since rows that look alike differ by 30%.
constexpr double kUsualError = 0.2;

// Of the logarithm of a constant: for taking a slope, and the most in the first round.
constexpr double kProbe = 0.15;
constexpr double kLongestStep = 0.7;
constexpr int kRounds = 3; // from the trial's constants. After a change of the rules, repeat it until they settle

// Slopes are taken from the start of a long product.
constexpr size_t kEventsForSlopes = size_t{1} << 16;

Figures FiguresOf(const PublishedRun& run, const timing::Recording& recording, const Speeds& speeds)
{
    const timing::Estimate estimate = timing::Summarise(recording, timing::Replay(recording, speeds));
    const timing::CoreTimes& times = estimate.cube.cores != 0 ? estimate.cube : estimate.vector;
    const double scale = run.Shortening();
    return {run.MicrosecondsOf(estimate), estimate.vector.Of(Pipe::V) * scale, times.Of(Pipe::S) * scale,
            times.Of(Pipe::MTE2) * scale, times.Of(Pipe::M) * scale,           times.Of(Pipe::MTE3) * scale};
}

Figures PublishedFiguresOf(const PublishedRun& run)
{
    Figures figures;
    std::ranges::transform(kColumns, figures.begin(), [&](const char* column) { return run.Number(column); });
    return figures;
}

// The model's figures for one row, as functions of the constants.
class Response {
public:
    Response(const PublishedRun& published, const Speeds& speeds, bool recordsAnew) : run(published)
    {
        if (!recordsAnew) {
            whole_.emplace(run.Record({.speeds = &speeds}));
            if (run.Kind() != KindOfRun::Vector && whole_->cores[0].events.size() > kEventsForSlopes / 8) {
                start_.emplace(run.Record({.mostEvents = kEventsForSlopes, .speeds = &speeds}));
            }
        }
    }

    Figures At(const Speeds& speeds) const
    {
        return whole_ ? FiguresOf(run, *whole_, speeds) : FiguresOf(run, run.Record({.speeds = &speeds}), speeds);
    }
    Figures RoughlyAt(const Speeds& speeds) const { return start_ ? FiguresOf(run, *start_, speeds) : At(speeds); }

    const PublishedRun& run;

private:
    std::optional<timing::Recording> whole_;
    std::optional<timing::Recording> start_;
};

double LongestMixedStart(const Speeds& speeds) { return 5 * speeds.published.cyclesPerMicrosecond; }

// One step of Gauss-Newton on the logarithms of the times and of the constants.
void Improve(Speeds& speeds, std::span<const Constant> constants, std::span<const Response> responses,
             const Figures& weights, double longestStep)
{
    const auto count = std::ssize(constants);
    Eigen::MatrixXd matrix = kWeightOfGuess * Eigen::MatrixXd::Identity(count, count);
    Eigen::VectorXd sums(count);
    for (Eigen::Index index = 0; index < count; ++index) {
        sums[index] = -kWeightOfGuess * std::log(speeds.fitted.*constants[index].field / constants[index].guess);
    }
    for (const Response& response : responses) {
        const Figures rough = response.RoughlyAt(speeds);
        Eigen::MatrixXd slopes(count, rough.size());
        for (Eigen::Index index = 0; index < count; ++index) {
            Speeds moved = speeds;
            moved.fitted.*constants[index].field *= std::exp(kProbe);
            slopes.row(index) = (response.RoughlyAt(moved) / rough).log() / kProbe;
        }
        const Figures published = PublishedFiguresOf(response.run);
        const Figures errors = (response.At(speeds) / published).log();
        const bool hasOwnVectorTime = response.run.Text("time_kind") == "vec";
        for (Eigen::Index figure = 0; figure < errors.size(); ++figure) {
            const bool isOfVectorUnit = figure == 1 || (figure == 0 && hasOwnVectorTime);
            if (published[figure] != 0 && weights[figure] != 0 && isOfVectorUnit == (weights[1] != 0)) {
                const double weight = weights[figure] * (response.run.IsFull() ? 1 : kWeightOfPartial) /
                                      (1 + std::pow(errors[figure] / kUsualError, 2));
                matrix += weight * slopes.col(figure) * slopes.col(figure).transpose();
                sums -= weight * errors[figure] * slopes.col(figure);
            }
        }
    }
    for (Eigen::Index index = 0; index < count; ++index) {
        // A constant that presses against its bound stays there, so that the others do not count on its moving.
        if (constants[index].field == &FittedSpeeds::startOfMixed && sums[index] > 0 &&
            speeds.fitted.startOfMixed >= LongestMixedStart(speeds)) {
            matrix(index, index) *= 1e9;
        }
    }
    Eigen::VectorXd step = matrix.ldlt().solve(sums);
    for (double damping = kWeightOfGuess; step.cwiseAbs().maxCoeff() > longestStep; damping *= 1.5) {
        step = (matrix + damping * Eigen::MatrixXd::Identity(count, count)).ldlt().solve(sums);
    }
    for (Eigen::Index index = 0; index < count; ++index) {
        speeds.fitted.*constants[index].field *= std::exp(step[index]);
    }
    speeds.fitted.startOfMixed = std::min(speeds.fitted.startOfMixed, LongestMixedStart(speeds));
}

void PrintErrors(const PublishedRun& run, const Figures& modelled)
{
    const Figures published = PublishedFiguresOf(run);
    fmt::print("{:<36}{:<9}{:>12.2f}", run.Text("id"), run.Text("config"), published[0]);
    for (Eigen::Index figure = 0; figure < published.size(); ++figure) {
        const double error = 100 * (modelled[figure] / published[figure] - 1);
        fmt::print("{:>11}", published[figure] == 0 ? "" : fmt::format("{:+.1f}%", error));
    }
    fmt::print("\n");
}

void PrintHeading()
{
    fmt::print("{:<36}{:<9}{:>12}{:>11}\n", "row", "config", "published us", fmt::join(kColumns, ""));
}

void Fit(std::span<const PublishedRun> runs, Speeds speeds, bool takesEveryRow)
{
    const bool hasRegisters = ArchitectureOf(speeds.version).Has(Quirk::VectorRegisters);
    std::vector<Response> responses;
    for (const bool ofVectorUnit : {true, false}) {
        responses.clear();
        for (const PublishedRun& run : runs) {
            const bool timesVectorUnit = run.Text("time_kind") == "vec" || run.Number("vec_us") != 0;
            if (run.ArchitectureVersion() == speeds.version && (takesEveryRow || !run.IsSetAside()) &&
                (!ofVectorUnit || (timesVectorUnit && run.Kind() == KindOfRun::Vector))) {
                responses.emplace_back(run, speeds, ofVectorUnit);
            }
        }
        const auto last = std::span(kConstants).last(kConstantsOfVectorUnit);
        const auto constants = !ofVectorUnit  ? std::span(kConstants).first(kConstants.size() - last.size())
                               : hasRegisters ? last
                                              : last.first(1);
        for (int round = 0; round < kRounds; ++round) {
            Improve(speeds, constants, responses, ofVectorUnit ? kWeightsOfVectorUnit : kWeightsOfRest,
                    kLongestStep / (round + 1));
        }
    }
    PrintHeading();
    for (const Response& response : responses) {
        PrintErrors(response.run, response.At(speeds));
    }
    fmt::print("{}:", speeds.version);
    for (const Constant& constant : kConstants) {
        fmt::print(" .{} = {:.4g},", constant.name, speeds.fitted.*constant.field);
    }
    fmt::print("\n\n");
}

void PrintPairs(std::span<const PublishedRun> runs, const std::map<std::string, double>& modelled)
{
    std::map<bool, std::pair<int, int>> counts;
    for (const PublishedRun& after : runs) {
        const PublishedRun* before = RunBefore(after, runs);
        if (before == nullptr) {
            continue;
        }
        const double published = after.Number("time_us") / before->Number("time_us");
        const double estimated = modelled.at(after.Text("id")) / modelled.at(after.Text("before"));
        const bool isRight = (published - 1) * (estimated - 1) > 0;
        auto& [right, all] = counts[IsClearGap(published)];
        right += isRight ? 1 : 0;
        ++all;
        if (!isRight) {
            fmt::print("{} takes {:.3f} of the time before it, and is estimated at {:.3f}\n", after.Text("id"),
                       published, estimated);
        }
    }
    for (const auto& [isClear, count] : counts) {
        fmt::print("{} of {} {} pairs are in order\n", count.first, count.second, isClear ? "clear" : "close");
    }
}

void Report(std::span<const PublishedRun> runs)
{
    std::map<std::string, double> modelled;
    std::map<std::string, std::vector<double>> errors;
    PrintHeading();
    for (const PublishedRun& run : runs) {
        const Speeds& speeds = TrialSpeedsOf(run.ArchitectureVersion());
        const Figures figures = FiguresOf(run, run.Record({.speeds = &speeds}), speeds);
        modelled[run.Text("id")] = figures[0];
        const std::string kind = kKindsOfRun[static_cast<size_t>(run.Kind())];
        for (const std::string& group : {std::string("all"), kind, kind + ", " + run.Text("config")}) {
            errors[run.Text("use") + ": " + group].push_back(std::abs(figures[0] / run.Number("time_us") - 1));
        }
        if (run.IsSetAside()) {
            PrintErrors(run, figures);
        }
    }
    for (const auto& [group, values] : errors) {
        fmt::print("{:<24}{:>3} rows, median {:.1f}%, worst {:.0f}%, {} beyond 30%\n", group, values.size(),
                   100 * MedianOf(values), 100 * std::ranges::max(values),
                   std::ranges::count_if(values, [](double error) { return error > 0.3; }));
    }
    PrintPairs(runs, modelled);
}

} // namespace
} // namespace fractile::test

int main(int argc, char** argv)
{
    using namespace fractile;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::vector<test::PublishedRun> runs = test::PublishedRuns();
    if (words.size() == 1 && words[0] == "report") {
        test::Report(runs);
    } else if (words.size() == 1 && (words[0] == "trial" || words[0] == "final")) {
        for (const Speeds& speeds : test::kTrialSpeeds) {
            test::Fit(runs, speeds, words[0] == "final");
        }
    } else {
        fmt::print(stderr, "usage: fit-timing trial|report|final\n");
        return 2;
    }
}

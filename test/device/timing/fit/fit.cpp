// Fits the timing model's constants to the published kernel times, and predicts each source page by a fit without it.
//
//     ninja -C build test/device/timing/fit-timing && build/test/device/timing/fit-timing
#include <algorithm>
#include <cmath>
#include <set>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "device/timing/fit/published_runs.hpp"

namespace fractile::test {
namespace {

constexpr std::array kFields = {&FittedSpeeds::start,    &FittedSpeeds::issue,   &FittedSpeeds::library,
                                &FittedSpeeds::transfer, &FittedSpeeds::request, &FittedSpeeds::miss};
constexpr int kCount = kFields.size();
using Constants = Eigen::Array<double, kCount, 1>;

// Every fit starts from these orders of magnitude, and a constant that its rows say nothing about stays there.
const Constants kGuess{1650, 4, 16, 64, 2, 4};
constexpr double kWeightOfGuess = 0.003;

// A row's duration, then its times in the scalar unit and in MTE2, where a `full` row gives them.
using Figures = std::array<double, 3>;
constexpr std::array kColumns = {"time_us", "scalar_us", "mte2_us"};
constexpr Figures kWeights = {1, 0.05, 0.2};
constexpr double kWeightOfPartial = 0.5;

// Errors beyond this count for less and less, since rows that look alike differ by 30%.
constexpr double kUsualError = 0.3;
constexpr int kRounds = 25;

// The model's figures for one row, as functions of the constants.
class Response {
public:
    // The figures are piecewise linear in the constants.
    struct Tangent {
        Constants at;
        Figures figures;
        std::array<Figures, kCount> slopes;
    };

    explicit Response(const PublishedRun& published) : run(published), recording_(published.Record()) {}

    Figures At(const Constants& constants) const
    {
        Speeds speeds = SpeedsOf(recording_.grid.architecture);
        for (int index = 0; index < kCount; ++index) {
            speeds.fitted.*kFields[index] = constants[index];
        }
        const timing::Estimate estimate = timing::Summarise(recording_, timing::Replay(recording_, speeds));
        return {run.MicrosecondsOf(estimate), estimate.cube.Of(Pipe::S) * run.Shortening(),
                estimate.cube.Of(Pipe::MTE2) * run.Shortening()};
    }

    // Replays are slow, so a tangent that was taken close by serves again.
    Tangent Near(const Constants& constants)
    {
        const auto distance = [&](const Tangent& tangent) {
            double farthest = 0;
            for (int index = 0; index < kCount; ++index) {
                const double change = (constants[index] - tangent.at[index]) * tangent.slopes[index][0];
                const double ratio = std::abs(std::log(constants[index] / tangent.at[index]));
                farthest = std::max({farthest, std::abs(change / tangent.figures[0]) / 0.1, ratio / 1.0});
            }
            return farthest;
        };
        const auto nearest = std::ranges::min_element(tangents_, {}, distance);
        return nearest != tangents_.end() && distance(*nearest) < 1 ? *nearest
                                                                    : tangents_.emplace_back(TangentAt(constants));
    }

    const PublishedRun& run;

private:
    Tangent TangentAt(const Constants& constants) const
    {
        Tangent tangent = {constants, At(constants), {}};
        for (int index = 0; index < kCount; ++index) {
            Constants moved = constants;
            moved[index] *= 1.1;
            const Figures figures = At(moved);
            for (size_t figure = 0; figure < figures.size(); ++figure) {
                tangent.slopes[index][figure] =
                    (figures[figure] - tangent.figures[figure]) / (moved[index] - constants[index]);
            }
        }
        return tangent;
    }

    timing::Recording recording_;
    std::vector<Tangent> tangents_;
};

// Weighted least squares, by the normal equations.
struct LeastSquares {
    void Add(const Constants& gradient, double residual, double weight)
    {
        matrix += weight * gradient.matrix() * gradient.matrix().transpose();
        sums -= weight * residual * gradient;
    }

    Constants Solve() const { return matrix.ldlt().solve(sums.matrix()).eval(); }

    Eigen::Matrix<double, kCount, kCount> matrix = decltype(matrix)::Zero();
    Constants sums = Constants::Zero();
};

void AddRow(LeastSquares& system, Response& response, const Constants& constants)
{
    const Response::Tangent tangent = response.Near(constants);
    for (size_t figure = 0; figure < kColumns.size(); ++figure) {
        const double published = response.run.Number(kColumns[figure]);
        if (published == 0 || (figure != 0 && !response.run.IsFull())) {
            continue;
        }
        double modelled = tangent.figures[figure];
        for (int index = 0; index < kCount; ++index) {
            modelled += tangent.slopes[index][figure] * (constants[index] - tangent.at[index]);
        }
        Constants gradient;
        for (int index = 0; index < kCount; ++index) {
            gradient[index] = tangent.slopes[index][figure] * constants[index] / modelled;
        }
        const double error = std::log(modelled / published);
        const double weight = kWeights[figure] * (response.run.IsFull() ? 1 : kWeightOfPartial);
        system.Add(gradient, error, weight / (1 + std::pow(error / kUsualError, 2)));
    }
}

// Gauss-Newton on the logarithms of the times and of the constants.
Constants Fit(std::vector<Response>& responses, const std::string& pageLeftOut)
{
    Constants constants = kGuess;
    for (int round = 0; round < kRounds; ++round) {
        LeastSquares system;
        system.matrix.diagonal().fill(kWeightOfGuess);
        system.sums = -kWeightOfGuess * (constants / kGuess).log();
        for (Response& response : responses) {
            if (response.run.Text("source") != pageLeftOut) {
                AddRow(system, response, constants);
            }
        }
        constants *= (system.Solve().max(-1).min(1) / 2).exp();
    }
    return constants;
}

void PrintAccuracy(const char* label, const Accuracy& accuracy)
{
    fmt::print(
        "{}: median error {:.1f}% on full rows ({} beyond 30%), {:.1f}% on partial rows; {} of {} pairs in order\n",
        label, 100 * accuracy.medianOfFull, accuracy.fullBeyond30Percent, 100 * accuracy.medianOfPartial,
        accuracy.pairsInOrder, accuracy.pairs);
}

// Returns the predictions of the fits that left a page out.
std::vector<Prediction> FitArchitecture(const std::vector<PublishedRun>& runs, uint32_t architecture)
{
    std::vector<Response> responses;
    for (const PublishedRun& run : runs) {
        if (run.ArchitectureVersion() == architecture) {
            responses.emplace_back(run);
        }
    }
    const Constants constants = Fit(responses, "");
    fmt::print("\n{}: start, issue, library, transfer, request, miss = {{{:.4g}}}\n", architecture,
               fmt::join(constants, ", "));
    fmt::print("{:<34}{:<9}{:>12}{:>9}{:>10}{:>9}{:>9}\n", "row", "config", "published us", "fitted", "left out",
               "scalar", "mte2");
    std::map<std::string, Constants> withoutPage;
    std::vector<Prediction> predictions;
    for (const Response& response : responses) {
        const PublishedRun& run = response.run;
        const std::string& page = run.Text("source");
        if (!withoutPage.contains(page)) {
            withoutPage[page] = Fit(responses, page);
        }
        predictions.push_back({&run, response.At(withoutPage[page])[0]});
        const Figures fitted = response.At(constants);
        const auto error = [&](size_t figure) {
            const double published = run.Number(kColumns[figure]);
            return published == 0 ? "" : fmt::format("{:+.1f}%", 100 * (fitted[figure] / published - 1));
        };
        fmt::print("{:<34}{:<9}{:>12.2f}{:>9}{:>+9.1f}%{:>9}{:>9}\n", run.Text("id"), run.Text("config"),
                   run.Number("time_us"), error(0), 100 * predictions.back().Error(), error(1), error(2));
        std::fflush(stdout);
    }
    PrintAccuracy("each page left out", AccuracyOf(predictions));
    return predictions;
}

} // namespace
} // namespace fractile::test

int main()
{
    using namespace fractile;
    const std::vector<test::PublishedRun> runs = test::PublishedRuns();
    std::vector<test::Prediction> predictions;
    for (const Architecture& chip : kArchitectures) {
        if (chip.RunsKernels()) {
            std::ranges::copy(test::FitArchitecture(runs, chip.version), std::back_inserter(predictions));
        }
    }
    const test::Accuracy accuracy = test::AccuracyOf(predictions);
    test::PrintAccuracy("\nall architectures, each page left out", accuracy);
    return accuracy.MeetsTargets() ? 0 : 1;
}

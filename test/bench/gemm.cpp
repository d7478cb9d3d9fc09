// The examples' tile kernels beside OpenBLAS and oneDNN, from launch to synchronise.
#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "bench/example_kernels.hpp"

namespace fractile::bench {
namespace {

constexpr int kRounds = 5;

// The least ratio to the peer.
struct Goal {
    Input input;
    double ratio;
};

constexpr Goal kHalfGoal = {kHalf, 0.92};
constexpr Goal kFloatGoal = {kFloat, 0.85};
constexpr Goal kInt8Goal = {kInt8, 0.80};

Task PeerOf(const Input& input, const GemmShape& shape)
{
    return input.type == DataType::Int8 ? OneDnnInt8Gemm(shape) : OpenBlasSgemm(shape);
}

void RaceWithChecksOnAndOff(const Goal& goal)
{
    if (const Task peer = PeerOf(goal.input, kCube)) {
        const Task kernel = VerifiedKernel(goal.input, kCube);
        const std::vector<double> seconds = Race({peer, kernel, WithChecks(false, kernel)}, kRounds);
        ReportSpeedRatio(fmt::format("{}, checks on", goal.input.name), seconds[1], seconds[0], AtLeast(goal.ratio));
        ReportSpeedRatio(fmt::format("{}, checks off", goal.input.name), seconds[2], seconds[0], AtLeast(goal.ratio));
    }
}

void RaceShape(const std::string& label, const Input& input, const GemmShape& shape, const KernelPlan& plan = {},
               std::optional<Target> target = {}, int rounds = kRounds)
{
    if (const Task peer = PeerOf(input, shape)) {
        const std::vector<double> seconds = Race({peer, VerifiedKernel(input, shape, plan)}, rounds);
        ReportSpeedRatio(fmt::format("{}, {}", input.name, label), seconds[1], seconds[0], target);
    }
}

const Benchmark kTypes("gemm", "2048 cubed on one thread, the peer's time / ours", [] {
    for (const Input& input : {kHalf, kBFloat16, kFp8, kMxFp8, kMxFp4}) {
        RaceWithChecksOnAndOff({input, kHalfGoal.ratio});
    }
    RaceWithChecksOnAndOff(kFloatGoal);
    RaceWithChecksOnAndOff(kInt8Goal);
});

const Benchmark kAwkward("gemm-awkward", "column-major B and ragged sizes, checks on, the peer's time / ours", [] {
    for (const Goal& goal : {kHalfGoal, kFloatGoal, kInt8Goal}) {
        const Target withinAFifth = AtLeast(0.8 * goal.ratio);
        RaceShape("column-major B", goal.input, {2048, 2048, 2048, true}, {}, withinAFifth);
        RaceShape("2000 x 1999 x 2001", goal.input, {2000, 1999, 2001}, {}, withinAFifth);
    }
});

const Benchmark kShapes("gemm-shapes", "other shapes as M x N x K, checks on, the peer's time / ours", [] {
    for (const Input& input : {kHalf, kInt8}) {
        const auto onlyFor = [&](const Input& chosen, double ratio) {
            return input.type == chosen.type ? std::optional(AtLeast(ratio)) : std::nullopt;
        };
        RaceShape("1 x 4096 x 4096", input, {1, 4096, 4096});
        RaceShape("1 x 4096 x 4096, column-major B", input, {1, 4096, 4096, true}, {}, onlyFor(kInt8, 0.35));
        RaceShape("64 x 4096 x 4096", input, {64, 4096, 4096});
        RaceShape("1024 batches of 64 cubed", input, {64, 64, 64, false, 1024});
        RaceShape("4096 batches of 16 cubed", input, {16, 16, 16, false, 4096}, {}, onlyFor(kHalf, 0.15));
        RaceShape("2048 cubed in tiles of 64 cubed", input, kCube, {.tileSide = 64},
                  AtLeast(input.type == DataType::Half ? 0.75 : 0.45));
        RaceShape("4096 cubed", input, {4096, 4096, 4096}, {}, onlyFor(kHalf, 0.85), 2);
    }
});

const Benchmark kAvx2(
    "gemm-avx2", "2048 cubed with both sides held to AVX2, checks on, the peer's time / ours",
    [] {
        for (const Input& input : {kHalf, kFloat, kMxFp4, kInt8}) {
            RaceShape("AVX2", input, kCube);
        }
    },
    InstructionSet::Avx2);

const Benchmark kThreads("gemm-threads", "what a second thread gains at 2048 cubed in half", [] {
    const Task peer = OpenBlasSgemm(kCube);
    if (!peer) {
        return;
    }
    const Task kernel = VerifiedKernel(kHalf, kCube);
    const Task onTwoThreads = [&] {
        CurrentOptions().threads = 2;
        kernel();
        CurrentOptions().threads = 1;
    };
    const std::vector<double> seconds = Race({peer, OpenBlasSgemm(kCube, 2), kernel, onTwoThreads}, 2 * kRounds);
    const double theirs = seconds[0] / seconds[1];
    const double ours = seconds[2] / seconds[3];
    Report("our gain / OpenBLAS's", ours / theirs, AtLeast(0.9), fmt::format("{:.2f} against {:.2f}", ours, theirs));
});

} // namespace
} // namespace fractile::bench

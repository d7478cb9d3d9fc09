// The Matmul object beside the hand-written tile kernel, its triangular policies and its planner.
#include <algorithm>
#include <span>

#include <fractile/dialect.hpp>
#include <fractile/tiling/host_planner.hpp>

#include "bench/example_kernels.hpp"
#include "host.hpp"
#include "lower/matmul/launch.hpp"

namespace fractile::bench {
namespace {

constexpr int32_t kSide = 2048;

// Blocks of `block` rows, in tiles of `tile` squared, with the K steps and the buffers of examples/matmul.asc.
TilingCase CaseOf(const MatmulConfig& config, int32_t block, int32_t tile, PolicyKind policy = PolicyKind::Default)
{
    TilingCase product;
    product.a.type = product.b.type = DataType::Half;
    product.config = config;
    product.policy = policy;
    product.coreCount = 64;
    TCubeTiling& tiling = product.tiling;
    tiling.usedCoreNum = std::min(32, kSide / block * (kSide / block));
    tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreK = kSide;
    tiling.singleCoreM = block;
    tiling.singleCoreN = block == kSide ? block : 2 * block;
    tiling.baseM = tiling.baseN = tile;
    tiling.baseK = 64;
    tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
    tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = 2;
    tiling.depthA1 = tiling.depthB1 = 4;
    return product;
}

class Problem {
public:
    // Runs the case once, and checks a row of C that its policy computes in full.
    Task Verified(const TilingCase& product) const
    {
        Task task = [this, product] { LaunchMatmul(product, {gmA_.Data(), gmB_.Data(), gmC_.Data()}); };
        aclrtMemset(gmC_.Data(), kElements * sizeof(float), 0, kElements * sizeof(float));
        task();
        const int64_t row = product.policy == PolicyKind::TrianUpper ? 0 : kSide - 1;
        const std::vector<half> left(&a_[row * kSide], &a_[row * kSide] + kSide);
        Verify(std::ranges::equal(example::Product(left, b_, 1, kSide, kSide),
                                  std::span(gmC_.Data() + row * kSide, kSide)),
               "Matmul");
        return task;
    }

private:
    static constexpr size_t kElements = size_t{kSide} * kSide;

    std::vector<half> a_ = example::Random<half>(kElements, -4, 4, 1);
    std::vector<half> b_ = example::Random<half>(kElements, -4, 4, 2);
    example::Buffer<half> gmA_{a_};
    example::Buffer<half> gmB_{b_};
    example::Buffer<float> gmC_{kElements};
};

const Benchmark kObject("matmul-object", "2048 cubed in half, checks on, Matmul's time / the example kernel's", [] {
    const Task kernel = VerifiedKernel(kHalf, {kSide, kSide, kSide});
    const Problem problem;

    // Norm loads one tile at a time, as the kernel does only with cubic tiles.
    TilingCase cubic = CaseOf(CFG_NORM, 256, 128);
    cubic.tiling.baseK = 128;
    const std::vector<double> seconds =
        Race({kernel, problem.Verified(CaseOf(CFG_MDL, 256, 256)), problem.Verified(CaseOf(CFG_NORM, 256, 256)),
              VerifiedKernel(kHalf, {kSide, kSide, kSide}, {128}), problem.Verified(cubic)});
    ReportTimeRatio("MDL, 256 x 256 x 64", seconds[1], seconds[0], AtMost(1.1));
    ReportTimeRatio("Norm, 256 x 256 x 64, with loads half as deep", seconds[2], seconds[0], AtMost(1.1));
    ReportTimeRatio("Norm, 128 x 128 x 128", seconds[4], seconds[3], AtMost(1.1));
});

const Benchmark kTriangles("matmul-triangles", "one block of 2048 cubed in tiles of 128, time / the default's", [] {
    TheDevice();
    const Problem problem;
    const auto task = [&](PolicyKind policy) { return problem.Verified(CaseOf(CFG_MDL, kSide, 128, policy)); };
    const std::vector<double> seconds =
        Race({task(PolicyKind::Default), task(PolicyKind::TrianUpper), task(PolicyKind::TrianLower)}, 5);
    ReportTimeRatio("upper triangle", seconds[1], seconds[0], AtMost(0.65));
    ReportTimeRatio("lower triangle", seconds[2], seconds[0], AtMost(0.65));
});

const Benchmark kPlan("matmul-plan", "the time of a plan / that of a 256-cubed sgemm", [] {
    const auto plan = [](int32_t side, int32_t cores, bool splitK) -> Task {
        return [=] {
            matmul_tiling::MultiCoreMatmulTiling planner;
            planner.SetDim(cores);
            planner.SetOrgShape(side, side, side);
            planner.EnableMultiCoreSplitK(splitK);
            TCubeTiling tiling;
            Verify(planner.GetTiling(tiling) == 0, "GetTiling");
        };
    };
    if (const Task peer = OpenBlasSgemm({256, 256, 256})) {
        const std::vector<double> seconds = Race({peer, plan(kSide, 32, false), plan(1 << 20, 64, true)});
        ReportTimeRatio("2048 cubed on 32 cores", seconds[1], seconds[0], AtMost(1));
        ReportTimeRatio("2^20 cubed on 64 cores, K may be split", seconds[2], seconds[0], AtMost(1));
    }
});

} // namespace
} // namespace fractile::bench

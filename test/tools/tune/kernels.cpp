// The search space and every kernel's results and synchronisation.
#include <doctest/doctest.h>

#include <map>

#include <fractile/numeric.hpp>

#include "host/record.hpp"
#include "lower/matmul/launch.hpp"
#include "lower/tiling/planner.hpp"
#include "tools/tune/reference.hpp"
#include "tools/tune/workload.hpp"

namespace fractile::tune {
namespace {

TEST_CASE("each kernel has the published number of operations")
{
    const std::map<std::string, std::array<size_t, 2>> counts = {
        {"00", {1701, 1701}}, {"02", {576, 1053}},  {"06", {2376, 3645}}, {"08", {576, 1053}},
        {"12", {481, 1265}},  {"27", {3630, 4355}}, {"43", {0, 354}}};
    for (const Kernel& kernel : AllKernels()) {
        CAPTURE(std::string(kernel.name));
        const std::array<size_t, 2>& expected = counts.at(std::string(kernel.name, 2));
        CHECK((kernel.RunsOn(2201) ? TilesOf(kernel, kernel.space, 2201).size() : 0) == expected[0]);
        CHECK(TilesOf(kernel, kernel.space, 3510).size() == expected[1]);
    }
}

// With the strides that make a padding variant the one that can run.
Problem ProblemFor(const Kernel& kernel, Problem problem)
{
    if (kernel.kind == GemmKind::OptimizedMatmul) {
        problem.k = kernel.padsA ? problem.k : 256;
        problem.n = kernel.padsB ? problem.n : 256;
    }
    problem.groupCount = kernel.IsGrouped() ? std::optional(5) : std::nullopt;
    return problem;
}

void CheckKernel(const Kernel& kernel, uint32_t architecture, const Problem& problem, const std::vector<Tile>& tiles)
{
    REQUIRE(WhyCannotRun(kernel, problem) == "");
    Workload workload(kernel, problem, architecture);
    for (const Tile& tile : tiles) {
        const TiledKernel operation = {&kernel, tile};
        INFO(operation.Name(), " on ", architecture, " at ", problem.m, "x", problem.n, "x", problem.k);
        CHECK(workload.FaultOf(operation) == "");
        CHECK(workload.Time(operation) > 0);
    }
}

TEST_CASE("every kernel is right, with no finding, at ragged and tiny shapes and on each architecture")
{
    for (const uint32_t architecture : {2201, 3510}) {
        for (const Kernel& kernel : AllKernels()) {
            if (!kernel.RunsOn(architecture)) {
                continue;
            }
            const std::vector<Tile> all = TilesOf(kernel, kernel.space, architecture);
            for (const Problem& problem : {Problem{273, 301, 555}, Problem{1, 1, 1}}) {
                CheckKernel(kernel, architecture, ProblemFor(kernel, problem),
                            {all.front(), all[all.size() / 3 + 1], all.back()});
            }
            // So many tiles that each core takes several.
            CheckKernel(kernel, architecture, ProblemFor(kernel, {390, 330, 70}), {{32, 32, 64, 32}});
        }
    }
}

TEST_CASE("a stride of 65536 needs padding, and the padded kernel is right")
{
    const Problem problem = {3, 256, 65536};
    for (const Kernel& kernel : AllKernels()) {
        if (kernel.kind == GemmKind::OptimizedMatmul) {
            CHECK(WhyCannotRun(kernel, problem).empty() == (kernel.padsA && !kernel.padsB));
        }
        if (kernel.padsA && kernel.padsB) {
            CheckKernel(kernel, 2201, {3, 17, 65536}, {{32, 128, 256, 64}});
        }
    }
}

TEST_CASE("a recording with room for a part of each core's work gives nearly the estimate of the whole")
{
    PlanRequest request;
    request.product.a.type = request.product.b.type = DataType::Half;
    request.product.coreCount = 4;
    request.shape = {512, 640, 256};
    request.tile = {32, 32, 32};
    const TilingCase product = Plan(request);
    const timing::Recording whole = timing::Record([&] { LaunchMatmul(product); });
    const size_t room = whole.cores[0].events.size() / 4;
    const timing::Recording part = timing::Record([&] { LaunchMatmul(product); }, {.mostEvents = 4 * room});
    CHECK(whole.cores[0].eventsLeftOut == 0);
    CHECK(part.cores[0].events.size() == room);
    const timing::Estimate expected = timing::EstimateOf(whole);
    const timing::Estimate estimate = timing::EstimateOf(part);
    CHECK(estimate.microseconds / expected.microseconds == doctest::Approx(1).epsilon(0.03));
    CHECK(estimate.shareOfCubePeak / expected.shareOfCubePeak == doctest::Approx(1).epsilon(0.03));
    CHECK(estimate.traffic.l2Bytes / expected.traffic.l2Bytes == doctest::Approx(1).epsilon(0.03));
}

TEST_CASE("the reference finds a single wrong element, and one that was never written")
{
    const Kernel& kernel = AllKernels().front();
    constexpr int64_t side = 100;
    std::vector<half> a(side * side);
    std::vector<half> b(a.size());
    std::vector<half> c(a.size());
    std::vector<half> scales(side);
    int64_t end = side;
    GemmArguments arguments = {};
    arguments.m = arguments.n = arguments.k = side;
    arguments.a = a.data();
    arguments.b = b.data();
    arguments.c = c.data();
    arguments.groupCount = 1;
    arguments.groupEnds = &end;
    arguments.rowScales = arguments.columnScales = scales.data();
    FillInputs(kernel, arguments);
    FillResultsWithNan(kernel, arguments);
    CHECK(FirstWrongResult(kernel, arguments).starts_with("C(0, 0) is "));
    for (int64_t index = 0; index < side * side; ++index) {
        float sum = 0;
        for (int64_t depth = 0; depth < side; ++depth) {
            sum +=
                static_cast<float>(a[index / side * side + depth]) * static_cast<float>(b[depth * side + index % side]);
        }
        c[index] = half(sum);
    }
    CHECK(FirstWrongResult(kernel, arguments) == "");
    c[98 * side + 99] = half(1000.0F);
    CHECK(FirstWrongResult(kernel, arguments).starts_with("C(98, 99) is 1000"));
}

} // namespace
} // namespace fractile::tune

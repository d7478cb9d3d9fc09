// Allocates the operands, and launches operations on them.
#include "tools/tune/workload.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "device/memory/global_memory.hpp"
#include "host/record.hpp"
#include "tools/tune/reference.hpp"

namespace fractile::tune {
namespace {

constexpr uint32_t kMostGroupsAlongK = 256;

const std::map<uint32_t, decltype(&LaunchGemm<0>)> kLaunchers = {{2201, LaunchGemm<2201>}, {3510, LaunchGemm<3510>}};

bool NeedsPadding(uint32_t stride) { return stride % 256 != 0 || stride >= 65536; }

// Running totals that end at `extent`. They are the same in every run, so that times can be compared.
void ChooseGroups(std::span<int64_t> ends, int64_t extent)
{
    std::mt19937_64 random(ends.size());
    std::ranges::generate(ends, [&] { return random() % (extent + 1); });
    std::ranges::sort(ends);
    ends.front() = 0;
    ends.back() = extent;
}

} // namespace

std::string WhyCannotRun(const Kernel& kernel, const Problem& problem)
{
    if (kernel.kind == GemmKind::GroupedMatmul && problem.groupCount > kMostGroupsAlongK) {
        return fmt::format("it takes at most {} groups", kMostGroupsAlongK);
    }
    if (kernel.kind == GemmKind::OptimizedMatmul &&
        (kernel.padsA != NeedsPadding(problem.k) || kernel.padsB != NeedsPadding(problem.n))) {
        return "another variant pads the inputs that need it at this shape";
    }
    return {};
}

void RequireFewEnoughMmads(const TiledKernel& operation, const Problem& problem)
{
    const Tile& tile = operation.tile;
    const auto cuts = [](int64_t extent, int64_t side) { return static_cast<double>(DivideUp(extent, side)); };
    const double moreCuts = problem.groupCount.value_or(1) - 1;
    const bool groupsAlongK = operation.kernel->kind == GemmKind::GroupedMatmul;
    const double down = cuts(problem.m, tile.m) + (groupsAlongK ? 0 : std::min<double>(moreCuts, problem.m));
    const double steps =
        cuts(problem.k, tile.l1K) * cuts(std::min(tile.l1K, problem.k), tile.l0K) + (groupsAlongK ? moreCuts : 0);
    if (const double mmads = down * cuts(problem.n, tile.n) * steps; mmads > timing::kMostMmads) {
        throw std::invalid_argument(fmt::format(
            "--m, --n and --k give {} about {:.3g} Mmads, and the model takes at most {:.3g}; make them smaller, or "
            "search larger tiles with --l1_m, --l1_n and --l0_k",
            operation.Name(), mmads, timing::kMostMmads));
    }
}

Workload::Workload(const Kernel& kernel, const Problem& problem, uint32_t architecture)
    : device_(architecture, {.threads = CurrentOptions().threads, .instructionSet = CurrentOptions().instructionSet}),
      launch_(kLaunchers.at(architecture))
{
    // Counted as doubles, since the products of three 32-bit extents overflow.
    const auto allocate = [&](double elements, DataType type) -> void* {
        const double bytes = elements * BitsOf(type) / 8;
        if (bytes > static_cast<double>(memory::LargestAllocation())) {
            throw std::invalid_argument(fmt::format(
                "--m, --n, --k{} give {} a matrix of {:.1f} GB, and this machine has {:.1f}; make them smaller",
                kernel.IsGrouped() ? ", --group_count" : "", kernel.name, bytes / 1e9,
                static_cast<double>(memory::LargestAllocation()) / 1e9));
        }
        return device_.Allocate<uint8_t>(static_cast<size_t>(bytes));
    };
    const auto [m, n, k] = std::array<double, 3>{1.0 * problem.m, 1.0 * problem.n, 1.0 * problem.k};
    const uint32_t groups = problem.groupCount.value_or(1);
    const bool groupsAlongK = kernel.kind == GemmKind::GroupedMatmul;
    const bool pads = kernel.kind == GemmKind::OptimizedMatmul;
    const Architecture& chip = ArchitectureOf(architecture);
    arguments_ = {.tile = {},
                  .m = problem.m,
                  .n = problem.n,
                  .k = problem.k,
                  .a = allocate(m * k, kernel.a.type),
                  .b = allocate(k * n * (groupsAlongK ? 1 : groups), kernel.b.type),
                  .c = allocate(m * n * (groupsAlongK ? groups : 1), kernel.c.type),
                  .groupCount = groups,
                  .groupEnds = static_cast<int64_t*>(allocate(groups, DataType::Int64)),
                  .zeros = allocate(std::max(m, n), kernel.a.type),
                  .columnScales = allocate(n, DataType::Half),
                  .rowScales = allocate(m, DataType::Half),
                  .paddedA = pads ? allocate(m * (k + kLongestSide), kernel.a.type) : nullptr,
                  .paddedB = pads ? allocate(k * (n + kLongestSide), kernel.b.type) : nullptr,
                  .sums = allocate(1.0 * kWorkspaceStages * chip.cubeCores * chip.BytesOf(Space::L0C), DataType::Int8)};
    ChooseGroups({arguments_.groupEnds, groups}, groupsAlongK ? problem.k : problem.m);
}

void Workload::Launch(const TiledKernel& operation) const
{
    GemmArguments arguments = arguments_;
    arguments.tile = operation.tile;
    launch_(*operation.kernel, arguments);
}

double Workload::Time(const TiledKernel& operation) const
{
    const Device::Scope scope(device_);
    return timing::EstimateOf(timing::Record([&] { Launch(operation); })).microseconds;
}

std::string Workload::FaultOf(const TiledKernel& operation)
{
    if (!std::exchange(hasInputs_, true)) {
        FillInputs(*operation.kernel, arguments_);
    }
    FillResultsWithNan(*operation.kernel, arguments_);
    device_.Run([&] { Launch(operation); });
    std::string findings;
    for (const Finding& finding : device_.TakeFindings()) {
        findings += ToText(finding);
    }
    return findings.empty() ? FirstWrongResult(*operation.kernel, arguments_) : findings;
}

} // namespace fractile::tune

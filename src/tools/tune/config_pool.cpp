// Registers every operation in turn.
#include "tools/tune/config_pool.hpp"

#include <stdexcept>

#include <fmt/format.h>

namespace fractile::tune {
namespace {

constexpr const char* kSpaceFlags[] = {"l1_m", "l1_n", "l1_k", "l0_k"};
constexpr uint32_t kDefaultGroups = 128;

Config ConfigFor(const Kernel& kernel, Flags& flags)
{
    Config config;
    Problem& problem = config.problem;
    problem.m = flags.Integer("m", 1, UINT32_MAX, problem.m);
    problem.n = flags.Integer("n", 1, UINT32_MAX, problem.n);
    problem.k = flags.Integer("k", 1, UINT32_MAX, problem.k);
    config.filters = {flags.Tensor("A"), flags.Tensor("B"), flags.Tensor("C")};
    if (kernel.IsGrouped()) {
        problem.groupCount = flags.Integer("group_count", 1, UINT16_MAX, kDefaultGroups);
    }
    if (kernel.kind == GemmKind::MatmulGelu) {
        problem.elementSize = BitsOf(flags.Type("accu_dtype", DataType::Float)) / 8;
    }
    return config;
}

bool Matches(const Config& config, const Kernel& kernel)
{
    const auto& [a, b, c] = config.filters;
    return a.value_or(kernel.a) == kernel.a && b.value_or(kernel.b) == kernel.b &&
           c.value_or(kernel.ReportedC()) == kernel.ReportedC();
}

} // namespace

ConfigPool SelectOperations(Flags& flags, uint32_t architecture)
{
    const std::string filter = flags.KernelFilter();
    ConfigPool pool;
    for (const Kernel& kernel : AllKernels()) {
        if (!kernel.RunsOn(architecture)) {
            continue;
        }
        SearchSpace space = kernel.space;
        for (size_t side = 0; side < space.size(); ++side) {
            space[side] = flags.Sizes(kSpaceFlags[side]).value_or(space[side]);
        }
        size_t selected = 0;
        for (const Tile& tile : TilesOf(kernel, space, architecture)) {
            const Operation operation = {&kernel, tile};
            if (operation.Name().find(filter) == std::string::npos) {
                continue;
            }
            if (!pool.contains(kernel.kind)) {
                pool.emplace(kernel.kind, ConfigFor(kernel, flags));
            }
            if (Config& config = pool.at(kernel.kind); Matches(config, kernel)) {
                config.operations.push_back(operation);
                ++selected;
            }
            if (selected > kMostOperationsOfKernel) {
                throw std::invalid_argument(fmt::format("--{} give {} more than {} operations; narrow them",
                                                        fmt::join(kSpaceFlags, ", --"), kernel.name,
                                                        kMostOperationsOfKernel));
            }
        }
    }
    return pool;
}

} // namespace fractile::tune

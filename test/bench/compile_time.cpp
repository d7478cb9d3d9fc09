// How long examples/matmul.asc takes to compile, and to start once it is cached.
#include <fmt/format.h>

#include "bench/harness.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

using driver::Path;

constexpr const char* kUnit = R"(
#include <iostream>
#include <random>
#include <string>
#include <vector>
)";

// The example's main without its launch, and with none of the kernel's headers or number formats.
constexpr const char* kHostAlone = R"(
#include <algorithm>
#include "host.hpp"
int main(int argc, char* argv[])
{
    using namespace example;
    const auto [m, n, k] = SizesFrom(argc, argv, {300, 340, 270});
    const std::vector<int16_t> a = Random<int16_t>(m * k, -4, 4, 1);
    const std::vector<int16_t> b = Random<int16_t>(k * n, -4, 4, 2);
    const Device device;
    const Buffer<int16_t> gmA(a);
    const Buffer<int16_t> gmB(b);
    const Buffer<float> gmC(m * n);
    device.Synchronize();
    return Verdict(Matches(gmC.Download(), Product<float>(a, b, m, n, k)));
}
)";

const Benchmark kCompile("compile", "in units of the time to compile <iostream>, <vector>, <string> and <random>", [] {
    const driver::ScratchFolder scratch;
    const Path includes = FRACTILE_INCLUDE;
    const Path examples = includes.parent_path() / "examples";
    const Path fractile = FRACTILE_COMMAND;
    const auto command = [&](const driver::Words& words) -> Task {
        const driver::Invocation invocation = {
            words, {{"CXX", "g++"}, {"FRACTILE_CACHE_DIR", scratch.Get() / "cache"}, {"CCACHE_DISABLE", "1"}}, true};
        return [invocation] { Verify(driver::Execute(invocation).status == 0, invocation.words.back()); };
    };
    const Path object = scratch.Get() / "object.o";
    const auto compile = [&](const char* name, const char* text) {
        driver::WriteFile(scratch.Get() / name, text);
        return command({"g++", "-std=gnu++17", "-O2", "-c", "-o", object, "-I", examples, "-I", includes, "-I",
                        includes / "ascend", scratch.Get() / name});
    };

    const Task cachedRun = command({fractile, "run", examples / "matmul.asc", "--", "16", "16", "16"});
    cachedRun();
    const std::vector<double> seconds =
        Race({compile("unit.cpp", kUnit), compile("host.cpp", kHostAlone),
              command({fractile, "c++", "-O2", "-c", "-o", object, examples / "matmul.asc"}), cachedRun},
             3);
    const double unit = seconds[0];
    Report("what our headers and the kernel add to the host code", (seconds[2] - seconds[1]) / unit, AtMost(2),
           fmt::format("{} against {}; a unit is {}", Duration(seconds[2]), Duration(seconds[1]), Duration(unit)));
    Report("a second `fractile run`, start to exit", seconds[3] / unit, {}, Duration(seconds[3]));
});

} // namespace
} // namespace fractile::bench

// What a small call costs in host instructions, which do not vary with the machine's load.
#include <sstream>

#include "bench/harness.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

const Benchmark kInstructions("instructions", "host instructions for each call, with its loop, by callgrind", [] {
    const driver::ScratchFolder scratch;
    const std::string file = scratch.Get() / "counts";
    const driver::Outcome outcome =
        driver::Execute({{"valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=Counted", "--dump-after=Counted",
                          "--callgrind-out-file=" + file, FRACTILE_INSTRUCTION_LOOPS},
                         {},
                         true});
    Verify(outcome.status == 0, "the loops under valgrind");
    std::istringstream lines(outcome.output);
    int calls = 0;
    int most = 0;
    std::string label;
    for (int dump = 1; lines >> calls >> most >> std::ws && std::getline(lines, label); ++dump) {
        const std::string counts = driver::ReadFile(file + "." + std::to_string(dump));
        const double total = std::stod(counts.substr(counts.rfind("totals:") + std::size("totals:")));
        Report(label, total / calls, most == 0 ? std::nullopt : std::optional(AtMost(most)));
    }
});

} // namespace
} // namespace fractile::bench

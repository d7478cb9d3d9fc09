// `fractile tune`. It keeps the command line of the vendor's tuner, so it parses its own words.
#include <algorithm>
#include <filesystem>

#include "tools/cli/commands.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/tuner.hpp"

namespace fractile::cli {
namespace {

constexpr const char* kHelp = R"(Rank tile sizes by estimated device time
Usage: fractile tune [--key=value ...]
       fractile tune FILE --param NAME=VALUE,... [OPTIONS] [-- ARGS]

The first form times the built-in GEMM operations, as mstuner_catlass does:
  --m=N --n=N --k=N     The shape (default: 256, 512, 1024)
  --kernels=TEXT        Keep operations whose name contains this
  --A= --B= --C=        Keep operations with this dtype:layout
                          dtype:  u8 int8 int32 fp16 bf16 fp32
                          layout: row column nZ zN zZ nN padding_row_major padding_column_major
  --group_count=N       Groups of the grouped kernels, 1 to 65535 (default: 128)
  --accu_dtype=DTYPE    Gives element_size for the GELU kernel (default: fp32)
  --device=N            Echoed as device_id (default: 0)
  --output=FILE         Write every case as CSV
  --arch=N              2201 or 3510 (default: 3510)
  --l1_m= --l1_n= --l1_k= --l0_k=
                        Search this SIZE, or LEAST-MOST, instead of the kernel's own range
  --verify=N            Run the N fastest for real, and check them (default: 10)
  --list                Print the names of the matching operations, and nothing else

The second builds FILE with each combination as -D flags, runs it with the checks on, and ranks those that pass:
  --param NAME=VALUE,...  A macro and its values; repeat it for each macro
  -I DIR, -D NAME[=VALUE], --arch N, --output FILE

Examples:
  fractile tune --m=256 --n=512 --k=1024 --kernels=00_basic_matmul --output=results.csv
  fractile tune matmul.asc --param BASE_M=64,128,256 --param BASE_N=128,256 -- 1024 1024 1024
)";

int Tune(const Arguments& arguments)
try {
    const std::vector<std::string>& words = arguments.rest;
    const std::vector<std::string> ours(words.begin(), std::ranges::find(words, "--"));
    if (tune::Flags(ours).WantsHelp()) {
        std::fputs(kHelp, stdout);
        return 0;
    }
    const auto isParameter = [](const std::string& word) { return word == "--param" || word.starts_with("--param="); };
    std::error_code ignored;
    if (std::ranges::any_of(ours, isParameter) ||
        (!ours.empty() && std::filesystem::is_regular_file(ours[0], ignored))) {
        return tune::TuneProgram(words) ? 0 : kExitFinding;
    }
    tune::Flags flags(words);
    return tune::TuneGemm(flags) ? 0 : kExitFinding;
} catch (const std::exception& error) {
    tune::Log(tune::Level::Error, error.what());
    return kExitUsage;
}

} // namespace

Command TuneCommand()
{
    return {.name = "tune",
            .summary = "Rank tile sizes by estimated device time",
            .examples = {"fractile tune --m=256 --n=512 --k=1024 --kernels=00_basic_matmul"},
            .rest = Rest::All,
            .run = Tune};
}

} // namespace fractile::cli

// How long the layout header takes to compile, beside CuTe. CUTLASS_DIR names the folder that has include/cute.
#include <algorithm>
#include <random>
#include <regex>

#include <fmt/format.h>
#include <sys/resource.h>

#include "bench/harness.hpp"
#include "support/vectors.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

using driver::Path;
using driver::Words;

struct Library {
    const char* header;
    const char* space;
    const char* tiler;
    const char* leaf; // how s:d is written, from the groups (separator)(s):(d)
    std::string (*nameOf)(const std::string& operation);
    Words flags;
};

std::string Capitalised(const std::string& operation)
{
    std::string name;
    for (size_t i = 0; i < operation.size(); ++i) {
        if (operation[i] != '_') {
            name += i == 0 || operation[i - 1] == '_' ? static_cast<char>(std::toupper(operation[i])) : operation[i];
        }
    }
    return name;
}

// The C++ of a static layout or of a tiler. Both libraries call their types Layout, Shape and Int.
std::string Expression(const Library& library, const std::string& text)
{
    const auto replaced = [](const std::string& in, const char* pattern, const std::string& with) {
        return std::regex_replace(in, std::regex(pattern), with);
    };
    std::string code;
    int depth = 0;
    const bool byMode = text.front() == '[';
    for (const char letter : byMode ? text.substr(1, text.size() - 2) : text) {
        depth += (letter == '(') - (letter == ')');
        code += letter == ',' && depth == 0 ? ';' : letter;
    }
    code = replaced(code, R"((^|;)(\d+):(\d+))", library.leaf);
    code = replaced(replaced(replaced(code, R"(\d+)", "Int<$&>"), R"(\()", "Shape<"), R"(\))", ">");
    code = "Layout<" + replaced(replaced(code, ":", ","), ";", ">{}, Layout<") + ">{}";
    return byMode ? fmt::format("{}({})", library.tiler, code) : code;
}

struct Workload {
    const char* label;
    const char* use; // of one result, in a function of its own; null for the header alone
    unsigned seed;   // chooses among the vectors
};

constexpr Workload kWorkloads[] = {{"50 static compositions and divides, each indexed", "{}(i)", 1},
                                   {"50 others, each indexed", "{}(i)", 2},
                                   {"50 others, each measured", "SIZE({})", 3},
                                   {"the header alone", nullptr, 0}};

// From the vectors: 26 compositions, and 8 divides of each kind.
std::string Program(const Library& library, const Workload& workload)
{
    std::map<std::string, int> wanted = {
        {"composition", 26}, {"logical_divide", 8}, {"zipped_divide", 8}, {"tiled_divide", 8}};
    std::string program = fmt::format("#include <{}>\nusing namespace {};\n#define SIZE {}\n", library.header,
                                      library.space, library.nameOf("size"));
    std::vector<test::Row> rows = workload.use != nullptr ? test::ReadVectors("algebra.tsv") : std::vector<test::Row>{};
    std::ranges::shuffle(rows, std::mt19937(workload.seed));
    int count = 0;
    for (const test::Row& row : rows) {
        if (row.at("expected") != "error" && wanted[row.at("op")]-- > 0) {
            const std::string call = fmt::format("{}({}, {})", library.nameOf(row.at("op")),
                                                 Expression(library, row.at("a")), Expression(library, row.at("b")));
            program += fmt::format("long Case{}(int i) {{ return {}; }}\n", count++,
                                   fmt::format(fmt::runtime(workload.use), call));
        }
    }
    return program;
}

double CpuSecondsOfChildren()
{
    rusage usage = {};
    getrusage(RUSAGE_CHILDREN, &usage);
    return CpuSecondsOf(usage);
}

double SecondsToCompile(const Library& library, const Workload& workload)
{
    const driver::ScratchFolder folder;
    driver::WriteFile(folder.Get() / "probe.cpp", Program(library, workload));
    Words words = {"c++", "-std=c++17", "-O2", "-w", "-c", folder.Get() / "probe.cpp", "-o", folder.Get() / "probe.o"};
    driver::Append(words, library.flags);
    const double start = CpuSecondsOfChildren();
    Verify(driver::Execute({words}).status == 0, fmt::format("a program with <{}> does not compile", library.header));
    return CpuSecondsOfChildren() - start;
}

void Run()
{
    const Path cutlass = driver::Variable("CUTLASS_DIR");
    const Path cuda = driver::Variable("CUDA_HOME").empty() ? "/usr/local/cuda" : driver::Variable("CUDA_HOME");
    if (cutlass.empty() || !exists(cutlass / "include/cute/layout.hpp") || !exists(cuda / "include")) {
        fmt::print(
            "  skipped: set CUTLASS_DIR to a folder with include/cute, and CUDA_HOME to one with CUDA's include\n");
        return;
    }
    const Library ours = {"fractile/layout.hpp", "AscendC::Te", "MakeTile",
                          "$1($2):($3)",         Capitalised,   {"-I", FRACTILE_INCLUDE}};
    const Library cute = {"cute/layout.hpp",
                          "cute",
                          "make_tile",
                          "$1$2:$3",
                          [](const std::string& name) { return name; },
                          {"-I", cutlass / "include", "-I", cuda / "include", "-I", cuda / "include/cccl"}};
    for (const Workload& workload : kWorkloads) {
        // Means of runs that take about as long in all, so that a change in the machine's speed meets both alike.
        constexpr int kOurRuns = 6;
        double ourSeconds = 0;
        double cuteSeconds = 0;
        for (int run = 0; run < kOurRuns; ++run) {
            cuteSeconds += run == kOurRuns / 2 ? SecondsToCompile(cute, workload) : 0;
            ourSeconds += SecondsToCompile(ours, workload) / kOurRuns;
        }
        ReportTimeRatio(workload.label, ourSeconds, cuteSeconds, AtMost(0.15));
    }
}

const Benchmark kBenchmark("layout-compile", "CPU time of c++ -O2, as a share of CuTe's", Run);

} // namespace
} // namespace fractile::bench

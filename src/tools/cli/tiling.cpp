// `fractile tiling`: checks tiling cases against the rules, times them, and plans one.
#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/tiling/rules.hpp>

#include "device/timing/profile.hpp"
#include "lower/tiling/describe.hpp"
#include "lower/tiling/planner.hpp"
#include "tools/cli/commands.hpp"
#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"
#include "tools/tiling/json_tree.hpp"
#include "tools/tune/tiling_search.hpp"

namespace fractile::cli {
namespace {

uint32_t ArchitectureFrom(const Arguments& arguments)
{
    const auto version = static_cast<uint32_t>(arguments.Integer("--arch", 0, UINT32_MAX, kDefaultArchitecture));
    if (!IsArchitecture(version)) {
        throw std::invalid_argument(fmt::format("--arch got {}; it takes one of {}", version, ListArchitectures()));
    }
    return version;
}

void PrintAsJson(const NamedCase& named, const Violations& violations)
{
    std::vector<std::string> ids;
    std::vector<std::string> messages;
    for (const Violation& violation : violations) {
        ids.push_back(Quoted(TextOf(violation.rule).id));
        messages.push_back(Quoted(Describe(violation)));
    }
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    fmt::print(R"({{"name": {}, "violates": [{}], "messages": [{}], "warnings": [{}]}})"
               "\n",
               Quoted(named.name), fmt::join(ids, ", "), fmt::join(messages, ", "),
               violations.unfitAsStatic ? Quoted(kUnfitAsStaticText) : "");
}

void PrintAsText(const NamedCase& named, const Violations& violations)
{
    for (const Violation& violation : violations) {
        fmt::print("{}: error: {} breaks {}\n", named.place, Quoted(named.name), Describe(violation));
    }
    if (violations.unfitAsStatic) {
        fmt::print("{}: warning: {}: {}\n", named.place, Quoted(named.name), kUnfitAsStaticText);
    }
}

int Check(const Arguments& arguments)
{
    const std::vector<NamedCase> cases = ReadCases(arguments.Text("FILE"), ArchitectureFrom(arguments));
    const bool json = arguments.Has("--json");
    size_t valid = 0;
    for (const NamedCase& named : cases) {
        const Violations violations = CheckTiling(named.product);
        valid += violations.count == 0 ? 1 : 0;
        (json ? PrintAsJson : PrintAsText)(named, violations);
    }
    if (!json) {
        fmt::print("{} of {} {} valid\n", valid, cases.size(), cases.size() == 1 ? "tiling is" : "tilings are");
    }
    return valid == cases.size() ? 0 : kExitFinding;
}

void PrintEstimate(const NamedCase& named, bool json)
{
    const timing::Estimate estimate = timing::EstimateOf(tune::RecordTiling(named.product));
    const std::string bottleneck = timing::BottleneckOf(estimate, ArchitectureOf(named.product.architecture));
    if (json) {
        fmt::print(R"({{"name": {}, "time_us": {:.3f}, "estimated": true, "cube_share": {:.4f}, "bottleneck": {}}})"
                   "\n",
                   Quoted(named.name), estimate.microseconds, estimate.shareOfCubePeak, Quoted(bottleneck));
    } else {
        fmt::print("{}: an estimated {:.3f} us, at {:.1f}% of the cube's peak\n  {}\n", Quoted(named.name),
                   estimate.microseconds, 100 * estimate.shareOfCubePeak, bottleneck);
    }
}

// A case that cannot be timed does not keep the others from it.
int Estimate(const Arguments& arguments)
{
    const bool json = arguments.Has("--json");
    int status = 0;
    for (const NamedCase& named : ReadCases(arguments.Text("FILE"), ArchitectureFrom(arguments))) {
        try {
            PrintEstimate(named, json);
        } catch (const std::exception& error) {
            if (json) {
                fmt::print(R"({{"name": {}, "time_us": null, "error": {}}})"
                           "\n",
                           Quoted(named.name), Quoted(error.what()));
            }
            fmt::print(stderr, "{}: error: {}: {}\n", named.place, Quoted(named.name), error.what());
            status = std::max(status, CheckTiling(named.product).HasErrorInKernel() ? kExitFinding : kExitUsage);
        }
    }
    return status;
}

template <class Enum>
Enum WordFrom(const std::string& flag, std::string_view text)
{
    const std::optional<Enum> value = ValueOfWord<Enum>(text);
    if (!value) {
        throw std::invalid_argument(fmt::format("{} got '{}'; it takes one of {}", flag, text, ListWords<Enum>()));
    }
    return *value;
}

// TYPE or TYPE:LAYOUT, in the words of `fractile tune`.
OperandType OperandFrom(const Arguments& arguments, const std::string& flag)
{
    const std::string text = arguments.Text(flag);
    const size_t colon = text.find(':');
    const std::string layout = colon == std::string::npos ? "row" : text.substr(colon + 1);
    const bool input = flag != "--C";
    if (layout != "row" && layout != "zN" && !(input && (layout == "column" || layout == "nZ"))) {
        throw std::invalid_argument(fmt::format("{} got the layout '{}'; it takes {}", flag, layout,
                                                input ? "row, column, zN or nZ" : "row or zN"));
    }
    return {.type = WordFrom<DataType>(flag, text.substr(0, colon)),
            .format = layout == "zN" || layout == "nZ" ? CubeFormat::NZ : CubeFormat::ND,
            .transposed = layout == "column" || layout == "nZ"};
}

PlanRequest RequestFrom(const Arguments& arguments)
{
    const auto extent = [&](const std::string& flag) {
        return static_cast<int32_t>(arguments.Integer(flag, 1, INT32_MAX, kChoose));
    };
    PlanRequest request = {.product = {.architecture = ArchitectureFrom(arguments),
                                       .a = OperandFrom(arguments, "--A"),
                                       .b = OperandFrom(arguments, "--B"),
                                       .c = OperandFrom(arguments, "--C"),
                                       .bias = {},
                                       .config = CFG_NORM,
                                       .tiling = {}},
                           .shape = {extent("--m"), extent("--n"), extent("--k")},
                           .block = {},
                           .tile = {extent("--base-m"), extent("--base-n"), extent("--base-k")},
                           .splitK = arguments.Has("--split-k")};
    TilingCase& product = request.product;
    const uint32_t cubeCores = std::max(ArchitectureOf(product.architecture).cubeCores, 1U);
    product.coreCount = static_cast<int32_t>(arguments.Integer("--cores", 1, UINT16_MAX, cubeCores));
    if (arguments.Has("--mdl")) {
        product.config = CFG_MDL;
    }
    if (arguments.Has("--scaled") || kFp4Types.Has(product.a.type)) {
        product.a.scaled = product.b.scaled = true;
        product.policy = PolicyKind::WithScale;
    }
    if (arguments.Has("--bias")) {
        product.bias.type = WordFrom<DataType>("--bias", arguments.Text("--bias"));
        product.tiling.isBias = 1;
    }
    if (SupportsInputs(product) && !SupportsOutput(product)) {
        throw std::invalid_argument(fmt::format("--C got {}: {}", WordOf(product.c.type), FRACTILE_MATMUL_OUTPUTS));
    }
    if (product.tiling.isBias == 1 && !SupportsBias(product)) {
        throw std::invalid_argument(
            fmt::format("--bias got {}: {}", WordOf(product.bias.type), FRACTILE_MATMUL_BIASES));
    }
    return request;
}

TilingCase Fastest(const PlanRequest& request)
{
    const tune::TilingSearch search = tune::SearchTilings(request);
    fmt::print(stderr, "replayed {} of {} valid tilings: an estimated {:.3f} us, against {:.3f} without --search\n",
               search.replayed, search.valid, search.fastest.microseconds, search.recipeMicroseconds);
    return search.fastest.product;
}

int PrintPlan(const Arguments& arguments)
{
    const PlanRequest request = RequestFrom(arguments);
    const TilingCase plan = arguments.Has("--search") ? Fastest(request) : Plan(request);

    // A kernel may get by with a warning, but this output is promised to pass `check`.
    if (const Violations violations = CheckTiling(plan); violations.count != 0) {
        throw PlanError("no tiling of this product is valid:" + Describe(violations));
    }
    fmt::print("{}\n", WriteCase(fmt::format("{}x{}x{}", request.shape.m, request.shape.n, request.shape.k), plan));
    return 0;
}

Command CheckCommand()
{
    return {.name = "check",
            .summary = "Lists the rules that each tiling in a file breaks.",
            .examples = {"fractile tiling check tilings.jsonl --json"},
            .parameters = {{"FILE", "JSON: one case, an array, or a case on each line; - is standard input", "",
                            Presence::Required},
                           {"--json", "Print a line of JSON for each case"},
                           {"--arch", "The architecture of cases that name none (default 3510)", "N"}},
            .run = Check};
}

Command EstimateCommand()
{
    return {.name = "estimate",
            .summary = "Estimates the device time of the Matmul object with each tiling in a file.",
            .examples = {"fractile tiling estimate tilings.jsonl --json"},
            .parameters = CheckCommand().parameters,
            .run = Estimate};
}

Command PlanCommand()
{
    return {
        .name = "plan",
        .summary = "Prints a valid tiling as one case.",
        .examples = {"fractile tiling plan --m=2048 --n=2048 --k=2048 --A=fp16 --B=fp16:column --C=fp32"},
        .parameters = {{"--m", "Rows of A and C", "N", Presence::Required},
                       {"--n", "Columns of B and C", "N", Presence::Required},
                       {"--k", "Columns of A, and rows of B", "N", Presence::Required},
                       {"--A", "Its type, and a layout of row (default), column, zN or nZ", "TYPE[:LAYOUT]",
                        Presence::Required},
                       {"--B", "As for --A", "TYPE[:LAYOUT]", Presence::Required},
                       {"--C", "Its type, and a layout of row (default) or zN", "TYPE[:LAYOUT]", Presence::Required},
                       {"--bias", "Add a bias of this type", "TYPE"},
                       {"--scaled", "A and B have MX scales, as fp4 always does"},
                       {"--mdl", "Plan for CFG_MDL, not CFG_NORM"},
                       {"--cores", "The most cores to use (default: all cube cores)", "N"},
                       {"--search", "Search for the tiling with the least estimated time"},
                       {"--split-k", "Allow K to be split among cores"},
                       {"--base-m", "Fix the rows of a tile", "N"},
                       {"--base-n", "Fix the columns of a tile", "N"},
                       {"--base-k", "Fix the depth of a tile", "N"},
                       {"--arch", "The architecture (default 3510)", "N"}},
        .run = PrintPlan};
}

} // namespace

Command TilingCommand()
{
    return {.name = "tiling",
            .summary = "Check, time and plan tilings for the Matmul object",
            .examples = {"fractile tiling plan --m=2048 --n=2048 --k=2048 --A=fp16 --B=fp16 --C=fp32",
                         "fractile tiling check tilings.jsonl"},
            .subcommands = {CheckCommand(), EstimateCommand(), PlanCommand()}};
}

} // namespace fractile::cli

// `fractile tiling`: checks tiling cases against the rules, times them, and plans one. Also writes the tiling
// header of an operator's kernel.
#include <algorithm>
#include <cmath>

#include <fractile/tiling/rules.hpp>

#include "device/timing/profile.hpp"
#include "lower/tiling/describe.hpp"
#include "lower/tiling/planner.hpp"
#include "tools/cli/commands.hpp"
#include "tools/driver/compiler.hpp"
#include "tools/driver/tiling_header.hpp"
#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"
#include "tools/tune/tiling_search.hpp"

namespace fractile::cli {
namespace {

void PrintAsJson(const NamedCase& named, const Violations& violations)
{
    Words ids;
    Words messages;
    for (const Violation& violation : violations) {
        ids.emplace_back(TextOf(violation.rule).id);
        messages.push_back(Describe(violation));
    }
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    const Words warnings(violations.unfitAsStatic ? 1 : 0, kUnfitAsStaticText);
    fmt::print("{}\n", Dump({{"name", named.name}, {"violates", ids}, {"messages", messages}, {"warnings", warnings}}));
}

void PrintAsText(const NamedCase& named, const Violations& violations)
{
    for (const Violation& violation : violations) {
        fmt::print("{}: error: {} breaks {}\n", named.place, Dump(named.name), Describe(violation));
    }
    if (violations.unfitAsStatic) {
        fmt::print("{}: warning: {}: {}\n", named.place, Dump(named.name), kUnfitAsStaticText);
    }
}

int Check(const std::vector<NamedCase>& cases, bool json)
{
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
        fmt::print("{}\n", Dump({{"name", named.name},
                                 {"time_us", std::round(estimate.microseconds * 1e3) / 1e3},
                                 {"estimated", true},
                                 {"cube_share", std::round(estimate.shareOfCubePeak * 1e4) / 1e4},
                                 {"bottleneck", bottleneck}}));
    } else {
        fmt::print("{}: an estimated {:.3f} us, at {:.1f}% of the cube's peak\n  {}\n", Dump(named.name),
                   estimate.microseconds, 100 * estimate.shareOfCubePeak, bottleneck);
    }
}

// A case that cannot be timed does not keep the others from it.
int Estimate(const std::vector<NamedCase>& cases, bool json)
{
    int status = 0;
    for (const NamedCase& named : cases) {
        try {
            PrintEstimate(named, json);
        } catch (const std::exception& error) {
            if (json) {
                fmt::print("{}\n", Dump({{"name", named.name}, {"time_us", nullptr}, {"error", error.what()}}));
            }
            fmt::print(stderr, "{}: error: {}: {}\n", named.place, Dump(named.name), error.what());
            status = std::max(status, CheckTiling(named.product).HasErrorInKernel() ? kExitFinding : kExitUsage);
        }
    }
    return status;
}

DataType TypeFrom(const std::string& option, std::string_view text)
{
    const std::optional<DataType> type = ValueOfWord<DataType>(text);
    if (!type) {
        Refuse(option, text, "one of " + ListWords<DataType>());
    }
    return *type;
}

// TYPE or TYPE:LAYOUT, in the words of `fractile tune`.
OperandType OperandFrom(const std::string& option, const std::string& text)
{
    const size_t colon = text.find(':');
    const std::string layout = colon == std::string::npos ? "row" : text.substr(colon + 1);
    const bool input = option != "--C";
    if (layout != "row" && layout != "zN" && !(input && (layout == "column" || layout == "nZ"))) {
        Refuse(option, text, input ? "a layout of row, column, zN or nZ" : "a layout of row or zN");
    }
    return {.type = TypeFrom(option, text.substr(0, colon)),
            .format = layout == "zN" || layout == "nZ" ? CubeFormat::NZ : CubeFormat::ND,
            .transposed = layout == "column" || layout == "nZ"};
}

// Fills in what depends on several options.
void CompleteProduct(TilingCase& product, const CLI::App& command)
{
    if (command.count("--cores") == 0) {
        product.coreCount = std::max<int32_t>(ArchitectureOf(product.architecture).cubeCores, 1);
    }
    product.config = command.count("--mdl") != 0 ? CFG_MDL : CFG_NORM;
    if (command.count("--scaled") != 0 || kFp4Types.Has(product.a.type)) {
        product.a.scaled = product.b.scaled = true;
        product.policy = PolicyKind::WithScale;
    }
    product.tiling.isBias = command.count("--bias");
    if (SupportsInputs(product) && !SupportsOutput(product)) {
        throw std::invalid_argument(fmt::format("--C got {}: {}", WordOf(product.c.type), FRACTILE_MATMUL_OUTPUTS));
    }
    if (product.tiling.isBias == 1 && !SupportsBias(product)) {
        throw std::invalid_argument(
            fmt::format("--bias got {}: {}", WordOf(product.bias.type), FRACTILE_MATMUL_BIASES));
    }
}

TilingCase Fastest(const PlanRequest& request)
{
    const tune::TilingSearch search = tune::SearchTilings(request);
    fmt::print(stderr, "replayed {} of {} valid tilings: an estimated {:.3f} us, against {:.3f} without --search\n",
               search.replayed, search.valid, search.fastest.microseconds, search.recipeMicroseconds);
    return search.fastest.product;
}

void PrintPlan(const PlanRequest& request, bool searches)
{
    const TilingCase plan = searches ? Fastest(request) : Plan(request);

    // A kernel may get by with a warning, but this output is promised to pass `check`.
    if (const Violations violations = CheckTiling(plan); violations.count != 0) {
        throw PlanError("no tiling of this product is valid:" + Describe(violations));
    }
    fmt::print("{}\n", WriteCase(fmt::format("{}x{}x{}", request.shape.m, request.shape.n, request.shape.k), plan));
}

void AddFileCommand(CLI::App& parent, const std::string& name, const char* summary,
                    int (*run)(const std::vector<NamedCase>& cases, bool json))
{
    const auto architecture = std::make_shared<uint32_t>(kDefaultArchitecture);
    CLI::App& command = *parent.add_subcommand(name, summary);
    command.footer(Examples({"tiling " + name + " tilings.jsonl --json"}));
    const CLI::Option* file = command.add_option("FILE")->required()->description(
        "JSON: one case, an array, or a case on each line; - is standard input");
    const CLI::Option* json = command.add_flag("--json")->description("Print a line of JSON for each case");
    AddArchitecture(command, *architecture, "The architecture of cases that name none (default: 3510)");
    command.callback(
        [=] { throw CLI::RuntimeError(run(ReadCases(file->as<std::string>(), *architecture), json->count() != 0)); });
}

void AddPlan(CLI::App& parent)
{
    const auto request = std::make_shared<PlanRequest>();
    TilingCase& product = request->product;
    CLI::App& command = *parent.add_subcommand("plan", "Print a valid tiling as one case");
    command.footer(Examples({"tiling plan --m=2048 --n=2048 --k=2048 --A=fp16 --B=fp16:column --C=fp32"}));
    const auto addOperand = [&](const char* name, OperandType& operand, const char* help) {
        AddOption(command, name, "TYPE[:LAYOUT]", help, [name, &operand](const std::string& text) {
            operand = OperandFrom(name, text);
        })->required();
    };
    AddInteger(command, "--m", request->shape.m, 1, INT32_MAX, "Rows of A and C")->required();
    AddInteger(command, "--n", request->shape.n, 1, INT32_MAX, "Columns of B and C")->required();
    AddInteger(command, "--k", request->shape.k, 1, INT32_MAX, "Columns of A, and rows of B")->required();
    addOperand("--A", product.a, "Its type, and a layout of row (default), column, zN or nZ");
    addOperand("--B", product.b, "As for --A");
    addOperand("--C", product.c, "Its type, and a layout of row (default) or zN");
    AddOption(command, "--bias", "TYPE", "Add a bias of this type",
              [&](const std::string& text) { product.bias.type = TypeFrom("--bias", text); });
    command.add_flag("--scaled")->description("A and B have MX scales, as fp4 always does");
    command.add_flag("--mdl")->description("Plan for CFG_MDL, not CFG_NORM");
    AddInteger(command, "--cores", product.coreCount, 1, UINT16_MAX, "The most cores to use (default: all cube cores)");
    command.add_flag("--search")->description("Search for the tiling with the least estimated time");
    command.add_flag("--split-k", request->splitK, "Allow K to be split among cores");
    AddInteger(command, "--base-m", request->tile.m, 1, INT32_MAX, "Fix the rows of a tile");
    AddInteger(command, "--base-n", request->tile.n, 1, INT32_MAX, "Fix the columns of a tile");
    AddInteger(command, "--base-k", request->tile.k, 1, INT32_MAX, "Fix the depth of a tile");
    AddArchitecture(command, product.architecture);
    command.callback([&command, request] {
        CompleteProduct(request->product, command);
        PrintPlan(*request, command.count("--search") != 0);
    });
}

void AddHeader(CLI::App& parent)
{
    const auto request = std::make_shared<driver::TilingHeaderRequest>();
    CLI::App& command =
        *parent.add_subcommand("header", "Print the structs in which an operator's kernel gets its tiling");
    command.footer(Examples({"tiling header AddCustom op_host/add_custom_tiling.cpp > add_custom_tiling_data.h"}));
    command.add_option("TYPE", request->operatorType, "The operator, as REGISTER_TILING_DATA_CLASS names it")
        ->required();
    command.add_option("FILE", request->sources, "Sources or headers of its host tiling")->required();
    AddInteger(command, "--key", request->key, 0, INT64_MAX, "GET_TILING_DATA reads the struct of this tiling key");
    command.add_flag("--all-keys", request->hasAllKeys, "Print the structs of all tiling keys too");
    AddPreprocessorOptions(command, request->flags);
    command.callback([request] { fmt::print("{}", driver::TilingHeader(*request)); });
}

} // namespace

void AddTiling(CLI::App& root)
{
    CLI::App& command = *root.add_subcommand(
        "tiling", "Check, time and plan tilings for the Matmul object; write an operator's tiling header");
    command.footer(
        Examples({"tiling plan --m=2048 --n=2048 --k=2048 --A=fp16 --B=fp16 --C=fp32", "tiling check tilings.jsonl"}));
    AddFileCommand(command, "check", "List the rules that each tiling in a file breaks", Check);
    AddFileCommand(command, "estimate", "Estimate the device time of the Matmul object with each tiling in a file",
                   Estimate);
    AddPlan(command);
    AddHeader(command);
    command.callback([&command] {
        if (command.get_subcommands().empty()) {
            ExitWithHelp(command);
        }
    });
}

} // namespace fractile::cli

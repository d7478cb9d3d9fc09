// `fractile tune`. Its first form keeps the flags of the vendor's tuner.
#include <algorithm>
#include <filesystem>

#include <boost/algorithm/string/trim.hpp>

#include <fractile/runtime/options.hpp>

#include "tools/cli/commands.hpp"
#include "tools/tune/interrupts.hpp"
#include "tools/tune/log.hpp"
#include "tools/tune/tuner.hpp"

namespace fractile::cli {
namespace {

constexpr const char* kBuiltInGroup = "The built-in GEMM operations, as in mstuner_catlass";

constexpr int64_t kMostJobs = 256;
constexpr int64_t kLongestTimeLimit = 1000000;

struct TuneOptions {
    tune::Selection selection;
    tune::GemmRun run;
    tune::Sweep sweep;
    std::string groupCount = "128";
    std::string accumulator = "fp32";
    std::string output;
    std::string level;
    bool lists = false;
};

template <class Value, size_t count>
Value TunerWord(const char* option, const tune::Word<Value> (&words)[count], std::string_view text)
{
    const auto* found = std::ranges::find(words, text, &tune::Word<Value>::inFlags);
    if (found == std::end(words)) {
        std::vector<const char*> known(count);
        std::ranges::transform(words, known.begin(), &tune::Word<Value>::inFlags);
        Refuse(option, text, fmt::format("one of {}, in that letter case", fmt::join(known, ", ")));
    }
    return found->value;
}

tune::TensorType TensorFrom(const std::string& option, const std::string& text)
{
    const size_t colon = text.find(':');
    return {TunerWord((option + ", before its colon,").c_str(), tune::kTypeWords, text.substr(0, colon)),
            TunerWord((option + ", after its colon,").c_str(), tune::kOrderWords,
                      colon == text.npos ? "" : text.substr(colon + 1))};
}

tune::Interval SizesFrom(const char* option, const std::string& text)
{
    const size_t dash = text.find('-');
    const uint32_t least = IntegerFrom(option, text.substr(0, dash), kFractalLines, tune::kLongestSide);
    const uint32_t most =
        dash == text.npos ? least : IntegerFrom(option, text.substr(dash + 1), least, tune::kLongestSide);
    if (least % kFractalLines != 0 || most % kFractalLines != 0) {
        Refuse(option, text, fmt::format("SIZE or LEAST-MOST, which are multiples of {}", kFractalLines));
    }
    return {least, most};
}

bool IsMadeOfNameLetters(std::string_view text)
{
    return std::ranges::all_of(text, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; });
}

void AddParameter(std::vector<tune::Parameter>& parameters, const std::string& text)
{
    const size_t equals = text.find('=');
    tune::Parameter parameter = {boost::trim_copy(text.substr(0, equals)), {}};
    for (const std::string& value : tune::SplitValues(equals == text.npos ? "" : text.substr(equals + 1))) {
        if (std::ranges::count(parameter.values, value) == 0) {
            parameter.values.push_back(value);
        }
    }
    if (parameter.Name().find_first_not_of("0123456789") != 0 || !IsMadeOfNameLetters(parameter.Name()) ||
        parameter.label.ends_with('@') || std::ranges::count(parameter.values, "") != 0) {
        Refuse("--param", text, "a name and its values, as in BASE_M=64,128,256");
    }
    if (std::ranges::count(parameters, parameter.label, &tune::Parameter::label) != 0) {
        throw std::invalid_argument(fmt::format("--param names {} twice; list all its values once", parameter.label));
    }
    parameters.push_back(std::move(parameter));
}

std::string CsvFileFrom(const std::string& given)
{
    std::string file = given.ends_with(".csv") ? given : given + ".csv";
    std::error_code ignored;
    for (const std::string& path : {given, file}) {
        if (path.ends_with('/') || std::filesystem::is_symlink(path, ignored) ||
            std::filesystem::is_directory(path, ignored)) {
            Refuse("--output", given, "the name of a CSV file, which is not a folder or a symbolic link");
        }
    }
    return file;
}

// As in the vendor's tuner, a flag of one kind of kernel is read only if that kind is selected.
bool TuneBuiltIn(const CLI::App& command, TuneOptions& options, const std::string& output)
{
    const std::vector<tune::TiledKernel> selected = tune::Select(options.selection);
    const auto isRead = [&](const char* option, bool (tune::Kernel::*reads)() const) {
        const bool read = std::ranges::any_of(selected, reads, &tune::TiledKernel::kernel);
        if (!read && command.count(option) != 0) {
            tune::Log(tune::Level::Warning, fmt::format("{} is ignored: no selected kernel reads it", option));
        }
        return read;
    };
    tune::Problem& problem = options.run.problem;
    if (isRead("--group_count", &tune::Kernel::IsGrouped)) {
        problem.groupCount = IntegerFrom("--group_count", options.groupCount, 1, UINT16_MAX);
    }
    if (isRead("--accu_dtype", &tune::Kernel::HasGelu)) {
        problem.elementSize = BitsOf(TunerWord("--accu_dtype", tune::kTypeWords, options.accumulator)) / 8;
    }
    if (options.lists) {
        std::ranges::for_each(selected, [](const tune::TiledKernel& one) { fmt::print("{}\n", one.Name()); });
        return true;
    }
    return tune::TuneGemm(selected, options.selection.architecture, options.run, output);
}

void Tune(const CLI::App& command, TuneOptions& options)
{
    tune::Sweep& sweep = options.sweep;
    const bool sweeps = command.count("FILE") != 0;
    if (sweeps == sweep.parameters.empty() || (!sweeps && !sweep.arguments.empty())) {
        throw std::invalid_argument(fmt::format(
            "{}FILE, --param and -- ARGS go together, as in `fractile tune gemm.asc --param TILE=64,128 -- 512`",
            sweeps ? fmt::format("'{}' is no flag, and ", sweep.request.source.string()) : ""));
    }
    for (const CLI::Option* option : command.parse_order()) {
        if (sweeps && option->get_group() == kBuiltInGroup) {
            throw std::invalid_argument(option->get_name() +
                                        " is for the built-in kernels, and does not go with --param");
        }
    }
    sweep.request.architecture = options.selection.architecture;
    const std::string output = options.output.empty() ? "" : CsvFileFrom(options.output);
    if (!options.level.empty()) {
        sweep.request.flags.push_back("-O" + options.level);
    }
    sweep.jobs = options.run.jobs = command.count("-j") != 0 ? options.run.jobs : CurrentOptions().threads;
    sweep.winners = options.run.winners;
    const bool isRight = sweeps ? tune::TuneProgram(sweep, output) : TuneBuiltIn(command, options, output);
    tune::EndIfInterrupted();
    if (!isRight) {
        throw CLI::RuntimeError(kExitFinding);
    }
}

void AddBuiltInOptions(CLI::App& command, TuneOptions& options)
{
    tune::Selection& selection = options.selection;
    tune::Problem& problem = options.run.problem;
    AddInteger(command, "--m", problem.m, 1, UINT32_MAX, "Rows of A and C (default: 256)");
    AddInteger(command, "--n", problem.n, 1, UINT32_MAX, "Columns of B and C (default: 512)");
    AddInteger(command, "--k", problem.k, 1, UINT32_MAX, "Columns of A, and rows of B (default: 1024)");
    AddOption(command, "--kernels", "TEXT", "Keep operations whose name contains this", [&](const std::string& text) {
        selection.name = text;
        if (!IsMadeOfNameLetters(text)) {
            Refuse("--kernels", text,
                   "part of an operation's name, made of A-Z, a-z, 0-9 and _; --list prints the names");
        }
    });
    for (auto* type = selection.types.begin(); const char* name : {"--A", "--B", "--C"}) {
        AddOption(command, name, "DTYPE:LAYOUT", "Keep operations with this operand, such as fp16:row or int8:column",
                  [name, type = type++](const std::string& text) { *type = TensorFrom(name, text); });
    }
    for (auto* sizes = selection.space.begin(); const char* name : {"--l1_m", "--l1_n", "--l1_k", "--l0_k"}) {
        AddOption(command, name, "SIZE|LEAST-MOST", "Search this instead of the kernel's own range",
                  [name, sizes = sizes++](const std::string& text) { *sizes = SizesFrom(name, text); });
    }
    command.add_option("--group_count", options.groupCount, "Groups of the grouped kernels (default: 128)")
        ->type_name("N");
    command.add_option("--accu_dtype", options.accumulator, "Gives element_size for the GELU kernel (default: fp32)");
    AddInteger(command, "--device", options.run.deviceId, INT32_MIN, INT32_MAX, "Echoed as device_id (default: 0)");
    command.add_flag("--list", options.lists, "Print the names of the matching operations, and nothing else")
        ->excludes("--output");
}

void AddProgramOptions(CLI::App& command, TuneOptions& options)
{
    tune::Sweep& sweep = options.sweep;
    command.option_defaults()->group("Your own program, built for each combination and run with the checks on");
    CLI::Option* file = AddOption(command, "FILE", "", "Your program; its own arguments follow --",
                                  [&](const std::string& text) { sweep.request.source = text; });
    command.add_option("--param")
        ->description("A macro, constant, alias or template parameter, and its values; repeat it for each")
        ->type_name("NAME=VALUE,...")
        ->take_all()
        ->each([&](const std::string& text) { AddParameter(sweep.parameters, text); });
    for (CLI::Option* option : AddPreprocessorOptions(command, sweep.request.flags)) {
        option->needs(file);
    }
    AddOptimisationOption(command, options.level)->needs(file);
    command.add_option("--expect", sweep.expected, "Drop a combination unless the program prints this")->needs(file);
    AddOption(command, "--time-limit", "SECONDS", "Drop one whose build or run takes longer (default: 300)",
              [&](const std::string& text) {
                  sweep.timeLimit = std::chrono::seconds(IntegerFrom("--time-limit", text, 1, kLongestTimeLimit));
              })
        ->needs(file);
}

} // namespace

void AddTune(CLI::App& root, const Words& passedOn)
{
    const auto options = std::make_shared<TuneOptions>();
    options->sweep.arguments = passedOn;
    CLI::App& command = *root.add_subcommand("tune", "Rank tile sizes by estimated device time");
    command.footer(Examples({"tune --m=256 --n=512 --k=1024 --kernels=00_basic_matmul --output=results.csv",
                             "tune matmul.asc --param BASE_M=64,128,256 --param BASE_N=128,256 -- 1024 1024 1024"}));
    command.option_defaults()->take_last();
    AddPath(command, "--output", "FILE", options->output, "Write every case as CSV");
    AddOption(command, "--arch", "N", "2201 or 3510 (default: 3510)", [options](const std::string& text) {
        options->selection.architecture = driver::ParseArchitecture("--arch", text);
        if (!ArchitectureOf(options->selection.architecture).RunsKernels()) {
            Refuse("--arch", text, "an architecture that runs kernels: 2201 or 3510");
        }
    });

    AddInteger(command, "-j", options->run.jobs, 1, kMostJobs, "Build, or time, N at once (default: one for each CPU)");
    command.add_flag("--timing-only", options->sweep.timingOnly,
                     "Compute no results but the winners'; the built-in kernels never do");
    AddInteger(command, "--verify", options->run.winners, 0, UINT32_MAX,
               "Of those that were only timed, run the N fastest for real (default: 10)");

    command.option_defaults()->group(kBuiltInGroup);
    AddBuiltInOptions(command, *options);

    AddProgramOptions(command, *options);
    command.callback([&command, options] { Tune(command, *options); });
}

} // namespace fractile::cli

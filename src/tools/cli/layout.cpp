// `fractile layout`: evaluates the algebra, prints frames and draws layouts.
#include <unistd.h>

#include <fractile/arch/hardware.hpp>
#include <fractile/numeric/data_type.hpp>

#include "device/report/output_file.hpp"
#include "tools/cli/commands.hpp"
#include "tools/driver/compiler.hpp"
#include "tools/driver/files.hpp"
#include "tools/layout/banks.hpp"
#include "tools/layout/calculator.hpp"
#include "tools/layout/picture.hpp"
#include "tools/tiling/case_words.hpp"

namespace fractile::cli {
namespace {

struct ShowOptions {
    std::string layout;
    std::optional<std::string> tiler;
    std::optional<std::string> swizzle;
    std::optional<std::string> workers;
    std::optional<layout::Access> access;
    const char* tilerOption = "--tile";
    bool showsBanks = false;
    layout::PlaceInUb place;
    std::string svg;
    bool coloured = isatty(STDOUT_FILENO) == 1 && driver::Variable("NO_COLOR").empty();
};

void Show(const ShowOptions& options)
{
    const DynamicLayout shown = layout::ReadLayout("LAYOUT", options.layout);
    const auto tiler =
        options.tiler ? std::optional(layout::ReadTiler(options.tilerOption, *options.tiler)) : std::nullopt;
    const auto swizzle = options.swizzle ? layout::ReadSwizzle("--swizzle", *options.swizzle) : layout::Swizzler{};
    layout::Picture picture = layout::MakePicture(shown, tiler);
    if (options.swizzle) {
        picture.title = fmt::format("Swizzle({},{},{}) o {}", swizzle.bits, swizzle.base, swizzle.shift, picture.title);
        for (layout::Cell& cell : picture.cells) {
            cell.number = swizzle(cell.number);
        }
    }
    if (options.workers) {
        layout::ShowOwners(picture, shown, tiler, layout::ReadLayout("--partition", *options.workers));
    } else if (options.showsBanks) {
        layout::ShowBanks(picture, shown, swizzle, options.place, options.access);
    }
    if (options.svg.empty()) {
        fmt::print("{}", layout::DrawForTerminal(picture, options.coloured));
        return;
    }
    report::WriteFileAtomically(options.svg, layout::DrawSvg(picture));
    for (const std::string& note : picture.notes) {
        fmt::print("{}\n", note);
    }
}

// The vendor's guide gives addresses in hexadecimal.
int64_t AddressFrom(const std::string& text)
{
    const bool isHex = text.starts_with("0x");
    uint32_t address = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data() + (isHex ? 2 : 0), last, address, isHex ? 16 : 10);
    if (error != std::errc{} || end != last || address % kLineBytes != 0) {
        Refuse("--address", text, "a multiple of 32 bytes, such as 4096 or 0x1000");
    }
    return address;
}

// Takes the words of the other commands, and the names that a kernel uses, with or without their _t.
uint32_t BitsOfType(const std::string& name)
{
    std::vector<std::string_view> words;
    for (const auto& [word, type] : kWords<DataType>) {
        if (layout::SameName(name, word)) {
            return BitsOf(type);
        }
        words.push_back(word);
    }
    for (const DataTypeFacts& type : std::span(kDataTypes).first(static_cast<size_t>(DataType::Bool))) {
        if (layout::SameName(name, type.name) || layout::SameName(name + "_t", type.name)) {
            return type.bits;
        }
    }
    Refuse("--dtype", name, fmt::format("one of {}, or a type as a kernel spells it", fmt::join(words, ", ")));
}

template <class Work>
void RunReportingRefusals(CLI::App& command, Work work)
{
    command.callback([work] {
        try {
            work();
        } catch (const LayoutError& refusal) {
            fmt::print(stderr, "fractile: error: {}\n", refusal.what());
            throw CLI::RuntimeError(kExitFinding);
        }
    });
}

CLI::Option* AddBankOptions(CLI::App& command, ShowOptions& options)
{
    CLI::Option* banks = command.add_flag("--banks", options.showsBanks, "Show the UB bank of each block of 32 bytes");
    banks->needs(AddOption(command, "--dtype", "TYPE", "The element type, such as fp16", [&](const std::string& name) {
                     options.place.elementBits = BitsOfType(name);
                 })->needs(banks));
    AddOption(command, "--arch", "N", "2201 or 3510 (default: 3510)", [&](const std::string& text) {
        options.place.architecture = driver::ParseArchitecture("--arch", text);
        if (ArchitectureOf(options.place.architecture).ubBanks.groups == 0) {
            Refuse("--arch", text, "an architecture whose banks are published: 2201 or 3510");
        }
    })->needs(banks);
    AddOption(command, "--address", "BYTES", "Where the tile starts in UB (default: 0)", [&](const std::string& text) {
        options.place.address = AddressFrom(text);
    })->needs(banks);
    const auto access = [&](const std::string& text) {
        using enum layout::Access;
        options.access = text == "row" ? Rows : text == "column" ? Columns : Tiles;
        if (options.access == Tiles) {
            options.tiler = text;
            options.tilerOption = "--access";
        }
    };
    AddOption(command, "--access", "WHAT", "Count the conflicts if one call takes a row, a column, or a tiler's tile",
              access)
        ->needs(banks)
        ->excludes("--tile");
    return banks;
}

void AddShow(CLI::App& parent)
{
    const auto options = std::make_shared<ShowOptions>();
    CLI::App& command = *parent.add_subcommand(
        "show", "Draw a layout's offsets, owners or UB banks as a grid: mode 0 down, the others across");
    command.footer(Examples({"layout show '((2,2),(4,2)):((4,8),(1,16))'",
                             "layout show \"$(fractile layout frame NZ 32 48)\" --tile '(32,16)' --svg nz.svg",
                             "layout show '(8,6):(6,1)' --partition '(2,3):(3,1)'",
                             "layout show '(16,128):(128,1)' --banks --dtype fp16 --access column"}));
    command.add_option("LAYOUT", options->layout, "Such as (4,8):(8,1)")->type_name("")->required();
    AddPath(command, "--svg", "FILE", options->svg, "Write an SVG picture instead");
    AddOption(command, "--tile", "TILER", "Mark the tiles of a shape such as (2,4), or of any tiler",
              [options](const std::string& text) { options->tiler = text; });
    AddOption(command, "--swizzle", "B,M,S", "Pass each offset through Swizzle<B,M,S>",
              [options](const std::string& text) { options->swizzle = text; });
    CLI::Option* partition = AddOption(command, "--partition", "WORKERS",
                                       "Show the worker who owns each element, or each tile, as in LocalPartition",
                                       [options](const std::string& text) { options->workers = text; });
    AddBankOptions(command, *options)->excludes(partition);
    AddOption(command, "--color", "WHEN", "auto (the default), always or never", [options](const std::string& when) {
        if (when != "auto" && when != "always" && when != "never") {
            Refuse("--color", when, "auto, always or never");
        }
        options->coloured = when == "auto" ? options->coloured : when == "always";
    })->excludes("--svg");
    RunReportingRefusals(command, [options] { Show(*options); });
}

void AddFrame(CLI::App& parent)
{
    struct FrameOptions {
        std::string pattern;
        Words extents;
        size_t c0 = 0;
    };
    const auto options = std::make_shared<FrameOptions>();
    CLI::App& command = *parent.add_subcommand("frame", "Print the layout that MakeFrameLayout gives");
    command.footer(Examples({"layout frame NZ 33 40 --dtype fp16", "layout frame ZN 4 64 64 --c0 32"}));
    command.add_option("PATTERN", options->pattern, "Such as NZ, ZN, ND or NC1HWC0")->type_name("")->required();
    command.add_option("EXTENTS", options->extents, "[BATCHES] ROWS COLUMNS, or those of an image")
        ->type_name("")
        ->required();
    AddOption(command, "--dtype", "TYPE", "Take C0 from an element type, such as fp16 or int8",
              [options](const std::string& name) { options->c0 = ElementsPerLine(BitsOfType(name)); });
    AddInteger(command, "--c0", options->c0, 1, INT32_MAX,
               "The elements in one line of a fractal (default: the pattern's)")
        ->excludes("--dtype");
    RunReportingRefusals(command, [options] {
        std::vector<int64_t> extents(options->extents.size());
        std::ranges::transform(options->extents, extents.begin(),
                               [](const std::string& text) { return IntegerFrom("EXTENTS", text, 1, INT64_MAX); });
        fmt::print("{}\n", layout::TextOf(layout::Frame(options->pattern, options->c0, extents)));
    });
}

} // namespace

void AddLayout(CLI::App& root)
{
    CLI::App& command = *root.add_subcommand("layout", "Evaluate the layout algebra, print frames and draw layouts");
    command.footer(Examples({"layout zipped_divide '(8,6):(6,1)' '(4,2)'", "layout complement 4:2 24",
                             "layout show '(4,8):(8,1)' --tile '(2,4)'"}));
    // One option for each word, since CLI11 would split a list's [4:1,8:2] at its comma.
    const auto words = std::make_shared<Words>();
    const auto add = [words](const std::string& word) { words->push_back(word); };
    AddOption(command, "OP", "", ("One of these, with its operands:" + layout::ListOperations()).c_str(), add);
    AddOption(command, "A", "", "The first operand. A layout is SHAPE:STRIDE, such as (2,(3,4)):(1,(2,6))", add);
    AddOption(command, "B", "", "The second. A tiler is a layout, a shape, or a list such as [4:1,8:2]", add);
    AddOption(command, "C", "", "The third", add);
    AddShow(command);
    AddFrame(command);
    for (CLI::App* subcommand : command.get_subcommands(std::function<bool(CLI::App*)>())) {
        subcommand->preparse_callback([&command](size_t) {
            if (command.count("OP") != 0) {
                throw std::invalid_argument("layout takes an operation, `show` or `frame`, and only one of them");
            }
        });
    }
    RunReportingRefusals(command, [&command, words] {
        if (!words->empty()) {
            fmt::print("{}\n", layout::Calculate(words->front(), {words->begin() + 1, words->end()}));
        } else if (command.get_subcommands().empty()) {
            throw std::invalid_argument("layout needs an operation, `show` or `frame`; see `fractile layout --help`");
        }
    });
}

} // namespace fractile::cli

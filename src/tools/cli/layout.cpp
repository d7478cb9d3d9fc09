// `fractile layout`: evaluates the algebra, prints frames and draws layouts.
#include <stdexcept>

#include <fmt/format.h>
#include <unistd.h>

#include <fractile/arch/hardware.hpp>
#include <fractile/numeric/data_type.hpp>

#include "tools/cli/commands.hpp"
#include "tools/driver/files.hpp"
#include "tools/layout/calculator.hpp"
#include "tools/layout/picture.hpp"
#include "tools/tiling/case_words.hpp"

namespace fractile::cli {
namespace {

constexpr const char* kOperands[] = {"A", "B", "C"};
constexpr const char* kExtents[] = {"EXTENT1", "EXTENT2", "EXTENT3", "EXTENT4", "EXTENT5"};

void Evaluate(const Arguments& arguments)
{
    if (!arguments.Has("OP")) {
        throw std::invalid_argument("layout needs an operation, `show` or `frame`; see `fractile layout --help`");
    }
    std::vector<std::string> operands;
    for (const char* name : kOperands) {
        if (arguments.Has(name)) {
            operands.push_back(arguments.Text(name));
        }
    }
    fmt::print("{}\n", layout::Calculate(arguments.Text("OP"), operands));
}

bool IsColoured(const Arguments& arguments)
{
    const std::string when = arguments.Text("--color", "auto");
    if (when != "auto" && when != "always" && when != "never") {
        throw std::invalid_argument(fmt::format("--color got '{}'; it takes auto, always or never", when));
    }
    return when == "always" || (when == "auto" && isatty(STDOUT_FILENO) == 1 && driver::Variable("NO_COLOR").empty());
}

void Show(const Arguments& arguments)
{
    const DynamicLayout shown = layout::ReadLayout("LAYOUT", arguments.Text("LAYOUT"));
    std::optional<DynamicTiler> tiler;
    if (arguments.Has("--tile")) {
        tiler = layout::ReadTiler("--tile", arguments.Text("--tile"));
    }
    layout::Picture picture = layout::MakePicture(shown, tiler);
    if (arguments.Has("--swizzle")) {
        const layout::Swizzler swizzle = layout::ReadSwizzle("--swizzle", arguments.Text("--swizzle"));
        picture.title = fmt::format("Swizzle({},{},{}) o {}", swizzle.bits, swizzle.base, swizzle.shift, picture.title);
        for (layout::Cell& cell : picture.cells) {
            cell.offset = swizzle(cell.offset);
        }
    }
    if (arguments.Has("--svg")) {
        driver::WriteFile(arguments.Text("--svg"), layout::DrawSvg(picture));
    } else {
        fmt::print("{}", layout::DrawForTerminal(picture, IsColoured(arguments)));
    }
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
    for (const DataTypeFacts& type : std::span(kDataTypes).first(kDataTypeCount - 1)) {
        if (layout::SameName(name, type.name) || layout::SameName(name + "_t", type.name)) {
            return type.bits;
        }
    }
    throw std::invalid_argument(fmt::format("--dtype got '{}'; it takes one of {}, or a type as a kernel spells it",
                                            name, fmt::join(words, ", ")));
}

void Frame(const Arguments& arguments)
{
    if (arguments.Has("--dtype") && arguments.Has("--c0")) {
        throw std::invalid_argument("--dtype and --c0 both set C0; give one of them");
    }
    const int64_t c0 = arguments.Has("--dtype") ? kLineBytes * 8 / BitsOfType(arguments.Text("--dtype"))
                                                : arguments.Integer("--c0", 1, INT32_MAX);
    std::vector<int64_t> extents;
    for (const char* name : kExtents) {
        if (arguments.Has(name)) {
            extents.push_back(arguments.Integer(name, 1, INT64_MAX));
        }
    }
    fmt::print("{}\n", layout::TextOf(layout::Frame(arguments.Text("PATTERN"), c0, extents)));
}

template <void (*Run)(const Arguments&)>
int ReportingRefusals(const Arguments& arguments)
try {
    Run(arguments);
    return 0;
} catch (const LayoutError& refusal) {
    fmt::print(stderr, "fractile: error: {}\n", refusal.what());
    return kExitFinding;
}

Command ShowCommand()
{
    return {.name = "show",
            .summary = "Draw a layout's offsets as a grid: mode 0 down, the others across",
            .examples = {"fractile layout show '((2,2),(4,2)):((4,8),(1,16))'",
                         "fractile layout show \"$(fractile layout frame NZ 32 48)\" --tile '(32,16)' --svg nz.svg"},
            .parameters = {{"LAYOUT", "Such as (4,8):(8,1)", "", Presence::Required},
                           {"--svg", "Write an SVG picture instead", "FILE"},
                           {"--tile", "Mark the tiles of a shape such as (2,4), or of any tiler", "TILER"},
                           {"--swizzle", "Pass each offset through Swizzle<B,M,S>", "B,M,S"},
                           {"--color", "auto (the default), always or never", "WHEN"}},
            .run = ReportingRefusals<Show>};
}

Command FrameCommand()
{
    return {.name = "frame",
            .summary = "Print the layout that MakeFrameLayout gives",
            .examples = {"fractile layout frame NZ 33 40 --dtype fp16", "fractile layout frame ZN 4 64 64 --c0 32"},
            .parameters = {{"PATTERN", "Such as NZ, ZN, ND or NC1HWC0", "", Presence::Required},
                           {kExtents[0], "Rows; of three extents, batches", "", Presence::Required},
                           {kExtents[1], "Columns; of three extents, rows", "", Presence::Required},
                           {kExtents[2], "Of three extents, columns"},
                           {kExtents[3], "For an image pattern"},
                           {kExtents[4], "For NC1HWC0"},
                           {"--dtype", "Take C0 from an element type, such as fp16 or int8", "TYPE"},
                           {"--c0", "The elements in one line of a fractal (default: the pattern's)", "N"}},
            .run = ReportingRefusals<Frame>};
}

} // namespace

Command LayoutCommand()
{
    return {.name = "layout",
            .summary = "Evaluate the layout algebra, print frames and draw layouts",
            .examples = {"fractile layout zipped_divide '(8,6):(6,1)' '(4,2)'", "fractile layout complement 4:2 24",
                         "fractile layout show '(4,8):(8,1)' --tile '(2,4)'"},
            .parameters = {{"OP", "One of these, with its operands:" + layout::ListOperations()},
                           {kOperands[0], "The first operand. A layout is SHAPE:STRIDE, such as (2,(3,4)):(1,(2,6))"},
                           {kOperands[1], "The second. A tiler is a layout, a shape, or a list such as [4:1,8:2]"},
                           {kOperands[2], "The third"}},
            .run = ReportingRefusals<Evaluate>,
            .subcommands = {ShowCommand(), FrameCommand()}};
}

} // namespace fractile::cli

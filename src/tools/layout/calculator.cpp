// The table of operations that the command line can evaluate.
#include "tools/layout/calculator.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/layout.hpp>

namespace fractile::layout {
namespace {

namespace Te = AscendC::Te;
using algebra::Kind;
using algebra::LayoutOp;
using algebra::Node;
using algebra::Parser;
using algebra::Tree;
using Operands = std::vector<std::string>;

template <class Read>
auto Parse(const std::string& role, std::string_view text, const Read& read)
try {
    Parser parser(text);
    return read(parser);
} catch (const LayoutError& error) {
    throw std::invalid_argument(role + ", " + error.what());
}

int64_t ReadInteger(const std::string& role, std::string_view text, int64_t least)
{
    return Parse(role, text, [&](Parser& parser) { return parser.Integer(least); });
}

DynamicLayout ReadA(const Operands& operands) { return ReadLayout("A", operands[0]); }
DynamicLayout ReadB(const Operands& operands) { return ReadLayout("B", operands[1]); }

std::string CoordinateText(const Node* coordinate)
{
    std::ostringstream text;
    algebra::WriteNumbers(text, coordinate, &Node::extent);
    return text.str();
}

Tree ReadCoordinate(const std::string& text, bool takesMarks = false)
{
    return Parse("COORD", text, [&](Parser& parser) { return parser.Coordinate(takesMarks); });
}

void RequireInside(const Node* coordinate, const Node* layout)
{
    if (coordinate->kind != Kind::Leaf) {
        algebra::RequireFit(coordinate, layout);
        for (int mode = 0; mode < RankOf(layout); ++mode) {
            RequireInside(ModeOf(coordinate, mode), ModeOf(layout, mode));
        }
    } else if (coordinate->extent >= algebra::SizeOf(layout)) {
        detail::Refuse("the coordinate %s does not fit %s: it must be less than the size",
                       CoordinateText(coordinate).c_str(), algebra::ShortText(layout).Get());
    }
}

int64_t OffsetInside(const Tree& coordinate, const DynamicLayout& layout)
{
    RequireInside(coordinate.Root(), layout.Nodes().Root());
    return algebra::OffsetAt(coordinate.Root(), layout.Nodes().Root());
}

template <LayoutOp Call>
std::string Unary(const Operands& operands)
{
    return TextOf(algebra::Apply<Call>(ReadA(operands)));
}

template <LayoutOp Call>
std::string ByTiler(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    return TextOf(algebra::Apply<Call>(a, ReadTiler("TILER", operands[1])));
}

template <LayoutOp Call>
std::string ByLayout(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    return TextOf(algebra::Apply<Call>(a, ReadB(operands)));
}

template <LayoutOp Call>
std::string ByInteger(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    return TextOf(algebra::Apply<Call>(a, ReadInteger("N", operands[1], 1)));
}

template <LayoutOp Whole, LayoutOp ByMode>
std::string ByProfile(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    return TextOf(operands.size() > 1 ? algebra::Apply<ByMode>(a, ReadTiler("PROFILE", operands[1]))
                                      : algebra::Apply<Whole>(a));
}

DynamicLayout ReadShape(const std::string& text)
{
    return DynamicLayout(Parse("SHAPE", text, [](Parser& parser) { return parser.ShapeOrLayout(); }));
}

template <LayoutOp Call>
std::string OfShape(const Operands& operands)
{
    const DynamicLayout shape = ReadShape(operands[0]);
    return TextOf(algebra::Apply<Call>(shape, operands.size() > 1 ? ReadInteger("N", operands[1], 1) : 1));
}

std::string TileToShape(const Operands& operands)
{
    const DynamicLayout block = ReadA(operands);
    const DynamicLayout shape = ReadShape(operands[1]);
    Tree sizes{};
    for (int mode = 0; mode < shape.Rank(); ++mode) {
        sizes.AddLeaf(shape.Mode(mode).Size(), algebra::LeavesOf(shape.Mode(mode).Nodes().Root()).Root()->stride);
    }
    Tree target{};
    target.AddFlat(sizes);
    return TextOf(algebra::Apply<LayoutOp::TileToShape>(block, DynamicLayout(target)));
}

template <algebra::Edit How>
std::string OfRange(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    const int64_t begin = ReadInteger("BEGIN", operands[1], 0);
    return TextOf(algebra::EditedLayout(How, begin, ReadInteger("END", operands[2], 0), a, nullptr));
}

std::string Replace(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    const size_t mode = ReadInteger("MODE", operands[1], 0);
    return TextOf(
        algebra::EditedLayout(algebra::Edit::Splice, mode, mode + 1, a, ReadLayout("B", operands[2]).Nodes().Root()));
}

template <detail::Pick Which>
std::string OfMarks(const Operands& operands)
{
    const Tree coordinate = ReadCoordinate(operands[0], true);
    const DynamicLayout a = ReadLayout("A", operands[1]);
    const std::string modes = TextOf(DynamicLayout(algebra::PickedTree(Which, coordinate, a.Nodes())));
    return Which == detail::Pick::Marked ? fmt::format("{} at {}", modes, OffsetInside(coordinate, a)) : modes;
}

std::string Complement(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    return TextOf(Te::Complement(a, operands.size() > 1 ? ReadInteger("M", operands[1], 1) : 1));
}

std::string Crd2Idx(const Operands& operands)
{
    const DynamicLayout a = ReadLayout("A", operands[1]);
    return TextOf(algebra::OffsetAt(ReadCoordinate(operands[0]).Root(), a.Nodes().Root()));
}

std::string Idx2Crd(const Operands& operands)
{
    Tree index{};
    index.AddLeaf(1, ReadInteger("INDEX", operands[0], 0));
    LayoutOp operation = LayoutOp::Idx2Crd;
    const Tree layout = Parse("SHAPE", operands[1], [&](Parser& parser) {
        const Tree tree = parser.ShapeOrLayout();
        operation = parser.HadStride() ? LayoutOp::Offset2Crd : LayoutOp::Idx2Crd;
        return tree;
    });
    return CoordinateText(algebra::EvaluateKnown(operation, layout, index).Root());
}

std::string LocalTile(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    const DynamicLayout divided = Te::ZippedDivide(a, ReadTiler("TILER", operands[1]));
    return fmt::format("{} at {}", TextOf(divided.Mode(0)), OffsetInside(ReadCoordinate(operands[2]), divided.Mode(1)));
}

std::string LocalPartition(const Operands& operands)
{
    const DynamicLayout a = ReadA(operands);
    const DynamicLayout workers = ReadLayout("WORKERS", operands[1]);
    const int64_t worker = ReadInteger("WORKER", operands[2], 0);
    if (!Te::IsCompact(workers) || worker >= workers.Size()) {
        detail::Refuse("LocalPartition got worker %lld of %s; the workers must map one-to-one onto [0, %lld), and it "
                       "must be one of them",
                       detail::Printable(worker), TextOf(workers).c_str(), detail::Printable(workers.Size()));
    }
    Tree grid{};
    const int tuple = grid.Open(Kind::ByMode);
    for (int mode = 0; mode < workers.Rank(); ++mode) {
        grid.AddLeaf(workers.Mode(mode).Size(), 1);
    }
    grid.Close(tuple);
    const DynamicLayout divided = Te::ZippedDivide(a, DynamicTiler(grid));
    return fmt::format("{} at {}", TextOf(divided.Mode(1)), divided.Mode(0)(Te::RightInverse(workers)(worker)));
}

std::string Swizzle(const Operands& operands)
{
    const Swizzler swizzle = ReadSwizzle("B,M,S", operands[0]);
    return TextOf(swizzle(ReadInteger("OFFSET", operands[1], 0)));
}

struct Entry {
    std::string_view name;
    std::string_view operands; // one that is optional is in brackets
    std::string (*calculate)(const Operands& operands);
};

constexpr Entry kEntries[] = {
    {"flatten", "A", Unary<LayoutOp::Flatten>},
    {"coalesce", "A [PROFILE]", ByProfile<LayoutOp::Coalesce, LayoutOp::CoalesceModes>},
    {"filter", "A [PROFILE]", ByProfile<LayoutOp::Filter, LayoutOp::FilterModes>},
    {"filter_zeros", "A", Unary<LayoutOp::FilterZeros>},
    {"nullspace", "A", Unary<LayoutOp::Nullspace>},
    {"right_inverse", "A", Unary<LayoutOp::RightInverse>},
    {"left_inverse", "A", Unary<LayoutOp::LeftInverse>},
    {"complement", "A [M]", Complement},
    {"composition", "A TILER", ByTiler<LayoutOp::Composition>},
    {"logical_divide", "A TILER", ByTiler<LayoutOp::LogicalDivide>},
    {"zipped_divide", "A TILER", ByTiler<LayoutOp::ZippedDivide>},
    {"tiled_divide", "A TILER", ByTiler<LayoutOp::TiledDivide>},
    {"flat_divide", "A TILER", ByTiler<LayoutOp::FlatDivide>},
    {"logical_product", "A TILER", ByTiler<LayoutOp::LogicalProduct>},
    {"zipped_product", "A TILER", ByTiler<LayoutOp::ZippedProduct>},
    {"tiled_product", "A TILER", ByTiler<LayoutOp::TiledProduct>},
    {"flat_product", "A TILER", ByTiler<LayoutOp::FlatProduct>},
    {"blocked_product", "A B", ByLayout<LayoutOp::BlockedProduct>},
    {"raked_product", "A B", ByLayout<LayoutOp::RakedProduct>},
    {"tile_to_shape", "A SHAPE[:ORDER]", TileToShape},
    {"make_ordered_layout", "SHAPE[:ORDER]", OfShape<LayoutOp::MakeOrderedLayout>},
    {"make_layout_like", "A", Unary<LayoutOp::MakeLayoutLike>},
    {"domain_distribute", "SHAPE N", OfShape<LayoutOp::DomainDistribute>},
    {"upcast", "A N", ByInteger<LayoutOp::Upcast>},
    {"downcast", "A N", ByInteger<LayoutOp::Downcast>},
    {"max_common_layout", "A B", ByLayout<LayoutOp::MaxCommonLayout>},
    {"max_common_vector", "A B",
     [](const Operands& operands) { return TextOf(Te::MaxCommonVector(ReadA(operands), ReadB(operands))); }},
    {"max_alignment", "A", [](const Operands& operands) { return TextOf(Te::MaxAlignment(ReadA(operands))); }},
    {"append", "A B", [](const Operands& operands) { return TextOf(Te::Append(ReadA(operands), ReadB(operands))); }},
    {"prepend", "A B", [](const Operands& operands) { return TextOf(Te::Prepend(ReadA(operands), ReadB(operands))); }},
    {"replace", "A MODE B", Replace},
    {"group", "A BEGIN END", OfRange<algebra::Edit::Group>},
    {"take", "A BEGIN END", OfRange<algebra::Edit::Take>},
    {"slice", "COORD A", OfMarks<detail::Pick::Marked>},
    {"dice", "COORD A", OfMarks<detail::Pick::Unmarked>},
    {"local_tile", "A TILER COORD", LocalTile},
    {"local_partition", "A WORKERS WORKER", LocalPartition},
    {"crd2idx", "COORD A", Crd2Idx},
    {"idx2crd", "INDEX SHAPE[:STRIDE]", Idx2Crd},
    {"swizzle", "B,M,S OFFSET", Swizzle},
    {"rank", "A", [](const Operands& operands) { return TextOf(ReadA(operands).Rank()); }},
    {"size", "A", [](const Operands& operands) { return TextOf(ReadA(operands).Size()); }},
    {"cosize", "A", [](const Operands& operands) { return TextOf(ReadA(operands).Cosize()); }},
    {"is_injective", "A", [](const Operands& operands) { return TextOf(Te::IsInjective(ReadA(operands))); }},
    {"is_compact", "A", [](const Operands& operands) { return TextOf(Te::IsCompact(ReadA(operands))); }},
    {"is_congruent", "A B",
     [](const Operands& operands) { return TextOf(Te::IsCongruent(ReadA(operands), ReadB(operands))); }},
};

std::string NormalisedName(std::string_view name)
{
    std::string letters;
    for (const unsigned char letter : name) {
        if (letter != '_' && letter != '-') {
            letters += static_cast<char>(std::tolower(letter));
        }
    }
    return letters;
}

} // namespace

bool SameName(std::string_view a, std::string_view b) { return NormalisedName(a) == NormalisedName(b); }

DynamicLayout ReadLayout(const std::string& role, const std::string& text)
{
    return DynamicLayout(Parse(role, text, [](Parser& parser) { return parser.Layout(); }));
}

DynamicTiler ReadTiler(const std::string& role, const std::string& text)
{
    return DynamicTiler(Parse(role, text, [](Parser& parser) { return parser.Tiler(); }));
}

int64_t Swizzler::operator()(int64_t offset) const
{
    return static_cast<int64_t>(algebra::Swizzled(offset, bits, base, shift));
}

Swizzler ReadSwizzle(const std::string& role, const std::string& text)
{
    Swizzler swizzle = {};
    const char* next = text.c_str();
    for (int* number : {&swizzle.bits, &swizzle.base, &swizzle.shift}) {
        const auto [end, error] = std::from_chars(next + std::strspn(next, " "), text.c_str() + text.size(), *number);
        next = end + std::strspn(end, " \r");
        if (error != std::errc{} || *next++ != (number == &swizzle.shift ? '\0' : ',')) {
            throw std::invalid_argument(fmt::format("{} got '{}'; it takes three numbers, such as 3,0,3", role, text));
        }
    }
    if (!algebra::IsSwizzle(swizzle.bits, swizzle.base, swizzle.shift)) {
        detail::Refuse("Swizzle<%d,%d,%d>: " FRACTILE_SWIZZLE_RULE, swizzle.bits, swizzle.base, swizzle.shift);
    }
    return swizzle;
}

std::string ListOperations()
{
    std::string lines;
    for (const Entry& entry : kEntries) {
        lines += fmt::format("\n  {} {}", entry.name, entry.operands);
    }
    return lines;
}

std::string Calculate(const std::string& operation, const Operands& operands)
{
    const auto* entry =
        std::ranges::find_if(kEntries, [&](const Entry& next) { return SameName(next.name, operation); });
    if (entry == std::end(kEntries)) {
        throw std::invalid_argument(
            fmt::format("there is no operation '{}'; there are{}", operation, ListOperations()));
    }
    const int64_t most = std::ranges::count(entry->operands, ' ') + 1;
    const int64_t least = entry->operands.find(" [") == std::string_view::npos ? most : most - 1;
    if (std::ssize(operands) < least || std::ssize(operands) > most) {
        throw std::invalid_argument(fmt::format("{} takes {}, but got {} operand{}; put each in quotes", entry->name,
                                                entry->operands, operands.size(), operands.size() == 1 ? "" : "s"));
    }
    return entry->calculate(operands);
}

} // namespace fractile::layout

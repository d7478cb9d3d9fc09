// Holds docs/reference/vector-reference.md to the table of vector operations.
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <fractile/vector/table/require.hpp>

#include "generated_page.hpp"

namespace fractile::vector {
namespace {

constexpr const char* kIntroduction = R"(# Vector reference

Every vector operation, with its element types on each architecture. [Vector cores](vector-cores.md) and
[Registers](registers.md) explain the calls, and [Numbers](numbers.md) their results. This page is generated from the
rows in `include/fractile/vector/table/`.

- `s`, `u` and `f` are signed, unsigned and floating-point types of so many bits: `f16` is `half`, and `f64` is `double`.
  `bf16` is `bfloat16_t`, `c32` and `c64` are complex, `hif8` is `hifloat8_t`, and `e4m3` and its kin are the
  [8- and 4-bit floats](numbers.md#formats).
- `f16→f32` has sources of the first type and a destination of the second.
- Types in brackets are taken with a count, but not with a mask and repeats.
- Cycles are those of one repeat or register, for 16-bit and for 32-bit elements. "×2" holds for integers.
)";

constexpr const char* kShortNames[] = {"s4",   "s8",   "u8",   "s16", "u16",  "s32",  "u32",  "s64",
                                       "u64",  "f16",  "bf16", "f32", "e4m3", "e5m2", "e8m0", "hif8",
                                       "e2m1", "e1m2", "bool", "f64", "c32",  "c64",  "other"};
static_assert(std::size(kShortNames) == kDataTypeCount);

constexpr const char* kModeNames[] = {"none", "rint", "floor", "ceil", "round", "trunc", "odd", "hybrid"};

std::string Joined(const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, " ")); }

template <class Visit>
void ForPairs(const Visit& visit)
{
    for (size_t src = 0; src < kDataTypeCount; ++src) {
        for (size_t dst = 0; dst < kDataTypeCount; ++dst) {
            const std::string name = fmt::format("{}→{}", kShortNames[src], kShortNames[dst]);
            visit(static_cast<DataType>(dst), static_cast<DataType>(src), name);
        }
    }
}

std::string Listed(Types types, Types without = {})
{
    std::vector<std::string> same;
    std::vector<std::string> mixed;
    ForPairs([&](DataType dst, DataType src, const std::string& name) {
        if (types.Has(dst, src) && !without.Has(dst, src)) {
            dst == src ? same.emplace_back(kShortNames[static_cast<size_t>(src)]) : mixed.emplace_back(name);
        }
    });
    same.insert(same.end(), mixed.begin(), mixed.end());
    return Joined(same);
}

std::string Code(std::string_view name) { return name == "_" ? "" : fmt::format("`{}`", name); }

std::string Text(Cycles cycles)
{
    return fmt::format("{}{}{}", cycles.ofNarrow,
                       cycles.ofWide == cycles.ofNarrow ? "" : fmt::format("; {}", cycles.ofWide),
                       cycles.integerFactor == 1 ? "" : fmt::format(" ×{}", cycles.integerFactor));
}

std::string CallsOnTensors()
{
    std::string text = "\n## On tensors\n\n| Call | With a scalar | In C | 2201 | Cycles | 3510 | Cycles "
                       "|\n|---|---|---|---|--:|---|--:|\n";
    for (const Row& row : kEveryRow) {
        const std::string on2201 = Listed(row.types[Column::Tensors2201]);
        const std::string counts = Listed(row.types[Column::Counts3510], row.types[Column::Repeats3510]);
        std::string on3510 = Listed(row.types[Column::Repeats3510]);
        on3510 += counts.empty() ? "" : fmt::format("{}[{}]", on3510.empty() ? "" : " ", counts);
        if (!on2201.empty() || !on3510.empty()) {
            text += fmt::format("| {} | {} | {} | {} | {} | {} | {} |\n", Code(row.onTensors.name),
                                TakesScalar(row.shape) ? "yes" : "", Code(row.onTensors.cName), on2201,
                                on2201.empty() ? "" : Text(row.onTensors.cycles), on3510,
                                on3510.empty() ? "" : Text(row.onRegisters.cycles));
        }
    }
    return text;
}

std::string CallsOnRegisters()
{
    std::string text = "\n## On registers\n\n| Call | In C | Types | Cycles |\n|---|---|---|--:|\n";
    for (const Row& row : kEveryRow) {
        if (const Types types = row.types[Column::Registers3510]; !types.IsEmpty()) {
            text += fmt::format("| {} | {} | {} | {} |\n", Code(row.onRegisters.name), Code(row.onRegisters.cName),
                                Listed(types), Text(row.onRegisters.cycles));
        }
    }
    return text;
}

std::string ModesIn(Column column, DataType dst, DataType src)
{
    std::vector<std::string> names;
    for (size_t mode = 0; mode < std::size(kModeNames) && Takes(Op::Cast, column, dst, src); ++mode) {
        if (RoundModesOf(column, dst, src).Has(static_cast<fractile::vector::RoundMode>(mode))) {
            names.emplace_back(kModeNames[mode]);
        }
    }
    constexpr std::string_view kFive = "rint floor ceil round trunc";
    std::string text = Joined(names);
    const size_t five = text.find(kFive);
    return five == std::string::npos ? text : text.replace(five, kFive.size(), "five");
}

// How many values of RegLayout a Cast of registers has: 2 or 4, or 1 where none is needed.
uint32_t LayoutsOf(DataType dst, DataType src)
{
    return BitsOf(dst) > BitsOf(src) ? BitsOf(dst) / BitsOf(src) : BitsOf(src) / BitsOf(dst);
}

std::string Casts()
{
    std::string text = R"(
## Cast

Each cell lists the values of `RoundMode`: "rint" is `CAST_RINT`, and "five" is rint, floor, ceil, round and trunc. An
empty cell is a pair that does not exist there. `s32→f16` multiplies by the scale of `SetDeqScale`, whatever the mode.
The last two columns are for the `CastTrait` of registers.

| Pair | 2201 | 3510 | Registers | `RegLayout`s | Needs a `SatMode` |
|---|---|---|---|--:|---|
)";
    ForPairs([&](DataType dst, DataType src, const std::string& name) {
        const std::string on3510 = ModesIn(Column::Counts3510, dst, src);
        const std::string onRegisters = ModesIn(Column::Registers3510, dst, src);
        const bool countOnly = !on3510.empty() && !Takes(Op::Cast, Column::Repeats3510, dst, src);
        if (!on3510.empty() || !onRegisters.empty()) {
            text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", name, ModesIn(Column::Tensors2201, dst, src),
                                countOnly ? "[" + on3510 + "]" : on3510, onRegisters,
                                onRegisters.empty() ? "" : std::to_string(LayoutsOf(dst, src)),
                                !onRegisters.empty() && NeedsSatMode(dst, src) ? "yes" : "");
        }
    });
    return text;
}

} // namespace
} // namespace fractile::vector

int main(int argc, char** argv)
{
    using namespace fractile::vector;
    return fractile::docs::HoldPageTo(kIntroduction + CallsOnTensors() + CallsOnRegisters() + Casts(), argc, argv);
}

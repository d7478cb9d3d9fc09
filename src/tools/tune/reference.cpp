// The rows of A and the columns of B repeat, so a plain loop over one period gives every element of C at any shape.
#include "tools/tune/reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include <fractile/numeric.hpp>

namespace fractile::tune {
namespace {

// Primes, so that a tile in the wrong place has wrong values.
constexpr int64_t kRowPeriod = 67;
constexpr int64_t kColumnPeriod = 71;

// The rows and the depth of one group. Each kind but the grouped ones has a single group.
struct Group {
    int64_t firstRow;
    int64_t endRow;
    int64_t firstDepth;
    int64_t endDepth;
    int64_t startOfB;
    int64_t startOfC;
};

std::vector<Group> GroupsOf(const Kernel& kernel, const GemmArguments& arguments)
{
    std::vector<Group> groups;
    for (int64_t index = 0; index < arguments.groupCount; ++index) {
        const int64_t start = index == 0 ? 0 : arguments.groupEnds[index - 1];
        const int64_t end = arguments.groupEnds[index];
        if (kernel.kind == GemmKind::GroupedMatmul) {
            groups.push_back({0, arguments.m, start, end, 0, index * arguments.m * arguments.n});
        } else if (end > start) {
            groups.push_back({start, end, 0, arguments.k, index * arguments.k * arguments.n, 0});
        }
    }
    return groups;
}

// A hash of both numbers, from -2 to 2.
int PseudoRandom(uint64_t first, uint64_t second)
{
    const uint64_t mixed = (first * 0x9E3779B97F4A7C15 + second) * 0xBF58476D1CE4E5B9;
    return static_cast<int>(((mixed ^ mixed >> 29) * 0x94D049BB133111EB >> 32) % 5) - 2;
}

// Inputs are small whole multiples of this, so every sum is exact in any order.
float UnitOf(const Kernel& kernel) { return kernel.a.type == DataType::Int8 ? 1 : 0.25F; }

int ValueOfA(int64_t row, int64_t depth) { return PseudoRandom(row % kRowPeriod, depth); }

int ValueOfB(const Group& group, int64_t depth, int64_t column)
{
    return PseudoRandom(kRowPeriod + column % kColumnPeriod, group.startOfB + depth);
}

float ScaleOf(int64_t index, int64_t period) { return static_cast<float>(1 + index % period) / 64; }

// `value` gives each element in units, from -2 to 2.
template <class Element, class Value>
void Fill(Element* matrix, Order order, float unit, int64_t rows, int64_t columns, const Value& value)
{
    std::array<Element, 5> elements;
    for (int index = 0; index < 5; ++index) {
        elements[index] = static_cast<Element>(unit * static_cast<float>(index - 2));
    }
    const bool byRows = order == Order::Row;
    for (int64_t line = 0; line < (byRows ? rows : columns); ++line) {
        for (int64_t along = 0; along < (byRows ? columns : rows); ++along) {
            *matrix++ = elements[2 + (byRows ? value(line, along) : value(along, line))];
        }
    }
}

template <class Element>
void FillFactors(const Kernel& kernel, const GemmArguments& arguments)
{
    Fill(static_cast<Element*>(arguments.a), kernel.a.order, UnitOf(kernel), arguments.m, arguments.k, ValueOfA);
    int64_t filled = -1;
    for (const Group& group : GroupsOf(kernel, arguments)) {
        if (std::exchange(filled, group.startOfB) != group.startOfB) {
            Fill(static_cast<Element*>(arguments.b) + group.startOfB, kernel.b.order, UnitOf(kernel), arguments.k,
                 arguments.n, [&](int64_t depth, int64_t column) { return ValueOfB(group, depth, column); });
        }
    }
}

double Expected(const Kernel& kernel, const Group& group, int64_t row, int64_t column)
{
    int64_t units = 0;
    for (int64_t depth = group.firstDepth; depth < group.endDepth; ++depth) {
        units += int64_t{ValueOfA(row, depth)} * ValueOfB(group, depth, column);
    }
    const double sum = static_cast<double>(units) * UnitOf(kernel) * UnitOf(kernel);
    if (kernel.kind == GemmKind::QuantMatmul) {
        return sum * ScaleOf(column, kColumnPeriod) * ScaleOf(row, kRowPeriod);
    }
    const double x = kernel.c.type == DataType::Half ? static_cast<float>(half(static_cast<float>(sum))) : sum;
    return kernel.kind == GemmKind::MatmulGelu ? x / (1 + std::exp(-kGeluScale * (x + kGeluCubic * x * x * x))) : x;
}

template <class Element>
std::string FirstWrongOfGroup(const Kernel& kernel, const GemmArguments& arguments, const Group& group)
{
    // An epilogue rounds to half once more. A plain product is exact.
    const bool hasEpilogue = kernel.kind == GemmKind::QuantMatmul || kernel.kind == GemmKind::MatmulGelu;
    const double tolerance = hasEpilogue ? 0x1p-10 : 0;
    constexpr double smallestNormal = 0x1p-14;
    const Element* c = static_cast<const Element*>(arguments.c) + group.startOfC;
    for (int64_t first = group.firstRow; first < std::min(group.endRow, group.firstRow + kRowPeriod); ++first) {
        std::array<double, kColumnPeriod> period = {};
        for (int64_t column = 0; column < std::min(arguments.n, kColumnPeriod); ++column) {
            period[column] = Expected(kernel, group, first, column);
        }
        for (int64_t row = first; row < group.endRow; row += kRowPeriod) {
            for (int64_t column = 0; column < arguments.n; ++column) {
                const double expected = period[column % kColumnPeriod];
                const auto got = static_cast<float>(c[row * arguments.n + column]);
                const bool isClose = std::abs(got - expected) <= tolerance * (std::abs(expected) + smallestNormal);
                if (!isClose) {
                    return fmt::format("C({}, {}) is {}, and should be {}", group.startOfC / arguments.n + row, column,
                                       got, expected);
                }
            }
        }
    }
    return {};
}

} // namespace

void FillInputs(const Kernel& kernel, const GemmArguments& arguments)
{
    switch (kernel.a.type) {
    case DataType::Int8: FillFactors<int8_t>(kernel, arguments); break;
    case DataType::Half: FillFactors<half>(kernel, arguments); break;
    default: FillFactors<float>(kernel, arguments);
    }
    for (int64_t row = 0; row < arguments.m; ++row) {
        static_cast<half*>(arguments.rowScales)[row] = half(ScaleOf(row, kRowPeriod));
    }
    for (int64_t column = 0; column < arguments.n; ++column) {
        static_cast<half*>(arguments.columnScales)[column] = half(ScaleOf(column, kColumnPeriod));
    }
}

void FillResultsWithNan(const Kernel& kernel, const GemmArguments& arguments)
{
    const int64_t matrices = kernel.kind == GemmKind::GroupedMatmul ? arguments.groupCount : 1;
    std::memset(arguments.c, 0xFF, matrices * arguments.m * arguments.n * BitsOf(kernel.c.type) / 8);
}

std::string FirstWrongResult(const Kernel& kernel, const GemmArguments& arguments)
{
    const auto check = kernel.c.type == DataType::Half ? FirstWrongOfGroup<half> : FirstWrongOfGroup<float>;
    for (const Group& group : GroupsOf(kernel, arguments)) {
        if (std::string fault = check(kernel, arguments, group); !fault.empty()) {
            return fault;
        }
    }
    return {};
}

} // namespace fractile::tune

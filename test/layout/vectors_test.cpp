// Frames and slices against the vectors, and what layouts refuse at run time.
#include <doctest/doctest.h>

#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

#include "support/layouts.hpp"
#include "support/vectors.hpp"

namespace {

using namespace AscendC::Te;
using fractile::LayoutError;
using fractile::test::Row;
using fractile::test::TextOf;

// Calls `test` with the frame of a row, and says whether one of these C0 was the row's.
template <class Tag, size_t... C0s, class Test>
bool WithFrame(const char* name, const Row& row, const Test& test)
{
    const int rows = std::stoi(row.at("rows"));
    const int columns = std::stoi(row.at("cols"));
    return row.at("pattern") == name &&
           ((std::stoul(row.at("c0")) == C0s && (test(MakeFrameLayout<Tag, C0s>(rows, columns)), true)) || ...);
}

template <class Test>
void ForEachFrame(const char* file, size_t count, const Test& test)
{
    const std::vector<Row> rows = fractile::test::ReadVectors(file);
    REQUIRE(rows.size() == count);
    for (const Row& row : rows) {
        INFO(row.at("pattern"), " ", row.at("c0"), " ", row.at("rows"), " x ", row.at("cols"));
        const auto check = [&](const auto& frame) { test(row, frame); };
        const bool known =
            WithFrame<NZLayoutPtn, 8, 16, 32, 64>("NZ", row, check) ||
            WithFrame<ZNLayoutPtn, 8, 16, 32, 64>("ZN", row, check) ||
            WithFrame<ZZLayoutPtn, 2, 8, 16, 32, 64>("ZZ", row, check) || WithFrame<NNLayoutPtn, 2>("NN", row, check) ||
            WithFrame<NDLayoutPtn, 1>("ND", row, check) || WithFrame<DNLayoutPtn, 1>("DN", row, check) ||
            WithFrame<NDExtLayoutPtn, 1>("NDExt", row, check) || WithFrame<DNExtLayoutPtn, 1>("DNExt", row, check) ||
            WithFrame<ScaleANDLayoutPtn, 2>("ScaleAND", row, check) ||
            WithFrame<ScaleADNLayoutPtn, 2>("ScaleADN", row, check) ||
            WithFrame<ScaleBNDLayoutPtn, 2>("ScaleBND", row, check) ||
            WithFrame<ScaleBDNLayoutPtn, 2>("ScaleBDN", row, check);
        CHECK(known);
    }
}

Shape<int, int> PairIn(const std::string& text)
{
    return {std::stoi(text.substr(1)), std::stoi(text.substr(text.find(',') + 1))};
}

void CheckCells(const Row& row, const std::string& layout, const char* column, uint64_t number)
{
    CHECK(layout == row.at("expected"));
    CHECK(number == std::stoull(row.at(column)));
}

TEST_CASE("frames.tsv")
{
    ForEachFrame("frames.tsv", 120, [](const Row& row, const auto& frame) {
        CheckCells(row, TextOf(frame), "capacity", Capacity(frame));
    });
}

TEST_CASE("slices.tsv")
{
    ForEachFrame("slices.tsv", 79, [](const Row& row, const auto& frame) {
        std::vector<int8_t> memory(Capacity(frame));
        const auto slice =
            MakeTensor(MakeMemPtr(memory.data()), frame).Slice(PairIn(row.at("coord")), PairIn(row.at("shape")));
        CheckCells(row, TextOf(slice.Layout()), "offset", slice.Data().Get() - memory.data());
    });
}

TEST_CASE("an offset does not wrap at 32 bits")
{
    const volatile int32_t row = 536870912;
    CHECK(MakeLayout(MakeShape(536870913, 4), MakeStride(4, 1))(MakeCoord(int32_t{row}, 0)) == 2147483648);
}

TEST_CASE("layouts refuse what would lose elements")
{
    using doctest::Contains;
    CHECK_THROWS_WITH_AS(MakeFrameLayout<NNLayoutPtn>(3, 16), Contains("3 scales along K"), LayoutError);
    CHECK_THROWS_AS(MakeFrameLayout<ScaleBNDLayoutPtn>(3, 16), LayoutError);
    CHECK_THROWS_AS(MakeFrameLayout<ScaleADNLayoutPtn>(16, 3), LayoutError);
    CHECK_THROWS_WITH_AS(MakeFrameLayout<NZLayoutPtn>(-1, 16), Contains("-1"), LayoutError);
    CHECK_THROWS_AS(MakeFrameLayout<NZLayoutPtn>(INT64_MAX, INT64_MAX).Capacity(), LayoutError);
    CHECK_THROWS_WITH_AS(Squeeze<0>(MakeLayout(MakeShape(2, 8))), Contains("the extent 2"), LayoutError);
    CHECK_THROWS_WITH_AS(GetTotalRowShape(MakeFrameLayout<NDLayoutPtn>(int64_t{1} << 32, 1)), Contains("4294967296"),
                         LayoutError);
}

} // namespace

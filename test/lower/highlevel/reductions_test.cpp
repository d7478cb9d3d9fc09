// The high-level reductions and filters, against plain loops in double.
#include <algorithm>
#include <cmath>

#include "lower/highlevel/shaping.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;
using namespace fractile::test::shaping;
using Pattern::Reduce::AR;
using Pattern::Reduce::RA;

namespace {

template <class Element>
Element SumOfNeighbours(std::vector<Element> level)
{
    while (level.size() > 1) {
        std::vector<Element> next;
        for (size_t index = 0; index < level.size(); index += 2) {
            next.push_back(index + 1 == level.size() ? level[index]
                                                     : Element(float(level[index]) + float(level[index + 1])));
        }
        level = next;
    }
    return level[0];
}

template <class Element>
void CheckRowSums(uint32_t rows, uint32_t n)
{
    const auto inner = static_cast<uint32_t>(Up(n, 32 / sizeof(Element)));
    std::vector<Element> values = Dice(n).Numbers<Element>(rows * inner, -999, 999);
    for (Element& value : values) {
        value = Element(float(value) / 7);
    }
    Plant(Space::UB, values);
    Sizes sizes;
    GetSumMaxMinTmpSize(n, sizeof(Element), false, sizes.most, sizes.least);
    Sum(In<Element>(kDst), In<Element>(kSrc), sizes.Least(), {rows, inner, n});
    const auto sums = NumbersIn<Element>(kDst, rows);
    GetMeanMaxMinTmpSize(n, sizeof(Element), 4, false, sizes.most, sizes.least);
    Mean<Element, float>(In<Element>(kDst), In<Element>(kSrc), sizes.Least(), {rows, inner, n});
    const auto means = NumbersIn<Element>(kDst, rows);
    for (uint32_t row = 0; row < rows; ++row) {
        const std::vector<Element> ofRow(&values[row * inner], &values[row * inner] + n);
        double exact = 0;
        for (const Element value : ofRow) {
            exact += double(float(value)) / n;
        }
        CHECK(sums[row] == double(float(SumOfNeighbours(ofRow))));
        CHECK(std::abs(means[row] - exact) <= 2e-5 + (sizeof(Element) == 2 ? std::abs(exact) / 2048 : 0));
    }
}

using HostCall = decltype(&GetReduceSumMaxMinTmpSize);
template <class Element>
using AxisCall = void (*)(const LocalTensor<Element>&, const LocalTensor<Element>&, highlevel::Scratch, const uint32_t*,
                          bool);
using Formula = double (*)(const std::vector<double>&);

double SumOf(const std::vector<double>& x) { return std::accumulate(x.begin(), x.end(), 0.0); }
double MeanOf(const std::vector<double>& x) { return SumOf(x) / double(x.size()); }
double ProductOf(const std::vector<double>& x) { return std::accumulate(x.begin(), x.end(), 1.0, std::multiplies()); }
double GreatestOf(const std::vector<double>& x) { return std::ranges::max(x); }
double LeastOf(const std::vector<double>& x) { return std::ranges::min(x); }

// The values are whole numbers from `least` to `most`, so that every order gives the same result.
template <class Element>
void CheckAxes(std::array<AxisCall<Element>, 2> byAxis, HostCall host, ge::DataType type, Formula formula, int least,
               int most, bool isPadded = true)
{
    for (const auto shape : {std::array<uint32_t, 2>{1, 1}, {2, 3}, {3, 2}, {7, 77}, {37, 5}}) {
        const size_t pitch = isPadded ? Up(shape[1], 32 / sizeof(Element)) : shape[1];
        Plant(Space::UB, Dice(shape[0]).Numbers<Element>(shape[0] * pitch, least, most));
        const auto values = NumbersIn<Element>(kSrc, shape[0] * pitch);
        for (const size_t axis : {0, 1}) {
            Sizes sizes;
            host(ShapeOf({shape[0], shape[1]}), type, axis == 0 ? ReducePattern::RA : ReducePattern::AR, isPadded,
                 false, sizes.most, sizes.least);
            byAxis[axis](In<Element>(kDst), In<Element>(kSrc), sizes.Least(), shape.data(), isPadded);
            std::vector<double> expected;
            for (size_t kept = 0; kept < shape[1 - axis]; ++kept) {
                std::vector<double> line;
                for (size_t along = 0; along < shape[axis]; ++along) {
                    line.push_back(values[axis == 0 ? along * pitch + kept : kept * pitch + along]);
                }
                expected.push_back(static_cast<float>(formula(line)));
            }
            CHECK(NumbersIn<Element>(kDst, expected.size()) == expected);
        }
    }
}

#define CHECK_AXES(Name, Element, ...)                                                                                 \
    CheckAxes<Element>({&Name<Element, RA>, &Name<Element, AR>}, &Get##Name##MaxMinTmpSize, __VA_ARGS__)

template <class Element, class Mask>
void CheckSelect(uint32_t columns, uint32_t maskColumns)
{
    constexpr uint32_t kRows = 3;
    using Stored = std::conditional_t<std::is_same_v<Mask, bool>, uint8_t, Mask>;
    const auto mask =
        Plant(Space::UB, Dice(1).Numbers<Stored>(kRows * maskColumns, -std::is_signed_v<Mask>, 1), kSecond);
    const TensorShape shape = ShapeOf({kRows, columns});
    const TensorShape ofMask = ShapeOf({kRows, maskColumns});
    const Sizes sizes = {GetSelectWithBytesMaskMaxTmpSize(shape, ShapeOf({1}), sizeof(Element), ofMask, 1, false),
                         GetSelectWithBytesMaskMinTmpSize(shape, ShapeOf({1}), sizeof(Element), ofMask, 1, false)};
    const SelectWithBytesMaskShapeInfo info = {kRows, columns, maskColumns};
    const auto src = In<Element>(kSrc);
    PlantRamp<Element>(kRows * columns);
    Select<Element, Mask, false>(In<Element>(kDst), src, Element(-2), In<Mask>(kSecond), sizes.Least(), info);
    const auto scalarLast = NumbersIn<Element>(kDst, kRows * columns);
    SelectWithBytesMask(src, Element(-2), src, In<Mask>(kSecond), sizes.Least(), info);
    const auto scalarFirst = NumbersIn<Element>(kSrc, kRows * columns);
    for (uint32_t index = 0; index < kRows * columns; ++index) {
        const bool isSet = mask[index / columns * maskColumns + index % columns] != 0;
        CHECK((scalarLast[index] == (isSet ? -2.0 : index + 1) && scalarFirst[index] == (isSet ? index + 1 : -2.0)));
    }
}

// `pitch` counts the mask's bits or bytes from one row to the next.
template <class Element, uint32_t mode>
void CheckDropOut(const DropOutShapeInfo& info, bool hasBits, uint32_t pitch)
{
    const uint32_t count = info.firstAxis * info.srcLastAxis;
    const auto mask = Plant(Space::UB, Dice(2).Numbers<uint8_t>(1024, 0, hasBits ? 255 : 1), kSecond);
    const TensorShape shape = ShapeOf({info.firstAxis, info.srcLastAxis, info.maskLastAxis});
    const Sizes sizes = {GetDropOutMaxTmpSize(shape, sizeof(Element), false),
                         GetDropOutMinTmpSize(shape, sizeof(Element), false)};
    PlantRamp<Element>(count);
    DropOut<Element, false, mode>(In<Element>(kSrc), In<Element>(kSrc), In<uint8_t>(kSecond), sizes.Least(), 0.25F,
                                  info);
    std::vector<double> expected;
    for (uint32_t index = 0; index < count; ++index) {
        const uint32_t at = index / info.srcLastAxis * pitch + index % info.srcLastAxis;
        expected.push_back((hasBits ? mask[at / 8] >> at % 8 & 1 : mask[at]) * (index + 1) / 0.25);
    }
    CHECK(NumbersIn<Element>(kSrc, count) == expected);
}

} // namespace

TEST_CASE("Sum adds neighbours in its own type, and Mean in accType")
{
    OnBothChips([](uint32_t) {
        for (const uint32_t n : {1, 3, 64, 131, 700}) {
            CheckRowSums<float>(5, n);
            CheckRowSums<half>(3, n);
        }
        Plant(Space::UB, std::vector<half>(16, half(60000)));
        Sum(In<half>(kDst), In<half>(kSrc), Sizes{32, 32}.Least(), {1, 16, 2});
        CHECK(std::isinf(NumbersIn<half>(kDst, 1)[0]));
        Mean<half, float>(In<half>(kDst), In<half>(kSrc), Sizes{32, 32}.Least(), {1, 16, 2});
        CHECK(NumbersIn<half>(kDst, 1)[0] == 60000);
    });
    Refused(3510, "inner is 5", [] { Sum(In(kDst), In(kSrc), {2, 5, 5}); });
    Refused(3510, "n is 9", [] { Mean(In(kDst), In(kSrc), {2, 8, 9}); });
    Refused(3510, "overlaps src", [] { Sum(In(kSrc), In(kSrc), {2, 8, 8}); });

    uint32_t factor = 0;
    uint32_t extra = 0;
    Sizes sizes;
    GetMeanTmpBufferFactorSize(2, factor, extra);
    GetMeanMaxMinTmpSize(128, 2, 4, false, sizes.most, sizes.least);
    CHECK(sizes.least <= factor * 256 + extra);
}

TEST_CASE("ReduceXorSum clamps only its result")
{
    OnBothChips([](uint32_t) {
        const auto sumOf = [](const std::vector<int16_t>& values) {
            Sizes sizes;
            GetReduceXorSumMaxMinTmpSize(ShapeOf({std::ssize(values)}), 2, false, sizes.most, sizes.least);
            Plant(Space::UB, values);
            Plant(Space::UB, std::vector<int16_t>(values.size(), 1), kSecond);
            ReduceXorSum(In<int16_t>(kDst), In<int16_t>(kSrc), In<int16_t>(kSecond), sizes.Least(), values.size());
            return Contents<int16_t>(Space::UB, 1, kDst)[0];
        };
        CHECK(sumOf({30001, -29999, 30001, -29999, 4}) == 5);
        CHECK(sumOf({30000, 30000}) == 32767);
        CHECK(sumOf({-30000, -30000}) == -32768);
    });
    CHECK(Spoils(3510, kSecond,
                 [] { ReduceXorSum<int16_t, true>(In<int16_t>(kDst), In<int16_t>(kSrc), In<int16_t>(kSecond), 16); }));
}

TEST_CASE("a pattern reduces either axis of ragged matrices")
{
    OnBothChips([](uint32_t) {
        CHECK_AXES(ReduceSum, float, ge::DT_FLOAT, SumOf, -99, 99);
        CHECK_AXES(ReduceMean, float, ge::DT_FLOAT, MeanOf, -99, 99);
        CHECK_AXES(ReduceProd, float, ge::DT_FLOAT, ProductOf, 1, 2);
        CHECK_AXES(ReduceMax, half, ge::DT_FLOAT16, GreatestOf, -99, -1);
        CHECK_AXES(ReduceMin, float, ge::DT_FLOAT, LeastOf, 1, 99);
        CHECK_AXES(ReduceAny, uint8_t, ge::DT_UINT8, GreatestOf, 0, 1);
        CHECK_AXES(ReduceAll, float, ge::DT_FLOAT, LeastOf, 0, 1);
    });
    OnChip(3510, [] {
        CHECK_AXES(ReduceSum, int64_t, ge::DT_INT64, SumOf, -99, 99, false);
        CHECK_AXES(ReduceSum, uint32_t, ge::DT_UINT32, SumOf, 0, 99);
        CHECK_AXES(ReduceMax, bfloat16_t, ge::DT_BF16, GreatestOf, -99, 99, false);
        CHECK_AXES(ReduceMin, int8_t, ge::DT_INT8, LeastOf, -99, 99);
    });
    const uint32_t shape[] = {4, 5};
    const uint32_t empty[] = {0, 8};
    Refused(2201, "must start 8 apart", [&] { ReduceSum<float, AR>(In(kDst), In(kSrc), shape, false); });
    Refused(3510, "must start 8 apart", [&] { ReduceProd<float, AR>(In(kDst), In(kSrc), shape, false); });
    Refused(3510, "R axis is 0", [&] { ReduceMax<float, RA>(In(kDst), In(kSrc), empty, true); });
    Refused(3510, "must be AR or RA", [] {
        Sizes sizes;
        GetReduceSumMaxMinTmpSize(ShapeOf({8}), ge::DT_FLOAT, ReducePattern::R, true, false, sizes.most, sizes.least);
    });
    CHECK(Spoils(2201, kSrc, [&] { ReduceSum<float, RA, true>(In(kDst), In(kSrc), shape, true); }));
    CHECK(!Spoils(3510, kSrc, [&] { ReduceSum<float, RA>(In(kDst), In(kSrc), shape, true); }));
}

TEST_CASE("Select takes src0 where the mask's element is 0")
{
    OnBothChips([](uint32_t) {
        CheckSelect<half, bool>(16, 32);
        CheckSelect<float, int8_t>(32, 32);
        CheckSelect<float, uint16_t>(24, 48);
        CheckSelect<half, int32_t>(48, 48);
    });
    const auto select = [](SelectWithBytesMaskShapeInfo info) {
        return [=] { Select(In(kDst), In(kSrc), 0.0F, In<uint8_t>(kSecond), Sizes{256, 256}.Least(), info); };
    };
    Refused(2201, "srcLastAxis is 12", select({2, 12, 32}));
    Refused(2201, "maskLastAxis is 16", select({2, 16, 16}));
    Refused(2201, "srcLastAxis is 64", select({2, 64, 32}));
    CHECK(Spoils(2201, kSecond, select({2, 16, 32})));
    CHECK(!Spoils(2201, kSecond, select({2, 32, 32})));
}

TEST_CASE("DropOut reads masks of bytes and of bits, with and without padding")
{
    OnBothChips([](uint32_t) {
        CheckDropOut<float, 0>({3, 40, 40}, false, 40);
        CheckDropOut<half, 0>({3, 48, 64}, false, 64);
        CheckDropOut<float, 0>({3, 40, 5}, true, 40);
        CheckDropOut<half, 0>({3, 48, 32}, true, 256);
        CheckDropOut<float, 1>({3, 8, 32}, false, 32);
        CheckDropOut<float, 2>({3, 8, 32}, false, 8);
        CheckDropOut<float, 3>({5, 20, 32}, true, 20);
        CheckDropOut<float, 4>({3, 16, 32}, true, 256);
    });
    OnChip(3510, [] { CheckDropOut<bfloat16_t, 0>({2, 64, 8}, true, 64); });
    const auto drop = [](float keepProb, DropOutShapeInfo info) {
        return [=] { DropOut(In(kDst), In(kSrc), In<uint8_t>(kSecond), keepProb, info); };
    };
    Refused(3510, "GetDropOutMinTmpSize: typeSize is 3", [] { GetDropOutMinTmpSize(ShapeOf({8}), 3, false); });
    Refused(3510, "keepProb is 0", drop(0, {1, 32, 32}));
    Refused(3510, "for a mask of this width, is 64", drop(0.5F, {2, 64, 4}));
    Refused(3510, "rows are padded, is 40", drop(0.5F, {2, 40, 32}));
    CHECK(Spoils(3510, kSecond, drop(0.5F, {2, 16, 32})));
}

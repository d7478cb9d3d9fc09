// TopK and the Sort of plain values, against std::stable_sort.
#include <algorithm>
#include <cmath>

#include "lower/highlevel/shaping.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;
using namespace fractile::test::shaping;

namespace {

constexpr TopKConfig kRadix = {TopKAlgo::RADIX_SELECT};
constexpr TopKConfig kUnsortedLeast = {TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST, false};
constexpr SortConfig kFalling = {SortType::RADIX_SORT, true};
constexpr SortConfig kMerged = {SortType::MERGE_SORT, false};

std::vector<size_t> PlacesInOrder(const double* values, size_t count, bool descending)
{
    std::vector<size_t> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](size_t place) { return descending ? -values[place] : values[place]; });
    return places;
}

// Given indices count from 1000, and the second row is finished.
template <class Element, bool hasIndex, bool hasFinish, TopKMode mode, const TopKConfig& config = defaultTopKConfig>
void CheckTopK(uint32_t architecture, ge::DataType type, TopKInfo rows, int32_t k, bool isLargest)
{
    constexpr bool isSmall = mode == TopKMode::TOPK_NSMALL;
    Sizes sizes;
    optiling::TopkTiling tiling;
    const auto platform = PlatformOf(architecture);
    CHECK(TopKTilingFunc(platform, rows.inner, rows.outter, k, sizeof(Element), hasIndex, mode, isLargest, tiling));
    CHECK((config.algo == TopKAlgo::MERGE_SORT
               ? GetTopKMaxMinTmpSize(platform, rows.inner, rows.outter, false, hasIndex, mode, isLargest,
                                      sizeof(Element), sizes.most, sizes.least)
               : GetTopKMaxMinTmpSize(rows.inner, rows.outter, k, false, hasIndex, mode, isLargest, type, config,
                                      sizes.most, sizes.least)));
    const size_t count = size_t(rows.outter) * rows.inner;
    Plant(Space::UB, Dice(k).Numbers<Element>(count, -20, 20));
    PlantRamp<int32_t>(count, kSecond, 1000);
    Plant(Space::UB, Bytes{0, 1, 0, 0}, kFlags);
    const auto values = NumbersIn<Element>(kSrc, count);
    TopK<Element, hasIndex, hasFinish, false, mode, config>(In<Element>(kDst), In<int32_t>(kIndices), In<Element>(kSrc),
                                                            In<int32_t>(kSecond), In<bool>(kFlags), sizes.Least(), k,
                                                            tiling, rows, isLargest);
    const size_t valuePitch = isSmall ? k : Up(k, 32 / sizeof(Element));
    const size_t indexPitch = isSmall ? k : Up(k, 8);
    for (size_t row = 0; row < size_t(rows.outter); ++row) {
        std::vector<double> best;
        std::vector<double> indices;
        for (const size_t place : PlacesInOrder(&values[row * rows.inner], rows.n, isLargest)) {
            best.push_back(values[row * rows.inner + place]);
            const size_t index = place + (hasIndex ? 1000 + (isSmall ? row * rows.inner : 0) : 0);
            indices.push_back(hasFinish && row == 1 ? rows.n : double(index));
        }
        best.resize(k);
        indices.resize(k);
        CHECK(NumbersIn<Element>(kDst + row * valuePitch * sizeof(Element), k) == best);
        CHECK(NumbersIn<int32_t>(kIndices + row * indexPitch * 4, k) == indices);
    }
}

template <class Element, class Index, const SortConfig& config>
void CheckSort(ge::DataType type, uint32_t count)
{
    Sizes sizes;
    GetSortMaxMinTmpSize(ShapeOf({count}), type, ge::DT_UINT32, false, config, sizes.most, sizes.least);
    Plant(Space::UB, Dice(count).Numbers<Element>(count, std::is_unsigned_v<Element> ? 0 : -50, 200));
    PlantRamp<Index>(count, kSecond, 1000);
    const auto values = NumbersIn<Element>(kSrc, count);
    std::vector<double> sorted;
    std::vector<double> places;
    std::vector<double> indices;
    for (const size_t place : PlacesInOrder(values.data(), count, config.isDescend)) {
        sorted.push_back(values[place]);
        places.push_back(double(place));
        indices.push_back(double(1000 + place));
    }
    const auto dst = In<Element>(kDst);
    const auto src = In<Element>(kSrc);
    const auto checkAndClear = [&](const std::vector<double>& got = {}, const std::vector<double>& expected = {}) {
        CHECK(got == expected);
        CHECK(NumbersIn<Element>(kDst, count) == sorted);
        Plant(Space::UB, Bytes(8 * size_t{count}), kDst);
        Plant(Space::UB, Bytes(8 * size_t{count}), kIndices);
    };
    Sort<Element, false, config>(dst, src, count);
    checkAndClear();
    Sort<Element, false, config>(dst, src, sizes.Least(), count);
    checkAndClear();
    Sort<Element, false, config>(dst, In<uint32_t>(kIndices), src, count);
    checkAndClear(NumbersIn<uint32_t>(kIndices, count), places);
    Sort<Element, false, config>(dst, In<uint32_t>(kIndices), src, sizes.Least(), count);
    checkAndClear(NumbersIn<uint32_t>(kIndices, count), places);
    Sort<Element, Index, false, config>(dst, In<Index>(kIndices), src, In<Index>(kSecond), count);
    checkAndClear(NumbersIn<Index>(kIndices, count), indices);
    Sort<Element, Index, false, config>(dst, In<Index>(kIndices), src, In<Index>(kSecond), sizes.Least(), count);
    checkAndClear(NumbersIn<Index>(kIndices, count), indices);
}

template <const TopKConfig& config, class Element>
std::vector<int32_t> PlacesOfTop(const std::vector<Element>& values, int32_t k, bool isLargest)
{
    Plant(Space::UB, values);
    TopK<Element, false, false, false, TopKMode::TOPK_NORMAL, config>(In<Element>(kDst), In<int32_t>(kIndices),
                                                                      In<Element>(kSrc), {}, {}, k, {},
                                                                      {1, 32, int32_t(values.size())}, isLargest);
    return Contents<int32_t>(Space::UB, k, kIndices);
}

} // namespace

TEST_CASE("TopK gives the head of a stable sort of each row")
{
    constexpr TopKMode kNormal = TopKMode::TOPK_NORMAL;
    constexpr TopKMode kSmall = TopKMode::TOPK_NSMALL;
    for (const bool isLargest : {false, true}) {
        OnBothChips([&](uint32_t architecture) {
            CheckTopK<float, true, true, kNormal>(architecture, ge::DT_FLOAT, {3, 704, 700}, 45, isLargest);
            CheckTopK<half, false, false, kNormal>(architecture, ge::DT_FLOAT16, {2, 64, 33}, 5, isLargest);
            CheckTopK<half, true, false, kSmall>(architecture, ge::DT_FLOAT16, {4, 32, 17}, 17, isLargest);
        });
        OnChip(3510, [&] {
            CheckTopK<int8_t, false, false, kNormal, kRadix>(3510, ge::DT_INT8, {1, 5024, 5000}, 300, isLargest);
            CheckTopK<int64_t, true, false, kSmall, kRadix>(3510, ge::DT_INT64, {3, 32, 31}, 3, isLargest);
            CheckTopK<bfloat16_t, true, false, kNormal, kRadix>(3510, ge::DT_BF16, {2, 96, 70}, 1, isLargest);
        });
    }
}

TEST_CASE("TopK puts a NaN first at either end, and leaves a radix selection unsorted if it may")
{
    OnChip(3510, [] {
        using Places = std::vector<int32_t>;
        const std::vector<float> edges = {1, -INFINITY, -NAN, INFINITY, NAN};
        CHECK(PlacesOfTop<defaultTopKConfig>(edges, 4, true) == Places{2, 4, 3, 0});
        CHECK(PlacesOfTop<defaultTopKConfig>(std::vector<half>(edges.begin(), edges.end()), 4, false) ==
              Places{2, 4, 1, 0});
        CHECK(PlacesOfTop<kUnsortedLeast>(std::vector<uint16_t>{5, 9, 3, 5, 1, 5}, 4, true) == Places{2, 4, 0, 3});
    });
}

TEST_CASE("TopK holds a kernel to the manual's sizes")
{
    const auto top = [](int32_t k, TopKInfo rows, uint32_t dst = kDst) {
        return [=] { TopK(In(dst), In<int32_t>(kIndices), In(kSrc), {}, {}, k, {}, rows); };
    };
    Refused(3510, "multiple of 32", top(1, {1, 40, 40}));
    Refused(3510, "at most 4096", top(1, {1, 4128, 4128}));
    Refused(3510, "k <= n", top(9, {1, 32, 8}));
    Refused(3510, "overlaps src", top(1, {1, 32, 8}, kSrc));
    Refused(2201, "the tiling is empty", top(1, {1, 32, 8}));
    Refused(3510, "needs TOPK_NORMAL", [] {
        TopK<float, false, true, false, TopKMode::TOPK_NSMALL>(In(kDst), In<int32_t>(kIndices), In(kSrc), {},
                                                               In<bool>(kFlags), 1, {}, {1, 32, 32});
    });
    CHECK(Spoils(3510, kSrc, [] {
        TopK<float, false, false, true>(In(kDst), In<int32_t>(kIndices), In(kSrc), {}, {}, 1, {}, {1, 32, 32});
    }));
    TopkTiling tiling;
    CHECK(!TopKTilingFunc(PlatformOf(2201), 64, 1, 1, 4, false, TopKMode::TOPK_NSMALL, true, tiling));
    CHECK(!TopKTilingFunc(PlatformOf(2201), 64, 1, 1, 0, false, TopKMode::TOPK_NORMAL, true, tiling));
    CHECK(GetSortTmpSize(PlatformOf(2201), 128, 2) == GetSortLen<half>(128) * sizeof(half));
    CHECK(GetConcatTmpSize(PlatformOf(2201), 128, 2) == 0);
}

TEST_CASE("Sort orders plain values stably, with or without indices")
{
    OnChip(3510, [] {
        CheckSort<half, int32_t, DEFAULT_SORT_CONFIG>(ge::DT_FLOAT16, 1001);
        CheckSort<uint8_t, int64_t, kFalling>(ge::DT_UINT8, 77);
        CheckSort<uint32_t, uint32_t, kFalling>(ge::DT_UINT32, 1);
        CheckSort<float, uint32_t, kMerged>(ge::DT_FLOAT, 96);
    });
    Refused(3510, "MERGE_SORT is 40", [] { Sort<float, false, kMerged>(In(kDst), In(kSrc), 40); });
    Refused(3510, "overlaps src", [] { Sort(In(kSrc), In(kSrc), 40); });
    CHECK(Spoils(3510, kDst + 128, [] { Sort<float, false, kMerged>(In(kDst), In(kSrc), 32); }));
    CHECK(Spoils(3510, kSrc, [] { Sort<float, true>(In(kDst), In(kSrc), 32); }));
}

// The arrays and routines that every high-level call is made of, against plain loops.
#include "lower/highlevel/routine.hpp"

#include <algorithm>
#include <numeric>

#include "support/classic.hpp"

using namespace fractile;
using namespace fractile::highlevel;
using namespace fractile::test;

namespace {

constexpr uint32_t kSrc = 0;
constexpr uint32_t kDst = 32768;
constexpr uint32_t kTmp = 65536;

template <class Element>
View InUb(uint32_t offset, uint64_t size = 0)
{
    return classic::ElementsAt<Element>(AscendC::TPosition::VECCALC, offset, size);
}

// What a formula makes of `values`, which have these extents.
template <class Result, class Element, class Formula>
std::vector<Result> Computed(const std::vector<Element>& values, const Dims& extents, Formula formula)
{
    std::vector<Result> results;
    RunCleanOn(2201, KernelKind::Vector, [&] {
        Plant(Space::UB, values, kSrc);
        Routine routine("Formula");
        const Array result = formula(routine.Load("src", InUb<Element>(kSrc), extents));
        routine.Store("dst", InUb<Result>(kDst), result);
        routine.Issue();
        results = Contents<Result>(Space::UB, result.Count(), kDst);
    });
    return results;
}

void CopyOut(const Gm<float>& gm, uint32_t offset)
{
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(Bound<float>(gm), At<float>(AscendC::TPosition::VECOUT, offset), gm.Size());
}

void Double(uint32_t dst, Scratch scratch)
{
    Routine routine("Double");
    routine.Store("dst", InUb<float>(dst), routine.Load("src", InUb<float>(kSrc), {128}) * 2);
    routine.RequireApartOrSame("dst", "src");
    routine.Issue(scratch, ElementwiseScratch(128, sizeof(float)));
}

} // namespace

TEST_CASE("folds and scans of any axis equal plain loops")
{
    Dice dice(1);
    for (int trial = 0; trial < 60; ++trial) {
        const int64_t outer = dice(1, 5);
        const int64_t length = dice(1, 150);
        const int64_t inner = trial % 2 == 0 ? 1 : dice(1, 9);
        const std::vector<int32_t> values = dice.Numbers<int32_t>(outer * length * inner, -99, 99);
        std::vector<int32_t> running = values;
        std::vector<int32_t> sums(outer * inner);
        for (int64_t index = 0; index < std::ssize(values); ++index) {
            running[index] += index / inner % length != 0 ? running[index - inner] : 0;
            sums[index / inner / length * inner + index % inner] = running[index];
        }
        const Dims extents = {outer, length, inner};
        CHECK(Computed<int32_t>(values, extents, [](const Array& x) { return Fold(Op::Add, x, 1); }) == sums);
        CHECK(Computed<int32_t>(values, extents, [](const Array& x) { return Scan(Op::Add, x, 1); }) == running);
    }
}

TEST_CASE("operands broadcast, and masks combine and select")
{
    constexpr int kRows = 5;
    constexpr int kColumns = 37;
    const std::vector<float> values = Dice(2).Numbers<float>(size_t{kRows} * kColumns, -9, 9);
    std::vector<float> expected;
    for (int index = 0; index < kRows * kColumns; ++index) {
        const float x = values[index];
        const float first = values[index - index % kColumns];
        expected.push_back(first > 0 && !(x == 3) ? x * values[index % kColumns] + 1 : 7 - x);
    }
    CHECK(Computed<float>(values, {kRows, kColumns}, [](const Array& x) {
              return Where((x.Slice(1, 0, 1) > 0) & ~Equal(x, 3), MulAdd(x, x.Slice(0, 0, 1), 1), 7 - x);
          }) == expected);
}

TEST_CASE("a sort is stable in both directions, and a permutation moves each element")
{
    const std::vector<float> values = Dice(3).Numbers<float>(70, -5, 5);
    for (const bool descending : {false, true}) {
        std::vector<uint32_t> order(values.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
            return descending ? values[a] > values[b] : values[a] < values[b];
        });
        CHECK(Computed<uint32_t>(values, {70}, [&](const Array& x) { return Order(x, descending); }) == order);
        CHECK(Computed<float>(values, {70}, [&](const Array& x) { return Take(x, Order(x, descending)); })[9] ==
              values[order[9]]);
    }
    const auto moved = Computed<float>(values, {2, 5, 7}, [](const Array& x) { return x.Permuted({2, 0, 1}); });
    for (int index = 0; index < 70; ++index) {
        CHECK(moved[index % 7 * 10 + index / 7] == values[index]);
    }
}

TEST_CASE("the ranges of a walk hold exactly the bytes of its elements")
{
    Dice dice(4);
    for (int trial = 0; trial < 200; ++trial) {
        routines::Walk walk{{}, {}, 2000};
        for (int axis = dice(0, 5); axis > 0; --axis) {
            walk.extents.push_back(dice(1, 4));
            walk.strides.push_back(dice(-40, 90));
        }
        std::vector<bool> walked(8192);
        std::vector<bool> named(walked.size());
        walk.ForEach([&](int64_t at) { walked[2 * at] = walked[2 * at + 1] = true; });
        for (const units::Range& range : routines::RangesOf(0, walk, 16)) {
            range.ForEachRun([&](uint64_t start) { std::fill_n(named.begin() + int64_t(start), range.bytes, true); });
        }
        CHECK(named == walked);
    }
}

TEST_CASE("an unwritten element spoils only the results that depend on it")
{
    const Gm<float> gm(8);
    const auto rowSums = [&](int64_t rowsKept) {
        return RunOn(3510, KernelKind::Vector, [&] {
            Plant(Space::UB, std::vector<float>(7 * 8 + 7, 1.0F), kSrc);
            Routine routine("Sums");
            const Array sums = Fold(Op::Add, routine.Load("src", InUb<float>(kSrc), {8, 8}), 1).Reshaped({8});
            routine.Store("dst", InUb<float>(kDst), Where(routine.Ramp(8) < rowsKept, sums, 0));
            routine.Issue();
            CopyOut(gm, kDst);
        });
    };
    CHECK(rowSums(7).text == "");
    CHECK(gm.Values() == std::vector<float>{8, 8, 8, 8, 8, 8, 8, 0});
    CHECK(rowSums(8).Has(FindingKind::Uninitialised, "Sums"));
}

TEST_CASE("a routine that has to queue runs later")
{
    const Gm<float> gm(std::vector<float>(128, 3.0F));
    RunCleanOn(3510, KernelKind::Vector, [&] {
        AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(0);
        Double(kDst, {});
        AscendC::DataCopy(At<float>(AscendC::TPosition::VECIN, kSrc), Bound<float>(gm), 128);
        AscendC::SetFlag<AscendC::HardEvent::MTE2_V>(0);
        CopyOut(gm, kDst);
    });
    CHECK(gm.Values() == std::vector<float>(128, 6.0F));
}

TEST_CASE("scratch space must be large enough and apart, and what it held is lost")
{
    const auto scratch = [](uint32_t offset, uint32_t bytes) {
        return AscendC::LocalTensor<uint8_t>(AscendC::TPosition::VECCALC, offset, bytes);
    };
    const auto refused = [](const char* part, const Body& body) {
        RequireRefusal(2201, KernelKind::Vector, part, body);
    };
    refused("sharedTmpBuffer has 224 bytes, but this call needs 256", [&] { Double(kDst, scratch(kTmp, 224)); });
    refused("sharedTmpBuffer, from UB byte 256, overlaps src", [&] { Double(kDst, scratch(256, 256)); });
    refused("start both at the same byte", [&] { Double(kSrc + 32, scratch(kTmp, 256)); });
    refused("scratch space past the TPipe's buffers, from UB byte 0, overlaps src", [&] { Double(kDst, {}); });

    const Gm<float> gm(8);
    const auto keptAt = [&](uint32_t offset) {
        return RunOn(2201, KernelKind::Vector, [&] {
            Plant(Space::UB, std::vector<float>(128, 1.0F), kSrc);
            Plant(Space::UB, std::vector<float>(8, 5.0F), offset);
            Double(kSrc, scratch(kTmp, 1024));
            CopyOut(gm, offset);
        });
    };
    CHECK(keptAt(kTmp + 480).Has(FindingKind::Uninitialised, "Double"));
    CHECK(gm[0] != 5.0F);
    CHECK(keptAt(kTmp + 512).text == "");
}

TEST_CASE("a shape that UB cannot hold is refused")
{
    RequireRefusal(3510, KernelKind::Vector, "[4000000000, 4000000000] elements", [] {
        Routine routine("Huge");
        routine.Store("dst", InUb<float>(kDst), routine.Load("src", InUb<float>(kSrc), {4000000000, 4000000000}) + 1);
        routine.Issue();
    });
}

// The typed calls that work across lanes: how their arguments are read, and each mistake beside its corrected twin.
#include <algorithm>
#include <numeric>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using Twins = std::function<void(bool fixed)>;

constexpr KernelKind kVector = KernelKind::Vector;

constexpr TPosition kUb = TPosition::VECCALC;

// 4096 floats that count from 0, at the start of UB.
LocalTensor<float> Counting()
{
    const LocalTensor<float> numbers(kUb, 0, 4096);
    CreateVecIndex(numbers, 0.0F, 4096);
    return numbers;
}

// The n-th stretch of 16 KiB after those, which nothing has written.
template <class Element = float>
LocalTensor<Element> Spare(uint32_t n, uint32_t size = 4096)
{
    return {kUb, (n + 1) * 16384, size};
}

LocalTensor<uint32_t> OffsetsOf(const std::vector<uint32_t>& offsets)
{
    Plant(Space::UB, offsets, Spare(4).GetPhyAddr());
    return Spare<uint32_t>(4);
}

std::vector<float> Floats(const LocalTensor<float>& tensor, size_t count)
{
    return Contents<float>(Space::UB, count, tensor.GetPhyAddr());
}

TEST_CASE("the older names of the reductions take their arguments in their own orders")
{
    RunCleanOn(2201, kVector, [] {
        const LocalTensor<float> x = Counting();
        const LocalTensor<float> y = Spare(0);
        const uint64_t firstTwo[2] = {3, 0};
        WholeReduceSum(y, x, 2, 3, 1, 1, 8);
        CHECK(Floats(y, 3) == std::vector<float>{1, 129, 257});
        RepeatReduceSum(y, x, 2, 3, 0, 1, 1, 4);
        CHECK(Floats(y, 2) == std::vector<float>{3, 99});
        WholeReduceMin(y, x, firstTwo, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        CHECK(Floats(y, 2) == std::vector<float>{0, 64});
        BlockReduceMax(y, x, 1, 12, 1, 2, 8);
        CHECK(Floats(y, 2) == std::vector<float>{7, 19});
        PairReduceSum(y, x, 1, 3, 1, 1, 8);
        CHECK(Floats(y, 2) == std::vector<float>{1, 2});
    });
}

TEST_CASE("scalar code reads a sum, a peak of all repeats, and a count, also while V is held back")
{
    RunCleanOn(2201, kVector, [] {
        const LocalTensor<float> x = Counting();
        ReduceSum(Spare(0), x, Spare(1), 200);
        CHECK(GetAccVal<float>() == 199 * 100);

        x.SetValue(150, 5000.0F);
        ReduceRepeat<ReduceType::MAX>(x, x, 64, 4, 1, 1, 8);
        const uint64_t peak =
            classic::ReadResult("get", isa::ResultRegister::Kind::Peak, classic::Ordering::ByCompiler);
        CHECK(peak == (uint64_t{150} << 32 | Encode(DataType::Float, 5000)));

        uint64_t kept = 0;
        SetMaskCount();
        GatherMask(x, x, 2, true, 11, {1, 2, 8, 0}, kept);
        CHECK(kept == 10);
        CHECK(!CurrentCore().vector.counterMode);
    });
}

TEST_CASE("a gather that queues reads the offsets that are there when it runs")
{
    const Gm<uint32_t> offsets(std::vector<uint32_t>{28, 24, 20, 16, 12, 8, 4, 400});
    RunCleanOn(3510, kVector, [&] {
        const LocalTensor<float> x = Counting();
        WaitFlag<HardEvent::MTE2_V>(0);
        Gather(Spare(0), x, Spare<uint32_t>(1), 4, 8);
        DataCopy(Spare<uint32_t>(1), Bound<uint32_t>(offsets), 8);
        SetFlag<HardEvent::MTE2_V>(0);
        CHECK(Floats(Spare(0), 8) == std::vector<float>{8, 7, 6, 5, 4, 3, 2, 101});
    });
}

TEST_CASE("TransDataTo5HD takes its blocks as tensors, as integers and as integers in tensors")
{
    RunCleanOn(3510, kVector, [] {
        const LocalTensor<float> x = Counting();
        LocalTensor<float> dst[16];
        LocalTensor<float> src[16];
        uint64_t dstPlaces[16];
        uint64_t srcPlaces[16];
        for (uint32_t block = 0; block < 16; ++block) {
            src[block] = x[block * 8];
            dst[block] = Spare(0)[block * 8];
            srcPlaces[block] = src[block].GetPhyAddr();
            dstPlaces[block] = Spare(1).GetPhyAddr(block * 8);
            Spare<uint64_t>(3).SetValue(block, Spare(2).GetPhyAddr(block * 8));
            Spare<uint64_t>(4).SetValue(block, srcPlaces[block]);
        }
        TransDataTo5HD(dst, src, {});
        TransDataTo5HD<float>(dstPlaces, srcPlaces, {});
        TransDataTo5HD<float>(Spare<uint64_t>(3), Spare<uint64_t>(4), {});
        for (const uint32_t result : {0, 1, 2}) {
            for (uint32_t index = 0; index < 128; ++index) {
                const uint32_t source = index % 16 * 8 + index / 16;
                CHECK(Spare(result).GetValue(index) == static_cast<float>(source));
            }
        }
    });
}

TEST_CASE("scratch must be as large as the manual's examples say, and is of no use afterwards")
{
    for (const auto& [repeats, needed] : {std::pair(4, 32U), {65, 176U}, {255, 544U}}) {
        RequireMended(2201, kVector, "this call needs " + std::to_string(2 * needed),
                      [=, repeats = repeats, needed = needed](bool fixed) {
                          Duplicate(Spare<half>(0), 1, 128 * repeats);
                          ReduceMax(Spare<half>(5), Spare<half>(0), Spare<half>(6, needed - (fixed ? 0 : 16)), 128,
                                    repeats, 8, true);
                      });
    }
    RequireMended(3510, kVector, "this call needs 1536", [](bool fixed) {
        Transpose(Spare(0), Counting(), Spare<uint8_t>(1, fixed ? 1536 : 1504),
                  {1, 1, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
    });
    RequireMended(2201, kVector, FindingKind::Uninitialised, "ReduceMin", [](bool fixed) {
        const LocalTensor<float> x = Counting();
        ReduceMin(Spare(0), x, fixed ? Spare(1) : x, 256);
        x.GetValue(1);
    });
    RequireMended(2201, kVector, "lies in a part of src", [](bool fixed) {
        const LocalTensor<float> x = Counting();
        ReduceMax(x, x, x[fixed ? 0 : 128], 256);
    });
}

TEST_CASE("an offset outside UB is an error and is not followed, with checks off too")
{
    const ScopedOptions options;
    for (const bool checks : {true, false}) {
        options->check = checks;
        for (const uint32_t wild : {262144U, 0x7FFFFFE0U, 0xFFFFFFE0U}) {
            const auto offsets = [=](bool fixed) {
                return OffsetsOf({0, 32, 64, 96, 128, fixed ? 160 : wild, 192, 224});
            };
            const auto outside = [](const Twins& twins) {
                RequireMended(3510, kVector, FindingKind::Capacity, "plus an offset", twins);
            };
            outside([&](bool fixed) { Gather(Spare(0), Counting(), offsets(fixed), 0, 8); });
            outside([&](bool fixed) { Gatherb(Spare(0), Counting(), offsets(fixed), 1, {}); });
            outside([&](bool fixed) { Scatter(Spare(0), Counting(), offsets(fixed), 0, 8); });
        }
        RequireMended(2201, kVector, FindingKind::Capacity, "destination", [](bool fixed) {
            uint64_t kept = 0;
            GatherMask(Spare(0), Counting(), 7, false, 0, {1, fixed ? 2 : 60000, 0, 0}, kept);
        });
    }
}

TEST_CASE("offsets must be aligned, and narrow enough for 3510")
{
    RequireMended(2201, kVector, FindingKind::Alignment, "at UB byte 6; it must start at a multiple of 4",
                  [](bool fixed) {
                      Gather(Spare(0), Counting(), OffsetsOf({0, fixed ? 8U : 6U}), 0, 2);
                  });
    RequireMended(3510, kVector, "an offset is 131072", [](bool fixed) {
        Gather(Spare<half>(0), Counting().ReinterpretCast<half>(), OffsetsOf({fixed ? 131070U : 131072U}), 0, 1);
    });
}

TEST_CASE("a gather and a masked reduction race only with copies into the bytes that they read")
{
    const Gm<float> zeros(8);
    const auto check = [&](const std::function<void(const LocalTensor<float>&)>& call) {
        RequireMended(2201, kVector, FindingKind::Race, "DataCopy", [&](bool fixed) {
            const LocalTensor<float> x = Counting();
            OffsetsOf({0, 64});
            call(x);
            DataCopy(x[fixed ? 8 : 16], Bound<float>(zeros), 8);
        });
    };
    const uint64_t twoBlocks[] = {0x010001};
    check([](const auto& x) { Gather(Spare(0), x, Spare<uint32_t>(4), 0, 2); });
    check([&](const auto& x) { ReduceDataBlock<ReduceType::SUM>(Spare(0), x, twoBlocks, 1, 1, 1, 8); });
}

TEST_CASE("a destination may overlap a source only as far as its call allows")
{
    const auto overlaps = [](const std::string& part, const std::function<void(LocalTensor<float>, bool)>& call) {
        RequireMended(3510, kVector, part, [&](bool fixed) { call(Counting(), fixed); });
    };
    overlaps("repeat 1 reads UB byte 256",
             [](auto x, bool fixed) { ReduceRepeat<ReduceType::SUM>(x[fixed ? 0 : 64], x, 64, 2, 1, 1, 8); });
    overlaps("cannot work in place", [](auto x, bool fixed) { Brcb(x[fixed ? 8 : 0], x, 1, {1, 8}); });
    overlaps("cannot work in place", [](auto x, bool fixed) { Gather(x[8], x, OffsetsOf({fixed ? 28U : 32U}), 0, 1); });
    overlaps("cannot work in place", [](auto x, bool fixed) { DeInterleave(x[fixed ? 16 : 8], x[32], x, 16); });
    overlaps("overlaps dst1", [](auto x, bool fixed) { Interleave(x[32], x[fixed ? 48 : 40], x, x[16], 16); });
    overlaps("repeat 1 reads",
             [](auto x, bool fixed) { Sort32(x, x, x[512].template ReinterpretCast<uint32_t>(), fixed ? 1 : 2); });
    overlaps("all or none", [](auto x, bool fixed) {
        const LocalTensor<half> square = x.template ReinterpretCast<half>();
        Transpose(square[fixed ? 0 : 16], square);
    });
    overlaps("before all of that is read", [](auto x, bool fixed) {
        uint64_t kept = 0;
        GatherMask(x[fixed ? 0 : 64], x, 1, false, 0, {1, 4, 8, 0}, kept);
    });
    overlaps("cannot work in place", [](auto x, bool fixed) {
        const uint16_t lengths[] = {4, 4, 0, 0};
        MrgSort(x[fixed ? 16 : 8], {x, x[8], {}, {}}, {lengths, false, 3, 1});
    });
}

TEST_CASE("values that a field cannot hold, or that a call does not take, are refused")
{
    RequireMended(2201, kVector, "repeatTime is 256",
                  [](bool fixed) { Brcb(Spare(1), Counting(), fixed ? 255 : 256, {}); });
    RequireMended(2201, kVector, "dstBlkStride is 0", [](bool fixed) {
        Brcb(Spare(1), Counting(), 1, {fixed ? 1 : 0, 8});
    });
    RequireMended(2201, kVector, "srcRepStride is 65536",
                  [](bool fixed) { WholeReduceSum(Spare(0), Counting(), 64, 1, 1, 1, fixed ? 65535 : 65536); });
    RequireMended(3510, kVector, "count is 7",
                  [](bool fixed) { Interleave(Spare(0), Spare(1), Counting(), Counting(), fixed ? 8 : 7); });
    RequireMended(2201, kVector, "only uint16_t", [](bool fixed) {
        const TransposeParamsExt square{0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16};
        fixed ? Transpose(Spare<uint16_t>(0), Spare<uint16_t>(1), {}, square)
              : Transpose(Spare<half>(0), Spare<half>(1), {}, square);
    });
    RequireMended(2201, kVector, FindingKind::Alignment, "a multiple of 8 bytes",
                  [](bool fixed) { WholeReduceMax(Spare(0)[fixed ? 2 : 1], Counting(), 64, 1, 1, 1, 8); });

    const auto merge = [](uint16_t validBit, int64_t repeats, uint32_t lastStart) {
        const LocalTensor<float> x = Counting();
        const uint16_t lengths[] = {4, 4, 4, 4};
        MrgSort(Spare(0), {x, x[8], x[16], x[lastStart]}, {lengths, false, validBit, repeats});
    };
    RequireMended(2201, kVector, "validBit is 5", [&](bool fixed) { merge(fixed ? 7 : 5, 1, 24); });
    RequireMended(2201, kVector, "more than 1 needs", [&](bool fixed) { merge(15, 2, fixed ? 24 : 32); });
}

TEST_CASE("a register gives a result only after the right call, in order, and from written bytes")
{
    using Kind = isa::ResultRegister::Kind;
    RequireMended(3510, kVector, "has issued none", [](bool fixed) {
        fixed ? ReduceSum(Spare(0), Counting(), Spare(1), 8) : void();
        GetReduceRepeatSumSpr<float>();
    });
    RequireMended(2201, kVector, "reads a half, but the last ReduceSum was of float", [](bool fixed) {
        ReduceSum(Spare(0), Counting(), Spare(1), 8);
        fixed ? void(GetAccVal<float>()) : void(GetAccVal<half>());
    });
    RequireMended(2201, kVector, "had other strides", [](bool fixed) {
        WholeReduceMax(Spare(0), Counting(), 64, 2, 1, 1, fixed ? 8 : 9);
        classic::ReadResult("get", Kind::Peak, classic::Ordering::ByCompiler);
    });
    RequireMended(2201, kVector, "ifExhaustedSuspension = false", [](bool fixed) {
        const LocalTensor<float> x = Counting();
        uint16_t counts[] = {4, 4, 0, 0};
        MrgSort(Spare(0), {x, x[8], {}, {}}, {counts, fixed, 3, 1});
        GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
    });
    RequireMended(2201, kVector, FindingKind::Race, "may not have left yet", [](bool fixed) {
        ReduceSum(Spare(0), Counting(), Spare(1), 8);
        fixed ? PipeBarrier<PIPE_ALL>() : void();
        classic::ReadResult("get", Kind::Sum, classic::Ordering::ByKernel);
    });
    RequireMended(2201, kVector, FindingKind::Uninitialised, "when GatherMask read them", [](bool fixed) {
        uint64_t kept = 0;
        GatherMask(Spare(0), Counting(), OffsetsOf({5}), true, fixed ? 32 : 33, {1, 1, 8, 0}, kept);
    });
}

TEST_CASE("a merge is tainted from where it first looks at an unwritten score")
{
    RequireMended(2201, kVector, FindingKind::Uninitialised, "MrgSort", [](bool fixed) {
        Plant(Space::UB, std::vector<float>{9, 0, 7, 0});
        Plant(Space::UB, std::vector<float>{8, 0}, 64);
        const uint16_t lengths[] = {2, 2, 0, 0};
        MrgSort(Spare(0), {At<float>(kUb), At<float>(kUb, 64), {}, {}}, {lengths, false, 3, 1});
        Spare(0).GetValue(fixed ? 2 : 4);
    });
}

template <class Score>
void CheckFullSort(uint32_t architecture, uint32_t repeats)
{
    const uint32_t count = 32 * repeats;
    RunCleanOn(architecture, kVector, [&] {
        LocalMemAllocator allocator;
        const auto scores = allocator.Alloc<Score>(count);
        const auto indices = allocator.Alloc<uint32_t>(count);
        const auto records = allocator.Alloc<Score>(GetSortLen<Score>(count));
        const auto scratch = allocator.Alloc<Score>(GetSortLen<Score>(count));
        const auto given = Plant(Space::UB, Dice(repeats).Numbers<Score>(count, -300, 300));
        std::vector<uint32_t> order(count);
        std::iota(order.begin(), order.end(), 0);
        Plant(Space::UB, order, indices.GetPhyAddr());
        std::ranges::stable_sort(order, std::greater{},
                                 [&](uint32_t index) { return static_cast<float>(given[index]); });
        std::vector<Score> falling(count);
        std::ranges::transform(order, falling.begin(), [&](uint32_t index) { return given[index]; });

        LocalTensor<Score> concat;
        Concat(concat, scores, scratch, count / 16);
        Sort<Score, true>(records, concat, indices, scratch, repeats);
        Extract(scores, indices, records, repeats);
        CHECK(Contents<Score>(Space::UB, count) == falling);
        CHECK(Contents<uint32_t>(Space::UB, count, indices.GetPhyAddr()) == order);
        CHECK(indices.GetValue(count - 1) == order.back());
    });
}

TEST_CASE("Sort and Extract give the order of a stable sort, after any number of passes")
{
    for (const uint32_t repeats : {1, 3, 5, 16, 17, 64, 255}) {
        CheckFullSort<half>(2201, repeats);
        CheckFullSort<float>(3510, repeats);
    }
    RequireRefusal(2201, kVector, "this call needs 512",
                   [] { Sort<float, true>(Spare(0), Counting(), Spare<uint32_t>(1), Spare(2, 64), 2); });
    RequireRefusal(2201, kVector, "keep it apart from sorted",
                   [] { Extract(Spare(0), Spare<uint32_t>(1), Spare(0), 1); });
}

TEST_CASE("MrgSort with its lengths as an argument tells how far it came")
{
    RunCleanOn(3510, kVector, [] {
        const LocalTensor<float> numbers = Counting();
        const LocalTensor<float> runs = Spare(0);
        Sort<float, false>(runs, numbers, numbers.ReinterpretCast<uint32_t>(), {}, 2);
        const uint16_t lengths[] = {32, 32, 0, 0};
        uint32_t taken[4] = {};
        MrgSort<float, true>(Spare(1), {runs, runs[GetSortOffset<float>(32)], {}, {}}, lengths, taken, 3, 1);
        CHECK((taken[0] == 0 && taken[1] == 32 && Spare(1).GetValue(0) == 63));
    });
}

} // namespace
} // namespace fractile::test

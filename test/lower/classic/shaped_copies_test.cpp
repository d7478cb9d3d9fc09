// Slices, NZ to ND, copies of several dimensions and loop mode, each against a plain loop over all of its memory.
#include <numeric>

#include "support/classic.hpp"

namespace {

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;
using Words = std::vector<uint16_t>;

constexpr KernelKind kVector = KernelKind::Vector;
constexpr size_t kWords = 32768;

Words Counting()
{
    Words words(kWords);
    std::iota(words.begin(), words.end(), 1);
    return words;
}

LocalTensor<uint16_t> Ub(uint32_t offset = 0) { return At<uint16_t>(TPosition::VECIN, offset); }

// The start of UB after `copy`, where it was all 0xEEEE.
Words UbAfter(const Body& copy)
{
    Words ub;
    RunCleanOn(3510, kVector, [&] {
        Plant(Space::UB, Words(kWords, 0xEEEE));
        copy();
        ub = Contents<uint16_t>(Space::UB, kWords);
    });
    return ub;
}

constexpr NdDmaConfig kNearest = {true};
constexpr NdDmaConfig kFramed = {false, 1, 2};

// What the manual says of each element of the padded box.
Words PlainNdCopy(const Words& source, const NdDmaLoopInfo<5>& loops, bool nearest, uint16_t constant)
{
    Words ub(kWords, 0xEEEE);
    for (int64_t flat = 0;; ++flat) {
        int64_t rest = flat, to = 0, from = 0;
        bool isPad = false;
        for (int axis = 0; axis < 5; ++axis) {
            const int64_t extent = loops.loopLpSize[axis] + loops.loopSize[axis] + loops.loopRpSize[axis];
            const int64_t index = rest % extent - loops.loopLpSize[axis];
            const int64_t inside = std::clamp<int64_t>(index, 0, loops.loopSize[axis] - 1);
            to += rest % extent * loops.loopDstStride[axis];
            from += inside * static_cast<int64_t>(loops.loopSrcStride[axis]);
            isPad = isPad || inside != index;
            rest /= extent;
        }
        if (rest != 0) {
            return ub;
        }
        ub.at(to) = isPad && !nearest ? constant : source.at(from);
    }
}

TEST_CASE("a copy of five dimensions pads, transposes and broadcasts")
{
    const Gm<uint16_t> gm(Counting());
    Dice dice(1);
    for (int trial = 0; trial < 60; ++trial) {
        NdDmaParams<uint16_t, 5> params{{}, 77};
        auto& loops = params.loopInfo;
        const int firstAxis = dice(0, 4); // the one that is dense in UB
        uint32_t stride = 1;
        for (int step = 0; step < 5; ++step) {
            const int axis = (firstAxis + step) % 5;
            loops.loopSize[axis] = dice(1, 3);
            loops.loopLpSize[axis] = dice(0, 3) / 3;
            loops.loopRpSize[axis] = dice(0, 2) / 2 * dice(1, 2);
            loops.loopSrcStride[axis] = step == 0 ? dice(0, 2) : dice(0, 900);
            loops.loopDstStride[axis] = stride;
            stride = stride * (loops.loopLpSize[axis] + loops.loopSize[axis] + loops.loopRpSize[axis]) + dice(0, 1);
        }
        CAPTURE(trial);
        CHECK((UbAfter([&] { DataCopy(Ub(), Bound<uint16_t>(gm), params); }) ==
               PlainNdCopy(gm.Values(), loops, false, 77)));
        CHECK((UbAfter([&] { DataCopy<uint16_t, 5, kNearest>(Ub(), Bound<uint16_t>(gm), params); }) ==
               PlainNdCopy(gm.Values(), loops, true, 0)));
    }
}

TEST_CASE("the config's pads replace those of the dimensions, and all of the copy is on MTE2")
{
    const Gm<uint16_t> gm(Counting()), out(16);
    RunCleanOn(3510, kVector, [&] {
        DataCopy<uint16_t, 2, kFramed>(Ub(), Bound<uint16_t>(gm), {{{1, 1}, {1, 4}, {1, 1}, {9, 9}, {9, 9}}, 7});
        SetFlag<HardEvent::MTE2_MTE3>(0);
        WaitFlag<HardEvent::MTE2_MTE3>(0);
        DataCopy(Bound<uint16_t>(out), Ub(), 16);
    });
    CHECK(out.Values() == Words{7, 7, 7, 7, 7, 1, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7});
}

TEST_CASE("only the time that NdDmaDci takes orders vector work before a fetch, and before what follows that")
{
    const Gm<uint16_t> gm(Counting()), out(16);
    const auto fetchOverZeros = [&](bool refreshes) {
        return RunOn(3510, kVector, [&] {
            Duplicate(Ub(), 0, 16);
            refreshes ? NdDmaDci() : void();
            DataCopy<uint16_t, 1>(Ub(), Bound<uint16_t>(gm), {{{1}, {1}, {4}, {0}, {0}}, 0});
            SetFlag<HardEvent::MTE2_MTE3>(0);
            WaitFlag<HardEvent::MTE2_MTE3>(0);
            DataCopy(Bound<uint16_t>(out), Ub(), 16);
        });
    };
    const Outcome lucky = fetchOverZeros(true);
    CHECK((lucky.Has(FindingKind::Race, "NdDmaDci takes", Severity::Warning) && !lucky.Has(FindingKind::Race)));
    CHECK(Words(&out[0], &out[5]) == Words{1, 2, 3, 4, 0});
    CHECK(fetchOverZeros(false).Has(FindingKind::Race));
}

TEST_CASE("a copy of several dimensions refuses what its fields cannot hold")
{
    const Gm<uint16_t> gm(Counting());
    const auto copy = [&](NdDmaLoopInfo<2> loops, uint32_t offset = 0) {
        return [&gm, loops, offset] { DataCopy(Ub(offset), Bound<uint16_t>(gm), NdDmaParams<uint16_t, 2>{loops, 0}); };
    };
    RunCleanOn(3510, kVector, copy({{1, 8}, {1, 9}, {8, 2}, {1, 0}, {}}));
    RequireRefusal(3510, kVector, "cover 9 elements", copy({{1, 8}, {1, 8}, {8, 2}, {1, 0}, {}}));
    RequireRefusal(3510, kVector, "a loopSize is 0", copy({{1, 8}, {1, 8}, {8, 0}}));
    RequireRefusal(3510, kVector, "a loopDstStride is 1048576", copy({{1, 8}, {1, 1 << 20}, {8, 1}}));
    RequireFinding(3510, kVector, FindingKind::Alignment, "UB byte 2", copy({{1, 8}, {1, 8}, {8, 2}}, 2));
    RequireFinding(3510, kVector, FindingKind::Bounds, "its source", copy({{1, kWords}, {1, 8}, {8, 2}}));
}

TEST_CASE("slices pair their pieces in order")
{
    const Gm<uint16_t> gm(Counting());
    const SliceInfo from[] = {{5, 75, 7, 2, 90}, {1, 4, 2, 1, 6}, {0, 1, 0, 1, 2}};
    const SliceInfo to[] = {{16, 159, 80, 2, 160}, {0, 1, 0, 1, 3}, {0, 2, 1, 1, 3}};
    Words expected(kWords, 0xEEEE);
    for (size_t index = 0; index < 8 * 32; ++index) {
        const size_t at = index % 32, piece = index / 32 % 2, row = index / 64 % 2, plane = index / 128;
        expected[(plane * 2 * 3 + row) * 160 + 16 + piece * 112 + at] =
            gm[(plane * 6 + 1 + row * 3) * 90 + 5 + piece * 39 + at];
    }
    CHECK((UbAfter([&] { DataCopy(Ub(), Bound<uint16_t>(gm), to, from, 3); }) == expected));

    const auto refuse = [&](const char* text, SliceInfo first) {
        const SliceInfo wrong[] = {first, from[1], from[2]};
        RequireRefusal(2201, kVector, text, [&] { DataCopy(Bound<uint16_t>(gm), Ub(), wrong, to, 3); });
    };
    refuse("endIndex is 74, but a piece of 32 elements ends at 75", {5, 74, 7, 2, 90});
    refuse("dstSliceInfo[0].shapeValue is 0", {5, 75, 7, 2});
    refuse("4 pieces of burstLen 2, and srcSliceInfo 8", {5, 36, 7, 2, 90});

    struct Wide {
        char bytes[64];
    };
    const SliceInfo one[] = {{0, 0, 0, 1}};
    RequireRefusal(2201, kVector, "in bytes, is 64",
                   [&] { DataCopy(At<Wide>(TPosition::VECIN), Bound<Wide>(gm), one, one); });
}

TEST_CASE("NZ becomes ND in strips of 16 elements, whatever their width")
{
    const Gm<uint32_t> gm(1024);
    std::vector<uint32_t> ub(1024), expected(1024);
    std::iota(ub.begin(), ub.end(), 1);
    for (size_t index = 0; index < 2 * 5 * 32; ++index) {
        const size_t column = index % 32, row = index / 32 % 5, matrix = index / 160;
        expected[matrix * 40 + row * 144 + column] = ub[matrix * 512 + column / 16 * 7 * 16 + row * 16 + column % 16];
    }
    const auto copy = [&](uint16_t columns) {
        return [&, columns] {
            Plant(Space::UB, ub);
            DataCopy(Bound<uint32_t>(gm), At<uint32_t>(TPosition::VECOUT),
                     Nz2NdParamsFull(2, 5, columns, 2, 7, 144, 40));
        };
    };
    RunCleanOn(2201, kVector, copy(32));
    CHECK((gm.Values() == expected));
    RequireRefusal(2201, kVector, "dValue is 24; it must be a multiple of 16", copy(24));
}

TEST_CASE("loop mode repeats the copies of its direction until it is reset")
{
    const Gm<uint16_t> gm(Counting()), out(kWords);
    const auto source = Bound<uint16_t>(gm);
    Words padded(kWords, 0xEEEE), stored(kWords);
    for (size_t turn = 0; turn < 6; ++turn) {
        const size_t inner = turn % 2, outer = turn / 2;
        for (size_t at = 0; at < 48; ++at) {
            padded[outer * 144 + inner * 64 + at] = at < 40 ? gm[outer * 200 + inner * 41 + at] : 9;
            stored[outer * 500 + inner * 17 + at % 16] = gm[outer * 64 + inner * 16 + at % 16];
        }
    }
    std::copy_n(gm.Data(), 16, &padded[1024]);
    CHECK((padded == UbAfter([&] {
               SetLoopModePara({2, 3, 82, 128, 400, 288}, DataCopyMVType::OUT_TO_UB);
               DataCopyPad<uint16_t, PaddingMode::Compact>(Ub(), source, DataCopyExtParams(2, 40, 0, 0, 0),
                                                           {true, 0, 0, 9});
               ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
               DataCopy(Ub(2048), source, 16);
           })));
    RunCleanOn(3510, kVector, [&] {
        SetLoopModePara({2, 3, 32, 34, 128, 1000}, DataCopyMVType::UB_TO_OUT);
        DataCopy(Ub(), source, 256);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Bound<uint16_t>(out), Ub(), 16);
        ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
    });
    CHECK((out.Values() == stored));
    const Body leaveOn = [] { SetLoopModePara({2, 1, 32, 32, 0, 0}, DataCopyMVType::UB_TO_OUT); };
    RequireFinding(3510, kVector, FindingKind::Parameter, "still on at exit", leaveOn, Severity::Warning);
    RequireRefusal(3510, kVector, "loop1DstStride is 40; it must be a multiple of 32", [] {
        SetLoopModePara({2, 1, 40, 40, 0, 0}, DataCopyMVType::OUT_TO_UB);
    });
}

TEST_CASE("DataCopyPad moves whole elements, and pads by at most 32 bytes")
{
    const Gm<uint16_t> gm(Counting());
    const auto copy = [&](uint32_t bytes, uint8_t right) {
        return [&gm, bytes, right] {
            DataCopyPad(Ub(), Bound<uint16_t>(gm), DataCopyExtParams(1, bytes, 0, 0, 0), {true, 0, right, 0});
        };
    };
    RunCleanOn(2201, kVector, copy(6, 16));
    RequireRefusal(2201, kVector, "rightPadding is 17; it must be in 0..16", copy(6, 17));
    RequireRefusal(2201, kVector, "is 5; it must be a multiple of 2", copy(5, 16));
}

TEST_CASE("Copy with a count moves exactly that many elements")
{
    Words expected(kWords, 0xEEEE);
    std::fill_n(expected.begin(), 32, 5);
    std::fill_n(&expected[64], 19, 5);
    CHECK((expected == UbAfter([] {
               Plant(Space::UB, Words(32, 5));
               AscendC::Copy(Ub(128), Ub(), 19);
           })));
}

} // namespace

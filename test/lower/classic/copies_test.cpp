// DataCopy, DataCopyPad and the copying intrinsics, against plain loops over whole memories.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr size_t kRoom = 8192; // bytes that each test plants and compares
constexpr KernelKind kCube = KernelKind::Cube;
constexpr KernelKind kVector = KernelKind::Vector;

void Move(Bytes& dst, size_t to, const Bytes& src, size_t from, size_t bytes)
{
    for (size_t i = 0; i < bytes; ++i) {
        dst.at(to + i) = src.at(from + i);
    }
}

DataCopyParams SomeBlocks(Dice& dice) { return DataCopyParams(dice(0, 4), 2 * dice(0, 1), dice(0, 2), dice(0, 2)); }

Bytes Blocks(Bytes dst, const Bytes& src, const DataCopyParams& params, size_t unit = 32)
{
    for (int64_t block = 0; block < params.blockCount; ++block) {
        Move(dst, block * (params.blockLen + params.dstGap) * unit, src,
             block * (params.blockLen * unit + size_t{32} * params.srcGap), params.blockLen * unit);
    }
    return dst;
}

TEST_CASE("DataCopy moves blocks between GM and the chip")
{
    struct Path {
        uint32_t architecture;
        KernelKind core;
        TPosition position;
        bool leaves;
    };
    Dice dice(1);
    for (const Path path : {Path{2201, kVector, VECIN, true}, Path{3510, kVector, VECOUT, true},
                            Path{2201, kCube, A1, true}, Path{3510, kCube, B1, false}}) {
        for (int round = 0; round < 12; ++round) {
            const Space space = SpaceOf(path.position);
            const DataCopyParams in = SomeBlocks(dice);
            const DataCopyParams out = SomeBlocks(dice);
            const Gm<uint8_t> source(dice.Noise(kRoom));
            const Bytes before = dice.Noise(kRoom);
            const Gm<uint8_t> result(before);
            Bytes onChip;
            RunCleanOn(path.architecture, path.core, [&] {
                onChip = Blocks(Plant(space, dice.Noise(kRoom)), source.Values(), in);
                DataCopy(At<half>(path.position), Bound<half>(source), in);
                CHECK(Contents(space, kRoom) == onChip);
                if (path.leaves) {
                    DataCopy(Bound<half>(result), At<half>(path.position), out);
                }
            });
            CHECK(result.Values() == (path.leaves ? Blocks(before, onChip, out) : before));
        }
    }
}

TEST_CASE("DataCopy within the chip counts in the destination's unit")
{
    struct Path {
        uint32_t architecture;
        KernelKind core;
        TPosition dst;
        TPosition src;
        size_t unit;
    };
    Dice dice(2);
    for (const Path path : {Path{2201, kVector, VECOUT, VECIN, 32}, Path{3510, kVector, VECCALC, VECIN, 32},
                            Path{2201, kCube, C2, C1, 64}, Path{3510, kCube, C2, C1, 32},
                            Path{2201, kCube, C2PIPE2GM, C1, 128}, Path{3510, kCube, C2PIPE2GM, C1, 64}}) {
        for (int round = 0; round < 12; ++round) {
            const size_t room = path.dst == C2 ? 1024 : 2048;
            const DataCopyParams params = SomeBlocks(dice);
            RunCleanOn(path.architecture, path.core, [&] {
                const Bytes src = Plant(SpaceOf(path.src), dice.Noise(kRoom), kRoom);
                const Bytes dst = Plant(SpaceOf(path.dst), dice.Noise(room));
                DataCopy(At<uint64_t>(path.dst), At<uint64_t>(path.src, kRoom), params);
                CHECK(Contents(SpaceOf(path.dst), room) == Blocks(dst, src, params, path.unit));
            });
        }
    }
}

template <class Narrow>
void CheckWidening(uint32_t architecture)
{
    RunCleanOn(architecture, kCube, [&] {
        const std::vector<Narrow> src = Plant(Space::L1, Dice(3).Numbers<Narrow>(96, -99, 99));
        std::vector<float> expected = Plant(Space::Bias, std::vector<float>(96, 0.5F));
        const uint16_t length = architecture == 2201 ? 1 : 2; // 32 elements of the source, and a gap of 16 floats
        DataCopy(At<float>(C2), At<Narrow>(C1), DataCopyParams(2, length, 1, length));
        for (size_t i = 0; i < 32; ++i) {
            expected[i] = static_cast<float>(src[i]);
            expected[48 + i] = static_cast<float>(src[48 + i]);
        }
        CHECK(Contents<float>(Space::Bias, 96) == expected);
    });
}

TEST_CASE("the bias table widens 16-bit floats")
{
    CheckWidening<half>(2201);
    CheckWidening<half>(3510);
    CheckWidening<bfloat16_t>(3510);
}

TEST_CASE("on 2201 a cube core stores L1 to GM on MTE3")
{
    const Gm<uint8_t> source(Dice(8).Noise(64));
    const Gm<uint8_t> result(64);
    const auto relay = [&]<HardEvent event>() {
        DataCopy(At<uint8_t>(A1), Bound<uint8_t>(source), 64);
        SetFlag<event>(0);
        WaitFlag<event>(0);
        DataCopy(Bound<uint8_t>(result), At<uint8_t>(A1), 64);
    };
    RunCleanOn(2201, kCube, [&] { relay.operator()<HardEvent::MTE2_MTE3>(); });
    CHECK(result.Values() == source.Values());
    RequireFinding(2201, kCube, FindingKind::Race, "MTE2_MTE3", [&] { relay.operator()<HardEvent::MTE2_FIX>(); });
}

TEST_CASE("on 3510 DataCopy joins L1 and UB")
{
    const Bytes sent = Dice(4).Noise(256);
    const Gm<uint8_t> result(256);
    RunCleanOn(3510, KernelKind::MixOneVector, [&] {
        if (CurrentCore().kind == CoreKind::Vector) {
            Plant(Space::UB, sent);
        }
        DataCopy(At<uint8_t>(A1, 64), At<uint8_t>(VECOUT), 128);
        asc_copy_ub2l1(reinterpret_cast<uint8_t*>(192), reinterpret_cast<uint8_t*>(128), 2, 2, 0, 0);
        SyncAll<false>();
        DataCopy(At<uint8_t>(VECIN, 512), At<uint8_t>(A1, 64), 256);
        SyncAll<false>();
        DataCopy(Bound<uint8_t>(result), At<uint8_t>(VECIN, 512), 256);
    });
    CHECK(result.Values() == sent);
}

TEST_CASE("a count of elements rounds down to 32 bytes, and counts nibbles of fp4")
{
    const Gm<uint8_t> source(Dice(5).Noise(256));
    RunCleanOn(3510, kVector, [&] {
        Bytes expected = Plant(Space::UB, Bytes(256));
        DataCopy(At<half>(VECIN), Bound<half>(source), 40);
        DataCopy(At<fp4x2_e2m1_t>(VECIN)[256], Bound<fp4x2_e2m1_t>(source)[6], 64);
        Move(expected, 0, source.Values(), 0, 64);
        Move(expected, 128, source.Values(), 3, 32);
        CHECK(Contents(Space::UB, 256) == expected);
    });
}

template <class Element>
void CheckNz(Dice& dice, uint32_t architecture, bool columnMajor)
{
    constexpr uint32_t bits = 8 * sizeof(Element);
    constexpr size_t c0 = 256 / bits;
    const uint16_t matrices = dice(0, 2);
    const uint16_t rows = dice(1, 19);
    const uint16_t columns = dice(1, 3 * c0);
    const uint16_t pitch = (columnMajor ? rows : columns) + dice(0, 5);
    const uint16_t srcMatrix = dice(0, 500);
    const uint16_t rowStride = dice(1, 2);
    const uint16_t stripStride = rows * rowStride + dice(0, 2);
    const uint16_t dstMatrix = 3 * stripStride * c0;
    const Bytes src = dice.Noise(kRoom);
    const Gm<uint8_t> source(src);
    RunCleanOn(architecture, kCube, [&] {
        Bytes expected = Plant(Space::L1, dice.Noise(kRoom));
        if (columnMajor) {
            DataCopy(At<Element>(A1), Bound<Element>(source),
                     Dn2NzParams(matrices, rows, columns, srcMatrix, pitch, stripStride, rowStride, dstMatrix));
        } else {
            DataCopy(At<Element>(A1), Bound<Element>(source),
                     {matrices, rows, columns, srcMatrix, pitch, stripStride, rowStride, dstMatrix});
        }
        for (size_t b = 0; b < matrices; ++b) {
            for (size_t n = 0; n < rows; ++n) {
                for (size_t d = 0; d < Up(columns, c0); ++d) {
                    const size_t from = b * srcMatrix + (columnMajor ? d * pitch + n : n * pitch + d);
                    Poke(expected, b * dstMatrix + (d / c0 * stripStride + n * rowStride) * c0 + d % c0, bits,
                         d < columns ? Peek(src, from, bits) : 0);
                }
            }
        }
        CHECK(Contents(Space::L1, kRoom) == expected);
    });
}

TEST_CASE("DataCopy to NZ zeroes the last strip's columns and leaves other rows alone")
{
    Dice dice(6);
    for (int round = 0; round < 24; ++round) {
        const uint32_t architecture = round % 3 == 0 ? 2201 : 3510;
        CheckNz<int8_t>(dice, architecture, round % 3 == 2);
        CheckNz<half>(dice, architecture, round % 3 == 2);
        CheckNz<float>(dice, architecture, round % 3 == 2);
    }
}

template <PaddingMode mode>
void CheckPadded(Dice& dice, uint32_t architecture)
{
    constexpr bool compact = mode == PaddingMode::Compact;
    const uint16_t blocks = dice(1, 5);
    const uint32_t length = dice(1, 40); // elements
    const uint32_t gmGap = dice(0, 9);
    const uint32_t givenGap = dice(0, 2);
    const uint8_t givenLeft = dice(0, 1) * dice(0, 8);
    const uint8_t right = dice(0, 1) * dice(0, 8);
    const uint32_t ubGap = compact ? 0 : givenGap;
    const uint8_t left = compact ? 0 : givenLeft;
    const Gm<int16_t> source(dice.Numbers<int16_t>(1024, -999, 999));
    std::vector<int16_t> inGm = dice.Numbers<int16_t>(1024, -999, 999);
    const Gm<int16_t> result(inGm);
    RunCleanOn(architecture, kVector, [&] {
        std::vector<int16_t> inUb = Plant(Space::UB, dice.Numbers<int16_t>(1024, -999, 999));
        DataCopyPad<int16_t, mode>(At<int16_t>(VECIN), Bound<int16_t>(source),
                                   {blocks, 2 * length, 2 * gmGap, givenGap, 0}, {true, givenLeft, right, 1234});
        const size_t line = compact ? length : Up(left + length + right, 16);
        for (size_t block = 0; block < blocks; ++block) {
            const size_t start = block * (line + size_t{16} * ubGap);
            std::fill(&inUb[start], &inUb[Up(start + line, 16)],
                      architecture == 2201 && left + right == 0 ? source[block * (length + gmGap)] : 1234);
            std::copy_n(&source[block * (length + gmGap)], length, &inUb[start + left]);
        }
        CHECK(Contents<int16_t>(Space::UB, 1024) == inUb);

        DataCopyPad<int16_t, mode>(Bound<int16_t>(result), At<int16_t>(VECIN),
                                   {blocks, 2 * length, ubGap, 2 * gmGap, 0});
        for (size_t block = 0; block < blocks; ++block) {
            const size_t start = block * (compact ? length : Up(length, 16) + size_t{16} * ubGap);
            std::copy_n(&inUb[start], length, &inGm[block * (length + gmGap)]);
        }
    });
    CHECK(result.Values() == inGm);
}

TEST_CASE("DataCopyPad rounds blocks up in UB, or packs them")
{
    Dice dice(7);
    for (int round = 0; round < 20; ++round) {
        CheckPadded<PaddingMode::Normal>(dice, kBothArchitectures[round % 2]);
        CheckPadded<PaddingMode::Compact>(dice, 3510);
    }
}

TEST_CASE("without isPad, DataCopyPad pads with what SetPadValue gave")
{
    const Gm<float> source(std::vector<float>{1, 2, 3});
    RunCleanOn(3510, kVector, [&] {
        SetPadValue(9.0F);
        DataCopyPad(At<float>(VECIN), Bound<float>(source), DataCopyParams(1, 12, 0, 0), DataCopyPadParams());
        CHECK(Contents<float>(Space::UB, 8) == std::vector<float>{1, 2, 3, 9, 9, 9, 9, 9});
    });
}

TEST_CASE("asc_copy_gm2ub_align pads with the register or with each line's first element")
{
    const Gm<int32_t> source(std::vector<int32_t>{1, 2, 3, 4, 5, 6, 7, 8});
    RunCleanOn(3510, kVector, [&] {
        auto* ub = static_cast<int32_t*>(PointerTo({Space::UB, 0}));
        asc_set_copy_pad_val(-1);
        asc_copy_gm2ub_align(ub, source.Data(), 2, 12, 1, 2, true, 0, 16, 32);
        asc_copy_gm2ub_align(ub + 16, source.Data() + 2, 1, 8, 2, 0, false, 0, 0, 0);
        CHECK(Contents<int32_t>(Space::UB, 24) ==
              std::vector<int32_t>{-1, 1, 2, 3, -1, -1, -1, -1, -1, 5, 6, 7, -1, -1, -1, -1, 3, 3, 3, 4, 3, 3, 3, 3});
    });
}

TEST_CASE("in a mixed kernel, a copy for the other kind of core does nothing")
{
    const Gm<uint8_t> memory(Bytes(64, 7));
    RunCleanInMix(3510, CoreKind::Cube, [&] {
        DataCopy(Bound<half>(memory), At<half>(VECOUT), 32);
        DataCopyPad(Bound<half>(memory), At<half>(VECOUT), DataCopyExtParams(1, 64, 0, 0, 0));
    });
    RunCleanInMix(2201, CoreKind::Vector, [&] { DataCopy(Bound<half>(memory), At<half>(A1), 32); });
    CHECK(memory.Values() == Bytes(64, 7));
}

TEST_CASE("each limit of a copy names its field, its value and its range")
{
    const Gm<uint8_t> memory(1 << 20);
    const auto gm = Bound<half>(memory);
    const auto toNz = [&](const char* text, const Nd2NzParams& params, Severity severity = Severity::Error) {
        RequireFinding(
            3510, kCube, FindingKind::Parameter, text, [&] { DataCopy(At<half>(A1), gm, params); }, severity);
    };
    toNz("ndNum is 4096; it must be in 0..4095", {4096, 1, 1, 0, 1, 1, 1, 0});
    toNz("nValue is 20000; it must be in 0..16384", {1, 20000, 1, 0, 1, 1, 1, 0});
    toNz("srcDValue is 0", {1, 2, 1, 0, 0, 1, 1, 0});
    toNz("dstNzC0Stride is 0; it must be in 1..16384", {1, 1, 32, 0, 1, 0, 1, 0});
    toNz("dstNzC0Stride is 16385", {1, 1, 32, 0, 1, 16385, 1, 0});
    toNz("dstNzNStride is 0; it must be in 1..16384", {1, 2, 1, 0, 1, 1, 0, 0});
    toNz("dstNzMatrixStride is 8; it must be a multiple of 16", {2, 1, 1, 0, 1, 1, 1, 8});
    toNz("dValue is 65536", {1, 1, 65536, 0, 1, 1, 1, 0}, Severity::Warning);
    toNz("srcDValue is 65536", {1, 2, 1, 0, 65536, 1, 1, 0}, Severity::Warning);
    toNz("srcNdMatrixStride is 65536", {2, 1, 1, 65536, 1, 1, 1, 16}, Severity::Warning);
    toNz("dstNzMatrixStride is 16400", {2, 1, 1, 0, 1, 1, 1, 16400}, Severity::Warning);

    RequireRefusal(3510, kCube, "blockCount is 4096; it must be in 0..4095", [&] {
        DataCopy(At<half>(A1), gm, {4096, 1, 0, 0});
    });
    RequireRefusal(3510, kCube, "blockLen is 3; it must be a multiple of 2", [] {
        DataCopy(At<float>(C2), At<float>(C1), {1, 3, 0, 0});
    });
    RequireRefusal(2201, kCube, "widens half only", [] { DataCopy(At<float>(C2), At<bfloat16_t>(C1), 16); });
    RequireRefusal(3510, kVector, "use Cast", [] { DataCopy(At<float>(VECOUT), At<half>(VECIN), 16); });
    RequireRefusal(3510, kCube, "holds uint64_t", [] { DataCopy(At<float>(C2PIPE2GM), At<float>(C1), 32); });
    RequireRefusal(3510, kCube, "dst is in L0A (position A2), but must be in UB or L1",
                   [&] { DataCopy(At<half>(A2), gm, 16); });
    RequireRefusal(3510, kCube, "dst is in GM", [&] { DataCopy(gm, At<half>(A1), 16); });
    RequireRefusal(2201, kVector, "dst is in L1", [] { DataCopy(At<half>(A1), At<half>(VECOUT), 16); });
    RequireRefusal(3510, kVector, "src has no memory", [] { DataCopy(At<half>(VECIN), GlobalTensor<half>(), 16); });
    RequireRefusal(3510, kVector, "blockCount is 4096", [&] { DataCopyPad(gm, At<half>(VECOUT), {4096, 2, 0, 0, 0}); });
    RequireRefusal(3510, kVector, "blockLen is 2097152; it must be in 0..2097151", [&] {
        DataCopyPad(gm, At<half>(VECOUT), {1, 2097152, 0, 0, 0});
    });
    RequireFinding(3510, kVector, FindingKind::Alignment, "middle of a byte",
                   [&] { DataCopy(At<int4b_t>(VECIN), Bound<int4b_t>(memory)[1], 64); });
    RequireFinding(3510, kVector, FindingKind::Alignment, "multiple of 32",
                   [&] { DataCopy(At<half>(VECIN)[8], gm, 16); });
}

TEST_CASE("DataCopyEnhancedParams leaves a plain copy")
{
    const Gm<int32_t> source(Dice(8).Numbers<int32_t>(16, -9, 9));
    DataCopyEnhancedParams enhanced;
    enhanced.blockMode = BlockMode::BLOCK_MODE_MATRIX;
    const auto copy = [&] {
        DataCopy(At<int32_t>(VECIN), Bound<int32_t>(source), {1, 2, 0, 0}, enhanced);
        CHECK(Contents<int32_t>(Space::UB, 16) == source.Values());
    };
    RunCleanOn(2201, kVector, copy);
    enhanced.isRelu = true;
    RequireFinding(3510, kVector, FindingKind::Parameter, "3510 copies plainly", copy, Severity::Warning);
}

TEST_CASE("on 3510 DataCopyPad pads on the way from GM to L1")
{
    const Gm<uint8_t> source(Dice(9).Noise(144));
    const DataCopyExtParams blocks(3, 48, 0, 0, 0);
    RunCleanOn(3510, kCube, [&] {
        Bytes padded(192, 7);
        for (size_t block = 0; block < 3; ++block) {
            Move(padded, 64 * block, source.Values(), 48 * block, 48);
        }
        DataCopyPad(At<uint8_t>(A1), Bound<uint8_t>(source), blocks, {true, 0, 16, 7});
        CHECK(Contents(Space::L1, 192) == padded);

        Bytes packed = source.Values();
        packed.resize(160, 9);
        DataCopyPad<uint8_t, PaddingMode::Compact>(At<uint8_t>(A1), Bound<uint8_t>(source), blocks, {true, 0, 0, 9});
        CHECK(Contents(Space::L1, 160) == packed);
    });
}

// The manual's example: rows of 6 blocks that lie 7 apart in UB, and 8 apart in GM.
TEST_CASE("DataCopyPad takes rows from UB to NZ in L1")
{
    const auto copy = [](uint16_t gmPitch) {
        DataCopyPad(At<half>(TPosition::TSCM), At<half>(VECOUT), DataCopyExtParams(3, 192, 1, 64, 0),
                    {1, 3, 96, 0, gmPitch, 7, 2, 0});
    };
    for (const uint32_t architecture : kBothArchitectures) {
        RunCleanOn(architecture, KernelKind::MixOneVector, [&] {
            const Bytes rows = Dice(10).Noise(672);
            if (ActsAs(CoreKind::Vector)) {
                Plant(Space::UB, rows);
                copy(128);
                CrossCoreSetFlag<2, PIPE_MTE3>(0);
                return;
            }
            CrossCoreWaitFlag(0);
            const Bytes got = Contents(Space::L1, 1344);
            Bytes expected = got;
            for (size_t row = 0; row < 3; ++row) {
                for (size_t strip = 0; strip < 6; ++strip) {
                    Move(expected, (strip * 7 + row * 2) * 32, rows, (row * 7 + strip) * 32, 32);
                }
            }
            CHECK(got == expected);
        });
    }
    RequireRefusal(3510, kVector, "do not lie evenly within 3 blocks", [&] { copy(112); });
}

} // namespace
} // namespace fractile::test

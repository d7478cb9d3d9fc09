// The mistakes of the elementwise calls, each beside its corrected twin, and how unwritten bytes follow lanes.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

constexpr KernelKind kVector = KernelKind::Vector;
constexpr auto kTwoTensors = SELMODE::VSEL_TENSOR_TENSOR_MODE;
constexpr auto kWithScalar = SELMODE::VSEL_TENSOR_SCALAR_MODE;
constexpr uint64_t kOddLanes[] = {0xAAAAAAAAAAAAAAAA, 0};

const auto x = At<float>(TPosition::VECCALC, 0);
const auto y = At<float>(TPosition::VECCALC, 4096);
const auto z = At<float>(TPosition::VECCALC, 8192);
const auto bits = At<uint8_t>(TPosition::VECCALC, 12288);
const auto halves = x.ReinterpretCast<half>();
const auto integers = x.ReinterpretCast<int32_t>();

TEST_CASE("a value that its field cannot hold is refused, and does not wrap")
{
    RequireMended(2201, kVector, "Adds: repeatTime is 300",
                  [](bool fixed) { Adds(x, x, 1, 64, fixed ? 255 : 300, {}); });
    RequireMended(2201, kVector, "the repeat stride of src1 is 256", [](bool fixed) {
        Add(x, y, z, 64, 2, {1, 1, 1, 8, 8, fixed ? 255 : 256});
    });
    RequireMended(2201, kVector, "the block stride of src0 is 256", [](bool fixed) {
        fixed ? Abs(x, y, 16, 1, {1, 256, 8, 8}) : Add(x, y, z, 16, 1, {1, 256, 1, 8, 8, 8});
    });
    RequireMended(2201, kVector, "the repeat stride of src is 4096", [](bool fixed) {
        Copy(x, y, 64, 2, {1, 1, 8, fixed ? 4095 : 4096});
    });
    RequireMended(2201, kVector, "mask is -1", [](bool fixed) { Abs(x, y, fixed ? 1000 : -1, 1, {}); });
    RequireMended(2201, kVector, "scalarValue is 33",
                  [](bool fixed) { ShiftLeft(integers, integers, fixed ? 32 : 33, 8); });
    RequireMended(3510, kVector, "scalarValue is -1",
                  [](bool fixed) { ShiftRight(integers, integers, fixed ? 99 : -1, 8); });
    RequireMended(3510, kVector, "offset is 256", [](bool fixed) { SetDeqScale(1, fixed ? -256 : 256, true); });
}

TEST_CASE("a call that has often been harmless is still checked")
{
    const Gm<float> memory(std::vector<float>(128, 1));
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(memory.Data());
    // The third round of one Add has another source, or `before` ahead of it.
    const auto rounds = [&](const LocalTensor<float>& lastSource, const std::function<void()>& before) {
        Duplicate(y, 1.0F, 64);
        for (int round = 0; round < 3; ++round) {
            if (round == 2) {
                before();
            }
            Add(x, round == 2 ? lastSource : y, y, 64);
        }
        SetFlag<HardEvent::V_MTE3>(0);
        WaitFlag<HardEvent::V_MTE3>(0);
        DataCopy(gm[64], x, 64);
    };
    const auto fetch = [&](bool fixed) {
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, gm, 64);
        if (fixed) {
            PipeBarrier<PIPE_ALL>();
        }
    };
    RequireMended(3510, kVector, FindingKind::Race, "Add", [&](bool fixed) { rounds(y, [&] { fetch(fixed); }); });
    RequireMended(3510, kVector, FindingKind::Uninitialised, "Add", [&](bool fixed) { rounds(fixed ? y : z, [] {}); });
}

TEST_CASE("a destination must lie on its source or apart from it")
{
    RequireMended(2201, kVector, "overlaps part of src", [](bool fixed) { Adds(x[fixed ? 0 : 8], x, 1, 256); });
    RequireMended(2201, kVector, "before a later repeat reads it",
                  [](bool fixed) { fixed ? Abs(x, x[64], 256) : Abs(x[64], x, 256); });
    RequireMended(2201, kVector, "overlaps part of src1", [](bool fixed) { Add(x, x, x[32], fixed ? 32 : 33, 4, {}); });
    RequireMended(2201, kVector, "Only src1 may hold a running result", [](bool fixed) {
        fixed ? Add(x, y, x, 64, 4, {1, 1, 1, 0, 8, 0}) : Add(x, x, y, 64, 4, {1, 1, 1, 0, 0, 8});
    });
    RequireMended(2201, kVector, "Div: dst", [](bool fixed) { Div(x, y, x, 64, fixed ? 1 : 2, {1, 1, 1, 0, 8, 0}); });
    RequireMended(2201, kVector, "reads dst, which an earlier repeat", [](bool fixed) {
        MulAddDst(x, y, z, 64, 2, {1, 1, 1, fixed ? 8 : 0, 8, 8});
    });
    RequireMended(2201, kVector, "the block stride of dst is 0", [](bool fixed) {
        Abs(x, y, fixed ? 8 : 9, 1, {0, 1, 8, 8});
    });
    RequireMended(3510, kVector, "the source at its upper end",
                  [](bool fixed) { Cast(x, halves[fixed ? 208 : 0], RoundMode::CAST_NONE, 200); });
    RequireMended(3510, kVector, "from half to float it must not",
                  [](bool fixed) { Axpy(x, halves[fixed ? 128 : 64], 2, 64); });
    RequireMended(3510, kVector, "overwrites its scalar", [](bool fixed) { Muls(x, y, x[fixed ? 65 : 63], 64); });
    RequireMended(3510, kVector, "overlaps dst1",
                  [](bool fixed) { Mull(integers, integers[fixed ? 16 : 8], integers, integers, 16); });
}

TEST_CASE("a Cast of two repeats widens in place, with a warning")
{
    const std::vector<float> values = Dice(1).Numbers<float>(128, -99, 99);
    const auto widen = [&] {
        Plant(Space::UB, std::vector<half>(values.begin(), values.end()));
        Cast(x, halves, RoundMode::CAST_NONE, 128);
        CHECK(Contents<float>(Space::UB, 128) == values);
    };
    RequireFinding(2201, kVector, FindingKind::Parameter, "the source at its upper end", widen, Severity::Warning);
}

TEST_CASE("Duplicate may spread an element of its own destination")
{
    const Outcome outcome = RunOn(3510, kVector, [] {
        CreateVecIndex(x, 7.0F, 101);
        Duplicate(x, x, 101);
        PipeBarrier<PIPE_ALL>();
        for (uint32_t index = 0; index < 101; ++index) {
            CHECK(x.GetValue(index) == 7);
        }
    });
    CHECK(outcome.text == "");
}

TEST_CASE("a mode that the chip or the operands lack is refused")
{
    RequireMended(2201, kVector, "roundMode is CAST_NONE, but 2201 has only CAST_RINT, CAST_FLOOR",
                  [](bool fixed) { Cast(integers, y, fixed ? RoundMode::CAST_RINT : RoundMode::CAST_NONE, 8); });
    RequireMended(2201, kVector, "only with CMPMODE::EQ",
                  [](bool fixed) { Compare(bits, integers, integers, fixed ? CMPMODE::EQ : CMPMODE::LT, 64); });
    RequireMended(3510, kVector, "roundEn is true",
                  [](bool fixed) { ShiftRight(integers, integers, 1, 8, 1, {}, !fixed); });
    RequireMended(3510, kVector, "selMode must be VSEL_TENSOR_SCALAR_MODE",
                  [](bool fixed) { Select(x, bits, y, 0, fixed ? kWithScalar : kTwoTensors, 64); });
    RequireMended(3510, kVector, "two 4-bit elements share a byte",
                  [](bool fixed) { Cast(y.ReinterpretCast<int4b_t>(), halves, RoundMode::CAST_RINT, fixed ? 8 : 7); });
    RequireMended(3510, kVector, "first call SetDeqScale(half scale)", [](bool fixed) {
        fixed ? SetDeqScale(1) : void();
        Cast(y.ReinterpretCast<half>(), integers, RoundMode::CAST_NONE, 8);
    });
    for (const bool high : {false, true}) {
        RequireMended(2201, kVector, "make the two agree", [&](bool fixed) {
            const UnaryRepeatParams strides(1, 1, 8, 8, high == fixed);
            SetDeqScale(1, 0, false);
            high
                ? CastDequant<uint8_t, int16_t, true, false, true>(bits, x.ReinterpretCast<int16_t>(), 16, 1, strides)
                : CastDequant<uint8_t, int16_t, true, false, false>(bits, x.ReinterpretCast<int16_t>(), 16, 1, strides);
        });
    }
    RequireMended(2201, kVector, "the signMode of SetDeqScale is true", [](bool fixed) {
        SetDeqScale(1, 0, !fixed);
        CastDequant<uint8_t, int16_t, false>(bits, x.ReinterpretCast<int16_t>(), 16);
    });
}

TEST_CASE("a mask in the wrong mode is a finding")
{
    const auto warns = [](uint32_t architecture, const std::string& part, void (*call)(bool)) {
        RequireMended(architecture, kVector, FindingKind::Parameter, part, call, Severity::Warning);
    };
    warns(2201, "repeatTime, 4, is ignored", [](bool fixed) {
        SetMaskCount();
        fixed ? SetMaskNorm() : void();
        Abs(x, y, 64, 4, {});
    });
    warns(2201, "reads it as bits", [](bool fixed) {
        fixed ? SetMaskCount() : void();
        SetVectorMask<float, MaskMode::COUNTER>(100);
        Abs<float, false>(x, y, MASK_PLACEHOLDER, 1, {});
    });
    warns(3510, "count is 0", [](bool fixed) { Abs(x, y, fixed ? 1 : 0); });
    RequireMended(2201, kVector, "is no count", [](bool fixed) {
        SetMaskCount();
        fixed ? SetVectorMask<float, MaskMode::COUNTER>(100) : void();
        Adds<float, false>(x, y, 1, 1);
    });
    RequireMended(2201, kVector, "is not in counter mode",
                  [](bool fixed) { fixed ? Adds(x, y, 1, 1) : Adds<float, false>(x, y, 1, 1); });
    RequireMended(2201, kVector, "isSetMask = false has no effect", [](bool fixed) {
        Select<float, uint8_t, false>(x, bits, y, z, kTwoTensors, fixed ? 64 : MASK_PLACEHOLDER, 1, {});
    });
}

TEST_CASE("a lane that is masked off is out of no bounds, and races with nothing")
{
    const auto last = At<float>(TPosition::VECCALC, 192 * 1024 - 32);
    RequireMended(2201, kVector, FindingKind::Capacity, "Abs reads UB",
                  [&](bool fixed) { Abs(x, last, fixed ? 8 : 9, 1, {}); });
    RequireMended(2201, kVector, FindingKind::Alignment, "at UB byte 4;",
                  [](bool fixed) { Abs(x[fixed ? 0 : 1], y, kOddLanes, 1, {}); });

    // Far more ranges than a footprint holds in place, and the copy meets the last few.
    const Gm<float> out(1);
    RequireMended(2201, kVector, FindingKind::Race, "Duplicate", [&](bool fixed) {
        const uint64_t scattered[] = {uint64_t{0x5692D4B6A5C39A57} >> 1 << 1 | uint64_t{!fixed} << 56, 0};
        Plant(Space::UB, std::vector<float>(64));
        Duplicate(x, 1, scattered, 1, 1, 8);
        DataCopyPad(Bound<float>(out), x[56], DataCopyExtParams{1, sizeof(float), 0, 0, 0});
    });
}

// The first 53 elements of x and all 64 of y are written. Reading element `sound` of z is clean, and `tainted` is not.
void CheckSpread(const std::string& name, uint32_t sound, uint32_t tainted, const Body& compute)
{
    INFO(name);
    RequireMended(3510, kVector, FindingKind::Uninitialised, "GetValue reads a value", [&](bool fixed) {
        Duplicate(x, 1, 53);
        Duplicate(y, 2, 64);
        compute();
        z.GetValue(fixed ? sound : tainted);
    });
}

TEST_CASE("unwritten elements spread lane by lane")
{
    CheckSpread("count", 52, 53, [] { Add(z, x, y, 64); });
    CheckSpread("masked off in dst", 1, 2, [] { Abs(z, y, kOddLanes, 1, {}); });
    CheckSpread("masked off in src", 54, 55, [] { Abs(z, y, 64), Abs(z, x, kOddLanes, 1, {}); });
    CheckSpread("one block for all", 60, 61, [] { Sub(z, y, x[48], 64, 1, {1, 1, 0, 8, 8, 0}); });
    CheckSpread("old dst", 52, 53, [] { Abs(z, x, 64), Axpy(z, y, 2, 64); });
    CheckSpread("an element as the scalar", 7, 8, [] { Adds(z, y, x[52], 8), Adds(z[8], y, x[53], 8); });
    CheckSpread("through half", 52, 53, [] {
        Cast(y.ReinterpretCast<half>(), x, RoundMode::CAST_RINT, 64);
        Cast(z, y.ReinterpretCast<half>(), RoundMode::CAST_NONE, 64);
    });
    CheckSpread("only the selected source", 60, 61, [] {
        Duplicate(bits.ReinterpretCast<uint16_t>(), 0x2000, 4);
        Select(z, bits, x, y, kTwoTensors, 64);
    });
    CheckSpread("bit by bit through a comparison", 52, 53, [] {
        Compare(bits, x, y, CMPMODE::LT, 64);
        Not(bits.ReinterpretCast<uint16_t>(), bits.ReinterpretCast<uint16_t>(), 4);
        Select(z, bits, y, 0, kWithScalar, 64);
    });
    CheckSpread("through the compare register", 52, 53, [] {
        Compare(x, y, CMPMODE::LT, 64, {});
        Select<float, SELMODE::VSEL_CMPMASK_SPR>(z, y, y, 1, {});
    });
}

TEST_CASE("a Select whose scalar is in the compare register must keep to the buffer of its bits")
{
    const auto select = [](bool fixed) {
        TPipe pipe;
        TBuf<> ofBits, neighbour, ofValues;
        pipe.InitBuffer(ofBits, 32); // the bits of four repeats
        pipe.InitBuffer(neighbour, 32);
        pipe.InitBuffer(ofValues, 2048);
        const auto values = ofValues.Get<float>();
        Duplicate(ofBits.Get<uint16_t>(), 0xFFFF, 16);
        Duplicate(neighbour.Get<uint16_t>(), 0xFFFF, 16);
        Duplicate(values, 1, 512);
        SetCmpMask(values);
        Select(values, ofBits.Get<uint8_t>(), values, fixed ? 4 : 5, {});
        values.GetValue(256);
    };
    RequireMended(3510, kVector, FindingKind::Extent, "Select", select);
}

TEST_CASE("what a call leaves out or destroys is an error only if it is used")
{
    RequireMended(2201, kVector, "only whole repeats of 64 elements are compared; round it up to 128", [](bool fixed) {
        Duplicate(x, 1, 128);
        Compares(bits, x, 0, CMPMODE::GT, 100);
        bits.GetValue(fixed ? 7 : 8);
    });
    RequireMended(2201, kVector, "Select uses the last 8192 bytes of UB", [](bool fixed) {
        const auto kept = At<float>(TPosition::VECCALC, 184 * 1024 - 32);
        Duplicate(kept, 1, 16);
        Select(x, bits, y, z, kTwoTensors, 64);
        kept.GetValue(fixed ? 7 : 8);
    });
}

} // namespace
} // namespace fractile::test

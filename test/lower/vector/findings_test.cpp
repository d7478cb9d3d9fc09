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

// `call(true)` must draw one finding, and `call(false)` none.
void CheckTwins(uint32_t architecture, const std::string& part, const std::function<void(bool)>& call,
                FindingKind kind = FindingKind::Parameter, Severity severity = Severity::Error)
{
    RequireFinding(
        architecture, kVector, kind, part, [&] { call(true); }, severity);
    CHECK_MESSAGE(RunOn(architecture, kVector, [&] { call(false); }).text == "", part);
}

TEST_CASE("a value that its field cannot hold is refused, and does not wrap")
{
    CheckTwins(2201, "Adds: repeatTime is 300", [](bool bad) { Adds(x, x, 1, 64, bad ? 300 : 255, {}); });
    CheckTwins(2201, "the repeat stride of src1 is 256", [](bool bad) {
        Add(x, y, z, 64, 2, {1, 1, 1, 8, 8, bad ? 256 : 255});
    });
    CheckTwins(2201, "the block stride of src0 is 256", [](bool bad) {
        bad ? Add(x, y, z, 16, 1, {1, 256, 1, 8, 8, 8}) : Abs(x, y, 16, 1, {1, 256, 8, 8});
    });
    CheckTwins(2201, "the repeat stride of src is 4096", [](bool bad) {
        Copy(x, y, 64, 2, {1, 1, 8, bad ? 4096 : 4095});
    });
    CheckTwins(2201, "mask is -1", [](bool bad) { Abs(x, y, bad ? -1 : 1000, 1, {}); });
    CheckTwins(2201, "scalarValue is 33", [](bool bad) { ShiftLeft(integers, integers, bad ? 33 : 32, 8); });
    CheckTwins(3510, "scalarValue is -1", [](bool bad) { ShiftRight(integers, integers, bad ? -1 : 99, 8); });
    CheckTwins(3510, "offset is 256", [](bool bad) { SetDeqScale(1, bad ? 256 : -256, true); });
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
    const auto fetch = [&](bool bad) {
        PipeBarrier<PIPE_ALL>();
        DataCopy(y, gm, 64);
        if (!bad) {
            PipeBarrier<PIPE_ALL>();
        }
    };
    CheckTwins(
        3510, "Add", [&](bool bad) { rounds(y, [&] { fetch(bad); }); }, FindingKind::Race);
    CheckTwins(
        3510, "Add", [&](bool bad) { rounds(bad ? z : y, [] {}); }, FindingKind::Uninitialised);
}

TEST_CASE("a destination must lie on its source or apart from it")
{
    CheckTwins(2201, "overlaps part of src", [](bool bad) { Adds(x[bad ? 8 : 0], x, 1, 256); });
    CheckTwins(2201, "before a later repeat reads it", [](bool bad) { bad ? Abs(x[64], x, 256) : Abs(x, x[64], 256); });
    CheckTwins(2201, "overlaps part of src1", [](bool bad) { Add(x, x, x[32], bad ? 33 : 32, 4, {}); });
    CheckTwins(2201, "Only src1 may hold a running result", [](bool bad) {
        bad ? Add(x, x, y, 64, 4, {1, 1, 1, 0, 0, 8}) : Add(x, y, x, 64, 4, {1, 1, 1, 0, 8, 0});
    });
    CheckTwins(2201, "Div: dst", [](bool bad) { Div(x, y, x, 64, bad ? 2 : 1, {1, 1, 1, 0, 8, 0}); });
    CheckTwins(2201, "reads dst, which an earlier repeat", [](bool bad) {
        MulAddDst(x, y, z, 64, 2, {1, 1, 1, bad ? 0 : 8, 8, 8});
    });
    CheckTwins(2201, "the block stride of dst is 0", [](bool bad) { Abs(x, y, bad ? 9 : 8, 1, {0, 1, 8, 8}); });
    CheckTwins(3510, "the source at its upper end",
               [](bool bad) { Cast(x, halves[bad ? 0 : 208], RoundMode::CAST_NONE, 200); });
    CheckTwins(3510, "from half to float it must not", [](bool bad) { Axpy(x, halves[bad ? 64 : 128], 2, 64); });
    CheckTwins(3510, "overwrites its scalar", [](bool bad) { Muls(x, y, x[bad ? 63 : 65], 64); });
    CheckTwins(3510, "overlaps dst1", [](bool bad) { Mull(integers, integers[bad ? 8 : 16], integers, integers, 16); });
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
    CheckTwins(2201, "roundMode is CAST_NONE, but 2201 has only CAST_RINT, CAST_FLOOR",
               [](bool bad) { Cast(integers, y, bad ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, 8); });
    CheckTwins(2201, "only with CMPMODE::EQ",
               [](bool bad) { Compare(bits, integers, integers, bad ? CMPMODE::LT : CMPMODE::EQ, 64); });
    CheckTwins(3510, "roundEn is true", [](bool bad) { ShiftRight(integers, integers, 1, 8, 1, {}, bad); });
    CheckTwins(3510, "selMode must be VSEL_TENSOR_SCALAR_MODE",
               [](bool bad) { Select(x, bits, y, 0, bad ? kTwoTensors : kWithScalar, 64); });
    CheckTwins(3510, "two 4-bit elements share a byte",
               [](bool bad) { Cast(y.ReinterpretCast<int4b_t>(), halves, RoundMode::CAST_RINT, bad ? 7 : 8); });
    CheckTwins(3510, "first call SetDeqScale(half scale)", [](bool bad) {
        bad ? void() : SetDeqScale(1);
        Cast(y.ReinterpretCast<half>(), integers, RoundMode::CAST_NONE, 8);
    });
    for (const bool high : {false, true}) {
        CheckTwins(2201, "make the two agree", [&](bool bad) {
            const UnaryRepeatParams strides(1, 1, 8, 8, high != bad);
            SetDeqScale(1, 0, false);
            high
                ? CastDequant<uint8_t, int16_t, true, false, true>(bits, x.ReinterpretCast<int16_t>(), 16, 1, strides)
                : CastDequant<uint8_t, int16_t, true, false, false>(bits, x.ReinterpretCast<int16_t>(), 16, 1, strides);
        });
    }
    CheckTwins(2201, "the signMode of SetDeqScale is true", [](bool bad) {
        SetDeqScale(1, 0, bad);
        CastDequant<uint8_t, int16_t, false>(bits, x.ReinterpretCast<int16_t>(), 16);
    });
}

TEST_CASE("a mask in the wrong mode is a finding")
{
    const auto warns = [](uint32_t architecture, const std::string& part, void (*call)(bool)) {
        CheckTwins(architecture, part, call, FindingKind::Parameter, Severity::Warning);
    };
    warns(2201, "repeatTime, 4, is ignored", [](bool bad) {
        SetMaskCount();
        bad ? void() : SetMaskNorm();
        Abs(x, y, 64, 4, {});
    });
    warns(2201, "reads it as bits", [](bool bad) {
        bad ? void() : SetMaskCount();
        SetVectorMask<float, MaskMode::COUNTER>(100);
        Abs<float, false>(x, y, MASK_PLACEHOLDER, 1, {});
    });
    warns(3510, "count is 0", [](bool bad) { Abs(x, y, bad ? 0 : 1); });
    CheckTwins(2201, "is no count", [](bool bad) {
        SetMaskCount();
        bad ? void() : SetVectorMask<float, MaskMode::COUNTER>(100);
        Adds<float, false>(x, y, 1, 1);
    });
    CheckTwins(2201, "is not in counter mode",
               [](bool bad) { bad ? Adds<float, false>(x, y, 1, 1) : Adds(x, y, 1, 1); });
    CheckTwins(2201, "isSetMask = false has no effect", [](bool bad) {
        Select<float, uint8_t, false>(x, bits, y, z, kTwoTensors, bad ? MASK_PLACEHOLDER : 64, 1, {});
    });
}

TEST_CASE("a lane that is masked off is out of no bounds, and races with nothing")
{
    const auto last = At<float>(TPosition::VECCALC, 192 * 1024 - 32);
    CheckTwins(
        2201, "Abs reads UB", [&](bool bad) { Abs(x, last, bad ? 9 : 8, 1, {}); }, FindingKind::Capacity);
    CheckTwins(
        2201, "at UB byte 4;", [](bool bad) { Abs(x[bad ? 1 : 0], y, kOddLanes, 1, {}); }, FindingKind::Alignment);

    // Far more ranges than a footprint holds in place, and the copy meets the last few.
    const Gm<float> out(1);
    CheckTwins(
        2201, "Duplicate",
        [&](bool bad) {
            const uint64_t scattered[] = {uint64_t{0x5692D4B6A5C39A57} >> 1 << 1 | uint64_t{bad} << 56, 0};
            Plant(Space::UB, std::vector<float>(64));
            Duplicate(x, 1, scattered, 1, 1, 8);
            DataCopyPad(Bound<float>(out), x[56], DataCopyExtParams{1, sizeof(float), 0, 0, 0});
        },
        FindingKind::Race);
}

// The first 53 elements of x and all 64 of y are written. Reading element `sound` of z is clean, and `tainted` is not.
void CheckSpread(const std::string& name, uint32_t sound, uint32_t tainted, const Body& compute)
{
    INFO(name);
    CheckTwins(
        3510, "GetValue reads a value",
        [&](bool bad) {
            Duplicate(x, 1, 53);
            Duplicate(y, 2, 64);
            compute();
            z.GetValue(bad ? tainted : sound);
        },
        FindingKind::Uninitialised);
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
    const auto select = [](bool bad) {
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
        Select(values, ofBits.Get<uint8_t>(), values, bad ? 5 : 4, {});
        values.GetValue(256);
    };
    CheckTwins(3510, "Select", select, FindingKind::Extent);
}

TEST_CASE("what a call leaves out or destroys is an error only if it is used")
{
    CheckTwins(2201, "only whole repeats of 64 elements are compared; round it up to 128", [](bool bad) {
        Duplicate(x, 1, 128);
        Compares(bits, x, 0, CMPMODE::GT, 100);
        bits.GetValue(bad ? 8 : 7);
    });
    CheckTwins(2201, "Select uses the last 8192 bytes of UB", [](bool bad) {
        const auto kept = At<float>(TPosition::VECCALC, 184 * 1024 - 32);
        Duplicate(kept, 1, 16);
        Select(x, bits, y, z, kTwoTensors, 64);
        kept.GetValue(bad ? 8 : 7);
    });
}

} // namespace
} // namespace fractile::test

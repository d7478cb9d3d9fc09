// What the vector calls keep in the core between them: the mask, the compare register and the scale.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using Floats = std::vector<float>;

constexpr KernelKind kVector = KernelKind::Vector;

const LocalTensor<float> ramp(TPosition::VECCALC, 0, 256);
const LocalTensor<float> out(TPosition::VECCALC, 4096, 256);
const LocalTensor<uint8_t> bits(TPosition::VECCALC, 8192, 32);

// Runs `body` with 0, 1, 2... in `ramp` and -1 in `out`.
void WithRamp(uint32_t architecture, const Body& body)
{
    RunCleanOn(architecture, kVector, [&] {
        Floats values(256);
        std::iota(values.begin(), values.end(), 0.0F);
        Plant(Space::UB, values);
        Plant(Space::UB, Floats(256, -1), 4096);
        body();
    });
}

void CheckOut(float (*expected)(int index))
{
    const Floats got = Contents<float>(Space::UB, 256, 4096);
    for (int index = 0; index < 256; ++index) {
        REQUIRE_MESSAGE(got[index] == expected(index), index);
    }
}

TEST_CASE("a mask that a call sets stays, and a call with a count restores normal mode and all lanes")
{
    WithRamp(2201, [] {
        Duplicate(out, 1, 3, 1, 1, 8);
        Duplicate<float, false>(out[64], 1, MASK_PLACEHOLDER, 1, 1, 8);
        SetMaskCount();
        Duplicate(out[128], 1, 3);
        Duplicate<float, false>(out[192], 1, MASK_PLACEHOLDER, 1, 1, 8);
        CheckOut([](int i) { return i % 64 < 3 || i >= 192 ? 1.0F : -1.0F; });
    });
}

TEST_CASE("with isSetMask = false a count gives way to the core's on 2201, and holds on 3510")
{
    for (const uint32_t architecture : kBothArchitectures) {
        WithRamp(architecture, [&] {
            SetMaskCount();
            SetVectorMask<float, MaskMode::COUNTER>(100);
            Adds<float, false>(out, ramp, 1, 7);
            InitSocState();
            const Floats got = Contents<float>(Space::UB, 256, 4096);
            CHECK(std::ranges::count(got, -1) == (architecture == 2201 ? 156 : 249));
            CHECK(!CurrentCore().vector.counterMode);
        });
    }
}

TEST_CASE("in counter mode Copy takes its mask as the length of each repeat")
{
    WithRamp(2201, [] {
        SetMaskCount();
        Copy(out, ramp, 70, 2, {1, 2, 16, 1});
        CheckOut([](int i) { return static_cast<float>(i % 128 >= 70 ? -1 : i / 128 * 8 + i % 128 / 8 * 16 + i % 8); });
    });
}

TEST_CASE("a comparison into the register changes only the bits of its lanes")
{
    WithRamp(2201, [] {
        Plant(Space::UB, Bytes(16, 0xF0), 8192);
        SetCmpMask(bits);
        Compare(ramp, out, CMPMODE::GT, 10, {});
        GetCmpMask(bits[16]);
        CHECK(Contents(Space::UB, 3, 8192 + 16) == Bytes{0xFF, 0xF3, 0xF0});
    });
}

TEST_CASE("Select takes its bits, its scalar or the address of its bits from the compare register")
{
    WithRamp(2201, [] {
        Compares(bits, ramp, 70, CMPMODE::LT, 128);
        SetCmpMask(ramp[8]);
        Select(out, bits, ramp, 2, {});
        CheckOut([](int i) { return static_cast<float>(i < 70 ? i : i < 128 ? 8 : -1); });

        const auto address = bits[32].ReinterpretCast<uint32_t>();
        Duplicate(address, bits.GetPhyAddr(), 8);
        SetCmpMask(address);
        Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(out, ramp[128], ramp, 2, {});
        CheckOut([](int i) { return static_cast<float>(i < 70 ? i + 128 : i < 128 ? i : -1); });

        SetCmpMask(bits);
        Select<float, SELMODE::VSEL_CMPMASK_SPR>(out, ramp, out, 4, {});
        CheckOut([](int i) { return static_cast<float>(i); });
    });
}

constexpr BinaryConfig kScalarFirst = {0};

TEST_CASE("on 3510 a scalar may come first, and may be an element of a tensor")
{
    WithRamp(3510, [] {
        Subs<BinaryDefaultType, true, kScalarFirst>(out, ramp[100], ramp, 256);
        CheckOut([](int i) { return static_cast<float>(100 - i); });
        bits = out < ramp;
        Select<BinaryDefaultType, uint8_t, kScalarFirst>(out, bits, ramp[3], ramp, SELMODE::VSEL_TENSOR_SCALAR_MODE,
                                                         256);
        CheckOut([](int i) { return static_cast<float>(i > 50 ? 3 : i); });
        Duplicate(out, ramp[9], 256);
        CheckOut([](int) { return 9.0F; });
    });
}

TEST_CASE("a tensor with a TensorTrait acts as one of its elements")
{
    WithRamp(3510, [] {
        const auto from = ramp.ReinterpretCast<TensorTrait<float>>();
        const auto to = out.ReinterpretCast<TensorTrait<float>>();
        DataCopy(to, from, 256);
        Add(to, to, from, to.GetSize());
        Muls(to, to, 0.25F, 64, 4, {});
        CheckOut([](int i) { return static_cast<float>(i) / 2; });
        CHECK(to.GetValue(5) == 2.5F);
    });
}

TEST_CASE("CastDequant gives each of the 16 lanes of a block its own scale and offset from a table")
{
    RunCleanOn(2201, kVector, [] {
        Plant(Space::UB, std::vector<int16_t>(32, 4));
        Plant(Space::UB, Bytes(64, 99), 8192);
        VdeqInfo info;
        std::iota(std::begin(info.vdeqScale), std::end(info.vdeqScale), 0.0F);
        std::ranges::fill(info.vdeqOffset, 5);
        SetDeqScale(out.ReinterpretCast<uint64_t>(), info);
        CastDequant(bits, ramp.ReinterpretCast<int16_t>(), 32);
        const Bytes got = Contents(Space::UB, 64, 8192);
        for (int index = 0; index < 64; ++index) {
            CHECK(got[index] == (index % 32 < 16 ? 99 : 4 * (index % 16) + 5));
        }
    });
}

TEST_CASE("int32_t becomes half by the core's scale, which on 3510 InitSocState and a TPipe set to 1")
{
    const auto sixBecomes = [] {
        Plant(Space::UB, std::vector<int32_t>{6});
        Cast(out.ReinterpretCast<half>(), ramp.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 1);
        return static_cast<float>(Contents<half>(Space::UB, 1, 4096)[0]);
    };
    RunCleanOn(3510, kVector, [&] {
        SetDeqScale(0.25F);
        CHECK(sixBecomes() == 1.5F);
        InitSocState();
        CHECK(sixBecomes() == 6);
        SetDeqScale(2);
        const TPipe pipe;
        CHECK(sixBecomes() == 6);
    });
    RequireRefusal(2201, kVector, "first call SetDeqScale", [&] { InitSocState(), sixBecomes(); });
}

TEST_CASE("half overflows to infinity, until control bit 48 or the saturation flag says otherwise")
{
    const auto halves = out.ReinterpretCast<half>();
    const auto overflowsTo = [&](float expected) {
        Plant(Space::UB, Floats{1e6F});
        Cast(halves, ramp, RoundMode::CAST_RINT, 1);
        Duplicate(halves[16], 60000, 1);
        Add(halves[16], halves[16], halves[16], 1);
        const std::vector<half> got = Contents<half>(Space::UB, 17, 4096);
        CHECK((static_cast<float>(got[0]) == expected && static_cast<float>(got[16]) == expected));
    };
    for (const uint32_t architecture : kBothArchitectures) {
        RunCleanOn(architecture, kVector, [&] {
            overflowsTo(INFINITY);
            architecture == 2201 ? SetSaturationFlag<SaturationMode::FLOAT>(true) : SetCtrlSpr<48, 48>(0);
            overflowsTo(65504);
            architecture == 2201 ? SetSaturationFlag<SaturationMode::FLOAT>(false) : SetCtrlSpr<48, 48>(1);
            overflowsTo(INFINITY);
        });
    }
}

TEST_CASE("integer sums wrap, until control bit 53 is set")
{
    RunCleanOn(3510, kVector, [] {
        const auto numbers = ramp.ReinterpretCast<int16_t>();
        Duplicate(numbers, 20000, 1);
        Add(numbers[16], numbers, numbers, 1);
        SetCtrlSpr<53, 53>(1);
        Add(numbers[32], numbers, numbers, 1);
        CHECK((numbers.GetValue(16) == 40000 - 65536 && numbers.GetValue(32) == INT16_MAX));
    });
}

constexpr ExpConfig kKeepsSubnormals = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

TEST_CASE("on 3510 Exp gives 0 for a subnormal result unless its config keeps it, and LeakyRelu leaves +0 alone")
{
    RunCleanOn(3510, kVector, [] {
        Plant(Space::UB, Floats{-95, 0});
        Exp(out, ramp, 1);
        Exp<float, kKeepsSubnormals>(out[8], ramp, 1);
        LeakyRelu(out[16], ramp, -1, 2);
        LeakyRelu(out[24], ramp, INFINITY, 2);
        const Floats got = Contents<float>(Space::UB, 26, 4096);
        CHECK((got[0] == 0 && std::fpclassify(got[8]) == FP_SUBNORMAL));
        CHECK((got[17] == 0 && !std::signbit(got[17]) && got[25] == 0));
    });
}

} // namespace
} // namespace fractile::test

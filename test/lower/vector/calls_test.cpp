// The classic vector calls, against the host's arithmetic.
#include <cmath>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

constexpr KernelKind kVector = KernelKind::Vector;
constexpr int32_t kCount = 77;
constexpr size_t kRoom = 96;

template <class Element>
LocalTensor<Element> Slot(uint32_t index)
{
    return {TPosition::VECCALC, 1024 * index, kCount};
}

// `call` gets dst, a and b, and `rule` their old elements. Those past the count must stay as they were.
template <class Element>
void CheckCall(const std::string& name, void (*call)(LocalTensor<Element>, LocalTensor<Element>, LocalTensor<Element>),
               double (*rule)(double, double, double))
{
    RunCleanOn(3510, kVector, [&] {
        Dice dice(1);
        const auto old = Plant(Space::UB, dice.Numbers<Element>(kRoom, -9, 9));
        const auto a = Plant(Space::UB, dice.Numbers<Element>(kRoom, -9, 9), 1024);
        const auto b = Plant(Space::UB, dice.Numbers<Element>(kRoom, 1, 9), 2048);
        call(Slot<Element>(0), Slot<Element>(1), Slot<Element>(2));
        const auto result = Contents<Element>(Space::UB, kRoom);
        size_t wrong = 0;
        for (size_t i = 0; i < kRoom; ++i) {
            const auto expected = i < kCount ? static_cast<Element>(rule(old[i], a[i], b[i])) : old[i];
            wrong += doctest::Approx(result[i]).epsilon(1e-6) == static_cast<double>(expected) ? 0 : 1;
        }
        CHECK_MESSAGE(wrong == 0, name);
    });
}

#define CHECK_CALL(Element, call, rule)                                                                                \
    CheckCall<Element>(                                                                                                \
        #call, [](auto dst, [[maybe_unused]] auto a, [[maybe_unused]] auto b) { call; },                               \
        []([[maybe_unused]] double dst, [[maybe_unused]] double a, [[maybe_unused]] double b) -> double {              \
            return rule;                                                                                               \
        })

constexpr DivConfig kExactDivision = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};

int Whole(double value) { return static_cast<int>(value); }

TEST_CASE("each elementwise call computes what its name says, on its first elements")
{
    CHECK_CALL(float, Add(dst, a, b, kCount), a + b);
    CHECK_CALL(half, Add(dst, dst, b, kCount), dst + b);
    CHECK_CALL(int32_t, Sub(dst, a, b, kCount), a - b);
    CHECK_CALL(half, Mul(dst, a, b, kCount), a * b);
    CHECK_CALL(half, Div(dst, a, b, kCount), a / b);
    CHECK_CALL(float, Max(dst, a, b, kCount), std::max(a, b));
    CHECK_CALL(int32_t, Min(dst, a, b, kCount), std::min(a, b));
    CHECK_CALL(int32_t, And(dst, a, b, kCount), Whole(a) & Whole(b));
    CHECK_CALL(int32_t, Or(dst, a, b, kCount), Whole(a) | Whole(b));
    CHECK_CALL(float, MulAddDst(dst, a, b, kCount), dst + a * b);
    CHECK_CALL(float, FusedMulAdd(dst, a, b, kCount), dst* a + b);
    CHECK_CALL(half, Adds(dst, a, 0.5F, kCount), a + 0.5);
    CHECK_CALL(float, Muls(dst, a, 3, kCount), a * 3);
    CHECK_CALL(int32_t, Maxs(dst, a, -2, kCount), std::max(a, -2.0));
    CHECK_CALL(half, Mins(dst, a, half(2), kCount), std::min(a, 2.0));
    CHECK_CALL(int32_t, ShiftLeft(dst, a, 3, kCount), a * 8);
    CHECK_CALL(int32_t, ShiftRight(dst, a, 1, kCount), std::floor(a / 2));
    CHECK_CALL(float, LeakyRelu(dst, a, 0.25F, kCount), a > 0 ? a : a / 4);
    CHECK_CALL(float, Axpy(dst, a, 2, kCount), dst + 2 * a);
    CHECK_CALL(float, Exp(dst, a, kCount), std::exp(a));
    CHECK_CALL(float, Ln(dst, b, kCount), std::log(b));
    CHECK_CALL(half, Sqrt(dst, b, kCount), std::sqrt(b));
    CHECK_CALL(half, Abs(dst, a, kCount), std::abs(a));
    CHECK_CALL(float, Relu(dst, a, kCount), std::max(a, 0.0));
    CHECK_CALL(int32_t, Not(dst, a, kCount), -a - 1);
    CHECK_CALL(half, Duplicate(dst, 0, kCount), 0);
    CHECK_CALL(float, Duplicate<float>(dst, 2.5F, kCount), 2.5);
    CHECK_CALL(float, dst = a + b, a + b);
    CHECK_CALL(float, dst = a - b, a - b);
    CHECK_CALL(half, dst = dst * b, dst * b);
    CHECK_CALL(float, dst = a / b, a / b);
    CHECK_CALL(int32_t, dst = a & b, Whole(a) & Whole(b));
    CHECK_CALL(int16_t, dst = a | b, Whole(a) | Whole(b));
    CHECK_CALL(half, Neg(dst, a, kCount), -a);
    CHECK_CALL(float, FusedMulAddRelu(dst, a, b, kCount), std::max(dst * a + b, 0.0));
    CHECK_CALL(int32_t, ShiftLeft(dst, b, b, kCount), Whole(b) << Whole(b));
    CHECK_CALL(float, Copy(dst, a, kCount), a);
    CHECK_CALL(float, Subs(dst, 5, a, kCount), 5 - a);
    CHECK_CALL(float, (Adds<float, float>(dst, a, 2, kCount)), a + 2);
    CHECK_CALL(float, (Div<float, kExactDivision>(dst, a, b, kCount)), a / b);
    CHECK_CALL(half, Add(dst, a, b, kCount, 1, {}), a + b);
}

TEST_CASE("Cast rounds in each mode, also between floats of one type")
{
    using enum AscendC::RoundMode;
    const std::pair<RoundMode, std::vector<float>> cases[] = {{CAST_RINT, {-2, -2, 0, 2, 3}},
                                                              {CAST_FLOOR, {-3, -2, 0, 2, 2}},
                                                              {CAST_CEIL, {-2, -1, 1, 3, 3}},
                                                              {CAST_ROUND, {-3, -2, 0, 3, 3}},
                                                              {CAST_TRUNC, {-2, -1, 0, 2, 2}}};
    for (const auto& entry : cases) {
        RunCleanOn(2201, kVector, [&] {
            Plant(Space::UB, std::vector<float>{-2.5F, -1.5F, 0.25F, 2.5F, 2.75F});
            Cast(Slot<float>(1), Slot<float>(0), entry.first, 5);
            Cast(Slot<int32_t>(2), Slot<float>(0), entry.first, 5);
            CHECK(Contents<float>(Space::UB, 5, 1024) == entry.second);
            CHECK(Contents<int32_t>(Space::UB, 5, 2048) ==
                  std::vector<int32_t>(entry.second.begin(), entry.second.end()));
        });
    }
}

TEST_CASE("Cast narrows in place, and takes int4b_t through half to int8_t")
{
    RunCleanOn(3510, kVector, [] {
        const auto values = Plant(Space::UB, Dice(2).Numbers<float>(3000, -200, 200));
        Cast<bfloat16_t, float>(Slot<bfloat16_t>(0), Slot<float>(0), RoundMode::CAST_RINT, 3000);
        CHECK(Contents<bfloat16_t>(Space::UB, 3000) == std::vector<bfloat16_t>(values.begin(), values.end()));

        Plant(Space::UB, Bytes{0x87, 0x1F});
        Cast(Slot<half>(1), Slot<int4b_t>(0), RoundMode::CAST_NONE, 4);
        Cast(Slot<int8_t>(2), Slot<half>(1), RoundMode::CAST_RINT, 4);
        CHECK(Contents<int8_t>(Space::UB, 4, 2048) == std::vector<int8_t>{7, -8, -1, 1});
    });
}

TEST_CASE("CAST_NONE from half to int8_t rounds to even on both chips")
{
    for (const uint32_t architecture : {2201U, 3510U}) {
        RunCleanOn(architecture, kVector, [] {
            Plant(Space::UB, std::vector<half>{half(-2.5F), half(1.5F), half(2.75F), half(300.0F)});
            Cast(Slot<int8_t>(1), Slot<half>(0), RoundMode::CAST_NONE, 4);
            CHECK(Contents<int8_t>(Space::UB, 4, 1024) == std::vector<int8_t>{-2, 2, 3, 127});
        });
    }
}

TEST_CASE("a reduction stores at any element, and ReduceMax with its index at an even one")
{
    RunCleanOn(2201, kVector, [] {
        Plant(Space::UB, std::vector<float>{3, -1, 8, 2, 8, 100});
        const auto dst = Slot<float>(1);
        ReduceSum(dst[2], Slot<float>(0), Slot<float>(2), 5);
        ReduceMax(dst[3], Slot<float>(0), Slot<float>(2), 2);
        ReduceMax(dst[4], Slot<float>(0), Slot<float>(2), 5, true);
        CHECK(Contents<float>(Space::UB, 3, 1032) == std::vector<float>{20, 3, 8});
        CHECK(dst.ReinterpretCast<uint32_t>().GetValue(5) == 2);
    });
}

TEST_CASE("Fill and InitOutput fill GM from a vector core, and no vector call acts on a cube core")
{
    for (const CoreKind core : {CoreKind::Vector, CoreKind::Cube}) {
        const Gm<int32_t> memory(std::vector<int32_t>(7, 1));
        RunCleanInMix(3510, core, [&] {
            Fill(Bound<int32_t>(memory)[1], 3, 5);
            if (core == CoreKind::Vector) {
                SetFlag<HardEvent::MTE3_V>(0);
                WaitFlag<HardEvent::MTE3_V>(0);
            }
            InitOutput<int32_t>(Bound<int32_t>(memory)[4], 2, 0);
            if (core == CoreKind::Cube) {
                Exp(LocalTensor<float>(), LocalTensor<float>(), 8);
            }
        });
        CHECK(memory.Values() ==
              (core == CoreKind::Vector ? std::vector<int32_t>{1, 5, 5, 5, 0, 0, 1} : std::vector<int32_t>(7, 1)));
    }
}

TEST_CASE("each atomic mode combines a copy with what GM holds, until it is turned off")
{
    const std::pair<void (*)(), float> modes[] = {
        {SetAtomicAdd<float>, 14}, {SetAtomicMax<float>, 6}, {SetAtomicMin<float>, 2}};
    for (const auto& mode : modes) {
        const Gm<float> memory(std::vector<float>(32, 2));
        const auto body = [&] {
            Plant(Space::UB, std::vector<float>(8, 2.0F + 2 * static_cast<float>(GetBlockIdx())));
            mode.first();
            DataCopy(Bound<float>(memory), Slot<float>(0), 8);
            (GetBlockIdx() == 0 ? SetAtomicNone : GetBlockIdx() == 1 ? DisableDmaAtomic : InitSocState)();
            DataCopy(Bound<float>(memory)[8 + 8 * GetBlockIdx()], Slot<float>(0), 8);
        };
        RunCleanOn(3510, kVector, body, 3);
        for (size_t i = 0; i < 32; ++i) {
            const size_t line = i / 8;
            CHECK(memory[i] == (line == 0 ? mode.second : static_cast<float>(line * 2)));
        }
    }
}

TEST_CASE("each mistake in a vector call is a finding")
{
    const auto x = Slot<float>(0);
    RequireRefusal(3510, kVector, "Add: count is -1", [&] { Add(x, x, x, -1); });
    RequireRefusal(3510, kVector, "Mul: src1 is in L1", [&] { Mul(x, x, At<float>(TPosition::A1), 8); });
    RequireRefusal(3510, kVector, "Exp: dst has no memory", [&] { Exp(LocalTensor<float>(), x, 8); });
    RequireFinding(3510, kVector, FindingKind::Alignment, "Abs", [&] { Abs(x[1], x, 8); });
    RequireFinding(2201, kVector, FindingKind::Capacity, "Duplicate", [&] { Duplicate(x, 0, 50000); });
}

} // namespace
} // namespace fractile::test

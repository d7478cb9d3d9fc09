// Te::Transform, against the host's arithmetic.
#include <cmath>

#include <fractile/vector/registers/transform.hpp>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

constexpr size_t kCount = 6;

template <class Element>
auto Slot(uint64_t index)
{
    return MakeTensor(MakeMemPtr<Location::UB, Element>(256 * index), MakeLayout(MakeShape(2, 3), MakeStride(3, 1)));
}

template <class Element>
void CheckResult(const std::string& name, const std::vector<double>& expected, uint64_t slot = 0)
{
    const auto result = Contents<Element>(Space::UB, expected.size(), 256 * slot);
    for (size_t i = 0; i < expected.size(); ++i) {
        CHECK_MESSAGE(static_cast<double>(result[i]) == doctest::Approx(expected[i]).epsilon(1e-6), name);
    }
}

// Slots 0, 1 and 2 are dst, a and b, and `rule` gets their old elements.
template <class Element>
void CheckTransform(const std::string& name, void (*call)(), double (*rule)(int, int, int))
{
    RunCleanOn(3510, KernelKind::Vector, [&] {
        const auto old = Plant(Space::UB, std::vector<Element>{2, -3, 4, 1, 0, 5, 77});
        const auto a = Plant(Space::UB, std::vector<Element>{-6, 3, 0, 7, -1, 4}, 256);
        const auto b = Plant(Space::UB, std::vector<Element>{2, 5, 1, 3, 4, 4}, 512);
        call();
        std::vector<double> expected(kCount + 1, 77);
        for (size_t i = 0; i < kCount; ++i) {
            expected[i] = rule(static_cast<int>(old[i]), static_cast<int>(a[i]), static_cast<int>(b[i]));
        }
        CheckResult<Element>(name, expected);
    });
}

#define CHECK_TRANSFORM(Element, Op, rule, ...)                                                                        \
    CheckTransform<Element>(                                                                                           \
        #Op,                                                                                                           \
        [] {                                                                                                           \
            [[maybe_unused]] const auto a = Slot<Element>(1);                                                          \
            [[maybe_unused]] const auto b = Slot<Element>(2);                                                          \
            Transform<Inst::Op>(Slot<Element>(0), __VA_ARGS__);                                                        \
        },                                                                                                             \
        []([[maybe_unused]] int dst, [[maybe_unused]] int a, [[maybe_unused]] int b) -> double { return rule; })

TEST_CASE("each Transform computes what its name says, on consecutive elements")
{
    CHECK_TRANSFORM(float, Add, a + b, a, b);
    CHECK_TRANSFORM(float, Sub, a - b, a, b);
    CHECK_TRANSFORM(float, Mul, a* b, a, b);
    CHECK_TRANSFORM(float, Div, 1.0 * a / b, a, b);
    CHECK_TRANSFORM(float, Min, std::min(a, b), a, b);
    CHECK_TRANSFORM(int32_t, Max, std::max(a, b), a, b);
    CHECK_TRANSFORM(int32_t, And, a & b, a, b);
    CHECK_TRANSFORM(int32_t, Or, a | b, a, b);
    CHECK_TRANSFORM(int32_t, Xor, a ^ b, a, b);
    CHECK_TRANSFORM(int32_t, ShiftLeft, a << b, a, b);
    CHECK_TRANSFORM(int32_t, ShiftRight, a >> b, a, b);
    CHECK_TRANSFORM(float, AbsSub, std::abs(a - b), a, b);
    CHECK_TRANSFORM(float, Prelu, a > 0 ? a : a * b, a, b);
    CHECK_TRANSFORM(float, Madd, dst* a + b, a, b);
    CHECK_TRANSFORM(float, Select, a, a, b);
    CHECK_TRANSFORM(float, ExpSubEven, std::exp(a - b), a, b);
    CHECK_TRANSFORM(float, ExpSubOdd, std::exp(a - b), a, b);
    CHECK_TRANSFORM(float, AddScalar, a + 0.5, a, 0.5F);
    CHECK_TRANSFORM(float, MulScalar, a * 3, a, 3);
    CHECK_TRANSFORM(int32_t, MinScalar, std::min(a, 2), a, 2);
    CHECK_TRANSFORM(float, MaxScalar, std::max(a, 2), a, 2.0);
    CHECK_TRANSFORM(int32_t, ShiftLeftScalar, a * 4, a, 2);
    CHECK_TRANSFORM(int32_t, ShiftRightScalar, a >> 1, a, 1);
    CHECK_TRANSFORM(float, Axpy, dst + a * 2, a, 2);
    CHECK_TRANSFORM(int32_t, Not, ~a, a);
    CHECK_TRANSFORM(float, Abs, std::abs(a), a);
    CHECK_TRANSFORM(float, Sqrt, std::sqrt(b), b);
    CHECK_TRANSFORM(float, Exp, std::exp(a), a);
    CHECK_TRANSFORM(float, Ln, std::log(b), b);
}

struct FloorTrait {
    static constexpr auto roundMode = AscendC::RoundMode::CAST_FLOOR;
};

TEST_CASE("a conversion rounds as its name or its trait says")
{
    RunCleanOn(3510, KernelKind::Vector, [] {
        Plant(Space::UB, std::vector<float>{-2.5F, -1.5F, 0.25F, 2.5F, 2.75F, 4}, 256);
        const auto source = Slot<float>(1);
        Transform<Inst::Cast>(Slot<half>(0), source);
        CheckResult<half>("Cast", {-2.5, -1.5, 0.25, 2.5, 2.75, 4});
        Transform<Inst::Cast, FloorTrait>(Slot<int32_t>(0), source);
        CheckResult<int32_t>("Cast with a trait", {-3, -2, 0, 2, 2, 4});
        Transform<Inst::Floor>(Slot<float>(0), source);
        CheckResult<float>("Floor", {-3, -2, 0, 2, 2, 4});
        Transform<Inst::Ceil>(Slot<float>(0), source);
        CheckResult<float>("Ceil", {-2, -1, 1, 3, 3, 4});
        Transform<Inst::Rint>(Slot<int32_t>(0), source);
        CheckResult<int32_t>("Rint", {-2, -2, 0, 2, 3, 4});
        Transform<Inst::Round>(Slot<float>(0), source);
        CheckResult<float>("Round", {-3, -2, 0, 3, 3, 4});
        Transform<Inst::Trunc>(Slot<float>(0), source);
        CheckResult<float>("Trunc", {-2, -1, 0, 2, 2, 4});
    });
}

template <class Element>
auto Flat(uint64_t offset, int count)
{
    return MakeTensor(MakeMemPtr<Location::UB, Element>(offset), MakeLayout(MakeShape(1, count), MakeStride(count, 1)));
}

struct OddPlaces {
    static constexpr auto indexPos = AscendC::Reg::RegLayout::ONE;
};

TEST_CASE("over several registers, the Even and Odd forms take every other half, and a Cast takes them all")
{
    constexpr int kFloats = 150;
    RunCleanOn(3510, KernelKind::Vector, [] {
        Dice dice(5);
        const auto a = Plant(Space::UB, dice.Numbers<half>(size_t{2} * kFloats, -4, 4), 1024);
        const auto b = Plant(Space::UB, dice.Numbers<half>(size_t{2} * kFloats, -4, 4), 2048);
        const auto floats = Plant(Space::UB, dice.Numbers<float>(kFloats, -100, 100), 3072);
        const auto check = [](const char* name, auto element, size_t count, const auto& rule) {
            std::vector<double> expected(count + 1, 77);
            for (size_t i = 0; i < count; ++i) {
                expected[i] = rule(i);
            }
            CheckResult<decltype(element)>(name, expected);
        };
        const auto wide = Flat<float>(0, kFloats);
        const auto halves = Flat<half>(1024, 2 * kFloats);
        const auto power = [&](size_t at) { return std::exp(double(a[at]) - double(b[at])); };

        Plant(Space::UB, std::vector<float>(kFloats + 1, 77));
        Transform<Inst::ExpSubEven>(wide, halves, Flat<half>(2048, 2 * kFloats));
        check("ExpSubEven", float(), kFloats, [&](size_t i) { return power(2 * i); });
        Transform<Inst::ExpSubOdd>(wide, halves, Flat<half>(2048, 2 * kFloats));
        check("ExpSubOdd", float(), kFloats, [&](size_t i) { return power(2 * i + 1); });
        Transform<Inst::Cast>(wide, halves);
        check("Cast", float(), kFloats, [&](size_t i) { return double(a[i]); });
        Transform<Inst::Cast, OddPlaces>(wide, halves);
        check("Cast with indexPos", float(), kFloats, [&](size_t i) { return double(a[2 * i + 1]); });

        Plant(Space::UB, std::vector<half>(2 * kFloats + 1, half(77)));
        Transform<Inst::MulsEven>(Flat<half>(0, 2 * kFloats), Flat<float>(3072, kFloats), 2);
        check("MulsEven", half(), size_t{2} * kFloats, [&](size_t i) { return i % 2 == 0 ? 2 * floats[i / 2] : 0; });
        Transform<Inst::MulsOdd>(Flat<half>(0, 2 * kFloats), Flat<float>(3072, kFloats), 2);
        check("MulsOdd", half(), size_t{2} * kFloats, [&](size_t i) { return i % 2 == 1 ? 2 * floats[i / 2] : 0; });

        Plant(Space::UB, std::vector<half>(kFloats + 1, half(77)));
        Transform<Inst::Cast>(Flat<half>(0, kFloats), Flat<float>(3072, kFloats));
        check("Cast to half", half(), kFloats, [&](size_t i) { return floats[i]; });
    });
    RequireRefusal(3510, KernelKind::Vector, "the device reads 299 consecutive ones", [] {
        Transform<Inst::ExpSubEven>(Flat<float>(0, kFloats), Flat<half>(1024, kFloats), Flat<half>(2048, 2 * kFloats));
    });
}

TEST_CASE("Mull gives both halves of the wide product")
{
    RunCleanOn(3510, KernelKind::Vector, [] {
        Plant(Space::UB, std::vector<int32_t>{1 << 20, -3, 5, 0, 1 << 16, -(1 << 30)}, 512);
        Plant(Space::UB, std::vector<int32_t>{(1 << 14) + 1, 2, 7, 9, 1 << 16, 8}, 768);
        Transform<Inst::Mull>(Slot<int32_t>(0), Slot<int32_t>(1), Slot<int32_t>(2), Slot<int32_t>(3));
        CheckResult<int32_t>("low", {1 << 20, -6, 35, 0, 0, 0});
        CheckResult<int32_t>("high", {4, -1, 0, 0, 1, -2}, 1);
    });
}

} // namespace
} // namespace fractile::test

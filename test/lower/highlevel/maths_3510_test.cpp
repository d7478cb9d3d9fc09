// The mathematical calls on 3510, with those that it alone has.
#define __NPU_ARCH__ 3510 // NOLINT(bugprone-reserved-identifier)

#include <array>

#include "lower/highlevel/maths_on_both.hpp"

using namespace AscendC;
using namespace fractile::test;

namespace {

constexpr SinConfig kWholeSin = {SinAlgo::RADIAN_REDUCTION};
constexpr CosConfig kWholeCos = {CosAlgo::RADIAN_REDUCTION};
constexpr FmodConfig kWholeFmod = {FmodAlgo::ITERATION_COMPENSATION};
constexpr PowerConfig kPrecisePower = {PowerAlgo::DOUBLE_FLOAT_TECH};
constexpr LogicalOrsConfig kScalarFirst = {false, 0};
constexpr CumSumConfig kTreeAlongRows = {true, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
constexpr CumSumConfig kTreeDownColumns = {false, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

template <class Element>
void CheckTruths()
{
    const std::vector<Doubles> pairs = {{0, 0, 1, 1, 0}, {0, 1, 0, 1, 0}};
    CHECK(Results<Element, bool>(pairs, CALL(LogicalNot(t.dst, t.a, t.n))) == Doubles{1, 1, 0, 0, 1});
    CHECK(Results<Element, bool>(pairs, CALL(LogicalAnd(t.dst, t.a, t.b, t.n))) == Doubles{0, 0, 0, 1, 0});
    CHECK(Results<Element, bool>(pairs, CALL(LogicalOr(t.dst, t.a, t.b, t.n))) == Doubles{0, 1, 1, 1, 0});
    CHECK(Results<Element, bool>(pairs, CALL(LogicalXor(t.dst, t.a, t.b, t.n))) == Doubles{0, 1, 1, 0, 0});
    CHECK(Results<Element, bool>(pairs, CALL(LogicalAnds(t.dst, t.a, t.b[1], t.n))) == pairs[0]);
    const auto chosen = CALL(LogicalNot(In<bool>(kC, t.n), t.a, t.n), PipeBarrier<PIPE_V>(),
                             Where(t.dst, t.b, 1, In<bool>(kC, t.n), t.n));
    CHECK(Results<Element>(pairs, chosen) == Doubles{0, 1, 1, 1, 0});
}

template <class Element>
void CheckLimits()
{
    const std::vector<Doubles> triples = {{1, 5, 9, 5}, {2, 2, 2, 8}, {7, 7, 7, 3}};
    CHECK(Results<Element>(triples, CALL(Clamp(t.dst, t.a, t.b, t.c, t.n))) == Doubles{2, 5, 7, 3});
    CHECK(Results<Element>(triples, CALL(Clamp(t.dst, t.a, 4, 6, t.n))) == Doubles{4, 5, 6, 5});
}

template <class Integer>
void CheckBits()
{
    const std::vector<Doubles> pairs = {{12}, {10}};
    CHECK(Results<Integer>(pairs, CALL(BitwiseAnd(t.dst, t.a, t.b, t.n)))[0] == 8);
    CHECK(Results<Integer>(pairs, CALL(BitwiseOr(t.dst, t.a, t.b, t.n)))[0] == 14);
    CHECK(Results<Integer>(pairs, CALL(BitwiseXor(t.dst, t.a, t.b, t.n)))[0] == 6);
    CHECK(Results<Integer>(pairs, CALL(BitwiseNot(t.dst, t.a, t.n)))[0] == static_cast<Integer>(~12));
}

// Philox 4x32, one counter at a time.
Doubles PhiloxStream(int rounds, std::array<uint32_t, 2> key, std::array<uint32_t, 4> counter, size_t count)
{
    Doubles stream;
    while (stream.size() < count) {
        std::array<uint32_t, 4> c = counter;
        for (uint32_t round = 0, k0 = key[0], k1 = key[1]; std::cmp_less(round, rounds);
             ++round, k0 += 0x9E3779B9, k1 += 0xBB67AE85) {
            const uint64_t p = uint64_t{0xD2511F53} * c[0];
            const uint64_t q = uint64_t{0xCD9E8D57} * c[2];
            c = {uint32_t(q >> 32) ^ c[1] ^ k0, uint32_t(q), uint32_t(p >> 32) ^ c[3] ^ k1, uint32_t(p)};
        }
        stream.insert(stream.end(), c.begin(), c.end());
        for (size_t word = 0; word < 4 && ++counter[word] == 0;) {
            ++word;
        }
    }
    stream.resize(count);
    return stream;
}

} // namespace

TEST_CASE("the second algorithms take every float")
{
    const Accuracy sine = {"Sin of any float", FORMULA(std::sin(x)), 2e5, 4};
    const Accuracy cosine = {"Cos of any float", FORMULA(std::cos(x)), 2e5, 4};
    CheckAccuracyOf<float>(sine, CALL(Sin<float, false, kWholeSin>(t.dst, t.a, t.tmp)));
    CheckAccuracyOf<float>(cosine, CALL(Cos<float, false, kWholeCos>(t.dst, t.a)));
    CheckAccuracyOf<half>(sine, CALL(SinCos(t.dst, t.c, t.a, t.tmp, t.n)));
    CheckAccuracyOf<float>(cosine, CALL(SinCos(t.c, t.dst, t.a, t.n)));
    CheckAccuracyOf<float>({"Fmod of any floats", FORMULA(std::fmod(x, y)), 100, 0},
                           CALL(Fmod<float, false, kWholeFmod>(t.dst, t.a, t.b)));
    CHECK(Results<bfloat16_t>({{3, -2}, {4, 3}}, CALL(Power<bfloat16_t, false, kPrecisePower>(t.dst, t.a, t.b))) ==
          Doubles{81, -8});
    CheckRunningSums<float, kTreeAlongRows>();
    CheckRunningSums<half, kTreeDownColumns>();
}

TEST_CASE("Hypot, Fma, Rint and the tests of floats follow the C library")
{
    CheckAccuracy({"Hypot", FORMULA(std::hypot(x, y)), 9, 2}, GetHypotMaxMinTmpSize,
                  CALL(Hypot(t.dst, t.a, t.b, t.tmp)));
    CHECK(Results<bfloat16_t>({{3, 0x3p-130}, {4, 0x4p-130}}, CALL(Hypot(t.dst, t.a, t.b))) == Doubles{5, 0x5p-130});
    CheckAccuracyOf<float>({"Fma", FORMULA(std::fma(x, y, x)), 9, 0.51}, CALL(Fma(t.dst, t.a, t.b, t.a, t.tmp, t.n)));
    CheckAccuracyOf<half>({"Fma", FORMULA(std::fma(x, y, x)), 9, 0}, CALL(Fma(t.dst, t.a, t.b, t.a, t.n)));
    CheckAccuracyOf<float>({"Rint", FORMULA(std::nearbyint(x)), 9, 0}, CALL(Rint(t.dst, t.a, t.tmp, t.n)));
    CheckAccuracyOf<half>({"Rint", FORMULA(std::nearbyint(x)), 900, 0}, CALL(Rint(t.dst, t.a, t.n)));
    CheckAccuracyOf<float>({"IsNan", FORMULA(std::isnan(x)), 9, 0}, CALL(IsNan(t.dst, t.a, t.tmp, t.n)));
    CheckAccuracyOf<half>({"IsInf", FORMULA(std::isinf(x)), 9, 0}, CALL(IsInf(t.dst, t.a, t.tmp, t.n)));
    const Doubles odd = {1, kInfinity, kNaN, -kInfinity};
    CHECK(Results<half, bool>({odd}, CALL(IsNan(t.dst, t.a, t.n))) == Doubles{0, 0, 1, 0});
    CHECK(Results<float, bool>({odd}, CALL(IsInf(t.dst, t.a, t.n))) == Doubles{0, 1, 0, 1});
    CHECK(Results<float, bool>({odd}, CALL(IsFinite(t.dst, t.a, t.n))) == Doubles{1, 0, 0, 0});
    CHECK(Results<bfloat16_t>({odd}, CALL(IsFinite(t.dst, t.a, t.n))) == Doubles{1, 0, 0, 0});
    CHECK(std::isnan(Results<float>({odd}, CALL(Clamp(t.dst, t.a, 0, 1, t.n)))[2]));
}

TEST_CASE("truths, choices, limits and bits take elements of every width")
{
    CheckTruths<bool>();
    CheckTruths<bfloat16_t>();
    CheckTruths<float>();
    CheckTruths<uint64_t>();
    CheckLimits<uint8_t>();
    CheckLimits<bfloat16_t>();
    CheckLimits<int64_t>();
    CheckBits<int8_t>();
    CheckBits<int64_t>();
    CheckIntegerPowers<int8_t>();
    CheckIntegerPowers<uint8_t>();
    CheckIntegerPowers<int16_t>();
    CheckIntegerPowers<uint32_t>();
    CHECK(Results<int64_t>({{-0x1p40, 0, 7}}, CALL(Sign(t.dst, t.a))) == Doubles{-1, 0, 1});
    CHECK(Results<int64_t>({{0, 0}}, CALL(Arange(t.dst, 1, int64_t{1} << 40, t.n))) == Doubles{1, 0x1p40 + 1});
    const std::vector<Doubles> pairs = {{0, 2, 0}, {kNaN, -0.0, 3}};
    CHECK(Results<half, bool>(pairs, CALL(LogicalOrs<kScalarFirst>(t.dst, t.a, t.b, t.n))) == Doubles{1, 0, 1});
    CHECK(Results<half, bool>(pairs, CALL(LogicalOrs(t.dst, 0, t.a, t.n))) == Doubles{0, 1, 0});
    CHECK(Results<int16_t, bool>({{0, 2}}, CALL(LogicalAnds(t.dst, t.a, 0.5F, t.n))) == Doubles{0, 1});
}

TEST_CASE("PhiloxRandom gives the published stream")
{
    CHECK(Results<uint32_t>({Doubles(4)}, CALL(PhiloxRandom<10>(t.dst, {0, 0}, {0, 0, 0, 0}, t.n))) ==
          Doubles{0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8});
    const Doubles stream = PhiloxStream(7, {5, ~6U}, {~2U, ~0U, ~0U, 9}, 203);
    CHECK(Results<uint32_t>({stream}, CALL(PhiloxRandom(t.dst, {5, ~6U}, {~2U, ~0U, ~0U, 9}, t.n))) == stream);

    Doubles fractions;
    for (size_t index = 0; index < 60; ++index) {
        fractions.push_back(std::fmod(stream[index / 12 * 40 + index % 12], 0x1p23) * 0x1p-23);
    }
    CHECK(Results<float>({fractions}, CALL(PhiloxRandom(t.dst, {5, ~6U}, {~2U, ~0U, ~0U, 9}, {40, 5, 12}))) ==
          fractions);
    Refused("column", CALL(PhiloxRandom(t.dst, {0, 0}, {0, 0, 0, 0}, {8, 2, 6})));
    Refused("stride", CALL(PhiloxRandom(t.dst, {0, 0}, {0, 0, 0, 0}, {4, 2, 8})));
    Refused("count", CALL(PhiloxRandom(t.dst, {0, 0}, {0, 0, 0, 0}, 65536)));
}

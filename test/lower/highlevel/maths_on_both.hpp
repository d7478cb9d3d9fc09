// The cases of the mathematical calls that both chips have. Each chip's file includes them once.
#pragma once

#include "lower/highlevel/maths_support.hpp"

// doctest takes two cases of one name and line for the same one.
#define CASE_ON_CHIP(name) TEST_CASE(DOCTEST_TOSTR(__NPU_ARCH__) ": " name)

namespace fractile::test {
inline namespace FRACTILE_ARCH_NAMESPACE {

using namespace AscendC;

inline double DigammaOf(double x)
{
    if (x < 0) {
        const double offset = x - std::round(x);
        return offset == 0 ? kNaN : DigammaOf(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * offset);
    }
    double sum = 0;
    for (int step = 0; step < 20; ++step, x += 1) {
        sum -= 1 / x;
    }
    const double r = 1 / (x * x);
    return sum + std::log(x) - 0.5 / x - r * (1.0 / 12 - r * (1.0 / 120 - r / 252));
}

inline double GeluOf(double x)
{
    return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

inline double ParabolicGeluOf(double x)
{
    return x *
           (std::copysign(1, x + 1e-12) * (0.5 - 0.1444 * std::pow(std::min(std::abs(0.7071 * x), 1.769) - 1.769, 2)) +
            0.5);
}

// The default algorithm of Fmod takes exponents that differ by at most 39.
inline double ShortFmodOf(double x, double y)
{
    return std::isfinite(x) && x != 0 && y != 0 && std::isfinite(y) && std::ilogb(x) - std::ilogb(y) > 39
               ? kNaN
               : std::fmod(x, y);
}

inline double SeriesExpOf(double x, int terms)
{
    double sum = 0;
    for (int term = 0; term <= terms; ++term) {
        sum += std::pow(x - std::floor(x), term) / std::tgamma(term + 1);
    }
    return std::exp(std::floor(x)) * (std::isinf(x) ? 1 : sum);
}

// The first 16 elements take the overload that has no sharedTmpBuffer.
#define CHECK_CALL(Name, ...)                                                                                          \
    CheckAccuracy({#Name, __VA_ARGS__}, Get##Name##MaxMinTmpSize,                                                      \
                  CALL(Name(t.dst, t.a, 16), Name(t.dst[16], t.a[16], t.tmp, t.n - 16)))

CASE_ON_CHIP("trigonometric and hyperbolic functions are within a few ulp, and right at the edges")
{
    CHECK_CALL(Sin, FORMULA(std::sin(x)), 100, 3, 0, 65504);
    CHECK_CALL(Cos, FORMULA(std::cos(x)), 100, 3, 0, 65504);
    CHECK_CALL(Tan, FORMULA(std::tan(x)), 100, 5, 0, 65504);
    CHECK_CALL(Asin, FORMULA(std::asin(x)), 1, 3);
    CHECK_CALL(Acos, FORMULA(std::acos(x)), 1, 3);
    CHECK_CALL(Atan, FORMULA(std::atan(x)), 4, 3);
    CHECK_CALL(Sinh, FORMULA(std::sinh(x)), 10, 5);
    CHECK_CALL(Cosh, FORMULA(std::cosh(x)), 90, 5);
    CHECK_CALL(Tanh, FORMULA(std::tanh(x)), 3, 3);
    CHECK_CALL(Asinh, FORMULA(std::asinh(x)), 3, 3);
    CHECK_CALL(Acosh, FORMULA(std::acosh(x)), 3, 3);
    CHECK_CALL(Atanh, FORMULA(std::atanh(x)), 1, 3);
    CHECK(std::isnan(Results<float>({{1e7}}, CALL(Sin(t.dst, t.a)))[0]));
}

CASE_ON_CHIP("logarithms, powers and special functions are within a few ulp, and right at the edges")
{
    const SizeCall expSizes = [](const TensorShape& shape, uint32_t bytes, bool reuse, uint32_t& most,
                                 uint32_t& least) { CHECK(GetExpMaxMinTmpSize(shape, bytes, reuse, most, least)); };
    const SizeCall powerSizes = [](const TensorShape& shape, uint32_t bytes, bool reuse, uint32_t& most,
                                   uint32_t& least) {
        GetPowerMaxMinTmpSize(shape, shape, false, bytes, reuse, most, least);
    };
    CheckAccuracy({"Exp", FORMULA(std::exp(x)), 80, 2}, expSizes,
                  CALL(Exp<typename decltype(t.a)::PrimType, 0>(t.dst, t.a, t.n)));
    CheckAccuracy({"Exp of 10 terms", FORMULA(std::exp(x)), 80, 4, 0, 86}, expSizes,
                  CALL(Exp<typename decltype(t.a)::PrimType, 10>(t.dst, t.a, t.tmp, t.n)));
    CheckAccuracyOf<float>({"Exp of 2 terms", FORMULA(SeriesExpOf(x, 2)), 80, 4, 0, 86},
                           CALL(Exp<float, 2>(t.dst, t.a, t.n)));
    CheckAccuracy({"Log", FORMULA(std::log(x)), 3, 2}, GetLogMaxMinTmpSize, CALL(Log(t.dst, t.a)));
    CheckAccuracy({"Log10", FORMULA(std::log10(x)), 3, 2}, GetLog10MaxMinTmpSize, CALL(Log10(t.dst, t.a, t.n)));
    CHECK_CALL(Log2, FORMULA(std::log2(x)), 3, 2);
    CheckAccuracy({"Power", FORMULA(std::pow(x, y)), 24, 5}, powerSizes, CALL(Power(t.dst, t.a, t.b, t.tmp)));
    CheckAccuracy({"Power to a number", FORMULA(std::pow(x, 199)), 1.6, 5}, powerSizes,
                  CALL(Power(t.dst, t.a, 199, t.tmp, t.n), PipeBarrier<PIPE_V>(), Power(t.dst, t.a, 199, 16)));
    CheckAccuracy({"Power of a number", FORMULA(std::pow(1.375, x)), 280, 5}, powerSizes,
                  CALL(Power(t.dst, 1.375, t.a), PipeBarrier<PIPE_V>(), Power(t.dst, 1.375, t.a, t.tmp, 16)));
    CHECK(Results<float>({{2, 3, 4, 5, 6, 7, 8, 9, 0x1p-140}, {4, 3, 2, 1, 4, 3, 2, 1, 0.5}},
                         CALL(Power(t.dst, t.a, t.b))) == Doubles{16, 27, 16, 5, 1296, 343, 64, 9, 0x1p-70});
    CHECK_CALL(Erf, FORMULA(std::erf(x)), 4, 3);
    CHECK_CALL(Erfc, FORMULA(std::erfc(x)), 10, 7);
    CHECK_CALL(Lgamma, FORMULA(std::lgamma(x)), 8, 9, 0, kLargest, 4);
    CHECK_CALL(Digamma, FORMULA(DigammaOf(x)), 8, 9, 0, kLargest, 4);
}

CASE_ON_CHIP("roundings, remainders and limits are exact")
{
    CHECK_CALL(Floor, FORMULA(std::floor(x)), 9, 0);
    CHECK_CALL(Ceil, FORMULA(std::ceil(x)), 9, 0);
    CHECK_CALL(Trunc, FORMULA(std::trunc(x)), 9, 0);
    CHECK_CALL(Frac, FORMULA(x - std::trunc(x)), 9, 0);
    CHECK_CALL(Sign, FORMULA(x > 0 ? 1 : (x < 0 ? -1 : 0)), 9, 0);
    CheckAccuracyOf<half>({"Round", FORMULA(std::nearbyint(x)), 900, 0}, CALL(Round(t.dst, t.a, t.tmp, t.n)));
    CheckAccuracyOf<float>({"Round", FORMULA(std::nearbyint(x)), 9, 0}, CALL(Round(t.dst, t.a, t.n)));
    CheckAccuracy({"Fmod", ShortFmodOf, 100, 0}, GetFmodMaxMinTmpSize,
                  CALL(Fmod(t.dst, t.a, t.b, t.tmp), PipeBarrier<PIPE_V>(), Fmod(t.dst, t.a, t.b, 16)));
    CHECK(Results<float>({{0x1.cp-140}, {0x1p-141}}, CALL(Fmod(t.dst, t.a, t.b))) == Doubles{0x1p-142});
    CheckAccuracy({"ClampMin", FORMULA(x < 2 ? 2 : x), 9, 0}, GetClampMaxMinTmpSize,
                  CALL(ClampMin(t.dst, t.a, t.tmp, 2, t.n), PipeBarrier<PIPE_V>(), ClampMin(t.dst, t.a, 2, 16)));
    CheckAccuracy({"ClampMax", FORMULA(x > 2 ? 2 : x), 9, 0}, GetClampMaxMinTmpSize,
                  CALL(ClampMax(t.dst, t.a, t.tmp, 2, t.n), PipeBarrier<PIPE_V>(), ClampMax(t.dst, t.a, 2, 16)));
    CheckAccuracy({"Axpy", FORMULA(x / 2 + y), 9, 1}, GetAxpyMaxMinTmpSize, CALL(Axpy(t.dst, t.a, 0.5, t.tmp, t.n)));
    CHECK(Results<half, float>({{2047}}, CALL(t.dst.SetValue(0, 1), PipeBarrier<PIPE_ALL>(),
                                              Axpy(t.dst, t.a, 2047, t.tmp, 1))) == Doubles{2047 * 2047 + 1});
}

CASE_ON_CHIP("activations follow the manual's formulas")
{
    const SizeCall geluSizes = [](const TensorShape& shape, uint32_t bytes, bool, uint32_t& most, uint32_t& least) {
        GetGeluMaxMinTmpSize(shape, bytes, most, least);
        CHECK(std::pair(most, least) == std::pair(GetGeluMaxTmpSize(shape, bytes), GetGeluMinTmpSize(shape, bytes)));
    };
    const SizeCall swiGluSizes = [](const TensorShape& shape, uint32_t bytes, bool reuse, uint32_t& most,
                                    uint32_t& least) { GetSwiGLUMaxMinTmpSize(shape, bytes, most, least, reuse); };
    CHECK_CALL(Sigmoid, FORMULA(1 / (1 + std::exp(-x))), 20, 4);
    CheckAccuracy({"Silu", FORMULA(x / (1 + std::exp(-x))), 20, 4, 1e-20}, GetSiluTmpSize, CALL(Silu(t.dst, t.a, t.n)));
    CheckAccuracy({"Swish", FORMULA(x / (1 + std::exp(-1.5 * x))), 9, 4, 0, kLargest, 0.25}, GetSwishTmpSize,
                  CALL(Swish(t.dst, t.a, t.n, 1.5)));
    CheckAccuracy({"Gelu", FORMULA(GeluOf(x)), 6, 4, 0, kLargest, 0.25}, geluSizes,
                  CALL(Gelu(t.dst, t.a, t.tmp, t.n), PipeBarrier<PIPE_V>(), Gelu(t.dst, t.a, 16)));
    CheckAccuracy({"FasterGelu", FORMULA(x / (1 + std::exp(-1.702 * x))), 6, 4, 0, kLargest, 0.25}, geluSizes,
                  CALL(FasterGelu(t.dst, t.a, t.tmp, t.n), PipeBarrier<PIPE_V>(), FasterGelu(t.dst, t.a, 16)));
    CheckAccuracy({"FasterGeluV2", FORMULA(ParabolicGeluOf(x)), 4, 5, 0, kLargest, 0.25}, geluSizes,
                  CALL(FasterGeluV2(t.dst, t.a, t.tmp, t.n), PipeBarrier<PIPE_V>(), FasterGeluV2(t.dst, t.a, 16)));
    CheckAccuracy({"SwiGLU", FORMULA(x * (y / (1 + std::exp(-2 * y)))), 4, 5, 1e-20, 4}, swiGluSizes,
                  CALL(SwiGLU(t.dst, t.a, t.b, 2, t.tmp), PipeBarrier<PIPE_V>(), SwiGLU(t.dst, t.a, t.b, 2, 16)));
    CheckAccuracy({"GeGLU", FORMULA(x * GeluOf(y)), 4, 5, 1, 4}, GetGeGLUMaxMinTmpSize,
                  CALL(GeGLU(t.dst, t.a, t.b, t.tmp), PipeBarrier<PIPE_V>(), GeGLU(t.dst, t.a, t.b, 16)));
    CheckAccuracy({"ReGlu", FORMULA(x * (y < 0 ? 0 : y)), 4, 1}, GetReGluMaxMinTmpSize,
                  CALL(ReGlu(t.dst, t.a, t.b, t.tmp, t.n)));
    CHECK(Results<bfloat16_t>({{2, 2}, {-1, 1.5}}, CALL(ReGlu(t.dst, t.a, t.b, t.n))) == Doubles{0, 3});
}

// Powers wrap, and a negative one is a truncated fraction.
template <class Integer>
void CheckIntegerPowers()
{
    Dice dice(1);
    const int least = std::is_signed_v<Integer> ? -3 : 0;
    const Doubles bases = dice.Numbers<double>(301, 2 * least, 9);
    const Doubles exponents = dice.Numbers<double>(301, least, 70);
    const auto powers = [&](const Doubles& lower, const Doubles& upper) {
        Doubles expected;
        for (size_t index = 0; index < lower.size(); ++index) {
            uint64_t product = upper[index] < 0 && std::abs(lower[index]) != 1 ? 0 : 1;
            for (int factor = 0; factor < std::abs(upper[index]); ++factor) {
                product *= static_cast<int64_t>(lower[index]);
            }
            expected.push_back(static_cast<Integer>(product));
        }
        return expected;
    };
    CHECK(Results<Integer>({bases, exponents}, CALL(Power(t.dst, t.a, t.b, t.tmp))) == powers(bases, exponents));
    CHECK(Results<Integer>({exponents}, CALL(Power(t.dst, 3, t.a))) == powers(Doubles(301, 3), exponents));
    for (const int exponent : {0, 1, 13, least}) {
        CHECK(Results<Integer>({bases}, CALL(Power(t.dst, t.a, exponent))) == powers(bases, Doubles(301, exponent)));
    }
}

CASE_ON_CHIP("integer calls equal plain loops")
{
    CheckIntegerPowers<int32_t>();
    CHECK(Results<int16_t>({{2, 3, -1}, {1, 2, 5}}, CALL(Xor(t.dst, t.a, t.b))) == Doubles{3, 1, -6});
    CHECK(Results<uint16_t>({{65535}, {255}}, CALL(Xor(t.dst, t.a, t.b, t.tmp, 1))) == Doubles{65280});
}

CASE_ON_CHIP("a progression is its first term and multiples of its step, and integers wrap")
{
    const Doubles three(3);
    CHECK(Results<float>({three}, CALL(Arange(t.dst, 1.5, -0.25, t.n))) == Doubles{1.5, 1.25, 1});
    CHECK(Results<half>({Doubles(3001)}, CALL(Arange(t.dst, -1, 0.25, t.n))).back() == 749);
    CHECK(Results<int16_t>({three}, CALL(Arange(t.dst, 32766, 1, t.n))) == Doubles{32766, 32767, -32768});
    CHECK(Results<int32_t>({three}, CALL(ArithProgression(t.dst, 1 << 30, 1, t.n))) ==
          Doubles{0x1p30, 0x1p30 + 1, 0x1p30 + 2});
    Refused("count", CALL(Arange(t.dst[56], 0, 1, 0)));
    Refused("dst has 8 elements, but the call needs 9", CALL(Arange(t.dst[56], 0, 1, 9)));
}

template <class Element, const CumSumConfig& config>
void CheckRunningSums()
{
    constexpr uint32_t kRows = 11;
    constexpr uint32_t kColumns = 48;
    const Doubles values = Dice(2).Numbers<double>(size_t{kRows} * kColumns, -9, 9);
    Doubles sums = values;
    for (size_t index = 0; index < sums.size(); ++index) {
        const bool isFirst = config.isLastAxis ? index % kColumns == 0 : index < kColumns;
        sums[index] += isFirst ? 0 : sums[index - (config.isLastAxis ? 1 : kColumns)];
    }
    const LocalTensor<Element> none;
    CHECK(Results<Element>({values}, CALL(CumSum<Element, config>(t.dst, config.outputLastRow ? t.b : none, t.a, t.tmp,
                                                                  {kRows, kColumns}))) == sums);
    if (config.outputLastRow) {
        Doubles lastRow = Results<Element>({values}, CALL(CumSum<Element, config>(t.b, t.dst, t.a, {kRows, kColumns})));
        lastRow.resize(kColumns);
        CHECK(lastRow == Doubles(sums.end() - kColumns, sums.end()));
    }
}

inline constexpr CumSumConfig kDownColumns = {false};

CASE_ON_CHIP("running sums go along either axis")
{
    CheckRunningSums<half, defaultCumSumConfig>();
    CheckRunningSums<float, kDownColumns>();
    Refused("inner", CALL(CumSum(t.dst, t.b, t.a, t.tmp, {2, 12})));
    Refused("outter", CALL(CumSum(t.dst, t.b, t.a, t.tmp, {0, 8})));
    Refused("src has 64 elements, but the call needs 72", CALL(CumSum(t.dst, t.b, t.a, t.tmp, {9, 8})));
    Refused("lastRow has 8 elements", CALL(CumSum(t.dst, In<float>(kB, 8), t.a, t.tmp, {2, 16})));
}

CASE_ON_CHIP("a call is held to its overlaps, counts and scratch space")
{
    Refused("Silu: dst, from UB byte 49152, overlaps src", CALL(Silu(t.a, t.a, 64)));
    Refused("start both at the same byte", CALL(Floor(t.a[8], t.a, 32)));
    Refused("overlaps src1", CALL(Power(t.b, t.a, t.b)));
    Refused("sharedTmpBuffer has 32 bytes, but this call needs 256", CALL(Erf(t.dst, t.a, In<uint8_t>(kTmp, 32))));
    Refused("sharedTmpBuffer, from UB byte 49152, overlaps src", CALL(Tanh(t.dst, t.a, In<uint8_t>(kA, 256))));
    Refused("src0 has 64 elements and src1 56", CALL(Fmod(t.dst, t.a, t.b[8])));
    Refused("count", CALL(Sin(t.dst, t.a, -1)));
    CHECK(Results<float>({{1.5}}, CALL(Ceil(t.dst, t.dst, LocalTensor<uint8_t>(), 1))) == Doubles{2});
    CHECK(Results<float>({{8}}, CALL(Log2(t.dst, t.a, LocalTensor<uint8_t>()))) == Doubles{3});
}

CASE_ON_CHIP("the basic calls of the same names are still found")
{
    CHECK(Results<float>({{0}}, CALL(Exp(t.dst, t.a, 1))) == Doubles{1});
    CHECK(Results<float>({{2}}, CALL(Axpy(t.dst, t.a, 3, 1))) == Doubles{8});
    CHECK(Ceil(7, 2) == 4);
}

CASE_ON_CHIP("isReuseSource loses a source of float, where the manual says that it may")
{
    const Gm<float> gm(8);
    const auto afterwards = [&](const std::function<void(const Tensors<float>&)>& call) {
        return RunOn(kTarget.version, KernelKind::Vector, [&] {
            const Tensors<float> s(8);
            Plant(Space::UB, std::vector<float>(8, 1), OffsetOf(kA));
            call(s);
            PipeBarrier<PIPE_ALL>();
            DataCopy(Bound<float>(gm), s.a, 8);
        });
    };
    CHECK(afterwards(CALL(Sin<float, true>(t.dst, t.a))).Has(FindingKind::Uninitialised, "Sin"));
    CHECK(afterwards(CALL(Exp<float, 9, true>(t.dst, t.a, 8))).Has(FindingKind::Uninitialised, "Exp"));
    CHECK(afterwards(CALL(Lgamma<float, true>(t.dst, t.a, 8))).Has(FindingKind::Uninitialised, "Lgamma"));
    CHECK(afterwards(CALL(Sin<float, true>(t.a, t.a))).text == "");
    CHECK(afterwards(CALL(Tanh<float, true>(t.dst, t.a))).text == "");
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::test

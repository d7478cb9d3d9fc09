// The number types as host code uses them.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>
#include <vector>

#include <doctest/doctest.h>

#include <fractile/numeric.hpp>

namespace {

template <size_t kBytes, class... Types>
constexpr bool
    kArePlainData = ((std::is_trivial_v<Types> && std::is_standard_layout_v<Types> && sizeof(Types) == kBytes) && ...);

static_assert(kArePlainData<2, half, bfloat16_t>);
static_assert(kArePlainData<1, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t, hifloat8_t, mx_fp8_e4m3_t, mx_fp8_e5m2_t>);
static_assert(kArePlainData<1, fp4x2_e2m1_t, fp4x2_e1m2_t, int4b_t, int4x2_t>);
static_assert(std::is_same_v<AscendC::int4b_t, int4b_t> && std::is_same_v<AscendC::fp8_e8m0_t, fp8_e8m0_t>);

// Two of a kind stay that kind; any mixture acts as a float.
static_assert(std::is_same_v<decltype(half() * half()), half> && std::is_same_v<decltype(-bfloat16_t()), bfloat16_t>);
static_assert(std::is_same_v<decltype(half() + 1), float> && std::is_same_v<decltype(2.0 * half()), double>);
static_assert(std::is_same_v<decltype(half() - bfloat16_t()), float>);
static_assert(half(2048) + half(1) == 2048 && half(2048) + 1 == 2049);

static_assert(half(1.5).bits == 0x3E00 && bfloat16_t::FromBits(0x3FC0) == 1.5 && bfloat16_t(half(3)) == 3);
static_assert(half(1 + 0x1p-11 + 0x1p-40).bits == 0x3C01, "a double is rounded once");
static_assert(bfloat16_t((int64_t{0x101} << 52) + 1) == 0x102p52F, "so is a 64-bit integer");
static_assert(half(1e9).bits == 0x7C00 && fp8_e4m3fn_t(500).bits == 0x7F, "a C++ conversion does not saturate");
static_assert(static_cast<int>(half(-2.75)) == -2 && static_cast<uint8_t>(fp8_e4m3fn_t(17)) == 16);
static_assert(fp8_e8m0_t(7.9).bits == 129 && hifloat8_t(40959).bits == 0x6E);

static_assert(fp4x2_e2m1_t(1, -6).bits == 0xF2 && fp4x2_e2m1_t(1, -6).Odd() == -6 &&
              fp4x2_e1m2_t(1.25, 0).Even() == 1.25);
static_assert(int4b_t(9) == -7 && int4b_t(-8) == -8 && int4x2_t(1, -2).bits == 0xE1 && int4x2_t(1, -2).Odd() == -2);

static_assert(half(int4b_t(-3)) == -3 && int4b_t(half(5)) == 5);

using HalfLimits = std::numeric_limits<half>;
static_assert(HalfLimits::max() == 65504 && HalfLimits::lowest() == -65504 && HalfLimits::infinity().bits == 0x7C00);
static_assert(HalfLimits::min() == 0x1p-14 && HalfLimits::denorm_min() == 0x1p-24 && HalfLimits::epsilon() == 0x1p-10);
static_assert(HalfLimits::min_exponent == -13 && HalfLimits::max_exponent == 16 && HalfLimits::max_digits10 == 5);
static_assert(std::numeric_limits<bfloat16_t>::digits == 8 && !std::numeric_limits<fp8_e4m3fn_t>::has_infinity);

TEST_CASE_TEMPLATE("Ordinary host code compiles and computes", Number, half, bfloat16_t)
{
    std::vector<Number> values(4);
    CHECK(values[3].bits == 0);
    std::iota(values.begin(), values.end(), Number(-1));
    std::sort(values.rbegin(), values.rend());
    CHECK(std::accumulate(values.begin(), values.end(), 0.0F) == 2);
    CHECK(float{std::max(values[0], values[1])} == 2);

    Number x = true;
    x += 2;
    x *= values[0];
    x -= 0.5;
    x /= half(0.5);
    CHECK(float{x--} == 11);
    CHECK(std::abs(-x) == 10);
    CHECK(std::isnan(Number(NAN)));
    CHECK((x > 9 && x <= 10U && x != values[0] && !Number(0)));

    std::ostringstream text;
    text << x / Number(4);
    CHECK(text.str() == "2.5");
}

} // namespace

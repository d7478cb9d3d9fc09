// The packing of quantisation parameters, against the table of their bits. kernels.hpp gives some to a copy.
#include <doctest/doctest.h>

#include <limits>
#include <random>

#include <fractile/quant.hpp>

namespace fractile {
namespace {

TEST_CASE("a parameter has the scale, the offset and the sign in their bits")
{
    CHECK(PackQuant<half>(1.0F) == 0x3F800000);
    CHECK(PackQuant<uint8_t>(-2.0F, 255) == (0xC0000000 | uint64_t{255} << 37));
    CHECK(PackQuant<int8_t>(0.0F, -256) == (uint64_t{256} << 37 | uint64_t{1} << 46));
    CHECK(PackQuant<int8_t>({1.0F, 2.0F}, {0, -1}) == std::vector{PackQuant<int8_t>(1), PackQuant<int8_t>(2, -1)});
}

TEST_CASE("a scale is rounded to eleven significant bits, with ties to even")
{
    std::mt19937 engine(1);
    for (int trial = 0; trial < 5000; ++trial) {
        const float significand = 1024 + static_cast<float>(engine() % 8192) / 8;
        const int exponent = static_cast<int>(engine() % 200) - 110;
        REQUIRE(QuantScaleOf(PackQuant<float>(std::ldexp(significand, exponent))) ==
                std::ldexp(std::nearbyint(significand), exponent));
    }
}

TEST_CASE("what a parameter cannot hold is refused")
{
    using Limits = std::numeric_limits<float>;
    for (const float scale : {Limits::max(), Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min()}) {
        CHECK_THROWS_AS(PackQuant<half>(scale), std::invalid_argument);
    }
    CHECK_THROWS_AS(PackQuant<int8_t>(1, 256), std::invalid_argument);
    CHECK_THROWS_AS(PackQuant<half>(1, 1), std::invalid_argument);
    CHECK_THROWS_WITH(PackQuant<int8_t>({1.0F, 2.0F}, {0}),
                      "PackQuant got 2 scales and 1 offsets; give an offset for each scale, or none");
}

} // namespace
} // namespace fractile

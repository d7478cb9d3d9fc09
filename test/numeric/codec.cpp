// The codecs, against the vectors and against a search through each format's values.
#include <algorithm>
#include <cmath>
#include <limits>

#include <doctest/doctest.h>

#include <fractile/numeric.hpp>

#include "support/vectors.hpp"

namespace fractile::test {
namespace {

constexpr DataType kNarrowFloats[] = {DataType::Half,    DataType::BFloat16, DataType::Fp8E4M3, DataType::Fp8E5M2,
                                      DataType::Fp8E8M0, DataType::HiFloat8, DataType::Fp4E2M1, DataType::Fp4E1M2};
constexpr double kInfinity = std::numeric_limits<double>::infinity();

uint32_t Number(const std::string& cell) { return std::stoul(cell, nullptr, 16); }

bool Same(float a, float b) { return BitCast<uint32_t>(a) == BitCast<uint32_t>(b) || (std::isnan(a) && std::isnan(b)); }

TEST_CASE("decode.tsv")
{
    for (const Row& row : ReadVectors("decode.tsv")) {
        INFO(row.at("format"), " ", row.at("code"));
        const auto* type = std::ranges::find(kDataTypes, row.at("format"), &DataTypeFacts::name);
        REQUIRE(type != std::end(kDataTypes));
        CHECK(Same(Decode(static_cast<DataType>(type - kDataTypes), Number(row.at("code"))),
                   BitCast<float>(Number(row.at("fp32_bits")))));
    }
}

TEST_CASE("encode.tsv")
{
    for (const Row& row : ReadVectors("encode.tsv")) {
        const auto value = BitCast<float>(Number(row.at("fp32_bits")));
        const auto check = [&](const std::string& column, DataType type, uint32_t code) {
            if (row.at(column) != "-") {
                INFO(row.at("fp32_bits"), " to ", column, " gives ", code);
                const uint32_t expected = Number(row.at(column));
                CHECK((std::isnan(Decode(type, expected)) ? std::isnan(Decode(type, code)) : code == expected));
            }
        };
        for (const DataType type : kNarrowFloats) {
            check(NameOf(type), type, Encode(type, value));
        }
        check("hifloat8_hybrid", DataType::HiFloat8, Encode(DataType::HiFloat8, value, Rounding::Hybrid));
        check("hf32_m10", DataType::Float, BitCast<uint32_t>(RoundToHf32(value, 10)));
        check("hf32_m11", DataType::Float, BitCast<uint32_t>(RoundToHf32(value, 11)));
    }
}

TEST_CASE("Every code comes back from its value")
{
    for (const DataType type : kNarrowFloats) {
        int wrong = 0;
        for (uint32_t code = 0; code < 1U << BitsOf(type); ++code) {
            const float value = Decode(type, code);
            wrong += !std::isnan(value) && Encode(type, value) != code;
        }
        CHECK_MESSAGE(wrong == 0, std::string(NameOf(type)));
    }
}

TEST_CASE("Between two neighbours, each rounding picks its own")
{
    for (const DataType type : {DataType::Half, DataType::BFloat16, DataType::Fp8E4M3, DataType::Fp8E5M2,
                                DataType::Fp4E2M1, DataType::Fp4E1M2}) {
        const uint32_t sign = 1U << (BitsOf(type) - 1);
        int wrong = 0;
        for (uint32_t low = 0; low < FormatOf(type).largest; low += BitsOf(type) == 16 ? 7 : 1) {
            const double middle = (double{Decode(type, low)} + Decode(type, low + 1)) / 2;
            for (const double value : {std::nextafter(middle, 0), middle, std::nextafter(middle, kInfinity)}) {
                const auto expect = [&](Rounding rounding, bool upIfPositive, bool upIfNegative) {
                    wrong += Encode(type, value, rounding) != low + upIfPositive;
                    wrong += Encode(type, -value, rounding) != sign + low + upIfNegative;
                };
                const bool even = value > middle || (value == middle && low % 2 == 1);
                expect(Rounding::NearestEven, even, even);
                expect(Rounding::NearestAway, value >= middle, value >= middle);
                expect(Rounding::Floor, false, true);
                expect(Rounding::Ceil, true, false);
                expect(Rounding::Truncate, false, false);
                expect(Rounding::Odd, low % 2 == 0, low % 2 == 0);
            }
        }
        CHECK_MESSAGE(wrong == 0, std::string(NameOf(type)));
    }
}

TEST_CASE("Saturation gives the largest value for overflow and zero for NaN")
{
    const std::pair<DataType, float> largest[] = {{DataType::Half, 65504},     {DataType::BFloat16, 0x1.FEp127F},
                                                  {DataType::Fp8E5M2, 57344},  {DataType::Fp8E4M3, 448},
                                                  {DataType::HiFloat8, 32768}, {DataType::Fp4E2M1, 6},
                                                  {DataType::Fp4E1M2, 1.75}};
    for (const auto& [type, value] : largest) {
        for (const double large : {0x1.FFp127, kInfinity}) {
            CHECK(Decode(type, Encode(type, large, Rounding::NearestEven, Saturation::On)) == value);
            CHECK(Decode(type, Encode(type, -large, Rounding::NearestEven, Saturation::On)) == -value);
        }
        CHECK(Encode(type, NAN, Rounding::NearestEven, Saturation::On) == 0);
        const bool fp8 = type == DataType::Fp8E4M3 || type == DataType::Fp8E5M2;
        CHECK(std::isnan(Decode(type, Encode(type, NAN, Rounding::NearestEven, Saturation::OnKeepingFp8NaN))) == fp8);
    }
}

// Rounding towards zero never overflows.
static_assert(Encode(DataType::Half, 1e9, Rounding::Truncate) == 0x7BFF);
static_assert(Encode(DataType::Half, -1e9, Rounding::Ceil) == 0xFBFF);
static_assert(Encode(DataType::Half, -1e9, Rounding::Floor) == 0xFC00);

static_assert(RoundToHf32(1 + 0x1p-11F, 10) == 1);
static_assert(RoundToHf32(1 + 0x1p-11F, 10, Rounding::NearestAway) == 1 + 0x1p-10F);
static_assert(RoundToHf32(0x1p-127F, 10) == 0);

} // namespace
} // namespace fractile::test

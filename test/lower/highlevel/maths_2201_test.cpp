// The mathematical calls on 2201, and their host side.
#define __NPU_ARCH__ 2201 // NOLINT(bugprone-reserved-identifier)

#include "lower/highlevel/maths_on_both.hpp"

using namespace AscendC;
using namespace fractile::test;

TEST_CASE("a factor accounts for the greatest scratch size, and a call without scratch space reports none")
{
    const TensorShape shape({16, 100});
    const platform_ascendc::PlatformAscendC platform(fractile::kTarget);
    uint32_t most = 1;
    uint32_t least = 1;
    uint32_t copies = 1;
    uint32_t extra = 1;
    const auto check = [&](uint32_t typeSize, bool needsSome) {
        CHECK(most == copies * 1600 * typeSize + extra);
        CHECK((least <= most && (least != 0) == needsSome));
    };
    GetSinMaxMinTmpSize(defaultSinConfig, shape, 4, false, most, least);
    GetSinTmpBufferFactorSize(defaultSinConfig, 4, copies, extra);
    check(4, true);
    for (const uint32_t typeSize : {2, 4}) {
        GetLog2MaxMinTmpSize(shape, typeSize, false, most, least);
        GetLog2TmpBufferFactorSize(typeSize, copies, extra);
        check(typeSize, typeSize == 2);
    }
    GetPowerMaxMinTmpSize(TensorShape({1}), shape, true, 4, false, most, least);
    GetPowerTmpBufferFactorSize(false, true, true, 4, copies, extra);
    check(4, true);
    GetWhereMaxMinTmpSize(platform, shape, 8, false, most, least);
    GetWhereTmpBufferFactorSize(platform, 8, copies, extra);
    check(8, false);
    GetSinCosMaxMinTmpSize(platform, shape, 2, false, most, least);
    GetSinCosTmpBufferFactorSize(platform, 2, copies, extra);
    check(2, true);
    GetCumSumMaxMinTmpSize(shape, 2, true, false, most, least);
    CHECK(least == kLeastScratch);
    GetArithProgressionMaxMinTmpSize(most, least);
    CHECK(most + least == 0);
}

TEST_CASE("a host call refuses what no tensor has")
{
    const fractile::FindingCapture capture;
    uint32_t most = 1;
    uint32_t least = 1;
    CHECK(!GetExpMaxMinTmpSize(TensorShape({4, -1}), 4, false, most, least));
    CHECK(most + least == 0);
    GetErfTmpBufferFactorSize(32, most, least);
    GetCumSumMaxMinTmpSize(TensorShape({64}), 4, true, false, most, least);
    for (const char* part : {"GetExpMaxMinTmpSize: the shape is [4, -1]", "typeSize is 32", "{outter, inner}"}) {
        CHECK(capture.Text().find(part) != std::string::npos);
    }
}

TEST_CASE("InitGlobalMemory fills GM")
{
    const Gm<float> gm(5);
    RunCleanOn(2201, fractile::KernelKind::Vector, [&] { InitGlobalMemory(Bound<float>(gm), 4, 7); });
    CHECK(gm.Values() == std::vector<float>{7, 7, 7, 7, 0});
}

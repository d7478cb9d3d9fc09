// The planner, through the vendor's host classes and directly.
#include <doctest/doctest.h>

#include <cstring>
#include <random>

#include <fractile/tiling.hpp>

#include "lower/tiling/describe.hpp"
#include "lower/tiling/planner.hpp"
#include "tools/tiling/case_file.hpp"

namespace {

namespace mt = matmul_tiling;

mt::MultiCoreMatmulTiling Request(int32_t m, int32_t n, int32_t k, int32_t cores,
                                  mt::TPosition output = mt::TPosition::GM)
{
    mt::MultiCoreMatmulTiling planner;
    planner.SetDim(cores);
    planner.SetAType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT16);
    planner.SetBType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT16);
    planner.SetCType(output, mt::CubeFormat::ND, mt::DataType::DT_FLOAT);
    planner.SetOrgShape(m, n, k);
    planner.SetShape(-1, -1, -1);
    return planner;
}

TCubeTiling Planned(mt::MatmulApiTilingBase&& planner)
{
    TCubeTiling tiling;
    REQUIRE(planner.GetTiling(tiling) == 0);
    return tiling;
}

template <class Edit>
TCubeTiling Planned(mt::MultiCoreMatmulTiling planner, Edit edit)
{
    edit(planner);
    return Planned(static_cast<mt::MatmulApiTilingBase&&>(planner));
}

using Triple = std::vector<int32_t>;
Triple Split(const TCubeTiling& t) { return {t.usedCoreNum, t.singleCoreM, t.singleCoreN}; }
Triple Tile(const TCubeTiling& t) { return {t.baseM, t.baseN, t.baseK}; }
bool Ragged(const TCubeTiling& t) { return t.M % t.singleCoreM != 0 || t.N % t.singleCoreN != 0; }

TEST_CASE("plans meet what the vendor's examples assume")
{
    CHECK(Split(Planned(Request(512, 512, 128, 2))) == Triple{2, 256, 512});
    CHECK(Split(Planned(Request(1024, 640, 256, 2), [](auto& p) { p.SetFixSplit(256, 128, -1); })) ==
          Triple{2, 512, 640});
    CHECK(Split(Planned(Request(512, 128, 128, 2, mt::TPosition::VECIN),
                        [](auto& p) { p.SetFixSplit(128, 64, -1); })) == Triple{2, 512, 64});
    CHECK_FALSE(Ragged(Planned(Request(7680, 480, 320, 32))));

    const TCubeTiling nBuffer = Planned(Request(256, 512, 192, 32), [](auto& p) {
        p.SetMatmulConfigParams(mt::MatmulConfigParams(1, false, mt::ScheduleType::N_BUFFER_33));
    });
    CHECK_FALSE(Ragged(nBuffer));
    CHECK(Triple{nBuffer.stepKa, nBuffer.stepKb, nBuffer.stepM} == Triple{3, 3, 1});

    for (const mt::TPosition output : {mt::TPosition::GM, mt::TPosition::VECIN}) {
        for (const TCubeTiling& t :
             {Planned(Request(64, 256, 384, 2, output)), Planned(Request(640, 1024, 512, 64, output))}) {
            CHECK(t.usedCoreNum % 2 == 0);
            CHECK((output == mt::TPosition::GM || t.singleCoreN == t.baseN));
        }
    }
    CHECK(Planned(Request(128, 7679, 128, 32), [](auto& p) {
              p.SetCType(mt::TPosition::GM, mt::CubeFormat::ND_ALIGN, mt::DataType::DT_FLOAT);
          }).singleCoreM == 128);
    CHECK(Planned(Request(32, 128, 128, 32), [](auto& p) {
              p.SetAType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT8_E5M2);
              p.SetBType(mt::TPosition::GM, mt::CubeFormat::ND, mt::DataType::DT_FLOAT8_E5M2);
              p.SetMadType(mt::MatrixMadType::MXMODE);
          }).singleCoreN == 128);
    for (const int32_t k : {512, 256}) {
        CHECK(Tile(Planned(Request(1024, 1024, k, 8), [&](auto& p) { p.SetSingleShape(128, 128, k); })) ==
              Triple{128, 128, 128});
    }
}

TEST_CASE("the recipe's other promises")
{
    const TCubeTiling large = Planned(Request(4096, 4096, 4096, 32));
    CHECK(Tile(large) == Triple{128, 256, 64});
    CHECK(large.depthA1 * 128 * 64 * 2 <= 256 << 10);
    CHECK(large.depthB1 * 256 * 64 * 2 <= 256 << 10);

    CHECK(Planned(Request(512, 512, 64, 5), [](auto& p) { p.SetSingleShape(128, 128, -1); }).usedCoreNum == 5);
    CHECK(Planned(Request(512, 512, 64, 2), [](auto& p) { p.SetTraverse(mt::MatrixTraverse::FIRSTN); }).iterateOrder ==
          1);
    CHECK(Split(Planned(Request(512, 512, 64, 8), [](auto& p) {
              p.SetAType(mt::TPosition::VECOUT, mt::CubeFormat::ND, mt::DataType::DT_FLOAT16);
          })) == Triple{2, 512, 256});

    CHECK(Planned(Request(16, 16, 1000, 3)).singleCoreK == 1000);
    const TCubeTiling split = Planned(Request(16, 16, 1000, 3), [](auto& p) { p.EnableMultiCoreSplitK(true); });
    CHECK(Triple{split.usedCoreNum, split.singleCoreK} == Triple{2, 500});

    const TCubeTiling outer = Planned(Request(512, 512, 256, 1), [](auto& p) {
        p.SetMatmulConfigParams(1, false, mt::ScheduleType::OUTER_PRODUCT, mt::MatrixTraverse::FIRSTM);
    });
    CHECK(Triple{outer.baseK, outer.stepN} == Triple{256, 2});
}

TEST_CASE("batch fields, and the host's twin of the tiling")
{
    mt::BatchMatmulTiling planner;
    CHECK(planner.SetBatchInfoForNormal(2, 6, 32, 48, 64) == 0);
    optiling::TCubeTiling twin;
    REQUIRE(planner.GetTiling(twin) == 0);
    twin.set_stepKa(7);
    TCubeTiling saved;
    twin.SaveToBuffer(&saved, twin.GetDataSize());
    CHECK(Triple{saved.ALayoutInfoB, saved.BLayoutInfoB, saved.CLayoutInfoB, saved.BatchNum} == Triple{2, 6, 6, 6});
    CHECK(Triple{saved.M, saved.N, saved.Ka, saved.stepKa, twin.get_usedCoreNum()} == Triple{32, 48, 64, 7, 1});

    TCubeTiling untouched;
    twin.SaveToBuffer(&untouched, sizeof untouched - 1);
    CHECK(untouched.M == 0);
}

TEST_CASE("setters refuse bad values")
{
    mt::MultiCoreMatmulTiling planner;
    int32_t m = 0;
    TCubeTiling tiling;
    for (const int64_t status : std::initializer_list<int64_t>{
             planner.SetDim(0), planner.SetShape(0, 1, 1), planner.SetOrgShape(1, -2, 1),
             planner.SetFixSplit(24, -1, -1), planner.SetBufferSpace(-2), planner.SetBatchNum(0),
             planner.SetMatmulConfigParams(2), planner.SetMadType(mt::MatrixMadType::HF32),
             planner.SetCType(mt::TPosition::GM, mt::CubeFormat::ND, static_cast<mt::DataType>(99)),
             planner.GetSingleShape(m, m, m), planner.GetTiling(tiling)}) {
        CHECK(status == -1);
    }
}

} // namespace

namespace fractile {
namespace {

PlanRequest Halves(Extents shape)
{
    PlanRequest request;
    request.product.a.type = request.product.b.type = DataType::Half;
    request.shape = shape;
    return request;
}

TEST_CASE("an impossible request says why")
{
    const auto why = [](const PlanRequest& request, const char* part) {
        CHECK_THROWS_WITH_AS(Plan(request), doctest::Contains(part), PlanError);
    };
    PlanRequest request = Halves({1024, 1024, 1024});
    request.tile = {512, 512, kChoose};
    why(request, "needs 1048576 bytes of L0C, which has 262144");
    request.tile = {INT32_MAX, INT32_MAX, INT32_MAX};
    why(request, "no extent may exceed 4095");
    request.tile = {};
    request.l1Limit = 100;
    why(request, "share of L1");
    request = Halves({1024, 1024, 1024});
    request.product.b.type = DataType::Int8;
    why(request, "cannot multiply half by int8_t");
    request = Halves({1024, 1024, 1 << 20});
    request.product.policy = PolicyKind::NBuffer33;
    why(request, "too large");
    why(Halves({1, 0, 1}), "N is 0");
}

TEST_CASE("every plan keeps every rule")
{
    std::mt19937 random(7);
    const auto extent = [&] {
        return static_cast<int32_t>(random() % 16 == 0 ? INT32_MAX - random() % 3
                                                       : 1 + random() % (2 << random() % 15));
    };
    const auto tile = [&] { return random() % 4 == 0 ? static_cast<int32_t>(16 * (1 + random() % 8)) : kChoose; };
    constexpr DataType types[] = {DataType::Half, DataType::Float, DataType::Int8, DataType::Fp8E4M3};
    for (int round = 0; round < 3000; ++round) {
        PlanRequest request = Halves({extent(), extent(), extent()});
        TilingCase& product = request.product;
        product.architecture = random() % 2 == 0 ? 2201 : 3510;
        product.a.type = product.b.type = types[random() % (product.architecture == 3510 ? 4 : 3)];
        product.a.scaled = product.b.scaled = product.a.type == DataType::Fp8E4M3 && random() % 2 == 0;
        product.a.transposed = random() % 2 == 0;
        product.b.transposed = random() % 2 == 0;
        product.c.position = random() % 4 == 0 ? AscendC::TPosition::VECIN : AscendC::TPosition::GM;
        product.config = random() % 2 == 0 ? GetNormalConfig(true) : GetMDLConfig(true);
        product.coreCount = static_cast<int32_t>(1 + random() % 64);
        product.tiling.isBias = static_cast<int32_t>(random() % 2);
        request.tile = {tile(), tile(), kChoose};
        request.splitK = random() % 4 == 0;

        const TilingCase plan = Plan(request);
        const Violations violations = CheckTiling(plan);
        if (violations.count != 0) {
            FAIL(WriteCase("plan", plan), Describe(violations));
        }
        REQUIRE(plan.tiling.usedCoreNum <= product.coreCount);
    }
}

} // namespace
} // namespace fractile

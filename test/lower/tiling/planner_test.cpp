// The planner, through the vendor's host classes and directly.
#include <doctest/doctest.h>

#include <random>

#include <fractile/runtime/findings.hpp>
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

TEST_CASE("plans have the blocks that the vendor publishes for its planner")
{
    CHECK(Split(Planned(Request(7680, 480, 320, 24))) == Triple{24, 320, 480});
    CHECK(Split(Planned(Request(64, 256, 384, 2))) == Triple{2, 32, 256});
    CHECK(Split(Planned(Request(128, 30720, 64, 24))) == Triple{24, 128, 1280});
    CHECK(Split(Planned(Request(128, 30720, 64, 20))) == Triple{20, 128, 1536});
    CHECK(Split(Planned(Request(128, 24576, 512, 24))) == Triple{24, 128, 1024});
    CHECK(Split(Planned(Request(768, 2048, 6144, 24))) == Triple{24, 128, 512});
}

TEST_CASE("no block is ragged if whole fractals divide the product among most of the cores")
{
    std::mt19937 random(3);
    for (int round = 0; round < 2000; ++round) {
        const auto between = [&](int32_t least, int32_t most) {
            return least + static_cast<int32_t>(random() % (most - least + 1));
        };
        const int32_t down = between(1, 8);
        const int32_t across = between(1, 6);
        const int32_t m = down * 16 * between(4, 40);
        const int32_t n = across * 16 * between(8, 40);
        const int32_t cores = between(down * across, 2 * down * across - 1);
        const TCubeTiling t =
            Planned(Request(m, n, 256, cores, round % 2 == 0 ? mt::TPosition::GM : mt::TPosition::VECIN));
        INFO(m, " x ", n, " on ", cores);
        REQUIRE_FALSE(Ragged(t));
        REQUIRE(t.usedCoreNum == m / t.singleCoreM * (n / t.singleCoreN));
        REQUIRE(t.usedCoreNum <= cores);
    }
    const TCubeTiling inUb = Planned(Request(7680, 480, 320, 24, mt::TPosition::VECIN));
    CHECK(Triple{inUb.singleCoreM % inUb.baseM, inUb.singleCoreN % inUb.baseN} == Triple{0, 0});
}

TEST_CASE("a plan keeps to the ranges and multiples that it is given")
{
    const auto planned = [](auto edit) { return Planned(Request(1000, 3000, 1024, 24), edit); };
    const TCubeTiling aligned = planned([](auto& p) { p.SetAlignSplit(96, 640, 0); });
    CHECK(Triple{aligned.singleCoreM % 96, aligned.singleCoreN % 640} == Triple{0, 0});
    CHECK(planned([](auto& p) { p.SetSingleRange(64); }).singleCoreM <= 64);
    CHECK(planned([](auto& p) { p.SetSingleRange(-1, -1, -1, 600); }).singleCoreM >= 600);
    CHECK(Split(planned([](auto& p) { p.SetSingleRange(500, 1500, -1, 500, 1500); })) == Triple{4, 500, 1500});
    CHECK(Tile(planned([](auto& p) { p.SetSplitRange(64, 96, 32); })) == Triple{64, 96, 32});
    CHECK(planned([](auto& p) { p.SetSplitRange(-1, -1, -1, 256); }).baseM == 256);
    CHECK(planned([](auto& p) { p.SetDoubleBuffer(false, true, true, true); }).dbL0A == 1);
    CHECK(Planned(Request(16, 16, 1024, 24), [](auto& p) {
              p.SetSplitK(true);
              p.SetSingleRange(-1, -1, -1, -1, -1, 512);
          }).singleCoreK == 512);

    const auto fails = [](mt::MultiCoreMatmulTiling planner, auto edit) {
        edit(planner);
        TCubeTiling tiling;
        return planner.GetTiling(tiling) == -1;
    };
    CHECK(fails(Request(1000, 3000, 64, 24), [](auto& p) { p.SetSingleRange(128, 128); }));
    CHECK(fails(Request(64, 64, 1024, 24), [](auto& p) { p.SetSingleRange(-1, -1, 512); }));
    CHECK(fails(Request(12, 64, 64, 1), [](auto& p) { p.SetFixSplit(32, 32); }));
    CHECK(fails(Request(64, 64, 64, 1), [](auto& p) { p.SetSparse(true); }));
}

TEST_CASE("the host classes tell of their plan")
{
    mt::MultiCoreMatmulTiling planner = Request(512, 1024, 1024, 8);
    planner.EnableBias(true);
    optiling::TCubeTiling t;
    REQUIRE(planner.GetTiling(t) == 0);
    CHECK(Triple{planner.GetBaseM(), planner.GetBaseN(), planner.GetBaseK()} == Triple{128, 256, 64});
    Triple cores(3);
    CHECK(planner.GetCoreNum(cores[0], cores[1], cores[2]) == 0);
    CHECK(cores == Triple{8, 512 / t.get_singleCoreM(), 1024 / t.get_singleCoreN()});
    mt::SysTilingTempBufSize sizes;
    CHECK(MultiCoreMatmulGetTmpBufSize(t, sizes) == 0);
    CHECK(Triple{sizes.l1Size, sizes.l0cSize, sizes.ubSize} ==
          Triple{(t.get_depthA1() * 128 + t.get_depthB1() * 256) * 64 * 2 + 256 * 4, 128 * 256 * 4, 0});
    CHECK(MatmulGetTmpBufSizeV2(TCubeTiling{}, sizes) == -1);
    CHECK(planner.EnableL1BankConflictOptimise());

    // Half of the usual L0C, and of L1.
    mt::MatmulApiTiling small(mt::PlatformInfo{platform_ascendc::SocVersion::ASCEND910B, 256 << 10, 64 << 10});
    small.SetOrgShape(1024, 1024, 1024);
    REQUIRE(small.GetTiling(t) == 0);
    CHECK(MatmulGetTmpBufSize(t, sizes) == 0);
    CHECK((sizes.l1Size <= 256 << 10 && sizes.l0cSize <= 64 << 10));
    CHECK_FALSE(small.EnableL1BankConflictOptimise());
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

    const fractile::FindingCapture capture;
    TCubeTiling untouched;
    twin.SaveToBuffer(&untouched, sizeof untouched - 1);
    CHECK(untouched.M == 0);
    CHECK(capture.Count(fractile::FindingKind::Parameter) == 1);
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
             planner.SetSingleRange(16, -1, -1, 32), planner.SetAlignSplit(-2, 0, 0), planner.GetBaseM(),
             planner.GetCoreNum(m, m, m), planner.GetSingleShape(m, m, m), planner.GetTiling(tiling)}) {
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

// Rules T01 to T77, the config factories and static tilings.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <random>

#include <fractile/numeric.hpp>
#include <fractile/tiling.hpp>

#include "lower/tiling/describe.hpp"
#include "tools/tiling/case_file.hpp"

namespace fractile {
namespace {

using AscendC::MatmulType;
using AscendC::TPosition;

const std::vector<NamedCase>& Vectors()
{
    static const std::vector<NamedCase> cases = ReadCases(FRACTILE_TEST_DATA "/tilings.jsonl");
    return cases;
}

std::vector<std::string> BrokenIds(const TilingCase& product)
{
    std::vector<std::string> ids;
    for (const Violation& violation : CheckTiling(product)) {
        ids.emplace_back(TextOf(violation.rule).id);
    }
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

const TilingCase& Vector(const std::string& name)
{
    return std::ranges::find(Vectors(), name, &NamedCase::name)->product;
}

TEST_CASE("each vector breaks exactly the rules that it lists")
{
    REQUIRE(Vectors().size() == 184);
    for (const NamedCase& named : Vectors()) {
        CAPTURE(named.name);
        CHECK(BrokenIds(named.product) == named.violates);
    }
}

TEST_CASE("blocks that are shorter than K need a core each too, whether or not the cores split K")
{
    TilingCase product = Vector("T55-inside");
    TCubeTiling& tiling = product.tiling;
    tiling.M = tiling.N = tiling.Ka = tiling.Kb = 2048;
    tiling.singleCoreM = tiling.singleCoreN = 1024;
    tiling.singleCoreK = 512;
    for (const int32_t cores : {1, 4, 8, 16, 17}) {
        tiling.usedCoreNum = cores;
        CHECK(BrokenIds(product) == std::vector<std::string>(cores == 4 || cores == 16 ? 0 : 1, "T55"));
    }
}

TEST_CASE("the change that a message gives satisfies that condition")
{
    for (const NamedCase& named : Vectors()) {
        for (const Violation& violation : CheckTiling(named.product)) {
            if (violation.field == nullptr) {
                continue;
            }
            TilingCase changed = named.product;
            changed.tiling.*violation.field = violation.value;
            CAPTURE(Describe(violation));
            CHECK(std::ranges::none_of(CheckTiling(changed), [&](const Violation& left) {
                return left.rule == violation.rule && left.field == violation.field;
            }));
        }
    }
}

TEST_CASE("a message has the id, the numbers and the change")
{
    CHECK(Describe(CheckTiling(Vector("T13-outside")).items[0]) ==
          "T13: the tiles of A must fit L0A: the size in bytes is 69632, but must be at most 65536; set baseM to 256");
    CHECK(Describe(CheckTiling(Vector("T43-outside")).items[0]) ==
          "T43: the IBShare config needs a shared input; set ibShare of A or B");
    CHECK(CheckTiling(Vector("T21-static-only-inside")).unfitAsStatic);
    CHECK_FALSE(CheckTiling(Vector("T21-inside")).unfitAsStatic);
}

TEST_CASE("sizes beyond 64 bits are exact")
{
    TilingCase product = Vector("defaults");
    TCubeTiling& tiling = product.tiling;
    tiling.baseM = tiling.baseN = tiling.baseK = tiling.depthA1 = tiling.depthB1 = 1 << 30;
    CHECK(Describe(CheckTiling(product)).find("is 4951760157141521099596496896, but") != std::string::npos); // 2^92
}

TEST_CASE("extreme fields leave the list sorted and within its capacity")
{
    std::mt19937 random(6);
    const int32_t positive[] = {1, 2, 3, 17, 65535, 65536, INT32_MAX - 1, INT32_MAX};
    const int32_t others[] = {0, -1, -2, INT32_MIN};
    for (int round = 0; round < 4000; ++round) {
        TilingCase product = Vectors()[random() % Vectors().size()].product;
        for (const NamedTilingField& named : kTilingFields) {
            product.tiling.*named.field = random() % 40 == 0 ? others[random() % 4] : positive[random() % 8];
        }
        const Violations violations = CheckTiling(product);
        REQUIRE(violations.count < Violations::kCapacity);
        REQUIRE(std::ranges::is_sorted(violations, {}, &Violation::rule));
    }
}

static_assert(sizeof(TCubeTiling) == 200 && std::is_aggregate_v<TCubeTiling> && TCubeTiling{}.mxTypePara == 0);
static_assert(offsetof(TCubeTiling, baseM) == 4 * 8 && offsetof(TCubeTiling, stepKa) == 4 * 26 &&
              offsetof(TCubeTiling, ALayoutInfoB) == 4 * 33 && offsetof(TCubeTiling, BatchNum) == 4 * 48);

static_assert(CFG_NORM.doNorm && CFG_NORM.enUnitFlag && CFG_NORM.batchMode == BatchMode::BATCH_LESS_THAN_L1);
static_assert(CFG_MDL.doMultiDataLoad && !CFG_MDL.doNorm && !CFG_MDL.enUnitFlag &&
              CFG_MDL.batchMode == BatchMode::NONE);
static_assert(GetSpecialMDLConfig().doSpecialMDL && !GetSpecialMDLConfig().doMultiDataLoad);
static_assert(CFG_IBSHARE_NORM.doIBShareNorm && !CFG_IBSHARE_NORM.doNorm && CFG_IBSHARE_NORM.enUnitFlag);

constexpr MatmulConfig kEdited = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
    MatmulFuncParams{true}, MatmulShapeParams{10000, 10000, 10000, 128, 256, 64}, MatmulBiasParams{false});
static_assert(kEdited.intrinsicsCheck && kEdited.iterateOrder == IterateOrder::ORDER_M && !kEdited.enableUBReuse);
static_assert(kEdited.doMultiDataLoad && kEdited.basicN == 256 && !kEdited.enableSetBias);

using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;

constexpr auto kWhole = AscendC::GetMatmulApiTiling<Halves, Halves, Floats, Floats>(kEdited);
static_assert(kWhole.M == 10000 && kWhole.Kb == 10000 && kWhole.isBias == 0 && kWhole.usedCoreNum == -1);
static_assert(CheckKnownFields(DescribeProduct<Halves, Halves, Floats, Floats>(3510, kWhole)).count == 0);

constexpr auto kTileOnly = AscendC::GetMatmulApiTiling<Halves, Halves, Floats, Floats>(
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, 128, 256, 128}));
static_assert(kTileOnly.baseK == 128 && kTileOnly.dbL0A == 2 && kTileOnly.dbL0B == 1 && kTileOnly.isBias == 1);
static_assert(kTileOnly.M == -1 && kTileOnly.depthA1 == -1 && kTileOnly.dbL0C == -1);
static_assert(CheckKnownFields(DescribeProduct<Halves, Halves, Floats, Floats>(3510, kTileOnly)).count == 0);

static_assert(std::is_same_v<AscendC::GetMmDstType<hifloat8_t>::Type, float> &&
              std::is_same_v<AscendC::GetMmDstType<int4b_t>::Type, int32_t> &&
              std::is_same_v<AscendC::GetMmDstType<int16_t>::Type, int16_t>);
static_assert(AccumulatorOf(DataType::Half, 3113) == DataType::Half &&
              AccumulatorOf(DataType::Half, 5102) == DataType::Int32);

} // namespace
} // namespace fractile

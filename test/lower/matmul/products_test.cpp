// Seeded random types, formats, shapes, policies and tilings, each against a plain loop.
#include <fmt/format.h>

#include <fractile/arch/cube_types.hpp>
#include <fractile/tiling/rules.hpp>

#include "lower/matmul/launch.hpp"
#include "lower/matmul/plain.hpp"
#include "lower/tiling/planner.hpp"
#include "support/device.hpp"

namespace fractile::test {
namespace {

using enum DataType;

class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    int32_t Between(int32_t least, int32_t most)
    {
        return least + static_cast<int32_t>(engine_() % (most - least + 1));
    }
    bool OneIn(int32_t count) { return Between(1, count) == 1; }

    template <class Value>
    Value Of(const std::vector<Value>& values)
    {
        return values[engine_() % values.size()];
    }

private:
    std::mt19937 engine_;
};

void ChooseTypes(TilingCase& product, Dice& dice)
{
    const bool on3510 = product.architecture == 3510;
    const std::vector<DataType> inputs =
        !on3510 ? std::vector{Half, BFloat16, Float, Int8, Int4}
                : std::vector{Half, BFloat16, Float, Int8, Fp8E4M3, Fp8E5M2, HiFloat8, Fp4E2M1, Fp4E1M2};
    const DataType a = product.a.type = product.b.type = dice.Of(inputs);
    if (kFp8Types.Has(a) || kFp4Types.Has(a)) {
        product.b.type = dice.Of(kFp8Types.Has(a) ? std::vector{Fp8E4M3, Fp8E5M2} : std::vector{Fp4E2M1, Fp4E1M2});
        product.a.scaled = product.b.scaled = kFp4Types.Has(a) || dice.OneIn(2);
    }
    do {
        product.c.type = dice.Of(std::vector{Float, Float, Int32, Int32, Half, BFloat16, Int8, Fp8E4M3, HiFloat8});
    } while (!SupportsOutput(product) ||
             !HasQuantMode(ArchitectureOf(product.architecture),
                           QuantModeFor(AccumulatorOf(a), product.c.type,
                                        NeedsQuant(product) ? QuantKind::Vector : QuantKind::None)));
    product.bias.type = HasIntegerInputs(product) ? Int32 : dice.Of(std::vector{Float, Half, on3510 ? BFloat16 : Half});
    product.tiling.isBias = dice.Between(0, 1);

    using enum CubeFormat;
    const CubeFormat columns = on3510 && !product.Scaled() ? COLUMN_MAJOR : ND;
    for (OperandType* input : {&product.a, &product.b}) {
        input->format = dice.Of(std::vector{ND, ND, NZ, columns});
        input->transposed = dice.OneIn(2) && (a != Int4 || input == &product.b);
        input->scaleFormat = dice.Of(std::vector{ND, ND, NZ});
        input->scaleTransposed = dice.OneIn(2);
    }
    product.c.format = dice.Of(std::vector{ND, ND, ND_ALIGN, NZ, columns});
}

PlanRequest RandomRequest(uint32_t architecture, PolicyKind policy, Dice& dice)
{
    PlanRequest request;
    TilingCase& product = request.product;
    product.architecture = architecture;
    ChooseTypes(product, dice);
    product.policy = policy == PolicyKind::Default && product.Scaled() ? PolicyKind::WithScale : policy;
    product.config = policy == PolicyKind::NBuffer33 || dice.OneIn(2) ? CFG_MDL : CFG_NORM;
    product.config.enUnitFlag = dice.OneIn(2);
    product.config.enableRelu = dice.OneIn(4) && architecture == 3510 && !product.Scaled();
    product.config.enableKdimReorderLoad = dice.OneIn(2);
    product.config.isEnableChannelSplit =
        product.c.type == Float && product.c.format == CubeFormat::NZ && dice.OneIn(2);
    product.tiling.iterateOrder = dice.Between(0, 1);
    product.coreCount = policy == PolicyKind::TrianUpper || policy == PolicyKind::TrianLower ? 1 : dice.Between(1, 5);

    const int32_t even = BitsOf(product.a.type) == 4 ? 2 : 1;
    const int32_t c0 = std::max(ElementsPerLine(product.a.type), 16);
    const bool fractalA = product.a.format == CubeFormat::NZ;
    const bool fractalB = product.b.format == CubeFormat::NZ;
    const bool merged = product.c.format == CubeFormat::NZ && BitsOf(product.c.type) == 8;
    const auto extent = [&](int32_t most, int32_t unit) {
        return RoundUp(dice.Between(1, dice.OneIn(8) ? 2 : most), unit);
    };
    request.shape = {extent(140, fractalA ? 16 : even),
                     extent(170, merged     ? 32
                                 : fractalB ? 16
                                            : even),
                     extent(300, fractalA || fractalB ? c0 : even)};
    if (!dice.OneIn(4)) {
        request.tile = {extent(64, fractalA ? c0 : 16), extent(64, fractalB || merged ? std::max(c0, 32) : 16),
                        kChoose};
        const int32_t unit = fractalA || fractalB ? std::max(c0, product.KUnit()) : product.KUnit();
        request.tile.k = policy == PolicyKind::NBuffer33 ? kChoose : extent(96, unit);
    }
    if (request.tile.m == kChoose && policy != PolicyKind::NBuffer33 && dice.OneIn(2)) {
        // A thin product, whose deep tiles fill L0.
        request.shape = {extent(50, fractalA ? 16 : even), extent(50, 32), extent(2500, c0)};
    }
    request.splitK =
        (product.c.type == Float || product.c.type == Int32) && !product.config.enableRelu && dice.OneIn(4);
    return request;
}

// Other buffering than the planner's, if the rules allow it.
void Rebuffer(TilingCase& product, Dice& dice)
{
    TilingCase changed = product;
    TCubeTiling& t = changed.tiling;
    t.stepM = dice.Between(1, 3);
    t.stepN = dice.Between(1, 3);
    t.stepKa = dice.Between(1, 5);
    t.stepKb = dice.OneIn(2) ? t.stepKa : dice.Between(1, 5);
    t.depthA1 = t.stepM * t.stepKa * dice.Between(1, 2);
    t.depthB1 = t.stepN * t.stepKb * dice.Between(1, 2);
    for (int32_t* buffers : {&t.dbL0A, &t.dbL0B, &t.dbL0C}) {
        *buffers = dice.Between(1, 2);
    }
    t.mxTypePara = 0x01010000 | dice.Between(1, 3) << 8 | dice.Between(1, 3);
    const int64_t paddedBytes = (t.depthA1 * (t.baseM + 64) + t.depthB1 * (t.baseN + 64)) * (t.baseK + 64) * 4;
    if (CheckTiling(changed).count == 0 && paddedBytes < 2 << 20 && t.baseK <= 128) {
        product = changed;
    }
}

// Powers of two, one for each 32 of K in each row of `data`, which is width x K. It returns the scaled data.
Matrix StoreScales(uint8_t* bytes, const OperandType& type, bool isA, const Matrix& data, uint32_t seed)
{
    const int64_t pairs = DivideUp(data.columns, 64);
    const Matrix exponents = Integers(data.rows, 2 * pairs, 1, seed);
    for (int64_t w = 0; w < data.rows; ++w) {
        for (int64_t s = 0; s < 2 * pairs; ++s) {
            const int64_t pair = type.scaleFormat == CubeFormat::NZ ? (w / 16 * pairs + s / 2) * 16 + w % 16
                                 : type.scaleTransposed == isA      ? s / 2 * data.rows + w
                                                                    : w * pairs + s / 2;
            bytes[2 * pair + s % 2] = static_cast<uint8_t>(127 + exponents(w, s));
        }
    }
    return Generate(data.rows, data.columns, [&](int64_t w, int64_t p) {
        return std::ldexp(data(w, p), static_cast<int>(exponents(w, p / 32)));
    });
}

float QuantScale(int64_t column) { return column % 3 == 0 ? 1.0F : 0.25F; }

float Converted(const TilingCase& product, float sum, int64_t column)
{
    const DataType type = product.c.type;
    const float value =
        (product.config.enableRelu ? std::max(sum, 0.0F) : sum) * (NeedsQuant(product) ? QuantScale(column) : 1);
    if (IsInteger(type)) {
        return type == Int8 ? std::clamp(std::nearbyint(value), -128.0F, 127.0F) : value;
    }
    return Decode(type, Encode(type, value, type == HiFloat8 ? Rounding::NearestAway : Rounding::NearestEven));
}

bool IsComputed(const TilingCase& product, int64_t row, int64_t column)
{
    const int64_t i = row / product.tiling.baseM;
    const int64_t j = column / product.tiling.baseN;
    return product.policy == PolicyKind::TrianUpper ? i <= j : product.policy != PolicyKind::TrianLower || i >= j;
}

void CheckAgainstPlainLoop(const TilingCase& product, uint32_t seed)
{
    const TCubeTiling& t = product.tiling;
    const MatmulTensors<int64_t> bytes = TensorBytesOf(product);
    const auto allocate = [](int64_t size) { return Gm<uint8_t>(std::max<int64_t>(size, 1)); };
    const Gm<uint8_t> a = allocate(bytes.a), b = allocate(bytes.b), c = allocate(bytes.c), bias = allocate(bytes.bias);
    const Gm<uint8_t> scalesOfA = allocate(bytes.scalesOfA), scalesOfB = allocate(bytes.scalesOfB);
    const Gm<uint64_t> words(t.N);

    const int most = BitsOf(product.a.type) == 4 ? 1 : 2;
    Matrix left = Integers(t.M, t.Ka, most, seed);
    Matrix right = Integers(t.Kb, t.N, most, seed + 1);
    const Matrix row = Integers(1, t.N, t.isBias * 9, seed + 2);
    Store(a.Data(), product.a.type, product.a.format, product.a.transposed ? Transposed(left) : left);
    Store(b.Data(), product.b.type, product.b.format, product.b.transposed ? Transposed(right) : right);
    if (t.isBias != 0) {
        Store(bias.Data(), product.bias.type, CubeFormat::ND, row);
    }
    if (product.Scaled()) {
        left = StoreScales(scalesOfA.Data(), product.a, true, left, seed + 3);
        right = Transposed(StoreScales(scalesOfB.Data(), product.b, false, Transposed(right), seed + 4));
    }
    for (int64_t column = 0; column < t.N; ++column) {
        words[column] = CodeOf(Float, QuantScale(column)) | uint64_t{1} << 46;
    }

    const FindingCapture capture;
    LaunchMatmul(product,
                 {a.Data(), b.Data(), c.Data(), bias.Data(), scalesOfA.Data(), scalesOfB.Data(), words.Data()});
    REQUIRE(capture.Text() == "");

    const Matrix sums = Product(left, right, &row);
    const bool wide = product.c.format == CubeFormat::NZ && BitsOf(product.c.type) == 32;
    const int64_t c0 = wide && !product.config.isEnableChannelSplit ? 16 : ElementsPerLine(product.c.type);
    for (int64_t index = 0; index < sums.rows * sums.columns; ++index) {
        const int64_t i = index / sums.columns;
        const int64_t j = index % sums.columns;
        const float got = Take(c.Data(), product.c.type, IndexIn(product.c.format, sums, c0, i, j));
        const float wanted = IsComputed(product, i, j) ? Converted(product, sums(i, j), j) : 0;
        if (got != wanted) {
            FAIL(fmt::format("C[{}, {}] is {}, not {}", i, j, got, wanted));
        }
    }
}

std::string Summary(const TilingCase& product)
{
    std::string text =
        fmt::format("{} mdl {} scaled {}", product.architecture, product.LoadsManyTiles(), product.Scaled());
    for (const OperandType* operand : {&product.a, &product.b, &product.c}) {
        text += fmt::format(", {} format {} transposed {}", NameOf(operand->type), static_cast<int>(operand->format),
                            operand->transposed);
    }
    for (const NamedTilingField& named : kTilingFields) {
        text += product.tiling.*named.field == 0 ? "" : fmt::format(" {}={}", named.name, product.tiling.*named.field);
    }
    return text;
}

void CheckRandomProducts(PolicyKind policy, uint32_t count)
{
    for (uint32_t seed = 0; seed < count; ++seed) {
        Dice dice(seed * 8 + static_cast<uint32_t>(policy));
        TilingCase product = Plan(RandomRequest(seed % 3 == 0 ? 2201 : 3510, policy, dice));
        for (int tries = dice.Between(0, 6); tries > 0; --tries) {
            Rebuffer(product, dice);
        }
        INFO("seed ", seed, ": ", Summary(product));
        CheckAgainstPlainLoop(product, seed);
    }
}

} // namespace

TEST_CASE("the default policy and the one with scales match a plain loop")
{
    CheckRandomProducts(PolicyKind::Default, 600);
}

TEST_CASE("NBuffer33 matches a plain loop") { CheckRandomProducts(PolicyKind::NBuffer33, 60); }

TEST_CASE("the triangular policies compute their tiles and leave the others untouched")
{
    CheckRandomProducts(PolicyKind::TrianUpper, 60);
    CheckRandomProducts(PolicyKind::TrianLower, 60);
}

TEST_CASE("a case that cannot run is refused before any launch")
{
    PlanRequest request;
    request.shape = {64, 64, 64};
    const TilingCase good = Plan(request);
    const auto refusal = [&](auto&& spoil) {
        TilingCase product = good;
        spoil(product);
        CHECK_THROWS_AS(LaunchMatmul(product), std::invalid_argument);
    };
    refusal([](TilingCase& product) { product.architecture = 2002; });
    refusal([](TilingCase& product) { product.tiling.baseK = 0; });
    refusal([](TilingCase& product) { product.tiling.usedCoreNum = -3; });
    refusal([](TilingCase& product) { product.tiling.M = product.tiling.N = INT32_MAX; });
    refusal([](TilingCase& product) { product.b.type = Int8; });
    CHECK_NOTHROW(LaunchMatmul(good));
}

} // namespace fractile::test

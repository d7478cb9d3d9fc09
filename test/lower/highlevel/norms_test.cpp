// The norms against the manual's formulas in double.
#include <numeric>

#include "network_bench.hpp"

using namespace AscendC;
using namespace fractile::test;

namespace {

constexpr float kEpsilon = 1.0F / 512;
constexpr LayerNormConfig kVarianceAlone = {true, true, false, false};
constexpr NormalizeConfig kOneRow = {ReducePattern::AR, 1};
constexpr WelfordUpdateConfig kInPlace = {true};
constexpr WelfordFinalizeConfig kCorrected = {true};

// Of the sets of elements that setOf(index) numbers. Padding is in set -1.
struct Moments {
    Reals mean;
    Reals variance;

    Moments(const Reals& x, size_t sets, const std::function<int64_t(size_t)>& setOf) : mean(sets), variance(sets)
    {
        std::vector<Reals> members(sets + 1);
        for (size_t at = 0; at < x.size(); ++at) {
            members[setOf(at) + 1].push_back(x[at]);
        }
        for (size_t set = 0; set < sets; ++set) {
            const Reals& values = members[set + 1];
            mean[set] = std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
            for (const double value : values) {
                variance[set] += std::pow(value - mean[set], 2) / double(values.size());
            }
        }
    }

    double Rstd(size_t set) const { return 1 / std::sqrt(variance[set] + kEpsilon); }
    double Score(double value, size_t set) const { return (value - mean[set]) * Rstd(set); }
};

// [2, S, H], with ragged rows.
template <class T, class Weight = T>
struct Tile {
    explicit Tile(Bench& bench)
        : rows(2 * bench.Between(1, 4)), live(bench.Between(9, 150)), width(Up(live, 16)),
          x(bench.Random<T>(rows * width, -3, 5)), gamma(bench.Random<Weight>(live, -2, 2)),
          beta(bench.Random<Weight>(live, -1, 1)), y(bench.Room<T>(rows * width))
    {
    }

    Moments MomentsOf(const Reals& values) const
    {
        return {values, rows, [&](size_t at) { return at % width < live ? int64_t(at / width) : -1; }};
    }

    // The padding must be zero.
    void Check(const LocalTensor<T>& result, const std::function<double(size_t, size_t)>& expected) const
    {
        CheckRows(result.Untyped(), rows, width, width,
                  [&](size_t row, size_t column) { return column < live ? expected(row, column) : 0; });
    }

    void CheckNormOf(const Reals& values) const
    {
        const Moments want = MomentsOf(values);
        Check(y, [&](size_t row, size_t column) {
            return want.Score(values[row * width + column], row) * gamma(column) + beta(column);
        });
    }

    TensorShape Stored() const { return ShapeOf(2, rows / 2, width); }
    TensorShape Origin() const { return ShapeOf(2, rows / 2, live); }
    TensorShape Both() const { return ShapeOf(2, rows / 2, width, live); }

    size_t rows;
    size_t live;
    size_t width;
    Operand<T> x;
    Operand<Weight> gamma;
    Operand<Weight> beta;
    LocalTensor<T> y;
    uint32_t most = 0;
    uint32_t least = 0;
};

template <class T>
void CheckRowNorms(Bench& bench)
{
    Tile<T> t(bench);
    const auto mean = bench.Room<T>(t.rows);
    const auto variance = bench.Room<T>(t.rows);
    const Moments want = t.MomentsOf(t.x.values);

    LayerNormTiling layer;
    GetLayerNormMaxMinTmpSize(t.Both(), sizeof(T), false, t.most, t.least);
    GetLayerNormNDTilingInfo(t.Both(), t.least, sizeof(T), false, layer);
    bench.BothForms(t.least, [&](auto... tmp) {
        LayerNorm<T>(t.y, mean, variance, t.x, t.gamma, t.beta, tmp..., T(kEpsilon), layer);
        t.CheckNormOf(t.x.values);
        CheckColumn(mean.Untyped(), want.mean);
        CheckColumn(variance.Untyped(), want.variance);
    });

    RmsNormTiling rms;
    CHECK(GetRmsNormMaxMinTmpSize(t.Stored(), sizeof(T), t.most, t.least));
    CHECK_FALSE(GetRmsNormTilingInfo(t.Stored(), t.Origin(), t.least - 1, sizeof(T), rms));
    CHECK(GetRmsNormTilingInfo(t.Stored(), t.Origin(), t.least, sizeof(T), rms));
    bench.BothForms(t.least, [&](auto... tmp) {
        RmsNorm<T>(t.y, t.x, t.gamma, tmp..., T(kEpsilon), rms);
        t.Check(t.y, [&](size_t row, size_t column) {
            return t.x(row * t.width + column) * t.gamma(column) /
                   std::sqrt(want.variance[row] + std::pow(want.mean[row], 2) + kEpsilon);
        });
    });

    DeepNormTiling deep;
    CHECK(GetDeepNormMaxMinTmpSize(t.Stored(), sizeof(T), false, false, t.most, t.least));
    CHECK(GetDeepNormTilingInfo(t.Stored(), t.Origin(), t.least, sizeof(T), false, false, deep));
    const auto gx = bench.Random<T>(t.rows * t.width, -1, 1);
    Reals joined = gx.values;
    for (size_t at = 0; at < joined.size(); ++at) {
        joined[at] += 1.5 * t.x(at);
    }
    bench.BothForms(t.least, [&](auto... tmp) {
        DeepNorm<T>(t.y, mean, variance, t.x, gx, t.beta, t.gamma, tmp..., T(1.5F), T(kEpsilon), deep);
        t.CheckNormOf(joined);
        CheckColumn(variance.Untyped(), t.MomentsOf(joined).variance);
    });
}

template <class T, class Weight>
void CheckRstdForms(Bench& bench)
{
    Tile<T, Weight> t(bench);
    const Moments want = t.MomentsOf(t.x.values);
    const auto mean = bench.Room<float>(t.rows);
    const auto rstd = bench.Room<float>(t.rows);
    const auto variance = bench.Room<float>(t.rows);
    const auto checkRstd = [&] {
        CheckRows(rstd.Untyped(), t.rows, 1, 1, [&](size_t row, size_t) { return want.Rstd(row); });
    };
    const LayerNormPara para = {uint32_t(t.rows), uint32_t(t.live), uint32_t(t.width)};
    LayerNormSeparateTiling tiling;
    GetLayerNormMaxMinTmpSize(ShapeOf(t.rows, t.live), sizeof(T), false, true, false, t.most, t.least);
    GetLayerNormNDTilingInfo(ShapeOf(t.rows, t.live), t.least, sizeof(T), false, true, tiling);
    bench.BothForms(t.least, [&](auto... tmp) {
        LayerNorm<Weight, T>(t.y, mean, rstd, t.x, t.gamma, t.beta, kEpsilon, tmp..., para, tiling);
        t.CheckNormOf(t.x.values);
        checkRstd();
        LayerNorm<Weight, T, false, kVarianceAlone>(t.y, mean, variance, t.x, {}, {}, kEpsilon, tmp..., para, tiling);
        t.Check(t.y, [&](size_t row, size_t column) { return want.Score(t.x(row * t.width + column), row); });
        CheckColumn(variance.Untyped(), want.variance);
    });
    GetNormalizeMaxMinTmpSize(ShapeOf(t.rows, t.live), sizeof(Weight), sizeof(T), false, true, false, t.most, t.least);
    bench.BothForms(t.least, [&](auto... tmp) {
        Duplicate(rstd, 0.0F, int32_t(t.rows));
        PipeBarrier<PIPE_V>();
        Normalize<Weight, T>(t.y, rstd, mean, variance, t.x, t.gamma, t.beta, tmp..., kEpsilon,
                             {para.aLength, para.rLength, para.rLengthWithPadding});
        t.CheckNormOf(t.x.values);
        checkRstd();
    });
}

template <class T>
void CheckGradients(Bench& bench)
{
    Tile<T> t(bench);
    Moments given = t.MomentsOf(t.x.values);
    const auto mean = bench.Of<T>(given.mean);
    const auto variance = bench.Of<T>(given.variance);
    given.mean = mean.values;
    given.variance = variance.values;
    const auto dy = bench.Random<T>(t.rows * t.width, -1, 1);
    const auto scores = bench.Room<T>(t.rows * t.width);
    const auto pdX = [&](size_t row, size_t column) {
        const double rstd = given.Rstd(row);
        const auto centred = [&](size_t at) { return t.x(row * t.width + at) - mean(row); };
        const auto scaled = [&](size_t at) { return dy(row * t.width + at) * t.gamma(at); };
        double pdVariance = 0;
        double pdMean = 0;
        double drift = 0;
        for (size_t at = 0; at < t.live; ++at) {
            pdVariance += -0.5 * scaled(at) * centred(at) * std::pow(rstd, 3);
            pdMean -= scaled(at) * rstd;
            drift -= 2 * centred(at);
        }
        const auto h = double(t.live);
        return scaled(column) * rstd + pdVariance * 2 / h * centred(column) + (pdMean + pdVariance / h * drift) / h;
    };
    LayerNormGradTiling tiling;
    GetLayerNormGradMaxMinTmpSize(t.Both(), sizeof(T), false, t.most, t.least);
    GetLayerNormGradNDTilingInfo(t.Both(), t.least, sizeof(T), false, tiling);
    bench.BothForms(t.least, [&](auto... tmp) {
        LayerNormGrad<T>(t.y, scores, dy, t.x, variance, mean, t.gamma, tmp..., T(kEpsilon), tiling);
        t.Check(t.y, pdX);
        t.Check(scores, [&](size_t row, size_t column) { return given.Score(t.x(row * t.width + column), row); });
    });

    Reals pdGamma(t.live);
    Reals pdBeta(t.live);
    for (size_t at = 0; at < t.rows * t.live; ++at) {
        const size_t there = at / t.live * t.width + at % t.live;
        pdGamma[at % t.live] += dy(there) * t.x(there);
        pdBeta[at % t.live] += dy(there);
    }
    LayerNormGradBetaTiling sums;
    GetLayerNormGradBetaMaxMinTmpSize(t.Both(), sizeof(T), false, t.most, t.least);
    GetLayerNormGradBetaNDTilingInfo(t.Both(), t.least, sizeof(T), false, sums);
    bench.BothForms(t.least, [&](auto... tmp) {
        LayerNormGradBeta<T>(t.y, scores, t.x, dy, tmp..., sums);
        CheckColumn(t.y.Untyped(), pdGamma);
        CheckColumn(scores.Untyped(), pdBeta);
    });
}

template <class T>
void CheckBatchAndGroupNorms(Bench& bench)
{
    const size_t rows = 12;
    const size_t live = bench.Between(3, 40);
    const size_t width = Up(live, 32 / sizeof(T));
    const auto x = bench.Random<T>(rows * width, -3, 5);
    const auto gamma = bench.Random<T>(rows, -2, 2);
    const auto beta = bench.Random<T>(rows, -1, 1);
    const auto y = bench.Room<T>(rows * width);
    const auto mean = bench.Room<T>(width);
    const auto variance = bench.Room<T>(width);
    uint32_t most = 0;
    uint32_t least = 0;

    const Moments ofColumns(x.values, width, [&](size_t at) { return at / width < 11 ? int64_t(at % width) : -1; });
    BatchNormTiling batch;
    CHECK(GetBatchNormMaxMinTmpSize(ShapeOf(rows, 2, width / 2), ShapeOf(11, 2, width / 2), sizeof(T), false, most,
                                    least));
    CHECK(GetBatchNormNDTilingInfo(ShapeOf(rows, 2, width / 2), ShapeOf(11, 2, width / 2), least, sizeof(T), false,
                                   batch));
    bench.BothForms(least, [&](auto... tmp) {
        BatchNorm<T>(y, mean, variance, x, gamma, beta, tmp..., T(kEpsilon), batch);
        CheckRows(y.Untyped(), 11, width, width, [&](size_t row, size_t column) {
            return ofColumns.Score(x(row * width + column), column) * gamma(row) + beta(row);
        });
        CheckColumn(mean.Untyped(), ofColumns.mean);
    });

    const Moments ofGroups(x.values, 4, [&](size_t at) { return at % width < live ? int64_t(at / width / 3) : -1; });
    GroupNormTiling group;
    GetGroupNormMaxMinTmpSize(ShapeOf(2, 6, 1, live), sizeof(T), false, 2, most, least);
    GetGroupNormNDTilingInfo(ShapeOf(2, 6, 1, live), least, sizeof(T), false, 2, group);
    bench.BothForms(least, [&](auto... tmp) {
        GroupNorm<T>(y, mean, variance, x, gamma, beta, tmp..., T(kEpsilon), group);
        CheckRows(y.Untyped(), rows, live, width, [&](size_t row, size_t column) {
            return ofGroups.Score(x(row * width + column), row / 3) * gamma(row % 6) + beta(row % 6);
        });
        CheckColumn(variance.Untyped(), ofGroups.variance);
    });
}

// Updates with each part of a long row, and then merges the lanes, in each of the ways that suit its length.
template <class T>
void CheckWelford(Bench& bench)
{
    for (const uint32_t tail : {32U, uint32_t(bench.Between(1, 31))}) {
        const uint32_t length = 3 * 32 + tail;
        const auto x = bench.Random<T>(length, -3, 5);
        const Moments want(x.values, 1, [](size_t) { return 0; });
        Reals counts(32, 3);
        std::fill_n(counts.begin(), tail, 4);
        const auto countsOfLanes = bench.Of<int32_t>(counts);
        const WelfordFinalizePara para = {
            4, 32, 4, tail, tail < 32 ? 3U : 0, 32 - tail, 1.0F / 32, 1 / float(length), 1 / float(length - 1)};
        uint32_t most = 0;
        uint32_t least = 0;
        uint32_t leastToMerge = 0;
        GetWelfordUpdateMaxMinTmpSize(ShapeOf(1, 32), sizeof(T), 4, false, true, most, least);
        GetWelfordFinalizeMaxMinTmpSize(ShapeOf(32), 4, false, most, leastToMerge);
        bench.BothForms(std::max(least, leastToMerge), [&](auto... tmp) {
            const auto zeros = bench.Filled<float>(32, 0);
            const auto means = bench.Room<float>(32);
            const auto squares = bench.Room<float>(32);
            WelfordUpdate<T, float>(means, squares, zeros, zeros, x, tmp..., {1, 32, 32, 1});
            for (uint32_t part = 1; part < 4; ++part) {
                PipeBarrier<PIPE_V>();
                WelfordUpdate<T, float, false, kInPlace>(means, squares, means, squares, x[part * 32], tmp...,
                                                         {1, 32, part < 3 ? 32 : tail, 1 / float(part + 1)});
            }
            PipeBarrier<PIPE_V>();
            const auto mean = bench.Filled<float>(2);
            const auto variance = bench.Room<float>(1);
            WelfordFinalize(mean, variance, means, squares, tmp..., para);
            CheckColumn(mean.Untyped(), {want.mean[0], 77});
            CheckColumn(variance.Untyped(), want.variance);
            WelfordFinalize<false, kCorrected>(mean, variance, means, squares, countsOfLanes, tmp..., para);
            CheckColumn(mean.Untyped(), want.mean);
            CheckColumn(variance.Untyped(), {want.variance[0] * length / (length - 1)});
        });
    }
}

// One LayerNorm of [1, 4, 16], planned for `planned` bytes of scratch space.
template <bool kReuses = false>
void NormFourRows(Bench& bench, const LocalTensor<float>& y, const LocalTensor<float>& x, uint32_t planned = 64)
{
    LayerNormTiling tiling;
    GetLayerNormNDTilingInfo(ShapeOf(1, 4, 16, 13), planned, 4, kReuses, tiling);
    const auto ones = bench.Filled<float>(16, 1);
    LayerNorm<float, kReuses>(y, bench.Room<float>(4), bench.Room<float>(4), x, ones, ones, bench.Room<uint8_t>(64),
                              kEpsilon, tiling);
}

} // namespace

TEST_CASE("each norm follows its formula at ragged sizes")
{
    for (auto* check :
         {CheckRowNorms<float>, CheckRowNorms<half>, CheckRstdForms<float, float>, CheckRstdForms<half, half>,
          CheckRstdForms<half, float>, CheckGradients<float>, CheckGradients<half>, CheckBatchAndGroupNorms<float>,
          CheckBatchAndGroupNorms<half>, CheckWelford<float>, CheckWelford<half>}) {
        OnBothChips(check, 2);
    }
    for (auto* check : {CheckRstdForms<bfloat16_t, bfloat16_t>, CheckWelford<bfloat16_t>}) {
        OnChip(3510, check);
    }
}

TEST_CASE("a norm survives a large mean and a constant row, and a NaN stays in its row")
{
    OnBothChips(
        [](Bench& bench) {
            Reals values(64, 4);
            for (size_t column = 0; column < 13; ++column) {
                values[column] = 1e6 + double(column);
            }
            values[32] = NAN;
            values[48 + 13] = INFINITY; // in the padding
            const auto x = bench.Of<float>(values);
            NormFourRows(bench, x, x);
            CheckRows(x.Untyped(), 4, 13, 16, [](size_t row, size_t column) {
                return Reals{(double(column) - 6) / std::sqrt(14 + kEpsilon) + 1, 1, NAN, 1}[row];
            });
        },
        1);
}

TEST_CASE("Normalize of one row takes unaligned moments on 3510, and WelfordUpdate passes the other lanes on")
{
    OnChip(3510, [](Bench& bench) {
        const auto moments = bench.Of<float>({0, 1, 4, 0});
        const auto x = bench.Filled<float>(8, 7);
        const auto y = bench.Room<float>(8);
        Normalize<float, float, false, kOneRow>(y, moments[3], moments[1], moments[2], x, x, x, 0.0F, {1, 8, 8});
        CheckColumn(y.Untyped(), {28}, 8);
        CheckColumn(moments.Untyped(), {0, 1, 4, 0.5});

        const auto squares = bench.Room<float>(8);
        WelfordUpdate<float, float, false, kInPlace>(y, squares, x, x, moments, {1, 8, 2, 0.5F});
        CheckColumn(y.Untyped(), {3.5, 4, 7, 7, 7, 7, 7, 7});
        CheckColumn(squares.Untyped(), {31.5, 25, 7, 7, 7, 7, 7, 7});
    });
}

TEST_CASE("isReuseSource loses the source")
{
    const Gm<float> gm(64);
    const Outcome outcome = RunOn(2201, fractile::KernelKind::Vector, [&] {
        Bench bench;
        const auto x = bench.Filled<float>(64);
        NormFourRows<true>(bench, bench.Room<float>(64), x);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Bound<float>(gm), x, 64);
    });
    CHECK(outcome.Has(fractile::FindingKind::Uninitialised, "LayerNorm"));
}

TEST_CASE("the norms refuse what the manual forbids")
{
    Refused("has 64 bytes, but this call needs 192",
            [](Bench& bench) { NormFourRows(bench, bench.Room<float>(64), bench.Filled<float>(64), 200); });
    Refused("start both at the same byte", [](Bench& bench) {
        const auto x = bench.Filled<float>(128);
        NormFourRows(bench, x[48], x);
    });
    Refused("a tiling must be filled on the host", [](Bench& bench) {
        const auto x = bench.Filled<float>(8);
        RmsNorm(x, x, x, kEpsilon, {});
    });
    Refused("must add up to abLength", [](Bench& bench) {
        const auto x = bench.Filled<float>(8);
        WelfordFinalize(x, x, x, x, {2, 8, 2, 3, 1, 4, 1, 1});
    });
    Refused("it takes [B, S, H padded", [](Bench&) {
        LayerNormTiling tiling;
        GetLayerNormNDTillingInfo(ShapeOf(2, 4, 16), 4096, 4, false, tiling);
    });
    uint32_t most = 0;
    uint32_t least = 0;
    CHECK_FALSE(GetRmsNormMaxMinTmpSize(ShapeOf(1, 7, 64), 4, most, least, true));
    CHECK_FALSE(GetDeepNormMaxMinTmpSize(ShapeOf(1, 8, 2048), 4, false, false, most, least));
    CHECK_FALSE(GetBatchNormMaxMinTmpSize(ShapeOf(8, 3, 3), ShapeOf(8, 3, 3), 4, false, most, least));
}

// The softmax family against the manual's formulas in double.
#include "network_bench.hpp"

using namespace AscendC;
using namespace fractile::test;

namespace {

constexpr SoftmaxConfig kSingleTotals = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr SoftmaxConfig kUnchecked = {false};
constexpr SoftmaxConfig kFixedShape = {false, 3, 13};

template <class Total>
constexpr size_t kCopies = 32 / sizeof(Total);

// The largest live element of each row, or of it and `before`, and the sum of the exponentials below that.
struct Totals {
    Reals max;
    Reals sum;

    Totals(const Reals& x, const SoftMaxShapeInfo& shape, const Reals& before = {})
    {
        for (size_t row = 0; row < shape.srcM; ++row) {
            const double* first = &x[row * shape.srcK];
            max.push_back(
                std::max(*std::max_element(first, first + shape.oriSrcK), before.empty() ? -INFINITY : before[row]));
            sum.push_back(0);
            std::for_each(first, first + shape.oriSrcK, [&](double value) { sum[row] += std::exp(value - max[row]); });
        }
    }
};

SoftMaxShapeInfo Ragged(Bench& bench)
{
    const uint32_t rows = bench.Between(1, 9);
    const uint32_t live = bench.Between(1, 200);
    return {rows, static_cast<uint32_t>(Up(live, 16)), rows, live};
}

template <class Total>
Operand<Total> Blocks(Bench& bench, const Reals& column, size_t copies = kCopies<Total>)
{
    Reals values;
    for (const double value : column) {
        values.insert(values.end(), copies, value);
    }
    return bench.Of<Total>(values);
}

// Element (row, column) in strips of 16 columns.
Reals AsNz(const Reals& matrix, const SoftMaxShapeInfo& shape)
{
    Reals strips(matrix.size());
    for (size_t at = 0; at < matrix.size(); ++at) {
        strips[(at % shape.srcK / 16 * shape.srcM + at / shape.srcK) * 16 + at % 16] = matrix[at];
    }
    return strips;
}

template <class T, class Total>
void CheckPlainForms(Bench& bench)
{
    const SoftMaxShapeInfo shape = Ragged(bench);
    const uint32_t m = shape.srcM;
    const size_t k = shape.srcK;
    const auto x = bench.Random<T>(m * k, -6, 6);
    const Totals want(x.values, shape);
    const auto share = [&](size_t row, size_t column) {
        return std::exp(x(row * k + column) - want.max[row]) / want.sum[row];
    };
    const uint32_t least = GetSoftMaxMinTmpSize(ShapeOf(m, k), sizeof(Total), false);
    SoftMaxTiling tiling;
    SoftMaxTilingFunc(ShapeOf(m, k), sizeof(Total), least, tiling);
    bench.BothForms(least, [&](auto... tmp) {
        const auto dst = bench.Filled<T>(m * k);
        const auto sum = bench.Filled<Total>(m * kCopies<Total>);
        const auto max = bench.Filled<Total>(m * kCopies<Total>);
        SoftMax<T>(dst, sum, max, x, tmp..., tiling, shape);
        CheckRows(dst.Untyped(), m, shape.oriSrcK, k, share, 1e-4);
        CheckColumn(sum.Untyped(), want.sum, kCopies<Total>);
        CheckColumn(max.Untyped(), want.max, kCopies<Total>);

        const auto twos = bench.Filled<Total>(m * kCopies<Total>, 2);
        SimpleSoftMax<T>(dst, twos, max, x, tmp..., tiling, shape);
        CheckRows(
            dst.Untyped(), m, shape.oriSrcK, k,
            [&](size_t row, size_t column) { return share(row, column) * want.sum[row] / 2; }, 1e-4);

        if constexpr (std::is_same_v<T, Total>) {
            const auto inPlace = bench.Of<T>(x.values);
            SoftMax(inPlace, inPlace, tmp..., tiling, shape);
            CheckRows(inPlace.Untyped(), m, shape.oriSrcK, k, share, 1e-4);
        }
    });
}

template <class T, class Total>
void CheckFlashForms(Bench& bench)
{
    const SoftMaxShapeInfo shape = Ragged(bench);
    const uint32_t m = shape.srcM;
    const size_t k = shape.srcK;
    const auto x = bench.Random<T>(m * k, -6, 6);
    const Reals oldMax = bench.Random<half>(m, 3, 8).values;
    const Reals oldSum = bench.Random<half>(m, 1, 9).values;
    const Totals first(x.values, shape);
    Totals next(x.values, shape, oldMax);
    Reals factors;
    Reals oldShares;
    for (size_t row = 0; row < m; ++row) {
        factors.push_back(std::exp(oldMax[row] - next.max[row]));
        next.sum[row] += factors[row] * oldSum[row];
        oldShares.push_back(factors[row] * oldSum[row] / next.sum[row]);
    }
    const uint32_t least = GetSoftMaxFlashV2MinTmpSize(ShapeOf(m, k), sizeof(T), sizeof(Total), true);
    CHECK(GetSoftMaxFlashMinTmpSize(ShapeOf(m, k), sizeof(T), true, false) == least);
    const SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(shape, sizeof(T), sizeof(Total), least);
    bench.BothForms(least, [&](auto... tmp) {
        const auto dst = bench.Room<T>(m * k);
        for (const int form : {0, 1, 2, 3}) {
            const bool isUpdate = form % 2 == 1;
            const bool divides = form < 2;
            const auto sum = Blocks<Total>(bench, oldSum);
            const auto max = Blocks<Total>(bench, oldMax);
            const auto expMax = bench.Filled<T>(m * kCopies<T>);
            if (divides) {
                SoftmaxFlash<T>(dst, sum, max, x, expMax, sum, max, tmp..., tiling, isUpdate, shape);
            } else if (isUpdate) {
                SoftmaxFlashV2<T, true, false, false, false, kUnchecked>(dst, sum, max, x, expMax, sum, max, tmp...,
                                                                         tiling, shape);
            } else {
                SoftmaxFlashV2<T>(dst, sum, max, x, expMax, sum, max, tmp..., tiling, shape);
            }
            const Totals& want = isUpdate ? next : first;
            CheckRows(
                dst.Untyped(), m, shape.oriSrcK, k,
                [&](size_t row, size_t column) {
                    return std::exp(x(row * k + column) - want.max[row]) / (divides ? want.sum[row] : 1);
                },
                1e-4);
            CheckColumn(sum.Untyped(), want.sum, kCopies<Total>);
            CheckColumn(max.Untyped(), want.max, kCopies<Total>);
            CheckColumn(expMax.Untyped(), !isUpdate ? Reals(m, 77) : divides ? oldShares : factors, kCopies<T>);
        }
        if constexpr (std::is_same_v<T, Total>) {
            const auto sum = bench.Of<T>(oldSum);
            const auto max = bench.Of<T>(oldMax);
            const auto ownMax = bench.Room<T>(m);
            const auto expMax = bench.Room<T>(m);
            SoftmaxFlashV2<T, true, false, false, false, kSingleTotals>(dst, ownMax, sum, max, x, expMax, sum, max,
                                                                        tmp..., tiling, shape);
            CheckColumn(ownMax.Untyped(), first.max);
            CheckColumn(sum.Untyped(), next.sum);
            CheckColumn(expMax.Untyped(), factors);
        }
    });
}

template <class T>
void CheckGradientsAndLogarithm(Bench& bench)
{
    const SoftMaxShapeInfo shape = Ragged(bench);
    const uint32_t m = shape.srcM;
    const size_t k = shape.srcK;
    const auto y = bench.Random<T>(m * k, 0, 0.25);
    const auto dy = bench.Random<T>(m * k, -1, 1);
    Reals dots(m);
    for (size_t at = 0; at < m * k; ++at) {
        dots[at / k] += at % k < shape.oriSrcK ? y(at) * dy(at) : 0;
    }
    const auto dst = bench.Room<T>(m * k);
    bench.BothForms(GetSoftMaxGradMinTmpSize(ShapeOf(m, k), sizeof(T), false, false), [&](auto... tmp) {
        SoftmaxGrad(dst, dy, y, tmp..., {}, true, shape);
        CheckColumn(dst.Untyped(), dots, kCopies<T>);
        SoftmaxGrad(dst, dy, y, tmp..., {}, false, shape);
        CheckRows(dst.Untyped(), m, shape.oriSrcK, k,
                  [&](size_t row, size_t column) { return (dy(row * k + column) - dots[row]) * y(row * k + column); });
        SoftmaxGradFront(dst, dy, y, tmp..., {}, shape);
        CheckColumn(dst.Untyped(), dots, kCopies<T>);
    });

    const auto x = bench.Random<T>(m * k, -200, 20);
    const Totals want(x.values, shape);
    const auto tmp = bench.Room<uint8_t>(GetLogSoftMaxMinTmpSize(ShapeOf(m, k), sizeof(T), false));
    const auto sum = bench.Room<T>(m * kCopies<T>);
    LogSoftMax(dst, sum, bench.Room<T>(m * kCopies<T>), x, tmp, {}, shape);
    CheckRows(dst.Untyped(), m, shape.oriSrcK, k, [&](size_t row, size_t column) {
        return std::log10(std::exp(x(row * k + column) - want.max[row]) / want.sum[row]);
    });
    CheckColumn(sum.Untyped(), want.sum, kCopies<T>);
}

// The source of SoftmaxFlashV3, less the shift of each eighth of a row, and the mean of each row.
std::pair<Reals, Reals> Shifted(Reals x, size_t width, double gain)
{
    Reals means;
    for (double* row = x.data(); row != x.data() + x.size(); row += width) {
        Reals parts(8);
        means.push_back(0);
        for (size_t column = 0; column < width; ++column) {
            parts[column < 512 ? column / 64 : column % 64 / 8] += row[column] * 8 / double(width);
            means.back() += row[column] / double(width);
        }
        for (size_t column = 0; column < width; ++column) {
            row[column] -= (means.back() - parts[column * 8 / width]) * gain;
        }
    }
    return {x, means};
}

} // namespace

TEST_CASE("SoftMax, SimpleSoftMax and the flash forms follow their formulas at ragged sizes")
{
    for (auto* check : {CheckPlainForms<float, float>, CheckPlainForms<half, half>, CheckPlainForms<half, float>,
                        CheckFlashForms<float, float>, CheckFlashForms<half, half>, CheckFlashForms<half, float>,
                        CheckGradientsAndLogarithm<float>, CheckGradientsAndLogarithm<half>}) {
        OnBothChips(check, 2);
    }
}

TEST_CASE("SoftmaxFlashV3 shifts by running means")
{
    OnBothChips(
        [](Bench& bench) {
            const uint32_t k = 512 + 64 * bench.Between(0, 2);
            const SoftMaxParams params = {8, k, 8, k, 3, 8, 0.875F};
            const auto x = bench.Random<half>(size_t{8} * k, 0, 4);
            const std::pair<Reals, Reals> shifted = Shifted(x.values, k, 7);
            const Totals own(shifted.first, {8, k, 8, k});
            uint32_t most = 0;
            uint32_t least = 0;
            GetSoftMaxFlashV3MaxMinTmpSize(ShapeOf(8, k), 2, 4, most, least, true);
            bench.BothForms(least, [&](auto... tmp) {
                const auto dst = bench.Room<half>(size_t{8} * k);
                const auto expMax = bench.Room<half>(128);
                const auto mean = bench.Room<float>(64);
                const auto sum = bench.Room<float>(64);
                const auto max = bench.Room<float>(64);
                const auto old = bench.Filled<float>(64, 2.25);
                SoftmaxFlashV3<half, float>(dst, mean, sum, max, x, expMax, {}, {}, {}, tmp..., {}, params);
                CheckColumn(mean.Untyped(), shifted.second, 8);
                CheckColumn(max.Untyped(), own.max, 8);
                CheckRows(dst.Untyped(), 8, k, k, [&](size_t row, size_t column) {
                    return std::exp(shifted.first[row * k + column] - own.max[row]);
                });

                SoftmaxFlashV3<half, float, true>(dst, mean, sum, max, x, expMax, old, old, old, tmp..., {}, params);
                Reals means;
                Reals maxima;
                Reals factors;
                Reals scales;
                for (size_t row = 0; row < 8; ++row) {
                    means.push_back((shifted.second[row] + 2 * 2.25) / 3);
                    const double top = own.max[row] + (shifted.second[row] - means[row]) * 7;
                    const double oldTop = 2.25 + (2.25 - means[row]) * 7;
                    maxima.push_back(std::max(top, oldTop));
                    factors.push_back(std::exp(oldTop - maxima[row]));
                    scales.push_back(std::exp(top - maxima[row]));
                }
                CheckColumn(mean.Untyped(), means, 8);
                CheckColumn(max.Untyped(), maxima, 8);
                CheckColumn(expMax.Untyped(), factors, 16);
                CheckRows(
                    sum.Untyped(), 8, 8, 8,
                    [&](size_t row, size_t) { return factors[row] * 2.25 + own.sum[row] * scales[row]; }, 100);
                CheckRows(dst.Untyped(), 8, k, k, [&](size_t row, size_t column) {
                    return std::exp(shifted.first[row * k + column] - own.max[row]) * scales[row];
                });
            });
        },
        2);
}

TEST_CASE("a softmax in the NZ format is that of the same matrix in ND")
{
    OnBothChips(
        [](Bench& bench) {
            const SoftMaxShapeInfo shape = {16, 48, 16, 41};
            const auto nd = bench.Random<float>(768, -4, 4);
            const auto nz = bench.Of<float>(AsNz(nd.values, shape));
            const auto sum = bench.Room<float>(128);
            const auto max = bench.Room<float>(128);
            SoftMax<float, false, false, true>(nz, sum, max, nz, {}, shape);
            CheckColumn(sum.Untyped(), Totals(nd.values, shape).sum, 8);
            SoftMax(nd, nd, SoftMaxTiling(), shape);
            CHECK(Bench::Read(nz.Untyped()) == AsNz(Bench::Read(nd.Untyped()), shape));
        },
        1);
}

TEST_CASE("a softmax takes its shape from the config, the call, the tensor or the tiling, in that order")
{
    OnChip(2201, [](Bench& bench) {
        auto x = bench.Filled<float>(48, 1);
        const auto dst = bench.Room<float>(48);
        const auto isShareOf = [&](double columns) {
            CheckRows(dst.Untyped(), 3, 8, 16, [&](size_t, size_t) { return 1 / columns; });
        };
        SoftMaxTiling tiling;
        SoftMaxTilingFunc(ShapeOf(3, 16), 4, 1024, tiling);
        SoftMax(dst, x, tiling);
        isShareOf(16);
        const uint32_t stored[] = {1, 3, 16};
        const uint32_t live[] = {1, 3, 11};
        x.SetShapeInfo({3, stored, 3, live, DataFormat::ND});
        SoftMax(dst, x, tiling);
        isShareOf(11);
        SoftMax(dst, x, tiling, {3, 16, 3, 9});
        isShareOf(9);
        SoftMax<float, false, true, kFixedShape>(dst, x, tiling, {3, 16, 3, 9});
        isShareOf(13);
    });
}

TEST_CASE("huge elements do not overflow a softmax, and AdjustSoftMaxRes mends the rows that were all masked")
{
    OnBothChips(
        [](Bench& bench) {
            Reals values(32, -INFINITY);
            values[8] = values[9] = 3e38;
            values[16] = NAN;
            values[24] = -3e38;
            const auto x = bench.Of<float>(values);
            const auto max = bench.Room<float>(32);
            const SoftMaxShapeInfo shape = {4, 8, 4, 8};
            SoftMax(x, bench.Room<float>(32), max, x, {}, shape);
            const auto expect = [&](double masked) {
                CheckRows(x.Untyped(), 4, 8, 8, [&](size_t row, size_t column) {
                    return Reals{masked, column < 2 ? 0.5 : 0, NAN, column == 0 ? 1.0 : 0}[row];
                });
            };
            CHECK_FALSE(AdjustSoftMaxRes(x, max, 0xFF7FFFFF, 5.0F, shape));
            expect(NAN);
            CHECK(AdjustSoftMaxRes(x, max, 0xFF800000, 5.0F, shape));
            expect(5);

            const auto results = bench.Filled<half>(48, 2);
            CHECK(AdjustSoftMaxRes<half, half, false, 1>(results, bench.Of<half>({0, 1, 3}), 0x3C00, half(9),
                                                         {3, 16, 3, 16}));
            CheckColumn(results.Untyped(), {2, 9, 2}, 16);
        },
        1);
}

TEST_CASE("a softmax tiling covers its rows, and its twin saves the same bytes")
{
    const TensorShape shape = ShapeOf(5, 8, 128);
    const uint32_t least = GetSoftMaxMinTmpSize(shape, 2, false);
    for (uint32_t bytes = least; bytes <= GetSoftMaxMaxTmpSize(shape, 2, false); bytes += least) {
        optiling::SoftMaxTiling twin;
        SoftMaxTilingFunc(shape, 2, bytes, twin);
        SoftMaxTiling saved;
        twin.SaveToBuffer(&saved, twin.GetDataSize());
        CHECK(saved.splitM * saved.rangeM + saved.tailM == 40);
        CHECK(saved.splitM * least <= bytes);
        CHECK(saved.outMaxSize == twin.get_srcM() * 16);
        CHECK(IsBasicBlockInSoftMax(twin));
    }
    SoftMaxTiling tiling;
    SoftMaxFlashV2TilingFunc(ShapeOf(8, 64), 2, 4, 4096, tiling, true, false, true);
    CHECK(tiling.outMaxK == 1);
    CHECK_FALSE(IsBasicBlockInSoftMax(tiling, 2));
    CHECK(IsBasicBlockInSoftMax(tiling, 4));
}

TEST_CASE("a softmax refuses what the manual forbids")
{
    const auto with = [](SoftMaxShapeInfo shape, uint32_t scratch = 256) {
        return [=](Bench& bench) {
            SoftMax(bench.Room<float>(64), bench.Filled<float>(64), bench.Room<uint8_t>(scratch), {}, shape);
        };
    };
    Refused("srcK", with({2, 12, 2, 12}));
    Refused("oriSrcK", with({2, 8, 2, 9}));
    Refused("has no shape", with({}));
    Refused("sharedTmpBuffer has 224 bytes", with({2, 8, 2, 8}, 224));
    Refused("UB cannot hold", with({1U << 31, 1U << 31, 1, 1}));
    Refused("isBasicBlock is set for 1 rows of 64", [](Bench& bench) {
        SoftMax<float, false, true>(bench.Room<float>(64), bench.Filled<float>(64), {}, SoftMaxShapeInfo{1, 64, 1, 64});
    });
    Refused("the tiling is for [0, 0]", [](Bench& bench) {
        SoftMax<float, false, false, kUnchecked>(bench.Room<float>(64), bench.Filled<float>(64), {},
                                                 SoftMaxShapeInfo{1, 64, 1, 64});
    });
    Refused("LogSoftMax: dstTensor", [](Bench& bench) {
        const auto x = bench.Filled<float>(8);
        LogSoftMax(x, bench.Room<float>(8), bench.Room<float>(8), x, bench.Room<uint8_t>(256), {}, {1, 8, 1, 8});
    });
    Refused("computes nothing", [](Bench& bench) {
        const auto x = bench.Filled<float>(8);
        SoftmaxFlashV2<float>(x, x, x, x, x, x, x, x, SoftMaxTiling(), {1, 8, 1, 8});
    });
    Refused("needs at least 512", [](Bench&) {
        SoftMaxTiling tiling;
        SoftMaxTilingFunc(ShapeOf(4, 128), 2, 500, tiling);
    });
    Refused("got the shape [4, -1]", [](Bench&) { GetSoftMaxMaxTmpSize(ShapeOf(4, -1), 2, false); });
}

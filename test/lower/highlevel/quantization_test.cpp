// The quantisers against the manual's formulas in double.
#include "network_bench.hpp"

using namespace AscendC;
using namespace fractile::test;
using fractile::DataType;
using fractile::Rounding;

namespace {

using Formula = std::function<double(size_t, size_t)>;

// Neither axis is a whole number of groups of 128 and 32.
constexpr uint32_t kRows = 35;
constexpr uint32_t kColumns = 192;
constexpr size_t kCount = size_t{kRows} * kColumns;

template <int kAxis>
constexpr uint32_t kGroup = kAxis == 0 ? 32 : 128;

// The policies are numbered alike for each of the three calls.
template <int kPolicy, int kAxis>
size_t FactorOf(size_t row, size_t column)
{
    const size_t ofGroup = kAxis == 0 ? row / 32 * kColumns + column : row * 2 + column / 128;
    return std::array<size_t, 4>{0, column, row, ofGroup}[kPolicy];
}

template <int kPolicy, class Element>
auto Argument(const Operand<Element>& factors)
{
    if constexpr (kPolicy == 0) {
        return Element(float(factors(0)));
    } else {
        return LocalTensor<Element>(factors);
    }
}

// Eighths, whose products and sums are exact in float.
template <class Element>
Operand<Element> Eighths(Bench& bench, size_t count, int least, int most)
{
    Reals values(count);
    std::ranges::generate(values, [&] { return bench.Between(8 * least, 8 * most) / 8.0; });
    return bench.Of<Element>(values);
}

void CheckRounded(const fractile::classic::View& dst, size_t count, Rounding rounding,
                  const std::function<double(size_t)>& exact)
{
    Reals want(count);
    for (size_t at = 0; at < count; ++at) {
        const double x = exact(at);
        const Reals wholes = {std::nearbyint(x), std::floor(x), std::ceil(x), std::round(x), std::trunc(x)};
        want[at] = dst.type == DataType::Int8 ? std::clamp(wholes.at(int(rounding)), -128.0, 127.0)
                                              : Decode(dst.type, Encode(dst.type, x, rounding));
    }
    const Reals got = Bench::Read(dst);
    CHECK(std::equal(want.begin(), want.end(), got.begin()));
}

template <class Dst, class Src, class Scale, int kPolicy, int kAxis = 1, RoundMode kMode = RoundMode::CAST_RINT,
          Rounding kRounding = Rounding::NearestEven>
void CheckQuantize(Bench& bench)
{
    constexpr bool kHasOffset = fractile::classic::kElementBits<Dst> == 8;
    const auto x = kHasOffset ? Eighths<Src>(bench, kCount, -30, 30) : bench.Random<Src>(kCount, -0.4, 0.4);
    const auto scale = Eighths<Scale>(bench, 384, 1, kHasOffset ? 5 : 4);
    const auto offset = Eighths<Scale>(bench, 384, -3, 3);
    const auto check = [&](const LocalTensor<Dst>& dst, bool offsetIsNumber = false) {
        CheckRounded(dst.Untyped(), kCount, kRounding, [&](size_t at) {
            const size_t factor = FactorOf<kPolicy, kAxis>(at / kColumns, at % kColumns);
            return x(at) * scale(factor) + (!kHasOffset ? 0 : offsetIsNumber ? 2 : offset(factor));
        });
    };
    bench.BothForms(0, [&](auto... tmp) {
        static constexpr QuantizeConfig kConfig = {QuantizePolicy(kPolicy), kHasOffset, kMode, kAxis};
        const auto dst = bench.Room<Dst>(kCount);
        Quantize<kConfig>(dst, x, tmp..., Argument<kPolicy>(scale), Argument<kPolicy>(offset),
                          {kRows, kColumns, kGroup<kAxis>});
        check(dst);
        if constexpr (kPolicy >= 2) {
            static constexpr AscendQuantConfig kOlder = {true, kAxis, kMode};
            static constexpr auto kOlderPolicy = AscendQuantPolicy(kPolicy);
            const AscendQuantParam para = {kRows, kColumns, kCount, kGroup<kAxis>};
            AscendQuant<Dst, Src, Scale, false, kOlder, kOlderPolicy>(dst, x, tmp..., scale, Scale(2.0F), para);
            check(dst, true);
            AscendQuant<Dst, Src, Scale, false, kOlder, kOlderPolicy>(dst, x, tmp..., scale, offset, para);
            check(dst);
        }
    });
}

template <class Dst, class Src, class Scale, int kPolicy, int kAxis = 1>
void CheckDequantize(Bench& bench)
{
    const auto x = bench.Random<Src>(kCount, -9000, 9000);
    const auto scale = bench.Random<Scale>(384, -2, 2);
    const Formula want = [&](size_t row, size_t column) {
        return x(row * kColumns + column) * scale(FactorOf<kPolicy, kAxis>(row, column));
    };
    bench.BothForms(0, [&](auto... tmp) {
        static constexpr DequantizeConfig kConfig = {DequantizePolicy(kPolicy), false, kAxis};
        const auto dst = bench.Room<Dst>(kCount);
        if constexpr (kPolicy >= 2) {
            static constexpr AscendDeQuantConfig kOlder = {false, kAxis};
            static constexpr auto kOlderPolicy = AscendDeQuantPolicy(kPolicy - 2);
            AscendDequant<Dst, Src, Scale, kOlder, kOlderPolicy>(dst, x, scale, {}, tmp...,
                                                                 {kRows, kColumns, 33 * kColumns, kGroup<kAxis>});
            CheckRows(dst.Untyped(), 33, kColumns, kColumns, want);
        }
        Dequantize<kConfig>(dst, x, Argument<kPolicy>(scale), 0, tmp..., {kRows, kColumns, kGroup<kAxis>});
        CheckRows(dst.Untyped(), kRows, kColumns, kColumns, want);
    });
}

template <class Dst, class Src, class Scale, int kPolicy, int kAxis = 1>
void CheckAntiQuantize(Bench& bench)
{
    constexpr bool kHasOffset = fractile::classic::kElementBits<Src> == 8;
    const auto x = bench.Random<Src>(kCount, kHasOffset ? -100 : -1.5, kHasOffset ? 100 : 1.5);
    const auto scale = bench.Random<Scale>(384, 0.25, 4);
    const auto offset = bench.Random<Scale>(384, 1, 9);
    const Formula want = [&](size_t row, size_t column) {
        const size_t factor = FactorOf<kPolicy, kAxis>(row, column);
        return (x(row * kColumns + column) + (kHasOffset ? offset(factor) : 0)) * scale(factor);
    };
    bench.BothForms(0, [&](auto... tmp) {
        static constexpr AntiQuantizeConfig kConfig = {AntiQuantizePolicy(kPolicy), kHasOffset, kAxis};
        const auto dst = bench.Room<Dst>(kCount);
        if constexpr (kPolicy >= 2) {
            static constexpr AscendAntiQuantConfig kOlder = {true, true, 1 - kAxis};
            static constexpr auto kOlderPolicy = AscendAntiQuantPolicy(kPolicy);
            AscendAntiQuant<Dst, Src, Scale, kOlder, kOlderPolicy>(dst, x, scale, offset, tmp...,
                                                                   {kRows, kColumns, 33 * kColumns, kGroup<kAxis>});
            CheckRows(dst.Untyped(), 33, kColumns, kColumns, want);
        }
        AntiQuantize<kConfig>(dst, x, Argument<kPolicy>(scale), Argument<kPolicy>(offset), tmp...,
                              {kRows, kColumns, kGroup<kAxis>});
        CheckRows(dst.Untyped(), kRows, kColumns, kColumns, want);
    });
}

double InHalf(double x) { return Decode(DataType::Half, Encode(DataType::Half, x)); }

template <class Dst, class Src>
void CheckAscendQuant(Bench& bench)
{
    constexpr bool kIsInHalf = std::is_same_v<Dst, int8_t>;
    const auto x = kIsInHalf ? bench.Random<Src>(192, -90, 90) : Eighths<Src>(bench, 192, -30, 30);
    const auto scale = Eighths<Src>(bench, 64, 1, 2);
    const auto offset = Eighths<Src>(bench, 64, -3, 3);
    const auto check = [&](const LocalTensor<Dst>& dst, size_t count, size_t scales, size_t offsets) {
        CheckRounded(dst.Untyped(), dst.GetSize(), Rounding::NearestEven, [&](size_t at) {
            const double a = scales != 0 ? scale(at % scales) : 1.75;
            const double b = offsets != 0 ? offset(at % offsets) : 0.5;
            return at >= count ? 4 : kIsInHalf ? InHalf(InHalf(InHalf(x(at)) * a) + b) : x(at) * a + b;
        });
    };
    uint32_t most = 0;
    uint32_t least = 0;
    GetAscendQuantMaxMinTmpSize(ShapeOf(192), sizeof(Src), most, least);
    bench.BothForms(least, [&](auto... tmp) {
        const auto dst = bench.Filled<Dst>(192, 4);
        AscendQuant(dst, x, tmp..., scale, Src(0.5F), 32, 96);
        check(dst, 96, 32, 0);
        AscendQuant(dst, x, tmp..., scale, offset, 32, 32, 126);
        check(dst, 126, 32, 32);
        AscendQuant(dst, x, tmp..., 1.75F, 0.5F, 131);
        check(dst, 131, 0, 0);
        AscendQuant(dst, x, tmp..., scale, offset);
        check(dst, 192, 64, 64);
        AscendQuant<Dst, Src>(dst, x, tmp..., 1.75F, 0.5F);
        check(dst, 192, 0, 0);
    });
}

template <class Dst, class Scale>
void CheckAscendDequant(Bench& bench)
{
    const auto x = bench.Random<int32_t>(96, -9000, 9000);
    const auto factors = bench.Random<std::conditional_t<sizeof(Scale) == 8, float, Scale>>(64, -2, 2);
    auto scale = factors.template ReinterpretCast<Scale>();
    scale.SetSize(32);
    const auto scaleOf = [&](size_t column) { return factors(sizeof(Scale) == 8 ? 2 * column : column); };
    uint32_t most = 0;
    uint32_t least = 0;
    GetAscendDequantMaxMinTmpSize(ShapeOf(4, 24), 4, most, least);
    bench.BothForms(least, [&](auto... tmp) {
        const auto dst = bench.Room<Dst>(192);
        const auto check = [&](size_t rows, size_t width, size_t live) {
            CheckRows(dst.Untyped(), rows, live, Up(width, 32 / sizeof(Dst)),
                      [&](size_t row, size_t column) { return x(row * width + column) * scaleOf(column); });
        };
        AscendDequant(dst, x, scale, tmp..., {4, 24, 19});
        check(4, 24, 19);
        AscendDequant(dst, x, scale, tmp..., {1, 96, 16});
        check(6, 16, 16);
        AscendDequant<Dst, Scale, DeQuantMode::DEQUANT_WITH_MULTI_ROW>(dst, x, scale, tmp..., {1, 96, 16});
        CheckRows(dst.Untyped(), 1, 96, 96,
                  [&](size_t, size_t column) { return x(column) * (column < 16 ? scaleOf(column) : 1); });
        AscendDequant(dst, x, scale, tmp..., 64);
        check(2, 32, 32);
        AscendDequant(dst, x, scale, tmp...);
        check(3, 32, 32);
        if constexpr (sizeof(Scale) != 8) {
            AscendDequant(dst, x, Scale(0.75F), tmp..., {12, 8, 5});
            CheckRows(dst.Untyped(), 12, 5, 32 / sizeof(Dst),
                      [&](size_t row, size_t column) { return x(row * 8 + column) * 0.75; });
        }
    });
}

// 96 channels of k = 64, in two groups. The numbers are such that only the product is rounded.
template <class Dst, class Src, bool kIsTransposed>
void CheckAscendAntiQuant(Bench& bench)
{
    constexpr bool kIsMx = fractile::classic::kElementBits<Src> == 4;
    constexpr size_t kWidth = kIsTransposed ? 64 : 96;
    const auto x = Eighths<Src>(bench, 6144, -6, 6);
    const auto scale = bench.Random<std::conditional_t<kIsMx, fp8_e8m0_t, Dst>>(192, 0.25, 4);
    auto offset = Eighths<Dst>(bench, 192, -3, 3);
    const uint32_t shape[] = {kIsTransposed ? 96 : 2, kIsTransposed ? 2 : 96};
    const auto dst = bench.Room<Dst>(6144);
    const auto check = [&](const std::function<double(double, size_t)>& formula) {
        CheckRows(dst.Untyped(), 6144 / kWidth, kWidth, kWidth, [&](size_t row, size_t column) {
            return formula(x(row * kWidth + column), kIsTransposed ? row * 2 + column / 32 : row / 32 * 96 + column);
        });
    };
    const auto scaled = [&](double value, size_t at) { return value * scale(at); };
    const ge::DataType type = std::is_same_v<Dst, half> ? ge::DT_FLOAT16 : ge::DT_BF16;
    const uint32_t least =
        GetAscendAntiQuantMinTmpSize(ShapeOf(64, 96), ShapeOf(2, 96), kIsTransposed, ge::DT_INT8, type);
    bench.BothForms(least, [&](auto... tmp) {
        if constexpr (kIsMx) {
            AscendAntiQuant<Src, Dst, kIsTransposed>(dst, x, scale, tmp..., 64);
            check(scaled);
        } else {
            offset.SetShapeInfo({2, shape});
            AscendAntiQuant<Src, Dst, kIsTransposed>(dst, x, offset, scale, tmp..., 64);
            check([&](double value, size_t at) { return (value + offset(at)) * scale(at); });
            AscendAntiQuant<Src, Dst, kIsTransposed>(dst, x, Dst(2.0F), Dst(0.375F), tmp..., 64);
            check([&](double value, size_t) { return (value + 2) * 0.375; });
        }
    });
    if constexpr (!kIsMx) {
        AscendAntiQuant<Src, Dst, kIsTransposed>(dst, x, scale, bench.Room<uint8_t>(least), 64,
                                                 {0, 0, shape[0], shape[1]});
        check(scaled);
        AscendAntiQuant<Src, Dst, kIsTransposed>(dst, x, Dst(3.0F), bench.Room<uint8_t>(least), 64);
        check([&](double value, size_t) { return value * 3; });
    }
}

} // namespace

TEST_CASE("the quantisers of both chips follow their formulas")
{
    for (auto* check :
         {CheckAscendQuant<int8_t, half>, CheckAscendQuant<int8_t, float>, CheckAscendDequant<half, uint64_t>,
          CheckAscendDequant<float, bfloat16_t>, CheckAscendDequant<bfloat16_t, float>,
          CheckAscendAntiQuant<half, int8_t, false>, CheckAscendAntiQuant<bfloat16_t, int8_t, true>}) {
        OnBothChips(check, 1);
    }
}

TEST_CASE("the quantisers of 3510 follow their formulas for each policy, axis and rounding")
{
    using enum RoundMode;
    for (auto* check :
         {CheckAscendQuant<fp8_e4m3fn_t, bfloat16_t>, CheckAscendAntiQuant<half, fp8_e4m3fn_t, true>,
          CheckAscendAntiQuant<half, fp4x2_e2m1_t, false>, CheckAscendAntiQuant<bfloat16_t, fp4x2_e2m1_t, true>,
          CheckQuantize<int8_t, float, float, 0, 1, CAST_ROUND, Rounding::NearestAway>,
          CheckQuantize<int8_t, bfloat16_t, bfloat16_t, 1, 1, CAST_FLOOR, Rounding::Floor>,
          CheckQuantize<hifloat8_t, half, float, 2, 1, CAST_RINT, Rounding::NearestAway>,
          CheckQuantize<fp8_e5m2_t, half, half, 3, 0, CAST_CEIL>,
          CheckQuantize<fp4x2_e1m2_t, half, half, 3, 1, CAST_TRUNC, Rounding::Truncate>,
          CheckQuantize<fp4x2_e2m1_t, half, float, 3, 0>, CheckDequantize<bfloat16_t, int32_t, float, 0>,
          CheckDequantize<float, int32_t, bfloat16_t, 1>, CheckDequantize<half, float, half, 2>,
          CheckDequantize<half, int32_t, float, 3, 0>, CheckAntiQuantize<half, int8_t, half, 0>,
          CheckAntiQuantize<bfloat16_t, hifloat8_t, bfloat16_t, 1>, CheckAntiQuantize<float, fp8_e5m2_t, float, 2>,
          CheckAntiQuantize<half, int8_t, float, 3, 0>,
          CheckAntiQuantize<bfloat16_t, fp4x2_e1m2_t, fp8_e8m0_t, 3, 1>}) {
        OnChip(3510, check);
    }
}

// This file is compiled for 3510, whose AscendAntiQuant has no int4b_t.
TEST_CASE("2201 anti-quantises int4b_t")
{
    OnChip(2201, [](Bench& bench) {
        using fractile::highlevel::networks::FactorOf;
        const auto x = bench.Random<int4b_t>(128, -8, 7);
        const auto dst = bench.Room<half>(128);
        RunAntiQuantAlongK(
            fractile::highlevel::networks::QuantOperands{dst.Untyped(), x.Untyped(), FactorOf(0.5), FactorOf(3)}, {}, 2,
            false, {});
        CheckRows(dst.Untyped(), 1, 128, 128, [&](size_t, size_t column) { return (x(column) + 3) / 2; });
    });
}

TEST_CASE("AscendQuant saturates, works in place, and takes its counts from a config")
{
    OnBothChips(
        [](Bench& bench) {
            static constexpr AscendQuantConfig kSeven = {7, 0, 0, 256};
            const auto x = bench.Of<float>({INFINITY, -INFINITY, 1e30, -128.5, NAN, 2.5, 3.5, 9});
            const auto dst = x.ReinterpretCast<int8_t>();
            AscendQuant<float, false, kSeven>(dst, x, bench.Room<uint8_t>(256), 1.0F, 0.0F, 2);
            CheckColumn(dst.Untyped(), {127, -128, 127, -128, 0, 2, 4, -1});
        },
        1);
}

TEST_CASE("the quantisers refuse what the manual forbids")
{
    const auto quantise = [](uint32_t scales, uint32_t offsets) {
        return [=](Bench& bench) {
            const auto x = bench.Filled<half>(64);
            AscendQuant(bench.Room<int8_t>(64), x, x, x, scales, offsets, 64);
        };
    };
    Refused("scaleCount", quantise(48, 48));
    Refused("offsetCount", quantise(32, 64));
    Refused("its tensor has only 64 elements", quantise(96, 96));
    Refused("computes in half",
            [](Bench& bench) { AscendQuant(bench.Room<int8_t>(32), bench.Filled<float>(32), 1e6F, 0.0F); });
    Refused("AscendDequant: dst", [](Bench& bench) {
        const auto x = bench.Filled<int32_t>(8);
        AscendDequant(x.ReinterpretCast<float>(), x, 2.0F, {1, 8, 8});
    });
    const auto widen = [](AntiQuantShapeInfo shapes) {
        return [=](Bench& bench) {
            const auto factors = bench.Filled<half>(64);
            AscendAntiQuant<int8_t, half, false>(bench.Room<half>(128), bench.Filled<int8_t>(128), factors, factors, 2,
                                                 shapes);
        };
    };
    Refused("does not know the shape", widen({}));
    Refused("they must have one shape", widen({2, 64, 1, 64}));
    Refused("64 channels of k = 2", widen({1, 32, 1, 32}));
    Refused(
        "groupSize",
        [](Bench& bench) {
            static constexpr QuantizeConfig kGroups = {QuantizePolicy::PER_GROUP, false};
            const auto x = bench.Filled<half>(64);
            Quantize<kGroups>(bench.Room<int8_t>(64), x, bench.Room<half>(16), 0, {1, 64, 48});
        },
        3510);
}

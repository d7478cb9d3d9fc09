// The vector unit against the host's own arithmetic, and each instruction set against the reference.
#include <cmath>
#include <numeric>

#include <fractile/numeric.hpp>

#include "device/units/scratch.hpp"

namespace fractile::test {
namespace {

using Op = isa::Vector::Op;

constexpr uint64_t kMemory = 65536;
constexpr uint64_t kDst = 64;
constexpr uint64_t kHigh = 8192;
constexpr uint64_t kB = 16384;
constexpr int kTypes = static_cast<int>(DataType::Bool);

isa::Vector Make(const Scratch& scratch, Op op, DataType dst, DataType src, uint64_t count, uint8_t step = 1)
{
    return {.op = op,
            .dst = {Space::UB, kDst},
            .a = scratch.AtEnd(Space::UB, DivideUp(((count - 1) * step + 1) * BitsOf(src), 8U)),
            .b = {Space::UB, kB},
            .dstType = dst,
            .srcType = src,
            .count = count,
            .srcStep = step,
            .high = {Space::UB, kHigh}};
}

uint64_t BitsOfValue(DataType type, double value)
{
    return IsInteger(type) ? static_cast<int64_t>(value) : int64_t{Encode(type, value)};
}

struct Case {
    Op op;
    bool forFloats;
    bool forIntegers;
    double (*result)(double a, double b, double old);
};

// clang-format off
constexpr Case kCases[] = {
    {Op::Abs,        true,  true,  [](double a, double, double) { return std::abs(a); }},
    {Op::Relu,       true,  true,  [](double a, double, double) { return a > 0 ? a : 0; }},
    {Op::Add,        true,  true,  [](double a, double b, double) { return a + b; }},
    {Op::Sub,        true,  true,  [](double a, double b, double) { return a - b; }},
    {Op::Mul,        true,  true,  [](double a, double b, double) { return a * b; }},
    {Op::Div,        true,  true,  [](double a, double b, double) { return a / b; }},
    {Op::Min,        true,  true,  [](double a, double b, double) { return std::min(a, b); }},
    {Op::Max,        true,  true,  [](double a, double b, double) { return std::max(a, b); }},
    {Op::AbsSub,     true,  true,  [](double a, double b, double) { return std::abs(a - b); }},
    {Op::Prelu,      true,  true,  [](double a, double b, double) { return a > 0 ? a : a * b; }},
    {Op::Madd,       true,  true,  [](double a, double b, double old) { return old * a + b; }},
    {Op::Axpy,       true,  true,  [](double a, double b, double old) { return old + a * b; }},
    {Op::Sqrt,       true,  false, [](double a, double, double) { return std::sqrt(a); }},
    {Op::Not,        false, true,  [](double a, double, double) -> double { return ~int(a); }},
    {Op::And,        false, true,  [](double a, double b, double) -> double { return int(a) & int(b); }},
    {Op::Or,         false, true,  [](double a, double b, double) -> double { return int(a) | int(b); }},
    {Op::Xor,        false, true,  [](double a, double b, double) -> double { return int(a) ^ int(b); }},
    {Op::ShiftLeft,  false, true,  [](double a, double b, double) { return std::ldexp(a, b); }},
    {Op::ShiftRight, false, true,  [](double a, double b, double) { return std::floor(std::ldexp(a, -b)); }},
};
// clang-format on

TEST_CASE("Each operation matches the host's, with a second source or a scalar")
{
    Scratch scratch(kMemory);
    for (const DataType type :
         {DataType::Int8, DataType::UInt8, DataType::Int16, DataType::UInt16, DataType::Int32, DataType::UInt32,
          DataType::Int64, DataType::UInt64, DataType::Half, DataType::BFloat16, DataType::Float}) {
        const uint32_t bits = BitsOf(type);
        const int least = IsInteger(type) && !IsSignedInteger(type) ? 0 : -100;
        for (const Case& each : kCases) {
            if (!(IsInteger(type) ? each.forIntegers : each.forFloats)) {
                continue;
            }
            INFO(std::string(NameOf(type)), ", operation ", static_cast<int>(each.op));
            isa::Vector vector = Make(scratch, each.op, type, type, scratch.Between(1, 600), scratch.Between(1, 2));
            vector.bIsScalar = scratch.Coin();
            vector.scalar = BitsOfValue(type, 3);
            std::vector<double> results;
            for (uint64_t i = 0; i < vector.count; ++i) {
                const int a = least + scratch.Between(0, 200);
                const int b = scratch.Between(1, 11);
                const int old = scratch.Between(0, 100);
                Poke(scratch.before, vector.a.offset, i * vector.srcStep, bits, BitsOfValue(type, a));
                Poke(scratch.before, kB, i * vector.srcStep, bits, BitsOfValue(type, b));
                Poke(scratch.before, kDst, i, bits, BitsOfValue(type, old));
                results.push_back(each.result(a, vector.bIsScalar ? 3 : b, old));
            }
            Bytes expected = scratch.before;
            for (uint64_t i = 0; i < vector.count; ++i) {
                Poke(expected, kDst, i, bits, BitsOfValue(type, results[i]));
            }
            scratch.Expect(vector, expected);
        }
    }
}

void ExpectOne(Scratch& scratch, const isa::Vector& vector, uint64_t a, uint64_t b, uint64_t result, uint64_t high = 0)
{
    INFO(std::string(NameOf(vector.srcType)), " ", a, " and ", b, ", rounding ", static_cast<int>(vector.rounding));
    Poke(scratch.before, vector.a.offset, 0, BitsOf(vector.srcType), a);
    Poke(scratch.before, kB, 0, BitsOf(vector.srcType), b);
    Poke(scratch.before, kHigh, 0, 64, 0);
    Bytes expected = scratch.before;
    Poke(expected, kDst, 0, BitsOf(vector.dstType), result);
    Poke(expected, kHigh, 0, BitsOf(vector.dstType), high);
    scratch.Expect(vector, expected);
}

TEST_CASE("Operations are defined at their edges")
{
    Scratch scratch(kMemory);
    const auto expect = [&](Op op, DataType type, uint64_t a, uint64_t b, uint64_t result, uint64_t high = 0) {
        ExpectOne(scratch, Make(scratch, op, type, type, 1), a, b, result, high);
    };
    expect(Op::Max, DataType::Float, kFloatSign, 0, 0);
    expect(Op::Min, DataType::Float, 0, kFloatSign, kFloatSign);
    expect(Op::Max, DataType::Half, 0x3C00, 0xFE00, 0x7FFF);
    expect(Op::Add, DataType::Half, 0x7BFF, 0x7BFF, 0x7C00);
    expect(Op::And, DataType::Half, 0xFE01, 0x7FFF, 0x7E01);
    expect(Op::Exp, DataType::Float, kFloatSign | kFloatInfinity, 0, 0);
    expect(Op::Exp, DataType::Float, kFloatInfinity, 0, kFloatInfinity);
    expect(Op::ExpSub, DataType::Half, 0x4200, 0x4200, 0x3C00);
    expect(Op::Ln, DataType::Float, 0, 0, kFloatSign | kFloatInfinity);
    expect(Op::Ln, DataType::Half, 0xBC00, 0, 0x7FFF);
    expect(Op::Div, DataType::Int32, 7, 0, 0);
    expect(Op::Div, DataType::Int32, INT32_MIN, -1, INT32_MIN);
    expect(Op::ShiftRight, DataType::Int32, -5, 40, -1);
    expect(Op::ShiftLeft, DataType::Int16, 5, -1, 0);
    expect(Op::MulWide, DataType::Int32, -3, 1 << 30, 1 << 30, -1);
    expect(Op::MulWide, DataType::UInt32, UINT32_MAX, UINT32_MAX, 1, UINT32_MAX - 1);
    expect(Op::MulWide, DataType::UInt64, UINT64_MAX, 2, UINT64_MAX - 1, 1);
}

TEST_CASE("Convert rounds as asked, once, and clamps integers")
{
    Scratch scratch(kMemory);
    const auto expect = [&](DataType dst, DataType src, int rounding, uint64_t bits, double result) {
        isa::Vector vector = Make(scratch, Op::Convert, dst, src, 1);
        vector.rounding = static_cast<Rounding>(rounding);
        ExpectOne(scratch, vector, bits, 0, BitsOfValue(dst, result));
    };
    // The value, and then: nearest even, floor, ceiling, ties away, truncated, odd.
    constexpr double kRounded[][7] = {{2.5, 2, 2, 3, 3, 2, 3},
                                      {-2.5, -2, -3, -2, -3, -2, -3},
                                      {3.25, 3, 3, 4, 3, 3, 3},
                                      {-3.75, -4, -4, -3, -4, -3, -3},
                                      {4, 4, 4, 4, 4, 4, 4}};
    for (const auto& row : kRounded) {
        for (int rounding = 0; rounding < 6; ++rounding) {
            for (const DataType dst :
                 {DataType::Int4, DataType::Int8, DataType::Int32, DataType::Int64, DataType::Half}) {
                expect(dst, DataType::Half, rounding, half(row[0]).bits, row[rounding + 1]);
            }
            // The same fractions of one step, among floats that lie 4 apart.
            const double base = std::copysign(0x1p25, row[0]);
            const auto integer = static_cast<int64_t>(base + 4 * row[0]);
            expect(DataType::Float, DataType::Int32, rounding, integer, base + 4 * row[rounding + 1]);
            expect(DataType::Float, DataType::Int64, rounding, integer << 32, (base + 4 * row[rounding + 1]) * 0x1p32);
        }
    }
    expect(DataType::BFloat16, DataType::Int64, 0, (int64_t{0x101} << 52) + 1, 0x102p52);
    expect(DataType::Int4, DataType::Half, 0, half(100).bits, 7);
    expect(DataType::Half, DataType::Int4, 0, 0x9, -7);
    expect(DataType::UInt8, DataType::Int32, 0, -5, 0);
    expect(DataType::Int16, DataType::UInt64, 0, UINT64_MAX, 32767);
    expect(DataType::Int32, DataType::Float, 0, kFloatInfinity, INT32_MAX);
    expect(DataType::Int32, DataType::Float, 0, kFloatNaN, 0);
}

TEST_CASE("Convert narrows in place")
{
    Scratch scratch(kMemory);
    isa::Vector vector = Make(scratch, Op::Convert, DataType::Half, DataType::Float, 1001);
    vector.dst = vector.a;
    Bytes expected = scratch.before;
    for (uint64_t i = 0; i < vector.count; ++i) {
        Poke(expected, vector.a.offset, i, 16,
             half(Decode(DataType::Float, Peek(scratch.before, vector.a.offset, i, 32))).bits);
    }
    scratch.Expect(vector, expected);
}

TEST_CASE("Exp and Ln are within one unit in the last place")
{
    Scratch scratch(2 << 20);
    for (const Op op : {Op::Exp, Op::Ln}) {
        const isa::Vector vector = Make(scratch, op, DataType::Float, DataType::Float, 100000);
        std::uniform_real_distribution<float> exponents(-105, 89);
        std::uniform_real_distribution<float> nearOne(0.5, 2);
        for (uint64_t i = 0; i < vector.count; ++i) {
            const float wide =
                op == Op::Exp ? exponents(scratch.random) : BitCast<float>(scratch.Between(1, kFloatInfinity - 1));
            Poke(scratch.before, vector.a.offset, i, 32,
                 BitCast<uint32_t>(i % 2 == 0 ? wide : nearOne(scratch.random)));
        }
        const Bytes after = scratch.After(vector);
        int64_t worst = 0;
        for (uint64_t i = 0; i < vector.count; ++i) {
            const double x = Decode(DataType::Float, Peek(after, vector.a.offset, i, 32));
            const int64_t exact = Encode(DataType::Float, op == Op::Exp ? std::exp(x) : std::log(x));
            worst = std::max(worst, std::abs(exact - static_cast<int64_t>(Peek(after, kDst, i, 32))));
        }
        CHECK(worst <= 1);
        scratch.Expect(vector, after);
    }
}

TEST_CASE("Reductions give the sum, the maximum and its first index")
{
    Scratch scratch(kMemory);
    for (const DataType type : {DataType::Half, DataType::Float, DataType::Int32, DataType::Int64}) {
        for (const uint64_t count : {1, 2, 33, 64, 65, 256, 1000}) {
            const uint32_t bits = BitsOf(type);
            isa::Vector vector = Make(scratch, Op::ReduceSum, type, type, count);
            std::vector<double> values;
            for (uint64_t i = 0; i < count; ++i) {
                values.push_back(-static_cast<double>(scratch.Between(1, 90)));
                Poke(scratch.before, vector.a.offset, i, bits, BitsOfValue(type, values[i]));
            }
            const auto greatest = std::ranges::max_element(values);
            Bytes expected = scratch.before;
            Poke(expected, kDst, 0, bits, BitsOfValue(type, std::accumulate(values.begin(), values.end(), 0.0)));
            scratch.Expect(vector, expected);
            vector.op = Op::ReduceMax;
            Poke(expected, kDst, 0, bits, BitsOfValue(type, *greatest));
            scratch.Expect(vector, expected);
            vector.op = Op::ArgMax;
            Poke(expected, kDst, 1, bits, greatest - values.begin());
            scratch.Expect(vector, expected);
        }
    }
}

void FillAwkwardly(Scratch& scratch, DataType type)
{
    const uint32_t bits = BitsOf(type);
    for (uint64_t i = 0; i < kMemory * 8 / std::max(bits, 32U); ++i) {
        const int64_t sparse = scratch.random() & (i % 2 == 0 ? ~uint64_t{0} << i % 61 : ~uint64_t{0});
        const uint64_t integer =
            bits < 32 ? sparse >> i % 2 * 32 : sparse >> (64 - bits + scratch.random() % bits * (i % 3 != 0));
        Poke(scratch.before, 0, i, std::max(bits, 32U),
             type == DataType::Float ? AwkwardFloat(scratch.random) : integer);
    }
}

TEST_CASE("Every instruction set gives the reference's bits")
{
    Scratch scratch(kMemory);
    const auto agree = [&](Op op, DataType dst, DataType src, int rounding) {
        INFO(std::string(NameOf(src)), " to ", std::string(NameOf(dst)), ", operation ", static_cast<int>(op),
             ", rounding ", rounding);
        const uint32_t count = scratch.Coin() ? 32 * scratch.Between(1, 20) : scratch.Between(1, 700);
        isa::Vector vector = Make(scratch, op, dst, src, count, scratch.Between(0, 4) == 0 ? 2 : 1);
        vector.rounding = static_cast<Rounding>(rounding);
        vector.saturate = scratch.Coin();
        vector.bIsScalar = scratch.Between(0, 3) == 0;
        vector.scalar = Peek(scratch.before, kB, count, BitsOf(src));
        if (scratch.Between(0, 3) == 0) {
            vector.a.offset = kDst + 32 * scratch.Between(0, 2) - 32;
        }
        scratch.modes.keepFp8NaN = scratch.Coin();
        scratch.Expect(vector, scratch.After(vector));
    };
    for (int index = 0; index < kTypes; ++index) {
        const auto src = static_cast<DataType>(index);
        FillAwkwardly(scratch, src);
        for (int op = 0; op <= static_cast<int>(Op::ArgMax); ++op) {
            for (int turn = 0; turn < 3; ++turn) {
                agree(static_cast<Op>(op), src == DataType::Half && turn == 0 ? DataType::Float : src, src, 0);
            }
        }
        for (int dst = 0; dst < kTypes; ++dst) {
            for (int rounding = 0; rounding <= static_cast<int>(Rounding::Hybrid); ++rounding) {
                agree(Op::Convert, static_cast<DataType>(dst), src, rounding);
            }
        }
    }
}

} // namespace
} // namespace fractile::test

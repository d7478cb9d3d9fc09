// The vector unit's loops on 8192 elements, beside a memcpy of as many bytes as the widest operand has.
#include <algorithm>
#include <cstring>
#include <memory>

#include <fmt/format.h>

#include <fractile/isa/lanes.hpp>

#include "bench/harness.hpp"
#include "device/units/vector/arrange/kernels.hpp"
#include "support/vector_formulas.hpp"

namespace fractile::bench {
namespace {

using vector::Op;

constexpr size_t kElements = 8192;

// The operands lie as three tensors in UB would.
struct alignas(4096) Tensors {
    uint8_t dst[kElements * 8];
    uint8_t a[kElements * 8];
    uint8_t b[kElements * 8];
};

void Fill(uint8_t* elements, DataType type)
{
    std::mt19937 random(1);
    for (size_t i = 0; i < kElements; ++i) {
        const double value = static_cast<double>(1 + random() % 4000) / 64;
        units::WriteElement(elements, i, BitsOf(type), IsInteger(type) ? random() : Encode(type, value));
    }
}

void Time(Op op, DataType dst, DataType src, std::optional<Target> target = {},
          Rounding rounding = Rounding::NearestEven)
{
    const auto tensors = std::make_unique<Tensors>();
    Fill(tensors->a, src);
    Fill(tensors->b, src);
    const lanes::Loop loop = lanes::Find(BestInstructionSet(), op, dst, src);
    const lanes::Mode mode = lanes::ModeOf({.rounding = rounding}, {}, ArchitectureOf(kDefaultArchitecture));
    const size_t bytes = kElements * std::max(BitsOf(dst), BitsOf(src)) / 8;
    const Task compute = [&] { loop(tensors->dst, tensors->a, tensors->b, tensors->b, kElements, mode); };
    const std::vector<double> seconds = Race({[&] { std::memcpy(tensors->dst, tensors->a, bytes); }, compute});

    const std::string label =
        fmt::format("{}, {}{}{}", RowOf(op).name, NameOf(src), dst == src ? "" : std::string(" to ") + NameOf(dst),
                    rounding == Rounding::Floor ? ", rounding down" : "");
    compute();
    std::vector<uint8_t> expected(tensors->dst, tensors->dst + sizeof tensors->dst);
    test::PlainLoop(op, dst, src, expected.data(), tensors->a, tensors->b, tensors->b, kElements, mode);
    for (size_t i = 0; i < kElements; ++i) {
        Verify(test::Agrees(op, units::ReadElement(tensors->dst, i, BitsOf(dst)),
                            units::ReadElement(expected.data(), i, BitsOf(dst))),
               label);
    }
    ReportSpeedRatio(label, seconds[1], seconds[0], target);
}

// Each repeat gives one result.
void TimeReduction(const char* name, isa::Fold fold, DataType type)
{
    const auto tensors = std::make_unique<Tensors>();
    Fill(tensors->a, type);
    const size_t bytes = kElements * BitsOf(type) / 8;
    const Task reduce = [&] {
        units::Reduce(BestInstructionSet(), {fold, type, isa::Group::Repeat}, tensors->dst, nullptr,
                      units::Rows::Dense(tensors->a, bytes / isa::kRepeatBytes));
    };
    const std::vector<double> seconds = Race({[&] { std::memcpy(tensors->dst, tensors->a, bytes); }, reduce});
    ReportSpeedRatio(fmt::format("{}, {}", name, NameOf(type)), seconds[1], seconds[0]);
}

const Benchmark kVector("vector", "vector operations on 8192 elements, memcpy time / our time", [] {
    using enum DataType;
    Time(Op::Add, Float, Float, AtLeast(0.6));
    Time(Op::Add, Half, Half, AtLeast(0.4));
    Time(Op::Exp, Float, Float, AtLeast(0.2));
    Time(Op::Cast, Int8, Half, AtLeast(0.3));
    Time(Op::Add, Int32, Int32);
    Time(Op::Add, BFloat16, BFloat16);
    for (const Op op : {Op::Max, Op::MulAddDst, Op::Div, Op::Ln, Op::Compare, Op::Select}) {
        Time(op, Float, Float);
    }
    Time(Op::Div, Int64, Int64);
    for (const DataType type : {Float, Half}) {
        TimeReduction("WholeReduceSum", isa::Fold::Sum, type);
        TimeReduction("WholeReduceMax", isa::Fold::Max, type);
    }
    for (const DataType dst : {Half, BFloat16, Fp8E4M3, HiFloat8, Int32, Int64}) {
        Time(Op::Cast, dst, Float);
    }
    Time(Op::Cast, Half, Float, {}, Rounding::Floor);
    Time(Op::Cast, Float, Half);
    Time(Op::Cast, Float, Fp8E4M3);
    Time(Op::Cast, Half, Int8);
    Time(Op::Cast, Half, Int4);
    Time(Op::Cast, Fp4E2M1, BFloat16);
});

// The greatest error over every positive code of the type, and for Exp every negative one too.
template <class Exact>
void Measure(Op op, DataType type, Exact exact)
{
    constexpr size_t kBatch = 1 << 15;
    const uint32_t bits = BitsOf(type);
    const FloatFormat format = FormatOf(type);
    const lanes::Loop loop = lanes::Find(BestInstructionSet(), op, type, type);
    std::vector<uint8_t> codes(4 * kBatch);
    std::vector<uint8_t> results(4 * kBatch);
    double worst = 0;
    for (uint64_t first = 0; first < uint64_t{1} << (op == Op::Exp ? bits : bits - 1); first += kBatch) {
        for (size_t i = 0; i < kBatch; ++i) {
            units::WriteElement(codes.data(), i, bits, first + i);
        }
        loop(results.data(), codes.data(), nullptr, nullptr, kBatch, {});
        for (size_t i = 0; i < kBatch; ++i) {
            const double value = exact(double{format.Decode(first + i)});
            if (std::fabs(value) <= format.Decode(format.largest)) {
                const double power = BitCast<double>(BitCast<uint64_t>(value) & uint64_t{0x7FF} << 52);
                const double unit = std::max<double>(power, PowerOfTwo(1 - format.bias)) / (1 << format.mantissaBits);
                const double error =
                    std::fabs(format.Decode(units::ReadElement(results.data(), i, bits)) - value) / unit;
                worst = error <= worst ? worst : error;
            }
        }
    }
    Report(fmt::format("{}, {}", RowOf(op).name, NameOf(type)), worst, AtMost(1));
}

const Benchmark kErrors("vector-errors", "the greatest error over all inputs, in units of the last place", [] {
    for (const DataType type : {DataType::Half, DataType::Float}) {
        Measure(Op::Exp, type, [](double x) { return std::exp(std::clamp(x, -200.0, 200.0)); });
        Measure(Op::Ln, type, [](double x) { return std::log(x); });
        Measure(Op::Log2, type, [](double x) { return std::log2(x); });
        Measure(Op::Log10, type, [](double x) { return std::log10(x); });
        Measure(Op::Rsqrt, type, [](double x) { return 1 / std::sqrt(x); });
    }
});

} // namespace
} // namespace fractile::bench

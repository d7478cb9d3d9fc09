// The reference for the vector unit. Floats of every width are computed as float and rounded once more at the end.
#include "device/units/plain.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "device/units/simd/dispatch.hpp"

#include "device/units/elements.hpp"
#include "device/units/vector/exp_log-inl.hpp"
#include "device/units/vector/rules.hpp"

namespace fractile::units::plain {
namespace {

using Op = isa::Vector::Op;
using Integer = __int128; // holds a value of any integer type
using Unsigned = unsigned __int128;

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, 1> kOneLane;

HWY_ATTR float Exp(float x) { return hn::GetLane(HWY_NAMESPACE::Exp(kOneLane, hn::Set(kOneLane, x))); }
HWY_ATTR float Log(float x) { return hn::GetLane(HWY_NAMESPACE::Log(kOneLane, hn::Set(kOneLane, x))); }

// NaN wins, and -0 is less than +0.
float Greater(float a, float b) { return std::isnan(a) || a > b || (a == b && std::signbit(b)) ? a : b; }

float RoundToWhole(float value, Rounding rounding)
{
    const float truncated = std::trunc(value);
    switch (rounding) {
    case Rounding::NearestEven: return std::nearbyint(value);
    case Rounding::Floor: return std::floor(value);
    case Rounding::Ceil: return std::ceil(value);
    case Rounding::Truncate: return truncated;
    case Rounding::Odd:
        return truncated != value && std::fmod(truncated, 2.0F) == 0 ? truncated + std::copysign(1.0F, value)
                                                                     : truncated;
    default: return std::round(value);
    }
}

float Apply(const isa::Vector& vector, Op op, float a, float b, float old)
{
    switch (op) {
    case Op::Abs: return std::fabs(a);
    case Op::Sqrt: return std::sqrt(a);
    case Op::Exp: return Exp(a);
    case Op::Ln: return Log(a);
    case Op::Relu: return Greater(a, 0);
    case Op::Convert: return vector.dstType == vector.srcType ? RoundToWhole(a, vector.rounding) : a;
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul:
    case Op::MulWide: return a * b;
    case Op::Div: return a / b;
    case Op::Min: return -Greater(-a, -b);
    case Op::Max: return Greater(a, b);
    case Op::AbsSub: return std::fabs(a - b);
    case Op::Prelu: return a > 0 ? a : a * b;
    case Op::ExpSub: return Exp(a - b);
    case Op::Madd: return std::fma(old, a, b);
    case Op::Axpy: return std::fma(a, b, old);
    default: return a;
    }
}

Integer Product(Integer a, Integer b) { return static_cast<Unsigned>(a) * static_cast<Unsigned>(b); }

// Results wrap when they are stored. A shift by a negative count, or by the width or more, shifts everything out.
Integer Apply(const isa::Vector& vector, Op op, Integer a, Integer b, Integer old)
{
    const int shift = b < 0 || b > BitsOf(vector.srcType) ? BitsOf(vector.srcType) : b;
    switch (op) {
    case Op::Not: return ~a;
    case Op::Abs: return a < 0 ? -a : a;
    case Op::Relu: return std::max<Integer>(a, 0);
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul:
    case Op::MulWide: return Product(a, b);
    case Op::Div: return b == 0 ? 0 : a / b;
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return a << shift;
    case Op::ShiftRight: return a >> shift;
    case Op::AbsSub: return a < b ? b - a : a - b;
    case Op::Prelu: return a > 0 ? a : Product(a, b);
    case Op::Madd: return Product(old, a) + b;
    case Op::Axpy: return Product(a, b) + old;
    default: return a;
    }
}

template <class Value>
Value ValueOf(DataType type, uint64_t bits)
{
    if constexpr (std::is_same_v<Value, float>) {
        return Decode(type, bits);
    } else {
        return type == DataType::UInt64 ? Integer{bits} : Integer{DecodeInteger(type, bits)};
    }
}

class Unit {
public:
    Unit(const Context& context, const isa::Vector& vector)
        : memory_(context.memory), vector_(vector),
          saturation_(SaturationFor(vector.dstType, vector.saturate, context.modes)), dstBits_(BitsOf(vector.dstType))
    {
    }

    template <class Value>
    void Map() const
    {
        uint8_t* dst = memory_.At(vector_.dst);
        for (uint64_t first = 0; first < vector_.count; first += kVectorChunk) {
            const uint64_t count = std::min(kVectorChunk, vector_.count - first);
            std::array<Value, kVectorChunk> results;
            for (uint64_t i = 0; i < count; ++i) {
                const Value b =
                    vector_.ReadsB() ? Source<Value>(vector_.b, first + i) : ValueOf<Value>(vector_.srcType, Scalar());
                const uint64_t old = vector_.ReadsDst() ? ReadElement(dst, first + i, dstBits_) : 0;
                results[i] = Apply(vector_, vector_.op, Source<Value>(vector_.a, first + i), b,
                                   ValueOf<Value>(vector_.dstType, old));
            }
            for (uint64_t i = 0; i < count; ++i) {
                WriteElement(dst, first + i, dstBits_, BitsFor(results[i]));
                if constexpr (std::is_same_v<Value, Integer>) {
                    if (vector_.op == Op::MulWide) {
                        WriteElement(memory_.At(vector_.high), first + i, dstBits_, results[i] >> dstBits_);
                    }
                }
            }
        }
    }

    template <class Value>
    void Reduce() const
    {
        const auto step = [&](Value a, Value b) { return Apply(vector_, StepOf(vector_.op), a, b, Value{}); };
        std::array<Value, kReductionWays> ways{};
        for (uint64_t i = 0; i < vector_.count; ++i) {
            const Value element = Source<Value>(vector_.a, i);
            ways[i % kReductionWays] = i < kReductionWays ? element : step(ways[i % kReductionWays], element);
        }
        for (uint64_t half = kReductionWays / 2; half != 0; half /= 2) {
            for (uint64_t i = 0; i < half && i + half < vector_.count; ++i) {
                ways[i] = step(ways[i], ways[i + half]);
            }
        }
        if (vector_.op == Op::ArgMax) {
            uint64_t index = 0;
            while (Source<Value>(vector_.a, index) != ways[0] && !std::isnan(Source<float>(vector_.a, index))) {
                ++index;
            }
            WriteElement(memory_.At(vector_.dst), 1, dstBits_, index);
        }
        WriteElement(memory_.At(vector_.dst), 0, dstBits_, BitsFor(ways[0]));
    }

private:
    uint64_t Scalar() const
    {
        return ReadElement(reinterpret_cast<const uint8_t*>(&vector_.scalar), 0, BitsOf(vector_.srcType));
    }

    template <class Value>
    Value Source(const isa::Address& array, uint64_t index) const
    {
        return ValueOf<Value>(vector_.srcType,
                              ReadElement(memory_.At(array), index * vector_.srcStep, BitsOf(vector_.srcType)));
    }

    uint64_t Clamped(Integer value) const
    {
        return std::clamp<Integer>(value, LeastOf(vector_.dstType), GreatestOf(vector_.dstType));
    }

    uint64_t BitsFor(float value) const
    {
        if (!IsInteger(vector_.dstType)) {
            return Encode(vector_.dstType, value, vector_.rounding, saturation_);
        }
        return std::isnan(value) ? 0 : Clamped(std::clamp(RoundToWhole(value, vector_.rounding), -0x1p64F, 0x1p64F));
    }

    uint64_t BitsFor(Integer value) const
    {
        if (IsInteger(vector_.dstType)) {
            return vector_.op == Op::Convert ? Clamped(value) : static_cast<uint64_t>(value);
        }
        const double wide =
            value < 0 ? ForRounding(static_cast<int64_t>(value)) : ForRounding(static_cast<uint64_t>(value));
        return Encode(vector_.dstType, wide, vector_.rounding, saturation_);
    }

    const memory::AddressMap& memory_;
    const isa::Vector& vector_;
    Saturation saturation_;
    uint32_t dstBits_;
};

} // namespace

void Vector(const Context& context, const isa::Vector& vector)
{
    const Unit unit(context, vector);
    if (IsInteger(vector.srcType)) {
        vector.IsReduction() ? unit.Reduce<Integer>() : unit.Map<Integer>();
    } else {
        vector.IsReduction() ? unit.Reduce<float>() : unit.Map<float>();
    }
}

} // namespace fractile::units::plain

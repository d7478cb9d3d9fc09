// What the manual's formulas give for each elementwise operation, one element at a time, in exact or wide arithmetic.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>
#include <vector>

#include <fractile/numeric/codec.hpp>
#include <fractile/vector/table/casts.hpp>

#include "device/units/elements.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::test::formulas {

using lanes::Mode;
using vector::Op;
using Integer = __int128;
using enum DataType;

inline bool IsComplex(DataType type) { return type == Complex32 || type == Complex64; }
inline DataType PartOf(DataType type) { return type == Complex32 ? Half : (type == Complex64 ? Float : type); }

inline Integer IntegerOf(DataType type, uint64_t bits)
{
    return type == UInt64 ? Integer{bits} : Integer{DecodeInteger(type, bits)};
}

inline double RealOf(DataType type, uint64_t bits)
{
    return type == Double ? BitCast<double>(bits) : Decode(type, bits);
}

inline uint64_t Clamped(DataType type, Integer value)
{
    const Integer least = IsSignedInteger(type) ? -(Integer{1} << (BitsOf(type) - 1)) : 0;
    return std::clamp(value, least, least + (Integer{1} << BitsOf(type)) - 1);
}

// a + b, rounded to odd, which any narrower format then rounds as it would the exact sum.
inline double StickySum(double a, double b)
{
    const double sum = a + b;
    const double lost = std::fabs(a) >= std::fabs(b) ? a - sum + b : b - sum + a;
    const bool moves = std::isfinite(sum) && lost != 0 && BitCast<uint64_t>(sum) % 2 == 0;
    return moves ? std::nextafter(sum, lost * INFINITY) : sum;
}

inline double WholeOf(double value, Rounding rounding)
{
    switch (rounding) {
    case Rounding::Floor: return std::floor(value);
    case Rounding::Ceil: return std::ceil(value);
    case Rounding::Truncate: return std::trunc(value);
    case Rounding::NearestAway: return std::round(value);
    default: return std::nearbyint(value);
    }
}

inline uint64_t Cast(DataType dst, DataType src, uint64_t bits, Mode mode)
{
    if (IsInteger(src)) {
        const Integer value = IntegerOf(src, bits);
        if (IsInteger(dst)) {
            return mode.clampsCasts || BitsOf(dst) > BitsOf(src) ? Clamped(dst, value) : static_cast<uint64_t>(value);
        }
        if (dst != Double) {
            return Encode(dst, ForRounding(static_cast<int64_t>(value)), mode.rounding);
        }
        const auto magnitude = static_cast<uint64_t>(value < 0 ? -value : value);
        const int cut = static_cast<int>(std::bit_width(magnitude)) - 53;
        const uint64_t kept = cut > 0 ? ShiftRounding(magnitude, cut, value < 0, mode.rounding) << cut : magnitude;
        return BitCast<uint64_t>(static_cast<double>(kept) * (value < 0 ? -1 : 1));
    }
    double value = RealOf(src, bits);
    if (IsInteger(dst)) {
        const double whole = std::isnan(value) ? 0 : WholeOf(value, mode.rounding);
        return mode.clampsCasts || std::isinf(whole) ? Clamped(dst, std::clamp(whole, -0x1p64, 0x1p64))
                                                     : static_cast<Integer>(std::fmod(whole, 0x1p64));
    }
    if (dst == HiFloat8 && src == Half && std::isfinite(value)) {
        value = BitCast<float>(BitCast<uint32_t>(static_cast<float>(value)) | 0x1000); // the hybrid rule's threshold
    }
    const bool overflows = (BitsOf(dst) < BitsOf(src) && dst != Float) || (dst == Half && src == BFloat16);
    return Encode(dst, dst == src ? WholeOf(value, mode.rounding) + 0.0 : value, mode.rounding,
                  overflows ? mode.castsToFloats : Saturation::Off);
}

inline uint64_t Dequantised(DataType dst, int64_t value, uint64_t word, Mode mode)
{
    if (dst == Half) {
        return Encode(Half, static_cast<double>(value) * Decode(Half, word & 0xFFFF), Rounding::NearestEven,
                      mode.castsToFloats);
    }
    const int offset = static_cast<int>(word >> 37 & 0xFF) - static_cast<int>(word >> 37 & 0x100);
    const double scaled = static_cast<double>(value) * Decode(Float, word >> 13 << 13 & 0xFFFFFFFF) + offset;
    const double whole = std::isnan(scaled) ? 0 : std::clamp(std::nearbyint(scaled), -1e3, 1e3);
    return Clamped((word >> 46 & 1) != 0 ? Int8 : UInt8, static_cast<int>(whole));
}

// The operation of which `op` is another form.
inline Op Basic(Op op)
{
    constexpr std::pair<Op, Op> kForms[] = {
        {Op::Adds, Op::Add},        {Op::Subs, Op::Sub},         {Op::Muls, Op::Mul},
        {Op::Divs, Op::Div},        {Op::Maxs, Op::Max},         {Op::Mins, Op::Min},
        {Op::Ands, Op::And},        {Op::Ors, Op::Or},           {Op::Log, Op::Ln},
        {Op::LeakyRelu, Op::Prelu}, {Op::Axpy, Op::MulAddDst},   {Op::ShiftLefts, Op::ShiftLeft},
        {Op::Truncate, Op::Cast},   {Op::Compares, Op::Compare}, {Op::ShiftRights, Op::ShiftRight}};
    const auto* form = std::ranges::find(kForms, op, &std::pair<Op, Op>::first);
    return form != std::end(kForms) ? form->second : op;
}

inline uint64_t OfIntegers(Op op, DataType type, Integer a, Integer b, Integer old, Mode mode)
{
    const int width = static_cast<int>(BitsOf(type));
    const auto fitted = [&](Integer value) {
        return IntegerOf(type,
                         mode.clampsIntegers && width <= 32 ? Clamped(type, value) : static_cast<uint64_t>(value));
    };
    const auto times = [](Integer x, Integer y, Integer addend = 0) -> Integer {
        return static_cast<unsigned __int128>(x) * y + addend;
    };
    const auto relu = [](Integer value) { return std::max<Integer>(value, 0); };
    const int count = b < 0 || b > width ? width + 1 : static_cast<int>(b);
    switch (op) {
    case Op::Abs: return a < 0 ? -a : a;
    case Op::Neg: return -a;
    case Op::Relu: return relu(a);
    case Op::Reciprocal: return a == 0 ? 0 : 1 / a;
    case Op::Add: return fitted(a + b);
    case Op::Sub: return fitted(a - b);
    case Op::Mul: return fitted(times(a, b));
    case Op::Div: return b == 0 ? 0 : a / b;
    case Op::Max: return std::max(a, b);
    case Op::Min: return std::min(a, b);
    case Op::AbsSub: return OfIntegers(Op::Abs, type, fitted(a - b), 0, 0, mode);
    case Op::AddRelu: return relu(fitted(a + b));
    case Op::SubRelu: return relu(fitted(a - b));
    case Op::ShiftLeft: return a << count;
    case Op::ShiftRight: return a >> count;
    case Op::ShiftRightRounding: return (a >> count) + (count == 0 ? 0 : a >> (count - 1) & 1);
    case Op::MulAddDst: return fitted(times(a, b, old));
    case Op::FusedMulAdd: return fitted(times(a, old, b));
    case Op::MulAddRelu: return relu(fitted(times(a, old, b)));
    default: throw std::logic_error("no formula on integers");
    }
}

inline uint64_t Stored(DataType type, double value, Mode mode)
{
    return Encode(type, value, Rounding::NearestEven,
                  type == Half && mode.saturatesHalf ? Saturation::On : Saturation::Off);
}

inline uint64_t OfReals(Op op, DataType dst, DataType src, double a, double b, double old, Mode mode)
{
    const auto flushed = [&](DataType type, double value) {
        const bool subnormal = std::fabs(Decode(type, Encode(type, value))) < (type == Half ? 0x1p-14 : 0x1p-126);
        return mode.flushesSubnormals && subnormal ? std::copysign(0.0, value) : value;
    };
    const auto greater = [](double x, double y) {
        return std::isnan(x) || x > y || (x == y && std::signbit(y)) ? x : y;
    };
    const auto multiplyAdd = [&](double x, double y, double addend) {
        const bool rounds = mode.roundsProducts && dst == src && dst != BFloat16;
        return StickySum(rounds ? Decode(dst, Stored(dst, x * y, mode)) : x * y, addend);
    };
    const auto exact = [&]() -> double {
        switch (op) {
        case Op::Abs: return std::fabs(a);
        case Op::Neg: return -a;
        case Op::Relu: return greater(a, 0);
        case Op::Exp: return flushed(dst, std::exp(a));
        case Op::Ln: return std::log(flushed(src, a));
        case Op::Log2: return std::log2(flushed(src, a));
        case Op::Log10: return std::log10(flushed(src, a));
        case Op::Sqrt: return std::sqrt(flushed(src, a));
        case Op::Rsqrt: return 1 / std::sqrt(flushed(src, a));
        case Op::Reciprocal: return flushed(dst, 1 / flushed(src, a));
        case Op::Add: return StickySum(a, b);
        case Op::Sub: return StickySum(a, -b);
        case Op::Mul: return a * b;
        case Op::Div: return flushed(dst, flushed(src, a) / flushed(src, b));
        case Op::Max: return greater(a, b);
        case Op::Min: return -greater(-a, -b);
        case Op::Prelu: return std::signbit(a) ? a * b : a;
        case Op::AbsSub: return std::fabs(StickySum(a, -b));
        case Op::AddRelu: return greater(StickySum(a, b), 0);
        case Op::SubRelu: return greater(StickySum(a, -b), 0);
        case Op::ExpSub: return flushed(dst, std::exp(double{static_cast<float>(a) - static_cast<float>(b)}));
        case Op::MulAddDst: return multiplyAdd(a, b, old);
        case Op::FusedMulAdd: return multiplyAdd(a, old, b);
        case Op::MulAddRelu: return greater(multiplyAdd(a, old, b), 0);
        default: throw std::logic_error("no formula on floats");
        }
    };
    return Stored(dst, exact(), mode);
}

// The parts are computed in float, by the schoolbook formulas.
inline uint64_t OfComplex(Op op, DataType dst, DataType src, uint64_t a, uint64_t b, Mode mode)
{
    const uint32_t half = BitsOf(src) / 2;
    const auto part = [&](uint64_t bits, uint32_t index) { return bits >> index * half & ((uint64_t{1} << half) - 1); };
    const float p = Decode(PartOf(src), part(a, 0)), q = Decode(PartOf(src), part(a, 1));
    const float r = Decode(PartOf(src), part(b, 0)), s = Decode(PartOf(src), part(b, 1));
    const auto join = [&](float real, float imag) {
        return Stored(PartOf(dst), real, mode) | Stored(PartOf(dst), imag, mode) << half;
    };
    const auto times = [](float x, float y) { return BitCast<float>(Encode(Float, double{x} * y)); }; // never fused
    const float norm = times(r, r) + times(s, s);
    switch (op) {
    case Op::Add: return join(p + r, q + s);
    case Op::Sub: return join(p - r, q - s);
    case Op::Mul: return join(times(p, r) - times(q, s), times(p, s) + times(q, r));
    case Op::Div: return join((times(p, r) + times(q, s)) / norm, (times(q, r) - times(p, s)) / norm);
    case Op::Modulus: return Stored(dst, std::sqrt(times(p, p) + times(q, q)), mode);
    default:
        return Cast(PartOf(dst), PartOf(src), part(a, 0), mode) | Cast(PartOf(dst), PartOf(src), part(a, 1), mode)
                                                                      << BitsOf(dst) / 2;
    }
}

template <class Value>
bool Holds(Value a, Value b, Mode mode)
{
    switch (mode.comparison) {
    case AscendC::CMPMODE::LT: return a < b;
    case AscendC::CMPMODE::GT: return a > b;
    case AscendC::CMPMODE::EQ: return a == b;
    case AscendC::CMPMODE::LE: return a <= b;
    case AscendC::CMPMODE::GE: return a >= b;
    default: return mode.nanIsNeverUnequal ? a < b || a > b : a != b;
    }
}

// One element of dst. `extra` is this element's part of the loop's `extra`, and may be changed.
inline uint64_t Element(Op op, DataType dst, DataType src, uint64_t a, uint64_t b, uint64_t& extra, Mode mode)
{
    const auto thenCast = [&](Op first, Rounding rounding) {
        mode.clampsIntegers = true;
        mode.rounding = rounding;
        return Cast(dst, src, Element(first, src, src, a, b, extra, mode), mode);
    };
    switch (op = Basic(op)) {
    case Op::Duplicate: return a;
    case Op::Not: return ~a;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Select: return extra != 0 ? a : b;
    case Op::Compare:
        return IsInteger(src) ? Holds(IntegerOf(src, a), IntegerOf(src, b), mode)
                              : Holds(RealOf(src, a), RealOf(src, b), mode);
    case Op::Mull: extra = IntegerOf(src, a) * IntegerOf(src, b) >> 32; return a * b;
    case Op::AddC:
    case Op::SubC:
        a += (op == Op::AddC ? b : b ^ 0xFFFFFFFF) + extra;
        extra = a >> 32;
        return a;
    case Op::MulCast: return thenCast(Op::Mul, Rounding::NearestEven);
    case Op::MulsCast: return thenCast(Op::Mul, Rounding::NearestAway);
    case Op::AddReluCast: return thenCast(Op::AddRelu, Rounding::NearestEven);
    case Op::SubReluCast: return thenCast(Op::SubRelu, Rounding::NearestEven);
    case Op::AddDeqRelu:
        a = Dequantised(dst, DecodeInteger(src, Element(Op::Add, src, src, a, b, extra, mode)), extra, mode);
        return Element(Op::Relu, dst, dst, a, 0, extra, mode);
    default: break;
    }
    if (IsComplex(src)) {
        return OfComplex(op, dst, src, a, b, mode);
    }
    if (op == Op::CastDequant || (op == Op::Cast && dst == Half && src == Int32)) {
        return Dequantised(dst, DecodeInteger(src, a), extra, mode);
    }
    if (op == Op::Cast) {
        return Cast(dst, src, a, mode);
    }
    return IsInteger(src) ? OfIntegers(op, src, IntegerOf(src, a), IntegerOf(src, b), IntegerOf(src, extra), mode)
                          : OfReals(op, dst, src, Decode(src, a), Decode(src, b), Decode(dst, extra), mode);
}

} // namespace fractile::test::formulas

namespace fractile::test {

// Operations on bare bits count a 4-bit type in bytes.
inline uint32_t ElementBits(vector::Op op, DataType type)
{
    return op == vector::Op::Duplicate ? std::max(BitsOf(type), 8U) : BitsOf(type);
}

// What a lanes::Loop does.
inline void PlainLoop(vector::Op op, DataType dstType, DataType srcType, void* dst, const void* a, const void* b,
                      void* extra, size_t count, lanes::Mode mode)
{
    using vector::Op;
    using vector::Shape;
    const Shape shape = vector::RowOf(op).shape;
    const bool dequantises = op == Op::CastDequant || op == Op::AddDeqRelu ||
                             (op == Op::Cast && dstType == DataType::Half && srcType == DataType::Int32);
    const bool writesExtra = shape == Shape::Carry || shape == Shape::TwoResults;
    const uint32_t dstBits = WritesBits(shape) ? 1 : ElementBits(op, dstType);
    const uint32_t extraBits = shape == Shape::Select || shape == Shape::Carry ? 1
                               : ReadsDst(shape) || writesExtra                ? dstBits
                                                                               : (dequantises ? 64 : 0);
    const auto read = [](const void* array, size_t index, uint32_t bits) -> uint64_t {
        const auto* bytes = static_cast<const uint8_t*>(array);
        return bits == 0 ? 0 : (bits == 1 ? bytes[index / 8] >> index % 8 & 1 : units::ReadElement(bytes, index, bits));
    };
    const auto write = [](void* array, size_t index, uint32_t bits, uint64_t value) {
        auto* bytes = static_cast<uint8_t*>(array);
        if (bits == 1) {
            bytes[index / 8] = (bytes[index / 8] & ~(1 << index % 8)) | value << index % 8;
        } else {
            units::WriteElement(bytes, index, bits, value);
        }
    };
    for (size_t i = 0; i < count; ++i) {
        const uint32_t bits = ElementBits(op, srcType);
        const uint64_t x = read(a, mode.scalar == vector::Scalar::First ? 0 : i, bits);
        const uint64_t y = read(b, mode.scalar == vector::Scalar::Second ? 0 : i, HasTwoSources(shape) ? bits : 0);
        uint64_t more = read(extra, !dequantises ? i : (srcType == DataType::Int16 ? i % 16 : 0), extraBits);
        write(dst, i, dstBits, formulas::Element(op, dstType, srcType, x, y, more, mode));
        if (writesExtra) {
            write(extra, i, extraBits, more);
        }
    }
}

// The formulas round these correctly, and the vector unit may give the neighbouring number.
inline bool IsApproximate(vector::Op op)
{
    using vector::Op;
    return op == Op::Exp || op == Op::ExpSub || op == Op::Ln || op == Op::Log || op == Op::Log2 || op == Op::Log10 ||
           op == Op::Rsqrt;
}

// Whether an element's bits are as good as those that PlainLoop gave.
inline bool Agrees(vector::Op op, uint64_t got, uint64_t expected)
{
    return got == expected || (IsApproximate(op) && (got == expected + 1 || got + 1 == expected));
}

// A mixture of the type's limits and special values, of small numbers with ties among them, and of random bits.
inline void FillWithEdgeValues(void* elements, DataType type, size_t count, std::mt19937_64& random)
{
    const DataType part = formulas::PartOf(type);
    const uint32_t bits = BitsOf(part);
    const uint64_t sign = uint64_t{1} << (bits - 1);
    const bool real = !IsInteger(part) && part != DataType::Bool;
    const auto codeOf = [&](double value, Rounding rounding) -> uint64_t {
        return part == DataType::Double ? BitCast<uint64_t>(value) : Encode(part, value, rounding);
    };
    for (size_t i = 0; i < count * (BitsOf(type) / bits); ++i) {
        const uint64_t draw = random();
        const double edges[] = {0, 1, 0.5, INFINITY, NAN, 1e300, 0x1p-14, 0x1p-126, 0x1p31, 0x1p63, 127.5, 65520};
        const uint64_t nudge = (draw >> 8) % 8 < 6 ? 0 : (draw >> 8) % 2 * 2 - 1;
        const int small = static_cast<int>(draw >> 16 & 0x7F) - 40;
        uint64_t code = random();
        if (draw % 4 == 0) {
            code = real ? codeOf(edges[(draw >> 16) % std::size(edges)], Rounding::Truncate) : 0;
            code = (code ^ (draw >> 63) * sign) + nudge;
        } else if (draw % 4 == 1) {
            code = real ? codeOf(small / 4.0, Rounding::NearestEven) : small / 2;
        } else if (draw % 4 == 2) {
            const auto scattered = static_cast<int64_t>(code) >> (draw >> 16) % 64;
            code = real ? codeOf(std::ldexp(static_cast<int32_t>(code), -20 - small % 16), Rounding::NearestEven)
                        : scattered;
        }
        units::WriteElement(static_cast<uint8_t*>(elements), i, bits, code);
    }
}

} // namespace fractile::test

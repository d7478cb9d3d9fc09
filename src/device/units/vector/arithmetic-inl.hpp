// The vector unit's arithmetic on arrays of lanes: float, int32_t, int64_t or uint64_t.
#if defined(FRACTILE_EXEC_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_EXEC_ARITHMETIC_INL
#undef FRACTILE_EXEC_ARITHMETIC_INL
#else
#define FRACTILE_EXEC_ARITHMETIC_INL
#endif

#include <type_traits>

#include <fractile/isa/vector.hpp>

#include "device/units/simd/lanes-inl.hpp"
#include "device/units/vector/exp_log-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

// Each array is whole vectors long. `dst` may be `a`.
struct Operands {
    uint8_t* dst;
    const uint8_t* a;
    const uint8_t* b;
    const uint8_t* old;
    int64_t bytes;
};

// Gives `function` as many of the three as it takes.
template <class Lane, class Function>
HWY_INLINE auto Apply(const Function& function, Lanes<Lane> a, Lanes<Lane> b, const uint8_t* old)
{
    using V = Lanes<Lane>;
    if constexpr (std::is_invocable_v<Function, V>) {
        return function(a);
    } else if constexpr (std::is_invocable_v<Function, V, V>) {
        return function(a, b);
    } else {
        return function(a, b, Get<Lane>(old));
    }
}

template <class Lane, class Function>
HWY_INLINE void Map(const Operands operands, const Function& function)
{
    const uint8_t* b = std::is_invocable_v<Function, Lanes<Lane>> ? operands.a : operands.b;
    for (int64_t at = 0; at < operands.bytes; at += kVectorBytes) {
        Put(operands.dst + at, Apply<Lane>(function, Get<Lane>(operands.a + at), Get<Lane>(b + at), operands.old + at));
    }
}

// NaN wins, and -0 is less than +0, whatever the processor's own maximum does.
HWY_INLINE Lanes<float> Greater(Lanes<float> a, Lanes<float> b)
{
    return hn::IfThenElse(hn::Or(hn::IsNaN(a), a > b), a, hn::IfThenElse(a == b, a & b, b));
}

// Calls map(function) with what `op` does to a vector of floats.
template <class MapWith>
HWY_INLINE void WithFloatFunction(isa::Vector::Op op, const MapWith& map)
{
    using Op = isa::Vector::Op;
    using V = Lanes<float>;
    using D = Tag<float>;
    switch (op) {
    case Op::Abs: return map([](V a) HWY_ATTR { return hn::Abs(a); });
    case Op::Sqrt: return map([](V a) HWY_ATTR { return hn::Sqrt(a); });
    case Op::Exp: return map([](V a) HWY_ATTR { return Exp(D(), a); });
    case Op::Ln: return map([](V a) HWY_ATTR { return Log(D(), a); });
    case Op::Relu: return map([](V a) HWY_ATTR { return hn::IfThenZeroElse(a <= Splat(0.0F), a); });
    case Op::Add: return map([](V a, V b) HWY_ATTR { return a + b; });
    case Op::Sub: return map([](V a, V b) HWY_ATTR { return a - b; });
    case Op::Mul:
    case Op::MulWide: return map([](V a, V b) HWY_ATTR { return a * b; });
    case Op::Div: return map([](V a, V b) HWY_ATTR { return a / b; });
    case Op::Min: return map([](V a, V b) HWY_ATTR { return hn::Neg(Greater(hn::Neg(a), hn::Neg(b))); });
    case Op::Max: return map([](V a, V b) HWY_ATTR { return Greater(a, b); });
    case Op::AbsSub: return map([](V a, V b) HWY_ATTR { return hn::Abs(a - b); });
    case Op::Prelu: return map([](V a, V b) HWY_ATTR { return hn::IfThenElse(a > Splat(0.0F), a, a * b); });
    case Op::ExpSub: return map([](V a, V b) HWY_ATTR { return Exp(D(), a - b); });
    case Op::Madd: return map([](V a, V b, V old) HWY_ATTR { return hn::MulAdd(old, a, b); });
    case Op::Axpy: return map([](V a, V b, V old) HWY_ATTR { return hn::MulAdd(a, b, old); });
    default: return map([](V a) HWY_ATTR { return a; });
    }
}

inline void ComputeFloats(isa::Vector::Op op, const Operands& operands)
{
    WithFloatFunction(op, [&](const auto& function) HWY_ATTR { Map<float>(operands, function); });
}

// A double holds the quotient of two 32-bit integers closely enough to truncate it.
template <class V>
HWY_INLINE V Quotient(V a, V b)
{
    const auto real = [](V whole) HWY_ATTR { return hn::ConvertTo(Tag<double>(), As<int64_t>(whole)); };
    const auto zero = b == hn::Zero(hn::DFromV<V>());
    const V divisor = hn::IfThenElse(zero, hn::Set(hn::DFromV<V>(), 1), b);
    return hn::IfThenZeroElse(zero,
                              hn::BitCast(hn::DFromV<V>(), hn::ConvertTo(Tag<int64_t>(), real(a) / real(divisor))));
}

// The lanes hold elements of `bits` bits, sign- or zero-extended. Div needs 64-bit lanes and narrower elements.
template <class Lane>
void ComputeIntegers(isa::Vector::Op op, const Operands& operands, uint32_t bits)
{
    using Op = isa::Vector::Op;
    using V = Lanes<Lane>;
    using Unsigned = std::make_unsigned_t<Lane>;
    const auto map = [&](const auto& function) HWY_ATTR { Map<Lane>(operands, function); };
    const V zero = Splat<Lane>(0);
    const auto times = [](V a, V b) HWY_ATTR { return As<Lane>(As<Unsigned>(a) * As<Unsigned>(b)); };

    // A lane cannot be shifted by its whole width at once.
    const auto inTwoSteps = [&](auto shift) HWY_ATTR {
        map([=](V a, V b) HWY_ATTR {
            const auto count = hn::Min(As<Unsigned>(b), Splat<Unsigned>(bits));
            const auto half = hn::ShiftRight<1>(count);
            return shift(shift(a, As<Lane>(half)), As<Lane>(count - half));
        });
    };
    switch (op) {
    case Op::Not: return map([](V a) HWY_ATTR { return hn::Not(a); });
    case Op::Abs: return map([=](V a) HWY_ATTR { return hn::IfThenElse(a < zero, zero - a, a); });
    case Op::Relu: return map([=](V a) HWY_ATTR { return hn::Max(a, zero); });
    case Op::Add: return map([](V a, V b) HWY_ATTR { return a + b; });
    case Op::Sub: return map([](V a, V b) HWY_ATTR { return a - b; });
    case Op::Mul:
    case Op::MulWide: return map(times);
    case Op::Div: return map([](V a, V b) HWY_ATTR { return Quotient(a, b); });
    case Op::Min: return map([](V a, V b) HWY_ATTR { return hn::Min(a, b); });
    case Op::Max: return map([](V a, V b) HWY_ATTR { return hn::Max(a, b); });
    case Op::And: return map([](V a, V b) HWY_ATTR { return a & b; });
    case Op::Or: return map([](V a, V b) HWY_ATTR { return a | b; });
    case Op::Xor: return map([](V a, V b) HWY_ATTR { return a ^ b; });
    case Op::ShiftLeft: return inTwoSteps([](V a, V count) HWY_ATTR { return a << count; });
    case Op::ShiftRight: return inTwoSteps([](V a, V count) HWY_ATTR { return a >> count; });
    case Op::AbsSub: return map([](V a, V b) HWY_ATTR { return hn::Max(a, b) - hn::Min(a, b); });
    case Op::Prelu: return map([=](V a, V b) HWY_ATTR { return hn::IfThenElse(a > zero, a, times(a, b)); });
    case Op::Madd: return map([=](V a, V b, V old) HWY_ATTR { return times(old, a) + b; });
    case Op::Axpy: return map([=](V a, V b, V old) HWY_ATTR { return times(a, b) + old; });
    default: return map([](V a) HWY_ATTR { return a; });
    }
}

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

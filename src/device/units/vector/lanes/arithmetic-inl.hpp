// The lane functions of arithmetic and logic. loops-inl.hpp says what one may have.
#if defined(FRACTILE_LANES_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_ARITHMETIC_INL
#undef FRACTILE_LANES_ARITHMETIC_INL
#else
#define FRACTILE_LANES_ARITHMETIC_INL
#endif

#include <numbers>

#include "device/units/vector/lanes/exp_log-inl.hpp"
#include "device/units/vector/lanes/loops-inl.hpp"
#include "device/units/vector/lanes/rounding-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

HWY_INLINE Complex operator+(Complex a, Complex b) { return {a.real + b.real, a.imag + b.imag}; }
HWY_INLINE Complex operator-(Complex a, Complex b) { return {a.real - b.real, a.imag - b.imag}; }

HWY_INLINE Complex operator*(Complex a, Complex b)
{
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

HWY_INLINE Floats Norm(Complex a) { return a.real * a.real + a.imag * a.imag; }

// clang-format off
struct Bitwise : Function { static constexpr bool kOnBareBits = true; };
struct Clamping : Function { static constexpr bool kClamps = true; };
struct OfNormals : Function { static constexpr bool kFlushesSources = true; };
struct Dividing : Function { static constexpr bool kFlushesSources = true, kFlushesResult = true, kOnDoubles = true; };
struct Shifting : Function { static constexpr bool kOnWords = true; };

struct Not : Bitwise { template <class V> static HWY_INLINE V Of(V a) { return hn::Not(a); } };
struct And : Bitwise { template <class V> static HWY_INLINE V Of(V a, V b) { return a & b; } };
struct Or : Bitwise { template <class V> static HWY_INLINE V Of(V a, V b) { return a | b; } };
struct Xor : Bitwise { template <class V> static HWY_INLINE V Of(V a, V b) { return a ^ b; } };

struct Abs : Function { template <class V> static HWY_INLINE V Of(V a) { return hn::Abs(a); } };
struct Neg : Function { template <class V> static HWY_INLINE V Of(V a) { return hn::Neg(a); } };
struct Add : Clamping { template <class V> static HWY_INLINE V Of(V a, V b) { return a + b; } };
struct Sub : Clamping { template <class V> static HWY_INLINE V Of(V a, V b) { return a - b; } };
struct Mul : Clamping { template <class V> static HWY_INLINE V Of(V a, V b) { return a * b; } };
struct AbsSub : Function { template <class V> static HWY_INLINE V Of(V a, V b) { return hn::Abs(a - b); } };
struct Modulus : Function { static HWY_INLINE Floats Of(Complex a) { return hn::Sqrt(Norm(a)); } };

struct Sqrt : OfNormals { static HWY_INLINE Floats Of(Floats a) { return hn::Sqrt(a); } };
struct Ln : OfNormals { static HWY_INLINE Floats Of(Floats a) { return SplitLogarithm(a).Natural(); } };
// clang-format on

// e^a, or e^(a - b). It has a loop of its own, which takes four vectors at once.
template <bool kSubtracts>
struct Exponential : Function {
    template <DataType kDst, DataType kSrc>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        constexpr size_t kN = kLanes<float>;
        const Flusher<kDst, true> flush(mode);
        const auto encode = ResultEncoder<kDst>(mode);
        ForSteps<Widths{BitsOf(kDst), BitsOf(kSrc), kSubtracts ? BitsOf(kSrc) : 0}, 4 * kN>(
            &Run<kDst, kSrc>, {dst, a, b, extra, count, mode},
            [&](uint8_t* to, const uint8_t* left, const uint8_t* right, uint8_t*) FRACTILE_INLINE_LAMBDA {
                Several<4> x;
                Each<4>([&](size_t i) FRACTILE_INLINE_LAMBDA {
                    const size_t at = i * kN * kBytes<kSrc>;
                    x[i] = kSubtracts ? LoadFloats<kSrc>(left + at) - LoadFloats<kSrc>(right + at)
                                      : LoadFloats<kSrc>(left + at);
                });
                if (HWY_LIKELY(AllBelow(kModerateExponent, x))) {
                    ExponentiateModerate(x);
                    if constexpr (kDst == DataType::Float) {
                        return Each<4>([&](size_t i)
                                           FRACTILE_INLINE_LAMBDA { Put(to + i * kN * sizeof(float), x[i]); });
                    }
                } else {
                    Exponentiate(x);
                }
                encode(to, flush(x[0]), flush(x[1]));
                encode(to + 2 * kN * kBytes<kDst>, flush(x[2]), flush(x[3]));
            });
    }
};
using Exp = Exponential<false>;
using ExpSub = Exponential<true>;

struct Log2 : OfNormals {
    static HWY_INLINE Floats Of(Floats a) { return SplitLogarithm(a).ToBase(std::numbers::log2e, 1); }
};

struct Log10 : OfNormals {
    static HWY_INLINE Floats Of(Floats a)
    {
        return SplitLogarithm(a).ToBase(std::numbers::log10e, std::numbers::ln2 * std::numbers::log10e);
    }
};

// One step of Newton's method mends the two roundings. At 0 and inf the step is NaN, and is not taken.
struct Rsqrt : OfNormals {
    static HWY_INLINE Floats Of(Floats a)
    {
        const Floats guess = Splat(1.0F) / hn::Sqrt(a);
        const Floats root = a * guess;
        const Floats lost = Fused(a, guess, hn::Neg(root));
        const Floats error = Fused(hn::Neg(lost), guess, Fused(hn::Neg(root), guess, Splat(1.0F)));
        return hn::IfThenElse(hn::IsNaN(error), guess, Fused(guess * Splat(0.5F), error, guess));
    }
};

// Among floats NaN wins, and -0 is less than +0, whatever the processor's own maximum does.
struct Max : Function {
    template <class V>
    static HWY_INLINE V Of(V a, V b)
    {
        if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
            return hn::IfThenElse(hn::Or(hn::IsNaN(a), a > b), a, hn::IfThenElse(a == b, a & b, b));
        } else {
            return hn::Max(a, b);
        }
    }
};

struct Min : Function {
    template <class V>
    static HWY_INLINE V Of(V a, V b)
    {
        if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
            return hn::IfThenElse(hn::Or(hn::IsNaN(a), a < b), a, hn::IfThenElse(a == b, a | b, b));
        } else {
            return hn::Min(a, b);
        }
    }
};

struct Relu : Function {
    template <class V>
    static HWY_INLINE V Of(V a)
    {
        if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
            return hn::IfThenZeroElse(a <= Like(a, 0), a);
        } else {
            return hn::Max(a, Like(a, 0));
        }
    }
};

// The sign bit decides: +0 is left alone, and -0 is scaled.
struct Prelu : Function {
    static HWY_INLINE Floats Of(Floats a, Floats b)
    {
        return hn::IfThenElse(hn::RebindMask(Tag<float>(), As<int32_t>(a) < Splat(0)), a * b, a);
    }
};

// clang-format off
struct AddRelu : Clamping { template <class V> static HWY_INLINE V Of(V a, V b) { return Relu::Of(a + b); } };
struct SubRelu : Clamping { template <class V> static HWY_INLINE V Of(V a, V b) { return Relu::Of(a - b); } };
// clang-format on

// Integers are truncated, and division by zero gives 0.
struct Div : Dividing {
    static HWY_INLINE Floats Of(Floats a, Floats b) { return a / b; }

    static HWY_INLINE Doubles Of(Doubles a, Doubles b) { return hn::IfThenZeroElse(b == Like(b, 0), hn::Trunc(a / b)); }

    static HWY_INLINE Complex Of(Complex a, Complex b)
    {
        const Complex product = a * Complex{b.real, hn::Neg(b.imag)};
        return {product.real / Norm(b), product.imag / Norm(b)};
    }

    // Two estimates in doubles, each a little too low, leave at most 1 to add.
    static HWY_INLINE Lanes<uint64_t> Of(Lanes<uint64_t> a, Lanes<uint64_t> b)
    {
        const auto one = Like(b, 1);
        const auto divisor = hn::Max(b, one);
        const Doubles inverse = Splat(1 - 0x1p-49) / hn::ConvertTo(Tag<double>(), divisor);
        const auto estimate = [](Lanes<uint64_t> dividend, Doubles factor) FRACTILE_INLINE_LAMBDA {
            return As<uint64_t>(hn::ConvertTo(Tag<int64_t>(), hn::ConvertTo(Tag<double>(), dividend) * factor));
        };
        auto quotient = hn::ShiftLeft<1>(estimate(a, inverse * Splat(0.5)));
        quotient = quotient + estimate(a - quotient * divisor, inverse);
        quotient = quotient + hn::IfThenZeroElse(a - quotient * divisor < divisor, one);
        return hn::IfThenZeroElse(b == Like(b, 0), quotient);
    }

    static HWY_INLINE Lanes<int64_t> Of(Lanes<int64_t> a, Lanes<int64_t> b)
    {
        const auto negative = hn::BroadcastSignBit(a ^ b);
        return (As<int64_t>(Of(As<uint64_t>(hn::Abs(a)), As<uint64_t>(hn::Abs(b)))) ^ negative) - negative;
    }
};

// clang-format off
struct Reciprocal : Dividing { template <class V> static HWY_INLINE V Of(V a) { return Div::Of(Like(a, 1), a); } };
// clang-format on

// a * b + addend, rounded once. A float that will be rounded again to 16 bits is rounded to odd, so that the second
// rounding finds what one alone would.
template <DataType kType, class V>
HWY_INLINE V MultiplyAdd(V a, V b, V addend)
{
    if constexpr (IsInteger(kType)) {
        return a * b + addend;
    } else if constexpr (kType == DataType::Float) {
        return Fused(a, b, addend);
    } else {
        const V product = a * b;
        const V sum = Fused(a, b, addend);
        const V taken = sum - product;
        return Rerounded(sum, (product - (sum - taken)) + (addend - taken), Rounding::Odd);
    }
}

// A negative count shifts every bit out, as one of the width or more does.
template <DataType kType, class V, class Shift>
HWY_INLINE V Shifted(V a, V b, const Shift& shift)
{
    using Unsigned = hwy::MakeUnsigned<hn::TFromV<V>>;
    const auto count = hn::Min(As<Unsigned>(b), Splat<Unsigned>(BitsOf(kType)));
    const auto half = hn::ShiftRight<1>(count); // a lane cannot be shifted by its whole width at once
    return shift(shift(a, As<hn::TFromV<V>>(half)), As<hn::TFromV<V>>(count - half));
}

// The manual has a signed element keep its sign, but operators shift a narrower number's sign into that bit.
struct ShiftLeft : Shifting {
    template <DataType kType, class V>
    static HWY_INLINE V Of(Type<kType> /*type*/, V a, V b)
    {
        return Shifted<kType>(a, b, [](V value, V count) FRACTILE_INLINE_LAMBDA { return value << count; });
    }
};

struct ShiftRight : Shifting {
    template <DataType kType, class V>
    static HWY_INLINE V Of(Type<kType> /*type*/, V a, V b)
    {
        return Shifted<kType>(a, b, [](V value, V count) FRACTILE_INLINE_LAMBDA { return value >> count; });
    }
};

// Adds the last bit that was shifted out.
struct ShiftRightRounding : Shifting {
    template <DataType kType, class V>
    static HWY_INLINE V Of(Type<kType> type, V a, V b)
    {
        const V one = Like(a, 1);
        return ShiftRight::Of(type, a, b) + hn::IfThenZeroElse(b == Like(b, 0), ShiftRight::Of(type, a, b - one) & one);
    }
};

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Rounding of floats and doubles within their own format.
#if defined(FRACTILE_LANES_ROUNDING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_ROUNDING_INL
#undef FRACTILE_LANES_ROUNDING_INL
#else
#define FRACTILE_LANES_ROUNDING_INL
#endif

#include "device/units/vector/lanes/elements-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

// To a whole number.
template <class V>
HWY_INLINE V Whole(V value, Rounding rounding)
{
    if (HWY_LIKELY(rounding == Rounding::NearestEven)) {
        return NearestEven(value);
    }
    switch (rounding) {
    case Rounding::Floor: return hn::Floor(value);
    case Rounding::Ceil: return hn::Ceil(value);
    case Rounding::Truncate: return hn::Trunc(value);
    default: break;
    }
    const V magnitude = hn::Abs(value);
    const V below = hn::Trunc(magnitude);
    return hn::CopySignToAbs(below + hn::IfThenElseZero(magnitude - below >= Like(value, 0.5), Like(value, 1)), value);
}

// Rounds nearest + error, of which `nearest` is the rounding to nearest even. An error that is NaN counts as none.
template <class V>
HWY_INLINE V Rerounded(V nearest, V error, Rounding rounding)
{
    using Real = hn::TFromV<V>;
    using Word = hwy::MakeSigned<Real>;
    const auto bits = As<Word>(nearest);
    const auto minusOneIf = [](auto mask) HWY_ATTR { return As<Word>(hn::VecFromMask(Tag<Real>(), mask)); };
    const V zero = Like(error, 0);
    const V outwards = error ^ (nearest & hn::SignBit(Tag<Real>()));
    const auto truncated = bits + minusOneIf(outwards < zero);
    const auto inexact = minusOneIf(hn::Abs(error) > zero);
    const auto negative = minusOneIf(nearest < zero);
    switch (rounding) {
    case Rounding::NearestEven: return nearest;
    case Rounding::Floor: return As<Real>(truncated - (inexact & negative));
    case Rounding::Ceil: return As<Real>(truncated - hn::AndNot(negative, inexact));
    case Rounding::Truncate: return As<Real>(truncated);
    case Rounding::Odd: return As<Real>(truncated | (inexact & Like(bits, 1)));
    default: return As<Real>(bits - minusOneIf(error + error == As<Real>(bits + Like(bits, 1)) - nearest));
    }
}

// Signed integers to the floats of their width.
template <class V>
HWY_INLINE auto RealsOf(V integers, Rounding rounding)
{
    const Tag<hwy::MakeFloat<hn::TFromV<V>>> reals;
    if (rounding == Rounding::NearestEven && sizeof(hn::TFromV<V>) == 4) {
        return hn::ConvertTo(reals, integers);
    }
    const V lowBits = Like(integers, 0xFFF);
    const auto high = hn::ConvertTo(reals, hn::AndNot(lowBits, integers));
    const auto low = hn::ConvertTo(reals, integers & lowBits);
    const auto sum = high + low;
    return Rerounded(sum, high - sum + low, rounding);
}

// Whole numbers to signed lanes of their own width, within limits. NaN gives 0, and inf the nearest limit.
// So does any other number that is out of range if `clamps`, and otherwise the lane has its low bits.
template <class Integer, class V>
HWY_INLINE auto IntegersOf(V whole, Integer least, Integer greatest, bool clamps)
{
    using Real = hn::TFromV<V>;
    constexpr Real kSignValue = -static_cast<Real>(std::numeric_limits<Integer>::min());
    constexpr Real kBelowSign = kSignValue * (1 - std::numeric_limits<Real>::epsilon() / 2);
    const V number = hn::IfThenZeroElse(hn::IsNaN(whole), whole);
    const auto held = hn::ConvertTo(Tag<Integer>(), hn::Clamp(number, Splat(-kSignValue), Splat(kBelowSign)));
    const auto tooLarge = hn::RebindMask(Tag<Integer>(), number >= Splat(kSignValue));
    const auto clamped = hn::IfThenElse(tooLarge, Splat(greatest), hn::Clamp(held, Splat(least), Splat(greatest)));
    if (HWY_LIKELY(clamps)) {
        return clamped;
    }
    const auto finite = hn::IsFinite(number);
    const V source = hn::IfThenElseZero(finite, number);
    const V rest = source - hn::Trunc(source * Splat(1 / (2 * kSignValue))) * Splat(2 * kSignValue);
    const V turn = hn::IfThenElseZero(hn::Or(rest >= Splat(kSignValue), rest < Splat(-kSignValue)),
                                      hn::CopySignToAbs(Splat(2 * kSignValue), rest));
    return hn::IfThenElse(hn::RebindMask(Tag<Integer>(), finite), hn::ConvertTo(Tag<Integer>(), rest - turn), clamped);
}

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// From elements in memory to lanes and back. InstructionSet::Reference runs the lane functions on Highway's one-lane
// target, and all that this target lacks or gets wrong is made up for here.
#if defined(FRACTILE_LANES_ELEMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_ELEMENTS_INL
#undef FRACTILE_LANES_ELEMENTS_INL
#else
#define FRACTILE_LANES_ELEMENTS_INL
#endif

#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#include <fractile/numeric/codec.hpp>

#include "device/units/elements.hpp"
#include "device/units/simd/vectors-inl.hpp"
#if FRACTILE_SIMD_TARGET
#include "device/units/simd/encoders-inl.hpp"
#endif

#define FRACTILE_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace simd = units::HWY_NAMESPACE;
using simd::As;
using simd::Lanes;
using simd::Splat;
using simd::Tag;
using Floats = Lanes<float>;
using Doubles = Lanes<double>;

template <class Lane>
inline constexpr size_t kLanes = hn::MaxLanes(Tag<Lane>());

template <DataType kType>
inline constexpr size_t kBytes = BitsOf(kType) / 8;

template <DataType kType>
using BitsType = hwy::UnsignedFromSize<kBytes<kType>>;
template <DataType kType>
using IntegerType = std::conditional_t<IsSignedInteger(kType), hwy::SignedFromSize<kBytes<kType>>, BitsType<kType>>;

// Several vectors that take each step together. A processor finds little to do at once in a single chain of products.
// They change in place, since g++ copies a struct of vectors through memory.
template <size_t kCount, class Lane = float>
using Several = Lanes<Lane>[kCount];

// step(0), step(1), ...
template <size_t kCount, class Step>
HWY_INLINE void Each(const Step& step)
{
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) FRACTILE_INLINE_LAMBDA { (step(kIndex), ...); }
    (std::make_index_sequence<kCount>());
}

// 1.5 * 2^23 for float. Adding it to a small number rounds that to a whole number, and leaves it in the low bits.
template <class Real>
inline constexpr Real kRounder = Real{1.5} / std::numeric_limits<Real>::epsilon();

// Whether no lane is NaN, or as large as `limit` in magnitude.
template <class Real, size_t kCount>
HWY_INLINE bool AllBelow(Real limit, const Several<kCount, Real>& values)
{
    using Word = hwy::MakeSigned<Real>;
    const auto magnitudeBits = Splat(std::numeric_limits<Word>::max());
    auto greatest = As<Word>(values[0]) & magnitudeBits;
    Each<kCount - 1>([&](size_t i) FRACTILE_INLINE_LAMBDA {
        greatest = hn::Max(greatest, As<Word>(values[i + 1]) & magnitudeBits);
    });
    return hn::AllTrue(Tag<Word>(), greatest < As<Word>(Splat(limit)));
}

// A vector like `like` with `value` in every lane.
template <class V>
HWY_INLINE V Like(V /*like*/, hn::TFromV<V> value)
{
    return hn::Set(hn::DFromV<V>(), value);
}

#if FRACTILE_SIMD_TARGET

template <class D>
HWY_INLINE hn::Vec<D> Get(D /*tag*/, const uint8_t* src)
{
    return simd::Get<hn::TFromD<D>, D>(src);
}

using simd::Put;

HWY_INLINE Floats LoadHalves(const uint8_t* src) { return simd::GetWidened<float, hwy::float16_t>(src); }
HWY_INLINE Floats Fused(Floats a, Floats b, Floats addend) { return hn::MulAdd(a, b, addend); }

template <class V>
HWY_INLINE V NearestEven(V value)
{
    return hn::Round(value);
}

// One sum tells that neither vector has a NaN to be replaced.
struct FloatEncoder {
    HWY_INLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        if (HWY_UNLIKELY(!hn::AllFalse(Tag<float>(), hn::IsNaN(first + second)))) {
            return simd::FloatEncoder()(dst, first, second);
        }
        Put(dst, first);
        Put(dst + simd::kVectorBytes, second);
    }
};

// An encoder stores two vectors of floats as elements of its type.
template <DataType kType>
HWY_INLINE auto NearestEncoder(Saturation saturation)
{
    if constexpr (kType == DataType::Float) {
        return FloatEncoder();
    } else {
        return simd::NearestEncoder<kType>(saturation);
    }
}

// A 4-bit element takes a byte.
template <DataType kType>
HWY_INLINE auto Encoder(Rounding rounding, Saturation saturation)
{
    if constexpr (kType == DataType::HiFloat8) {
        return simd::HiFloat8Encoder(rounding, saturation);
    } else if constexpr (kType == DataType::Fp8E8M0) {
        return simd::EncoderOf<uint8_t, simd::ExponentCodes>();
    } else {
        using Code = std::conditional_t<BitsOf(kType) == 16, uint16_t, uint8_t>;
        return simd::EncoderOf<Code, simd::RoundedCodes>{{FormatOf(kType), rounding, saturation}};
    }
}

template <DataType kType>
HWY_INLINE Lanes<uint64_t> CodesOf(Doubles value, Rounding rounding, Saturation saturation)
{
    return simd::RoundedCodes{FormatOf(kType), rounding, saturation}(value);
}

#else

template <class D>
HWY_INLINE hn::Vec<D> Get(D /*tag*/, const uint8_t* src)
{
    hn::Vec<D> vector;
    std::memcpy(&vector.raw, src, sizeof vector.raw);
    return vector;
}

template <class V>
HWY_INLINE void Put(uint8_t* dst, V vector)
{
    std::memcpy(dst, &vector.raw, sizeof vector.raw);
}

HWY_NOINLINE inline Floats LoadHalves(const uint8_t* src)
{
    return Splat(Decode(DataType::Half, Get(Tag<uint16_t>(), src).raw));
}

HWY_INLINE Floats Fused(Floats a, Floats b, Floats addend) { return Splat(std::fma(a.raw, b.raw, addend.raw)); }

template <class V>
HWY_INLINE V NearestEven(V value)
{
    return Splat(std::nearbyint(value.raw));
}

struct CodecEncoder {
    DataType type;
    Rounding rounding;
    Saturation saturation;

    HWY_NOINLINE void operator()(uint8_t* dst, Floats first, Floats second) const
    {
        const uint32_t bits = HWY_MAX(BitsOf(type), 8);
        units::WriteElement(dst, 0, bits, Encode(type, first.raw, rounding, saturation));
        units::WriteElement(dst, 1, bits, Encode(type, second.raw, rounding, saturation));
    }
};

template <DataType kType>
HWY_INLINE CodecEncoder Encoder(Rounding rounding, Saturation saturation)
{
    return {kType, rounding, saturation};
}

template <DataType kType>
HWY_INLINE CodecEncoder NearestEncoder(Saturation saturation)
{
    return {kType, Rounding::NearestEven, saturation};
}

template <DataType kType>
HWY_INLINE Lanes<uint64_t> CodesOf(Doubles value, Rounding rounding, Saturation saturation)
{
    return Splat<uint64_t>(Encode(kType, value.raw, rounding, saturation));
}

#endif

// As many elements as a vector has lanes, which may be wider than they are.
template <class Lane, class Element>
HWY_INLINE Lanes<Lane> LoadWidened(const uint8_t* src)
{
    const auto elements = Get(hn::Rebind<Element, Tag<Lane>>(), src);
    if constexpr (sizeof(Element) == sizeof(Lane)) {
        return As<Lane>(elements);
    } else if constexpr (sizeof(Element) < 4 && sizeof(Lane) == 8) {
        return hn::PromoteTo(Tag<Lane>(), hn::PromoteTo(hn::Rebind<int32_t, Tag<Lane>>(), elements));
    } else {
        using Wide = std::conditional_t<std::is_unsigned_v<Element>, hwy::MakeUnsigned<Lane>, Lane>;
        return As<Lane>(hn::PromoteTo(Tag<Wide>(), elements));
    }
}

// The low bits of each lane.
template <class Element, class V>
HWY_INLINE void StoreNarrowed(uint8_t* dst, V vector)
{
    if constexpr (sizeof(Element) == sizeof(hn::TFromV<V>)) {
        Put(dst, vector);
    } else {
        const hn::RebindToUnsigned<hn::DFromV<V>> wide;
        Put(dst, hn::TruncateTo(hn::Rebind<hwy::MakeUnsigned<Element>, decltype(wide)>(), hn::BitCast(wide, vector)));
    }
}

// Exactly. A 4-bit element takes a byte.
template <DataType kType>
HWY_INLINE Floats LoadFloats(const uint8_t* src)
{
    if constexpr (kType == DataType::Float) {
        return Get(Tag<float>(), src);
    } else if constexpr (kType == DataType::Half) {
        return LoadHalves(src);
    } else if constexpr (kType == DataType::BFloat16) {
        return As<float>(hn::ShiftLeft<16>(LoadWidened<uint32_t, uint16_t>(src)));
    } else if constexpr (IsInteger(kType)) {
        static_assert(BitsOf(kType) <= 16);
        return hn::ConvertTo(Tag<float>(), LoadWidened<int32_t, IntegerType<kType>>(src));
    } else {
        return hn::GatherIndex(Tag<float>(), units::kValuesOf<kType>.data(), LoadWidened<int32_t, uint8_t>(src));
    }
}

// Exactly, from double, float or integers of at most 32 bits.
template <DataType kType>
HWY_INLINE Doubles LoadDoubles(const uint8_t* src)
{
    if constexpr (kType == DataType::Double || kType == DataType::Float) {
        return LoadWidened<double, std::conditional_t<kType == DataType::Float, float, double>>(src);
    } else {
        const Doubles rounder = Splat(kRounder<double>);
        return As<double>(LoadWidened<int64_t, IntegerType<kType>>(src) + As<int64_t>(rounder)) - rounder;
    }
}

// Rounds to nearest even, and keeps the low bits.
template <class Element>
HWY_INLINE void StoreWhole(uint8_t* dst, Doubles value)
{
    StoreNarrowed<Element>(dst, As<uint64_t>(value + Splat(kRounder<double>)));
}

// A bit for each lane, from the low end.
template <class D>
HWY_INLINE uint64_t BitsOfMask(D tag, hn::Mask<D> mask)
{
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
}

template <class D>
HWY_INLINE hn::Mask<D> MaskOfBits(D tag, uint64_t bits)
{
    return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

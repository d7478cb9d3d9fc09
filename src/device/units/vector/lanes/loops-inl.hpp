// Makes a Loop of a lane function: picks the lanes for the element type, and applies the modes.
#if defined(FRACTILE_LANES_LOOPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_LOOPS_INL
#undef FRACTILE_LANES_LOOPS_INL
#else
#define FRACTILE_LANES_LOOPS_INL
#endif

#include <type_traits>

#include "device/units/vector/lanes/elements-inl.hpp"
#include "device/units/vector/lanes/steps.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

// The arguments of a Loop.
struct Call {
    void* dst;
    const void* a;
    const void* b;
    void* extra;
    size_t count;
    Mode mode;
};

// The loops of AVX-512 are given only multiples of this.
inline constexpr size_t kWideStep = 64;

// Calls step(dst, a, b, extra) for every kStep elements. `self` is the Loop that does so, and gets any that are left.
template <Widths kWidths, size_t kStep, bool kTakesScalar = kWidths.b != 0, class Step>
HWY_INLINE void ForSteps([[maybe_unused]] Loop self, const Call& call, const Step& step)
{
#if HWY_TARGET == HWY_AVX3
    static_assert(kWideStep % kStep == 0 && kChunk % kWideStep == 0);
#else
    static_assert(kStep * HWY_MAX(kWidths.dst, kWidths.a) <= 8 * kLargestStepBytes);
    if (HWY_UNLIKELY(call.count % kStep != 0)) {
        return RunRagged(call.dst, call.a, call.b, call.extra, call.count, call.mode, self, kWidths, kStep);
    }
#endif
    auto* dst = static_cast<uint8_t*>(call.dst);
    const auto* a = static_cast<const uint8_t*>(call.a);
    const auto* b = static_cast<const uint8_t*>(call.b);
    auto* extra = static_cast<uint8_t*>(call.extra);
    size_t aStep = kStep * kWidths.a / 8;
    size_t bStep = kStep * kWidths.b / 8;

    // A scalar is a source that stays in place.
    uint8_t repeated[HWY_MAX(kStep * kWidths.a / 8, kLanes<uint8_t>)];
    if constexpr (kTakesScalar) {
        if (call.mode.scalar != vector::Scalar::None) {
            const bool first = call.mode.scalar == vector::Scalar::First;
            hwy::UnsignedFromSize<kWidths.a / 8> scalar;
            std::memcpy(&scalar, first ? a : b, sizeof scalar);
            for (size_t at = 0; at < kStep; at += kLanes<decltype(scalar)>) {
                Put(repeated + at * sizeof scalar, Splat(scalar));
            }
            a = first ? repeated : a;
            b = first ? b : repeated;
            aStep = first ? 0 : aStep;
            bStep = first ? bStep : 0;
        }
    }
    for (const uint8_t* end = dst + call.count * kWidths.dst / 8; dst != end; dst += kStep * kWidths.dst / 8) {
        step(dst, a, b, extra);
        a += aStep;
        b += bStep;
        extra += kStep * kWidths.extra / 8;
    }
}

// The base of every lane function, with its defaults. Beside these a lane function has either
//   Of(a), Of(a, b) or Of(a, b, old dst) on vectors, with a leading Type<dst> if it needs the element type; or
//   Run<dst, src>, which is a whole Loop.
struct Function {
    static constexpr bool kOnBareBits = false;     // so it takes every type, as the unsigned integer of that width
    static constexpr bool kClamps = false;         // it obeys Mode::clampsIntegers, for elements of at most 32 bits
    static constexpr bool kFlushesSources = false; // it obeys Mode::flushesSubnormals
    static constexpr bool kFlushesResult = false;
    static constexpr bool kOnDoubles = false; // integers of at most 32 bits are given to it as doubles
    static constexpr bool kOnWords = false;   // narrower integers are widened to 32 bits for it
};

template <DataType kType>
struct Type {
};

// The parts of complex numbers.
struct Complex {
    Floats real;
    Floats imag;
};

constexpr bool IsComplex(DataType type) { return type == DataType::Complex32 || type == DataType::Complex64; }

constexpr DataType PartOf(DataType type)
{
    return type == DataType::Complex32 ? DataType::Half : (type == DataType::Complex64 ? DataType::Float : type);
}

template <class F, DataType kType, class... V>
HWY_INLINE auto Apply(V... operands)
{
    if constexpr (requires { F::Of(Type<kType>(), operands...); }) {
        return F::Of(Type<kType>(), operands...);
    } else {
        return F::Of(operands...);
    }
}

template <class F, class... V>
concept Takes = requires(V... operands)
{
    F::Of(operands...);
}
|| requires(V... operands) { F::Of(Type<DataType::Int32>(), operands...); };

// How many operands F has, the third being what dst held.
template <class F, class V>
inline constexpr int kArity = Takes<F, V> ? 1 : (Takes<F, V, V> ? 2 : 3);

template <class F, class V, DataType kDst, DataType kSrc>
inline constexpr Widths kWidthsOf = {BitsOf(kDst), BitsOf(kSrc), kArity<F, V> > 1 ? BitsOf(kSrc) : 0,
                                     kArity<F, V> > 2 ? BitsOf(kDst) : 0};

// F of the vectors that `load` and `loadOld` find at these places.
template <class F, DataType kDst, class Load, class LoadOld>
HWY_INLINE auto ApplyAt(const Load& load, const LoadOld& loadOld, const uint8_t* a, const uint8_t* b,
                        const uint8_t* old)
{
    constexpr int kOperands = kArity<F, decltype(load(a))>;
    if constexpr (kOperands == 1) {
        return Apply<F, kDst>(load(a));
    } else if constexpr (kOperands == 2) {
        return Apply<F, kDst>(load(a), load(b));
    } else {
        return Apply<F, kDst>(load(a), load(b), loadOld(old));
    }
}

// Takes values below the type's least normal one, or that would round to one below, for zeros.
template <DataType kType, bool kApplies>
class Flusher {
public:
    HWY_INLINE explicit Flusher(Mode mode) : least_(Splat(mode.flushesSubnormals ? kLeast : 0.0F)) {}

    HWY_INLINE Floats operator()(Floats value) const
    {
        return kApplies ? value ^ hn::IfThenElseZero(hn::Abs(value) < least_, hn::Abs(value)) : value;
    }

private:
    static constexpr float kLeast = kType == DataType::Half ? 0x1p-14F - 0x1p-25F : 0x1p-126F;
    Floats least_;
};

template <DataType kType>
HWY_INLINE auto ResultEncoder(Mode mode)
{
    return NearestEncoder<kType>(kType == DataType::Half && mode.saturatesHalf ? Saturation::On : Saturation::Off);
}

// half and bfloat16_t are computed as float, and rounded once more. For the four basic operations and the square root
// that gives what one rounding would.
template <class F, DataType kDst, DataType kSrc>
HWY_INLINE void MapFloats(Loop self, const Call& call)
{
    constexpr Widths kWidths = kWidthsOf<F, Floats, kDst, kSrc>;
    constexpr size_t kN = kLanes<float>;
    const Flusher<kSrc, F::kFlushesSources> flushSource(call.mode);
    const Flusher<kDst, F::kFlushesResult> flushResult(call.mode);
    const auto encode = ResultEncoder<kDst>(call.mode);
    const auto load = [&](const uint8_t* src) FRACTILE_INLINE_LAMBDA { return flushSource(LoadFloats<kSrc>(src)); };
    const auto loadOld = [](const uint8_t* src) FRACTILE_INLINE_LAMBDA { return LoadFloats<kDst>(src); };
    ForSteps<kWidths, 2 * kN>(
        self, call, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, const uint8_t* old) FRACTILE_INLINE_LAMBDA {
            const Floats first = ApplyAt<F, kDst>(load, loadOld, a, b, old);
            const Floats second = ApplyAt<F, kDst>(load, loadOld, a + kN * kWidths.a / 8, b + kN * kWidths.b / 8,
                                                   old + kN * kWidths.extra / 8);
            encode(dst, flushResult(first), flushResult(second));
        });
}

template <DataType kType>
HWY_INLINE Complex LoadComplex(const uint8_t* src)
{
    constexpr size_t kN = kLanes<float>;
    float parts[2 * kN];
    hn::StoreU(LoadFloats<PartOf(kType)>(src), Tag<float>(), parts);
    hn::StoreU(LoadFloats<PartOf(kType)>(src + kN * kBytes<PartOf(kType)>), Tag<float>(), parts + kN);
    Complex numbers = {Splat(0.0F), Splat(0.0F)};
    hn::LoadInterleaved2(Tag<float>(), parts, numbers.real, numbers.imag);
    return numbers;
}

template <class F, DataType kDst, DataType kSrc>
HWY_INLINE void MapComplex(Loop self, const Call& call)
{
    constexpr size_t kN = kLanes<float>;
    const auto encode = ResultEncoder<PartOf(kDst)>(call.mode);
    const auto load = [](const uint8_t* src) FRACTILE_INLINE_LAMBDA { return LoadComplex<kSrc>(src); };
    ForSteps<kWidthsOf<F, Complex, kDst, kSrc>, IsComplex(kDst) ? kN : 2 * kN>(
        self, call, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, const uint8_t* old) FRACTILE_INLINE_LAMBDA {
            const auto result = ApplyAt<F, kDst>(load, load, a, b, old);
            if constexpr (IsComplex(kDst)) {
                float parts[2 * kN];
                hn::StoreInterleaved2(result.real, result.imag, Tag<float>(), parts);
                encode(dst, hn::LoadU(Tag<float>(), parts), hn::LoadU(Tag<float>(), parts + kN));
            } else {
                encode(dst, result, Apply<F, kDst>(load(a + kN * kBytes<kSrc>)));
            }
        });
}

template <class F, DataType kType>
HWY_INLINE void MapIntegers(Loop self, const Call& call)
{
    using Element = IntegerType<kType>;
    using Word = std::conditional_t<std::is_signed_v<Element>, int32_t, uint32_t>;
    using Lane = std::conditional_t<F::kOnWords && sizeof(Element) < 4, Word, Element>;
    const auto load = [](const uint8_t* src) FRACTILE_INLINE_LAMBDA { return LoadWidened<Lane, Element>(src); };
    ForSteps<kWidthsOf<F, Lanes<Lane>, kType, kType>, kLanes<Lane>>(
        self, call, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, const uint8_t* old) FRACTILE_INLINE_LAMBDA {
            StoreNarrowed<Element>(dst, ApplyAt<F, kType>(load, load, a, b, old));
        });
}

// A double holds every sum and product that fits in 32 bits, and a quotient closely enough to truncate it.
template <class F, DataType kType, bool kClamps>
HWY_INLINE void MapIntegersAsDoubles(Loop self, const Call& call)
{
    using Limits = std::numeric_limits<IntegerType<kType>>;
    const auto load = [](const uint8_t* src) FRACTILE_INLINE_LAMBDA { return LoadDoubles<kType>(src); };
    ForSteps<kWidthsOf<F, Doubles, kType, kType>, kLanes<double>>(
        self, call, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, const uint8_t* old) FRACTILE_INLINE_LAMBDA {
            const Doubles result = ApplyAt<F, kType>(load, load, a, b, old);
            StoreWhole<IntegerType<kType>>(
                dst, kClamps ? hn::Clamp(result, Splat<double>(Limits::min()), Splat<double>(Limits::max())) : result);
        });
}

template <class F, DataType kType>
HWY_NOINLINE void MapClamping(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    MapIntegersAsDoubles<F, kType, true>(&MapClamping<F, kType>, {dst, a, b, extra, count, mode});
}

template <class F, DataType kDst, DataType kSrc>
HWY_NOINLINE void Map(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
{
    constexpr Loop kSelf = &Map<F, kDst, kSrc>;
    const Call call = {dst, a, b, extra, count, mode};
    if constexpr (IsComplex(kSrc)) {
        MapComplex<F, kDst, kSrc>(kSelf, call);
    } else if constexpr (!IsInteger(kSrc)) {
        MapFloats<F, kDst, kSrc>(kSelf, call);
    } else if constexpr (F::kOnDoubles && BitsOf(kSrc) <= 32) {
        MapIntegersAsDoubles<F, kSrc, false>(kSelf, call);
    } else {
        if constexpr (F::kClamps && BitsOf(kSrc) <= 32) {
            if (HWY_UNLIKELY(mode.clampsIntegers)) {
                return MapClamping<F, kSrc>(dst, a, b, extra, count, mode);
            }
        }
        MapIntegers<F, kSrc>(kSelf, call);
    }
}

template <class F, DataType kDst, DataType kSrc>
constexpr Loop LoopOf()
{
    if constexpr (requires { &F::template Run<kDst, kSrc>; }) {
        return &F::template Run<kDst, kSrc>;
    } else {
        return &Map<F, kDst, kSrc>;
    }
}

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

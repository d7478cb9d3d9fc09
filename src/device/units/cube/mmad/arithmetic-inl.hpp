// The three ways to multiply packed words: floats, pairs of int16_t and fours of int8_t.
// It is compiled once for each instruction set, so it has no include guard.

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "device/units/cube/mmad/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

// Each arithmetic has:
//   kElements  elements of k in a word
//   kStep      words of k that one call of Add takes from each side
//   kRows      rows of the tallest tile: with one strip on AVX2 and NEON or four on AVX-512, it fills the registers
//   Watch      folds results into one vector, of which IsAlarming tells whether they need a second look

struct FloatArithmetic {
    using Word = float;
    using Tag = hn::ScalableTag<float>;
    using Vector = hn::Vec<Tag>;

    static constexpr size_t kElements = 1;
    static constexpr size_t kStep = 1;
    static constexpr size_t kRows = 6;

    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b) { return hn::MulAdd(a[0], b[0], sum); }

    static HWY_INLINE Vector Watch(Vector watched, Vector result) { return watched + result; }
    static HWY_INLINE bool IsAlarming(Vector watched) { return !hn::AllFalse(Tag(), hn::IsNaN(watched)); }
};

// Integer sums wrap, and Add puts in more than the products. The excess is a term that depends on the row alone, which
// RowExcess returns, plus one that depends on the column alone, which is what Add gives for a row of kZero.
struct IntegerArithmetic {
    using Word = int32_t;
    using Tag = hn::ScalableTag<int32_t>;
    using Vector = hn::Vec<Tag>;

    // One Mmad adds less than 2^26, so a result within 2^30 of zero has not wrapped.
    static HWY_INLINE Vector Watch(Vector watched, Vector result)
    {
        return watched | (result + hn::Set(Tag(), 1 << 30));
    }
    static HWY_INLINE bool IsAlarming(Vector watched) { return !hn::AllFalse(Tag(), watched < hn::Zero(Tag())); }
};

// Winograd's inner product: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. It is exact, unlike vpmaddubsw, which
// saturates, and it moves half the work from the multipliers to the adders, of which a CPU has more.
struct WinogradArithmetic : IntegerArithmetic {
    static constexpr size_t kElements = 2;
    static constexpr size_t kStep = 2;
    static constexpr size_t kRows = 4;
    static constexpr int32_t kZero = 0;
    static constexpr bool kHasRowExcess = true;

    // In each word, the sum of the products of its two halves.
    template <class Words, class Halves>
    static HWY_INLINE hn::Vec<Words> MultiplyPairs(Words tag, Halves x, Halves y)
    {
        auto rest = hn::Zero(tag);
        const auto sums = hn::ReorderWidenMulAccumulate(tag, x, y, hn::Zero(tag), rest);
        return hn::RearrangeToOddPlusEven(sums, rest);
    }

    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b)
    {
        const hn::Repartition<int16_t, Tag> halves;
        return sum + MultiplyPairs(Tag(), hn::BitCast(halves, a[0]) + hn::BitCast(halves, b[1]),
                                   hn::BitCast(halves, a[1]) + hn::BitCast(halves, b[0]));
    }

    static HWY_INLINE int32_t RowExcess(const int32_t* row, size_t words)
    {
        const PackTag<int32_t> tag;
        const hn::Repartition<int16_t, decltype(tag)> halves;
        auto twice = hn::Zero(tag);
        for (size_t w = 0; w < words; w += kPackLanes) {
            const auto a = hn::Load(tag, row + w);
            twice += MultiplyPairs(tag, hn::BitCast(halves, a), hn::BitCast(halves, hn::Shuffle2301(a)));
        }
        return hn::GetLane(hn::SumOfLanes(tag, twice)) / 2;
    }
};

// `Dot` adds to each word the four products of unsigned bytes with signed ones, so A is raised by 128.
template <class Dot>
struct ByteArithmetic : IntegerArithmetic {
    static constexpr size_t kElements = 4;
    static constexpr size_t kStep = 1;
    static constexpr size_t kRows = 6;
    static constexpr auto kZero = static_cast<int32_t>(0x80808080);
    static constexpr bool kHasRowExcess = false;

    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b) { return Dot::Add(sum, a[0], b[0]); }
};

template <class Decode>
struct Raised : Decode {
    using Decode::Decode;

    HWY_INLINE auto operator()(const uint8_t* bytes) const
    {
        return Decode::operator()(bytes) ^ hn::Set(PackTag<int32_t>(), ByteArithmetic<void>::kZero);
    }
};

template <class Decode>
inline constexpr Packers<int32_t> kBytePackers = {PackLeft<Raised<Decode>>, PackRight<Decode>};

#if HWY_ARCH_X86
// Highway 1.0 lacks vpdpbusd. As assembly it needs no compiler target of its own.
struct Vnni {
    using Vector = IntegerArithmetic::Vector;

    static bool IsAvailable()
    {
#if HWY_TARGET == HWY_AVX3
        return __builtin_cpu_supports("avx512vnni");
#else
        static const bool available = [] { // clang 14 has no name for AVX-VNNI
            uint32_t eax = 0, ebx = 0, ecx = 0, edx = 0;
            return __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && (eax & bit_AVXVNNI) != 0;
        }();
        return available;
#endif
    }

    static HWY_INLINE Vector Add(Vector sum, Vector unsignedBytes, Vector signedBytes)
    {
        auto raw = sum.raw;
#if HWY_TARGET == HWY_AVX3
        asm("vpdpbusd %2, %1, %0" : "+v"(raw) : "v"(unsignedBytes.raw), "v"(signedBytes.raw));
#else
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(raw) : "x"(unsignedBytes.raw), "x"(signedBytes.raw));
#endif
        return {raw};
    }
};
#endif

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

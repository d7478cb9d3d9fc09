// The ways to multiply packed words: floats, pairs of bfloat16_t, pairs of int16_t and fours of int8_t.
// It is compiled once for each instruction set, so it has no include guard.

#include "device/units/cube/mmad/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

// Each arithmetic has:
//   kElements  elements of k in a word
//   kStep      words of k that one call of Add takes from each side
//   kRows      rows of the tallest tile: with one strip on AVX2 and NEON, it fills the registers
//   Probe      what JoinProbes gathers from each result, so that one call of NeedsRepair can tell for many results
//              whether a float is inf or NaN, or an integer may have wrapped

struct FloatArithmetic {
    using Word = float;
    using Tag = hn::ScalableTag<float>;
    using Vector = hn::Vec<Tag>;

    static constexpr size_t kElements = 1;
    static constexpr size_t kStep = 1;
    static constexpr size_t kRows = 6;
    static constexpr bool kHasRowExcess = false;
    static constexpr bool kHasColumnExcess = false;

    // Given the choice, g++ puts a sum in the register of a factor, and then has to move or spill it.
    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b)
    {
#if HWY_ARCH_X86
        auto raw = sum.raw;
        asm volatile("vfmadd231ps %2, %1, %0" : "+v"(raw) : "v"(a[0].raw), "v"(b[0].raw));
        return {raw};
#else
        return hn::MulAdd(a[0], b[0], sum);
#endif
    }

    static HWY_INLINE Vector Probe(Vector result) { return result; }
    static HWY_INLINE Vector JoinProbes(Vector probes, Vector more) { return probes + more; }
    static HWY_INLINE bool NeedsRepair(Vector probes) { return !hn::AllTrue(Tag(), hn::IsFinite(probes)); }
};

// `Dot` makes two fused multiply-adds, of the upper halves first, but takes subnormal numbers for zero.
template <class Dot>
struct PairArithmetic : FloatArithmetic {
    static constexpr size_t kElements = 2;

    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b) { return Dot::Add(sum, a[0], b[0]); }
};

// Integer sums wrap, and Add may put in more than the products. The excess is a term that depends on the row alone,
// which RowExcesses returns, plus one that depends on the column alone, which is what Add gives for a row of zeros.
struct IntegerArithmetic {
    using Word = int32_t;
    using Tag = hn::ScalableTag<int32_t>;
    using Vector = hn::Vec<Tag>;

    // One Mmad adds less than 2^26, so a result within 2^30 of zero has not wrapped.
    static HWY_INLINE Vector Probe(Vector result) { return result + hn::Set(Tag(), 1 << 30); }
    static HWY_INLINE Vector JoinProbes(Vector probes, Vector more) { return probes | more; }
    static HWY_INLINE bool NeedsRepair(Vector probes) { return !hn::AllFalse(Tag(), probes < hn::Zero(Tag())); }

    // `result` is the wrapped sum of `addend` and something.
    static HWY_INLINE Vector Saturated(Vector result, Vector addend)
    {
        const auto wrapped = (((result - addend) ^ result) & (addend ^ result)) < hn::Zero(Tag());
        return hn::IfThenElse(wrapped, hn::BroadcastSignBit(addend) ^ hn::Set(Tag(), INT32_MAX), result);
    }

    // Works along k with no transpose. Lane i is the total of what add(sums, words, place) makes of row i, where
    // `place` counts words in a row that has each of its lines twice.
    template <class Add>
    static HWY_INLINE Vector SumAlongRows(Left rows, size_t lines, const Add& add)
    {
        const Tag tag;
        Vector sums[kLineWords];
#pragma GCC unroll 8
        for (Vector& sum : sums) {
            sum = hn::Zero(tag);
        }
        for (size_t line = 0; line < lines; ++line, rows.data += rows.lineStep) {
#pragma GCC unroll 8
            for (size_t v = 0; v < kLineWords; ++v) {
                sums[v] = add(sums[v], LoadBytes(tag, rows.data + v * sizeof(Vector)),
                              2 * line * kLineWords + v * hn::Lanes(tag) % kLineWords);
            }
        }
#pragma GCC unroll 3
        for (size_t pairs = kLineWords / 2; pairs != 0; pairs /= 2) {
#pragma GCC unroll 4
            for (size_t v = 0; v < pairs; ++v) {
                sums[v] = hn::ConcatEven(tag, sums[2 * v + 1], sums[2 * v]) +
                          hn::ConcatOdd(tag, sums[2 * v + 1], sums[2 * v]);
            }
        }
        return sums[0];
    }
};

// Winograd's inner product: a0 b0 + a1 b1 = (a0 + b1)(a1 + b0) - a0 a1 - b0 b1. It is exact, unlike vpmaddubsw, which
// saturates, and it moves half the work from the multipliers to the adders, of which a CPU has more.
struct WinogradArithmetic : IntegerArithmetic {
    static constexpr size_t kElements = 2;
    static constexpr size_t kStep = 2;
    static constexpr size_t kRows = 4;
    static constexpr bool kHasRowExcess = true;
    static constexpr bool kHasColumnExcess = true;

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
        auto raw = (sum + MultiplyPairs(Tag(), hn::BitCast(halves, a[0]) + hn::BitCast(halves, b[1]),
                                        hn::BitCast(halves, a[1]) + hn::BitCast(halves, b[0])))
                       .raw;
#if HWY_ARCH_X86
        asm volatile("" : "+v"(raw)); // or g++ would move the work on one sum together, and spill the others
#endif
        return Vector{raw};
    }

    static HWY_INLINE Vector RowExcesses(Left rows, size_t lines)
    {
        const hn::Repartition<int16_t, Tag> halves;
        return hn::ShiftRight<1>(SumAlongRows(rows, lines, [&](Vector twice, Vector a, size_t) HWY_ATTR {
            return twice + MultiplyPairs(Tag(), hn::BitCast(halves, a), hn::BitCast(halves, hn::Shuffle2301(a)));
        }));
    }
};

// `Dot` adds to each word four products of bytes. Where it takes those of B for unsigned, they are raised by 128.
template <class Dot>
struct ByteArithmetic : IntegerArithmetic {
    static constexpr size_t kElements = 4;
    static constexpr size_t kStep = 1;
    static constexpr size_t kRows = 6;
    static constexpr bool kHasRowExcess = Dot::kRightIsUnsigned;
    static constexpr bool kHasColumnExcess = false;
    static constexpr auto kRaise = static_cast<int32_t>(Dot::kRightIsUnsigned ? 0x80808080 : 0);

    static HWY_INLINE Vector Add(Vector sum, const Vector* a, const Vector* b) { return Dot::Add(sum, a[0], b[0]); }

    static HWY_INLINE Vector RowExcesses(Left rows, size_t lines)
    {
        return SumAlongRows(rows, lines, [](Vector sum, Vector a, size_t) HWY_ATTR {
            return Dot::Add(sum, a, hn::Set(Tag(), kRaise));
        });
    }

    template <class Decode>
    struct Raised : Decode {
        using Decode::Decode;

        HWY_INLINE auto operator()(const uint8_t* bytes) const
        {
            return Decode::operator()(bytes) ^ hn::Set(PackTag<int32_t>(), kRaise);
        }
    };

    template <class Decode>
    static constexpr Packers<int32_t> kPackersOf = {PackLeft<Runs<Decode>>, PackRight<Runs<Raised<Decode>>>,
                                                    std::is_same_v<Decode, Unchanged<int32_t>>};
};

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

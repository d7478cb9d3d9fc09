// The lane functions that move elements as they are, or have an operand of one bit for each element or a second result.
#if defined(FRACTILE_LANES_BITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_BITS_INL
#undef FRACTILE_LANES_BITS_INL
#else
#define FRACTILE_LANES_BITS_INL
#endif

#include "device/units/vector/lanes/loops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

// A step must take whole bytes of bits.
template <class Lane>
inline constexpr size_t kBitStep = HWY_MAX(kLanes<Lane>, size_t{8});

template <class Lane>
HWY_INLINE uint64_t LoadBits(const uint8_t* src)
{
    uint64_t bits = 0;
    std::memcpy(&bits, src, kBitStep<Lane> / 8);
    return bits;
}

struct Copy : Function {
    static constexpr bool kOnBareBits = true;

    template <DataType kType, DataType>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        using Lane = BitsType<kType>;
        ForSteps<Widths{BitsOf(kType), BitsOf(kType)}, kLanes<Lane>, true>(
            &Run<kType, kType>, {dst, a, b, extra, count, mode},
            [](uint8_t* to, const uint8_t* from, const uint8_t*, uint8_t*)
                FRACTILE_INLINE_LAMBDA { Put(to, Get(Tag<Lane>(), from)); });
    }
};

struct Select : Function {
    static constexpr bool kOnBareBits = true;

    template <DataType kType, DataType>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        using Lane = BitsType<kType>;
        ForSteps<Widths{BitsOf(kType), BitsOf(kType), BitsOf(kType), 1}, kBitStep<Lane>>(
            &Run<kType, kType>, {dst, a, b, extra, count, mode},
            [](uint8_t* to, const uint8_t* yes, const uint8_t* no, const uint8_t* choices) FRACTILE_INLINE_LAMBDA {
                const Tag<Lane> tag;
                const uint64_t bits = LoadBits<Lane>(choices);
                for (size_t i = 0; i < kBitStep<Lane>; i += kLanes<Lane>) {
                    const size_t at = i * sizeof(Lane);
                    Put(to + at, hn::IfThenElse(MaskOfBits(tag, bits >> i), Get(tag, yes + at), Get(tag, no + at)));
                }
            });
    }
};

// Each comparison accepts some of less, equal and greater, or else everything but those.
struct Outcomes {
    bool less;
    bool equal;
    bool greater;
    bool inverted;
};

constexpr Outcomes OutcomesOf(Mode mode)
{
    switch (mode.comparison) {
    case AscendC::CMPMODE::LT: return {true, false, false, false};
    case AscendC::CMPMODE::GT: return {false, false, true, false};
    case AscendC::CMPMODE::EQ: return {false, true, false, false};
    case AscendC::CMPMODE::LE: return {true, true, false, false};
    case AscendC::CMPMODE::GE: return {false, true, true, false};
    default: return mode.nanIsNeverUnequal ? Outcomes{true, false, true, false} : Outcomes{false, true, false, true};
    }
}

struct Compare : Function {
    template <DataType kType>
    static HWY_INLINE auto LoadLanes(const uint8_t* src)
    {
        if constexpr (IsInteger(kType)) {
            return Get(Tag<IntegerType<kType>>(), src);
        } else if constexpr (kType == DataType::Double) {
            return LoadDoubles<kType>(src);
        } else {
            return LoadFloats<kType>(src);
        }
    }

    template <DataType kType, DataType>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        using Lane = hn::TFromV<decltype(LoadLanes<kType>(nullptr))>;
        const auto all = [](bool set) FRACTILE_INLINE_LAMBDA {
            return hn::MaskFromVec(As<Lane>(Splat(static_cast<hwy::MakeSigned<Lane>>(set ? -1 : 0))));
        };
        const Outcomes outcomes = OutcomesOf(mode);
        const auto less = all(outcomes.less);
        const auto equal = all(outcomes.equal);
        const auto greater = all(outcomes.greater);
        const uint64_t inversion = outcomes.inverted ? ~uint64_t{0} : 0;
        ForSteps<Widths{1, BitsOf(kType), BitsOf(kType)}, kBitStep<Lane>>(
            &Run<kType, kType>, {dst, a, b, extra, count, mode},
            [&](uint8_t* to, const uint8_t* left, const uint8_t* right, uint8_t*) FRACTILE_INLINE_LAMBDA {
                uint64_t bits = inversion;
                for (size_t i = 0; i < kBitStep<Lane>; i += kLanes<Lane>) {
                    const auto x = LoadLanes<kType>(left + i * kBytes<kType>);
                    const auto y = LoadLanes<kType>(right + i * kBytes<kType>);
                    const auto unequal = hn::Or(hn::And(x < y, less), hn::And(x > y, greater));
                    bits ^= BitsOfMask(Tag<Lane>(), hn::Or(unequal, hn::And(x == y, equal))) << i;
                }
                std::memcpy(to, &bits, kBitStep<Lane> / 8);
            });
    }
};

// a + b + carry. A difference adds the complement of b, so its carry is set where there was no borrow.
template <bool kSubtracts>
struct WithCarry : Function {
    template <DataType, DataType>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        ForSteps<Widths{32, 32, 32, 1, true}, kBitStep<int32_t>>(
            &Run<DataType::Int32, DataType::Int32>, {dst, a, b, extra, count, mode},
            [](uint8_t* to, const uint8_t* left, const uint8_t* right, uint8_t* carries) FRACTILE_INLINE_LAMBDA {
                const Tag<int32_t> tag;
                const uint64_t carriedIn = LoadBits<int32_t>(carries);
                uint64_t carriedOut = 0;
                for (size_t i = 0; i < kBitStep<int32_t>; i += kLanes<int32_t>) {
                    const auto x = Get(tag, left + 4 * i);
                    const auto y = Get(tag, right + 4 * i) ^ Splat(kSubtracts ? -1 : 0);
                    const auto sum = x + y - hn::VecFromMask(tag, MaskOfBits(tag, carriedIn >> i));
                    carriedOut |= BitsOfMask(tag, ((x & y) | hn::AndNot(sum, x | y)) < Splat(0)) << i;
                    Put(to + 4 * i, sum);
                }
                std::memcpy(carries, &carriedOut, kBitStep<int32_t> / 8);
            });
    }
};
using AddC = WithCarry<false>;
using SubC = WithCarry<true>;

struct Mull : Function {
    template <DataType kType, DataType>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        using Element = IntegerType<kType>;
        ForSteps<Widths{32, 32, 32, 32, true}, kLanes<int64_t>>(
            &Run<kType, kType>, {dst, a, b, extra, count, mode},
            [](uint8_t* low, const uint8_t* x, const uint8_t* y, uint8_t* high) FRACTILE_INLINE_LAMBDA {
                const auto product = As<uint64_t>(LoadWidened<int64_t, Element>(x) * LoadWidened<int64_t, Element>(y));
                StoreNarrowed<Element>(low, product);
                StoreNarrowed<Element>(high, hn::ShiftRight<32>(product));
            });
    }
};

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

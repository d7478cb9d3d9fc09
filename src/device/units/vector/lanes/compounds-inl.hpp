// The lane functions that round between their stages, and so run other loops one after another on a chunk.
#if defined(FRACTILE_LANES_COMPOUNDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_LANES_COMPOUNDS_INL
#undef FRACTILE_LANES_COMPOUNDS_INL
#else
#define FRACTILE_LANES_COMPOUNDS_INL
#endif

#include "device/units/vector/lanes/arithmetic-inl.hpp"
#include "device/units/vector/lanes/conversions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::lanes::HWY_NAMESPACE {

struct StageResults {
    uint8_t bytes[kChunk * sizeof(uint64_t)];
};

constexpr Mode WithoutScalar(Mode mode)
{
    mode.scalar = vector::Scalar::None;
    return mode;
}

// `Self` has Chunk<dst, src>, a Loop for at most kChunk elements.
template <class Self>
struct InStages : Function {
    template <DataType kDst, DataType kSrc>
    static void Run(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        RunInChunks(dst, a, b, extra, count, mode, &Self::template Chunk<kDst, kSrc>,
                    {BitsOf(kDst), BitsOf(kSrc), BitsOf(kSrc)});
    }
};

template <class First, Rounding kRounding = Rounding::NearestEven>
struct ThenCast : InStages<ThenCast<First, kRounding>> {
    template <DataType kDst, DataType kSrc>
    static void Chunk(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        StageResults results;
        mode.clampsIntegers = true;
        mode.rounding = kRounding;
        Map<First, kSrc, kSrc>(&results, a, b, extra, count, mode);
        Cast::Run<kDst, kSrc>(dst, &results, b, extra, count, WithoutScalar(mode));
    }
};
using MulsCast = ThenCast<Mul, Rounding::NearestAway>;

struct AddDeqRelu : InStages<AddDeqRelu> {
    template <DataType kDst, DataType kSrc>
    static void Chunk(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode)
    {
        StageResults sums;
        Map<Add, kSrc, kSrc>(&sums, a, b, extra, count, mode);
        Dequantise::ToHalf(dst, &sums, b, extra, count, WithoutScalar(mode));
        Map<Relu, kDst, kDst>(dst, dst, b, extra, count, WithoutScalar(mode));
    }
};

// a * b + dst, or with kScalesDst a * dst + b. `Last` does the adding: it is Add or AddRelu.
template <bool kScalesDst, class Last>
struct MultiplyThen : Function {
    struct AtOnce : Clamping {
        template <DataType kType, class V>
        static HWY_INLINE V Of(Type<kType> /*type*/, V a, V b, V old)
        {
            const V sum = kScalesDst ? MultiplyAdd<kType>(a, old, b) : MultiplyAdd<kType>(a, b, old);
            return std::is_same_v<Last, AddRelu> ? Relu::Of(sum) : sum;
        }
    };

    template <DataType kType>
    static void Chunk(void* dst, const void* a, const void* b, void* old, size_t count, Mode mode)
    {
        StageResults products;
        const bool addsScalar = kScalesDst && mode.scalar == vector::Scalar::Second;
        Map<Mul, kType, kType>(&products, a, kScalesDst ? old : b, nullptr, count,
                               addsScalar ? WithoutScalar(mode) : mode);
        Map<Last, kType, kType>(dst, &products, kScalesDst ? b : old, nullptr, count,
                                addsScalar ? mode : WithoutScalar(mode));
    }

    template <DataType kDst, DataType kSrc>
    static void Run(void* dst, const void* a, const void* b, void* old, size_t count, Mode mode)
    {
        if constexpr (kDst == kSrc && (kDst == DataType::Half || kDst == DataType::Float)) {
            if (mode.roundsProducts) {
                constexpr uint8_t kBits = BitsOf(kDst);
                return RunInChunks(dst, a, b, old, count, mode, &Chunk<kDst>, {kBits, kBits, kBits, kBits});
            }
        }
        Map<AtOnce, kDst, kSrc>(dst, a, b, old, count, mode);
    }
};
using MulAddDst = MultiplyThen<false, Add>;
using MulDstAdd = MultiplyThen<true, Add>;
using MulDstAddRelu = MultiplyThen<true, AddRelu>;

} // namespace fractile::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

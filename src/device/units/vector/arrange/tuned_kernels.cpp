// The array kernels, a vector at a time.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/vector/arrange/tuned_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include <fractile/numeric/float_format.hpp>

#include "device/units/vector/arrange/kernels.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/move/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

using Ints = Lanes<int32_t>;
constexpr uint64_t kInts = kLanesOf<int32_t>;

// Calls `body` with an unsigned integer of so many bytes.
template <class Body>
HWY_INLINE void WithElement(uint32_t bytes, const Body& body)
{
    switch (bytes) {
    case 1: return body(uint8_t());
    case 2: return body(uint16_t());
    case 4: return body(uint32_t());
    default: return body(uint64_t());
    }
}

template <class Element>
HWY_INLINE Lanes<uint32_t> GetAsWords(const uint8_t* src)
{
    if constexpr (sizeof(Element) == 4) {
        return Get<uint32_t>(src);
    } else {
        return GetWidened<uint32_t, Element>(src);
    }
}

template <class Element>
HWY_INLINE void PutFromWords(uint8_t* dst, Lanes<uint32_t> words)
{
    if constexpr (sizeof(Element) == 4) {
        Put(dst, words);
    } else {
        PutNarrowed<Element>(dst, words);
    }
}

void Interleave(uint8_t* dst, const uint8_t* even, const uint8_t* odd, uint64_t pairs, uint32_t bytes)
{
    const uint64_t whole = pairs * bytes / kVectorBytes * kVectorBytes;
    WithElement(bytes, [=]<class Element>(Element) HWY_ATTR {
        const Tag<Element> tag;
        for (uint64_t at = 0; at < whole; at += kVectorBytes) {
            // These two work within each 16 bytes.
            const auto lower = hn::InterleaveLower(tag, Get<Element>(even + at), Get<Element>(odd + at));
            const auto upper = hn::InterleaveUpper(tag, Get<Element>(even + at), Get<Element>(odd + at));
            constexpr bool kOneBlock = kVectorBytes == kBlockBytes;
            Put(dst + 2 * at, kOneBlock ? lower : hn::ConcatLowerLower(tag, upper, lower));
            Put(dst + 2 * at + kVectorBytes, kOneBlock ? upper : hn::ConcatUpperUpper(tag, upper, lower));
        }
    });
    if (whole != pairs * bytes) {
        PlainArrayKernels().interleave(dst + 2 * whole, even + whole, odd + whole, pairs - whole / bytes, bytes);
    }
}

void Deinterleave(uint8_t* even, uint8_t* odd, const uint8_t* src, uint64_t pairs, uint32_t bytes)
{
    const uint64_t whole = pairs * bytes / kVectorBytes * kVectorBytes;
    WithElement(bytes, [=]<class Element>(Element) HWY_ATTR {
        for (uint64_t at = 0; at < whole; at += kVectorBytes) {
            const auto first = Get<Element>(src + 2 * at);
            const auto second = Get<Element>(src + 2 * at + kVectorBytes);
            Put(even + at, hn::ConcatEven(Tag<Element>(), second, first));
            Put(odd + at, hn::ConcatOdd(Tag<Element>(), second, first));
        }
    });
    if (whole != pairs * bytes) {
        PlainArrayKernels().deinterleave(even + whole, odd + whole, src + 2 * whole, pairs - whole / bytes, bytes);
    }
}

uint64_t Compact(uint8_t* dst, const uint8_t* src, const uint8_t* bits, uint64_t count, uint32_t bytes)
{
    const uint64_t whole = bytes <= 4 ? count / 8 * 8 : 0;
    uint64_t kept = 0;
    WithElement(bytes, [&]<class Element>(Element) HWY_ATTR {
        if constexpr (sizeof(Element) <= 4) {
            for (uint64_t at = 0; at < whole; at += kInts) {
                const uint8_t chosen[8] = {static_cast<uint8_t>(bits[at / 8] >> at % 8 & ((1U << kInts) - 1))};
                PutFromWords<Element>(dst + kept * sizeof(Element),
                                      hn::CompressBits(GetAsWords<Element>(src + at * sizeof(Element)), chosen));
                kept += hwy::PopCount(chosen[0]);
            }
        }
    });
    return kept +
           PlainArrayKernels().compact(dst + kept * bytes, src + whole * bytes, bits + whole / 8, count - whole, bytes);
}

void Broadcast(uint8_t* dst, int64_t step, const uint8_t* src, uint64_t count, uint32_t bytes)
{
    WithElement(bytes, [=]<class Element>(Element element) HWY_ATTR {
        uint8_t* block = dst;
        for (uint64_t index = 0; index < count; ++index, block += step) {
            std::memcpy(&element, src + index * sizeof element, sizeof element);
            for (int64_t part = 0; part < kLineBytes; part += kVectorBytes) {
                Put(block + part, Splat(element));
            }
        }
    });
}

void Gather(uint8_t* dst, const uint8_t* src, const uint32_t* offsets, uint64_t count, uint32_t bytes)
{
    const uint64_t whole = count / kInts * kInts;
    WithElement(bytes, [=]<class Element>(Element) HWY_ATTR {
        for (uint64_t at = 0; at < whole; at += kInts) {
            const Ints places = As<int32_t>(hn::LoadU(Tag<uint32_t>(), offsets + at));
            const auto wordsFrom = [=](const uint8_t* start) HWY_ATTR {
                return hn::GatherOffset(Tag<uint32_t>(), reinterpret_cast<const uint32_t*>(start), places);
            };
            uint8_t* next = dst + at * sizeof(Element);
            if constexpr (sizeof(Element) <= 4) {
                PutFromWords<Element>(next, wordsFrom(src));
            } else {
                hn::StoreInterleaved2(wordsFrom(src), wordsFrom(src + 4), Tag<uint32_t>(),
                                      reinterpret_cast<uint32_t*>(next));
            }
        }
    });
    PlainArrayKernels().gather(dst + whole * bytes, src, offsets + whole, count - whole, bytes);
}

OffsetSurvey Survey(const uint32_t* offsets, uint64_t count)
{
    const Tag<uint32_t> tag;
    const uint64_t whole = count / kInts * kInts;
    const OffsetSurvey tail = PlainArrayKernels().survey(offsets + whole, count - whole);
    auto least = Splat(tail.least);
    auto most = Splat(tail.most);
    auto bits = Splat(tail.bits);
    for (uint64_t at = 0; at < whole; at += kInts) {
        const auto next = hn::LoadU(tag, offsets + at);
        least = hn::Min(least, next);
        most = hn::Max(most, next);
        bits = bits | next;
    }
    uint32_t bitsOfLanes[kInts];
    hn::StoreU(bits, tag, bitsOfLanes);
    return {hn::GetLane(hn::MinOfLanes(tag, least)), hn::GetLane(hn::MaxOfLanes(tag, most)),
            PlainArrayKernels().survey(bitsOfLanes, kInts).bits};
}

void Transpose(uint8_t* const* dst, const uint8_t* const* src, uint32_t bytes)
{
    WithElement(bytes, [=]<class Element>(Element) HWY_ATTR {
        if constexpr (sizeof(Element) <= 4) {
            TransposeBlocks<8 * sizeof(Element)>([=](int line) { return dst[line]; },
                                                 [=](int row) { return src[row]; });
        }
    });
}

// Counts the keys that go before each. A true comparison is -1.
void Rank(int32_t* places, const int32_t* keys)
{
    const Tag<int32_t> tag;
    for (int32_t first = 0; first < int32_t{isa::kSortedTogether}; first += kInts) {
        const Ints own = hn::LoadU(tag, keys + first);
        const Ints numbers = hn::Iota(tag, first);
        Ints before = hn::Zero(tag);
        for (int32_t other = 0; other < int32_t{isa::kSortedTogether}; ++other) {
            const Ints key = Splat(keys[other]);
            before = before - hn::VecFromMask(tag, hn::Or(key > own, hn::And(key == own, Splat(other) < numbers)));
        }
        hn::StoreU(before, tag, places + first);
    }
}

// Floats are folded as the 32 bits of each: Enter and Leave go between those and what Join works on.
struct FloatSum {
    static constexpr int32_t kIdle = 0;
    static constexpr bool kHeedsOrder = true;

    static HWY_INLINE Ints Enter(Ints bits) { return bits; }
    static HWY_INLINE Ints Join(Ints a, Ints b) { return As<int32_t>(As<float>(a) + As<float>(b)); }
    static HWY_INLINE Ints Leave(Ints bits) { return bits; }
};

// Integers that rise as the floats do, or as their negations do. The shift wraps the negative NaNs round to the top.
template <uint32_t kSignFlip>
struct FloatPeak {
    static constexpr int32_t kIdle = static_cast<int32_t>(0xFF800000 ^ kSignFlip);
    static constexpr bool kHeedsOrder = false;
    static constexpr int32_t kNaNsOfOneSign = 0x7FFFFF;

    static HWY_INLINE Ints Ordered(Ints bits)
    {
        return bits ^ As<int32_t>(hn::ShiftRight<1>(As<uint32_t>(hn::BroadcastSignBit(bits))));
    }
    static HWY_INLINE Ints Enter(Ints bits)
    {
        return Ordered(bits ^ As<int32_t>(Splat(kSignFlip))) - Splat(kNaNsOfOneSign);
    }
    static HWY_INLINE Ints Join(Ints a, Ints b) { return hn::Max(a, b); }
    static HWY_INLINE Ints Leave(Ints key)
    {
        return Ordered(key + Splat(kNaNsOfOneSign)) ^ As<int32_t>(Splat(kSignFlip));
    }
};

template <class Fold>
HWY_INLINE Ints JoinNeighbours(Ints low, Ints high)
{
    return Fold::Join(hn::ConcatEven(Tag<int32_t>(), high, low), hn::ConcatOdd(Tag<int32_t>(), high, low));
}

// Of kCount vectors from `first` on. With kKeepsGroups, each lane of the result comes from kCount neighbours.
template <class Fold, int kCount, bool kKeepsGroups, class Vectors>
HWY_INLINE Ints FoldVectors(const Vectors& vectorAt, int first)
{
    if constexpr (kCount == 1) {
        return vectorAt(first);
    } else {
        const Ints low = FoldVectors<Fold, kCount / 2, kKeepsGroups>(vectorAt, first);
        const Ints high = FoldVectors<Fold, kCount / 2, kKeepsGroups>(vectorAt, first + kCount / 2);
        return kKeepsGroups ? JoinNeighbours<Fold>(low, high) : Fold::Join(low, high);
    }
}

template <class Fold, bool kMasked>
void FoldRows(isa::Group group, uint8_t* dst, const Rows& src)
{
    constexpr int kInBlock = kLineBytes / kVectorBytes;
    constexpr int kInRow = 8 * kInBlock;
    const Tag<int32_t> tag;
    Ints takesPart[kInRow];
    for (int vector = 0; kMasked && vector < kInRow; ++vector) {
        const Ints bits = Splat(static_cast<int32_t>(src.lanes[0] >> vector * kInts));
        takesPart[vector] = hn::VecFromMask(tag, hn::TestBit(bits, Splat(1) << hn::Iota(tag, 0)));
    }
    const auto finished = [](Ints joined) HWY_ATTR {
        const Lanes<float> result = As<float>(Fold::Leave(joined));
        return hn::IfThenElse(hn::IsNaN(result), As<float>(Splat(kFloatNaN)), result);
    };
    const Rows rows = src;
    for (uint64_t row = 0; row < rows.count; ++row) {
        const auto vectorAt = [&](int vector) __attribute__((always_inline)) HWY_ATTR
        {
            const Ints bits =
                Get<int32_t>(rows.blocks[vector / kInBlock] + row * rows.step + vector % kInBlock * kVectorBytes);
            return Fold::Enter(kMasked ? hn::IfVecThenElse(takesPart[vector], bits, Splat(Fold::kIdle)) : bits);
        };
        if (group == isa::Group::Block) {
            for (int part = 0; part < kInBlock; ++part, dst += kVectorBytes) {
                Put(dst, finished(FoldVectors<Fold, 8, true>(vectorAt, 8 * part)));
            }
            continue;
        }
        Ints joined = FoldVectors<Fold, kInRow, Fold::kHeedsOrder>(vectorAt, 0);
#pragma GCC unroll 3
        for (int level = 0; level < __builtin_ctz(kInts); ++level) {
            joined = JoinNeighbours<Fold>(joined, joined);
        }
        const float result = hn::GetLane(finished(joined));
        std::memcpy(dst + row * sizeof result, &result, sizeof result);
    }
}

void ReduceFloats(isa::Fold fold, isa::Group group, uint8_t* dst, const Rows& src)
{
    using Max = FloatPeak<0>;
    using Min = FloatPeak<0x80000000>;
    static constexpr decltype(&FoldRows<Max, true>) folds[][2] = {{FoldRows<FloatSum, false>, FoldRows<FloatSum, true>},
                                                                  {FoldRows<Max, false>, FoldRows<Max, true>},
                                                                  {FoldRows<Min, false>, FoldRows<Min, true>}};
    folds[static_cast<size_t>(fold)][src.lanes[0] != UINT64_MAX ? 1 : 0](group, dst, src);
}

const ArrayKernels& TunedArrayKernels()
{
    static constexpr ArrayKernels kernels = {Interleave, Deinterleave, Compact,       Broadcast, Gather,
                                             Survey,     Transpose,    TransposeRows, Rank,      ReduceFloats};
    return kernels;
}

} // namespace
} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace fractile::units {

const ArrayKernels& ArrayKernelsFor(InstructionSet set)
{
    return FRACTILE_SIMD_PICK(set, PlainArrayKernels, TunedArrayKernels)();
}

} // namespace fractile::units
#endif

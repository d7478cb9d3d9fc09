// The tuned vector unit. A chunk of elements is widened to lanes, computed and narrowed again, in passes over small
// buffers, so that types and operations add to the code and do not multiply it.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/vector/tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"
#include "device/units/plain.hpp"
#include "device/units/vector/rules.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/vector/arithmetic-inl.hpp"
#include "device/units/vector/conversions-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

using Op = isa::Vector::Op;

// Room for a chunk of the widest lanes, before every other one is dropped.
struct alignas(64) Buffer {
    uint8_t bytes[2 * kVectorChunk * sizeof(uint64_t)];
};

constexpr bool FitsInt32(DataType type) { return type <= DataType::Int32; }

// Passes from one buffer to the next; each returns where its results lie.
template <class Lane>
class Unit {
public:
    Unit(const Context& context, const isa::Vector& vector)
        : memory_(context.memory), vector_(vector),
          saturation_(SaturationFor(vector.dstType, vector.saturate, context.modes))
    {
    }

    void Run() { vector_.IsReduction() ? Reduce() : MapChunks(); }

private:
    static constexpr bool kFloats = std::is_same_v<Lane, float>;
    static constexpr int64_t kSize = sizeof(Lane);

    void MapChunks()
    {
        const uint8_t* b = b_.bytes;
        if (!vector_.ReadsB() && vector_.op >= Op::Add) {
            const DataType type = vector_.srcType;
            const uint64_t bits = ReadElement(reinterpret_cast<const uint8_t*>(&vector_.scalar), 0, BitsOf(type));
            Fill(b_.bytes, kFloats ? Lane(Decode(type, bits)) : Lane(DecodeInteger(type, bits)), Padded(CountFrom(0)));
        }
        for (uint64_t first = 0; first < vector_.count; first += kVectorChunk) {
            const int64_t count = CountFrom(first);
            const uint8_t* results = LoadSource(a_, vector_.a, first);
            if (vector_.ReadsB()) {
                b = LoadSource(b_, vector_.b, first);
            }
            if (vector_.op != Op::Convert || MayBeOverwritten(results, first)) {
                const uint8_t* old = vector_.ReadsDst()
                                         ? Load(old_, At(vector_.dst, vector_.dstType, first), vector_.dstType, count)
                                         : b;
                Compute(vector_.op, {a_.bytes, results, b, old, Padded(count) * kSize});
                results = a_.bytes;
            }
            Store(At(vector_.dst, vector_.dstType, first), results, count);
            if constexpr (!kFloats) {
                if (vector_.op == Op::MulWide) {
                    Map<Lane>({a_.bytes, results, b, b, Padded(count) * kSize},
                              [bits = BitsOf(vector_.dstType)](Lanes<Lane> product)
                                  HWY_ATTR { return hn::ShiftRightSame(product, bits); });
                    Store(At(vector_.high, vector_.dstType, first), a_.bytes, count);
                }
            }
        }
    }

    void Reduce()
    {
        constexpr int64_t kWaysBytes = kReductionWays * kSize;
        const Op step = StepOf(vector_.op);
        const Lane least = kFloats ? -std::numeric_limits<Lane>::infinity() : std::numeric_limits<Lane>::min();
        const Lane neutral = step == Op::Add ? -Lane(0) : least;
        uint8_t* ways = b_.bytes;
        Fill(ways, neutral, kReductionWays);
        for (uint64_t first = 0; first < vector_.count; first += kVectorChunk) {
            const int64_t bytes = CountFrom(first) * kSize;
            const uint8_t* elements = LoadSource(a_, vector_.a, first);
            if (bytes % kWaysBytes != 0) {
                elements = static_cast<uint8_t*>(std::memmove(a_.bytes, elements, bytes));
                Fill(a_.bytes + bytes, neutral, kReductionWays);
            }
            for (int64_t at = 0; at < bytes; at += kWaysBytes) {
                Compute(step, {ways, ways, elements + at, ways, kWaysBytes});
            }
        }
        for (int64_t half = kWaysBytes / 2; half >= kSize; half /= 2) {
            Compute(step, {ways, ways, ways + half, ways, half});
        }
        if (vector_.op == Op::ArgMax) {
            WriteElement(memory_.At(vector_.dst), 1, BitsOf(vector_.dstType), Find(hn::GetLane(Get<Lane>(ways))));
        }
        Store(memory_.At(vector_.dst), ways, 1);
    }

    // The first element that is NaN or equals `maximum`. There is one.
    uint64_t Find(Lane maximum)
    {
        for (uint64_t first = 0;; first += kVectorChunk) {
            const uint8_t* elements = LoadSource(a_, vector_.a, first);
            for (int64_t i = 0; i < CountFrom(first); i += kLanesOf<Lane>) {
                const auto lanes = Get<Lane>(elements + i * kSize);
                auto found = lanes == Splat(maximum);
                if constexpr (kFloats) {
                    found = hn::Or(found, hn::IsNaN(lanes));
                }
                if (const intptr_t lane = hn::FindFirstTrue(Tag<Lane>(), found); lane >= 0) {
                    return first + i + lane;
                }
            }
        }
    }

    static int64_t Padded(int64_t count) { return RoundUp(count, kGranule); }
    int64_t CountFrom(uint64_t first) const { return std::min(kVectorChunk, vector_.count - first); }

    uint8_t* At(const isa::Address& array, DataType type, uint64_t index) const
    {
        return memory_.At(array) + index * BitsOf(type) / 8;
    }

    // Whether results would be stored ahead of lanes that are still to be read from the source itself.
    bool MayBeOverwritten(const uint8_t* lanes, uint64_t first) const
    {
        const auto distance =
            reinterpret_cast<uintptr_t>(At(vector_.dst, vector_.dstType, first)) - reinterpret_cast<uintptr_t>(lanes);
        return distance != 0 && distance < kVectorChunk * kSize;
    }

    static void Fill(uint8_t* dst, Lane value, int64_t count)
    {
        for (int64_t at = 0; at < count * kSize; at += kVectorBytes) {
            Put(dst + at, Splat(value));
        }
    }

    void Compute(Op op, const Operands& operands) const
    {
        if constexpr (kFloats) {
            ComputeFloats(op, operands);
        } else {
            ComputeIntegers<Lane>(op, operands, BitsOf(vector_.srcType));
        }
    }

    // The buffer for a pass that reads `input`.
    uint8_t* Spare(const uint8_t* input) { return spares_[input == spares_[0].bytes ? 1 : 0].bytes; }

    const uint8_t* LoadSource(Buffer& buffer, const isa::Address& array, uint64_t first)
    {
        const int64_t count = CountFrom(first);
        const uint8_t* src = At(array, vector_.srcType, first * vector_.srcStep);
        const uint8_t* lanes = Load(buffer, src, vector_.srcType, (count - 1) * vector_.srcStep + 1);
        if (vector_.srcStep == 1) {
            return lanes;
        }
        for (int64_t at = 0; at < count * kSize; at += kVectorBytes) {
            Put(buffer.bytes + at,
                hn::ConcatEven(Tag<Lane>(), Get<Lane>(lanes + 2 * at + kVectorBytes), Get<Lane>(lanes + 2 * at)));
        }
        return buffer.bytes;
    }

    // Elements that are lanes already, and whole vectors of them, are used where they lie.
    const uint8_t* Load(Buffer& buffer, const uint8_t* src, DataType type, int64_t count)
    {
        const int64_t bits = BitsOf(type);
        const int64_t padded = Padded(count);
        if (count != padded) {
            const int64_t bytes = DivideUp(count * bits, 8);
            uint8_t* whole = bits == kSize * 8 ? buffer.bytes : Spare(src);
            std::memcpy(whole, src, bytes);
            std::memset(whole + bytes, 0, padded * bits / 8 - bytes);
            src = whole;
        }
        if (bits == 4) {
            UnpackNibbles(Spare(src), src, padded);
            src = Spare(src);
        }
        if (bits < 32) {
            uint8_t* words = kSize == 4 ? buffer.bytes : Spare(src);
            DecodeNarrow(words, src, type, padded);
            src = words;
        }
        if (kSize == 8 && bits < 64) {
            (type == DataType::UInt32 ? Extend<uint64_t, uint32_t> : Extend<int64_t, int32_t>)(buffer.bytes, src,
                                                                                               padded);
            src = buffer.bytes;
        }
        return src;
    }

    void Store(uint8_t* dst, const uint8_t* lanes, int64_t count)
    {
        const int64_t bits = BitsOf(vector_.dstType);
        const int64_t padded = Padded(count);
        uint8_t* whole = count == padded ? dst : old_.bytes;
        uint8_t* codes = bits == 4 ? old_.bytes : whole;
        if (IsInteger(vector_.dstType)) {
            StoreIntegers(codes, lanes, padded);
        } else {
            EncodeFloats(codes, AsFloats(lanes, padded), padded, vector_.dstType, vector_.rounding, saturation_);
        }
        if (bits == 4) {
            PackNibbles(whole, codes, padded);
        }
        if (whole != dst) {
            std::memcpy(dst, whole, count * bits / 8);
            if (count * bits % 8 != 0) {
                WriteElement(dst, count - 1, bits, ReadElement(whole, count - 1, bits));
            }
        }
    }

    const uint8_t* AsFloats(const uint8_t* lanes, int64_t count)
    {
        uint8_t* floats = Spare(lanes);
        const DataType type = vector_.dstType;
        if constexpr (kFloats) {
            if (vector_.op != Op::Convert || type != vector_.srcType) {
                return lanes;
            }
            RoundToWhole(floats, lanes, count, vector_.rounding);
        } else if constexpr (kSize == 4) {
            Map<Lane>({floats, lanes, lanes, lanes, count * kSize},
                      [](Lanes<Lane> whole) HWY_ATTR { return hn::ConvertTo(Tag<float>(), whole); });
        } else {
            // A second rounding to a narrower type must find what the first would have.
            const bool cuts = type == DataType::HiFloat8 || type == DataType::Fp8E8M0;
            const Rounding first =
                type == DataType::Float ? vector_.rounding : (cuts ? Rounding::Truncate : Rounding::Odd);
            Int64ToFloats<Lane>(floats, lanes, count, first);
        }
        return floats;
    }

    void StoreIntegers(uint8_t* dst, const uint8_t* lanes, int64_t count)
    {
        const DataType type = vector_.dstType;
        int64_t laneBytes = kSize;
        if constexpr (kFloats) {
            RoundToWhole(spares_[0].bytes, lanes, count, vector_.rounding);
            (FitsInt32(type) ? WholeToInt32 : WholeToInt64)(spares_[1].bytes, spares_[0].bytes, count, type);
            lanes = spares_[1].bytes;
            laneBytes = FitsInt32(type) ? 4 : 8;
        } else if (vector_.op == Op::Convert) {
            const auto least = Splat<Lane>(std::is_signed_v<Lane> ? LeastOf(type) : 0);
            const auto greatest = Splat<Lane>(std::min<uint64_t>(GreatestOf(type), std::numeric_limits<Lane>::max()));
            Map<Lane>({spares_[0].bytes, lanes, lanes, lanes, count * kSize},
                      [=](Lanes<Lane> whole) HWY_ATTR { return hn::Clamp(whole, least, greatest); });
            lanes = spares_[0].bytes;
        }
        if (laneBytes == 8 && BitsOf(type) < 64) {
            Truncate<uint32_t, uint64_t>(Spare(lanes), lanes, count);
            lanes = Spare(lanes);
        }
        if (BitsOf(type) >= 32) {
            std::memcpy(dst, lanes, count * BitsOf(type) / 8);
        } else {
            (BitsOf(type) == 16 ? Truncate<uint16_t, uint32_t> : Truncate<uint8_t, uint32_t>)(dst, lanes, count);
        }
    }

    const memory::AddressMap& memory_;
    const isa::Vector& vector_;
    Saturation saturation_;
    Buffer a_; // and the results
    Buffer b_;
    Buffer old_; // what dst held, and then what it is to hold
    Buffer spares_[2];
};

bool NeedsWideLanes(const isa::Vector& vector)
{
    if (!FitsInt32(vector.srcType) || vector.op == Op::Div) {
        return true;
    }
    if (IsInteger(vector.dstType)) {
        return !FitsInt32(vector.dstType) || (vector.op == Op::MulWide && vector.srcType == DataType::Int32);
    }
    return vector.srcType == DataType::Int32 &&
           (vector.dstType != DataType::Float || vector.rounding != Rounding::NearestEven);
}

// No instruction set divides 64-bit lanes or widens their product, and no call mixes an integer type with another.
bool HasLanes(const isa::Vector& vector)
{
    const bool integers = IsInteger(vector.srcType) || IsInteger(vector.dstType);
    const bool tooWide = BitsOf(vector.srcType) == 64 && (vector.op == Op::Div || vector.op == Op::MulWide);
    return !tooWide && vector.srcStep <= 2 &&
           (vector.op == Op::Convert || !integers || vector.srcType == vector.dstType);
}

HWY_NOINLINE void InPasses(const Context& context, const isa::Vector& given)
{
    const isa::Vector vector = WithOperandTypes(given);
    if (!HasLanes(vector)) {
        plain::Vector(context, vector);
    } else if (!IsInteger(vector.srcType)) {
        Unit<float>(context, vector).Run();
    } else if (vector.srcType == DataType::UInt64) {
        Unit<uint64_t>(context, vector).Run();
    } else if (NeedsWideLanes(vector)) {
        Unit<int64_t>(context, vector).Run();
    } else {
        Unit<int32_t>(context, vector).Run();
    }
}

// Floats are lanes already, so whole granules of them need no buffer: one pass computes and stores them.
template <bool kBIsScalar, class Function>
HWY_NOINLINE void MapFloats(uint8_t* dst, const uint8_t* a, const uint8_t* b, uint64_t bytes, Function function)
{
    float scalar = 0;
    if constexpr (kBIsScalar) {
        std::memcpy(&scalar, b, sizeof scalar);
    }
    for (uint64_t granule = 0; granule != bytes; granule += kGranule * sizeof(float)) {
#pragma GCC unroll 4
        for (uint64_t part = 0; part < kGranule * sizeof(float); part += kVectorBytes) {
            const uint64_t at = granule + part;
            const Floats second = kBIsScalar ? Splat(scalar) : Get<float>(b + at);
            Put(dst + at, FloatCodes()(Apply<float>(function, Get<float>(a + at), second, dst + at)));
        }
    }
}

void Vector(const Context& context, const isa::Vector& vector)
{
    constexpr EnumSet<Op> kOfFloats = {Op::Abs,   Op::Sqrt,   Op::Exp,  Op::Ln,  Op::Relu, Op::Add,
                                       Op::Sub,   Op::Mul,    Op::Div,  Op::Min, Op::Max,  Op::AbsSub,
                                       Op::Prelu, Op::ExpSub, Op::Madd, Op::Axpy};
    if (vector.srcType != DataType::Float || vector.dstType != DataType::Float || !kOfFloats.Has(vector.op) ||
        vector.srcStep != 1 || vector.count % kGranule != 0) {
        return InPasses(context, vector);
    }
    uint8_t* dst = context.memory.At(vector.dst);
    const uint8_t* a = context.memory.At(vector.a);
    const uint64_t bytes = vector.count * sizeof(float);
    const auto overtakes = [&](const uint8_t* src) {
        return reinterpret_cast<uintptr_t>(dst) - reinterpret_cast<uintptr_t>(src) - 1 < bytes - 1;
    };
    if (overtakes(a)) {
        return InPasses(context, vector);
    }
    WithFloatFunction(
        vector.op, [&]<class Function>(Function function) HWY_ATTR __attribute__((always_inline)) {
            if (std::is_invocable_v<Function, Floats> || vector.bIsScalar) {
                MapFloats<true>(dst, a, reinterpret_cast<const uint8_t*>(&vector.scalar), bytes, function);
            } else if (const uint8_t* b = context.memory.At(vector.b); !overtakes(b)) {
                MapFloats<false>(dst, a, b, bytes, function);
            } else {
                InPasses(context, vector);
            }
        });
}

} // namespace
} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace fractile::units {
namespace {

void PlainVector(const Context& context, const isa::Vector& vector)
{
    plain::Vector(context, WithOperandTypes(vector));
}

} // namespace

void Execute(const Context& context, const isa::Vector& vector)
{
    FRACTILE_SIMD_PICK(context.instructionSet, PlainVector, Vector)(context, vector);
}

} // namespace fractile::units
#endif

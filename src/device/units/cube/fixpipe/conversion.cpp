// Scales, clamps and encodes the sums of L0C, in the widest vectors.
#define FRACTILE_WIDE_VECTORS
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/cube/fixpipe/conversion.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>

#include "device/units/cube/fixpipe/conversion.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/simd/encoders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

using namespace fixpipe;

// An encoder takes two vectors, which on AVX-512 come from two strips.
constexpr int64_t kColumnsInStep = std::max(kStrip, 2 * kLanesOf<float>);

void Unpack(Columns& columns, const uint64_t* parameters, int64_t count)
{
    using Parameter = QuantParameter;
    columns.keepsIntegersFinite = true;
    for (int64_t column = 0; column < count; column += kLanesOf<float>) {
        const auto* bytes = reinterpret_cast<const uint8_t*>(parameters + column);
        const Words first = Get<uint32_t>(bytes);
        const Words second = Get<uint32_t>(bytes + kVectorBytes);
        const auto high = As<int32_t>(hn::ConcatOdd(Tag<uint32_t>(), second, first));
        const auto isSet = [&](int bit) HWY_ATTR { return hn::TestBit(high, Splat(1 << (bit - 32))); };
        const auto added = hn::ShiftRight<32 - 9>(hn::ShiftLeft<64 - Parameter::kSignedAt>(high));
        const auto floor = hn::IfThenElseZero(isSet(Parameter::kSignedAt), Splat(-128)) - added;
        const auto bound = [&](int32_t result) HWY_ATTR {
            return hn::ConvertTo(Tag<float>(), hn::Clamp(Splat(result), floor, floor + Splat(255)));
        };
        const int64_t at = column * kSourceBytes;
        const auto scales = As<float>(hn::ConcatEven(Tag<uint32_t>(), second, first) & Splat(Parameter::kScaleMask));
        columns.keepsIntegersFinite =
            columns.keepsIntegersFinite && hn::AllTrue(Tag<float>(), hn::Abs(scales) < Splat(0x1p96F));
        Put(columns.scale + at, scales);
        Put(columns.shift + at, hn::IfThenElseZero(isSet(Parameter::kShiftOnAt), (high & Splat(0xF)) + Splat(1)));
        Put(columns.offset + at, added);
        Put(columns.least + at, bound(-Parameter::kResultLimit));
        Put(columns.greatest + at, bound(Parameter::kResultLimit - 1));
    }
}

enum class Source : uint8_t { Unscaled, Float, Integer };

// A vector of sums times their scales. kShiftOrRelu compiles those two steps in. `at` is the offset of the vector's
// first column in each field of `columns`.
template <Source kSource, bool kShiftOrRelu>
HWY_INLINE Floats Product(const uint8_t* src, const Quantisation& how, const Columns& columns, int64_t at)
{
    Floats value = Get<float>(src);
    auto negative =
        how.integerSource ? hn::RebindMask(Tag<float>(), As<int32_t>(value) < Splat(0)) : value < Splat(0.0F);
    if constexpr (kSource == Source::Integer) {
        auto integer = As<int32_t>(value);
        if (kShiftOrRelu && how.mayShift) {
            constexpr int32_t kLimit = QuantParameter::kShiftedLimit;
            const auto shift = Get<int32_t>(columns.shift + at);
            integer = hn::IfThenElse(shift == Splat(0), integer,
                                     hn::Clamp(integer >> shift, Splat(-kLimit), Splat(kLimit - 1)));
        }
        value = hn::ConvertTo(Tag<float>(), integer);
    }
    if constexpr (kSource != Source::Unscaled) {
        value = value * Get<float>(columns.scale + at);
    }
    return kShiftOrRelu && how.relu ? hn::IfThenZeroElse(negative, value) : value;
}

struct OwnBits {
    HWY_INLINE Words operator()(Floats value) const { return As<uint32_t>(value); }
};

struct ToByte {
    static constexpr int64_t kBytes = 1;

    static HWY_INLINE Words Codes(Floats product, const Columns& columns, int64_t at)
    {
        const Floats number = hn::IfThenZeroElse(hn::IsNaN(product), product);
        const Floats bounded = hn::Clamp(number, Get<float>(columns.least + at), Get<float>(columns.greatest + at));
        // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
        return As<uint32_t>(bounded + Splat(0x1.8p23F)) + Get<uint32_t>(columns.offset + at);
    }
};

// The arguments are taken by value, so that no store can be thought to change them.
template <Source kSource, bool kShiftOrRelu, class Encoder>
HWY_NOINLINE void ConvertRows(const Tile tile, const Quantisation how, const Columns& columns, const Encoder encode)
{
    constexpr int64_t kRowsAhead = 4;
    const int64_t srcStep = kColumnsInStep / kStrip * tile.srcStripStep;
    const int64_t toSecond = kColumnsInStep == kStrip ? kVectorBytes : tile.srcStripStep;
    for (int64_t row = 0; row < tile.rows; ++row) {
        uint8_t* dst = tile.dst + row * tile.dstRowStep;
        const uint8_t* src = tile.src + row * tile.srcRowStep;
        for (int64_t column = 0; column < tile.columns; column += kColumnsInStep, src += srcStep) {
            for (int64_t line = 0; line < kColumnsInStep * Encoder::kBytes; line += kCacheLineBytes) {
                __builtin_prefetch(dst + column * Encoder::kBytes + line + kRowsAhead * tile.dstRowStep, 1);
            }
#pragma GCC unroll 2
            for (int64_t lane = 0; lane < kStrip; lane += 2 * kLanesOf<float>) {
                const uint8_t* pair = src + lane * kSourceBytes;
                const int64_t at = (tile.firstColumn + column + lane) * kSourceBytes;
                const Floats first = Product<kSource, kShiftOrRelu>(pair, how, columns, at);
                const Floats second = Product<kSource, kShiftOrRelu>(pair + toSecond, how, columns, at + kVectorBytes);
                uint8_t* place = dst + (column + lane) * Encoder::kBytes;
                if constexpr (std::is_same_v<Encoder, ToByte>) {
                    PutCodes<uint8_t>(place, ToByte::Codes(first, columns, at),
                                      ToByte::Codes(second, columns, at + kVectorBytes));
                } else {
                    encode(place, first, second);
                }
            }
        }
    }
}

struct Converter {
    const Quantisation& how;
    DataType type;
    const Columns& columns;

    void Convert(const Tile& tile) const
    {
        if (how.scaled) {
            how.integerSource ? ConvertFrom<Source::Integer>(tile) : ConvertFrom<Source::Float>(tile);
        } else {
            BitsOf(type) == 32 ? ConvertWith<Source::Unscaled>(tile, EncoderOf<uint32_t, OwnBits>())
                               : ConvertFrom<Source::Unscaled>(tile);
        }
    }

    template <Source kSource>
    void ConvertFrom(const Tile& tile) const
    {
        if (type == DataType::Half) {
            ConvertWith<kSource>(tile, NearestEncoder<DataType::Half>(how.saturation));
        } else if (type == DataType::BFloat16 && kSource == Source::Integer && columns.keepsIntegersFinite) {
            ConvertWith<Source::Integer>(tile, FiniteBFloat16Encoder());
        } else if (type == DataType::BFloat16) {
            ConvertWith<kSource>(tile, NearestEncoder<DataType::BFloat16>(how.saturation));
        } else if (kSource != Source::Unscaled && (type == DataType::Int8 || type == DataType::UInt8)) {
            ConvertWith<kSource == Source::Integer ? kSource : Source::Float>(tile, ToByte());
        } else if (type == DataType::Fp8E4M3) {
            ConvertWith<Source::Float>(tile, NearestEncoder<DataType::Fp8E4M3>(how.saturation));
        } else if (type == DataType::HiFloat8) {
            ConvertWith<Source::Float>(tile, HiFloat8Encoder(how.rounding, how.saturation));
        } else if (type == DataType::Float) {
            ConvertWith<Source::Float>(tile, FloatEncoder());
        }
    }

    template <Source kSource, class Encoder>
    void ConvertWith(const Tile& tile, const Encoder& encoder) const
    {
        if (how.relu || how.mayShift) {
            ConvertRows<kSource, true>(tile, how, columns, encoder);
        } else {
            ConvertRows<kSource, false>(tile, how, columns, encoder);
        }
    }
};

void Convert(const Tile& tile, const Quantisation& how, DataType type, const Columns& columns)
{
    Tile steps = tile;
#if HWY_TARGET == HWY_AVX3
    steps.columns -= tile.columns % kColumnsInStep;
    if (steps.columns != tile.columns) {
        Tile last = tile;
        last.dst += steps.columns * BitsOf(type) / 8;
        last.src += steps.columns / kStrip * tile.srcStripStep;
        last.firstColumn += steps.columns;
        last.columns = kStrip;
        N_AVX2::Convert(last, how, type, columns);
    }
#endif
    if (steps.columns != 0) {
        Converter{how, type, columns}.Convert(steps);
    }
}

} // namespace
} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace fractile::units::fixpipe {

void Columns::Unpack(InstructionSet set, const uint64_t* parameters, int64_t count)
{
    Pick<void (*)(Columns&, const uint64_t*, int64_t), nullptr, FRACTILE_SIMD_BUILDS(Unpack)>(set)(*this, parameters,
                                                                                                   count);
}

void ConvertTile(InstructionSet set, const Tile& tile, const Quantisation& how, DataType type, const Columns& columns)
{
    using Function = void (*)(const Tile&, const Quantisation&, DataType, const Columns&);
    Pick<Function, nullptr, FRACTILE_SIMD_BUILDS(Convert)>(set)(tile, how, type, columns);
}

} // namespace fractile::units::fixpipe
#endif

// The tuned copy out of L0C.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/cube/fixpipe/tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/cube/fixpipe/rules.hpp"
#include "device/units/move/lines.hpp"
#include "device/units/plain.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/move/transpose-inl.hpp"
#include "device/units/simd/encoders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

constexpr int64_t kStrip = kFractalLines;
constexpr int64_t kSourceBytes = sizeof(float);
constexpr int64_t kPanel = 256;        // columns whose parameters are unpacked together
constexpr int64_t kStagedCells = 4096; // few enough to stay in the first-level cache

// The parameters of a panel's columns, one field to an array of 32-bit lanes.
struct Columns {
    using Field = uint8_t[kPanel * kSourceBytes];

    alignas(kCacheLineBytes) Field scale;
    Field shift;
    Field offset;
    Field least; // both clamps of an 8-bit result as one, before the offset is added
    Field greatest;
    bool keepsIntegersFinite; // no int32_t times any of the scales overflows a bfloat16_t

    void Unpack(const uint64_t* parameters, int64_t count)
    {
        using Parameter = QuantParameter;
        keepsIntegersFinite = true;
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
            const auto scales =
                As<float>(hn::ConcatEven(Tag<uint32_t>(), second, first) & Splat(Parameter::kScaleMask));
            keepsIntegersFinite = keepsIntegersFinite && hn::AllTrue(Tag<float>(), hn::Abs(scales) < Splat(0x1p96F));
            Put(scale + at, scales);
            Put(shift + at, hn::IfThenElseZero(isSet(Parameter::kShiftOnAt), (high & Splat(0xF)) + Splat(1)));
            Put(offset + at, added);
            Put(least + at, bound(-Parameter::kResultLimit));
            Put(greatest + at, bound(Parameter::kResultLimit - 1));
        }
    }
};

// Rows of whole strips, and where their results go.
struct Tile {
    uint8_t* dst;
    int64_t dstRowStep;
    const uint8_t* src;
    int64_t srcRowStep;
    int64_t srcStripStep;
    int64_t rows;
    int64_t firstColumn; // within the panel
    int64_t columns;
};

enum class Source : uint8_t { Unscaled, Float, Integer };

// `at` is the offset of the vector's first column in each field of `columns`.
template <Source kSource, bool kConditioned>
HWY_INLINE Floats Product(const uint8_t* src, const Quantisation& how, const Columns& columns, int64_t at)
{
    Floats value = Get<float>(src);
    auto negative =
        how.integerSource ? hn::RebindMask(Tag<float>(), As<int32_t>(value) < Splat(0)) : value < Splat(0.0F);
    if constexpr (kSource == Source::Integer) {
        auto integer = As<int32_t>(value);
        if (kConditioned && how.mayShift) {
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
    return kConditioned && how.relu ? hn::IfThenZeroElse(negative, value) : value;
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
template <Source kSource, bool kConditioned, class Encoder>
HWY_NOINLINE void ConvertRows(const Tile tile, const Quantisation how, const Columns& columns, const Encoder encode)
{
    constexpr int64_t kRowsAhead = 4;
    for (int64_t row = 0; row < tile.rows; ++row) {
        uint8_t* dst = tile.dst + row * tile.dstRowStep;
        const uint8_t* src = tile.src + row * tile.srcRowStep;
        for (int64_t column = 0; column < tile.columns; column += kStrip, src += tile.srcStripStep) {
            __builtin_prefetch(dst + column * Encoder::kBytes + kRowsAhead * tile.dstRowStep, 1);
#pragma GCC unroll 2
            for (int64_t lane = 0; lane < kStrip; lane += 2 * kLanesOf<float>) {
                const uint8_t* pair = src + lane * kSourceBytes;
                const int64_t at = (tile.firstColumn + column + lane) * kSourceBytes;
                const Floats first = Product<kSource, kConditioned>(pair, how, columns, at);
                const Floats second =
                    Product<kSource, kConditioned>(pair + kVectorBytes, how, columns, at + kVectorBytes);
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

class CopyOut {
public:
    CopyOut(const Context& context, const isa::Fixpipe& copy)
        : context_(context), copy_(copy), how_(context, copy), size_(BitsOf(copy.dstType) / 8)
    {
    }

    void Run()
    {
        const bool direct = !IsAtomic(context_, copy_.dst) && copy_.format != Format::DN && !copy_.channelSplit;
        for (panel_ = 0; panel_ < copy_.n; panel_ += kPanel) {
            const int64_t columns = std::min(kPanel, copy_.n - panel_);
            const int64_t whole = columns / kStrip * kStrip;
            const int64_t width = copy_.format == Format::ND ? whole : kStrip;
            if (how_.scaled) {
                UnpackParameters(columns);
            }
            for (int64_t column = 0; column < whole; column += width) {
                direct ? StoreDirectly(column, width) : StoreStaged(column, width);
            }
            if (whole != columns) {
                StoreStaged(whole, columns - whole);
            }
        }
    }

private:
    using Format = isa::Fixpipe::Format;

    void UnpackParameters(int64_t count)
    {
        uint64_t parameters[kPanel];
        const int64_t given = how_.perColumn ? count : 0;
        if (how_.perColumn) {
            std::memcpy(parameters, context_.memory.At(copy_.parameters + panel_ * sizeof(uint64_t)),
                        count * sizeof(uint64_t));
        }
        std::fill(parameters + given, parameters + RoundUp(count, kStrip), copy_.scalar);
        columns_.Unpack(parameters, RoundUp(count, kStrip));
    }

    Tile TileAt(uint8_t* dst, int64_t dstRowStep, int64_t row, int64_t rows, int64_t column, int64_t columns) const
    {
        const isa::Address src = copy_.src + ((panel_ + column) / kStrip * copy_.srcStripStep + row * copy_.srcRowStep);
        return {dst, dstRowStep, context_.memory.At(src), copy_.srcRowStep, copy_.srcStripStep, rows, column, columns};
    }

    int64_t RowStep(int64_t column) const
    {
        return copy_.format == Format::ND ? copy_.dstPitch : NzRowBytes(copy_, panel_ + column);
    }

    void StoreDirectly(int64_t column, int64_t columns) const
    {
        uint8_t* dst = context_.memory.At(PlaceOf(copy_, 0, panel_ + column));
        Convert(TileAt(dst, RowStep(column), 0, copy_.m, column, columns));
    }

    // Converts into a row-major buffer, whose contents can then be trimmed, turned, split or added.
    void StoreStaged(int64_t column, int64_t columns) const
    {
        alignas(kCacheLineBytes) uint8_t results[kStagedCells * kSourceBytes];
        alignas(kCacheLineBytes) uint8_t spare[kStagedCells * kSourceBytes];
        const int64_t padded = RoundUp(columns, kStrip);
        const int64_t pitch = padded * size_;
        const int64_t mostRows = kStagedCells / padded;
        for (int64_t row = 0; row < copy_.m; row += mostRows) {
            const uint64_t rows = std::min(mostRows, copy_.m - row);
            Tile tile = TileAt(results, pitch, row, rows, column, padded);
            if (columns < kStrip) {
                std::memset(spare, 0, rows * kStrip * kSourceBytes);
                CopyLines(spare, tile.src, columns * kSourceBytes, {rows, kStrip * kSourceBytes, tile.srcRowStep});
                tile.src = spare;
                tile.srcRowStep = kStrip * kSourceBytes;
            }
            Convert(tile);

            if (copy_.format == Format::DN) {
                const int64_t turnedPitch = mostRows * size_;
                for (uint64_t offset = 0; offset < rows * size_; offset += kLineBytes) {
                    TransposeRows(spare + offset, turnedPitch, results + offset * kStrip, pitch, pitch, size_ * 8);
                }
                StoreLines(context_, PlaceOf(copy_, row, panel_ + column), spare, rows * size_,
                           {static_cast<uint64_t>(columns), copy_.dstPitch, turnedPitch});
                continue;
            }
            const int64_t width = copy_.format == Format::NZ ? copy_.StripWidth() : columns;
            for (int64_t part = 0; part < columns; part += width) {
                StoreLines(context_, PlaceOf(copy_, row, panel_ + column + part), results + part * size_,
                           std::min(width, columns - part) * size_, {rows, RowStep(column), pitch});
            }
        }
    }

    void Convert(const Tile& tile) const
    {
        if (how_.scaled) {
            how_.integerSource ? ConvertFrom<Source::Integer>(tile) : ConvertFrom<Source::Float>(tile);
        } else {
            size_ == kSourceBytes ? ConvertWith<Source::Unscaled>(tile, EncoderOf<uint32_t, OwnBits>())
                                  : ConvertFrom<Source::Unscaled>(tile);
        }
    }

    template <Source kSource>
    void ConvertFrom(const Tile& tile) const
    {
        const DataType type = copy_.dstType;
        if (type == DataType::Half) {
            ConvertWith<kSource>(tile, NearestEncoder<DataType::Half>(how_.saturation));
        } else if (type == DataType::BFloat16 && kSource == Source::Integer && columns_.keepsIntegersFinite) {
            ConvertWith<Source::Integer>(tile, FiniteBFloat16Encoder());
        } else if (type == DataType::BFloat16) {
            ConvertWith<kSource>(tile, NearestEncoder<DataType::BFloat16>(how_.saturation));
        } else if (kSource != Source::Unscaled && (type == DataType::Int8 || type == DataType::UInt8)) {
            ConvertWith<kSource == Source::Integer ? kSource : Source::Float>(tile, ToByte());
        } else if (type == DataType::Fp8E4M3) {
            ConvertWith<Source::Float>(tile, NearestEncoder<DataType::Fp8E4M3>(how_.saturation));
        } else if (type == DataType::HiFloat8) {
            ConvertWith<Source::Float>(tile, HiFloat8Encoder(how_.rounding, how_.saturation));
        } else if (type == DataType::Float) {
            ConvertWith<Source::Float>(tile, FloatEncoder());
        }
    }

    template <Source kSource, class Encoder>
    void ConvertWith(const Tile& tile, const Encoder& encoder) const
    {
        if (how_.relu || how_.mayShift) {
            ConvertRows<kSource, true>(tile, how_, columns_, encoder);
        } else {
            ConvertRows<kSource, false>(tile, how_, columns_, encoder);
        }
    }

    const Context& context_;
    const isa::Fixpipe& copy_;
    Quantisation how_;
    int64_t size_;      // of a result, in bytes
    int64_t panel_ = 0; // its first column
    Columns columns_;
};

void Fixpipe(const Context& context, const isa::Fixpipe& copy) { CopyOut(context, copy).Run(); }

} // namespace
} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace fractile::units {

void Execute(const Context& context, const isa::Fixpipe& fixpipe)
{
    if (fixpipe.split != isa::Fixpipe::Split::None) {
        Execute(context, fixpipe.Half(0));
        Execute(context, fixpipe.Half(1));
        return;
    }
    const auto copyOut = FRACTILE_SIMD_PICK(context.instructionSet, plain::Fixpipe, Fixpipe);
    isa::Fixpipe matrix = fixpipe;
    for (uint64_t batch = 0; batch < fixpipe.batches.count; ++batch) {
        matrix.dst = fixpipe.dst + Stride(batch, fixpipe.batches.dstStep);
        matrix.src = fixpipe.src + Stride(batch, fixpipe.batches.srcStep);
        copyOut(context, matrix);
    }
}

} // namespace fractile::units
#endif

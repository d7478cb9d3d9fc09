// The tuned copy out of L0C.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/cube/fixpipe/tuned.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/cube/fixpipe/conversion.hpp"
#include "device/units/move/lines.hpp"
#include "device/units/plain.hpp"

#if FRACTILE_SIMD_TARGET
#include "device/units/move/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {
namespace {

using namespace fixpipe;

constexpr int64_t kStagedCells = 4096; // few enough to stay in the first-level cache

class CopyOut {
public:
    CopyOut(const Context& context, const isa::Fixpipe& copy)
        : context_(context), copy_(copy), how_(context, copy), resultBytes_(BitsOf(copy.dstType) / 8)
    {
    }

    void Run()
    {
        const bool direct = !IsAtomic(context_, copy_.dst) && copy_.format != Format::DN && !copy_.channelSplit;
        const int64_t strip = copy_.format == Format::NZ ? std::max<int64_t>(copy_.StripWidth(), kStrip) : kStrip;
        for (panelStart_ = 0; panelStart_ < copy_.n; panelStart_ += kPanel) {
            const int64_t columns = std::min(kPanel, copy_.n - panelStart_);
            const int64_t whole = columns / kStrip * kStrip;
            const int64_t width = copy_.format == Format::ND ? whole : strip;
            if (how_.scaled) {
                UnpackParameters(columns);
            }
            for (int64_t column = 0; column < whole; column += width) {
                const int64_t count = std::min(width, whole - column);
                direct ? StoreDirectly(column, count) : StoreStaged(column, count);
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
            std::memcpy(parameters, context_.memory.At(copy_.parameters + panelStart_ * sizeof(uint64_t)),
                        count * sizeof(uint64_t));
        }
        std::fill(parameters + given, parameters + RoundUp(count, kStrip), copy_.scalar);
        columns_.Unpack(context_.instructionSet, parameters, RoundUp(count, kStrip));
    }

    Tile TileAt(uint8_t* dst, int64_t dstRowStep, int64_t row, int64_t rows, int64_t column, int64_t columns) const
    {
        const isa::Address src =
            copy_.src + ((panelStart_ + column) / kStrip * copy_.srcStripStep + row * copy_.srcRowStep);
        return {dst, dstRowStep, context_.memory.At(src), copy_.srcRowStep, copy_.srcStripStep, rows, column, columns};
    }

    int64_t RowStep(int64_t column) const
    {
        return copy_.format == Format::ND ? copy_.dstPitch : NzRowBytes(copy_, panelStart_ + column);
    }

    void StoreDirectly(int64_t column, int64_t columns) const
    {
        uint8_t* dst = context_.memory.At(PlaceOf(copy_, 0, panelStart_ + column));
        Convert(TileAt(dst, RowStep(column), 0, copy_.m, column, columns));
    }

    // Converts into a row-major buffer, whose contents can then be trimmed, transposed, split or added.
    void StoreStaged(int64_t column, int64_t columns) const
    {
        alignas(kCacheLineBytes) uint8_t results[kStagedCells * kSourceBytes];
        alignas(kCacheLineBytes) uint8_t spare[kStagedCells * kSourceBytes];
        const int64_t padded = RoundUp(columns, kStrip);
        const int64_t pitch = padded * resultBytes_;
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
                const int64_t transposedPitch = mostRows * resultBytes_;
                for (uint64_t offset = 0; offset < rows * resultBytes_; offset += kLineBytes) {
                    TransposeRows(spare + offset, transposedPitch, results + offset * kStrip, pitch, pitch,
                                  resultBytes_ * 8);
                }
                StoreLines(context_, PlaceOf(copy_, row, panelStart_ + column), spare, rows * resultBytes_,
                           {static_cast<uint64_t>(columns), copy_.dstPitch, transposedPitch});
                continue;
            }
            const int64_t width = copy_.format == Format::NZ ? copy_.StripWidth() : columns;
            for (int64_t part = 0; part < columns; part += width) {
                StoreLines(context_, PlaceOf(copy_, row, panelStart_ + column + part), results + part * resultBytes_,
                           std::min(width, columns - part) * resultBytes_, {rows, RowStep(column), pitch});
            }
        }
    }

    void Convert(const Tile& tile) const { ConvertTile(context_.instructionSet, tile, how_, copy_.dstType, columns_); }

    const Context& context_;
    const isa::Fixpipe& copy_;
    Quantisation how_;
    int64_t resultBytes_;
    int64_t panelStart_ = 0; // the first column of the current panel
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

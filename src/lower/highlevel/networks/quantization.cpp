// The formulas of the quantisers.
#include <cmath>
#include <limits>

#include "lower/highlevel/networks/quant_factors.hpp"
#include "lower/highlevel/networks/rows.hpp"
#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {
namespace {

using Kind = QuantFactor::Kind;

constexpr int64_t kChannelMultiple = 32;
constexpr float kLargestHalf = 65504;

// Rounds once. A mode that the type lacks becomes the type's default.
Array Narrowed(const Array& value, DataType type, AscendC::RoundMode mode)
{
    const Rounding asked = vector::RoundingOf(mode);
    const Rounding plain = asked == Rounding::Odd || asked == Rounding::Hybrid ? Rounding::NearestEven : asked;
    switch (type) {
    case DataType::Int8:
        return (value.Type() == DataType::Half ? value : Rounded(value, plain).As(DataType::Half)).As(type, plain);
    case DataType::HiFloat8: return value.As(type, asked == Rounding::Hybrid ? asked : Rounding::NearestAway);
    case DataType::Fp4E2M1:
    case DataType::Fp4E1M2: return value.As(DataType::BFloat16, Rounding::Odd).As(type, plain);
    default: return value.As(type);
    }
}

// `spread(name, factor)` gives the factors that line up with x.
template <class Spread>
Array ScaledThenShifted(const Array& x, const QuantOperands& operands, Spread spread)
{
    const Array scaled = x * spread("scale", operands.scale);
    return operands.offset.kind != Kind::Absent ? scaled + spread("offset", operands.offset) : scaled;
}

void ShiftThenScale(Routine& routine, const QuantOperands& operands, DataType type, const FactorGrid& grid)
{
    Array x = InArithmeticType(routine.Load("src", operands.src, {grid.rows, grid.columns}), type);
    if (operands.offset.kind != Kind::Absent) {
        x = x + FactorsOver(routine, "offset", operands.offset, type, grid);
    }
    routine.Store("dst", operands.dst, x * FactorsOver(routine, "scale", operands.scale, type, grid));
    routine.RequireEachApart({"dst"}, {"src", "scale", "offset"});
}

bool AreChannels(const char* call, const QuantOperands& operands, int64_t scales, int64_t offsets)
{
    return InRange(call, "scaleCount", scales, kChannelMultiple, UINT32_MAX) &&
           IsMultiple(call, "scaleCount", scales, kChannelMultiple) &&
           HasFactors(call, "scaleCount", scales, operands.scale) &&
           (operands.offset.kind != Kind::Tensor ||
            (InRange(call, "offsetCount, which must equal scaleCount,", offsets, scales, scales) &&
             HasFactors(call, "offsetCount", offsets, operands.offset)));
}

// The config's counts replace the arguments, unless one that the call needs is 0. False after a finding.
bool TakeCountsFromConfig(QuantCounts& counts, const AscendC::AscendQuantConfig& config, const QuantOperands& operands,
                          Scratch scratch)
{
    if (config.calcCount == 0 || config.workLocalSize == 0 ||
        (operands.scale.kind == Kind::Tensor && config.scaleCount == 0)) {
        return true;
    }
    counts = {config.calcCount, config.scaleCount, config.offsetCount};
    return !scratch.isGiven || InRange("AscendQuant", "the config's workLocalSize", config.workLocalSize, 0,
                                       static_cast<int64_t>(RoundUp(scratch.tensor.size, kLineBytes)));
}

// Rows and columns, or zeros. A vector has one group.
std::pair<int64_t, int64_t> ShapeOfFactors(const QuantFactor& factor, int64_t height, int64_t width, bool isTransposed)
{
    const AscendC::ShapeInfo* info = factor.shapeInfo;
    if (factor.kind != Kind::Tensor) {
        return {};
    }
    if (height != 0 && width != 0) {
        return {height, width};
    }
    if (info != nullptr && info->shapeDim == 1) {
        return {isTransposed ? info->shape[0] : 1, isTransposed ? 1 : info->shape[0]};
    }
    return info != nullptr && info->shapeDim == 2 ? std::pair<int64_t, int64_t>(info->shape[0], info->shape[1])
                                                  : std::pair<int64_t, int64_t>();
}

// How many elements along k share a scale, or 0 after a finding. One shape serves for both the scale and the offset.
int64_t GroupSizeAlongK(const QuantOperands& operands, int64_t k, bool isTransposed,
                        const AscendC::AntiQuantShapeInfo& shapes)
{
    const auto ofScale = ShapeOfFactors(operands.scale, shapes.scaleHeight, shapes.scaleWidth, isTransposed);
    const auto ofOffset = ShapeOfFactors(operands.offset, shapes.offsetHeight, shapes.offsetWidth, isTransposed);
    const auto [height, width] = ofScale.first != 0 ? ofScale : ofOffset;
    const int64_t groups = isTransposed ? width : height;
    const int64_t channels = static_cast<int64_t>(operands.src.size) / k;
    if (groups == 0) {
        Reject("AscendAntiQuant does not know the shape of its scale; pass an AntiQuantShapeInfo, or call SetShapeInfo "
               "on the scale and the offset");
    } else if (ofOffset.first != 0 && ofOffset != std::pair(height, width)) {
        Reject("AscendAntiQuant: the scale is [{}, {}] and the offset [{}, {}]; they must have one shape", height,
               width, ofOffset.first, ofOffset.second);
    } else if (k % groups != 0 || channels != (isTransposed ? height : width)) {
        Reject("AscendAntiQuant: src has {} elements, which are {} channels of k = {}, but the scale is [{}, {}]; it "
               "needs a {} for each channel, and {}s that divide k",
               operands.src.size, channels, k, height, width, isTransposed ? "row" : "column",
               isTransposed ? "column" : "row");
    } else {
        return k / groups;
    }
    return 0;
}

} // namespace

// From half or float to int8_t it computes in half, on either chip.
void RunQuantElements(const QuantOperands& operands, Scratch scratch, QuantCounts counts,
                      const AscendC::AscendQuantConfig& config)
{
    Routine routine("AscendQuant");
    if (!routine.Runs() || !TakeCountsFromConfig(counts, config, operands, scratch)) {
        return;
    }
    const bool isInHalf = operands.dst.type == DataType::Int8 && operands.src.type != DataType::BFloat16;
    const DataType type = isInHalf ? DataType::Half : DataType::Float;
    const bool hasChannels = operands.scale.kind == Kind::Tensor;
    const int64_t count = counts.elements.Or(operands.src.size);
    const int64_t period = hasChannels ? counts.scales.Or(operands.scale.tensor.size) : 1;
    if (count == 0 || (hasChannels && !AreChannels(routine.Call(), operands, period,
                                                   counts.offsets.Or(operands.offset.tensor.size)))) {
        return;
    }
    if (isInHalf && std::fabs(operands.scale.number) > kLargestHalf) {
        Reject("AscendQuant: the scale is {}, but the call computes in half; it must be within +-{}",
               operands.scale.number, kLargestHalf);
        return;
    }
    const Array x = InArithmeticType(routine.Load("src", operands.src, {count}), type);
    const Array y = ScaledThenShifted(x, operands, [&](const char* name, const QuantFactor& factor) {
        return FactorsCycled(routine, name, factor, type, period, count);
    });
    routine.Store("dst", operands.dst, Narrowed(y, operands.dst.type, AscendC::RoundMode::CAST_RINT));
    routine.RequireApartOrSame("dst", "src");
    routine.Issue(scratch, QuantScratch(count));
}

void RunQuantMatrix(const QuantOperands& operands, const QuantMatrix& matrix, Sharing sharing, AscendC::RoundMode mode,
                    bool mayBeInPlace)
{
    Routine routine(matrix.call);
    if (const auto grid = GridOf(routine, operands, matrix, sharing)) {
        const Array x = routine.Load("src", operands.src, {grid->rows, grid->columns}).AsFloat();
        const Array y = ScaledThenShifted(x, operands, [&](const char* name, const QuantFactor& factor) {
            return FactorsOver(routine, name, factor, DataType::Float, *grid);
        });
        routine.Store("dst", operands.dst, Narrowed(y, operands.dst.type, mode));
        routine.RequireApart("dst", "src", mayBeInPlace);
        routine.Issue();
    }
}

void RunDequantElements(const View& dst, const View& src, const QuantFactor& scale, Scratch scratch,
                        OptionalCount count)
{
    Routine routine("AscendDequant");
    const auto period = static_cast<int64_t>(scale.tensor.size);
    const int64_t elements = count.Or(src.size);
    if (routine.Runs() && InRange(routine.Call(), "the size of deqScale", period, 1, UINT32_MAX) &&
        IsMultiple(routine.Call(), "the size of src", static_cast<int64_t>(src.size), period)) {
        const Array x = routine.Load("src", src, {elements}).AsFloat();
        routine.Store("dst", dst, x * FactorsCycled(routine, "deqScale", scale, DataType::Float, period, elements));
        routine.RequireEachApart({"dst"}, {"src", "deqScale"});
        routine.Issue(scratch, DequantScratch(elements));
    }
}

void RunDequantRows(const View& dst, const View& src, const QuantFactor& scale, Scratch scratch,
                    AscendC::DequantParams params, AscendC::DeQuantMode mode)
{
    Routine routine("AscendDequant");
    Rows rows = {params.m, params.n, params.calCount};
    if (!routine.Runs() || !AreRowsOf(routine.Call(), src, rows, "n", "calCount") ||
        !HasFactors(routine.Call(), "calCount", rows.live, scale)) {
        return;
    }
    if (mode == AscendC::DEQUANT_WITH_SINGLE_ROW && rows.count == 1 && rows.live % ElementsInBlock(dst) == 0 &&
        rows.stored % rows.live == 0) {
        rows = {rows.stored / rows.live, rows.live, rows.live};
    }
    const int64_t pitch = PaddedToBlocks(rows.stored, dst.bits);
    const Array x = routine.Load("src", src, {rows.count, rows.stored}).AsFloat();
    const Array scales =
        FactorsOver(routine, "deqScale", scale, DataType::Float, {rows.count, rows.live, Sharing::PerChannel});
    routine.Store("dst", dst, x.Slice(1, 0, rows.live) * scales, {{pitch, 1}});

    // The rest of a row is unspecified, and a kernel may copy it out. The manual's example shows it unscaled.
    routine.Store("dst", dst, x.Slice(1, rows.live, rows.stored - rows.live), {{pitch, 1}, rows.live});
    const Array nan = routine.Number(dst.type, std::numeric_limits<float>::quiet_NaN());
    routine.Store("dst", dst, nan.BroadcastTo({rows.count, pitch - rows.stored}), {{pitch, 1}, rows.stored});
    routine.RequireEachApart({"dst"}, {"src", "deqScale"});
    routine.Issue(scratch, DequantScratch(x.Count()));
}

// src is [k, channels], or transposed [channels, k]. A result in half is computed in half.
void RunAntiQuantAlongK(const QuantOperands& operands, Scratch scratch, uint32_t k, bool isTransposed,
                        const AscendC::AntiQuantShapeInfo& shapes)
{
    Routine routine("AscendAntiQuant");
    const auto count = static_cast<int64_t>(operands.src.size);
    const int64_t block = ElementsInBlock(operands.src);
    if (!routine.Runs() || !InRange(routine.Call(), "the size of src", count, 1, UINT32_MAX) ||
        !IsMultiple(routine.Call(), "the size of src", count, block)) {
        return;
    }
    const bool isMx = operands.scale.tensor.type == DataType::Fp8E8M0;
    FactorGrid grid = {1, count, Sharing::PerTensor, count};
    if (operands.scale.kind == Kind::Tensor) {
        if (!InRange(routine.Call(), "k", k, 1, count) || !IsMultiple(routine.Call(), "the size of src", count, k) ||
            (isTransposed && !IsMultiple(routine.Call(), "k", k, block))) {
            return;
        }
        const int64_t groupSize = isMx ? kElementsPerScale : GroupSizeAlongK(operands, k, isTransposed, shapes);
        if (groupSize == 0) {
            return;
        }
        grid = isTransposed ? FactorGrid{count / k, k, Sharing::PerGroup, groupSize, 1}
                            : FactorGrid{k, count / k, Sharing::PerGroup, groupSize, 0};
    }
    const bool givesHalf = operands.dst.type == DataType::Half;
    ShiftThenScale(routine, operands, givesHalf && !isMx ? DataType::Half : DataType::Float, grid);
    routine.Issue(scratch, AntiQuantScratch(count / grid.groupSize, givesHalf));
}

void RunAntiQuantMatrix(const QuantOperands& operands, const QuantMatrix& matrix, Sharing sharing)
{
    Routine routine(matrix.call);
    if (const auto grid = GridOf(routine, operands, matrix, sharing)) {
        ShiftThenScale(routine, operands, DataType::Float, *grid);
        routine.Issue();
    }
}

} // namespace fractile::highlevel::networks

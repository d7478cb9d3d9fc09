// Lowers LoadData, LoadDataWithTranspose, Fill and the intrinsics under them.
#include <fractile/classic/load.hpp>

#include <fractile/classic/bit_params.hpp>
#include <fractile/classic/intrinsics.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/ops/cube.hpp>

#include "lower/classic/load_operands.hpp"
#include "lower/classic/rules.hpp"

namespace fractile::classic {
namespace {

// The buffers that can be written without passing through L1.
EnumSet<Space> DirectlyFilled()
{
    return ChipHas(Quirk::LoadsL0FromGm) ? EnumSet<Space>{Space::L1, Space::L0A, Space::L0B}
                                         : EnumSet<Space>{Space::L1};
}

bool IsLoad2D(const char* call, const View& dst, const View& src, bool transpose)
{
    if (!Performs(call, CoreKind::Cube) ||
        !Obeys(call, FindingKind::Parameter, CheckLoad2DType(CurrentArchitecture().version, dst.type)) ||
        !IsOperand(call, "src", src, {Space::GM, Space::L1})) {
        return false;
    }
    if (src.Where() == Space::L1) {
        return IsOperand(call, "dst", dst, kL0Inputs);
    }
    return IsOperand(call, "dst", dst, DirectlyFilled()) &&
           (!transpose || Reject("LoadData: ifTranspose needs a source in L1, not in GM"));
}

// The bits of an element matter only to a transpose.
isa::Load2D FractalsOf(const View& dst, const View& src, int64_t first, bool transpose)
{
    return {.dst = dst.address,
            .src = src.address + first * kFractal,
            .elementBits = transpose ? dst.bits : 8,
            .transpose = transpose};
}

bool IsTransposable(const char* call, const View& tensor)
{
    return tensor.bits <= 32 ||
           Reject("{}: {} cannot be transposed; the elements must have at most 32 bits", call, NameOf(tensor.type));
}

// For the parameters of the loads that repeat one fractal or one square.
template <class Params>
bool RunFits(const char* call, const Params& params)
{
    return params.repeatTimes == 0 ||
           (FitsBits(call, "repeatTimes", params.repeatTimes, 8) && FitsBits(call, "startIndex", params.startIndex) &&
            StepFits(call, "srcStride", params.srcStride, params.repeatTimes) &&
            StepFits(call, "dstGap", params.dstGap, params.repeatTimes));
}

// A count of a fill, which has 15 bits, under the name that the call has for it.
struct FillCount {
    const char* name;
    int64_t value;
};

void IssueFill(const char* call, isa::Fill fill, const FillCount& repeats, const FillCount& blocks,
               const FillCount& gap)
{
    for (const FillCount& count : {repeats, blocks, gap}) {
        if (!InRange(call, count.name, count.value, 0, MaxOfBits(15))) {
            return;
        }
    }
    const int64_t blockBytes = fill.dst.space == Space::L1 ? kLineBytes : kFractal;
    fill.bytes = blocks.value * blockBytes;
    fill.lines = {static_cast<uint64_t>(repeats.value), (blocks.value + gap.value) * blockBytes, 0};
    Issue(call, fill);
}

} // namespace

void LoadFractals(const char* call, const View& dst, const View& src, const AscendC::LoadData2DParams& params)
{
    if (!IsLoad2D(call, dst, src, params.ifTranspose) ||
        !InRange(call, dst.Where() == Space::L1 ? "addrMode" : "addrMode, except from GM to L1,", params.addrMode, 0,
                 dst.Where() == Space::L1 ? 1 : 0) ||
        !RunFits(call, params)) {
        return;
    }
    if (params.ifTranspose && dst.bits != 16) {
        Reject("LoadData: ifTranspose needs a 16-bit type, not {}; use LoadDataWithTranspose", NameOf(dst.type));
        return;
    }
    isa::Load2D load = FractalsOf(dst, src, params.startIndex, params.ifTranspose);
    const int64_t dstStep = (1 + params.dstGap) * kFractal;
    load.rows = params.repeatTimes;
    load.columns = 1;
    load.bySquares = true;
    load.dstSteps = {dstStep, dstStep};
    load.srcSteps = {params.srcStride * (params.addrMode == 0 ? kFractal : -kFractal), 0};
    Issue(call, load);
    if (params.ifTranspose && params.startIndex != 0 && dst.Where() == Space::L0B &&
        ChipHas(Quirk::IgnoresTransposedStart)) {
        MarkWrong(WrittenBy(load), Say("LoadData: startIndex is {}, which the vendor's library ignores in a transposed "
                                       "load to L0B on {}; offset src instead",
                                       params.startIndex, CurrentArchitecture().version));
    }
}

void LoadMatrix(const char* call, const View& dst, const View& src, const AscendC::LoadData2DParamsV2& params)
{
    if (!IsLoad2D(call, dst, src, params.ifTranspose) || !InRange(call, "mStep", params.mStep, 0, UINT8_MAX) ||
        !InRange(call, "kStep", params.kStep, 0, UINT8_MAX) ||
        !StepFits(call, "dstStride", params.dstStride, params.ifTranspose ? params.mStep : params.kStep)) {
        return;
    }
    if (params.ifTranspose &&
        !(IsTransposable(call, dst) &&
          (dst.bits == 32
               ? IsMultiple(call, Spelt(call, "kStep, in a transpose,", "k_step, in a transpose,"), params.kStep, 2)
               : IsMultiple(call, Spelt(call, "mStep, in a transpose,", "m_step, in a transpose,"), params.mStep,
                            16 / dst.bits)))) {
        return;
    }
    const int64_t first = params.kStartPosition * std::abs(int64_t{params.srcStride}) + params.mStartPosition;
    if (!InRange(call, "kStartPosition * |srcStride| + mStartPosition", first, 0, UINT32_MAX)) {
        return;
    }
    isa::Load2D load = FractalsOf(dst, src, first, params.ifTranspose);
    load.rows = params.mStep;
    load.columns = params.kStep;
    load.dstSteps = {kFractal, params.dstStride * kFractal};
    load.srcSteps = {kFractal, params.srcStride * kFractal};
    Issue(call, load);
    if (kL0Inputs.Has(dst.Where())) {
        ops::LoadedStepAt(dst.address) = static_cast<int32_t>(load.dstSteps.column);
    }
}

void LoadScales(const char* call, const isa::Address& dst, const isa::Address& src,
                const AscendC::LoadData2DMxParams& window)
{
    if (window.xStep == 0 || window.yStep == 0 || !FitsBits(call, "xStartPosition", window.xStartPosition) ||
        !FitsBits(call, "yStartPosition", window.yStartPosition) || !FitsBits(call, "xStep", window.xStep, 8) ||
        !FitsBits(call, "yStep", window.yStep, 8) ||
        !StepFits(call, "the srcStride of the scales", window.srcStride, window.xStartPosition + window.xStep) ||
        !StepFits(call, "the dstStride of the scales", window.dstStride, window.xStep)) {
        return;
    }
    const int64_t first = int64_t{window.xStartPosition} * window.srcStride + window.yStartPosition;
    Issue(call, isa::Burst{dst,
                           src + first * kLineBytes,
                           static_cast<uint64_t>(window.yStep) * kLineBytes,
                           {static_cast<uint64_t>(window.xStep), window.dstStride * kLineBytes,
                            window.srcStride * kLineBytes}});
}

void LoadScaledMatrix(const View& dst, const View& src, const View& scales, const AscendC::LoadData2DParamsV2& params,
                      const AscendC::LoadData2DMxParams& window)
{
    if (IsLoadFromL1("LoadData", dst, src) && IsOperand("LoadData", "the scale tensor", scales, {Space::L1})) {
        LoadMatrix("LoadData", dst, src, params);
        const isa::Mmad user{.c = {}, .a = dst.address, .b = dst.address};
        LoadScales("LoadData", dst.Where() == Space::L0A ? user.ScalesOfA() : user.ScalesOfB(), scales.address, window);
    }
}

void LoadSquares(const char* call, const View& dst, const View& src, const AscendC::LoadData2dTransposeParamsV2& params,
                 bool countsSquares)
{
    if (!IsLoadFromL1(call, dst, src,
                      !ChipHas(Quirk::TransposesIntoL0A) || dst.bits == 4 ? EnumSet<Space>{Space::L0B} : kL0Inputs) ||
        !IsTransposable(call, dst) || !InRange(call, "addrMode", params.addrMode, 0, 1) || !RunFits(call, params) ||
        (dst.bits != 16 && params.repeatTimes != 0 &&
         !(FitsBits(call, "dstFracGap", params.dstFracGap) && FitsBits(call, "srcFracGap", params.srcFracGap)))) {
        return;
    }
    if (!countsSquares && dst.bits == 32) {
        Reject("{}: how {} arranges {} is not published; use {}", call,
               Spelt(call, "LoadData2dTransposeParamsV2", "it"), NameOf(dst.type),
               Spelt(call, "LoadData2dTransposeParams or LoadData2DParamsV2", "asc_copy_l12l0b_transpose"));
        return;
    }
    const uint32_t rows = dst.bits == 32 ? 1 : 16 / dst.bits;
    const uint32_t columns = dst.bits == 32 ? 2 : 1;
    const int64_t unit = countsSquares ? rows * columns : 1;
    const int64_t dstStep = (1 + params.dstFracGap) * kFractal;
    const int64_t srcStep = (1 + params.srcFracGap) * kFractal;
    isa::Load2D load = FractalsOf(dst, src, params.startIndex * unit, true);
    load.rows = rows;
    load.columns = columns;
    load.bySquares = true;
    load.dstSteps = {dstStep, dstStep};
    load.srcSteps = {srcStep, srcStep};
    load.repeats = {static_cast<uint64_t>(params.repeatTimes), (1 + params.dstGap) * kFractal,
                    params.srcStride * unit * (params.addrMode == 0 ? kFractal : -kFractal)};
    Issue(call, load);
}

void LoadSparse(const char* call, const View& dst, const View& src, const View& indices, Field16 first, Field8 count)
{
    constexpr int64_t kIndexBytes = kFractal / isa::kWeightsPerIndexByte;
    if (count != 0 && IsLoadFromL1(call, dst, src, {Space::L0B}) && FitsBits(call, "repeatTimes", count, 8) &&
        FitsBits(call, "startIndex", first) && IsOperand(call, Spelt(call, "idx", "index"), indices, {Space::L1})) {
        LoadFractals(call, dst, src, {first, count, 1, 0, 0, false, 0});
        Issue(call, isa::Burst{isa::IndicesOf(dst.address), indices.address + first * kIndexBytes,
                               static_cast<uint64_t>(count * kIndexBytes)});
    }
}

void LoadByBits(AscendC::TPosition to, AscendC::TPosition from, const View& dst, const View& src,
                const AscendC::Load2DBitModeParam& params)
{
    if (IsLoadBetween(to, from, dst, src)) {
        LoadMatrix("LoadData", dst, src,
                   {params.GetMStartPosition(), params.GetKStartPosition(), params.GetMStep(), params.GetKStep(),
                    params.GetSrcStride(), params.GetDstStride(), params.GetIfTranspose(), 0});
    }
}

void FillBlocks(const View& dst, const FillParams& params)
{
    if (Performs("Fill", CoreKind::Cube) && IsOperand("Fill", "dst", dst, DirectlyFilled())) {
        IssueFill("Fill",
                  {.dst = dst.address, .elementBytes = static_cast<uint8_t>(dst.BytesOf(1)), .value = params.initValue},
                  {"repeatTimes", params.repeatTimes}, {"blockNum", params.blockNum}, {"dstGap", params.dstGap});
    }
}

void FillByConfig(const char* call, Space space, const void* dst, int64_t config, uint64_t value, uint8_t valueBytes)
{
    if (Performs(call, CoreKind::Cube)) {
        IssueFill(call, {.dst = AddressOf(space, dst), .elementBytes = valueBytes, .value = value},
                  {"the repeat count (bits 0-14)", config & 0xFFFF},
                  {"the block count (bits 16-30)", config >> 16 & 0xFFFF}, {"the gap (bits 32-46)", config >> 32});
    }
}

} // namespace fractile::classic

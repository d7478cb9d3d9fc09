// Lowers the 3D load, and keeps the registers that it reads.
#include <fractile/classic/window_load.hpp>

#include <utility>

#include <fractile/classic/bit_params.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/cores/settings.hpp"
#include "lower/classic/load_operands.hpp"
#include "lower/classic/rules.hpp"

namespace fractile::classic {
namespace {

isa::Img2Col PatchesOf(const View& dst, const View& src, const Window& params, const device::Image& image)
{
    const auto filter = [](uint32_t size, bool large) { return size | (large ? 256 : 0); };
    const auto asUnsigned = [](uint32_t value) { return value; };
    return {.dst = dst.address,
            .src = src.address,
            .elementBits = dst.bits,
            .height = {image.height, filter(params.filterH, params.filterSizeH), asUnsigned(params.strideH),
                       asUnsigned(params.dilationFilterH), image.top, image.bottom},
            .width = {image.width, filter(params.filterW, params.filterSizeW), asUnsigned(params.strideW),
                      asUnsigned(params.dilationFilterW), image.left, image.right},
            .channels = asUnsigned(params.channelSize),
            .mStart = asUnsigned(params.mStartPt),
            .kStart = asUnsigned(params.kStartPt),
            .m = asUnsigned(params.mExtension),
            .k = asUnsigned(params.kExtension),
            .transpose = params.enTranspose || dst.Where() == Space::L0B,
            .padValue = CurrentCore().convolutionPadValue};
}

bool WindowFits(const char* call, const Window& params)
{
    return FitsBits(call, "channelSize", params.channelSize) && FitsBits(call, "mExtension", params.mExtension) &&
           FitsBits(call, "kExtension", params.kExtension) && FitsBits(call, "mStartPt", params.mStartPt) &&
           FitsBits(call, "kStartPt", params.kStartPt) && FitsBits(call, "strideW", params.strideW, 8) &&
           FitsBits(call, "strideH", params.strideH, 8) &&
           // A filter of 256 or more keeps its ninth bit in a flag of its own.
           FitsBits(call, "filterW", params.filterW, params.filterSizeW ? 9 : 8) &&
           FitsBits(call, "filterH", params.filterH, params.filterSizeH ? 9 : 8);
}

bool IsEmpty(const isa::Img2Col& load)
{
    return load.m == 0 || load.k == 0 || load.channels == 0 || load.height.extent == 0 || load.width.extent == 0 ||
           load.height.filter == 0 || load.width.filter == 0;
}

// A filter of one tap never steps by its dilation.
bool HasDilations(const char* call, const isa::Img2Col& load)
{
    return InRange(call, "dilationFilterW", load.width.dilation, load.width.filter > 1 ? 1 : 0, UINT8_MAX) &&
           InRange(call, "dilationFilterH", load.height.dilation, load.height.filter > 1 ? 1 : 0, UINT8_MAX);
}

bool CanTranspose(const char* call, const View& dst)
{
    const uint32_t narrowest = ChipHas(Quirk::TransposesByteWindows) ? 8 : 16;
    return dst.bits >= narrowest ||
           Reject("{}: {} transposes, which on {} needs elements of {} to 32 bits, not {}", call,
                  dst.Where() == Space::L0B ? "a 3D load to L0B" : Spelt(call, "enTranspose", "transpose"),
                  CurrentArchitecture().version, narrowest, NameOf(dst.type));
}

// An image that crosses the boundary of SetLoadDataBoundary wraps round. Only then is `load` given that boundary.
bool ObeysBoundary(const char* call, isa::Img2Col& load)
{
    const uint32_t boundary = device::CurrentSettings().imageBoundary;
    const uint64_t bytes = uint64_t{load.height.extent} * load.width.extent * load.channels * load.elementBits / 8;
    if (boundary == 0 || load.src.offset + bytes <= boundary) {
        return true;
    }
    load.boundary = boundary;
    const char* setter = Spelt(call, "SetLoadDataBoundary", "asc_set_l13d_size");
    if (load.src.offset >= boundary) {
        return Reject("{}: src starts at L1 byte {}, but must start below the boundary of {} from {}; 0 sets none",
                      call, load.src.offset, boundary, setter);
    }
    return IsMultiple(call, "the boundary that the image crosses", boundary, kLineBytes);
}

// The steps between the fractals of a result without gaps. It is m x k before any transpose.
isa::FractalSteps DenseSteps(const isa::Img2Col& load, int64_t m, int64_t k, bool enTranspose)
{
    // On 3510 the flag chooses the stride, even for L0B, where it does not choose the order.
    if (CurrentArchitecture().l0aFormat == LeftFormat::NZ) {
        return {kFractal, DivideUp(enTranspose ? k : m, kFractalLines) * kFractal};
    }
    if (load.dst.space == Space::L0B) {
        return {kFractal, DivideUp(k, kFractalLines) * kFractal};
    }
    return {DivideUp(load.transpose ? m : k, ElementsPerLine(load.elementBits)) * kFractal, kFractal};
}

// The windows make one matrix, side by side, which is then stored or transposed as a whole.
void IssueRepeats(const char* call, isa::Img2Col load, bool enTranspose, std::optional<uint16_t> stripStride)
{
    const device::WindowRepeats& repeats = device::CurrentSettings().windowRepeats;
    const uint32_t c0 = ElementsPerLine(load.elementBits);
    uint32_t& start = repeats.alongK ? load.kStart : load.mStart;
    uint32_t& extent = repeats.alongK ? load.k : load.m;
    const uint32_t step = repeats.stride * (repeats.alongK ? c0 : kFractalLines);
    uint32_t count = repeats.count;
    if (step == extent) {
        extent *= std::exchange(count, 1);
    }
    const bool alongRows = repeats.alongK == load.transpose; // of what is stored
    const uint32_t fractalExtent = alongRows ? kFractalLines : c0;
    if (count > 1 && !IsMultiple(call,
                                 repeats.alongK ? "the extension along k, in a load that skips between its repeats,"
                                                : "the extension along m, in a load that skips between its repeats,",
                                 extent, fractalExtent)) {
        return;
    }
    load.dstSteps = stripStride ? isa::FractalSteps{kFractal, *stripStride * kFractal}
                                : DenseSteps(load, load.m * (repeats.alongK ? 1 : count),
                                             load.k * (repeats.alongK ? count : 1), enTranspose);
    for (uint32_t repeat = 0; repeat < count; ++repeat) {
        Issue(call, load);
        start += step;
        load.dst = load.dst + extent / fractalExtent * (alongRows ? load.dstSteps.row : load.dstSteps.column);
    }
}

} // namespace

void SetImage(const char* call, Field16 height, Field16 width, const uint8_t* pads, AscendC::FmatrixMode side)
{
    if (const auto index = static_cast<int>(side);
        InRange(call, "fmatrixMode", index, 0, 1) && FitsBits(call, "l1H", height) && FitsBits(call, "l1W", width)) {
        device::CurrentSettings().images[index] = {
            static_cast<uint16_t>(height), static_cast<uint16_t>(width), pads[0], pads[1], pads[2], pads[3]};
    }
}

void SetImageBoundary(const char* call, int64_t bytes)
{
    if (bytes != 0 && !ChipHas(Quirk::WrapsImages)) {
        Reject("{}: the boundary is {}, but {} has none; load each part of the image by itself", call, bytes,
               CurrentArchitecture().version);
    } else if (bytes == 0 || InRange(call, "the boundary, unless it is 0,", bytes, 1024, UINT32_MAX)) {
        device::CurrentSettings().imageBoundary = bytes;
    }
}

void SetWindowRepeats(const char* call, const AscendC::LoadDataRepeatParam& repeats, bool withStride)
{
    const bool hasStride = withStride || repeats.dstStride != 0;
    if (hasStride && !ChipHas(Quirk::LoadsMatrices)) {
        Reject("{}: only 3510 has dstStride; on {} call SetLoadDataRepeat without it", call,
               CurrentArchitecture().version);
    } else if (InRange(call, "repeatMode", repeats.repeatMode, 0, 1) &&
               FitsBits(call, "repeatTime", repeats.repeatTime, 8) &&
               StepFits(call, "repeatStride", repeats.repeatStride, repeats.repeatTime) &&
               FitsBits(call, "dstStride", repeats.dstStride)) {
        device::CurrentSettings().windowRepeats = {
            static_cast<uint8_t>(repeats.repeatTime), repeats.repeatMode == 1,
            static_cast<uint16_t>(repeats.repeatStride),
            hasStride ? std::optional<uint16_t>(repeats.dstStride) : std::nullopt, !withStride};
    }
}

void LoadWindow(const char* call, const View& dst, const View& src, const Window& params,
                const AscendC::IsResetLoad3dConfig& config, StripStride stride)
{
    if (!IsLoadFromL1(call, dst, src) || !WindowFits(call, params)) {
        return;
    }
    if (config.isSetFMatrix) {
        SetImage(call, params.l1H, params.l1W, params.padList, AscendC::FmatrixMode::FMATRIX_LEFT);
    }
    if (config.isSetPadding) {
        CurrentCore().convolutionPadValue = params.padValue;
    }
    const device::Settings& settings = device::CurrentSettings();
    const device::WindowRepeats& repeats = settings.windowRepeats;
    const std::optional<device::Image>& image = settings.images[params.fMatrixCtrl ? 1 : 0];
    if (!image) {
        RejectUnset(call, "it takes its image",
                    params.fMatrixCtrl ? Spelt(call, "SetFmatrix with FMATRIX_RIGHT", "asc_set_l13d_fmatrix_b")
                                       : Spelt(call, "SetFmatrix with FMATRIX_LEFT", "asc_set_l13d_fmatrix"));
        return;
    }
    if (stride == StripStride::OfRegister && !repeats.stripStride) {
        Reject("{} has no dstStride; give it one with SetLoadDataRepeatWithStride", call);
        return;
    }
    isa::Img2Col load = PatchesOf(dst, src, params, *image);
    if (!IsEmpty(load) && repeats.count != 0 &&
        Obeys(call, FindingKind::Parameter, CheckWindow(CurrentArchitecture().version, dst.type, load, call)) &&
        HasDilations(call, load) && (!load.transpose || CanTranspose(call, dst)) && ObeysBoundary(call, load)) {
        IssueRepeats(call, load, params.enTranspose,
                     stride != StripStride::OfWindow || repeats.bindsEveryLoad ? repeats.stripStride : std::nullopt);
    }
}

void LoadPackedWindow(const View& dst, const View& src, const AscendC::LoadData3DParamsV2Pro& params)
{
    const auto extent = [&](int index) { return static_cast<uint16_t>(params.extConfig >> 16 * index); };
    const auto filter = [&](int index) { return static_cast<uint8_t>(params.filterConfig >> 8 * index); };
    Window window;
    window.channelSize = params.channelSize;
    window.kExtension = extent(0);
    window.mExtension = extent(1);
    window.kStartPt = extent(2);
    window.mStartPt = extent(3);
    window.strideW = filter(0);
    window.strideH = filter(1);
    window.filterW = filter(2);
    window.filterH = filter(3);
    window.dilationFilterW = filter(4);
    window.dilationFilterH = filter(5);
    window.enTranspose = params.enTranspose;
    window.filterSizeW = params.filterSizeW;
    window.filterSizeH = params.filterSizeH;
    window.fMatrixCtrl = params.fMatrixCtrl;
    LoadWindowByRegisters("LoadData", dst, src, window);
}

void LoadByBits(AscendC::TPosition to, AscendC::TPosition from, const View& dst, const View& src,
                const AscendC::Load3DBitModeParam& params)
{
    if (!IsLoadBetween(to, from, dst, src)) {
        return;
    }
    Window window;
    window.channelSize = params.GetChannelSize();
    window.kExtension = params.GetKExtension();
    window.mExtension = params.GetMExtension();
    window.kStartPt = params.GetKStartPt();
    window.mStartPt = params.GetMStartPt();
    window.strideW = params.GetStrideW();
    window.strideH = params.GetStrideH();
    window.filterW = params.GetFilterW();
    window.filterH = params.GetFilterH();
    window.dilationFilterW = params.GetDilationFilterW();
    window.dilationFilterH = params.GetDilationFilterH();
    window.enTranspose = params.GetTranspose();
    window.filterSizeW = params.GetFilterSizeW();
    window.filterSizeH = params.GetFilterSizeH();
    window.fMatrixCtrl = params.GetFMatrixCtrl();
    LoadWindowByRegisters("LoadData", dst, src, window);
}

void RefuseFirst3DForm()
{
    if (Performs("LoadData", CoreKind::Cube)) {
        Reject("LoadData: LoadData3DParamsV1 exists on 1001 and 2002 only; a device of architecture {} needs "
               "LoadData3DParamsV2",
               CurrentArchitecture().version);
    }
}

} // namespace fractile::classic

// Lowers the C API's loads of fractals: checks their fields by their own names, and hands over to the classic
// lowerings.
#include <fractile/c_api/loads.hpp>

#include <fractile/c_api/atom_moves.hpp>
#include <fractile/classic/constants.hpp>
#include <fractile/classic/load.hpp>
#include <fractile/classic/window_load.hpp>

#include "lower/c_api/fields.hpp"
#include "lower/classic/load_operands.hpp"

namespace fractile::c_api {
namespace {

bool FitRun(const char* call, const char* firstName, const FractalRun& run)
{
    return Performs(call, CoreKind::Cube) && Fit(call, {{firstName, run.first, UINT16_MAX},
                                                        {"repeat", run.repeat, UINT8_MAX},
                                                        {"src_stride", run.srcStride, UINT16_MAX},
                                                        {"dst_gap", run.dstGap, UINT16_MAX}});
}

bool FitMatrix(const char* call, const FractalMatrix& matrix, int64_t mostStart)
{
    return Performs(call, CoreKind::Cube) && Fit(call, {{"m_start_position", matrix.mStart, mostStart},
                                                        {"k_start_position", matrix.kStart, mostStart},
                                                        {"m_step", matrix.mStep, UINT8_MAX},
                                                        {"k_step", matrix.kStep, UINT8_MAX},
                                                        {"src_stride", matrix.srcStride, INT16_MAX, INT16_MIN},
                                                        {"dst_stride", matrix.dstStride, UINT16_MAX}});
}

AscendC::LoadData2DParamsV2 ParamsOf(const FractalMatrix& matrix)
{
    return AscendC::LoadData2DParamsV2(matrix.mStart, matrix.kStart, matrix.mStep, matrix.kStep, matrix.srcStride,
                                       matrix.dstStride, matrix.transpose, 0);
}

} // namespace

void SetImage(const char* call, const asc_l13d_fmatrix_config& config, bool ofRightMatrix)
{
    const uint8_t pads[] = {config.padding_left_size, config.padding_right_size, config.padding_top_size,
                            config.padding_bottom_size};
    if (Fit(call, {{"l1_height", config.l1_height, AscendC::MAX_LOAD3D_L1, 1},
                   {"l1_width", config.l1_width, AscendC::MAX_LOAD3D_L1, 1}})) {
        classic::SetImage(call, config.l1_height, config.l1_width, pads,
                          ofRightMatrix ? AscendC::FmatrixMode::FMATRIX_RIGHT : AscendC::FmatrixMode::FMATRIX_LEFT);
    }
}

void SetImagePadValue(const char* call, uint64_t config)
{
    if (InRange(call, "config, of which only a constant in the low 32 bits is supported,", static_cast<int64_t>(config),
                0, UINT32_MAX)) {
        CurrentCore().convolutionPadValue = static_cast<uint32_t>(config);
    }
}

void SetImageRepeats(const char* call, const asc_load3d_v2_config& config)
{
    if (Fit(call, {{"the start of dst, in bits 48-63,", static_cast<int64_t>(config.config >> 48), 0}})) {
        const auto stripStride = static_cast<uint16_t>(ChipHas(Quirk::LoadsMatrices) ? config.config >> 32 : 0);
        classic::SetWindowRepeats(call,
                                  {static_cast<uint16_t>(config.rpt_stride), static_cast<uint8_t>(config.rpt_time),
                                   static_cast<uint8_t>(config.rpt_mode), stripStride},
                                  false);
    }
}

void SetImageBoundary(const char* call, int64_t bytes) { classic::SetImageBoundary(call, bytes); }

namespace on_cube {

void LoadFractals(const char* call, Space to, Pointer dst, Space from, const void* src, const FractalRun& run)
{
    if (FitRun(call, from == Space::GM ? "base_idx" : "start_index", run)) {
        const AscendC::LoadData2DParams params(run.first, run.repeat, run.srcStride, 0, run.dstGap, false, 0);
        classic::LoadFractals(call, ViewOf(to, dst), ViewOf(from, src), params);
    }
}

void LoadMatrix(const char* call, Space to, Pointer dst, const void* src, const FractalMatrix& matrix)
{
    if (FitMatrix(call, matrix, UINT16_MAX)) {
        classic::LoadMatrix(call, ViewOf(to, dst), ViewOf(Space::L1, src), ParamsOf(matrix));
    }
}

void FetchMatrix(const char* call, const void* dst, const void* src, const FractalMatrix& matrix, int64_t decompression,
                 CacheHint hint)
{
    if (FitMatrix(call, matrix, UINT32_MAX) && IsHint(call, "l2_cache_ctl", hint) &&
        Fit(call, {{"decomp_mode, which is not supported,", decompression, 0},
                   {"k_start_position, since no call sets the source's stride,", matrix.kStart, 0},
                   {"k_step, since no call sets the source's stride,", matrix.kStep, 1}})) {
        classic::LoadMatrix(call, ViewOf(Space::L1, dst), ViewOf(Space::GM, src), ParamsOf(matrix));
    }
}

void LoadScales(const char* call, Space to, uint64_t dst, const void* src, const ScaleWindow& window)
{
    if (Performs(call, CoreKind::Cube) && Fit(call, {{"x_start_pos", window.xStart, UINT16_MAX},
                                                     {"y_start_pos", window.yStart, UINT16_MAX},
                                                     {"x_step", window.xStep, UINT8_MAX},
                                                     {"y_step", window.yStep, UINT8_MAX},
                                                     {"src_stride", window.srcStride, UINT16_MAX},
                                                     {"dst_stride", window.dstStride, UINT16_MAX}})) {
        const AscendC::LoadData2DMxParams params(window.xStart, window.yStart, window.xStep, window.yStep,
                                                 window.srcStride, window.dstStride);
        classic::LoadScales(call, AddressFromInteger(to, dst), AddressOf(Space::L1, src), params);
    }
}

void LoadSquares(const char* call, Space to, Pointer dst, const void* src, const FractalRun& run, int64_t seventh,
                 int64_t eighth)
{
    const bool countsSquares = !ChipHas(Quirk::LoadsMatrices);
    const int64_t dstFractalGap = countsSquares ? eighth : seventh;
    const int64_t srcFractalGap = countsSquares ? 0 : eighth;
    if (FitRun(call, "index_id", run) &&
        Fit(call, {{"dst_frac_gap", dstFractalGap, UINT16_MAX}, {"src_frac_gap", srcFractalGap, UINT16_MAX}})) {
        const AscendC::LoadData2dTransposeParamsV2 params(run.first, run.repeat, run.srcStride, run.dstGap,
                                                          dstFractalGap, srcFractalGap, countsSquares && seventh != 0);
        classic::LoadSquares(call, ViewOf(to, dst), ViewOf(Space::L1, src), params, countsSquares);
    }
}

void LoadSparse(const char* call, Pointer dst, const void* src, const void* indices, int64_t first, int64_t repeat)
{
    if (FitRun(call, "start_index", {first, repeat, 1, 0})) {
        classic::LoadSparse(call, ViewOf(Space::L0B, dst), ViewOf(Space::L1, src), ViewOf(Space::L1, indices), first,
                            repeat);
    }
}

void LoadPatches(const char* call, Space to, Pointer dst, Pointer src, const Patches& patches)
{
    if (!Performs(call, CoreKind::Cube) ||
        !Fit(call, {{"k_extension", patches.k, UINT16_MAX},
                    {"m_extension", patches.m, UINT16_MAX},
                    {"k_start_pt", patches.kStart, UINT16_MAX},
                    {"m_start_pt", patches.mStart, UINT16_MAX},
                    {"stride_w", patches.strideW, AscendC::MAX_LOAD3D_STRIDE, 1},
                    {"stride_h", patches.strideH, AscendC::MAX_LOAD3D_STRIDE, 1},
                    {"filter_w", patches.filterW, UINT8_MAX},
                    {"filter_h", patches.filterH, UINT8_MAX},
                    {"dilation_filter_w", patches.dilationW, UINT8_MAX, 1},
                    {"dilation_filter_h", patches.dilationH, UINT8_MAX, 1},
                    {"f_matrix_ctrl", patches.ofRightMatrix, ChipHas(Quirk::LoadsMatrices) ? 0 : 1},
                    {"channel_size", patches.channels, UINT16_MAX}})) {
        return;
    }
    classic::Window window;
    window.channelSize = patches.channels;
    window.kExtension = patches.k;
    window.mExtension = patches.m;
    window.kStartPt = patches.kStart;
    window.mStartPt = patches.mStart;
    window.strideW = patches.strideW;
    window.strideH = patches.strideH;
    window.filterW = patches.filterW;
    window.filterH = patches.filterH;
    window.dilationFilterW = patches.dilationW;
    window.dilationFilterH = patches.dilationH;
    window.enTranspose = patches.transpose;
    window.filterSizeW = patches.wideFilter;
    window.filterSizeH = patches.tallFilter;
    window.fMatrixCtrl = patches.ofRightMatrix;
    classic::LoadWindowByRegisters(call, ViewOf(to, dst), ViewOf(Space::L1, src), window);
}

} // namespace on_cube
} // namespace fractile::c_api

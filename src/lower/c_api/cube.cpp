// Lowers the C API's matrix products and its copies out of L0C.
#include <fractile/c_api/cube.hpp>

#include <fractile/classic/cube.hpp>
#include <fractile/ops/cube.hpp>

#include "lower/c_api/fields.hpp"
#include "lower/classic/copy_out.hpp"

namespace fractile::c_api {
namespace {

using classic::HasCoarseStrides;
using Format = isa::Fixpipe::Format;

// IssueMmad and IssueFixpipe check this too, but only after the value has been narrowed to a byte.
bool IsUnitFlagMode(const char* call, int64_t flag)
{
    return flag == 0 || flag == 2 || flag == 3 || Reject("{}: the unit flag is {}; it must be 0, 2 or 3", call, flag);
}

bool LacksLaterSteps(const char* call, const LaterSteps& later)
{
    const std::pair<const char*, int64_t> steps[] = {
        {"clip_relu_pre", later.clip},       {"quant_post", later.mode},        {"relu_post", later.relu},
        {"clip_relu_post", later.clipAgain}, {"eltwise_op", later.elementwise}, {"eltwise_antq_en", later.dequantise},
        {"c0_pad_en", later.padC0},          {"broadcast_en", later.broadcast}};
    return std::ranges::all_of(steps, [&](const auto& step) {
        return step.second == 0 ||
               Reject("{}: {} is {}, but that step is not supported; pass 0, and do it on a vector core", call,
                      step.first, step.second);
    });
}

DataType ResultOf(QuantMode_t mode, DataType sums)
{
    const auto* found = std::ranges::find_if(
        kConversions, [&](const Conversion& conversion) { return conversion.mode == mode && conversion.src == sums; });
    return found == std::end(kConversions) ? sums : found->dst;
}

bool HasOneFormat(const char* call, const CopyOut& request, const isa::Fixpipe& copy)
{
    if (request.toNd && request.toDn) {
        return Reject("{}: nz2nd_en and nz2dn_en are both true; choose one", call);
    }
    if (copy.channelSplit && (copy.format != Format::NZ || copy.dstType != DataType::Float)) {
        return Reject("{}: channel split is on, which needs float, and neither nz2nd_en nor nz2dn_en", call);
    }
    if (copy.split != isa::Fixpipe::Split::None && copy.format == Format::DN) {
        return Reject("{}: dual_dst_ctl is {}, but with nz2dn_en it must be 0", call, request.split);
    }
    return copy.dst.space == Space::GM || copy.format != Format::ND || copy.m == 1 ||
           IsMultiple(call, "dst_stride, in bytes,", copy.dstPitch, kLineBytes);
}

bool HasRegistersFor(const char* call, const isa::Fixpipe& copy)
{
    const CoreState& core = CurrentCore();
    const device::Settings& settings = device::CurrentSettings();
    const QuantModes& modes = core.architecture->quantModes;
    if (copy.format != Format::NZ && core.ndMatrices.count == 0) {
        return RejectUnset(call, "it takes the number of matrices",
                           HasCoarseStrides() ? "asc_set_l0c_copy_params" : "asc_set_l0c2gm_nz2nd");
    }
    if (copy.format == Format::DN && settings.sumRowStride == 0) {
        return RejectUnset(call, "it takes the stride of the source's rows, which cannot be 0,",
                           "asc_set_l0c2gm_channel_para");
    }
    if (modes.scalar.Has(copy.mode) && !settings.hasQuantScalar && core.quantScalar == 0) {
        return RejectUnset(call, "it takes its scale", "asc_set_l0c_copy_prequant");
    }
    return !modes.vector.Has(copy.mode) || settings.quantAddress || core.quantParameters != 0 ||
           RejectUnset(call, "it takes the address of its scales", "asc_set_l0c2gm_config");
}

} // namespace

void SetHf32Rounding(const char* call, int64_t mode)
{
    if (InRange(call, "mode", mode, 0, 1)) {
        AscendC::SetHF32TransMode(mode == 1);
    }
}

void SetHiFloat8Mode(bool enable) { device::CurrentSettings().hiFloat8 = enable; }

void SetSumMatrices(const char* call, int64_t count, int64_t srcStride, int64_t dstStride)
{
    const bool coarse = HasCoarseStrides();
    if (Fit(call, {{"nd_num", count, UINT16_MAX, 1},
                   {"src_nd_stride", srcStride, coarse && count > 1 ? classic::kMostCoarseMatrixStride : UINT16_MAX},
                   {"dst_nd_stride", dstStride, coarse ? UINT16_MAX : UINT32_MAX}})) {
        CurrentCore().ndMatrices = {static_cast<uint64_t>(count), dstStride, srcStride};
    }
}

void SetSumRowStride(uint64_t config) { device::CurrentSettings().sumRowStride = static_cast<uint16_t>(config >> 48); }

void SetQuantScalar(uint64_t parameter)
{
    CurrentCore().quantScalar = parameter;
    device::CurrentSettings().hasQuantScalar = true;
}

void SetQuantAddresses(const QuantAddresses& addresses)
{
    device::Settings& settings = device::CurrentSettings();
    settings.reluAddress = addresses.relu;
    settings.quantAddress = addresses.quant;
    settings.unitFlag = addresses.unitFlag;
    CurrentCore().quantParameters = AddressFromInteger(Space::FixBuffer, addresses.quant * kFixBufferUnit).offset;
}

QuantAddresses CurrentQuantAddresses()
{
    const device::Settings& settings = device::CurrentSettings();
    return {settings.reluAddress, settings.quantAddress.value_or(0), settings.unitFlag};
}

namespace on_cube {

void Multiply(const char* call, Pointer c, Pointer a, Pointer b, const Product& product)
{
    if (!Performs(call, CoreKind::Cube) || !IsUnitFlagMode(call, product.unitFlag) ||
        !Fit(call, {{"left_height", product.m, isa::kLargestCount},
                    {"n_dim", product.k, isa::kLargestCount},
                    {"right_width", product.n, isa::kLargestCount},
                    {"is_weight_offset, which is not supported,", product.offsetsWeights, 0}})) {
        return;
    }
    if (device::CurrentSettings().hiFloat8 && (a.type == DataType::Fp8E4M3 || a.type == DataType::Fp8E5M2)) {
        Reject("{}: how asc_enable_hif8 turns {} into hifloat8_t is not published; pass hifloat8_t, or call "
               "asc_enable_fp8",
               call, NameOf(a.type));
        return;
    }
    AscendC::MmadParams params(product.m, product.n, product.k, product.unitFlag, product.fromBiasTable,
                               product.fromZero);
    if (classic::CurrentArchitecture().cube.gemvIsOptional) {
        params.disableGemv = product.chipOption;
    } else {
        params.kDirectionAlign = product.chipOption;
    }
    classic::Multiply(call, product.sparse ? classic::Factors::SparseRight : classic::FactorsFor(product.scaled),
                      ViewOf(Space::L0C, c), ViewOf(Space::L0A, a), ViewOf(Space::L0B, b), nullptr, params);
}

void CopySums(const char* call, Space to, Pointer dst, Pointer src, const CopyOut& request, const LaterSteps& later,
              CacheHint hint)
{
    const Format format = request.toDn ? Format::DN : request.toNd ? Format::ND : Format::NZ;
    if (!Performs(call, CoreKind::Cube) || !IsHint(call, "l2_cache_ctl", hint) ||
        !IsUnitFlagMode(call, request.unitFlag) || !LacksLaterSteps(call, later) ||
        !Fit(call, {{"n_size", request.n, isa::kLargestCount},
                    {"m_size", request.m, format == Format::ND ? 8192 : UINT16_MAX},
                    {"dst_stride", request.dstStride, UINT32_MAX},
                    {"src_stride", request.srcStride, UINT16_MAX},
                    {"quant_pre", request.mode, UINT8_MAX},
                    {"relu_pre, of which only 0 and 1 are supported,", request.relu, 1},
                    {"dual_dst_ctl", request.split, 2}})) {
        return;
    }
    const CoreState& core = CurrentCore();
    const auto mode = static_cast<QuantMode_t>(request.mode);
    const DataType type = dst.type == DataType::Other ? ResultOf(mode, src.type) : dst.type;
    const int64_t size = BitsOf(type) / 8;
    isa::Fixpipe copy{.dst = AddressOf(to, dst.address),
                      .src = AddressOf(Space::L0C, src.address),
                      .dstType = type,
                      .srcType = src.type,
                      .m = static_cast<uint32_t>(request.m),
                      .n = static_cast<uint32_t>(request.n),
                      .srcStripStep = request.srcStride * kSumLineBytes,
                      .srcRowStep = (format == Format::DN ? device::CurrentSettings().sumRowStride : 1) * kSumLineBytes,
                      .format = format,
                      .dstPitch = request.dstStride * (format == Format::NZ && HasCoarseStrides() ? kLineBytes : size),
                      .channelSplit = request.channelSplit,
                      .mode = mode,
                      .scalar = core.quantScalar,
                      .parameters = {Space::FixBuffer, core.quantParameters},
                      .relu = request.relu != 0,
                      .split = static_cast<isa::Fixpipe::Split>(request.split),
                      .unitFlag = static_cast<isa::UnitFlag>(request.unitFlag)};
    copy.dst.vectorCore = request.secondVectorCore ? 1 : 0;
    if (format != Format::NZ) {
        copy.batches = {core.ndMatrices.count, core.ndMatrices.dstStep * size,
                        core.ndMatrices.srcStep * classic::MatrixStrideUnit()};
    }
    if (classic::HasModeFor(call, "quant_pre", copy) && HasOneFormat(call, request, copy) &&
        HasRegistersFor(call, copy)) {
        ops::IssueFixpipe(call, copy);
    }
}

} // namespace on_cube
} // namespace fractile::c_api

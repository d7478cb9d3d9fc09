// Lowers Fixpipe, and DataCopy out of L0C.
#include "lower/classic/copy_out.hpp"

#include <string>

#include <fractile/classic/cube.hpp>
#include <fractile/ops/cube.hpp>

namespace fractile::classic {
namespace {

using AscendC::CO2Layout;

// The modes that this architecture has for the copy's two types.
std::string ModesFor(const isa::Fixpipe& copy)
{
    std::string names;
    for (const Conversion& conversion : kConversions) {
        if (detail::IsBetween(conversion, copy.srcType, copy.dstType) &&
            HasQuantMode(CurrentArchitecture(), conversion.mode)) {
            names += (names.empty() ? "" : " or ") + std::string(NameOf(conversion.mode));
        }
    }
    return names;
}

bool HasPlainRelu(const CopyOut& request)
{
    return InRange("Fixpipe", "preReluMode, of which only NO_RELU and NORMAL_RELU are supported,",
                   static_cast<int>(request.fields.preReluMode), 0, static_cast<int>(AscendC::ReluMode::NORMAL_RELU)) &&
           InRange("Fixpipe", "preClipReluMode, of which only NOCLIP_RELU is supported,",
                   static_cast<int>(request.fields.preClipReluMode), 0, 0);
}

bool SuitsDestination(const char* call, const isa::Fixpipe& copy, bool splitsAnywhere)
{
    using Format = isa::Fixpipe::Format;
    const Space space = copy.dst.space;
    if (copy.channelSplit &&
        ((space != Space::GM && !splitsAnywhere) || copy.format != Format::NZ || copy.dstType != DataType::Float)) {
        return Reject("{}: isChannelSplit is true for {} in {}, but needs float in GM, and CFG_NZ", call,
                      NameOf(copy.dstType), NameOf(space));
    }
    if (copy.split != isa::Fixpipe::Split::None && (space != Space::UB || copy.format == Format::DN)) {
        return Reject("{}: dualDstCtl is {}, which needs a destination in UB, as ROW_MAJOR or NZ", call,
                      static_cast<int>(copy.split));
    }
    if (space == Space::GM || copy.format == Format::NZ) {
        return true;
    }
    const bool byRows = copy.format == Format::ND;
    if (const uint32_t bytes = (byRows ? copy.n : copy.m) * BitsOf(copy.dstType) / 8; bytes % kLineBytes != 0) {
        Warn(FindingKind::Parameter, "{}: {} makes lines of {} bytes, but in {} a device needs a multiple of 32", call,
             byRows ? "nSize" : "mSize", bytes, NameOf(space));
    }
    return !byRows || copy.m == 1 ||
           IsMultiple(call, space == Space::UB ? "dstStride, in bytes of UB," : "dstStride, in bytes of L1,",
                      copy.dstPitch, kLineBytes);
}

// Some chips store to L1 as NZ, whatever they are asked.
bool IgnoresFormat(const View& dst)
{
    return dst.Where() == Space::L1 && !CurrentArchitecture().cube.storesAnythingToL1;
}

// A device takes the memory from the config, and only the offset from the tensor, which is 0 until it is given memory.
View DestinationOf(View dst, const AscendC::FixpipeConfig& config)
{
    if (dst.position == AscendC::TPosition::MAX && config.isToUB) {
        Warn(FindingKind::Parameter,
             "Fixpipe: dst has no memory, so it is taken to start at byte {} of UB; give it some", dst.address.offset);
        dst.position = AscendC::TPosition::VECCALC;
        dst.address.space = Space::UB;
    }
    return dst;
}

// `nzPitchUnit` is what dstStride counts into NZ, and `matrixUnit` what the source's matrix stride counts, in bytes.
// Fixpipe splits channels only on the way to GM, but DataCopy `splitsAnywhere`.
void IssueCopyOut(const char* call, const View& dst, const View& src, const View* quant, const CopyOut& request,
                  int64_t nzPitchUnit, int64_t matrixUnit, bool splitsAnywhere = false)
{
    const auto& fields = request.fields;
    const AscendC::Nz2DnParams& matrices = request.matrices;
    const CO2Layout layout = request.config.format;
    const EnumSet<Space> destinations = CurrentArchitecture().cube.storesToUb
                                            ? EnumSet<Space>{Space::GM, Space::L1, Space::UB}
                                            : EnumSet<Space>{Space::GM, Space::L1};
    if (fields.mSize == 0 || fields.nSize == 0 || matrices.dnNum == 0 || !IsOperand(call, "src", src, {Space::L0C}) ||
        !IsOperand(call, "dst", dst, destinations) ||
        (quant != nullptr && !IsOperand(call, "the quant tensor", *quant, {Space::L1})) ||
        !InRange(call, "nSize", fields.nSize, 0, isa::kLargestCount) || !FitsBits(call, "mSize", fields.mSize) ||
        !FitsBits(call, "the count of matrices", matrices.dnNum) ||
        !StepFits(call, "srcStride", fields.srcStride, DivideUp(fields.nSize, kFractalLines)) ||
        !StepFits(call, "the source's stride between matrices", matrices.srcNzMatrixStride, matrices.dnNum) ||
        !InRange(call, "dualDstCtl", fields.dualDstCtl, 0, 2) ||
        !InRange(call, "srcNzC0Stride", matrices.srcNzC0Stride, 1, UINT16_MAX) || !HasPlainRelu(request)) {
        return;
    }
    const auto elementBytes = static_cast<int64_t>(dst.BytesOf(1));
    using Format = isa::Fixpipe::Format;
    isa::Fixpipe copy{.dst = dst.address,
                      .src = src.address,
                      .dstType = dst.type,
                      .srcType = src.type,
                      .m = static_cast<uint32_t>(fields.mSize),
                      .n = static_cast<uint32_t>(fields.nSize),
                      .srcStripStep = static_cast<uint16_t>(fields.srcStride) * kSumLineBytes,
                      .srcRowStep = int64_t{matrices.srcNzC0Stride} * kSumLineBytes,
                      .format = layout == CO2Layout::NZ          ? Format::NZ
                                : layout == CO2Layout::ROW_MAJOR ? Format::ND
                                                                 : Format::DN,
                      .dstPitch = fields.dstStride * (layout == CO2Layout::NZ ? nzPitchUnit : elementBytes),
                      .channelSplit = fields.isChannelSplit && !IgnoresFormat(dst),
                      .mode = fields.quantPre,
                      .scalar = fields.deqScalar,
                      .parameters = {Space::FixBuffer, CurrentCore().quantParameters},
                      .relu = fields.reluEn || fields.preReluMode == AscendC::ReluMode::NORMAL_RELU,
                      .split = static_cast<isa::Fixpipe::Split>(fields.dualDstCtl),
                      .batches = {static_cast<uint64_t>(matrices.dnNum), matrices.dstDnMatrixStride * elementBytes,
                                  matrices.srcNzMatrixStride * matrixUnit},
                      .unitFlag = static_cast<isa::UnitFlag>(fields.unitFlag)};
    copy.dst.vectorCore = dst.Where() == Space::UB && fields.subBlockId ? 1 : 0;
    if (HasModeFor(call, "quantPre", copy) && SuitsDestination(call, copy, splitsAnywhere)) {
        ops::IssueFixpipe(call, copy, {quant != nullptr ? quant->address : copy.parameters});
        if (request.config.isToUB != (dst.Where() == Space::UB) && dst.Where() != Space::GM) {
            MarkWrong(WrittenBy(copy), Say("Fixpipe: dst is in {}, but the config's isToUB is {}, and the device "
                                           "follows the config; pass one that agrees",
                                           NameOf(dst.Where()), request.config.isToUB));
        }
    }
}

} // namespace

bool HasModeFor(const char* call, const char* field, const isa::Fixpipe& copy)
{
    if (Converts(copy.mode, copy.srcType, copy.dstType) && HasQuantMode(CurrentArchitecture(), copy.mode)) {
        return copy.mode != NoQuant || copy.dst.space != Space::L1 || CurrentArchitecture().cube.storesAnythingToL1 ||
               Reject("{}: {} is NoQuant, but on {} sums reach L1 only as half, bfloat16_t or bytes; convert them, or "
                      "store them to GM",
                      call, field, CurrentArchitecture().version);
    }
    const std::string modes = ModesFor(copy);
    return Reject("{}: {} is {}, but from {} to {} on {} {}{}", call, field, NameOf(copy.mode), NameOf(copy.srcType),
                  NameOf(copy.dstType), CurrentArchitecture().version,
                  modes.empty() ? "no mode is supported; store the sums as they are" : "it must be ", modes);
}

void CopySums(const View& dst, const View& src, const View* quant, const CopyOut& copy)
{
    if (Performs("Fixpipe", CoreKind::Cube)) {
        IssueCopyOut("Fixpipe", DestinationOf(dst, copy.config), src, quant, copy, static_cast<int64_t>(dst.BytesOf(1)),
                     kSumLineBytes);
    }
}

void CopySumsV220(const View& dst, const View& src, const View* quant, const AscendC::FixpipeConfig& config,
                  const AscendC::FixpipeParamsV220& params)
{
    CopyOut copy{config, {params.nSize, params.mSize, params.srcStride, params.dstStride}};
    copy.fields.quantPre = params.quantPre;
    copy.fields.deqScalar = params.deqScalar;
    copy.fields.reluEn = params.reluEn;
    copy.fields.unitFlag = params.unitFlag;
    copy.fields.isChannelSplit = params.isChannelSplit;
    if (IgnoresFormat(dst)) {
        copy.config.format = CO2Layout::NZ;
    } else if (config.format == CO2Layout::ROW_MAJOR) {
        copy.matrices = {params.ndNum, params.srcNdStride, static_cast<uint32_t>(params.dstNdStride), 1};
    }
    if (Performs("Fixpipe", CoreKind::Cube) &&
        StepFits("Fixpipe", "dstNdStride", params.dstNdStride, copy.matrices.dnNum) &&
        (copy.matrices.dnNum <= 1 || !HasCoarseStrides() ||
         InRange("Fixpipe", "srcNdStride", params.srcNdStride, 0, kMostCoarseMatrixStride))) {
        IssueCopyOut("Fixpipe", DestinationOf(dst, copy.config), src, quant, copy, kLineBytes, MatrixStrideUnit());
    }
}

void CopySumsByRegisters(const View& dst, const View& src, const AscendC::DataCopyCO12DstParams& params)
{
    const char* call = "DataCopy";
    const isa::Repeat& matrices = CurrentCore().ndMatrices;
    const bool toNd = params.nz2ndEn && !IgnoresFormat(dst);
    if (!Performs(call, CoreKind::Cube) ||
        !InRange(call, "reluPre, of which only 0 and 1 are supported,", params.reluPre, 0, 1) ||
        !InRange(call, "clipReluPre", params.clipReluPre, 0, 0) ||
        !InRange(call, "eltWiseOp", params.eltWiseOp, 0, 0) ||
        (toNd && matrices.count == 0 &&
         !Reject("DataCopy: nz2ndEn is true, but no count of matrices is set; call SetFixpipeNz2ndFlag first"))) {
        return;
    }
    CopyOut copy{{toNd ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, dst.Where() == Space::UB},
                 {params.nSize, params.mSize, params.srcStride, params.dstStride}};
    copy.fields.quantPre = params.quantPre;
    copy.fields.deqScalar = CurrentCore().quantScalar;
    copy.fields.reluEn = params.reluPre != 0;
    copy.fields.unitFlag = params.unitFlag;
    copy.fields.isChannelSplit = params.channelSplit;
    if (toNd && matrices.count > 1 && HasCoarseStrides() &&
        !(InRange(call, "srcNdStride, from SetFixpipeNz2ndFlag,", matrices.srcStep, 0, kMostCoarseMatrixStride) &&
          InRange(call, "dstNdStride, from SetFixpipeNz2ndFlag,", matrices.dstStep, 0, UINT16_MAX))) {
        return;
    }
    if (toNd) {
        copy.matrices = {static_cast<uint16_t>(matrices.count), static_cast<uint16_t>(matrices.srcStep),
                         static_cast<uint32_t>(matrices.dstStep), 1};
    }
    IssueCopyOut(call, dst, src, nullptr, copy, kLineBytes, MatrixStrideUnit(), true);
}

void UseQuantParameters(const View& parameters, bool clearsUnitFlags)
{
    const char* call = "SetFixPipeConfig";
    // A call that is only about the unit flags passes a tensor in L0C.
    if (!ActsAs(CoreKind::Cube) || !IsOperand(call, "the tensor", parameters, {Space::FixBuffer, Space::L0C}) ||
        !CanHoldScales(call, "the tensor", parameters)) {
        return;
    }
    if (parameters.Where() == Space::FixBuffer) {
        CurrentCore().quantParameters = parameters.address.offset;
    }
    if (clearsUnitFlags) {
        Issue(call, isa::Barrier{.pipe = Pipe::FIX, .clearsUnitFlags = true});
    }
}

} // namespace fractile::classic

// Lowers the reductions.
#include "device/units/vector/arrange/reductions.hpp"

#include <fractile/numeric/integer.hpp>

#include "lower/vector/memory/results.hpp"

namespace fractile::classic {
namespace {

using SumOrder = units::WholeReduction::Order;

constexpr StrideFields kStridesOfReduced = {"srcBlkStride", "srcRepStride", UINT16_MAX, UINT16_MAX};

// Only with strides of 0 can a total in counter mode come to more, and still lie in UB.
constexpr int64_t kMostReducedRepeats = 65536;

std::optional<isa::VectorLanes> LanesToReduce(const char* call, const Extent& extent, const View& src, int64_t most)
{
    const std::optional<isa::VectorLanes> lanes = LanesOf(call, extent, WidthFor(src.bits), most);
    return lanes && InRange(call, "the number of repeats", static_cast<int64_t>(lanes->Repeats()), 0,
                            kMostReducedRepeats)
               ? lanes
               : std::nullopt;
}

// 2201 keeps the peak of all repeats, if those follow one another.
isa::ResultRegister* ClaimPeak(const char* call, const isa::VectorOperand& src, const isa::VectorLanes& lanes)
{
    if (ChipHas(Quirk::VectorRegisters)) {
        return nullptr;
    }
    const bool isDense = src.IsPacked() && (src.repeatStep == isa::kRepeatBytes || lanes.Repeats() == 1);
    return ClaimResultRegister(call, isa::ResultRegister::Kind::Peak, src.type,
                               isDense
                                   ? nullptr
                                   : Spelt(call, "had other strides than srcBlkStride = 1 and srcRepStride = 8",
                                           "had other strides than src_block_stride = 1 and src_repeat_stride = 8"));
}

SumOrder OrderOfSum(const Extent& extent, const isa::VectorOperand& src, const isa::VectorLanes& lanes)
{
    const bool hasCount = extent.form == Extent::Form::Count;
    if (!ChipHas(Quirk::VectorRegisters)) {
        return hasCount ? SumOrder::InSequence : SumOrder::Tree;
    }
    const uint64_t bytes = src.BytesOf(lanes.count);
    const bool isShort = bytes >= isa::kRepeatBytes && bytes <= uint64_t{4} * isa::kRepeatBytes;
    return src.bits == 64 || ((hasCount || CurrentCore().vector.counterMode) && isShort) ? SumOrder::LanesFirst
                                                                                         : SumOrder::Tree;
}

// Each pass leaves a result for each repeat: a sum, or a peak with its index. To find the index, all passes are kept.
uint64_t ScratchBytesOf(const units::WholeReduction& reduction)
{
    const bool sums = reduction.fold == isa::Fold::Sum;
    if (sums ? reduction.order != SumOrder::Tree : ChipHas(Quirk::VectorRegisters)) {
        return 0;
    }
    const auto bytesOf = [&](uint64_t elements) { return RoundUp(reduction.src.BytesOf(elements), kLineBytes); };
    uint64_t results = reduction.lanes.Repeats() * (sums ? 1 : 2);
    uint64_t bytes = bytesOf(results);
    for (bool more = reduction.withIndex; more; more = results > 2) {
        results = DivideUp(results, reduction.lanes.width) * 2;
        bytes += bytesOf(results);
    }
    return bytes;
}

} // namespace

void across_lanes::ReduceGroups(const char* call, GroupFold what, const View& dst, const View& src,
                                const Extent& extent, int64_t dstRepeatStride, Strides srcStrides)
{
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) ||
        !InRange(call, "dstRepStride", dstRepeatStride, 0, UINT16_MAX) ||
        !InRange(call, "order", static_cast<int>(what.outcome), 0, static_cast<int>(isa::Outcome::Index))) {
        return;
    }
    const std::optional<isa::VectorOperand> source = OperandOf(call, "src", src, srcStrides, kStridesOfReduced);
    const std::optional<isa::VectorLanes> lanes =
        source ? LanesToReduce(call, extent, src, isa::kMostRepeats) : std::nullopt;
    if (!lanes) {
        return;
    }
    const bool findsPeaks = what.fold != isa::Fold::Sum && what.group == isa::Group::Repeat;
    const bool onRegisters = ChipHas(Quirk::VectorRegisters);
    IssueShape(call,
               units::GroupReduction{what.fold, what.group, findsPeaks ? what.outcome : isa::Outcome::Value,
                                     onRegisters, *source, *lanes, dst.address.offset,
                                     static_cast<uint32_t>(dstRepeatStride),
                                     findsPeaks ? ClaimPeak(call, *source, *lanes) : nullptr},
               {dst.address.owner, src.address.owner});
    if (onRegisters) {
        UseReservedUb(call);
    }
}

void across_lanes::ReduceAll(const char* call, isa::Fold fold, bool withIndex, const View& dst, const View& src,
                             const View& scratch, const Extent& extent, int64_t srcRepeatStride)
{
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst)) {
        return;
    }
    const std::optional<isa::VectorOperand> source =
        OperandOf(call, "src", src, {1, srcRepeatStride}, kStridesOfReduced);
    const std::optional<isa::VectorLanes> lanes = source ? LanesToReduce(call, extent, src, INT32_MAX) : std::nullopt;
    // An index has as many bits as an element.
    if (!lanes || (withIndex && src.bits == 16 &&
                   !InRange(call, "the number of elements to index", static_cast<int64_t>(lanes->count), 0, 65536))) {
        return;
    }
    const bool sums = fold == isa::Fold::Sum;
    units::WholeReduction reduction{fold,      sums ? OrderOfSum(extent, *source, *lanes) : SumOrder::Tree,
                                    withIndex, *source,
                                    *lanes,    dst.address.offset};
    const uint64_t scratchBytes = ScratchBytesOf(reduction);
    const bool usesScratch = scratchBytes != 0 && IsScratchFor(call, scratch, scratchBytes);
    reduction.result =
        !sums ? ClaimPeak(call, *source, *lanes)
              : ClaimResultRegister(call, isa::ResultRegister::Kind::Sum, src.type,
                                    extent.form == Extent::Form::Count ? nullptr : "had a mask, and not a count");
    IssueShape(call, reduction, {dst.address.owner, src.address.owner});
    if (!usesScratch) {
        return;
    }
    IssueShape(call,
               units::UsedScratch{scratch.address.offset, scratchBytes, dst.address.offset, reduction.DstBytes()});
    const uint32_t results = sums ? 1 : 2;
    const isa::VectorOperand firstPass = isa::VectorOperand::Dense(scratch.address.offset, src.type, results);
    if (units::RepeatOrderError(call, firstPass, isa::VectorLanes::Leading(results, lanes->Repeats(), results),
                                "source", *source, *lanes)) {
        Reject("{}: sharedTmpBuffer, at UB byte {}, lies in a part of src that is still to be read when it is first "
               "written; start it where src starts, or outside src",
               call, scratch.address.offset);
    }
}

} // namespace fractile::classic

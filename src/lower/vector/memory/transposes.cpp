// Lowers the calls that transpose or interleave.
#include "device/units/vector/arrange/transposes.hpp"

#include <cstring>

#include "lower/vector/memory/results.hpp"

namespace fractile::classic {
namespace {

using ListedOffsets = std::array<uint64_t, isa::kTransposedBlocks>;

// False after a finding.
bool TakeBlocks(const char* call, const char* name, units::BlockTransposition::Blocks& blocks, const uint64_t* offsets,
                uint64_t skipped)
{
    for (size_t index = 0; index < blocks.size(); ++index) {
        const uint64_t offset = offsets[index];
        if (offset >= CurrentArchitecture().BytesOf(Space::UB)) {
            Report(Severity::Error, FindingKind::Capacity,
                   Say("{}: block {} of {} is at byte {}, outside UB, which has {}", call, index, name,
                       static_cast<int64_t>(offset), CurrentArchitecture().BytesOf(Space::UB)));
            return false;
        }
        if (offset % kLineBytes != 0) {
            Report(Severity::Error, FindingKind::Alignment,
                   Say("{}: block {} of {} is at UB byte {}; it must start at a multiple of {} bytes", call, index,
                       name, offset, kLineBytes));
            return false;
        }
        blocks[index] = static_cast<uint32_t>(offset + skipped);
    }
    return true;
}

void IssueBlockTransposition(const char* call, const ListedOffsets& dst, const ListedOffsets& src,
                             const BlockLists& lists)
{
    if (!InRange(call, "repeatTimes", lists.repeats, 0, isa::kMostRepeats) || lists.repeats == 0 ||
        !InRange(call, "dstRepStride", lists.dstRepeatStride, 0, UINT16_MAX) ||
        !InRange(call, "srcRepStride", lists.srcRepeatStride, 0, UINT16_MAX)) {
        return;
    }
    const auto halfOf = [&](bool high) -> uint8_t { return high && lists.elementBytes == 1 ? kLineBytes / 2 : 0; };
    units::BlockTransposition shape{{},
                                    {},
                                    static_cast<uint32_t>(lists.dstRepeatStride * kLineBytes),
                                    static_cast<uint32_t>(lists.srcRepeatStride * kLineBytes),
                                    static_cast<uint32_t>(lists.repeats),
                                    static_cast<uint8_t>(lists.elementBytes),
                                    halfOf(lists.dstHighHalf),
                                    halfOf(lists.srcHighHalf)};
    // The hardware takes a step before its only repeat, but not before the first of several.
    const uint64_t stepsBefore = lists.repeats == 1 ? 1 : 0;
    if (TakeBlocks(call, "dst", shape.dst, dst.data(), stepsBefore * shape.dstStep) &&
        TakeBlocks(call, "src", shape.src, src.data(), stepsBefore * shape.srcStep)) {
        IssueShape(call, units::Moving{shape});
    }
}

ListedOffsets OffsetsFromIntegers(const uint64_t* integers)
{
    ListedOffsets offsets = {};
    for (size_t index = 0; index < offsets.size(); ++index) {
        offsets[index] = AddressFromInteger(Space::UB, integers[index]).offset;
    }
    return offsets;
}

// `mixed` are the one or two tensors in which the even and the odd elements alternate.
void IssueInterleaving(const char* call, bool deinterleaves, const std::array<const View*, 2>& mixed, const View& even,
                       const View& odd, int64_t count)
{
    const char* field = mixed[1] != nullptr ? "count" : "srcCount";
    if (Performs(call, CoreKind::Vector) && IsInUb(call, deinterleaves ? "src0" : "dst0", *mixed[0]) &&
        (mixed[1] == nullptr || IsInUb(call, deinterleaves ? "src1" : "dst1", *mixed[1])) &&
        IsInUb(call, deinterleaves ? "dst0" : "src0", even) && IsInUb(call, deinterleaves ? "dst1" : "src1", odd) &&
        IsCount(call, field, count, INT32_MAX) && IsMultiple(call, field, count, 2)) {
        const units::Interleaving shape{deinterleaves,
                                        even.type,
                                        mixed[1] != nullptr ? 2U : 1U,
                                        {mixed[0]->address.offset, mixed[1] != nullptr ? mixed[1]->address.offset : 0},
                                        even.address.offset,
                                        odd.address.offset,
                                        static_cast<uint64_t>(count / 2)};
        IssueShape(call, units::Moving{shape});
    }
}

// The vendor's library goes through tiles of 16 blocks, or of 32 for single bytes.
void TransposeChannels(const char* call, const View& dst, const View& src, const View& scratch, const Images& images)
{
    if (!IsInUb(call, "dst", dst) || !IsInUb(call, "src", src) ||
        !InRange(call, "nSize", images.count, 0, UINT16_MAX) ||
        !InRange(call, "cSize", images.channels, 0, isa::kLargestCount) ||
        !InRange(call, "hSize", images.height, 0, UINT16_MAX) || !InRange(call, "wSize", images.width, 0, UINT16_MAX)) {
        return;
    }
    const int64_t pixels = images.height * images.width;
    if (!InRange(call, "hSize * wSize", pixels, 0, isa::kLargestCount) ||
        !IsMultiple(call, "hSize * wSize", pixels, kLineBytes / images.elementBytes) ||
        images.count * images.channels * pixels == 0) {
        return;
    }
    const bool toLast = images.change == Images::Change::ToChannelsLast;
    const uint64_t tileBytes = uint64_t{images.elementBytes == 1 ? 32U : 16U} * kLineBytes;
    const uint64_t scratchBytes = (toLast ? images.channels + 2 : 2 * images.channels + 1) * tileBytes;
    const units::Moving<units::MatrixTransposition> shape{
        {dst.address.offset, src.address.offset, static_cast<uint64_t>(images.count),
         static_cast<uint64_t>(toLast ? images.channels : pixels),
         static_cast<uint64_t>(toLast ? pixels : images.channels), images.elementBytes}};
    IssueShape(call, shape);
    if (IsScratchFor(call, scratch, scratchBytes)) {
        UseScratchApartFrom(call, {scratch.address.offset, scratchBytes}, units::AnyShape(shape));
    }
}

} // namespace

void across_lanes::TransposeSquare(const char* call, const View& dst, const View& src)
{
    if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "dst", dst) || !IsInUb(call, "src", src)) {
        return;
    }
    const auto linesOf = [](const View& tensor) {
        ListedOffsets lines = {};
        for (size_t line = 0; line < lines.size(); ++line) {
            lines[line] = tensor.address.offset + line * kLineBytes;
        }
        return lines;
    };
    IssueBlockTransposition(call, linesOf(dst), linesOf(src), {2, 1, 0, 0});
}

void across_lanes::TransposeBlocks(const char* call, const uint64_t* dst, const uint64_t* src, const BlockLists& lists)
{
    if (Performs(call, CoreKind::Vector)) {
        IssueBlockTransposition(call, OffsetsFromIntegers(dst), OffsetsFromIntegers(src), lists);
    }
}

void across_lanes::TransposeTensorBlocks(const char* call, const View* dst, const View* src, const BlockLists& lists)
{
    ListedOffsets dstOffsets = {};
    ListedOffsets srcOffsets = {};
    for (size_t index = 0; index < isa::kTransposedBlocks; ++index) {
        if (!Performs(call, CoreKind::Vector) || !IsInUb(call, "a tensor of dstList", dst[index]) ||
            !IsInUb(call, "a tensor of srcList", src[index])) {
            return;
        }
        dstOffsets[index] = dst[index].address.offset;
        srcOffsets[index] = src[index].address.offset;
    }
    IssueBlockTransposition(call, dstOffsets, srcOffsets, lists);
}

void across_lanes::TransposeListedBlocks(const char* call, const View& dst, const View& src, const BlockLists& lists)
{
    if (!Performs(call, CoreKind::Vector) || !IsAlignedBase(call, "dst", dst) || !IsAlignedBase(call, "src", src)) {
        return;
    }
    OrderStepsWithoutAutoSync(call, Pipe::S);
    const auto read = [call](const View& list) {
        ListedOffsets integers = {};
        std::memcpy(integers.data(),
                    ScalarAccess(call, Space::UB, PointerTo(list.address), sizeof integers, ScalarUse::Read, true),
                    sizeof integers);
        return OffsetsFromIntegers(integers.data());
    };
    const ListedOffsets dstOffsets = read(dst);
    IssueBlockTransposition(call, dstOffsets, read(src), lists);
}

void across_lanes::TransposeImages(const char* call, const View& dst, const View& src, const View& scratch,
                                   const Images& images)
{
    if (!Performs(call, CoreKind::Vector) || images.change == Images::Change::None) {
        return;
    }
    if (images.change == Images::Change::Unsupported) {
        Reject("{}: transposeType must be TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW", call);
        return;
    }
    if (images.change != Images::Change::Square) {
        TransposeChannels(call, dst, src, scratch, images);
        return;
    }
    const Architecture& architecture = CurrentArchitecture();
    const bool takesAll = architecture.Has(Quirk::VectorRegisters);
    const vector::Types& types = RowOf(vector::Op::Transpose).types[ColumnOf(architecture, vector::Form::Count)];
    if (takesAll ? !types.Has(src.type) : src.type != DataType::UInt16) {
        Reject("{}: TRANSPOSE_ND2ND_B16 takes {}, and got {}; ReinterpretCast a 16-bit type", call,
               takesAll ? "int16_t, uint16_t or half" : "only uint16_t on 2201", NameOf(src.type));
    } else if (InRange(call, "hSize", images.height, kFractalLines, kFractalLines) &&
               InRange(call, "wSize", images.width, kFractalLines, kFractalLines)) {
        TransposeSquare(call, dst, src);
    }
}

void across_lanes::InterleaveTensors(const char* call, const View& dst0, const View& dst1, const View& first,
                                     const View& second, int64_t count)
{
    IssueInterleaving(call, false, {&dst0, &dst1}, first, second, count);
}

void across_lanes::DeinterleaveTensors(const char* call, const View& dst0, const View& dst1, const View& first,
                                       const View* second, int64_t count)
{
    IssueInterleaving(call, true, {&first, second}, dst0, dst1, count);
}

} // namespace fractile::classic

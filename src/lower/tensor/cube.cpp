// The limits of Mmad and of the copy out of L0C, and the steps that one copy-out call stands for.
#include <fractile/ops/cube.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include "device/cores/mistakes.hpp"

namespace fractile::ops {
namespace {

using Format = isa::Fixpipe::Format;
using Split = isa::Fixpipe::Split;

constexpr int64_t kMxDepthUnit = 2 * kElementsPerScale; // scales move in pairs
constexpr int64_t kMostCopiedRows = 65535;
constexpr int64_t kParameterBytes = sizeof(uint64_t);

int64_t ElementBytes(const isa::Fixpipe& copy) { return BitsOf(copy.dstType) / 8; }

bool IsVectorMode(QuantMode_t mode) { return CurrentCore().architecture->quantModes.vector.Has(mode); }

bool IsValidUnitFlag(const char* call, isa::UnitFlag flag)
{
    if (flag == isa::UnitFlag::Off || flag == isa::UnitFlag::Keep || flag == isa::UnitFlag::HandOver) {
        return true;
    }
    return Reject("{}: unitFlag is {}; it must be 0, 2 or 3", call, static_cast<int>(flag));
}

bool FitsDestination(const char* call, const isa::Fixpipe& copy)
{
    const int64_t nzUnit = std::min(copy.StripWidth(), kFractalLines);
    const bool flagged = copy.unitFlag != isa::UnitFlag::Off;
    if (copy.channelSplit && flagged) {
        return Reject("{}: unitFlag is {}; with channel split it must be 0", call, static_cast<int>(copy.unitFlag));
    }
    if (flagged && copy.format == Format::DN && copy.srcRowStep != isa::Fixpipe().srcRowStep) {
        return Reject("{}: unitFlag is {}; with a stride other than 1 between the source's rows it must be 0", call,
                      static_cast<int>(copy.unitFlag));
    }
    return (copy.format != Format::NZ ||
            IsMultiple(call, "N, the number of columns copied into NZ,", copy.n, nzUnit)) &&
           (copy.split != Split::Rows || IsMultiple(call, "M, the rows that two vector cores share,", copy.m, 2)) &&
           (copy.split != Split::Columns ||
            IsMultiple(call, "N, the columns that two vector cores share,", copy.n, int64_t{2} * kFractalLines));
}

// Marks the bytes that two lines of the destination share, unless an atomic mode combines them.
void CheckOverlap(const char* call, const isa::Fixpipe& whole)
{
    const isa::Fixpipe copy = whole.split == Split::None ? whole : whole.Half(0);
    const char* unit = "rows";
    int64_t lines = copy.m;
    int64_t length = copy.n;
    if (copy.format == Format::DN) {
        unit = "columns";
        std::swap(lines, length);
    } else if (copy.format == Format::NZ) {
        unit = "strips";
        lines = DivideUp(copy.n, copy.StripWidth());
        length = int64_t{copy.m} * copy.StripWidth();
    }
    const int64_t pitch = copy.dstPitch / ElementBytes(copy);
    const bool adds = copy.dst.space == Space::GM && CurrentCore().modes.atomic != isa::Atomic::None;
    if (lines <= 1 || std::abs(pitch) >= length || adds) {
        return;
    }
    WrongBytes shared{Pipe::FIX};
    for (int half = 0; half < (whole.split == Split::None ? 1 : 2); ++half) {
        const isa::Address start = (half == 0 ? copy : whole.Half(1)).dst + std::max<int64_t>(copy.dstPitch, 0);
        shared.ranges.push_back(units::Range::Of(start, (length - std::abs(pitch)) * ElementBytes(copy),
                                                 {units::Loop{static_cast<uint64_t>(lines - 1), copy.dstPitch},
                                                  {copy.batches.count, copy.batches.dstStep}}));
    }
    MarkWrong(
        std::move(shared),
        Say("{}: the destination's {} hold {} elements but start {} apart, so they overlap and the result is "
            "unspecified{}",
            call, unit, length, pitch,
            copy.format == Format::NZ ? "; strips are 16 wide, 8 with channel split and 32 for 8-bit types" : ""));
}

void CheckProcessingInSplit(const char* call, const isa::Fixpipe& copy)
{
    if (copy.split != Split::None && (copy.relu || copy.mode != NoQuant)) {
        MarkWrong(WrittenBy(copy), Say("{}: a copy that is split between the vector cores takes no {}; apply it there, "
                                       "or copy each half by itself",
                                       call, copy.relu ? "ReLU" : "conversion"));
    }
}

void CheckScale(const char* call, const isa::Fixpipe& copy)
{
    const auto bits = static_cast<uint32_t>(copy.scalar);
    const auto scale = std::bit_cast<float>(bits);
    if (CurrentCore().architecture->quantModes.scalar.Has(copy.mode) && !std::isnormal(scale) && bits << 1 != 0) {
        MarkWrong(WrittenBy(copy), Say("{}: the scale's bits are {:#x}, which as a float is {}; give the bits of a "
                                       "float that is neither subnormal, infinite nor NaN",
                                       call, bits, scale));
    }
}

void CheckAtomicType(const char* call, const isa::Fixpipe& copy)
{
    const isa::Modes& modes = CurrentCore().modes;
    const DataType stored = copy.dstType == DataType::UInt8 ? DataType::Int8 : copy.dstType;
    if (modes.atomic != isa::Atomic::None && copy.dst.space == Space::GM && modes.atomicType != stored) {
        Reject("{}: the destination holds {}, but the atomic mode combines its bytes as {}; set the mode for the "
               "destination's type, or end it with SetAtomicNone",
               call, NameOf(copy.dstType), NameOf(modes.atomicType));
    }
}

// The part of a copy that moves `count` columns from `first` on.
isa::Fixpipe ColumnsOf(isa::Fixpipe copy, int64_t first, int64_t count)
{
    copy.n = count;
    copy.src = copy.src + first / kFractalLines * copy.srcStripStep;
    switch (copy.format) {
    case Format::ND: copy.dst = copy.dst + first * ElementBytes(copy); break;
    case Format::DN: copy.dst = copy.dst + first * copy.dstPitch; break;
    case Format::NZ: copy.dst = copy.dst + first / copy.StripWidth() * copy.dstPitch; break;
    }
    return copy;
}

// The fixpipe buffer takes one row of parameters, or as much of it as fits, before each part of the copy.
void IssueWithParameters(const char* call, const isa::Fixpipe& copy, const isa::Address& row)
{
    const int64_t room = CurrentCore().architecture->BytesOf(Space::FixBuffer) / kParameterBytes;
    if (copy.split == Split::Columns && copy.n > room) {
        IssueWithParameters(call, copy.Half(0), row);
        IssueWithParameters(call, copy.Half(1), row + copy.n / 2 * kParameterBytes);
        return;
    }
    for (int64_t first = 0; first < copy.n; first += room) {
        isa::Fixpipe part = ColumnsOf(copy, first, std::min(room, copy.n - first));
        part.parameters = {Space::FixBuffer, 0};
        Issue(call, isa::Burst{part.parameters, row + first * kParameterBytes, uint64_t{part.n} * kParameterBytes});
        Issue(call, part);
    }
}

// With k = 0 the instruction is not carried out, so C keeps what it held.
void MarkUnclearedSums(const char* call, isa::Mmad mmad)
{
    if (mmad.k != 0 || mmad.m == 0 || mmad.n == 0 || mmad.start == isa::Mmad::Start::Accumulate) {
        return;
    }
    if (HasErred()) {
        return; // a k that was refused arrives as 0
    }
    mmad.k = 1;
    WrongBytes sums = WrittenBy(mmad);
    sums.kind = FindingKind::Uninitialised;
    MarkWrong(std::move(sums), Say("{}: k is 0, so it does nothing, and L0C keeps the sums from before; skip the copy "
                                   "out, and store zeros or the bias in its place",
                                   call));
}

} // namespace

bool IssueMmad(const char* call, const isa::Mmad& mmad)
{
    const bool issues = Performs(call, CoreKind::Cube) && InRange(call, "m", mmad.m, 0, isa::kLargestCount) &&
                        InRange(call, "n", mmad.n, 0, isa::kLargestCount) &&
                        InRange(call, "k", mmad.k, 0, isa::kLargestCount) && IsValidUnitFlag(call, mmad.unitFlag) &&
                        (!mmad.scaled || IsMultiple(call, "k of an MX product", mmad.k, kMxDepthUnit));
    if (issues) {
        Issue(call, mmad);
        MarkUnclearedSums(call, mmad);
    }
    return issues;
}

bool FitsFixpipe(const char* call, int64_t rows, int64_t columns)
{
    return InRange(call, "M, the number of rows copied,", rows, 0, kMostCopiedRows) &&
           InRange(call, "N, the number of columns copied,", columns, 0, isa::kLargestCount);
}

void IssueFixpipe(const char* call, const isa::Fixpipe& copy, const QuantRows& quant)
{
    if (!Performs(call, CoreKind::Cube) || !FitsFixpipe(call, copy.m, copy.n) ||
        !IsValidUnitFlag(call, copy.unitFlag)) {
        return;
    }
    if (copy.m == 0 || copy.n == 0 || copy.batches.count == 0 || !FitsDestination(call, copy)) {
        return;
    }
    CheckAtomicType(call, copy);
    if (quant.address.space != Space::L1 || !IsVectorMode(copy.mode)) {
        Issue(call, copy);
    } else if (quant.batchStep == 0) {
        IssueWithParameters(call, copy, quant.address);
    } else {
        for (int64_t batch = 0; batch < static_cast<int64_t>(copy.batches.count); ++batch) {
            isa::Fixpipe matrix = copy;
            matrix.batches = {};
            matrix.dst = copy.dst + batch * copy.batches.dstStep;
            matrix.src = copy.src + batch * copy.batches.srcStep;
            IssueWithParameters(call, matrix, quant.address + batch * quant.batchStep);
        }
    }
    CheckOverlap(call, copy);
    CheckScale(call, copy);
    CheckProcessingInSplit(call, copy);
}

} // namespace fractile::ops

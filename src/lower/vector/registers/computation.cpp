// Reads registers into arrays of lanes, applies masks to those, and writes them back.
#include "lower/vector/registers/computation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fractile::registers {
namespace {

alignas(32) constexpr uint8_t kZeroLanes[LaneArray::kBytes] = {};

bool HasTaints(const LaneArray& array, uint32_t bytes) { return std::memcmp(&array.taints, kZeroLanes, bytes) != 0; }

template <class Part>
Parts<Part> PartsOfOperand(Part& first, const isa::Spacing& spacing)
{
    return {&first, spacing.parts == 2 ? &first + 1 : nullptr, spacing.bytes};
}

} // namespace

Computation::Computation(const char* call, const RegisterOperation& operation)
    : call_(call), operation_(operation), function_(device::VectorFunction::Running(call))
{
    if (function_ != nullptr) {
        function_->Timer().Compute(operation, PairingOf(operation.op));
    }
}

lanes::Mode Computation::Mode() const
{
    const units::Context& context = function_->Context();
    return lanes::ModeOf(operation_.choices, context.modes, context.architecture);
}

void Computation::Apply(void* dst, const void* a, const void* b, void* extra) const
{
    const units::RecentLoops::Found& found = function_->Loops().Find(operation_, function_->Context());
    found.loop(dst, a, b, extra, operation_.elements, found.mode);
}

LaneMask Computation::Select(const MaskRegister& mask) const
{
    const uint32_t pitch = operation_.src.Pitch();
    const uint32_t start = operation_.src.Start();
    LaneMask selection;
    selection.isAll = HasInEveryWord(mask, units::LaneBits(pitch) << start);
    if (selection.isAll) {
        selection.bits.fill(UINT64_MAX);
    } else {
        selection.bits = units::BitsOfLanes(mask.bits, pitch, start);
    }
    if (mask.taint != 0) {
        const device::RegisterTaints taints = function_->TaintsOf(call_, mask);
        for (uint32_t lane = 0; lane < kRegisterBytes / pitch; ++lane) {
            selection.taints[lane] = taints[lane * pitch + start];
            selection.isTainted |= selection.taints[lane] != 0;
        }
    }
    return selection;
}

// Keeps one element of each two, and for a spread of four first one pair of each two.
void Computation::RemoveSpacing(uint8_t* array, const isa::Spacing& spacing) const
{
    for (uint32_t group = spacing.spread / 2; group != 0; group /= 2) {
        uint8_t halves[2][kRegisterBytes / 2];
        Kernels().deinterleave(halves[0], halves[1], array, operation_.lanes, group * spacing.bytes);
        std::memcpy(array, halves[spacing.place / group % 2], sizeof halves[0]);
    }
}

// Its inverse for the destination, with zeros in between.
void Computation::AddSpacing(uint8_t* array) const
{
    const isa::Spacing& spacing = operation_.dst;
    for (uint32_t group = 1; group < spacing.spread; group *= 2) {
        uint8_t half[kRegisterBytes / 2];
        std::memcpy(half, array, sizeof half);
        const bool odd = spacing.place / group % 2 != 0;
        Kernels().interleave(array, odd ? kZeroLanes : half, odd ? half : kZeroLanes, operation_.lanes,
                             group * spacing.bytes);
    }
}

LaneArray Computation::Read(const Register& source, const isa::Spacing& spacing) const
{
    function_->Timer().Reads(source.name);
    LaneArray array(*function_, call_, PartsOfOperand(source, spacing));
    RemoveSpacing(array.Bytes(), spacing);
    if (array.isTainted) {
        RemoveSpacing(array.Taints(), spacing);
    }
    return array;
}

LaneArray Computation::Read(const Register& source, const isa::Spacing& spacing, const LaneMask& selection) const
{
    LaneArray array = Read(source, spacing);
    if (array.isTainted) {
        KeepSelected(array.Taints(), kZeroLanes, selection, spacing.bytes);
        array.isTainted = HasTaints(array, operation_.lanes * spacing.bytes);
    }
    return array;
}

void Computation::Inherit(LaneArray& result, const LaneArray& source, const isa::Spacing& spacing) const
{
    for (uint32_t lane = 0; source.isTainted && lane < operation_.lanes; ++lane) {
        result.TaintLane(lane, operation_.dst.bytes, source.TaintOf(lane, spacing.bytes));
    }
}

void Computation::KeepSelected(uint8_t* array, const uint8_t* other, const LaneMask& selection,
                               uint32_t laneBytes) const
{
    if (!selection.isAll) {
        LaneBitArray bits = selection.bits;
        const DataType type = UnsignedOf(laneBytes);
        lanes::Find(Set(), vector::Op::Select, type, type)(array, array, other, bits.data(), operation_.lanes, {});
    }
}

void Computation::Blend(LaneArray& result, const LaneMask& selection, const LaneArray* other) const
{
    const uint32_t laneBytes = operation_.dst.bytes;
    KeepSelected(result.Bytes(), other != nullptr ? other->Bytes() : kZeroLanes, selection, laneBytes);
    const bool otherIsTainted = other != nullptr && other->isTainted && !selection.isAll;
    if (result.isTainted || otherIsTainted) {
        KeepSelected(result.Taints(), otherIsTainted ? other->taints.data() : kZeroLanes, selection, laneBytes);
    }
    for (uint32_t lane = 0; selection.isTainted && lane < operation_.lanes; ++lane) {
        result.TaintLane(lane, laneBytes, selection.taints[lane]);
    }
}

void Computation::Write(Register& dst, LaneArray& result, uint32_t bytes) const
{
    const isa::Spacing& spacing = operation_.dst;
    const uint32_t rest = kRegisterBytes * spacing.parts / spacing.spread - bytes;
    std::fill_n(result.Bytes() + bytes, rest, 0);
    AddSpacing(result.Bytes());
    result.isTainted = result.isTainted && HasTaints(result, bytes);
    if (result.isTainted) {
        std::fill_n(result.Taints() + bytes, rest, check::kWritten);
        AddSpacing(result.Taints());
    }
    result.CopyTo(PartsOfOperand(dst, spacing));
    function_->Timer().Writes(dst.name);
}

void Computation::Write(MaskRegister& dst, const LaneBitArray& bits, const LaneMask& selection,
                        const LaneArray& origin) const
{
    LaneBitArray kept;
    std::ranges::transform(bits, selection.bits, kept.begin(), std::bit_and());
    const uint32_t pitch = operation_.src.Pitch();
    dst = kEveryLane;
    units::SetBitsOfLanes(dst.bits, kept, pitch);
    if (origin.isTainted || selection.isTainted) {
        device::RegisterTaints taints = {};
        for (uint32_t lane = 0; lane < operation_.lanes; ++lane) {
            taints[size_t{lane} * pitch] =
                std::max(origin.TaintOf(lane, operation_.dst.bytes), selection.TaintOf(lane));
        }
        device::SetTaints(dst, taints);
    }
}

} // namespace fractile::registers

#include "lower/vector/registers/computation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/cores/mistakes.hpp"

namespace fractile::registers {
namespace {

alignas(32) constexpr uint8_t kZeroLanes[LaneArray::kBytes] = {};

// Runs of `length` ones, every `period` bits.
constexpr uint64_t RunsOfOnes(uint32_t length, uint32_t period)
{
    return period == 64 ? UINT64_MAX >> (64 - length) : isa::FirstBytesOf(period) * ((uint64_t{1} << length) - 1);
}

// Every kPitch-th bit of a word, side by side. Each step joins neighbouring runs.
template <uint32_t kPitch, uint32_t kRun = 1>
constexpr uint64_t EveryNthBit(uint64_t word)
{
    word &= RunsOfOnes(kRun, kRun * kPitch);
    if constexpr (kRun * kPitch == 64) {
        return word;
    } else {
        return EveryNthBit<kPitch, 2 * kRun>(word | word >> kRun * (kPitch - 1));
    }
}

// Its inverse, on the low bits of a word.
template <uint32_t kPitch, uint32_t kRun = 1>
constexpr uint64_t ToEveryNthBit(uint64_t word)
{
    if constexpr (kRun * kPitch < 64) {
        word = ToEveryNthBit<kPitch, 2 * kRun>(word);
        word |= word << kRun * (kPitch - 1);
    }
    return word & RunsOfOnes(kRun, kRun * kPitch);
}

template <uint32_t kPitch>
LaneBitArray BitsOfLanes(const uint64_t* mask, uint32_t start)
{
    LaneBitArray bits = {};
    for (uint32_t word = 0; word < MaskRegister::kWords; ++word) {
        bits[word / kPitch] |= EveryNthBit<kPitch>(mask[word] >> start) << word % kPitch * (64 / kPitch);
    }
    return bits;
}

template <uint32_t kPitch>
void SetBitsOfLanes(uint64_t* mask, const LaneBitArray& bits)
{
    for (uint32_t word = 0; word < MaskRegister::kWords; ++word) {
        mask[word] = ToEveryNthBit<kPitch>(bits[word / kPitch] >> word % kPitch * (64 / kPitch));
    }
}

bool HasTaints(const LaneArray& array, uint32_t bytes) { return std::memcmp(&array.taints, kZeroLanes, bytes) != 0; }

template <class Part>
Parts<Part> PartsOfOperand(Part& first, const isa::Spacing& spacing)
{
    return {&first, spacing.parts == 2 ? &first + 1 : nullptr, spacing.bytes};
}

} // namespace

check::Taint* LaneArray::Taints()
{
    if (!std::exchange(isTainted, true)) {
        taints.fill(check::kWritten);
    }
    return taints.data();
}

void RequireTwoDestinations(const char* call, const Register& first, const Register& second)
{
    if (&first == &second) {
        Reject("{}: both destinations are one register; give each its own", call);
    }
}

Computation::Computation(const char* call, const RegisterOperation& operation)
    : call_(call), operation_(operation), function_(device::VectorFunction::Running(call))
{
    if (function_ != nullptr) {
        function_->Spend(operation.cycles, PairingOf(operation.op));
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
    const uint64_t everywhere = mask.bits[0] & mask.bits[1] & mask.bits[2] & mask.bits[3];
    selection.isAll = (units::LaneBits(pitch) << start & ~everywhere) == 0;
    switch (selection.isAll ? 0 : pitch) {
    case 0: selection.bits.fill(UINT64_MAX); break;
    case 1: selection.bits = BitsOfLanes<1>(mask.bits, start); break;
    case 2: selection.bits = BitsOfLanes<2>(mask.bits, start); break;
    case 4: selection.bits = BitsOfLanes<4>(mask.bits, start); break;
    default: selection.bits = BitsOfLanes<8>(mask.bits, start);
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
void Computation::CloseUp(uint8_t* array, const isa::Spacing& spacing) const
{
    for (uint32_t group = spacing.spread / 2; group != 0; group /= 2) {
        uint8_t halves[2][kRegisterBytes / 2];
        Kernels().deinterleave(halves[0], halves[1], array, operation_.lanes, group * spacing.bytes);
        std::memcpy(array, halves[spacing.place / group % 2], sizeof halves[0]);
    }
}

// Its inverse for the destination, with zeros in between.
void Computation::SpaceOut(uint8_t* array) const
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
    LaneArray array(*function_, call_, PartsOfOperand(source, spacing));
    CloseUp(array.Bytes(), spacing);
    if (array.isTainted) {
        CloseUp(array.Taints(), spacing);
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
    SpaceOut(result.Bytes());
    result.isTainted = result.isTainted && HasTaints(result, bytes);
    if (result.isTainted) {
        std::fill_n(result.Taints() + bytes, rest, check::kWritten);
        SpaceOut(result.Taints());
    }
    result.CopyTo(PartsOfOperand(dst, spacing));
}

void Computation::Write(MaskRegister& dst, const LaneBitArray& bits, const LaneMask& selection,
                        const LaneArray& origin) const
{
    LaneBitArray kept;
    std::ranges::transform(bits, selection.bits, kept.begin(), std::bit_and());
    const uint32_t pitch = operation_.src.Pitch();
    dst = kEveryLane;
    switch (pitch) {
    case 1: SetBitsOfLanes<1>(dst.bits, kept); break;
    case 2: SetBitsOfLanes<2>(dst.bits, kept); break;
    case 4: SetBitsOfLanes<4>(dst.bits, kept); break;
    default: SetBitsOfLanes<8>(dst.bits, kept);
    }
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

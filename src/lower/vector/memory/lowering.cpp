// The core's mask, the fields of strides, and what else all vector calls on UB share.
#include "lower/vector/memory/lowering.hpp"

#include <fractile/vector/memory/untyped.hpp>

#include "device/cores/core.hpp"

namespace fractile::classic {
namespace {

constexpr uint32_t kMaskBits = 128;

void SetLeadingLanes(isa::VectorState& state, uint64_t lanes)
{
    const auto bits = static_cast<uint32_t>(std::min<uint64_t>(lanes, kMaskBits));
    state.mask[0] = isa::VectorLanes::LowBits(bits);
    state.mask[1] = isa::VectorLanes::LowBits(bits - std::min(bits, 64U));
}

std::optional<isa::VectorLanes> InCounterMode(const char* call, const isa::VectorState& state, uint32_t width)
{
    if (state.mask[0] > INT32_MAX) {
        ReportInCounterMode(
            Severity::Error,
            Say("{}: the core is in counter mode, but its mask, {:#x}, is no count; call {}(), or give the count to {}",
                call, state.mask[0], Spelt(call, "SetMaskNorm", "asc_set_mask_norm"),
                Spelt(call, "SetVectorMask<T, MaskMode::COUNTER>", "asc_set_vector_mask")));
        return std::nullopt;
    }
    return isa::VectorLanes::Counted(state.mask[0], width);
}

std::optional<isa::VectorLanes> LanesOfCount(const char* call, const Extent& extent, uint32_t width)
{
    isa::VectorState& state = CurrentCore().vector;
    if (extent.setsMask) {
        EndCountForm(state);
    } else if (!ChipHas(Quirk::VectorRegisters)) { // 3510 ignores isSetMask in a call with a count
        if (state.counterMode) {
            return InCounterMode(call, state, width);
        }
        Reject("{}: with isSetMask = false the core's mask takes the place of count, but the core is not in counter "
               "mode; call SetMaskCount() and SetVectorMask first",
               call);
        return std::nullopt;
    }
    return isa::VectorLanes::Counted(IsCount(call, "count", extent.count, INT32_MAX) ? extent.count : 0, width);
}

std::optional<isa::VectorLanes> LanesOfRepeats(const char* call, const Extent& extent, uint32_t width,
                                               int64_t mostRepeats)
{
    isa::VectorState& state = CurrentCore().vector;
    const MaskArgument& mask = extent.mask;
    if (extent.setsMask) {
        if (!InRange(call, "mask", mask.leading, 0, INT64_MAX)) {
            return std::nullopt;
        }
        if (mask.bits != nullptr) {
            // An array of one word is enough for 64 lanes.
            SetMaskWords(width > 64 && !state.counterMode ? mask.bits[1] : 0, mask.bits[0]);
        } else if (state.counterMode) {
            SetMaskWords(0, mask.leading);
        } else {
            SetLeadingLanes(state, std::min<int64_t>(mask.leading, width));
            state.maskIsCount = false;
        }
    }
    if (state.counterMode) {
        const std::optional<isa::VectorLanes> lanes = InCounterMode(call, state, width);
        if (lanes && extent.setsMask && extent.count > std::max<int64_t>(lanes->Repeats(), 1)) {
            ReportInCounterMode(
                Severity::Warning,
                Say("{}: the core is in counter mode, so the mask is a total of {} elements and repeatTime, {}, is "
                    "ignored; call SetMaskNorm() first",
                    call, lanes->count, extent.count));
        }
        return lanes;
    }
    if (!IsCount(call, "repeatTime", extent.count, mostRepeats)) {
        return std::nullopt;
    }
    if (extent.setsMask && mask.bits == nullptr) {
        return isa::VectorLanes::Leading(std::min<int64_t>(mask.leading, width), extent.count, width);
    }
    if (state.maskIsCount) {
        Warn(FindingKind::Parameter,
             "{}: SetVectorMask gave a count of {}, but the core is not in counter mode and reads it as bits; call "
             "SetMaskCount() first",
             call, state.mask[0]);
    }
    if (width <= kMaskBits) {
        return isa::VectorLanes::Masked(state.mask[0], state.mask[1], extent.count, width);
    }
    if ((state.mask[0] & state.mask[1]) != UINT64_MAX) {
        Reject("{}: a repeat of this type has {} lanes, and a mask only {} bits; pass the number of lanes as the mask",
               call, width, kMaskBits);
        return std::nullopt;
    }
    return isa::VectorLanes::Leading(width, extent.count, width);
}

} // namespace

bool IsAlignedBase(const char* call, const char* name, const View& tensor)
{
    if (!IsInUb(call, name, tensor)) {
        return false;
    }
    if (tensor.address.offset % kLineBytes != 0) {
        ReportUbAlignment(call, name, tensor.address.offset, kLineBytes);
    }
    return true;
}

bool IsCount(const char* call, const char* field, int64_t count, int64_t most)
{
    if (count == 0 && ChipHas(Quirk::VectorRegisters)) {
        Warn(FindingKind::Parameter, "{}: {} is 0, and on 3510 such a call may still write dst; leave the call out",
             call, field);
    }
    return InRange(call, field, count, 0, most) && count != 0;
}

std::optional<isa::VectorLanes> LanesOf(const char* call, const Extent& extent, uint32_t width, int64_t mostRepeats)
{
    const std::optional<isa::VectorLanes> lanes = extent.form == Extent::Form::Count
                                                      ? LanesOfCount(call, extent, width)
                                                      : LanesOfRepeats(call, extent, width, mostRepeats);
    return lanes && lanes->count != 0 ? lanes : std::nullopt;
}

std::optional<isa::VectorOperand> OperandOf(const char* call, const char* name, const View& tensor, Strides strides,
                                            const StrideFields& fields)
{
    isa::VectorOperand operand = UnstridedOperand(tensor);
    if (!IsInUb(call, name, tensor) || !TakeStrides(call, operand, strides, fields)) {
        return std::nullopt;
    }
    return operand;
}

void SetMaskLength(const char* call, int64_t length, bool isCount)
{
    if (!InRange(call, "len", length, 0, INT32_MAX)) {
        return;
    }
    SetMaskWords(0, length, isCount);
    if (!isCount) {
        SetLeadingLanes(CurrentCore().vector, length);
    }
}

void UseReservedUb(const char* call)
{
    constexpr uint64_t kReservedBytes = uint64_t{8} * 1024;
    device::Core& core = device::Core::Current();
    const uint64_t start = core.architecture->BytesOf(Space::UB) - kReservedBytes;
    const units::Range reserved = units::Range::Of({Space::UB, start}, kReservedBytes);
    if (core.Checker() != nullptr && (core.handedOut[static_cast<size_t>(Space::UB)] > start ||
                                      !core.Checker()->IsUntouched(reserved, core.Addresses()))) {
        MarkWrong({Pipe::V, {reserved}},
                  Say("{} uses the last {} bytes of UB as scratch space; keep tensors that outlive it below byte {}",
                      call, kReservedBytes, start));
    }
}

void OrderStepsWithoutAutoSync(const char* call, Pipe pipe)
{
    if (!device::Core::Current().HasAutoSync()) {
        pipe == Pipe::V ? Issue(call, isa::Barrier{Pipe::V}) : AwaitVectorUnit(call);
    }
}

} // namespace fractile::classic

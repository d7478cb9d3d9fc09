// What the lowerings of all vector calls on UB share.
#pragma once

#include <optional>

#include <fractile/vector/memory/extent.hpp>

#include "device/units/vector/shapes/shape.hpp"
#include "lower/classic/operands.hpp"

namespace fractile::classic {

// A finding, and false, unless the tensor is in UB and starts at a whole byte.
[[gnu::always_inline]] inline bool IsInUb(const char* call, const char* name, const View& tensor)
{
    return IsOperand(call, name, tensor, {Space::UB});
}

// As IsInUb. A tensor that does not start at a block draws a finding too, but is still used.
bool IsAlignedBase(const char* call, const char* name, const View& tensor);

using isa::WidthFor;

// Whether a count of elements or repeats leaves work to do. One that its field cannot hold is a finding.
bool IsCount(const char* call, const char* field, int64_t count, int64_t most);

// A call with a count runs in counter mode, and then restores the defaults.
inline void EndCountForm(isa::VectorState& state)
{
    state.counterMode = false;
    state.ResetMask();
}

// Reads a call's extent by the core's mask mode, and leaves the mask state as that form of call does on a device. Empty
// if there is nothing to do, or after a finding.
std::optional<isa::VectorLanes> LanesOf(const char* call, const Extent& extent, uint32_t width,
                                        int64_t mostRepeats = isa::kMostRepeats);

// What the fields of a call's strides are named, and the most that they hold.
struct StrideFields {
    const char* block;
    const char* repeat;
    int64_t mostBlock = UINT8_MAX;
    int64_t mostRepeat = UINT8_MAX;
};

// False after a finding.
inline bool TakeStrides(const char* call, isa::VectorOperand& operand, Strides strides, const StrideFields& fields)
{
    operand.blockStep = static_cast<uint32_t>(strides.block) * kLineBytes;
    operand.repeatStep = static_cast<uint32_t>(strides.repeat) * kLineBytes;
    return InRange(call, fields.block, strides.block, 0, fields.mostBlock) &&
           InRange(call, fields.repeat, strides.repeat, 0, fields.mostRepeat);
}

constexpr isa::VectorOperand UnstridedOperand(const View& tensor)
{
    return {.offset = tensor.address.offset,
            .type = tensor.type,
            .bits = static_cast<uint8_t>(tensor.bits),
            .owner = tensor.address.owner};
}

// Empty after a finding.
std::optional<isa::VectorOperand> OperandOf(const char* call, const char* name, const View& tensor, Strides strides,
                                            const StrideFields& fields);

// For a call that the vendor's library builds with scratch space at the end of UB. What the kernel kept there is lost.
void UseReservedUb(const char* call);

// For a call that reads a result from a register.
inline void AwaitVectorUnit(const char* call) { OrderPipes(call, Pipe::V, Pipe::S); }

// Between the steps of one call. If automatic synchronisation is off, the vendor's library orders them itself: what
// comes next on `pipe`, which is V or S, waits for V.
void OrderStepsWithoutAutoSync(const char* call, Pipe pipe);

template <units::Shape Shape>
void IssueShape(const char* call, const Shape& shape, units::Owners owners = {})
{
    units::AnyShape instruction(shape);
    instruction.owners = owners;
    Issue(call, instruction);
    if constexpr (requires { shape.OverlapError(call); }) {
        if (auto objection = shape.OverlapError(call)) {
            Report(Severity::Error, FindingKind::Parameter, std::move(*objection));
        }
    }
}

} // namespace fractile::classic

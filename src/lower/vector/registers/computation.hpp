// What the computing calls on registers share. A call reads each operand into an array of its lanes, works on arrays,
// and writes the result back under its mask; so layouts, masks and taints are handled here.
#pragma once

#include <array>

#include <fractile/vector/registers/computing.hpp>

#include "device/units/vector/arrange/kernels.hpp"
#include "device/units/vector/lanes/lanes.hpp"
#include "device/units/vector/registers/bit_runs.hpp"
#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {

using isa::UnsignedOf;

// The lanes of an operand, side by side.
struct LaneArray : Image {
    static constexpr uint32_t kBytes = 2 * kRegisterBytes;

    using Image::Image;

    // In the place of an operand that a call does not have. Unlike `{}`, it clears nothing.
    static LaneArray Unused()
    {
        LaneArray array;
        return array;
    }

    uint8_t* Bytes() { return bytes.data(); }
    const uint8_t* Bytes() const { return bytes.data(); }

    void TaintLane(uint32_t lane, uint32_t laneBytes, check::Taint taint) { Taint(lane * laneBytes, laneBytes, taint); }
    check::Taint TaintOf(uint32_t lane, uint32_t laneBytes) const { return FirstTaint(lane * laneBytes, laneBytes); }
};

// A bit for each lane.
using LaneBitArray = units::MaskWords;

// The lanes that a mask selects.
struct LaneMask {
    LaneBitArray bits;
    bool isAll;
    bool isTainted = false;
    device::RegisterTaints taints; // one for each lane; they mean something only if `isTainted`

    bool Has(uint32_t lane) const { return units::HasBit(bits.data(), lane); }
    check::Taint TaintOf(uint32_t lane) const { return isTainted ? taints[lane] : 0; }
};

inline device::Pairing PairingOf(vector::Op op)
{
    const bool crossesLanes =
        !IsElementwise(RowOf(op).shape) && op != vector::Op::Move && op != vector::Op::NumberLanes;
    return crossesLanes ? device::Pairing::Single : device::Pairing::Dual;
}

// One call that is being carried out. Making one spends the call's cycles.
class Computation {
public:
    Computation(const char* call, const RegisterOperation& operation);

    // False, after an error, outside a vector function.
    explicit operator bool() const { return function_ != nullptr; }

    device::VectorFunction& Function() const { return *function_; }
    InstructionSet Set() const { return function_->Context().instructionSet; }
    const units::ArrayKernels& Kernels() const { return units::ArrayKernelsFor(Set()); }
    lanes::Mode Mode() const;

    // The operation's lane function, on all its elements.
    void Apply(void* dst, const void* a, const void* b = nullptr, void* extra = nullptr) const;

    // By the sources' lanes.
    LaneMask Select(const MaskRegister& mask) const;

    LaneArray Read(const Register& source, const isa::Spacing& spacing) const;
    // Here the lanes that are left out have no taints.
    LaneArray Read(const Register& source, const isa::Spacing& spacing, const LaneMask& selection) const;

    // Taints each lane of the result that is tainted in a source.
    void Inherit(LaneArray& result, const LaneArray& source, const isa::Spacing& spacing) const;

    // The lanes that are left out take those of `other`, or zero.
    void Blend(LaneArray& result, const LaneMask& selection, const LaneArray* other = nullptr) const;

    // The first `bytes` of the array go to their lanes, and the rest of the destination becomes zero.
    void Write(Register& dst, LaneArray& result, uint32_t bytes) const;
    void Write(Register& dst, LaneArray& result) const { Write(dst, result, operation_.lanes * operation_.dst.bytes); }

    // The selected ones of `bits` go to their lanes. Their taints are those of the lanes of `origin`.
    void Write(MaskRegister& dst, const LaneBitArray& bits, const LaneMask& selection, const LaneArray& origin) const;

private:
    void KeepSelected(uint8_t* array, const uint8_t* other, const LaneMask& selection, uint32_t laneBytes) const;
    void RemoveSpacing(uint8_t* array, const isa::Spacing& spacing) const;
    void AddSpacing(uint8_t* array) const;

    const char* call_;
    const RegisterOperation& operation_;
    device::VectorFunction* function_;
};

} // namespace fractile::registers

// Select runs on the taints as it does on the data, with the same bits.
#include "device/units/vector/shapes/selection.hpp"

#include <algorithm>
#include <bit>

#include "device/units/elements.hpp"
#include "device/units/vector/shapes/lane_overlap.hpp"

namespace fractile::units {
namespace {

// `bits` are those of the first repeat.
void SelectBy(const Context& context, const Selection& selection, const uint8_t* bits)
{
    const LaneLoop loop(context, selection.vector, selection.vector.dst.type);
    ForEachRepeat(UbOf(context), context, selection.vector, selection.vector.scalar,
                  [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, uint64_t count, uint64_t repeat) {
                      loop(dst, a, b, bits + repeat * selection.bits.repeatStep, count);
                  });
}

void PassSelectedTaints(const Context& context, Taints& taints, const Selection& selection, const uint8_t* bits,
                        const Taint* ofBits, uint64_t ofScalar)
{
    const isa::Vector& vector = selection.vector;
    const LaneLoop loop(context, vector, vector.dst.type);
    const uint64_t laneBytes = vector.dst.BytesOf(1);
    const auto apply = [&](Taint* dst, const Taint* a, const Taint* b, uint64_t count, uint64_t repeat) {
        const uint64_t first = repeat * selection.bits.repeatStep;
        loop(dst, a, b, bits + first, count);
        for (uint64_t lane = 0; lane < count; lane += 8) {
            const Taint taint = ofBits[first + lane / 8];
            uint32_t tainted = taint == 0 ? 0 : taints.BitsOf(taint) & isa::VectorLanes::LowBits(count - lane);
            const Taint whole = tainted == 0 ? 0 : taints.InBits(taint, 0xFF);
            for (; tainted != 0; tainted &= tainted - 1) {
                std::memset(dst + (lane + std::countr_zero(tainted)) * laneBytes, whole, laneBytes);
            }
        }
    };
    ForEachRepeat(taints.ub, context, vector, ofScalar, apply);
}

void DescribeBits(Footprint& footprint, const Selection& selection)
{
    AddLanes(footprint, "selMask", Use::Read, selection.bits, selection.vector.lanes);
}

MaybeError OverlapErrorOfBits(const char* call, const Selection& selection)
{
    const LaneOverlap overlap = OverlapOf(selection.vector.dst, selection.bits, selection.vector.lanes);
    if (overlap == LaneOverlap::Harmless) {
        return std::nullopt;
    }
    return DescribeOverlap(call, "selMask", overlap, selection.vector.dst, selection.bits);
}

uint64_t LowWordOf(const uint8_t* bytes) { return ReadElement(bytes, 0, 64); }

// The selection with its scalar, or the address of its bits, taken from the compare register.
Selection WithRegisterOperand(const SelectionByRegister& shape)
{
    Selection selection = shape.selection;
    if (shape.holds == SelectionByRegister::Holds::Scalar) {
        selection.vector.scalar = LowWordOf(shape.held->bits);
    } else if (shape.holds == SelectionByRegister::Holds::AddressOfBits) {
        selection.bits.offset = static_cast<uint32_t>(LowWordOf(shape.held->bits));
    }
    return selection;
}

} // namespace

void Selection::Describe(Footprint& footprint) const
{
    DescribeBits(footprint, *this);
    Elementwise{vector}.Describe(footprint);
}

MaybeError Selection::OverlapError(const char* call) const
{
    const MaybeError toBits = OverlapErrorOfBits(call, *this);
    return toBits ? toBits : Elementwise{vector}.OverlapError(call);
}

void Selection::PassTaints(const Context& context, Taints& taints) const
{
    PassSelectedTaints(context, taints, *this, UbOf(context) + bits.offset, taints.ub + bits.offset, 0);
}

void Selection::Execute(const Context& context) const { SelectBy(context, *this, UbOf(context) + bits.offset); }

void SelectionByRegister::Describe(Footprint& footprint) const
{
    holds == Holds::Scalar ? selection.Describe(footprint) : Elementwise{selection.vector}.Describe(footprint);
}

MaybeError SelectionByRegister::DescribeReach(const char* call, const Context& /*context*/, Footprint& footprint) const
{
    if (holds != Holds::AddressOfBits) {
        return std::nullopt;
    }
    const Selection selected = WithRegisterOperand(*this);
    DescribeBits(footprint, selected);
    return OverlapErrorOfBits(call, selected);
}

MaybeError SelectionByRegister::OverlapError(const char* call) const
{
    return holds == Holds::Scalar ? selection.OverlapError(call) : Elementwise{selection.vector}.OverlapError(call);
}

void SelectionByRegister::PassTaints(const Context& context, Taints& taints) const
{
    if (holds == Holds::Bits) {
        PassSelectedTaints(context, taints, selection, held->bits, held->taints, 0);
        return;
    }
    const uint64_t offset = WithRegisterOperand(*this).bits.offset;
    PassSelectedTaints(context, taints, selection, UbOf(context) + offset, taints.ub + offset,
                       holds == Holds::Scalar ? LowWordOf(held->taints) : 0);
}

void SelectionByRegister::Execute(const Context& context) const
{
    holds == Holds::Bits ? SelectBy(context, selection, held->bits) : WithRegisterOperand(*this).Execute(context);
}

} // namespace fractile::units

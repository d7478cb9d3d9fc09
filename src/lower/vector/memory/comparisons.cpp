// Lowers Compare and Select, and the moves of the compare register.
#include "device/units/vector/shapes/selection.hpp"
#include "lower/vector/memory/binding.hpp"

namespace fractile::classic {
namespace {

using AscendC::SELMODE;

// A bit for each lane, in this tensor or, if it is null, in the compare register.
isa::VectorOperand OperandOfBits(const View* tensor, uint32_t width)
{
    isa::VectorOperand bits = units::BitsAt(tensor != nullptr ? tensor->address.offset : 0, width);
    bits.owner = tensor != nullptr ? tensor->address.owner : 0;
    return bits;
}

bool IsComparisonOfType(const char* call, const isa::Vector& vector)
{
    const AscendC::CMPMODE mode = vector.choices.comparison;
    return InRange(call, "cmpMode", static_cast<int64_t>(mode), 0, static_cast<int64_t>(AscendC::CMPMODE::NE)) &&
           (vector::TakesComparison(vector.op, CurrentArchitecture(), vector.a.type, mode) ||
            Reject("{}: {} compares {} only with CMPMODE::EQ; Cast to float first", call, CurrentArchitecture().version,
                   NameOf(vector.a.type)));
}

// Only whole repeats are compared, and the mask state is left alone.
void CompareCount(const char* call, isa::Vector& vector, int64_t count)
{
    if (!InRange(call, "count", count, 0, INT32_MAX)) {
        return;
    }
    const uint32_t width = WidthFor(vector.a.bits);
    const uint64_t rest = count % width;
    vector.lanes = {count - rest};
    IssueShape(call, units::Comparison{vector});
    if (rest != 0) {
        const isa::Address first = vector.dst.Start() + static_cast<int64_t>(vector.lanes.count / 8);
        MarkWrong({Pipe::V, {units::Range::Of(first, vector.dst.BytesOf(rest))}},
                  Say("{}: count is {}, but only whole repeats of {} elements are compared; round it up to {}", call,
                      count, width, vector.lanes.count + width));
    }
}

// 2201 compares every lane of each repeat, whatever the mask.
bool BindWholeRepeats(const char* call, isa::Vector& vector, const Extent& extent, const CallStrides& strides)
{
    const uint32_t width = WidthFor(vector.a.bits);
    if (!InRange(call, "repeatTime", extent.count, 0, isa::kMostRepeats)) {
        return false;
    }
    vector.lanes = isa::VectorLanes::Leading(width, extent.count, width);
    return extent.count != 0 && BindSteps(call, vector, extent.form, strides);
}

bool IsModeOfSources(const char* call, SELMODE mode, const vector::Choices& choices)
{
    const bool hasScalar = choices.scalar != vector::Scalar::None;
    return InRange(call, "selMode", static_cast<int64_t>(mode), 0,
                   static_cast<int64_t>(SELMODE::VSEL_TENSOR_TENSOR_MODE)) &&
           (hasScalar == (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) ||
            Reject("{}: {}", call,
                   hasScalar ? "one source is a scalar, so selMode must be VSEL_TENSOR_SCALAR_MODE"
                             : "both sources are tensors, so selMode must be VSEL_CMPMASK_SPR or "
                               "VSEL_TENSOR_TENSOR_MODE"));
}

void MoveCompareRegister(const char* call, const char* name, const View& tensor, bool toUb)
{
    if (Performs(call, CoreKind::Vector) && IsInUb(call, name, tensor)) {
        IssueShape(call, units::CompareRegisterMove{tensor.address.offset, &CurrentCore().vector.compared, toUb});
    }
}

} // namespace

void CompareLanes(const Operation& operation, const View* dst, Source a, Source b, const Extent& extent,
                  const CallStrides& strides)
{
    const char* call = operation.call;
    isa::Vector vector{operation.op, operation.choices};
    if (!Performs(call, CoreKind::Vector) || (dst != nullptr && !IsInUb(call, "dst", *dst)) ||
        !BindSources(call, vector, a, b) || !IsComparisonOfType(call, vector)) {
        return;
    }
    vector.dst = OperandOfBits(dst, WidthFor(vector.a.bits));
    if (dst == nullptr) {
        Extent once = extent;
        once.count = 1;
        if (BindRepeats(call, vector, once, strides)) {
            vector.lanes.count = vector.lanes.LeadingOf(0);
            IssueShape(call, units::ComparisonToRegister{vector, &CurrentCore().vector.compared});
        }
    } else if (extent.form == Extent::Form::Count) {
        CompareCount(call, vector, extent.count);
    } else if (ChipHas(Quirk::VectorRegisters) ? BindRepeats(call, vector, extent, strides)
                                               : BindWholeRepeats(call, vector, extent, strides)) {
        IssueShape(call, units::Comparison{vector});
    }
}

void SelectLanes(const Operation& operation, const View& dst, const View* bits, Source a, Source b, SELMODE mode,
                 const Extent& extent, const CallStrides& strides)
{
    const char* call = operation.call;
    isa::Vector vector{operation.op, operation.choices};
    if (!Performs(call, CoreKind::Vector) || (bits != nullptr && !IsInUb(call, "selMask", *bits)) ||
        !BindOperands(call, vector, dst, a, b) || !IsModeOfSources(call, mode, vector.choices)) {
        return;
    }
    // The forms that take selMask and a mask set that mask, whatever isSetMask says.
    Extent own = extent;
    own.setsMask = extent.setsMask || bits != nullptr;
    if (own.setsMask != extent.setsMask && extent.mask.leading == 0 && extent.mask.bits == nullptr) {
        Reject("{}: isSetMask = false has no effect here, so the mask is 0; pass the mask, or call the form that takes "
               "none",
               call);
        return;
    }
    if (!BindRepeats(call, vector, own, strides)) {
        return;
    }
    units::Selection selection{vector, OperandOfBits(bits, vector.lanes.width)};
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        selection.bits.repeatStep = 0;
    } else {
        FlattenIfDense(selection.vector);
    }
    if (bits == nullptr) {
        using Holds = units::SelectionByRegister::Holds;
        IssueShape(call,
                   units::SelectionByRegister{selection, &CurrentCore().vector.compared,
                                              mode == SELMODE::VSEL_CMPMASK_SPR ? Holds::Bits : Holds::AddressOfBits});
        return;
    }
    if (mode != SELMODE::VSEL_CMPMASK_SPR && !ChipHas(Quirk::VectorRegisters)) {
        UseReservedUb(call);
    }
    IssueShape(call, selection);
}

void SelectOrRegister(const char* call, const View& dst, const View& bits, const View& a, int64_t repeats,
                      const CallStrides& strides)
{
    isa::Vector vector{vector::Op::Select, {vector::Scalar::Second}};
    if (Performs(call, CoreKind::Vector) && IsInUb(call, "selMask", bits) &&
        BindOperands(call, vector, dst, Source::Of(a), {}) &&
        BindRepeats(call, vector, Extent::RepeatsUnderCoreMask(repeats), strides)) {
        IssueShape(call, units::SelectionByRegister{{vector, OperandOfBits(&bits, vector.lanes.width)},
                                                    &CurrentCore().vector.compared,
                                                    units::SelectionByRegister::Holds::Scalar});
    }
}

void ReadCompareRegister(const char* call, const View& dst) { MoveCompareRegister(call, "dst", dst, true); }
void WriteCompareRegister(const char* call, const View& src) { MoveCompareRegister(call, "src", src, false); }

} // namespace fractile::classic

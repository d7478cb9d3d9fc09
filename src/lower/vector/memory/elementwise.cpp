// Lowers the arithmetic, logic and compound calls, Duplicate and Copy.
#include <utility>

#include <fractile/numeric/codec.hpp>

#include "device/cores/issuing.hpp"
#include "device/units/vector/shapes/extra_operands.hpp"
#include "lower/vector/memory/binding.hpp"

namespace fractile::classic {
namespace {

bool IsShiftAllowed(const char* call, const isa::Vector& vector)
{
    const bool onRegisters = CurrentArchitecture().Has(Quirk::VectorRegisters);
    if (vector.op == vector::Op::ShiftRightRounding && onRegisters) {
        return Reject("{}: roundEn is true, but 3510 cannot round; add half of the last place first", call);
    }
    const int unused = 64 - vector.a.bits;
    const int64_t places = IsSignedInteger(vector.a.type) ? static_cast<int64_t>(vector.scalar << unused) >> unused
                                                          : std::min<uint64_t>(vector.scalar, INT64_MAX);
    return InRange(call, "scalarValue", places, 0, onRegisters ? INT64_MAX : vector.a.bits);
}

// Pairs of 4-bit elements are stored as bytes.
void PairUp(isa::Vector& vector)
{
    vector.lanes = {vector.lanes.count / 2, vector.lanes.width / 2, vector.lanes.leading / 2};
    vector.scalar = (vector.scalar & 0xF) * 0x11;
    for (isa::VectorOperand* operand : {&vector.dst, &vector.a}) {
        operand->type = DataType::UInt8;
        operand->bits = 8;
    }
}

void AddAndScale(const char* call, isa::Vector& vector)
{
    if (BindScale(call, vector, isa::DeqKind::ToHalf)) {
        if (!CurrentArchitecture().Has(Quirk::VectorRegisters)) {
            UseReservedUb(call);
        }
        IssueElementwise(call, vector);
    }
}

// Everything that needs no finding and no second look. It is false, and has done nothing, for the rest. `b` is null
// for a scalar.
[[gnu::always_inline]] inline bool ComputeAtOnce(Operation operation, const View& dst, const View& a, const View* b,
                                                 uint64_t scalar, int64_t count)
{
    device::Core& core = device::Core::Current();
    // A tensor with no memory is in no buffer, and none of these operations takes 4-bit elements.
    static_assert(SpaceOf(AscendC::TPosition::MAX) != Space::UB);
    const auto isInUb = [](const View& tensor) { return tensor.Where() == Space::UB; };
    if (core.kind != CoreKind::Vector || count <= 0 || count > INT32_MAX || !isInUb(dst) || !isInUb(a) ||
        (b != nullptr && !isInUb(*b))) [[unlikely]] {
        return false;
    }
    // Made twice, so that it stays in registers unless it goes to the pipe.
    const auto instruction = [&]() __attribute__((always_inline))
    {
        isa::VectorOperand second = UnstridedOperand(a);
        second.offset = b != nullptr ? b->address.offset : 0;
        second.owner = b != nullptr ? b->address.owner : 0;
        operation.choices.scalar = b != nullptr ? vector::Scalar::None : vector::Scalar::Second;
        return isa::Vector{operation.op,
                           operation.choices,
                           false,
                           UnstridedOperand(dst),
                           UnstridedOperand(a),
                           second,
                           {static_cast<uint64_t>(count)},
                           scalar};
    };
    const isa::Vector vector = instruction();
    if (!units::AreSurelyHarmless(vector.dst, vector.a, count) ||
        (b != nullptr && !units::AreSurelyHarmless(vector.dst, vector.b, count))) [[unlikely]] {
        return false;
    }
    if (!core.RunIfPlain(vector)) {
        Issue(operation.call, instruction());
    }
    EndCountForm(core.vector);
    return true;
}

[[gnu::noinline]] void ComputeCarefully(Operation operation, const View& dst, const View& a, Source b, int64_t count)
{
    Compute(operation, dst, Source::Of(a), HasTwoSources(RowOf(operation.op).shape) ? b : Source(),
            Extent::Count(count));
}

} // namespace

void ComputeOfTensors(Operation operation, const View& dst, const View& a, const View& b, int64_t count)
{
    if (!ComputeAtOnce(operation, dst, a, &b, 0, count)) {
        ComputeCarefully(operation, dst, a, Source::Of(b), count);
    }
}

void ComputeWithScalar(Operation operation, const View& dst, const View& a, uint64_t scalar, int64_t count)
{
    if (!ComputeAtOnce(operation, dst, a, nullptr, scalar, count)) {
        operation.choices.scalar = vector::Scalar::Second;
        ComputeCarefully(operation, dst, a, Source::Scalar(scalar), count);
    }
}

void Compute(const Operation& operation, const View& dst, Source a, Source b, const Extent& extent,
             const CallStrides& strides)
{
    const char* call = operation.call;
    isa::Vector vector{operation.op, operation.choices};
    if (!Performs(call, CoreKind::Vector) || !BindOperands(call, vector, dst, a, b) ||
        !BindLanes(call, vector, extent, strides)) {
        return;
    }
    if (dst.bits == 4) [[unlikely]] {
        PairUp(vector);
    }
    if (operation.op == vector::Op::AddDeqRelu) [[unlikely]] {
        AddAndScale(call, vector);
    } else if (vector.Shape() != vector::Shape::ScalarShift || IsShiftAllowed(call, vector)) {
        IssueElementwise(call, vector);
    }
}

void MultiplyWide(const View& low, const View& high, const View& a, const View& b, int64_t count)
{
    const char* call = "Mull";
    isa::Vector vector{vector::Op::Mull};
    if (Performs(call, CoreKind::Vector) && IsInUb(call, "dst1", high) &&
        BindOperands(call, vector, low, Source::Of(a), Source::Of(b)) &&
        BindLanes(call, vector, Extent::Count(count), kNoStrides)) {
        IssueShape(call, units::WideProduct{vector, UnstridedOperand(high)});
    }
}

void MoveLanes(const char* call, const View& dst, const View& src, const Extent& extent, const CallStrides& strides)
{
    if (extent.form == Extent::Form::Count || !CurrentCore().vector.counterMode) {
        Compute({call, vector::Op::Duplicate}, dst, Source::Of(src), {}, extent, strides);
        return;
    }
    // Each repeat is as long as the mask says, and so is an instruction of its own that steps from block to block.
    Extent once = extent;
    once.count = 1;
    isa::Vector vector{vector::Op::Duplicate};
    if (!Performs(call, CoreKind::Vector) || !InRange(call, "repeatTime", extent.count, 0, isa::kMostRepeats) ||
        !BindOperands(call, vector, dst, Source::Of(src), {}) || !BindRepeats(call, vector, once, strides)) {
        return;
    }
    const uint64_t dstStep = std::exchange(vector.dst.repeatStep, isa::kRepeatBlocks * vector.dst.blockStep);
    const uint64_t srcStep = std::exchange(vector.a.repeatStep, isa::kRepeatBlocks * vector.a.blockStep);
    Straighten(vector);
    if (dst.bits == 4) {
        PairUp(vector);
    }
    for (int64_t repeat = 0; repeat < extent.count; ++repeat) {
        IssueElementwise(call, vector);
        vector.dst.offset += dstStep;
        vector.a.offset += srcStep;
    }
}

} // namespace fractile::classic

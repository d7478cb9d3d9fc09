// Lowers the arithmetic, logic and compound calls, Duplicate and Copy.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include <fractile/numeric/codec.hpp>

#include "device/cores/issuing.hpp"
#include "device/units/vector/shapes/extra_operands.hpp"
#include "lower/vector/memory/binding.hpp"

namespace fractile::classic {
namespace {

bool IsShiftAllowed(const char* call, const isa::Vector& vector)
{
    const bool onRegisters = ChipHas(Quirk::VectorRegisters);
    if (vector.op == vector::Op::ShiftRightRounding && onRegisters) {
        return Reject("{}: roundEn is true, but 3510 cannot round; add half of the last place first", call);
    }
    const int unused = 64 - vector.a.bits;
    const int64_t places = IsSignedInteger(vector.a.type) ? static_cast<int64_t>(vector.scalar << unused) >> unused
                                                          : std::min<uint64_t>(vector.scalar, INT64_MAX);
    return InRange(call, "scalarValue", places, 0, onRegisters ? INT64_MAX : vector.a.bits);
}

// Only Duplicate and Copy come here with 4-bit elements, and they can move two as one byte.
void TreatPairsAsBytes(isa::Vector& vector)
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
        if (!ChipHas(Quirk::VectorRegisters)) {
            UseReservedUb(call);
        }
        IssueElementwise(call, vector);
    }
}

using Place = AscendC::TBuffAddr;

// By TBuffAddr::logicPos. A tensor with no memory is in no buffer.
constexpr auto kIsPositionInUb = [] {
    static_assert(SpaceOf(AscendC::TPosition::MAX) != Space::UB);
    std::array<bool, UINT8_MAX + 1> isInUb = {};
    std::ranges::transform(kPositions.spaces, isInUb.begin(), [](Space space) { return space == Space::UB; });
    return isInUb;
}();

// The key under which the core finds the lane function. The second word of a TypedOperation is laid out as that key, so
// only the byte that says which source is the scalar has to be set.
[[gnu::always_inline]] inline uint64_t KeyOf(const TypedOperation& operation, vector::Scalar scalar)
{
    using Key = units::StraightLoops::Key;
    constexpr size_t kStart = offsetof(TypedOperation, op);
    static_assert(offsetof(TypedOperation, choices) == kStart + offsetof(Key, choices) &&
                  offsetof(TypedOperation, dst) == kStart + offsetof(Key, dst) &&
                  offsetof(TypedOperation, src) == kStart + offsetof(Key, src));
    constexpr int kScalarAt = 8 * (offsetof(Key, choices) + offsetof(vector::Choices, scalar));
    const uint64_t key = std::bit_cast<std::array<uint64_t, 2>>(operation)[kStart / sizeof(uint64_t)];
    return (key & ~(uint64_t{UINT8_MAX} << kScalarAt)) | static_cast<uint64_t>(scalar) << kScalarAt;
}

// Issues a call that is plainly valid: on a vector core, in UB, and with no doubtful overlap. For any other it does
// nothing, and is false. `b` is null for a scalar. None of these operations takes 4-bit elements.
[[gnu::always_inline]] inline bool TryShortPath(TypedOperation operation, const Place& dst, const Place& a,
                                                const Place* b, uint64_t scalar, int64_t count)
{
    device::Core& core = device::Core::Current();
    if (core.kind != CoreKind::Vector || count <= 0 || count > INT32_MAX || !kIsPositionInUb[dst.logicPos] ||
        !kIsPositionInUb[a.logicPos] || (b != nullptr && !kIsPositionInUb[b->logicPos])) [[unlikely]] {
        return false;
    }
    const auto operandOf = [](const Place& place, DataType type) {
        return isa::VectorOperand{
            .offset = place.bufferAddr, .type = type, .bits = static_cast<uint8_t>(BitsOf(type)), .owner = place.owner};
    };
    const auto instruction = [&]() __attribute__((always_inline))
    {
        vector::Choices choices = operation.choices;
        choices.scalar = b != nullptr ? vector::Scalar::None : vector::Scalar::Second;
        return isa::Vector{operation.op,
                           choices,
                           false,
                           operandOf(dst, operation.dst),
                           operandOf(a, operation.src),
                           operandOf(b != nullptr ? *b : Place(), operation.src),
                           {static_cast<uint64_t>(count)},
                           scalar};
    };
    const isa::Vector vector = instruction();
    if (!units::AreSurelyHarmless(vector.dst, vector.a, count) ||
        (b != nullptr && !units::AreSurelyHarmless(vector.dst, vector.b, count))) [[unlikely]] {
        return false;
    }
    core.IssuePlainVector(operation.call, KeyOf(operation, vector.choices.scalar), instruction);
    EndCountForm(core.vector);
    return true;
}

[[gnu::noinline]] void TakeGeneralPath(TypedOperation operation, const Place& dst, const Place& a, const Place* b,
                                       uint64_t scalar, int64_t count)
{
    const auto viewOf = [](const Place& place, DataType type) { return ViewOfPlace(place, BitsOf(type), type); };
    const View tensor = viewOf(b != nullptr ? *b : a, operation.src);
    const Source second = b != nullptr ? Source::Of(tensor) : Source::Scalar(scalar);
    Compute({operation.call, operation.op, operation.choices}, viewOf(dst, operation.dst),
            Source::Of(viewOf(a, operation.src)), HasTwoSources(RowOf(operation.op).shape) ? second : Source(),
            Extent::Count(count));
}

} // namespace

void ComputeOfTensors(TypedOperation operation, const Place& dst, const Place& a, const Place& b, int64_t count)
{
    if (!TryShortPath(operation, dst, a, &b, 0, count)) {
        TakeGeneralPath(operation, dst, a, &b, 0, count);
    }
}

void ComputeWithScalar(TypedOperation operation, const Place& dst, const Place& a, uint64_t scalar, int64_t count)
{
    if (!TryShortPath(operation, dst, a, nullptr, scalar, count)) {
        TakeGeneralPath(operation, dst, a, nullptr, scalar, count);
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
        TreatPairsAsBytes(vector);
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
    FlattenIfDense(vector);
    if (dst.bits == 4) {
        TreatPairsAsBytes(vector);
    }
    for (int64_t repeat = 0; repeat < extent.count; ++repeat) {
        IssueElementwise(call, vector);
        vector.dst.offset += dstStep;
        vector.a.offset += srcStep;
    }
}

} // namespace fractile::classic

// The computing calls on registers that work lane by lane. The arithmetic itself is the table's.
#include <algorithm>
#include <cstring>

#include "device/cores/mistakes.hpp"
#include "lower/vector/registers/nan_lanes.hpp"

namespace fractile::registers {
namespace {

using vector::Op;

bool IsWritten(const Register& source) { return source.content == isa::Content::Written; }

// It names the registers in the order of the general path, so that the first round of a loop looks like the others.
[[gnu::noinline]] void TimeLanes(timing::FunctionTimer& timer, const RegisterOperation& operation, const Register& dst,
                                 const Register& a, const Register* b)
{
    const vector::Shape shape = RowOf(operation.op).shape;
    timer.Compute(operation, device::Pairing::Dual);
    timer.Reads(a.name);
    if (b != nullptr && HasTwoSources(shape)) {
        timer.Reads(b->name);
    }
    if (ReadsDst(shape) || operation.merges) {
        timer.Reads(dst.name);
    }
    timer.Writes(dst.name);
}

// The operation's loop, if the running function has used it lately; the call's cycles are then counted. Otherwise null.
[[gnu::always_inline]] inline const units::RecentLoops::Found*
TimeIfLoopIsKnown(const RegisterOperation& operation, const Register& dst, const Register& a, const Register* b)
{
    device::VectorFunction* function = device::VectorFunction::RunningOrNull();
    const units::RecentLoops::Found* found = function != nullptr ? function->Loops().Recall(operation) : nullptr;
    if (found != nullptr && function->Timer().IsOn()) {
        TimeLanes(function->Timer(), operation, dst, a, b);
    }
    return found;
}

// The short path: every lane is selected and untainted, and the loop is known, so it works on the registers themselves.
[[gnu::always_inline]] inline bool ComputesDirectly(const RegisterOperation& operation, Register& dst,
                                                    const Register& a, const Register* b, const void* scalar,
                                                    const MaskRegister& mask)
{
    if (operation.directLanes == 0 || !HasInEveryWord(mask, operation.directLanes) || mask.taint != 0 ||
        !IsWritten(a) || (!IsWritten(dst) && ReadsDst(RowOf(operation.op).shape))) {
        return false;
    }
    const units::RecentLoops::Found* found = TimeIfLoopIsKnown(operation, dst, a, b);
    if (found == nullptr) {
        return false;
    }
    dst.content = isa::Content::Written;
    found->loop(dst.bytes, a.bytes, b != nullptr ? b->bytes : scalar, dst.bytes, operation.elements, found->mode);
    return true;
}

// The short path for the end of a row: the first lanes are selected and untainted, whatever is in the others.
bool ComputesFirstLanes(const RegisterOperation& operation, Register& dst, const Register& a, const Register* b,
                        const void* scalar, const MaskRegister& mask)
{
    static constexpr RegisterTaints kNoTaints = {};
    const uint32_t bytes = operation.directLanes != 0 ? BytesOfFirstLanes(mask, operation.directLanes) : 0;
    const auto isUntainted = [bytes](const Register& source) {
        return IsWritten(source) ||
               (source.content == isa::Content::Mixed && std::memcmp(source.taints, kNoTaints.data(), bytes) == 0);
    };
    if (bytes == 0 || !isUntainted(a) || (b != nullptr && !isUntainted(*b)) ||
        (!IsWritten(dst) && (operation.merges || ReadsDst(RowOf(operation.op).shape)))) {
        return false;
    }
    const units::RecentLoops::Found* found = TimeIfLoopIsKnown(operation, dst, a, b);
    if (found == nullptr) {
        return false;
    }
    uint8_t result[kRegisterBytes];
    found->loop(operation.merges ? result : dst.bytes, a.bytes, b != nullptr ? b->bytes : scalar, dst.bytes,
                operation.elements, found->mode);
    if (operation.merges) {
        std::memcpy(dst.bytes, result, bytes);
    } else {
        std::memset(dst.bytes + bytes, 0, kRegisterBytes - bytes);
    }
    dst.content = isa::Content::Written;
    return true;
}

// Each byte of the result depends on the same byte of the sources, and on neither if the other decides it alone.
void InheritByBytes(const RegisterOperation& operation, LaneArray& result, const LaneArray& source,
                    const LaneArray& other)
{
    const int decisive = operation.op == Op::And ? 0 : operation.op == Op::Or ? UINT8_MAX : -1;
    for (uint32_t at = 0; source.isTainted && at < uint32_t{operation.lanes} * operation.src.bytes; ++at) {
        if (other.bytes[at] != decisive || other.TaintOf(at, 1) != 0) {
            result.TaintLane(at, 1, source.taints[at]);
        }
    }
}

void MarkNegativeCounts(const char* call, const Computation& computation, const RegisterOperation& operation,
                        LaneArray& result, const LaneArray& counts, const LaneMask& selection)
{
    const uint32_t bytes = operation.src.bytes;
    uint64_t signs = 0;
    for (uint32_t at = 0; at < operation.lanes * bytes; at += sizeof signs) {
        uint64_t word = 0;
        std::memcpy(&word, counts.Bytes() + at, sizeof word);
        signs |= word;
    }
    const uint64_t signBits = bytes == 8 ? uint64_t{1} << 63 : isa::FirstBytesOf(8 * bytes) << (8 * bytes - 1);
    check::Taint taint = 0;
    for (uint32_t lane = 0; (signs & signBits) != 0 && lane < operation.lanes; ++lane) {
        if (counts.bytes[(lane + 1) * bytes - 1] > INT8_MAX && selection.Has(lane) &&
            counts.TaintOf(lane, bytes) == 0) {
            if (taint == 0) {
                taint = computation.Function().Mark(
                    Say("{}: a count is negative, for which the result is undefined; give counts from 0 up, or leave "
                        "those lanes out of the mask",
                        call));
            }
            result.TaintLane(lane, bytes, taint);
        }
    }
}

// There is a second register `b`, or else a `scalar`, or neither.
[[gnu::noinline]] void ComputeOnArrays(const char* call, const RegisterOperation& operation, Register& dst,
                                       const Register& a, const Register* b, const void* scalar,
                                       const MaskRegister& mask)
{
    if (ComputesFirstLanes(operation, dst, a, b, scalar, mask)) {
        return;
    }
    const Computation computation(call, operation);
    if (!computation) {
        return;
    }
    if (operation.op != Op::Cast && operation.dstType != operation.srcType && (&dst == &a || &dst == b)) {
        Reject("{}: dst is also a source, which a device does not allow when their types differ; give it a register of "
               "its own",
               call);
    }
    const vector::Shape shape = RowOf(operation.op).shape;
    const LaneMask selection = computation.Select(mask);
    const LaneArray first = computation.Read(a, operation.src, selection);
    const LaneArray second = b != nullptr ? computation.Read(*b, operation.src, selection) : LaneArray::Unused();
    LaneArray old = ReadsDst(shape) || operation.merges ? computation.Read(dst, operation.dst) : LaneArray::Unused();

    LaneArray result;
    computation.Apply(result.Bytes(), first.Bytes(), b != nullptr ? second.Bytes() : scalar, old.Bytes());
    if (operation.op == Op::And || operation.op == Op::Or || operation.op == Op::Xor) {
        if (operation.op != Op::Xor || &a != b) {
            InheritByBytes(operation, result, first, second);
            InheritByBytes(operation, result, second, first);
        }
    } else {
        computation.Inherit(result, first, operation.src);
        computation.Inherit(result, second, operation.src);
    }
    if (ReadsDst(shape)) {
        computation.Inherit(result, old, operation.dst);
    } else if (shape == vector::Shape::Shift) {
        MarkNegativeCounts(call, computation, operation, result, second, selection);
    }
    if (computation.Function().NanTrap() != nullptr) {
        TrapLanes(call, operation, result,
                  {first, b != nullptr ? &second : nullptr, scalar, ReadsDst(shape) ? &old : nullptr}, selection);
    }
    computation.Blend(result, selection, operation.merges ? &old : nullptr);
    computation.Write(dst, result);
}

void CompareOnArrays(const char* call, const RegisterOperation& operation, MaskRegister& dst, const Register& a,
                     const Register* b, const void* scalar, const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        const LaneMask selection = computation.Select(mask);
        LaneArray first = computation.Read(a, operation.src, selection);
        const LaneArray second = b != nullptr ? computation.Read(*b, operation.src, selection) : LaneArray::Unused();
        LaneBitArray bits = {};
        computation.Apply(bits.data(), first.Bytes(), b != nullptr ? second.Bytes() : scalar);
        computation.Inherit(first, second, operation.src);
        computation.Write(dst, bits, selection, first);
    }
}

// `taints` are those of the bytes of `element`, or null.
void FillWithElement(const Computation& computation, const RegisterOperation& operation, Register& dst,
                     const void* element, const check::Taint* taints, const MaskRegister& mask)
{
    const DataType type = UnsignedOf(operation.dst.bytes);
    const lanes::Loop repeat = lanes::Find(computation.Set(), Op::Duplicate, type, type);
    if (taints == nullptr && operation.dst.parts == 1 && SelectsAll(mask, operation.dst.bytes)) {
        repeat(dst.bytes, element, nullptr, nullptr, operation.lanes, {vector::Scalar::First});
        dst.content = isa::Content::Written;
        computation.Function().Timer().Writes(dst.name);
        return;
    }
    LaneArray result;
    repeat(result.Bytes(), element, nullptr, nullptr, operation.lanes, {vector::Scalar::First});
    if (taints != nullptr) {
        repeat(result.Taints(), taints, nullptr, nullptr, operation.lanes, {vector::Scalar::First});
    }
    const LaneArray old = operation.merges ? computation.Read(dst, operation.dst) : LaneArray::Unused();
    computation.Blend(result, computation.Select(mask), operation.merges ? &old : nullptr);
    computation.Write(dst, result);
}

} // namespace

void Compute(const char* call, const RegisterOperation& operation, Register& dst, const Register& a, const Register& b,
             const MaskRegister& mask)
{
    if (!IsWritten(b) || !ComputesDirectly(operation, dst, a, &b, nullptr, mask)) {
        ComputeOnArrays(call, operation, dst, a, HasTwoSources(RowOf(operation.op).shape) ? &b : nullptr, nullptr,
                        mask);
    }
}

void ComputeWithScalar(const char* call, const RegisterOperation& operation, Register& dst, const Register& a,
                       const void* scalar, const MaskRegister& mask)
{
    if (!ComputesDirectly(operation, dst, a, nullptr, scalar, mask)) {
        ComputeOnArrays(call, operation, dst, a, nullptr, scalar, mask);
    }
}

void ShiftByScalar(const char* call, const RegisterOperation& operation, Register& dst, const Register& a, int64_t bits,
                   const MaskRegister& mask)
{
    if (bits < 0 || bits > INT16_MAX) {
        Reject("{}: the count is {}, but it must be in 0..{}", call, bits, INT16_MAX);
    }
    const int64_t count = std::clamp<int64_t>(bits, 0, INT8_MAX); // its first bytes are this number in any width
    ComputeWithScalar(call, operation, dst, a, &count, mask);
}

void MultiplyWide(const char* call, const RegisterOperation& operation, Register& low, Register& high,
                  const Register& a, const Register& b, const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        RequireTwoDestinations(call, &low, &high);
        const LaneMask selection = computation.Select(mask);
        const LaneArray first = computation.Read(a, operation.src, selection);
        const LaneArray second = computation.Read(b, operation.src, selection);
        LaneArray halves[2];
        computation.Apply(halves[0].Bytes(), first.Bytes(), second.Bytes(), halves[1].Bytes());
        for (LaneArray& result : halves) {
            computation.Inherit(result, first, operation.src);
            computation.Inherit(result, second, operation.src);
            computation.Blend(result, selection);
        }
        computation.Write(low, halves[0]);
        computation.Write(high, halves[1]);
    }
}

void ComputeWithCarry(const char* call, const RegisterOperation& operation, MaskRegister& carry, Register& dst,
                      const Register& a, const Register& b, const MaskRegister* carryIn, const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        // A difference adds the complement, so a carry of 1 is no borrow.
        LaneMask carries = computation.Select(carryIn != nullptr         ? *carryIn
                                              : operation.op == Op::SubC ? kEveryLane
                                                                         : kNoLane);
        const LaneMask selection = computation.Select(mask);
        const LaneArray first = computation.Read(a, operation.src, selection);
        const LaneArray second = computation.Read(b, operation.src, selection);
        LaneArray result;
        computation.Apply(result.Bytes(), first.Bytes(), second.Bytes(), carries.bits.data());
        computation.Inherit(result, first, operation.src);
        computation.Inherit(result, second, operation.src);
        for (uint32_t lane = 0; carries.isTainted && lane < operation.lanes; ++lane) {
            result.TaintLane(lane, operation.dst.bytes, carries.taints[lane]);
        }
        computation.Blend(result, selection);
        computation.Write(carry, carries.bits, selection, result);
        computation.Write(dst, result);
    }
}

void CompareLanes(const char* call, const RegisterOperation& operation, MaskRegister& dst, const Register& a,
                  const Register& b, const MaskRegister& mask)
{
    CompareOnArrays(call, operation, dst, a, &b, nullptr, mask);
}

void CompareWithScalar(const char* call, const RegisterOperation& operation, MaskRegister& dst, const Register& a,
                       const void* scalar, const MaskRegister& mask)
{
    CompareOnArrays(call, operation, dst, a, nullptr, scalar, mask);
}

void SelectLanes(const char* call, const RegisterOperation& operation, Register& dst, const Register& a,
                 const Register& b, const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        const LaneMask selection = computation.Select(mask);
        LaneArray result = computation.Read(a, operation.src);
        const LaneArray other = selection.isAll ? LaneArray::Unused() : computation.Read(b, operation.src);
        computation.Blend(result, selection, &other);
        computation.Write(dst, result);
    }
}

void FillLanes(const char* call, const RegisterOperation& operation, Register& dst, const void* scalar,
               const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        FillWithElement(computation, operation, dst, scalar, nullptr, mask);
    }
}

void RepeatFirstLane(const char* call, const RegisterOperation& operation, Register& dst, const Register& src,
                     const MaskRegister& mask)
{
    if (const Computation computation{call, operation}) {
        computation.Function().NoteShortUse(operation.src.bytes);
        if (IsWritten(src) && operation.src.parts == 1 && operation.src.spread == 1) {
            uint64_t element = 0;
            std::memcpy(&element, src.bytes, sizeof element);
            FillWithElement(computation, operation, dst, &element, nullptr, mask);
            return;
        }
        const LaneArray source = computation.Read(src, operation.src);
        FillWithElement(computation, operation, dst, source.Bytes(), source.isTainted ? source.taints.data() : nullptr,
                        mask);
    }
}

} // namespace fractile::registers

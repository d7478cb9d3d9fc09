// The registers that hand a result to scalar code, and scratch tensors.
#include "lower/vector/memory/results.hpp"

#include <fractile/numeric/integer.hpp>
#include <fractile/ops/modes.hpp>

#include "device/cores/core.hpp"

namespace fractile::classic {
namespace {

using Kind = isa::ResultRegister::Kind;

// Whether scalar code is known to come after the instruction that wrote the register.
bool IsAwaited(const isa::ResultRegister& result)
{
    const check::CoreChecker* checker = device::Core::Current().Checker();
    return checker == nullptr || checker->order.ClockOf(Pipe::S).local[check::IndexOf(Pipe::V)] >= result.tick;
}

} // namespace

isa::ResultRegister* ClaimResultRegister(const char* call, Kind kind, DataType type, const char* fault)
{
    device::Core& core = device::Core::Current();
    isa::ResultRegister& result = core.vector.results[static_cast<size_t>(kind)];
    result.writer = call;
    result.fault = fault;
    result.type = type;
    result.inCounterMode = core.vector.counterMode;
    result.tick = core.Checker() != nullptr ? core.Checker()->order.ScalarTick() : 0;
    return fault == nullptr ? &result : nullptr;
}

uint64_t across_lanes::ReadResult(const char* call, Kind kind, Ordering ordering, DataType type)
{
    constexpr const char* kWriters[isa::ResultRegister::kKindCount] = {
        "ReduceSum with a count", "a maximum or a minimum of repeats", "a compaction", "a merge"};
    if (!Performs(call, CoreKind::Vector)) {
        return 0;
    }
    const isa::ResultRegister& result = CurrentCore().vector.results[static_cast<size_t>(kind)];
    if (result.writer == nullptr) {
        Reject("{} reads the result of {}, and this core has issued none", call, kWriters[static_cast<size_t>(kind)]);
    } else if (result.fault != nullptr) {
        Reject("{} has no result to read: the last {} {}", call, result.writer, result.fault);
    } else if (kind == Kind::Peak && result.inCounterMode && ordering == Ordering::ByCompiler) {
        Reject("{} has no result to read: the last {} ran in counter mode; call SetMaskNorm() before it", call,
               result.writer);
    } else if ((kind == Kind::Sum || kind == Kind::Peak) && type != DataType::Other && type != result.type) {
        Reject("{} reads a {}, but the last {} was of {}", call, NameOf(type), result.writer, NameOf(result.type));
    } else {
        // GatherMask waits for its count itself, even with automatic synchronisation off.
        const bool needsFlag =
            ordering == Ordering::ByKernel || (!device::Core::Current().HasAutoSync() && kind != Kind::Kept);
        if (needsFlag && !IsAwaited(result)) {
            Report(Severity::Error, FindingKind::Race,
                   Say("{} reads a result that {} may not have left yet; between them, make PIPE_S wait for PIPE_V{}",
                       call, result.writer, Spelt(call, " with SetFlag and WaitFlag<HardEvent::V_S>", "")));
        }
        AwaitVectorUnit(call);
        if (result.isTainted) {
            Report(Severity::Error, FindingKind::Uninitialised,
                   Say("{} hands scalar code a result that depends on bytes which were unwritten or wrong when {} read "
                       "them",
                       call, result.writer));
        }
        return result.bits;
    }
    return 0;
}

// Buffers are given out in whole blocks, so the rest of the last one counts.
bool IsScratchFor(const char* call, const View& scratch, uint64_t bytes)
{
    if (!IsInUb(call, "sharedTmpBuffer", scratch)) {
        return false;
    }
    const uint64_t has = scratch.BytesOf(scratch.size);
    return RoundUp(has, kLineBytes) >= bytes ||
           Reject("{}: sharedTmpBuffer has {} bytes, but this call needs {} ({} elements of {}), and a device would "
                  "overwrite what follows it",
                  call, has, bytes, bytes * 8 / scratch.bits, NameOf(scratch.type));
}

void UseScratchApartFrom(const char* call, const units::UsedScratch& scratch, const units::AnyShape& shape)
{
    for (const units::Access& access : units::FootprintOf(shape)) {
        if (units::Overlap(access.range, units::InUb(scratch.offset, scratch.bytes))) {
            Reject(
                "{}: the {} bytes that it uses of sharedTmpBuffer, from UB byte {}, overlap its {}; give it bytes of "
                "its own",
                call, scratch.bytes, scratch.offset, access.operand);
            return;
        }
    }
    IssueShape(call, scratch);
}

} // namespace fractile::classic

uint64_t fractile::detail::ReadKeptCount(const char* call)
{
    return classic::ReadResult(call, isa::ResultRegister::Kind::Kept, classic::Ordering::ByCompiler);
}

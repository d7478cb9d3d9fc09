// The functions that kernels call. Each finds the current core and hands over to it.
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/ops/indices.hpp>
#include <fractile/ops/modes.hpp>

#include "device/cores/issuing.hpp"
#include "device/units/vector/shapes/elementwise.hpp"

__thread int64_t block_idx = 0;
__thread int64_t block_num = 0;

namespace fractile {
namespace {

using device::Core;

[[gnu::noinline]] void IssueAsShape(const char* call, const isa::Vector& vector)
{
    Issue(call, units::AnyShape(units::Elementwise{vector}));
}

} // namespace

void detail::ThrowOutsideKernel()
{
    const std::vector<SourceLine> lines = report::SourceLinesOf(report::UnwindSite());
    const std::string where = lines.empty() ? "" : fmt::format("{}:{}: ", lines.front().file, lines.front().line);
    throw std::logic_error(
        where +
        "a device function was called from host code; call it in a kernel, started by <<<...>>> or fractile::Launch");
}

void detail::LeaveToOtherCore(const char* call, CoreKind kind)
{
    if (Core& core = Core::Current(); core.Grid().PerBlock(kind) == 0) {
        core.RequireCoreOf(kind, call);
    }
}

void detail::TurnAtomicModeOn(isa::Atomic atomic)
{
    Core& core = Core::Current();
    core.Choose(LastingMode::Atomic).atomic = atomic;
    core.atomicSite = core.Site();
}

void detail::TurnCounterModeOn()
{
    Core& core = Core::Current();
    core.vector.counterMode = true;
    core.counterModeSite = core.Site();
}

device::Settings& device::CurrentSettings() { return Core::Current().settings; }

isa::Address AddressFromInteger(Space space, uint64_t integer)
{
    if (space == Space::GM || integer <= detail::kLargestOffset || !InKernel()) {
        return {space, integer};
    }
    if (space == Space::ScaleA || space == Space::ScaleB) {
        const Space data = space == Space::ScaleA ? Space::L0A : Space::L0B;
        return {space, integer - reinterpret_cast<uintptr_t>(PointerTo({data, 0})) / 16};
    }
    // Anything that is not near this core's buffer is a wild offset, and is reported as one when it is used.
    const isa::Address asPointer = AddressOf(space, reinterpret_cast<void*>(integer));
    return asPointer.offset <= detail::kLargestOffset ? asPointer : isa::Address{space, integer};
}

void* ReserveOnChip(Space space, const void* declaration, size_t bytes, const char* name)
{
    return Core::Current().ReserveArray(space, declaration, bytes, name);
}

void* ScalarAccess(const char* call, Space space, const volatile void* pointer, size_t bytes, ScalarUse use,
                   bool compilerSynchronised)
{
    if (space == Space::GM && !InKernel()) {
        return const_cast<void*>(pointer);
    }
    return Core::Current().Access(call, AddressOf(space, pointer), bytes, use, compilerSynchronised);
}

void Issue(const char* call, const isa::Burst& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Widen& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::NdToNz& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Load2D& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Img2Col& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Fill& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Mmad& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Fixpipe& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const units::AnyShape& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Vector& instruction)
{
    if (instruction.IsPlain()) [[likely]] {
        Core::Current().Issue(call, instruction);
    } else {
        IssueAsShape(call, instruction);
    }
}
void Issue(const char* call, const isa::SetFlag& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::WaitFlag& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Lock& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Unlock& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Barrier& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::CrossCoreSet& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::CrossCoreWait& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::SyncAll& instruction) { Core::Current().Issue(call, instruction); }

} // namespace fractile

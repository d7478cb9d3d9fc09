// The functions that kernels call. Each finds the current core and hands over to it.
#include <cstdarg>
#include <stdexcept>

#include <fmt/format.h>

#include <fractile/layout/refusal.hpp>
#include <fractile/ops/indices.hpp>
#include <fractile/ops/sync.hpp>

#include "device/cores/core.hpp"
#include "device/cores/report.hpp"
#include "device/report/publish.hpp"

__thread int64_t block_idx = 0;
__thread int64_t block_num = 0;

namespace fractile {
namespace {

using device::Core;

std::string RuleSuffix(const char* rule) { return rule == nullptr ? "" : fmt::format(" (rule {})", rule); }

[[gnu::constructor]] void HandleLayoutComplaints()
{
    detail::layoutComplaintHandler = [](const char* text, bool refused) {
        if (InKernel()) {
            Core::Current().Report(refused ? Severity::Error : Severity::Warning, FindingKind::Parameter,
                                   report::Say("{}", std::string(text)));
            if (refused) {
                Core::Current().Abandon();
            }
        }
    };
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

void Report(Severity severity, FindingKind kind, report::Message message)
{
    if (InKernel()) {
        Core::Current().Report(severity, kind, std::move(message));
    } else {
        report::PublishFromHost(severity, kind, std::move(message));
    }
}

void Report(Severity severity, FindingKind kind, const char* format, ...)
{
    std::va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
    Report(severity, kind, {report::Message::TopicOf(format), text});
}

void detail::ReportRange(const char* call, const char* field, int64_t value, int64_t least, int64_t most,
                         const char* rule)
{
    Report(Severity::Error, FindingKind::Parameter,
           report::Say("{}: {} is {}; it must be in {}..{}{}", call, field, value, least, most, RuleSuffix(rule)));
}

void detail::ReportMultiple(const char* call, const char* field, int64_t value, int64_t multiple, const char* rule)
{
    Report(Severity::Error, FindingKind::Parameter,
           report::Say("{}: {} is {}; it must be a multiple of {}{}", call, field, value, multiple, RuleSuffix(rule)));
}

bool detail::ReportSyncId(const char* call, int64_t id, int64_t count)
{
    Report(Severity::Error, FindingKind::Flag,
           report::Say("{}: the id is {}; it must be in 0..{}", call, id, count - 1));
    return false;
}

void Issue(const char* call, const isa::Burst& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Widen& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::NdToNz& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Load2D& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Img2Col& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Fill& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Mmad& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Fixpipe& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Vector& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::SetFlag& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::WaitFlag& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Lock& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Unlock& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::Barrier& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::CrossCoreSet& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::CrossCoreWait& instruction) { Core::Current().Issue(call, instruction); }
void Issue(const char* call, const isa::SyncAll& instruction) { Core::Current().Issue(call, instruction); }

} // namespace fractile

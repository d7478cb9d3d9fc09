// What a lowering does about a mistake in the user's call: refuse it, warn of it, or mark the bytes that it gets wrong.
#pragma once

#include <optional>

#include <fractile/runtime/core.hpp>

#include "device/report/message.hpp"
#include "device/report/site.hpp"
#include "device/units/issued.hpp"

namespace fractile {

using report::Say;

// At the user's line, in a kernel or in host code. The text says what was called, what it got and what would work.
[[gnu::cold]] void Report(Severity severity, FindingKind kind, report::Message message);

// A `parameter` error, and false.
template <class... Arguments>
bool Reject(fmt::format_string<const Arguments&...> form, const Arguments&... arguments)
{
    Report(Severity::Error, FindingKind::Parameter, Say(form, arguments...));
    return false;
}

// Only for what may go wrong on a device without changing any byte here.
template <class... Arguments>
void Warn(FindingKind kind, fmt::format_string<const Arguments&...> form, const Arguments&... arguments)
{
    Report(Severity::Warning, kind, Say(form, arguments...));
}

// An `alignment` error about an operand in UB.
[[gnu::cold]] void ReportUbAlignment(const char* call, const char* operand, uint64_t offset, uint64_t alignment);

// Whether this core has reported an error so far.
bool HasErred();

// A `parameter` finding about a call that a mode has reached, with a note where that was turned on.
void ReportInAtomicMode(Severity severity, report::Message message);
void ReportInCounterMode(Severity severity, report::Message message);

// As the other forms of Issue do.
void Issue(const char* call, const units::AnyShape& instruction);

struct WrongBytes {
    Pipe pipe; // that should have written them
    std::vector<units::Range> ranges = {};
    int64_t rightAtStripStep = 0;             // see check::Cause
    std::optional<isa::Address> dropped = {}; // see check::Mark
    FindingKind kind = FindingKind::Parameter;
};

// All that an instruction writes, or would write if it were issued.
template <units::DataInstruction Data>
WrongBytes WrittenBy(const Data& data)
{
    WrongBytes wrong{units::ExecutorOf(data).pipe};
    for (const units::Access& access : units::FootprintOf(data)) {
        if (access.use != units::Use::Read) {
            wrong.ranges.push_back(access.range);
        }
    }
    return wrong;
}

// The bytes that the copy which the layouts describe, and the copy which the device makes, do not fill alike.
WrongBytes Misplaced(const isa::Burst& meant, const isa::Burst& made);

// After the call's own instructions. If one of the bytes reaches a result before it is written again, `why` is an error
// at the user's line, or at `site`.
void MarkWrong(WrongBytes wrong, report::Message why, const report::Site* site = nullptr);

// A view that is not, on a device, the part of its tensor that was asked for. It does no harm until it is used.
struct StrayView {
    const report::Site* site;
    report::Message why;
};

// Null unless this core has made such a view.
const StrayView* FindStrayView(const volatile void* start, bool isEmpty);

// An error at the line that made the view, since this call stores to GM through it.
void ReportStore(const char* call, const StrayView& view);

} // namespace fractile

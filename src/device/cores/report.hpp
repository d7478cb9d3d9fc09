// Report, for the library's own code, which words a finding with fmt.
#pragma once

#include <fractile/runtime/report.hpp>

#include "device/report/message.hpp"

namespace fractile {

[[gnu::cold]] void Report(Severity severity, FindingKind kind, report::Message message);

} // namespace fractile

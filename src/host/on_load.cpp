// What must happen as a program starts, in case it fails before its first host call. The command leaves this out.
#include <cstdlib>

#include "device/report/format.hpp"

namespace {

[[gnu::constructor]] void RemoveReportOfEarlierRun()
{
    if (const char* file = std::getenv("FRACTILE_REPORT")) {
        fractile::report::RemoveOldReport(file);
    }
}

} // namespace

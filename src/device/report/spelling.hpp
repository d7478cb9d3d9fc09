// A finding speaks the API of the call that it is about.
#pragma once

#include <cstring>
#include <string>

#include <fmt/format.h>

namespace fractile::report {

inline bool IsOfCApi(const char* call) { return std::strncmp(call, "asc_", 4) == 0; }

// The name of a parameter, or of another call.
inline const char* Spelt(const char* call, const char* inCpp, const char* inC) { return IsOfCApi(call) ? inC : inCpp; }

// The call that sets a flag, or waits for it.
inline std::string FlagCall(bool inC, bool sets, const char* from, const char* to, int id)
{
    return inC ? fmt::format("asc_sync_{}(PIPE_{}, PIPE_{}, {})", sets ? "notify" : "wait", from, to, id)
               : fmt::format("{}Flag<HardEvent::{}_{}>({})", sets ? "Set" : "Wait", from, to, id);
}

} // namespace fractile::report

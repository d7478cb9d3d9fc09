// A finding speaks the API of the call that it is about.
#pragma once

#include <cstring>

namespace fractile::report {

inline bool IsOfCApi(const char* call) { return std::strncmp(call, "asc_", 4) == 0; }

// The name of a parameter, or of another call.
inline const char* Spelt(const char* call, const char* inCpp, const char* inC) { return IsOfCApi(call) ? inC : inCpp; }

} // namespace fractile::report

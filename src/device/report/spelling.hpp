// A finding speaks the API of the call that it is about.
#pragma once

#include <string_view>

namespace fractile::report {

inline bool IsOfCApi(const char* call) { return std::string_view(call).starts_with("asc_"); }

// The name of a parameter, or of another call.
inline const char* Spelt(const char* call, const char* inCpp, const char* inC) { return IsOfCApi(call) ? inC : inCpp; }

} // namespace fractile::report

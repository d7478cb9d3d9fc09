// Where the prints and dumps of kernels go.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "device/cores/core.hpp"

namespace fractile::classic {

inline bool IsSilenced()
{
    const char* setting = std::getenv("ASCENDC_DUMP");
    return setting != nullptr && std::string_view(setting) == "0";
}

// In one piece, so that the lines of several cores never mix.
inline int Emit(const std::string& text)
{
    if (InKernel()) {
        device::Core::Current().Site(); // a core that is to halt does so here, also in a loop that only prints
    }
    return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
}

} // namespace fractile::classic

// The log lines of the vendor's tuner. They go to standard error, so that standard output holds results alone.
#pragma once

#include <cstdio>
#include <string_view>

namespace fractile::tune {

enum class Level { Info, Warning, Error };

inline void Log(Level level, std::string_view text)
{
    constexpr const char* labels[] = {"[INFO ]", "[WARN ]", "[ERROR]"};
    std::fflush(stdout);
    std::fprintf(stderr, "%s %.*s\n", labels[static_cast<int>(level)], static_cast<int>(text.size()), text.data());
}

} // namespace fractile::tune

// The log lines of the vendor's tuner. They go to standard error, so that standard output holds results alone.
#pragma once

#include <cstdio>
#include <iostream>

namespace fractile::tune {

enum class Level { Info, Warning, Error };

inline void Log(Level level, std::string_view text)
{
    constexpr const char* labels[] = {"[INFO ] ", "[WARN ] ", "[ERROR] "};
    std::fflush(stdout);
    std::cerr << std::string(labels[static_cast<int>(level)]).append(text) + '\n';
}

} // namespace fractile::tune

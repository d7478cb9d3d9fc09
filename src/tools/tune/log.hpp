// The log lines of the vendor's tuner. They go to standard error, so that standard output holds results alone.
#pragma once

#include <algorithm>
#include <iostream>

namespace fractile::tune {

enum class Level { Info, Warning, Error };

inline void Log(Level level, std::string_view text)
{
    constexpr const char* labels[] = {"[INFO ] ", "[WARN ] ", "[ERROR] "};
    std::fflush(stdout);
    std::cerr << std::string(labels[static_cast<int>(level)]).append(text) + '\n';
}

inline std::string Trimmed(std::string_view text)
{
    constexpr std::string_view spaces = " \t\r\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(spaces) + 1));
}

} // namespace fractile::tune

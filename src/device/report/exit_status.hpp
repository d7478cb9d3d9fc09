// How the `fractile` command, and a program that links the library, tell of a failure.
#pragma once

namespace fractile {

inline constexpr int kExitUsage = 2;   // bad usage, input or environment
inline constexpr int kExitFinding = 3; // an error finding, a refused layout or a broken rule

} // namespace fractile

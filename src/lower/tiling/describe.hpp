// Broken tiling rules as text.
#pragma once

#include <string>

#include <fractile/tiling/rule_list.hpp>

namespace fractile {

// The id, the rule, the numbers and a change that would satisfy it, on one line.
std::string Describe(const Violation& violation);

// Each on an indented line of its own, after a line break.
std::string Describe(const Violations& violations);

inline constexpr const char* kUnfitAsStaticText =
    "with shareMode 1 the two buffers of L0C exceed half of it, which a static tiling would not get past; set dbL0C to "
    "1";

} // namespace fractile

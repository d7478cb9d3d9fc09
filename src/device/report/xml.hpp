// Keeps text as text inside an SVG picture.
#pragma once

#include <string>
#include <string_view>

namespace fractile::report {

// Characters that XML does not allow, and bytes that are not UTF-8, become U+FFFD.
std::string EscapedXml(std::string_view text);

} // namespace fractile::report

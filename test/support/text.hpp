// Text that tests search and compare.
#pragma once

#include <sstream>
#include <string>

namespace fractile::test {

inline bool Contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

// What `<<` prints.
template <class Value>
std::string Shown(const Value& value)
{
    std::ostringstream stream;
    stream << value;
    return stream.str();
}

} // namespace fractile::test

// The layout algebra from text to text. Malformed text throws std::invalid_argument, and a refusal LayoutError.
#pragma once

#include <span>
#include <sstream>
#include <string>
#include <vector>

#include <fractile/algebra/host/dynamic_layout.hpp>

namespace fractile::layout {

// `operation` is a name such as logical_divide; case, `_` and `-` do not count.
std::string Calculate(const std::string& operation, const std::vector<std::string>& operands);

// One line for each operation, with its operands.
std::string ListOperations();

// `role` names the text in a message.
DynamicLayout ReadLayout(const std::string& role, const std::string& text);
DynamicTiler ReadTiler(const std::string& role, const std::string& text);

// A run-time Swizzle<bits, base, shift>.
struct Swizzler {
    int64_t operator()(int64_t offset) const;

    int bits;
    int base;
    int shift;
};

// From "B,M,S".
Swizzler ReadSwizzle(const std::string& role, const std::string& text);

// As MakeFrameLayout. A `c0` of 0 stands for the pattern's default.
DynamicLayout Frame(const std::string& pattern, size_t c0, std::span<const int64_t> extents);

// Whether two names differ only in case, `_` and `-`.
bool SameName(std::string_view a, std::string_view b);

template <class Value>
std::string TextOf(const Value& value)
{
    std::ostringstream text;
    text << std::boolalpha << value;
    return text.str();
}

} // namespace fractile::layout

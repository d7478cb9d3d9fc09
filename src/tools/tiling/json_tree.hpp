// JSON values that remember their line, so that a message about one can name it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fractile {

inline constexpr size_t kDeepestJson = 8;

struct JsonNode {
    enum class Kind : uint8_t { Null, Boolean, Integer, Number, String, Array, Object };

    Kind kind = Kind::Null;
    size_t line = 0;
    std::string key;     // if it is a member of an object
    std::string text;    // of a string or, as written, of any other single value
    int64_t integer = 0; // also of a boolean
    std::vector<JsonNode> children;
};

// What is wrong with a file, and on which line.
class JsonError : public std::runtime_error {
public:
    JsonError(size_t atLine, const std::string& text) : std::runtime_error(text), line(atLine) {}

    size_t line;
};

// Calls `visit` with each object in `text`, which holds objects, or arrays of them, one after another.
void ForEachJsonObject(std::string_view text, const std::function<void(const JsonNode&)>& visit);

// As a JSON string, with its quotes.
std::string Quoted(const std::string& text);

} // namespace fractile

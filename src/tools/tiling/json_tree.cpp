// Builds JSON values from the parser's events, counting lines as it reads.
#include "tools/tiling/json_tree.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace fractile {
namespace {

using Json = nlohmann::json;
using Kind = JsonNode::Kind;

// No object or list of a tiling case comes near this, and it bounds the memory that one case can take.
constexpr size_t kMostChildren = 256;

struct Position {
    const char* next;
    size_t line = 1;
    size_t lineOfLastMark = 1; // of the last character that was not white space

    void Advance()
    {
        if (*next == '\n') {
            ++line;
        } else if (!IsSpace()) {
            lineOfLastMark = line;
        }
        ++next;
    }
    bool IsSpace() const { return *next == ' ' || *next == '\t' || *next == '\r' || *next == '\n'; }
};

// The parser copies its iterator, so the position lives outside.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    reference operator*() const { return *position->next; }
    Cursor& operator++()
    {
        position->Advance();
        return *this;
    }
    bool operator==(const Cursor& other) const { return position->next == other.position->next; }

    Position* position;
};

class Builder : public nlohmann::json_sax<Json> {
public:
    Builder(const Position& position, const std::function<void(const JsonNode&)>& visit)
        : position_(position), visit_(visit)
    {
    }

    bool null() override { return Add(Start(Kind::Null, "null")); }
    bool boolean(bool value) override { return Add(Start(Kind::Boolean, fmt::to_string(value), value ? 1 : 0)); }
    bool number_integer(int64_t value) override { return Add(Start(Kind::Integer, fmt::to_string(value), value)); }
    bool number_unsigned(uint64_t value) override
    {
        return Add(Start(Kind::Integer, fmt::to_string(value), std::min<uint64_t>(value, INT64_MAX)));
    }
    bool number_float(double /*value*/, const std::string& text) override { return Add(Start(Kind::Number, text)); }
    bool string(std::string& text) override { return Add(Start(Kind::String, text)); }
    bool binary(Json::binary_t& /*bytes*/) override { return false; }
    bool start_object(size_t /*size*/) override { return Open(Kind::Object); }
    bool start_array(size_t /*size*/) override { return Open(Kind::Array); }
    bool end_object() override { return Close(); }
    bool end_array() override { return Close(); }

    bool key(std::string& text) override
    {
        const std::vector<JsonNode>& members = open_.back().children;
        if (const auto first = std::ranges::find(members, text, &JsonNode::key); first != members.end()) {
            Fail(fmt::format("the key {} is repeated; it is also on line {}", Quoted(text), first->line));
        }
        key_ = text;
        return true;
    }

    bool parse_error(size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) override
    {
        // The parser's own line and column count from the start of the value, and its token may be the rest of the
        // file.
        std::string_view text = error.what();
        const size_t dash = text.find(" - ");
        text.remove_prefix(dash != std::string_view::npos ? dash + 3 : text.find("] ") + 2);
        const std::string near = key_.empty() ? "" : " near the key " + Quoted(key_);
        Fail(fmt::format("not JSON{}: {}", near, text.substr(0, std::min<size_t>(text.find("; last read"), 200))));
    }

private:
    [[noreturn]] void Fail(const std::string& text) const { throw JsonError(position_.lineOfLastMark, text); }

    JsonNode Start(Kind kind, std::string text = {}, int64_t integer = 0) const
    {
        const bool member = !open_.empty() && open_.back().kind == Kind::Object;
        return {kind, position_.lineOfLastMark, member ? key_ : "", std::move(text), integer, {}};
    }

    bool Open(Kind kind)
    {
        if (open_.size() == kDeepestJson) {
            Fail(fmt::format("values are nested more than {} deep", kDeepestJson));
        }
        open_.push_back(Start(kind));
        return true;
    }

    bool Close()
    {
        JsonNode node = std::move(open_.back());
        open_.pop_back();
        return (open_.empty() && node.kind == Kind::Array) || Add(std::move(node));
    }

    bool Add(JsonNode node)
    {
        if (open_.empty() || (open_.size() == 1 && open_.back().kind == Kind::Array)) {
            if (node.kind != Kind::Object) {
                throw JsonError(node.line, "expected an object, as in {\"a\": \"fp16\", ...}, or an array of objects");
            }
            visit_(node);
            key_.clear();
        } else if (open_.back().children.size() == kMostChildren) {
            Fail(fmt::format("an object or list has more than {} entries", kMostChildren));
        } else {
            open_.back().children.push_back(std::move(node));
        }
        return true;
    }

    const Position& position_;
    const std::function<void(const JsonNode&)>& visit_;
    std::vector<JsonNode> open_;
    std::string key_;
};

} // namespace

void ForEachJsonObject(std::string_view text, const std::function<void(const JsonNode&)>& visit)
{
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        throw JsonError(1, "the file is UTF-16 or binary; save it as UTF-8");
    }
    Position position = {text.data()};
    Position end = {text.data() + text.size()};
    Builder builder(position, visit);
    while (position.next != end.next) {
        if (position.IsSpace()) {
            position.Advance();
        } else {
            Json::sax_parse(Cursor{&position}, Cursor{&end}, &builder, Json::input_format_t::json, false);
        }
    }
}

std::string Quoted(const std::string& text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

} // namespace fractile

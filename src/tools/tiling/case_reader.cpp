// Reads tiling cases, and refuses whatever it does not understand.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <type_traits>

#include <fmt/format.h>

#include "tools/tiling/case_file.hpp"
#include "tools/tiling/case_words.hpp"
#include "tools/tiling/json_tree.hpp"

namespace fractile {
namespace {

using Kind = JsonNode::Kind;

constexpr size_t kLongestQuote = 60;

std::string Shortened(const std::string& text)
{
    return text.size() > kLongestQuote ? text.substr(0, kLongestQuote) + "..." : text;
}

[[noreturn]] void RefuseNode(const JsonNode& node, const std::string& wanted)
{
    const std::string got = node.kind == Kind::Object   ? "an object"
                            : node.kind == Kind::Array  ? "a list"
                            : node.kind == Kind::String ? "the text " + Quoted(Shortened(node.text))
                                                        : Shortened(node.text);
    throw JsonError(node.line, fmt::format("{} is {}, but must be {}", Quoted(node.key), got, wanted));
}

const JsonNode& Expect(const JsonNode& node, Kind kind, const char* wanted)
{
    if (node.kind != kind) {
        RefuseNode(node, wanted);
    }
    return node;
}

template <class Value>
void Read(Value& value, const JsonNode& node)
{
    if constexpr (std::is_same_v<Value, bool>) {
        value = Expect(node, Kind::Boolean, "true or false").integer != 0;
    } else if constexpr (std::is_same_v<Value, OperandType>) {
        Read(value.scalePosition, node);
        value.scaled = true;
    } else if constexpr (std::is_enum_v<Value>) {
        const std::optional<Value> named = node.kind == Kind::String ? ValueOfWord<Value>(node.text) : std::nullopt;
        if (!named) {
            RefuseNode(node, "one of " + ListWords<Value>());
        }
        value = *named;
    } else {
        using Limits = std::numeric_limits<Value>;
        if (node.kind != Kind::Integer || !std::in_range<Value>(node.integer)) {
            RefuseNode(node, fmt::format("an integer from {} to {}", Limits::min(), Limits::max()));
        }
        value = static_cast<Value>(node.integer);
    }
}

// `forEachKey(visit)` calls visit(key, read) for each key that `object` may have.
template <class ForEachKey>
void ReadMembers(const JsonNode& object, const char* where, ForEachKey forEachKey)
{
    for (const JsonNode& member : Expect(object, Kind::Object, "an object").children) {
        bool known = false;
        std::string_view alike;
        forEachKey([&](std::string_view key, auto read) {
            if (key == member.key) {
                read(member);
                known = true;
            } else if (EqualIgnoringCase(key, member.key)) {
                alike = key;
            }
        });
        if (!known) {
            std::string keys;
            forEachKey([&](std::string_view key, auto /*read*/) { keys.append(keys.empty() ? "" : ", ").append(key); });
            throw JsonError(member.line,
                            fmt::format("unknown key {} in {}; {}", Quoted(Shortened(member.key)), where,
                                        alike.empty() ? "the keys are " + keys : fmt::format("write \"{}\"", alike)));
        }
    }
}

template <class Value>
auto Into(Value& value)
{
    return [&value](const JsonNode& node) { Read(value, node); };
}

const JsonNode* Find(const JsonNode& object, std::string_view key)
{
    const auto found = std::ranges::find(object.children, key, &JsonNode::key);
    return found == object.children.end() ? nullptr : &*found;
}

void ReadVersion(const JsonNode& node)
{
    if (node.kind != Kind::Integer || node.integer < 1 || node.integer > kCaseFormatVersion) {
        RefuseNode(node, fmt::format("{}, the newest that this release of Fractile reads", kCaseFormatVersion));
    }
}

void ReadArchitecture(uint32_t& version, const JsonNode& node)
{
    if (node.kind != Kind::Integer || !std::in_range<uint32_t>(node.integer) || !IsArchitecture(node.integer)) {
        RefuseNode(node, "one of the numbers " + ListArchitectures());
    }
    version = static_cast<uint32_t>(node.integer);
}

void ReadRuleIds(std::vector<std::string>& ids, const JsonNode& node)
{
    const char* wanted = "a list of rule ids, as in [\"T13\"]";
    for (const JsonNode& id : Expect(node, Kind::Array, wanted).children) {
        if (id.kind != Kind::String) {
            RefuseNode(node, wanted);
        }
        ids.push_back(id.text);
    }
}

void ReadConfig(TilingCase& product, const JsonNode& node)
{
    ReadMembers(node, "\"config\"", [&](auto visit) {
        ForEachConfigKey(product, [&](std::string_view key, auto& value) { visit(key, Into(value)); });
    });
}

void ReadTiling(TCubeTiling& tiling, const JsonNode& node)
{
    ReadMembers(node, "\"tiling\"", [&](auto visit) {
        for (const auto& [name, field] : kTilingFields) {
            visit(name, Into(tiling.*field));
        }
    });
}

NamedCase ReadCase(const JsonNode& object, const std::string& fileName, uint32_t architecture)
{
    NamedCase read = {fmt::format("line {}", object.line), fmt::format("{}:{}", fileName, object.line), OmittedCase()};
    TilingCase& product = read.product;
    product.architecture = architecture;

    // A newer file is told so before any of its new keys is called unknown.
    if (const JsonNode* version = Find(object, "version")) {
        ReadVersion(*version);
    }
    ReadMembers(object, "a case", [&](auto visit) {
        visit("version", ReadVersion);
        visit("name", [&](const JsonNode& node) { read.name = Expect(node, Kind::String, "text").text; });
        visit("arch", [&](const JsonNode& node) { ReadArchitecture(product.architecture, node); });
        visit("a", Into(product.a.type));
        visit("b", Into(product.b.type));
        visit("c", Into(product.c.type));
        visit("bias", Into(product.bias.type));
        visit("config", [&](const JsonNode& node) { ReadConfig(product, node); });
        visit("tiling", [&](const JsonNode& node) { ReadTiling(product.tiling, node); });
        visit("violates", [&](const JsonNode& node) { ReadRuleIds(read.violates, node); });
    });
    for (const char* key : {"a", "b", "c"}) {
        if (Find(object, key) == nullptr) {
            throw JsonError(object.line,
                            fmt::format("the case has no key \"{}\"; give one of {}", key, ListWords<DataType>()));
        }
    }
    return read;
}

} // namespace

std::vector<NamedCase> ParseCases(std::string_view text, const std::string& fileName, uint32_t architecture)
{
    if (text.size() > kLargestCaseFile) {
        throw std::runtime_error(
            fmt::format("{}: the file is larger than the limit of {} MiB; split it", fileName, kLargestCaseFile >> 20));
    }
    std::vector<NamedCase> cases;
    try {
        ForEachJsonObject(text, [&](const JsonNode& node) { cases.push_back(ReadCase(node, fileName, architecture)); });
    } catch (const JsonError& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", fileName, error.line, error.what()));
    }
    if (cases.empty()) {
        throw std::runtime_error(
            fmt::format("{}: there is no case in it; `fractile tiling plan` prints one", fileName));
    }
    return cases;
}

std::vector<NamedCase> ReadCases(const std::string& path, uint32_t architecture)
{
    const bool piped = path == "-";
    const std::unique_ptr<FILE, int (*)(FILE*)> opened(piped ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
    FILE* file = piped ? stdin : opened.get();
    std::string text;
    char piece[1 << 16];
    while (file != nullptr && text.size() <= kLargestCaseFile && std::feof(file) == 0 && std::ferror(file) == 0) {
        text.append(piece, std::fread(piece, 1, sizeof piece, file));
    }
    if (file == nullptr || std::ferror(file) != 0) {
        throw std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    }
    return ParseCases(text, piped ? "<stdin>" : path, architecture);
}

} // namespace fractile

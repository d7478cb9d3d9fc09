// Finds the code that the card's compiler must read: the functions that a core runs, and the declarations that they
// name.
#include <map>
#include <set>

#include "tools/driver/portable/outline.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// `[aicore]` and `[host, aicore]` are not rewritten yet.
bool IsDeviceMarker(const Tokens& tokens, TokenIndex at)
{
    const bool opensBrackets = tokens[at - 1] == "[" || (tokens[at - 1] == "," && tokens[at - 2] == "host");
    return IsDeviceHead(tokens, {at, at + 1}) || (tokens[at] == "aicore" && opensBrackets && tokens[at + 1] == "]");
}

class DeviceCodeFinder {
public:
    DeviceCodeFinder(const Tokens& tokens, const std::vector<Declared>& outline)
        : tokens_(tokens), outline_(outline), isTaken_(outline.size())
    {
    }

    std::vector<TokenRange> Find()
    {
        for (size_t index = 0; index < outline_.size(); ++index) {
            const Declared& declared = outline_[index];
            if (!tokens_.IsUsers(declared.range.begin) || declared.kind == Namespace) {
                continue;
            }
            if (IsMarkedForDevice(tokens_, declared)) {
                Take(index);
                continue;
            }
            if (MayServeDevice(declared)) {
                waiting_.emplace(tokens_[declared.name].text, index);
            }
            if (declared.kind != Type) {
                TakeLambdas(declared.range);
            }
        }
        for (size_t followed = 0; followed < code_.size();) { // which grows meanwhile
            FollowNames(code_[followed++]);
        }
        return std::move(code_);
    }

private:
    using enum Declared::Kind;

    bool MayServeDevice(const Declared& declared) const
    {
        const bool namesType = declared.kind == Type || (declared.kind == Alias && declared.attributePlace != kNoToken);
        return namesType || tokens_.Has(declared.head, {"constexpr"}) ||
               (declared.kind == Variable && tokens_.Has(declared.head, {"const"}));
    }

    void Take(size_t index)
    {
        if (isTaken_[index]) {
            return;
        }
        isTaken_[index] = true;
        const Declared& declared = outline_[index];
        const bool isClass = declared.kind == Type && !tokens_.Has(declared.head, {"enum"});
        code_.push_back(isClass ? declared.head : declared.range);
        for (size_t member = index + 1;
             member < outline_.size() && declared.range.Contains(outline_[member].range.begin); ++member) {
            if (outline_[member].owner == index && outline_[member].kind == Variable) {
                Take(member);
            }
        }
        if (declared.owner) {
            Take(*declared.owner);
        }
    }

    void TakeLambdas(TokenRange range)
    {
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            if (IsDeviceMarker(tokens_, at)) {
                const TokenIndex start = tokens_[at] == "aicore" ? tokens_[at].parent : at;
                const TokenIndex body = tokens_.Find({start, range.end}, {"{", ";"});
                code_.push_back({start, tokens_.After(body)});
            }
        }
    }

    // A name that follows a type is being declared, and hides any other.
    void FollowNames(TokenRange range)
    {
        std::set<std::string_view> locals;
        for (TokenIndex at = range.begin; at < range.end; ++at) {
            const Token& before = tokens_[at - (tokens_[at - 1].IsOneOf({"&", "&&"}) ? 2 : 1)];
            const bool isQualified = before.IsOneOf({".", "->", "::"});
            if (!tokens_[at].IsName() || (!isQualified && locals.contains(tokens_[at].text))) {
                continue;
            }
            if (RoleOf(before.text) == WordRole::Type || tokens_[at - 1].IsName()) {
                locals.insert(tokens_[at].text);
                continue;
            }
            for (auto [entry, last] = waiting_.equal_range(tokens_[at].text); entry != last; ++entry) {
                // A member counts only once its class does.
                const std::optional<size_t> owner = outline_[entry->second].owner;
                if (owner ? isTaken_[*owner] : !before.IsOneOf({".", "->"})) {
                    Take(entry->second);
                }
            }
        }
    }

    const Tokens& tokens_;
    const std::vector<Declared>& outline_;
    std::vector<bool> isTaken_;
    std::multimap<std::string_view, size_t> waiting_; // declarations that become device code once it names them
    std::vector<TokenRange> code_;
};

} // namespace

bool IsMarkedForDevice(const Tokens& tokens, const Declared& declared)
{
    for (TokenIndex at = declared.head.begin; at < declared.head.end; ++at) {
        if (IsDeviceMarker(tokens, at)) {
            return true;
        }
    }
    return false;
}

std::vector<TokenRange> DeviceCodeOf(const Tokens& tokens, const std::vector<Declared>& outline)
{
    return DeviceCodeFinder(tokens, outline).Find();
}

} // namespace fractile::driver

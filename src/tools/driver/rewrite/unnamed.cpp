// Leaves out the declarations of our own headers that nothing names. The headers offer thousands of calls, a kernel
// makes a few dozen, and the compiler would parse them all.
#include <unordered_map>
#include <unordered_set>

#include "tools/driver/rewrite/passes.hpp"
#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

// Whether all that a declaration does is to declare its name.
bool OnlyDeclares(const Tokens& tokens, TokenRange declaration)
{
    for (TokenIndex at = declaration.begin; at < declaration.end && tokens[at] != "{"; ++at) {
        if (tokens[at].IsOneOf({"used", "constructor", "destructor", "operator", "typedef"})) {
            return false;
        }
    }
    return true;
}

// `Add` of `Op::Add`, an operation of the vector table.
bool IsOperation(const Tokens& tokens, TokenIndex index)
{
    return tokens[index - 1] == "::" && tokens[index - 2] == "Op";
}

// The `Add` of `template <> struct X<Op::Add>`. Such a class is needed only where `Op::Add` is spelt out, since no
// template computes an Op.
TokenIndex OperationOfSpecialisation(const Tokens& tokens, TokenRange declaration)
{
    const TokenIndex key = tokens[declaration.begin] == "template" ? tokens.ClosingAngle(declaration.begin + 1) + 1 : 0;
    return key != 0 && tokens[key] == "struct" && tokens[key + 2] == "<" && IsOperation(tokens, key + 5) ? key + 5
                                                                                                         : kNoToken;
}

// The name without which a declaration cannot be used: its own, or that of the class whose member it defines. None
// if it has several, or none, or a form that is not known here.
TokenIndex NameDeclaredBy(const Tokens& tokens, TokenRange declaration)
{
    if (const TokenIndex operation = OperationOfSpecialisation(tokens, declaration); operation != kNoToken) {
        return operation;
    }
    const Specifiers specifiers = ParseSpecifiers(tokens, declaration.begin);
    const TokenIndex next = specifiers.range.end;
    const Token& following = tokens[declaration.end];
    const bool isWhole =
        tokens[declaration.end - 1] == ";" || following.kind != TokenKind::Punctuation || following.IsOneOf({"[", "}"});
    if (!isWhole || next >= declaration.end || !OnlyDeclares(tokens, declaration)) {
        return kNoToken;
    }
    if (tokens[next].IsOneOf({"using", "namespace"})) {
        const QualifiedName name = ParseName(tokens, next + 1);
        return specifiers.type == kNoToken && tokens[name.end].IsOneOf({"=", ";"}) ? name.last : kNoToken;
    }
    if (specifiers.type == kNoToken) {
        return kNoToken;
    }
    if (tokens.Has(specifiers.range, {"struct", "class", "union"}) && tokens[next].IsOneOf({"{", ":", ";", "final"})) {
        const bool declaresNoVariable = tokens[next] == ";" || tokens[declaration.end - 2] == "}";
        return declaresNoVariable && tokens[specifiers.type - 1] != "::" ? specifiers.type : kNoToken;
    }
    if (tokens[next].IsOneOf({"(", "::"})) { // a constructor, a destructor or a deduction guide
        return tokens[next + 1].IsOneOf({"*", "&"}) ? kNoToken : specifiers.type;
    }
    const Declarator declarator = ParseDeclarator(tokens, next);
    if (declarator.name.owner != kNoToken) {
        return declarator.name.owner == next ? next : kNoToken;
    }
    const bool isConstant = tokens.Has(specifiers.range, {"constexpr"}) && declarator.end == declaration.end - 1;
    return declarator.isFunction || isConstant ? declarator.name.last : kNoToken;
}

class Pruner {
public:
    explicit Pruner(const Tokens& tokens) : tokens_(tokens) {}

    void Run(Editor& editor)
    {
        ReadScope({0, tokens_.Size()}, kTop);
        for (TokenIndex index = 0; index < tokens_.Size(); ++index) {
            if (tokens_[index] == "enum" && tokens_[index + 1] == "class" && tokens_.IsOurs(index)) {
                enumerations_.insert(tokens_[index + 2].text);
            }
        }
        for (const std::string_view name : kImplicitlyCalled) {
            Mention({name, TokenKind::Word});
        }
        editor.ForEachInsertion([&](std::string_view text) {
            const Tokens inserted(text);
            for (TokenIndex index = 0; index < inserted.Size(); ++index) {
                Mention(inserted[index]);
            }
        });
        for (Keep(kTop); !toScan_.empty();) {
            const size_t index = toScan_.back();
            toScan_.pop_back();
            Scan(parts_[index]);
        }
        for (const Part& part : parts_) {
            if (!part.isKept && parts_[part.scope].isKept) {
                editor.Remove(part.range);
            }
        }
    }

private:
    using PartsByName = std::unordered_map<std::string_view, std::vector<size_t>>;

    static constexpr size_t kTop = 0;

    // A declaration, or a namespace of further parts. It stays if it is named and its scope stays.
    struct Part {
        TokenRange range;
        size_t scope = kTop;
        bool isNamed = true;
        bool isKept = false;
        bool isNamespace = false;
        std::vector<size_t> members = {};
    };

    size_t Add(TokenRange range, size_t scope, TokenIndex name)
    {
        const size_t index = parts_.size();
        parts_.push_back({range, scope, name == kNoToken});
        parts_[scope].members.push_back(index);
        if (name != kNoToken) {
            (IsOperation(tokens_, name) ? ofOperations_ : unnamed_)[tokens_[name].text].push_back(index);
        }
        return index;
    }

    // The brace of a namespace that starts here.
    TokenIndex NamespaceAt(TokenIndex start) const
    {
        TokenIndex at = start + (tokens_[start] == "inline" ? 1 : 0);
        if (tokens_[at] != "namespace") {
            return kNoToken;
        }
        for (++at; tokens_[at].kind == TokenKind::Word || tokens_[at] == "::";) {
            ++at;
        }
        return tokens_[at].OpensClosedBraces() ? at : kNoToken;
    }

    // What we add to another namespace, such as a specialisation in std, is used without being named, and so stays
    // whole.
    void ReadScope(TokenRange range, size_t scope)
    {
        for (TokenIndex start = range.begin, end = 0; start < range.end; start = end) {
            end = tokens_.After(start);
            if (!tokens_.IsOurs(start)) {
                while (end < range.end && !(tokens_.IsOurs(end) && tokens_[end - 1].IsOneOf({";", "}"}))) {
                    end = tokens_.After(end);
                }
                Add({start, end}, scope, kNoToken);
            } else if (const TokenIndex brace = NamespaceAt(start); brace == kNoToken) {
                end = StatementEnd(tokens_, start);
                Add({start, end}, scope, tokens_.IsOurs(end - 1) ? NameDeclaredBy(tokens_, {start, end}) : kNoToken);
            } else if (end = tokens_.After(brace);
                       scope == kTop && !tokens_[start + 1].IsOneOf({"fractile", "AscendC"})) {
                Add({start, end}, scope, kNoToken);
            } else {
                const bool needsName = tokens_[start] != "inline" && tokens_[brace - 1] != "namespace";
                const size_t inner = Add({start, end}, scope, needsName ? brace - 1 : kNoToken);
                parts_[inner].isNamespace = true;
                ReadScope(tokens_.Inside(brace), inner);
            }
        }
    }

    void Keep(size_t index)
    {
        if (Part& part = parts_[index]; !part.isKept && part.isNamed && (index == kTop || parts_[part.scope].isKept)) {
            part.isKept = true;
            toScan_.push_back(index);
        }
    }

    void Mention(const Token& token) { Mention(token, unnamed_); }

    void Mention(const Token& token, PartsByName& waiting)
    {
        if (token.kind != TokenKind::Word) {
            return;
        }
        if (const auto found = waiting.find(token.text); found != waiting.end()) {
            for (const size_t index : found->second) {
                parts_[index].isNamed = true;
                Keep(index);
            }
            waiting.erase(found);
        }
    }

    void Scan(const Part& part)
    {
        for (const size_t member : part.members) {
            Keep(member);
        }
        const TokenIndex end = part.isNamespace ? tokens_.Before(part.range.end) : part.range.end;
        TokenIndex enumeratorsEnd = 0;
        for (TokenIndex index = part.range.begin; index < end; ++index) {
            if (IsOperation(tokens_, index)) {
                Mention(tokens_[index], ofOperations_);
            }
            if (tokens_.IsOurs(index)) {
                enumeratorsEnd = tokens_[index] == "enum" ? StatementEnd(tokens_, index) : enumeratorsEnd;
                const bool isEnumerator = index < enumeratorsEnd && tokens_[index - 1].IsOneOf({"{", ","});
                if (!isEnumerator && !IsMember(index)) {
                    Mention(tokens_[index]);
                }
            } else if (tokens_.IsUsers(index)) {
                Mention(tokens_[index]);
            }
        }
    }

    // `Op::Add` and `x.Add` have no need of the call Add.
    bool IsMember(TokenIndex index) const
    {
        const Token& before = tokens_[index - 1];
        return before == "::" ? enumerations_.contains(tokens_[index - 2].text)
                              : before == "." && tokens_[index + 1] != "::";
    }

    const Tokens& tokens_;
    std::vector<Part> parts_ = {Part{}};
    PartsByName unnamed_;      // those whose name has not been met yet
    PartsByName ofOperations_; // likewise, those that wait for an `Op::`
    std::unordered_set<std::string_view> enumerations_;
    std::vector<size_t> toScan_;
};

} // namespace

void OmitUnnamed(Editor& editor, const Tokens& tokens) { Pruner(tokens).Run(editor); }

} // namespace fractile::driver

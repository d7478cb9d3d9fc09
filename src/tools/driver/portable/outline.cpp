// Reads each declaration as far as its name. A form that is not known here has no name.
#include "tools/driver/portable/outline.hpp"

#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {
namespace {

class OutlineReader {
public:
    explicit OutlineReader(const Tokens& tokens) : tokens_(tokens) {}

    std::vector<Declared> Read()
    {
        ReadScope({0, tokens_.Size()}, "", {});
        return std::move(outline_);
    }

private:
    using enum Declared::Kind;

    bool IsSystems(TokenIndex at) const { return tokens_.FileOf(at).isSystem && !tokens_.IsOurs(at); }

    void ReadScope(TokenRange range, const std::string& space, std::optional<size_t> owner)
    {
        for (TokenIndex start = range.begin, end = 0; start < range.end; start = end) {
            if (IsSystems(start) || tokens_[start].IsOneOf({"public", "protected", "private", ":", ";"})) {
                end = tokens_.After(start);
                continue;
            }
            end = StatementEnd(tokens_, start);
            const TokenIndex brace = tokens_.Find({start, end}, {"{"});
            Declared declared = {.range = {start, end}, .head = {start, brace}, .space = space, .owner = owner};
            if (brace != end && KindOfScope(tokens_, brace) == ScopeKind::Namespace) {
                end = tokens_.After(brace);
                ReadNamespace(declared);
                continue;
            }
            Identify(declared);
            outline_.push_back(declared);
            if (declared.kind == Type && !tokens_.Has(declared.head, {"enum"})) {
                ReadScope(tokens_.Inside(brace), space, outline_.size() - 1);
            }
        }
    }

    // Each name in `namespace a::b` is a declaration. `extern "C"` has none.
    void ReadNamespace(Declared declared)
    {
        declared.kind = Namespace;
        for (TokenIndex at = declared.head.begin; at < declared.head.end; at = tokens_.After(at)) {
            if (tokens_[at].IsName()) {
                declared.name = at;
                outline_.push_back(declared);
                declared.space += tokens_[declared.head.begin] == "inline" ? "" : std::string(tokens_[at].text) + "::";
            }
        }
        ReadScope(tokens_.Inside(declared.head.end), declared.space, {});
    }

    void Identify(Declared& declared) const
    {
        const Specifiers specifiers = ParseSpecifiers(tokens_, declared.range.begin);
        const TokenIndex next = specifiers.range.end;
        const TokenIndex key = tokens_.Find(specifiers.range, {"struct", "class", "union", "enum"});
        const auto identifyAs = [&](Declared::Kind kind, TokenIndex name, TokenIndex attributePlace) {
            const bool introduces =
                tokens_[name - 1] != "::" && (tokens_[name + 1] != "<" || tokens_[name] == "operator");
            declared.kind = kind;
            declared.name = name;
            declared.attributePlace = introduces ? attributePlace : kNoToken;
        };
        if (tokens_[next] == "using") {
            const QualifiedName name = ParseName(tokens_, next + 1);
            identifyAs(name.last == kNoToken ? Other : Alias, name.last,
                       tokens_[name.end] == "=" ? name.end : kNoToken);
        } else if (const TokenIndex word = tokens_.Find(declared.head, {"operator", "=", "("});
                   tokens_[word] == "operator") {
            identifyAs(Function, word, AfterTemplateHead(specifiers));
        } else if (key != next && tokens_[next].IsOneOf({"{", ":", "final"})) {
            identifyAs(Type, specifiers.type, specifiers.type);
        } else if (tokens_[next].IsOneOf({"(", "::", "~"})) { // a constructor, a destructor or a deduction guide
            identifyAs(Function, kNoToken, kNoToken);
        } else if (const Declarator declarator = ParseDeclarator(tokens_, next);
                   specifiers.type != kNoToken && declarator.name.last != kNoToken) {
            const bool isAlias = tokens_.Has(specifiers.range, {"typedef"});
            identifyAs(isAlias                 ? Alias
                       : declarator.isFunction ? Function
                                               : Variable,
                       declarator.name.last,
                       tokens_.Has(specifiers.range, {"friend"}) ? kNoToken : AfterTemplateHead(specifiers));
        }
    }

    // Also after `extern "C"` and `[[...]]`, which must come first.
    TokenIndex AfterTemplateHead(const Specifiers& specifiers) const
    {
        TokenIndex at = specifiers.range.begin;
        while (at < specifiers.range.end) {
            if (tokens_[at] == "template") {
                at = tokens_.AfterTemplateArguments(at);
            } else if (tokens_[at] == "[") {
                at = tokens_.After(at);
            } else if (tokens_[at] == "extern" && tokens_[at + 1].kind == TokenKind::Literal) {
                at += 2;
            } else {
                break;
            }
        }
        return at;
    }

    const Tokens& tokens_;
    std::vector<Declared> outline_;
};

} // namespace

std::vector<Declared> OutlineOf(const Tokens& tokens) { return OutlineReader(tokens).Read(); }

} // namespace fractile::driver

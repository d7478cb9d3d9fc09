// Rewrites what depends on address spaces, which plain C++ types do not carry.
#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "tools/driver/rewrite/address_spaces.hpp"
#include "tools/driver/rewrite/passes.hpp"

namespace fractile::driver {
namespace {

bool IsOnChip(const SpaceType& type) { return type.space != nullptr && type.space->IsOnChip(); }

std::string LocationOf(const SpaceType& type)
{
    return "::AscendC::Te::Location::" + std::string(type.space->location);
}

class MemoryRewriter {
public:
    MemoryRewriter(Editor& editor, const Tokens& tokens) : editor_(editor), tokens_(tokens), spaces_(tokens) {}

    void Run()
    {
        for (TokenIndex index = 0; index < tokens_.Size(); ++index) {
            const Token& token = tokens_[index];
            const AddressSpace* space = FindAddressSpace(token.text);
            if ((space != nullptr && space->IsOnChip()) || aliases_.contains(token.text)) {
                RewriteDeclaration(index);
            } else if (token == "__gm__" && !hasGmTables_ && DeclaresTable(index)) {
                NoteGmTables(index);
            } else if (token == "MakeMemPtr" && tokens_[index + 1] == "(" && !tokens_[index - 1].IsOneOf({".", "->"})) {
                const SpaceType argument = spaces_.OfExpression(tokens_.Inside(index + 1));
                if (IsOnChip(argument) && argument.indirections > 0) {
                    editor_.InsertBefore(index + 1, "<" + LocationOf(argument) + ">");
                }
            } else if (token == "GetAttributeLocation" && tokens_.ClosingAngle(index + 1) != kNoToken) {
                const TokenIndex close = tokens_.ClosingAngle(index + 1);
                if (const auto argument = spaces_.OfTypeName({index + 2, close}); argument && IsOnChip(*argument)) {
                    editor_.InsertBefore(close, ", " + LocationOf(*argument));
                }
            }
        }
    }

private:
    // As in `const __gm__ int table[] = {...}`.
    bool DeclaresTable(TokenIndex qualifier) const
    {
        if (tokens_[qualifier + 2] == "*" || ScopeAround(tokens_, qualifier) == ScopeKind::Parentheses) {
            return false;
        }
        const Declaration declaration = DeclarationAround(tokens_, qualifier);
        return !declaration.declaresTypes && tokens_.Has(declaration.specifiers.range, {"const", "constexpr"}) &&
               std::ranges::any_of(declaration.declarators, [](const Declarator& declarator) {
                   return declarator.pointers == 0 && declarator.dimensions != 0;
               });
    }

    void NoteGmTables(TokenIndex index)
    {
        while (tokens_[index].parent != kNoToken) {
            index = tokens_[index].parent;
        }
        editor_.InsertBefore(
            StatementStart(tokens_, index),
            "[[maybe_unused]] static const bool fractileGmTables = ::fractile::detail::NoteGmTables();");
        hasGmTables_ = true;
    }

    // `index` is an on-chip qualifier, or an alias of a type that has one.
    void RewriteDeclaration(TokenIndex index)
    {
        const Declaration declaration = DeclarationAround(tokens_, index);
        const TokenRange words = declaration.specifiers.range;
        const ScopeKind scope = ScopeAround(tokens_, index);
        if (!words.Contains(index) || scope == ScopeKind::Parentheses || !seen_.insert(words.begin).second) {
            return;
        }
        const SpaceType element = spaces_.OfSpecifiers(declaration.specifiers);
        if (!IsOnChip(element)) {
            return;
        }
        const bool isPointer =
            element.indirections > 0 && !arrayAliases_.contains(tokens_[declaration.specifiers.type].text);
        for (const Declarator& declarator : declaration.declarators) {
            const bool isObject =
                !isPointer && declarator.pointers == 0 && !declarator.isReference && !declarator.isFunction;
            const bool isArray = isObject && element.indirections + declarator.dimensions > 0;
            if (declaration.declaresTypes) {
                aliases_.insert(tokens_[declarator.name.last].text);
                if (isArray) {
                    arrayAliases_.insert(tokens_[declarator.name.last].text);
                }
            } else if (isArray || (isObject && HasEmptyBraces(declarator))) {
                RewriteArray(declarator, *element.space, scope);
                // Each core has its own buffer, and the array is at the same place at every execution anyway.
                if (const TokenIndex word = tokens_.Find(words, {"static"}); word != words.end) {
                    editor_.Erase(word);
                }
            }
        }
    }

    // How a struct of arrays is placed on chip: `__ubuf__ Buffers buffers{};`
    bool HasEmptyBraces(const Declarator& declarator) const
    {
        return tokens_[declarator.name.last + 1] == "{" && tokens_[declarator.name.last + 2] == "}";
    }

    void RewriteArray(const Declarator& declarator, const AddressSpace& space, ScopeKind scope)
    {
        const TokenIndex at = declarator.name.last;
        const std::string name(tokens_[at].text);
        const std::string array = "the " + std::string(space.qualifier) + " array '" + name + "'";
        if (scope != ScopeKind::Block) {
            throw SourceError(tokens_, at,
                              array + " is outside a function; declare it in one, and keep a pointer to it here");
        }
        if (HasEmptyBraces(declarator)) {
            editor_.Erase(at + 1);
            editor_.Erase(at + 2);
        } else if (tokens_.Has({at, declarator.end}, {"=", "{"})) {
            throw SourceError(tokens_, at, array + " has an initialiser; on-chip memory starts unwritten, so fill it");
        }
        if (tokens_[at + 1] == "[" && tokens_[at + 2] == "]") {
            throw SourceError(tokens_, at, array + " has no size; give it a constant one");
        }
        editor_.InsertBefore(at, "(&");
        editor_.InsertBefore(at + 1, ")");
        const std::string place = fmt::format("{}:{}", tokens_.PlaceOf(at), tokens_[at].column);
        editor_.InsertBefore(declarator.end,
                             fmt::format("= ::fractile::detail::OnChipArray<decltype({0})>(::fractile::Space::{1}, "
                                         "\"{0}\", {2}U, __PRETTY_FUNCTION__, [] {{}})",
                                         name, space.space, std::hash<std::string>{}(place)));
    }

    Editor& editor_;
    const Tokens& tokens_;
    AddressSpaces spaces_;
    std::set<std::string_view> aliases_;
    std::set<std::string_view> arrayAliases_;
    std::set<TokenIndex> seen_;
    bool hasGmTables_ = false;
};

} // namespace

void RewriteMemory(Editor& editor, const Tokens& tokens) { MemoryRewriter(editor, tokens).Run(); }

} // namespace fractile::driver

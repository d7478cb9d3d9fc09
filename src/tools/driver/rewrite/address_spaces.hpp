// Works out which memory an expression points into, from the qualifiers of the declarations and casts in it.
#pragma once

#include <optional>
#include <unordered_map>

#include "tools/driver/rewrite/syntax.hpp"

namespace fractile::driver {

struct SpaceType {
    const AddressSpace* space = nullptr; // null if nothing tells
    int indirections = 0;                // pointers and array dimensions
    std::string_view className = {};     // for finding members
};

class AddressSpaces {
public:
    // Declarations are looked for in `searched`, or in the whole unit if that is empty.
    explicit AddressSpaces(const Tokens& tokens, std::vector<TokenRange> searched = {})
        : tokens_(tokens),
          searched_(searched.empty() ? std::vector<TokenRange>{{0, tokens.Size()}} : std::move(searched))
    {
    }

    SpaceType OfExpression(TokenRange range);

    // The type that specifiers name, seen through aliases.
    SpaceType OfSpecifiers(const Specifiers& specifiers);

    // A type as a cast writes it. Empty if the range is something else.
    std::optional<SpaceType> OfTypeName(TokenRange range);

    // Whether a name is known as a variable, and is no array.
    bool MayBePointer(TokenIndex name);

private:
    // A declared variable, function or alias.
    struct Entity {
        Specifiers specifiers;
        Declarator declarator;
        bool isType;
        ScopeKind kind;
        TokenRange scope;
        std::string_view className;
    };

    // The places where a word may be declared are parsed when it is first looked up.
    struct Name {
        std::vector<TokenIndex> unread;
        std::vector<Entity> entities;
    };

    const std::vector<Entity>& EntitiesNamed(std::string_view name);
    std::optional<Entity> EntityAt(TokenIndex index) const;
    const Entity* Lookup(TokenIndex use);
    const Entity* LookupMember(std::string_view className, std::string_view name);

    SpaceType OfEntity(const Entity* entity);
    SpaceType OfSum(TokenRange range);
    SpaceType OfUnary(TokenRange range);
    SpaceType OfPostfix(TokenRange range);
    SpaceType OfCast(const SpaceType& target, TokenRange operand);

    const Tokens& tokens_;
    std::vector<TokenRange> searched_; // until the first look-up lists their words in `names_`
    std::unordered_map<std::string_view, Name> names_;
    std::unordered_map<const Entity*, SpaceType> types_;
    int depth_ = 0;
};

} // namespace fractile::driver

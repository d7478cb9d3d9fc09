// Name lookup and the types of pointer expressions, done on demand so that the standard headers are never parsed.
#include "tools/driver/rewrite/address_spaces.hpp"

#include <utility>

#include "tools/driver/rewrite/editor.hpp"

namespace fractile::driver {
namespace {

constexpr int kDeepestNesting = 256;

class NestingGuard {
public:
    NestingGuard(int& depth, const Tokens& tokens, TokenIndex where) : depth_(depth)
    {
        if (++depth_ > kDeepestNesting) {
            throw SourceError(tokens, where,
                              "this pointer is nested more than " + std::to_string(kDeepestNesting) +
                                  " deep; name its location, as in MakeMemPtr<Location::L1>(pointer)");
        }
    }
    NestingGuard(const NestingGuard&) = delete;
    NestingGuard& operator=(const NestingGuard&) = delete;
    ~NestingGuard() { --depth_; }

private:
    int& depth_;
};

SpaceType Indirect(SpaceType type, int levels)
{
    type.indirections += levels;
    return type;
}

SpaceType WithDeclarator(SpaceType type, const Declarator& declarator)
{
    type.space = type.space != nullptr ? type.space : declarator.space;
    return Indirect(type, declarator.pointers + declarator.dimensions);
}

bool IsPointer(const SpaceType& type) { return type.space != nullptr && type.indirections > 0; }

} // namespace

std::optional<AddressSpaces::Entity> AddressSpaces::EntityAt(TokenIndex index) const
{
    TokenIndex parent = tokens_[index].parent;
    if (tokens_[parent] == "[") {
        // A lambda's capture: [name = value].
        if (tokens_[index + 1] != "=" || !tokens_[index - 1].IsOneOf({"[", ",", "&"})) {
            return {};
        }
        const TokenRange scope = {tokens_.After(parent), StatementEnd(tokens_, parent)};
        return Entity{{}, ParseDeclarator(tokens_, index), false, ScopeKind::Parentheses, scope, {}};
    }
    const bool isWrapped = parent == index - 2 && tokens_[index - 1].IsOneOf({"*", "&"}); // T (*name)[N]
    const Declaration declaration = DeclarationAround(tokens_, isWrapped ? parent : index);
    parent = isWrapped ? tokens_[parent].parent : parent;
    for (const Declarator& declarator : declaration.declarators) {
        if (declarator.name.last != index) {
            continue;
        }
        Entity entity = {declaration.specifiers, declarator, declaration.declaresTypes, KindOfScope(tokens_, parent),
                         tokens_.Inside(parent), {}};
        if (entity.kind == ScopeKind::Class) {
            entity.className = ClassOfScope(tokens_, parent);
        } else if (entity.kind == ScopeKind::Parentheses) {
            // Only a body can see a parameter; this also rules out `f(a * b[i])`.
            entity.scope = {index, StatementEnd(tokens_, parent)};
            if (tokens_[tokens_.After(parent)].IsOneOf({";", ",", ")", "+", "-"})) {
                return {};
            }
        } else {
            entity.scope.begin = index;
        }
        return entity;
    }
    return {};
}

const std::vector<AddressSpaces::Entity>& AddressSpaces::EntitiesNamed(std::string_view name)
{
    for (const TokenRange& range : std::exchange(searched_, {})) {
        for (TokenIndex index = range.begin; index < range.end; ++index) {
            if (tokens_[index].kind == TokenKind::Word && !tokens_[index - 1].IsOneOf({".", "->", "(", "=", "<"})) {
                names_[tokens_[index].text].unread.push_back(index);
            }
        }
    }
    Name& entry = names_[name];
    for (const TokenIndex index : std::exchange(entry.unread, {})) {
        if (const std::optional<Entity> entity = EntityAt(index)) {
            entry.entities.push_back(*entity);
        }
    }
    return entry.entities;
}

// Locals come first, then members of the class that the use stands in, then names at namespace scope.
const AddressSpaces::Entity* AddressSpaces::Lookup(TokenIndex use)
{
    const Entity* innermost = nullptr;
    const Entity* global = nullptr;
    for (const Entity& entity : EntitiesNamed(tokens_[use].text)) {
        const bool isVisible = entity.scope.Contains(use);
        if (entity.kind == ScopeKind::Namespace) {
            // A namespace may have been reopened, or opened by `using`.
            if (entity.scope.begin < use && (isVisible || global == nullptr || !global->scope.Contains(use))) {
                global = &entity;
            }
        } else if (isVisible && (innermost == nullptr || entity.scope.begin > innermost->scope.begin)) {
            innermost = &entity;
        }
    }
    for (TokenIndex scope = tokens_[use].parent; innermost == nullptr && scope != kNoToken;
         scope = tokens_[scope].parent) {
        if (const std::string_view className = ClassOfScope(tokens_, scope); !className.empty()) {
            innermost = LookupMember(className, tokens_[use].text);
        }
    }
    return innermost != nullptr ? innermost : global;
}

// If the class is unknown or only inherits the member, the answer is whatever all qualified members of that name say.
const AddressSpaces::Entity* AddressSpaces::LookupMember(std::string_view className, std::string_view name)
{
    const std::vector<Entity>& entities = EntitiesNamed(name);
    for (const Entity& entity : entities) {
        if (entity.kind == ScopeKind::Class && !className.empty() && entity.className == className) {
            return &entity;
        }
    }
    const Entity* agreed = nullptr;
    for (const Entity& entity : entities) {
        if (entity.kind == ScopeKind::Class && !entity.isType && OfEntity(&entity).space != nullptr) {
            if (agreed != nullptr && OfEntity(agreed).space != OfEntity(&entity).space) {
                return nullptr;
            }
            agreed = &entity;
        }
    }
    return agreed;
}

bool AddressSpaces::MayBePointer(TokenIndex name)
{
    const Entity* entity = Lookup(name);
    return entity != nullptr && !entity->isType &&
           (entity->declarator.dimensions == 0 || entity->kind == ScopeKind::Parentheses);
}

SpaceType AddressSpaces::OfSpecifiers(const Specifiers& specifiers)
{
    SpaceType type = {.className = tokens_[specifiers.type].text};
    if (tokens_[specifiers.type].IsName()) {
        const TokenIndex before = specifiers.type - 1;
        const Entity* alias =
            tokens_[before] == "::" ? LookupMember(tokens_[before - 1].text, type.className) : nullptr;
        alias = alias != nullptr ? alias : Lookup(specifiers.type);
        if (alias != nullptr && alias->isType) {
            type = OfEntity(alias);
        }
    }
    type.space = specifiers.space != nullptr ? specifiers.space : type.space;
    return type;
}

SpaceType AddressSpaces::OfEntity(const Entity* entity)
{
    // Entering it first makes a declaration that mentions itself come out as unknown.
    const auto [entry, isNew] = types_.try_emplace(entity);
    if (entity == nullptr || !isNew) {
        return entry->second;
    }
    const Declarator& declarator = entity->declarator;
    const NestingGuard guard(depth_, tokens_, declarator.name.last);
    SpaceType type = WithDeclarator(OfSpecifiers(entity->specifiers), declarator);
    const bool isDeduced = entity->specifiers.type == kNoToken || tokens_[entity->specifiers.type] == "auto";
    if (type.space == nullptr && (isDeduced || declarator.pointers > 0)) {
        const SpaceType value = OfExpression(declarator.initializer);
        if (!isDeduced) {
            type.space = IsPointer(value) ? value.space : nullptr;
        } else if (value.indirections > 0 || declarator.isReference) {
            type = value;
        } else {
            type.className = value.className;
        }
    }
    return types_[entity] = type;
}

std::optional<SpaceType> AddressSpaces::OfTypeName(TokenRange range)
{
    const Specifiers specifiers = ParseSpecifiers(tokens_, range.begin);
    const Declarator declarator = ParseDeclarator(tokens_, specifiers.range.end);
    if (specifiers.type == kNoToken || declarator.name.last != kNoToken || declarator.end != range.end ||
        !declarator.initializer.Empty()) {
        return {};
    }
    return WithDeclarator(OfSpecifiers(specifiers), declarator);
}

SpaceType AddressSpaces::OfExpression(TokenRange range)
{
    // Only an unclosed bracket reaches the end. The insides of several overlap, and would take exponential time.
    if (range.Empty() || range.end == tokens_.Size()) {
        return {};
    }
    const NestingGuard guard(depth_, tokens_, range.begin);
    const TokenIndex question = tokens_.Find(range, {"?"});
    if (question == range.end) {
        return OfSum(range);
    }
    const TokenIndex colon = tokens_.Find({question, range.end}, {":"});
    const SpaceType first = OfExpression({question + 1, colon});
    return IsPointer(first) ? first : OfExpression({colon + 1, range.end});
}

SpaceType AddressSpaces::OfSum(TokenRange range)
{
    SpaceType sum;
    for (TokenIndex start = range.begin; start < range.end;) {
        const TokenIndex sign = tokens_.Find({start, range.end}, {"+", "-"});
        const SpaceType term = OfUnary({start, sign});
        if (start == range.begin && sign == range.end) {
            return term;
        }
        if (IsPointer(term)) {
            sum = tokens_[start - 1] == "-" ? SpaceType{} : term; // the difference of two pointers is a number
        }
        start = sign + 1;
    }
    return sum;
}

// A pointer cast that names no address space keeps its operand's.
SpaceType AddressSpaces::OfCast(const SpaceType& target, TokenRange operand)
{
    if (target.space != nullptr || target.indirections == 0) {
        return target;
    }
    const SpaceType value = OfExpression(operand);
    return {IsPointer(value) ? value.space : nullptr, target.indirections, target.className};
}

SpaceType AddressSpaces::OfUnary(TokenRange range)
{
    if (range.Empty()) {
        return {};
    }
    const Token& first = tokens_[range.begin];
    if (first.IsOneOf({"&", "*", "++", "--"})) {
        return Indirect(OfExpression({range.begin + 1, range.end}), first == "&" ? 1 : first == "*" ? -1 : 0);
    }
    const TokenRange rest = {tokens_.After(range.begin), range.end};
    if (first == "(" && !rest.Empty() && !tokens_[rest.begin].IsOneOf({"[", ".", "->"})) {
        if (const std::optional<SpaceType> target = OfTypeName(tokens_.Inside(range.begin))) {
            return OfCast(*target, rest);
        }
    }
    return OfPostfix(range);
}

SpaceType AddressSpaces::OfPostfix(TokenRange range)
{
    SpaceType type;
    TokenIndex at = range.begin;
    const QualifiedName name = ParseName(tokens_, at);
    if (tokens_[at] == "(") {
        type = OfExpression(tokens_.Inside(at));
        at = tokens_.After(at);
    } else if (tokens_[at].IsOneOf({"reinterpret_cast", "static_cast", "const_cast"})) {
        type = OfCast(OfTypeName({at + 2, name.end - 1}).value_or(SpaceType{}), tokens_.Inside(name.end));
        at = tokens_.After(name.end);
    } else if (tokens_[at] == "this") {
        for (TokenIndex scope = at++; scope != kNoToken && type.className.empty(); scope = tokens_[scope].parent) {
            type.className = ClassOfScope(tokens_, scope);
        }
    } else if (name.last != kNoToken) {
        const Entity* member =
            name.owner == kNoToken ? nullptr : LookupMember(tokens_[name.owner].text, tokens_[name.last].text);
        type = OfEntity(member != nullptr ? member : Lookup(name.last));
        at = name.end;
    }

    // A function's declaration gives its return type, so a call changes nothing.
    while (at < range.end) {
        if (tokens_[at].IsOneOf({".", "->"})) {
            const QualifiedName member = ParseName(tokens_, at + (tokens_[at + 1] == "template" ? 2 : 1));
            if (type.className == "GlobalTensor" && tokens_[member.last] == "GetPhyAddr") {
                type = {FindAddressSpace("__gm__"), 1}; // our own headers carry no qualifiers
            } else {
                type = member.last == kNoToken ? SpaceType{}
                                               : OfEntity(LookupMember(type.className, tokens_[member.last].text));
            }
            at = member.end;
        } else if (tokens_[at].IsOneOf({"[", "(", "{", "++", "--"})) {
            type = Indirect(type, tokens_[at] == "[" ? -1 : 0);
            at = tokens_.After(at);
        } else {
            return {};
        }
    }
    return type;
}

} // namespace fractile::driver

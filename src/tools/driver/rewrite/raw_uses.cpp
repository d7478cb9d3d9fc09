// When in doubt the use is a Reference, which is slower to check but never wrong.
#include "tools/driver/rewrite/raw_uses.hpp"

#include "tools/driver/rewrite/operands.hpp"

namespace fractile::driver {

bool RawUses::IsUnary(TokenIndex at)
{
    const Token& before = tokens_[at - 1];
    if (before == ")") {
        const Token& owner = tokens_[before.partner - 1];
        const bool isCall = owner.IsName() || owner.IsOneOf({"sizeof", "decltype", ">", "]"});
        return IsControlHead(tokens_, before.partner) ||
               (!isCall && spaces_.OfTypeName(tokens_.Inside(before.partner)));
    }
    if (before == "}") {
        return tokens_[before.partner - 1].IsOneOf({")", "else", ";", "{", "}", ":"}); // as opposed to `T{}`
    }
    return before.kind == TokenKind::Word ? before.IsOneOf({"return", "else", "do"})
                                          : !EndsOperand(before) && !before.IsOneOf({".", "->", "::"});
}

const char* RawUses::Of(TokenRange access)
{
    while (tokens_[access.begin - 1] == "(" && tokens_[access.end] == ")" && tokens_[access.begin - 2] != ">" &&
           IsUnary(access.begin - 1)) {
        access = {access.begin - 1, access.end + 1};
    }
    const TokenIndex before = access.begin - 1;
    const Token& next = tokens_[access.end];
    if (next.IsOneOf({".", "("})) {
        return nullptr;
    }
    if (next.IsOneOf({"++", "--"})) {
        return "Update";
    }
    if (next.IsOneOf({"[", "->"})) {
        return "Reference";
    }
    if (tokens_[before].IsOneOf({"&", "*"}) && IsUnary(before)) {
        return tokens_[before] == "&" ? nullptr : "Reference";
    }
    if (tokens_[before].IsOneOf({"++", "--"}) || next.IsOneOf({"+=", "-=", "<<="}) ||
        (next.IsOneOf({"*", "/", "%", "&", "|", "^"}) && tokens_[access.end + 1] == "=") ||
        (next == ">" && tokens_[access.end + 1] == ">=")) {
        return "Update";
    }
    if (next == "=") {
        return "Write";
    }
    return next.IsOneOf({")", ",", "}", ";", ":", "]"}) && MayBindAfter(before) ? "Reference" : "Read";
}

bool RawUses::MayBindAfter(TokenIndex at)
{
    const Token& token = tokens_[at];
    if (token == "=") {
        return tokens_[tokens_.Before(at) - 1].IsOneOf({"&", "&&"}) ||
               (tokens_[at - 1].IsName() && tokens_[at - 2] == ")" && tokens_[at - 3] == "auto");
    }
    if (token == "(" || (token == "," && tokens_[token.parent] == "(")) {
        return MayBindArguments(token == "(" ? at : token.parent);
    }
    if (token == "return") {
        for (TokenIndex scope = token.parent; scope != kNoToken; scope = tokens_[scope].parent) {
            if (tokens_.Has(StatementUpTo(tokens_, scope), {"&", "&&", "decltype"})) {
                return true;
            }
        }
    }
    return token.IsOneOf({",", "{", "?", ":"}) || (token == ")" && tokens_[at - 1] == "&");
}

bool RawUses::MayBindArguments(TokenIndex open)
{
    const Token& callee = tokens_[tokens_[open - 1] == ">" ? tokens_.OpeningAngle(open - 1) - 1 : open - 1];
    if (callee.text.ends_with("_cast")) {
        return tokens_[open - 2].IsOneOf({"&", "&&"});
    }
    if (IsControlHead(tokens_, open) || RoleOf(callee.text) == WordRole::Type) {
        return false;
    }
    if (takesReferences_.empty()) {
        FindFunctionsThatTakeReferences();
    }
    const auto found = takesReferences_.find(callee.text);
    return found == takesReferences_.end() || found->second;
}

// Only definitions count, since a declaration looks like a variable with arguments.
void RawUses::FindFunctionsThatTakeReferences()
{
    const auto endsType = [](const Token& token) {
        return token.IsName() || RoleOf(token.text) == WordRole::Type || token.IsOneOf({">", "*", "&"});
    };
    const auto isWritableReference = [&](TokenRange parameter) {
        return tokens_.Has(parameter, {"&", "&&"}) && !tokens_.Has(parameter, {"const"});
    };
    takesReferences_["swap"] = true;
    for (TokenIndex open = 0; open < tokens_.Size(); ++open) {
        if (tokens_[open] == "(" && tokens_[open - 1].IsName() && endsType(tokens_[open - 2]) &&
            tokens_[tokens_.After(open)].IsOneOf({"{", "const", "noexcept", "->"})) {
            takesReferences_[tokens_[open - 1].text] |= std::ranges::any_of(tokens_.Split(open), isWritableReference);
        }
    }
}

} // namespace fractile::driver

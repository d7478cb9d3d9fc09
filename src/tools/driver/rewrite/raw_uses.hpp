// Tells from the tokens around an access whether it reads, writes, or may be bound to a reference.
#pragma once

#include <unordered_map>

#include "tools/driver/rewrite/address_spaces.hpp"

namespace fractile::driver {

class RawUses {
public:
    RawUses(const Tokens& tokens, AddressSpaces& spaces) : tokens_(tokens), spaces_(spaces) {}

    // The name of a detail::RawUse, or null if the expression only leads to an address, a member or a call.
    const char* Of(TokenRange access);

    // Whether this token stands where an operand starts, and not a binary operator or a declared name.
    bool IsUnary(TokenIndex at);

private:
    // Whether a reference may be bound to what follows this token, or to an argument in these parentheses.
    bool MayBindAfter(TokenIndex at);
    bool MayBindArguments(TokenIndex open);
    void FindFunctionsThatTakeReferences();

    const Tokens& tokens_;
    AddressSpaces& spaces_;
    std::unordered_map<std::string_view, bool> takesReferences_; // by function; filled at its first use
};

} // namespace fractile::driver

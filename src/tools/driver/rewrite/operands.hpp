// Finds the operands of `*`, `[]`, `->` and `.`, and puts calls around them.
#pragma once

#include <string>
#include <vector>

#include "tools/driver/rewrite/address_spaces.hpp"
#include "tools/driver/rewrite/editor.hpp"

namespace fractile::driver {

// A call around some tokens. Of two around the same tokens, that of the earlier layer is the outer.
struct Wrap {
    enum class Layer : uint8_t { Access, Offset, Member };

    TokenRange range;
    Layer layer;
    std::string function;
};

bool EndsOperand(const Token& token);

// The end of the unary expression that starts here. It is `at` if there is none, or if it starts with another `*`.
TokenIndex EndOfOperand(const Tokens& tokens, AddressSpaces& spaces, TokenIndex at);

// The start of the postfix expression that ends before `end`. It is `end` if there is none.
TokenIndex StartOfOperand(const Tokens& tokens, TokenIndex end);

// The calls that tell the checker of the raw accesses in device code. `users` are the ranges of the user's own tokens.
// A memcpy or a memset is replaced at once.
std::vector<Wrap> WrapsOfRawAccesses(Editor& editor, const Tokens& tokens, AddressSpaces& spaces,
                                     const std::vector<TokenRange>& users);

} // namespace fractile::driver

// The declarations in the namespaces and classes of a unit, apart from those of the system's headers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/driver/rewrite/tokens.hpp"

namespace fractile::driver {

struct Declared {
    enum class Kind : uint8_t { Other, Namespace, Type, Alias, Function, Variable };

    Kind kind = Kind::Other;
    TokenRange range = {};
    TokenRange head = {};                 // what comes before its body, if it has one
    TokenIndex name = kNoToken;           // for an operator, the word `operator`
    TokenIndex attributePlace = kNoToken; // none if it specialises or defines what is declared elsewhere
    std::string space = {};               // such as `AscendC::Te::`, without inline namespaces
    std::optional<size_t> owner = {};     // its class
};

// In the order of the text, so a class comes before its members.
std::vector<Declared> OutlineOf(const Tokens& tokens);

// Whether a function has __aicore__, __global__ or one of their kin.
bool IsMarkedForDevice(const Tokens& tokens, const Declared& declared);

// The user's marked functions and lambdas, the data of their classes, and the user's types, constants and constexpr
// functions that any of these name.
std::vector<TokenRange> DeviceCodeOf(const Tokens& tokens, const std::vector<Declared>& outline);

} // namespace fractile::driver

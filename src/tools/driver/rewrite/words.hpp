// What each keyword of C++ and of the dialect does in a declaration.
#pragma once

#include <cstdint>
#include <string_view>

namespace fractile::driver {

enum class WordRole : uint8_t {
    Name,      // no keyword
    Specifier, // const, static, struct, ...
    Marker,    // a specifier of the dialect: __global__, __cbuf__, ...
    Type,      // int, auto, ...
    Attribute, // followed by parentheses that say nothing about the type
    Other,     // return, sizeof, ...
};

WordRole RoleOf(std::string_view word);

// A range-for, a structured binding and the standard library call these, though the user's code may never name them.
inline constexpr std::string_view kImplicitlyCalled[] = {"begin", "end", "get", "swap"};

struct AddressSpace {
    std::string_view qualifier;
    std::string_view space;    // in fractile::Space
    std::string_view location; // in AscendC::Te::Location

    bool IsOnChip() const { return space != "GM"; }
    int Number() const; // from 1
};

// Null unless the word is an address-space qualifier.
const AddressSpace* FindAddressSpace(std::string_view word);

} // namespace fractile::driver

// Which memory a pointer that a host call got lies in.
#pragma once

#include "host/call.hpp"
#include "host/rows.hpp"

namespace fractile::host {

struct Place {
    enum class Kind : uint8_t { Pageable, Pinned, Device };

    Kind kind = Kind::Pageable;
    std::optional<memory::Allocation> allocation; // unless the memory is the program's own
};

// The host's mutex is held.
Place PlaceOf(Host& host, const void* pointer);

// The same for an operand. Empty, with a `bounds` error, unless all its rows may be used.
std::optional<Place> PlaceOf(Call& call, const char* operand, const Rows& rows, bool mustBeInGm);

} // namespace fractile::host

// The ways by which scalar code reaches GM.
#pragma once

#include <cstdint>

namespace fractile::check {

enum class ScalarPath : uint8_t {
    Cached,
    PastCache,
    Atomic,   // past the cache too
    Exchange, // an atomic update that stores the same whatever the word held
    Dump,     // it only shows the bytes, whatever their state
};

} // namespace fractile::check

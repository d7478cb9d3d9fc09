// Defines a tiling of the high-level library from one list of its fields:
//
//     #define FRACTILE_PAD_TILING(Field) Field(uint32_t, srcHeight) Field(uint32_t, srcWidth)
//     FRACTILE_TILING_STRUCT(PadTiling, FRACTILE_PAD_TILING) // for kernels and the host
//     FRACTILE_TILING_TWIN(PadTiling, FRACTILE_PAD_TILING)   // in a host header
#pragma once

#include <cstddef>
#include <cstdint>

namespace fractile::highlevel {

// A buffer that is too small gets nothing, and the user an error.
void SaveTilingBytes(void* buffer, size_t capacity, const void* tiling, size_t bytes);

} // namespace fractile::highlevel

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FRACTILE_TILING_MEMBER(Type, name) Type name = {};
#define FRACTILE_TILING_ACCESSORS(Type, name)                                                                          \
    Type get_##name() const { return name; }                                                                           \
    void set_##name(Type fractileValue) { name = fractileValue; }

// Plain data, as AscendC::tiling::Name and as ::Name.
#define FRACTILE_TILING_STRUCT(Name, Fields)                                                                           \
    namespace AscendC::tiling {                                                                                        \
    struct Name {                                                                                                      \
        Fields(FRACTILE_TILING_MEMBER)                                                                                 \
    };                                                                                                                 \
    }                                                                                                                  \
    using Name = AscendC::tiling::Name;

// The host's form, optiling::Name, adds the vendor's get_ and set_ methods. It has the same bytes, and derives from the
// plain struct, so one host function fills either.
#define FRACTILE_TILING_TWIN(Name, Fields)                                                                             \
    namespace optiling {                                                                                               \
    struct Name : ::AscendC::tiling::Name {                                                                            \
        Fields(FRACTILE_TILING_ACCESSORS) size_t GetDataSize() const { return sizeof *this; }                          \
        void SaveToBuffer(void* buffer, size_t capacity) const                                                         \
        {                                                                                                              \
            ::fractile::highlevel::SaveTilingBytes(buffer, capacity, this, sizeof *this);                              \
        }                                                                                                              \
    };                                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

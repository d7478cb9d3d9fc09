// The macros with which host code defines a tiling. Its bytes are those of a plain struct with the same fields, in
// which each struct is aligned to 8 bytes and padded with zeros.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <fractile/highlevel/tiling_struct.hpp>

namespace fractile::detail {

// An empty base. It is a template so that a nested tiling in the first field has a base of another type: two empty
// bases of one type could not share an address, and would shift that field.
template <class Tiling>
class TilingData {
public:
    size_t GetDataSize() const { return std::is_empty_v<Tiling> ? 0 : sizeof(Tiling); }

    // The manual reserves this call. Only SaveToBuffer writes to a buffer.
    void SetDataPtr(void* /*buffer*/) {}

    void SaveToBuffer(void* buffer, size_t capacity) const
    {
        highlevel::SaveTilingBytes(buffer, capacity, static_cast<const Tiling*>(this), GetDataSize());
    }
};

} // namespace fractile::detail

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define BEGIN_TILING_DATA_DEF(Name)                                                                                    \
    struct alignas(8) Name : ::fractile::detail::TilingData<Name> {                                                    \
        Name() { std::memset(static_cast<void*>(this), 0, GetDataSize()); }
#define END_TILING_DATA_DEF };
// clang-format on

#define TILING_DATA_FIELD_DEF(Type, field)                                                                             \
    Type get_##field() const { return field##_; }                                                                      \
    void set_##field(Type fractileValue) { field##_ = fractileValue; }                                                 \
    Type field##_ = {};

#define TILING_DATA_FIELD_DEF_ARR(Type, count, field)                                                                  \
    Type* get_##field() { return field##_; }                                                                           \
    const Type* get_##field() const { return field##_; }                                                               \
    void set_##field(const Type* fractileValues) { std::copy_n(fractileValues, count, field##_); }                     \
    Type field##_[count] = {};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, field) alignas(8) Type field = {};

// Only an operator package looks a tiling up by its operator's name, so the class is merely checked.
#define REGISTER_TILING_DATA_CLASS(operatorName, Name)                                                                 \
    static_assert(sizeof(&Name::GetDataSize) != 0, "REGISTER_TILING_DATA_CLASS needs a class of "                      \
                                                   "BEGIN_TILING_DATA_DEF");
// NOLINTEND(bugprone-macro-parentheses)

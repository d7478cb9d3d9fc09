// The host's form of TCubeTiling, with a getter and a setter for each field.
#pragma once

#include <cstddef>

#include <fractile/highlevel/tiling_struct.hpp>
#include <fractile/tiling/cube_tiling.hpp>

namespace optiling {

class TCubeTiling {
public:
    TCubeTiling() = default;
    explicit TCubeTiling(const ::TCubeTiling& fields) : fields_(fields) {}

#define FRACTILE_FIELD(name)                                                                                           \
    int32_t get_##name() const { return fields_.name; }                                                                \
    void set_##name(int32_t value) { fields_.name = value; }
    FRACTILE_TILING_FIELDS(FRACTILE_FIELD, FRACTILE_FIELD)
#undef FRACTILE_FIELD

    size_t GetDataSize() const { return sizeof fields_; }

    // Writes the bytes of the kernel's TCubeTiling.
    void SaveToBuffer(void* buffer, size_t capacity) const
    {
        ::fractile::highlevel::SaveTilingBytes(buffer, capacity, &fields_, sizeof fields_);
    }

private:
    ::TCubeTiling fields_;
};

} // namespace optiling

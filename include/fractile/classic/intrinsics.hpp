// The raw instruction that fills a buffer of the cube core. It takes a pointer, or an offset cast to a pointer.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/numeric.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

// `config` has the repeats in bits 0-14, and the blocks to fill and then skip in bits 16-30 and 32-46.
FRACTILE_CUBE_WORK void FillByConfig(const char* call, Space space, const void* dst, int64_t config, uint64_t value,
                                     uint8_t valueBytes);

// An integer `value` is a 32-bit pattern, and any other number is a half.
template <class Value>
void FillWith(const char* call, Space space, const void* dst, int64_t config, Value value)
{
    if constexpr (std::is_integral_v<Value>) {
        FillByConfig(call, space, dst, config, static_cast<uint32_t>(value), sizeof(uint32_t));
    } else {
        using Filler = std::conditional_t<std::is_same_v<Value, bfloat16_t>, bfloat16_t, half>;
        FillByConfig(call, space, dst, config, Filler(value).bits, sizeof(Filler));
    }
}

} // namespace fractile::classic

template <class Element, class Value>
void create_cbuf_matrix(Element* dst, int64_t config, Value value)
{
    fractile::classic::FillWith("create_cbuf_matrix", fractile::Space::L1, dst, config, value);
}

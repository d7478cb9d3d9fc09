// The macros that declare a kernel's template parameters, and pack a choice of their values into one tiling key.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include <fractile/tiling/c_types.hpp>

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_MAX 12

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// Whatever type or format that operand of an operator has.
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

inline constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace fractile::detail {

struct KeyField {
    const char* name; // null for a choice that is no part of the key
    uint32_t bits;
    bool isUint; // then `values` starts with an ASCENDC_TPL_UI_* mode, and the key holds a value's place among the rest
    std::vector<uint64_t> values;
};

using KeyFields = std::vector<KeyField>;

struct KeyValue {
    template <class Value>
    KeyValue(Value given) : number(static_cast<uint64_t>(given))
    {
    }

    uint64_t number;
};

// It takes a list in braces, since declarations may end with a comma.
inline std::vector<uint64_t> KeyValues(std::initializer_list<KeyValue> values)
{
    std::vector<uint64_t> numbers;
    for (const KeyValue value : values) {
        numbers.push_back(value.number);
    }
    return numbers;
}

// The first field takes the lowest bits. Values that no selection allows give an error and INVALID_TILING_KEY.
uint64_t EncodeTilingKey(const KeyFields& declared, const std::vector<KeyFields>& selections,
                         const std::vector<uint64_t>& values);

} // namespace fractile::detail

#define FRACTILE_KEY_FIELD(name, bits, isUint, ...)                                                                    \
    ::fractile::detail::KeyField { name, bits, isUint, ::fractile::detail::KeyValues({__VA_ARGS__}) }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 8, false, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) FRACTILE_KEY_FIELD(#name, 1, false, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) FRACTILE_KEY_FIELD(#name, bits, true, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_DECL(operatorName, ...)                                                                       \
    static const ::fractile::detail::KeyFields g_tilingDeclareParams = {__VA_ARGS__};

#define ASCENDC_TPL_DTYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) FRACTILE_KEY_FIELD(#name, 0, true, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) FRACTILE_KEY_FIELD(nullptr, 0, false, 0)
#define ASCENDC_TPL_ARGS_SEL(...)                                                                                      \
    ::fractile::detail::KeyFields { __VA_ARGS__ }

// A kernel does not need the list of its instances, which can be thousands long. One empty selection allows them all.
#if defined(ASCENDC_CPU_DEBUG) || defined(ASCENDC_TPL_KERNEL)
#define ASCENDC_TPL_SEL(...)
#define FRACTILE_KEY_SELECTIONS std::vector<::fractile::detail::KeyFields>(1)
#else
#define ASCENDC_TPL_SEL(...)                                                                                           \
    static const std::vector<::fractile::detail::KeyFields> g_tilingSelectParams = {__VA_ARGS__};
#define FRACTILE_KEY_SELECTIONS g_tilingSelectParams
#endif

#define GET_TPL_TILING_KEY(...)                                                                                        \
    ::fractile::detail::EncodeTilingKey(g_tilingDeclareParams, FRACTILE_KEY_SELECTIONS,                                \
                                        ::fractile::detail::KeyValues({__VA_ARGS__}))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
